"""Where each kind of thing belongs in a room."""

from __future__ import annotations

FOR_ONE = ("chair", "armchair", "stool")
SEATS = {"chair": 1, "armchair": 1, "stool": 1, "couch": 2, "bench": 2, "bed": 2}  # how many each holds
TABLES = ("table", "desk")  # which have room for knees
TOPS = (*TABLES, "counter", "sideboard", "sidetable", "coffeetable", "nightstand", "tvstand")
WORKED_AT = ("keyboard", "mouse", "monitor", "laptop", "notebook")
COMPUTER = ("keyboard", "monitor", "mouse")
# m from the floor to the middle
HUNG = {"lightswitch": 1.15, "whiteboard": 1.4, "poster": 1.55, "clock": 2.1, "cupboard": 1.86, "window": 1.55}
CARRIERS = {"tv": "tvstand", "microwave": "counter", "sink": "counter"}  # what is large, and stands on something
FREE_STANDING = ("table", "desk", "coffeetable", "tree", "lamppost", "rug")  # the rest has its back to a wall
FIXTURES = ("floor", "wall", "door", "stove", "fridge", "wardrobe", "cabinet", "bookcase", "floorlamp", "plant")
_LARGE = frozenset({*SEATS, *TOPS, *HUNG, *CARRIERS, *FREE_STANDING, *FIXTURES, *COMPUTER})


def is_small(noun: str) -> bool:
    """Whether it is laid on a top. So is anything unknown, until its model turns out to be large."""
    return bool(noun) and noun not in _LARGE
