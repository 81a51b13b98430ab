"""Where each kind of thing belongs in a room."""

from __future__ import annotations

FOR_ONE = ("chair", "armchair", "stool")
SEATS = (*FOR_ONE, "couch", "bench", "bed")
TABLES = ("table", "desk")  # which have room for knees
TOPS = (*TABLES, "counter", "sideboard", "cabinet", "coffeetable", "nightstand", "tvstand")
WORKED_AT = ("keyboard", "mouse", "monitor", "laptop", "notebook")
COMPUTER = ("keyboard", "monitor", "mouse")
HUNG = {  # m from the floor to the middle
    "lightswitch": 1.15,
    "whiteboard": 1.4,
    "poster": 1.55,
    "mirror": 1.5,
    "clock": 2.1,
    "wallcupboard": 1.86,
    "window": 1.55,
    "curtain": 1.65,
    "door": 1.07,
}
APPLIANCES = ("microwave", "printer", "coffeemachine")
CARRIERS = {"tv": "tvstand", "sink": "counter", **dict.fromkeys(APPLIANCES, "counter")}  # what each stands on
FREE_STANDING = ("table", "desk", "coffeetable", "tree", "lamppost", "rug")
BACKED = (
    *("stove", "fridge", "dishwasher", "cupboard", "wardrobe", "drawer", "bookcase", "floorlamp", "plant", "bin"),
    *("radiator", "fireplace", "piano", "safe"),
)  # besides seats and tops, these too have their backs to a wall
_LARGE = frozenset({"floor", "wall", *SEATS, *TOPS, *HUNG, *CARRIERS, *FREE_STANDING, *BACKED, *COMPUTER})


def is_small(noun: str) -> bool:
    """Whether it is laid on a top. So is anything unknown, until its model turns out to be large."""
    return bool(noun) and noun not in _LARGE
