"""Specs such as `sit-couch+read-book | stand-floor`."""

from __future__ import annotations

from dataclasses import dataclass

from ..beat import Action, plain_word
from ..errors import PiGraphError
from ..geometry.scan import noun_of

LONGEST_TEXT = 10_000  # characters


@dataclass(frozen=True)
class Person:
    """What the text says that one person does."""

    pairs: tuple[Action, ...]
    source: str
    name: str = ""  # if the text gives one
    body: str | None = None  # the built-in body that the words imply, if they do
    manner: tuple[str, ...] = ()
    left_handed: bool = False

    @property
    def actions(self) -> list[str]:
        """The stated pairs, as `verb-noun`."""
        return [str(pair) for pair in self.pairs]


def parse(text: str) -> list[Person]:
    """The people of a spec: `|` stands between people, and `+` between the actions of one."""
    if len(text) > LONGEST_TEXT:
        raise PiGraphError(f"The text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}.")
    people = [part.strip() for part in text.split("|") if part.strip()]
    if not people:
        raise PiGraphError("The text is empty. Give a spec such as 'sit-couch'.")
    return [Person(tuple(dict.fromkeys(map(_action, person.split("+")))), person) for person in people]


def _action(text: str) -> Action:
    verb, _, noun = text.replace("\N{EN DASH}", "-").replace(":", "-").partition("-")
    action = Action(plain_word(verb), noun_of(noun))
    if not all(action):
        raise PiGraphError(f"{text.strip()!r} is not a verb-noun pair such as 'sit-couch'.")
    return action
