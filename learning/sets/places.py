"""The kinds of place that a heading may name, and how each is furnished.

A plan is drawn with the door in the back wall at +X, the window in the wall at -X, and the cameras' side at -Y.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from . import groups
from .groups import Group
from .making import Workshop

FRONT, RIGHT, LEFT = 0, 90, -90  # degrees: the way that something faces, as a camera sees it


class Wish(NamedTuple):
    """Something, and about where it goes, from -1 to 1 across the room and from its front to its back."""

    what: str | Callable[[Workshop], Group]  # a noun, or a group
    x: float
    y: float
    facing: float = FRONT


class Kind(NamedTuple):
    words: str  # that name it in a heading
    size: tuple[float, float]  # m
    floor: str  # its style
    wishes: tuple[Wish, ...]
    computers: bool = False  # its desks have them
    curtains: bool = False


def _table(chairs: int, style: str | None = None) -> Callable[[Workshop], Group]:
    return lambda shop: groups.table_for(shop, chairs, style)


_CAFE_TABLE = _table(2, "pedestal")
KINDS = {
    "kitchen": Kind(
        "kitchen kitchenette galley pantry scullery breakroom",
        (6.6, 5.4),
        "tiles",
        (
            Wish(groups.kitchen_run, -0.33, 1),
            Wish("sink", -1, 0.05, RIGHT),
            Wish(_table(2), 0.1, -0.05),
            Wish("clock", -0.25, 1),
            Wish("poster", 1, 0.2, LEFT),
            Wish("plant", -1, -0.4, RIGHT),
        ),
    ),
    "office": Kind(
        "office study cubicle newsroom bullpen lab laboratory studio reception library workshop",
        (6.4, 5.4),
        "carpet",
        (
            Wish(groups.workstation, -0.25, 0.1, 25),
            Wish("whiteboard", 1, -0.1, LEFT),
            Wish("cabinet", -0.4, 1),
            Wish("bookcase", -0.8, 1),
            Wish("sideboard", 0.1, 1),
            Wish("plant", -1, 0.62, RIGHT),
            Wish("chair", -1, -0.3, RIGHT),
            Wish("clock", -0.45, 1),
            Wish("poster", 0.1, 1),
        ),
        computers=True,
    ),
    "living room": Kind(
        "living sitting lounge den parlour parlor drawing family apartment flat house home cabin cottage",
        (6.4, 5.4),
        "planks",
        (
            Wish(groups.lounge, -0.22, 1),
            Wish("tv", -0.8, -0.1),
            Wish("armchair", 0.33, 0.2, -50),
            Wish("floorlamp", -0.75, 1),
            Wish("sideboard", 1, -0.15, LEFT),
            Wish("bookcase", 1, -0.65, LEFT),
            Wish("poster", -0.33, 1),
            Wish("poster", -0.05, 1),
            Wish("plant", -1, 0.7, RIGHT),
            Wish("clock", 1, -0.15, LEFT),
        ),
        curtains=True,
    ),
    "bedroom": Kind(
        "bedroom bedsit dorm dormitory nursery hotel motel ward hospital suite",
        (6.0, 5.2),
        "carpet",
        (
            Wish(groups.bedside, -0.2, 1),
            Wish("cupboard", 1, 0, LEFT),
            Wish("sideboard", -1, -0.15, RIGHT),
            Wish("chair", 1, -0.5, LEFT),
            Wish("poster", -0.2, 1),
            Wish("plant", -0.88, 1),
            Wish("rug", -0.2, 0.1),
        ),
        curtains=True,
    ),
    "dining room": Kind(
        "dining dinette",
        (6.0, 5.6),
        "planks",
        (
            Wish(_table(4), -0.1, -0.03),
            Wish("sideboard", -0.15, 1),
            Wish("bookcase", -0.7, 1),
            Wish("poster", -0.15, 1),
            Wish("floorlamp", -1, 0.7, RIGHT),
            Wish("plant", 1, 0.1, LEFT),
            Wish("clock", 1, 0.1, LEFT),
            Wish("rug", -0.1, -0.03),
        ),
        curtains=True,
    ),
    "cafe": Kind(
        "cafe café coffee bar pub diner restaurant canteen cafeteria bistro tavern saloon club",
        (7.6, 6.2),
        "tiles",
        (
            Wish(groups.bar, -0.2, 1),
            Wish(_CAFE_TABLE, -0.45, -0.08),
            Wish(_CAFE_TABLE, 0.42, -0.03),
            Wish("bookcase", -0.82, 1),
            Wish("wallcupboard", -0.02, 1),
            Wish("poster", -0.42, 1),
            Wish("poster", 1, 0.2, LEFT),
            Wish("clock", 0.3, 1),
            Wish("plant", 0.3, 1),
        ),
    ),
    "meeting room": Kind(
        "meeting conference boardroom briefing interview interrogation seminar staffroom",
        (6.4, 5.8),
        "carpet",
        (
            Wish(_table(4), -0.1, -0.05),
            Wish("whiteboard", -0.15, 1),
            Wish("sideboard", 1, -0.05, LEFT),
            Wish("cabinet", -0.75, 1),
            Wish("plant", -1, 0.65, RIGHT),
            Wish("clock", 0.25, 1),
            Wish("poster", 1, -0.05, LEFT),
        ),
    ),
    "classroom": Kind(
        "classroom class schoolroom school lecture",
        (7.6, 6.4),
        "planks",
        (
            Wish("whiteboard", 1, 0.05, LEFT),
            *(Wish(groups.school_desk, x, y, RIGHT) for x in (0.1, -0.5) for y in (0.42, -0.25)),
            Wish("bookcase", -0.8, 1),
            Wish("sideboard", -0.2, 1),
            Wish("poster", -0.33, 1),
            Wish("poster", -0.08, 1),
            Wish("clock", 0.2, 1),
        ),
    ),
    "hall": Kind(
        "hall hallway corridor lobby foyer landing entrance vestibule waiting passage",
        (6.6, 5.0),
        "tiles",
        (
            Wish("sideboard", 0.02, 1),
            Wish("bench", -0.58, 1),
            Wish("poster", 0.02, 1),
            Wish("poster", -0.58, 1),
            Wish("plant", -1, -0.25, RIGHT),
            Wish("floorlamp", 1, 0, LEFT),
            Wish("rug", 0, 0.1),
            Wish("clock", 1, 0.2, LEFT),
        ),
    ),
    "room": Kind(
        "",
        (6.0, 5.4),
        "planks",
        (
            Wish(_table(2), -0.15, 0.1),
            Wish("bookcase", -0.7, 1),
            Wish("sideboard", -0.1, 1),
            Wish("poster", -0.1, 1),
            Wish("plant", -1, 0.7, RIGHT),
            Wish("floorlamp", 1, 0.1, LEFT),
        ),
        curtains=True,
    ),
    "outdoors": Kind(
        "",
        (11.0, 9.0),
        "concrete",
        (
            Wish("bench", -0.1, 0.35),
            Wish("tree", -0.55, 0.6),
            Wish("tree", 0.45, 0.85),
            Wish("tree", -0.9, 0.0),
            Wish("lamppost", 0.2, 0.45),
        ),
    ),
}
_VAGUE = ("apartment", "flat", "house", "home", "cabin", "cottage", "hotel", "motel", "hospital", "school", "hall")
_HOURS = {
    "night": "night midnight nighttime",
    "dusk": "evening dusk dawn sunset sunrise twilight",
    "day": "day morning afternoon noon midday daytime continuous later same moments",
}
_PREFIX = re.compile(r"\s*(int\.?\s*/\s*ext|ext\.?\s*/\s*int|i/e|int|ext|est)\b\.?")


class Place(NamedTuple):
    name: str  # the heading without its hour. Scenes that share it share their room
    kind: str  # one of KINDS
    hour: str  # `day`, `dusk` or `night`


def place_of(heading: str) -> Place:
    """The last word that names a kind counts, and a building only if no room of it is named."""
    text = heading.casefold()
    prefix = _PREFIX.match(text)
    parts = [
        re.findall(r"\w+", part)
        for part in re.split(r"\s[-\u2013\u2014]+\s|--|[,(]", text[prefix.end() if prefix else 0 :])
    ]
    hours = [next((hour for hour, words in _HOURS.items() if set(part) & set(words.split())), "") for part in parts]
    hours[0] = hours[0] * (len(parts) == 1)
    timely = {word for words in _HOURS.values() for word in words.split()} if len(parts) == 1 else set()
    words = [word for n, part in enumerate(parts) if not (n and hours[n]) for word in part if word not in timely]
    hour = next(filter(None, hours), "day")
    if prefix and prefix[1].startswith(("ext", "est")):
        return Place(" ".join(["ext", *words]), "outdoors", hour)
    named = [
        (word not in _VAGUE, n, name)
        for n, word in enumerate(words)
        for name, kind in KINDS.items()
        if word in kind.words.split()
    ]
    return Place(" ".join(words), max(named)[2] if named else "room", hour)
