"""Specs such as `sit-couch+read-book | stand-floor`, and the paper's `read_book-sit_couch`."""

from __future__ import annotations

import re
from collections.abc import Callable, Container

from ..beat import Action, plain_word
from ..errors import PiGraphError
from .person import Person

LONGEST_TEXT = 10_000  # characters
_JOINT = re.compile("[-:\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{EN DASH}]")
_PAIR = re.compile(rf"[^\W_]+(?:(?:{_JOINT.pattern}|_)[^\W_]+)+")
_LOOSE_PAIR = re.compile(rf"([^\W_]+) ?(?:{_JOINT.pattern}|_) ?(?:\w+(?: \w+)?)?")


def parse(text: str) -> list[Person]:
    """The people of a spec that names actions to learn: each verb stays as written, and each noun is a scan's."""
    from ..geometry.scan import noun_of  # slow to load, and English does not need it

    return read_spec(text, lambda action: Action(action.verb, noun_of(action.noun)))


def check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise PiGraphError(f"The text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}.")


def is_spec(text: str, verbs: Container[str]) -> bool:
    """Whether the text is meant as a spec. English has hyphens too: `Close-up, Mara sits`."""
    if all(_PAIR.fullmatch(word) for word in re.findall(r"[^\s+|,.]+", text)):
        return True
    parts = [part.strip() for part in re.split("[+|]", text)]
    loose = [_LOOSE_PAIR.fullmatch(part) for part in parts]
    return any(map(_PAIR.fullmatch, parts)) or any(pair and plain_word(pair[1]) in verbs for pair in loose)


def read_spec(text: str, meant: Callable[[Action], Action]) -> list[Person]:
    """`|` stands between people, and `+` between the actions of one. `meant` applies synonyms."""
    check_length(text)
    people = [part.strip() for part in text.split("|") if part.strip()]
    if not people:
        raise PiGraphError("The text is empty. Give a sentence, or a spec such as 'sit-couch'.")
    return [Person(tuple(dict.fromkeys(meant(_action(pair)) for pair in _pairs(one))), one) for one in people]


def _pairs(text: str) -> list[str]:
    pairs = []
    for part in re.split("[+,]", text):
        words = part.split()
        for pair in words if words and all(map(_PAIR.fullmatch, words)) else [part]:
            pieces = _JOINT.split(pair)
            papers_form = all("_" in piece for piece in pieces)
            pairs += [piece.replace("_", "-", 1) for piece in pieces] if papers_form else [pair]
    return pairs


def _action(text: str) -> Action:
    verb, _, noun = _JOINT.sub("-", text).partition("-")
    action = Action(plain_word(verb), plain_word(noun))
    if not all(action):
        raise PiGraphError(f"{text.strip()[:60]!r} is not a verb-noun pair such as 'sit-couch'.")
    return action
