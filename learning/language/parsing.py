"""Text to people and their actions."""

from __future__ import annotations

from collections.abc import Collection

from .deed_spec import is_deed_spec, read_deed_spec, without_arrows
from .english import read_english
from .gaits import STARTER, with_gaits
from .itinerary import Itinerary
from .narrative import read_narrative
from .person import Person
from .signs import Signs
from .spec import check_length, is_spec, read_spec
from .stills import without_gestures
from .vocabulary import Vocabulary, default_vocabulary


def parse(text: str, vocabulary: Vocabulary | None = None, signs: Signs | None = None) -> list[Person]:
    """The people of an English text, or of a spec such as `sit-couch+read-book | stand-floor`.

    Each has at least one pair. In English, an action or object that the vocabulary lacks is refused. So is one
    of the gestures in `signs`, as needing an animation.
    """
    check_length(text)
    vocabulary = vocabulary or default_vocabulary()
    if signs:
        return without_gestures(text, vocabulary, signs, lambda: parse(text, vocabulary))
    if is_spec(text, vocabulary.lexicon.verbs):
        return read_spec(text, vocabulary.action)
    return read_english(text, vocabulary)


def itineraries(
    text: str, vocabulary: Vocabulary | None = None, behaviours: Collection[str] = STARTER, signs: Signs | None = None
) -> list[Itinerary]:
    """What each person of a text does in turn, or of a spec such as `walk-couch > sit-couch > run-table`.

    `behaviours` are the gaits that can be played, and `signs` the gestures. A word for any other is refused.
    """
    check_length(text)
    text, gaits = without_arrows(text), with_gaits(vocabulary or default_vocabulary(), behaviours, signs)
    return read_deed_spec(text, gaits) if is_deed_spec(text, gaits) else read_narrative(text, gaits)
