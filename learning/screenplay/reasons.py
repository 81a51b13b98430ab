"""Why some words are not acted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..language.lexicon import DIRECT
from ..language.terms import Term
from .acts import Act
from .glossary import Glossary
from .nouns import Noun, rest_of

DESCRIBES = "It describes, and no one does anything."
NO_ONE = "It is mood or description: no one in the cast does it."
UNSTAGED = "These words are not staged."
_HEEDED = ("way", "manner", "filler", "particle", "preposition", "reflexive", "times")


def is_unknown(noun: Noun) -> bool:
    return not (noun.category or noun.is_person or noun.is_pronoun or noun.head.has("part", "setting", "abstract"))


def why_not(verb: Term, words: Sequence[Term], glossary: Glossary) -> str:
    """For a verb of someone in the cast, of whose meanings none fits."""
    lemma = verb.get("verb")
    if lemma in ("be", "have"):
        return DESCRIBES
    if "mood" in glossary.gaits.vocabulary.lexicon.words.get(verb.spelling, {}):
        return f"{verb.typed!r} is mood, and has no pose."
    if lemma not in glossary.meanings:
        return glossary.unknown("action", verb.typed)
    for noun in (part.noun for part in rest_of(words).parts[:2]):
        if is_unknown(noun):
            return glossary.unknown("object", noun.head.typed)
        if noun.is_pronoun:
            return f"It is not clear what {noun.head.typed!r} is, or {verb.typed!r} cannot be staged with it."
    return f"{verb.typed!r} is not staged in this sense."


def left_over(act: Act, text: str) -> Iterator[tuple[str, str]]:
    """The words of a verb that was acted for which its beats have no place, each with the reason."""
    for via, noun, said in (part for part in act.rest.parts if part not in act.used):
        if not (act.hand and noun.head.has("part")):
            unknown = not noun.head.tags and via in ("to", DIRECT, "at")
            reason = act.stage.company.glossary.unknown("object", noun.head.typed) if unknown else UNSTAGED
            yield f"{said} {text[noun.terms[0].start : noun.end]}".strip(), reason
    if odd := [term.typed for term in act.rest.loose if not term.has(*_HEEDED)]:
        yield " ".join(odd), UNSTAGED
