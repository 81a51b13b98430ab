"""What an object is, judged by its name: `Sofa.001`, `Dining Chair`, `SM_CoffeeTable_02`."""

from __future__ import annotations

import re
from collections.abc import Collection

from ...learning.geometry.scan import SYNONYMS, noun_of

FURNITURE = frozenset(
    {"armchair", "bed", "bench", "bookcase", "chair", "coffeetable", "couch", "desk", "nightstand", "stool", "table"}
)
# Things that are named after what they go with. A `Table Lamp` is no table.
_OTHERS = frozenset(
    {
        *("blanket", "book", "bottle", "bowl", "cabinet", "carpet", "ceiling", "cloth", "cup", "desklamp", "floor"),
        *("floorlamp", "keyboard", "lamp", "laptop", "light", "mat", "mirror", "monitor", "phone", "pillow", "plant"),
        *("rug", "shelf", "stand", "tv", "vase", "wall", "whiteboard"),
        *("lightswitch", "microwave", "marker", "mouse", "notebook", "pen", "poster", "tvstand"),
    }
)
# On a bone, these are held and not worn.
HANDY = frozenset({"book", "bottle", "bowl", "cup", "laptop", "marker", "notebook", "pen", "phone"})
# A `Chair Leg` is no chair either, but belongs to one.
_PIECES = frozenset({"arm", "armrest", "back", "backrest", "base", "cushion", "drawer", "feet", "foot", "leg"})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


def noun_in(name: str, also: Collection[str] = ()) -> str | None:
    """The last noun in a name, since English puts the head last. `also` are more nouns to look for."""
    words = words_of(name)
    for end in range(len(words), 0, -1):
        for start in range(max(0, end - 3), end):
            noun = "".join(words[start:end])
            if noun in also:
                return noun
            if noun in SYNONYMS or noun in FURNITURE or noun in _OTHERS:
                return noun_of(noun)
        if words[end - 1].removesuffix("s") in _PIECES:
            return None
    return None


def words_of(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]
