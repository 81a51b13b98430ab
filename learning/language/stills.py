"""A gesture in the text of a snapshot, which cannot show one."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ..errors import PiGraphError
from .deed_spec import is_deed_spec
from .gaits import Gaits, with_gaits
from .gesture_spec import split_gesture
from .person import Person
from .signs import Signs, with_signs
from .tokens import read_terms
from .vocabulary import Vocabulary, default_vocabulary, quoted

_NEEDS = "is a gesture, which needs `animate`: a snapshot is one still pose."


@cache
def _usual_gaits() -> Gaits:
    return with_gaits(default_vocabulary())


def without_gestures(text: str, vocabulary: Vocabulary, signs: Signs, read: Callable[[], list[Person]]) -> list[Person]:
    """What `read` gives, if it leaves each gesture out and says so, as it does with "sits, talking". Else refused."""
    gaits = replace(_usual_gaits() if vocabulary is default_vocabulary() else with_gaits(vocabulary), signs=signs)
    if is_deed_spec(text, gaits):
        for step in (step.strip() for step in re.split(r"[|+]|-*>", text)):
            if split_gesture(step, gaits):
                raise PiGraphError(f"{quoted(step)} {_NEEDS}")
        return read()
    terms = with_signs(read_terms(text, gaits.vocabulary), text, gaits.vocabulary.lexicon, signs)
    said = {term.typed: re.split(r"\W", term.typed.removeprefix("with "))[0] for term in terms if term.has("gesture")}
    try:
        people = read()
    except PiGraphError as error:
        moods = [words for words in said if "mood" in (vocabulary.look_up([words.casefold()]) or {})]
        for words in (words for words in said if words not in moods or words in str(error)):
            raise PiGraphError(f"{quoted(words)} {_NEEDS}") from error
        raise
    skipped = " ".join(note for person in people for note in person.skipped)
    for words in (words for words, first in said.items() if first not in skipped):
        raise PiGraphError(f"{quoted(words)} {_NEEDS}")
    notes = tuple(f"{quoted(words)} {_NEEDS}" for words in said)
    return [replace(people[0], skipped=people[0].skipped + notes), *people[1:]]
