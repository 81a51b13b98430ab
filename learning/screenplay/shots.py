"""The framing that a shot direction asks for."""

from __future__ import annotations

from itertools import takewhile

from .framing import Direction
from .nouns import Noun, rest_of
from .script import Framing
from .sentences import Sentence, terms_of
from .stage import Stage


def framing_of(stage: Stage, sentence: Sentence, direction: Direction) -> tuple[Framing, str]:
    """With the word for its subject, if that is unknown."""
    behind = rest_of(stage.company.tagged(terms_of(direction.past, stage.company.glossary))).parts
    past = [name for part in behind[:1] for name in stage.people(part.noun.whole, create=False)][:1]
    start = next((index for index, term in enumerate(sentence.terms) if not term.has("joint")), 0)
    parts = rest_of(list(takewhile(lambda term: not term.has("joint"), sentence.terms[start:]))).parts
    subject = _subject(stage, parts[0].noun, past) if parts else ""
    unknown = [part.noun.head.typed for part in parts[:1] if not subject and not part.noun.head.tags]
    return Framing(direction.size, subject, "".join(past)), "".join(unknown)


def _subject(stage: Stage, noun: Noun, past: list[str]) -> str:
    things = [term for term in noun.terms if term.has("thing")]
    if noun.category or things:
        noun = noun if noun.category else Noun((things[0],))
        return stage.things.key(noun, stage.things.category(noun), "", stage.owner(noun.owner, ""))
    for name in stage.people(noun.whole, past, create=False)[:1] if noun.whole.is_person else ():
        stage.notice(name)
        stage.cast.setdefault(name, None)
        return name
    return ""
