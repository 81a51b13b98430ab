"""Which hand does each segment."""

from __future__ import annotations

import numpy as np

from ..errors import PiGraphError
from ..io.typed import within
from .checks import uses_hand
from .places import WORLD, Body, Reader, Setting
from .planning import Cast
from .schema import Path, Place, Schema, Segment, Touch
from .variation import unrolled

NAMES = {"l": "left", "r": "right"}
MIDDLE = 0.03  # m
ASIDE = np.radians(20)  # to the other side, from which that side's hand is used


class HandsFullError(PiGraphError):
    """Nothing of the gesture is left without the hands that hold something."""


def cast_of(schema: Schema, setting: Setting, body: Body, hand: str | None) -> tuple[Cast, list[str]]:
    """And notes. What is written for one hand is mirrored for the other, if that is asked for or alone is free."""
    played, notes = unrolled(schema), []
    asked = {segment.hand or schema.hand for _, segment in played if uses_hand(segment)}
    lead = "l" if asked == {"left"} else "r"
    wanted = (
        hand[0] if hand else _nearer(schema, [each for _, each in played], setting, body) if "either" in asked else lead
    )
    if wanted in setting.holding and len(setting.holding) == 1 and asked:
        if "both" not in asked and (hand or "either" not in asked):
            notes.append(f"The {NAMES[wanted]} hand holds something, so the other is used.")
        wanted = _other(wanted)
    cast, dropped = [], set[str]()
    for number, segment in played:
        own = segment.hand or schema.hand
        written = {"both": "rl", "either": "r"}.get(own, own[0])
        sides = [side if wanted == lead or own == "both" else _other(side) for side in written]
        free = [side for side in sides if side not in setting.holding]
        dropped |= set(sides) - set(free) if uses_hand(segment) else set()
        if own == "both" and len(free) == 1 and any(map(_meets, segment.path.touches)):
            raise HandsFullError(f"The gesture {schema.name!r} needs both hands, and one holds something.")
        if not free:
            segment = Segment(Path(duration=segment.path.duration, hold=segment.path.hold), head=segment.head)
        if free or segment.head or not dropped:
            readers = [Reader(schema, setting, body.character, side, side != written[0]) for side in free or sides]
            cast.append((number, segment, readers))
    if dropped and not any(uses_hand(each) or (each.head and each.head.motion) for _, each, _ in cast):
        raise HandsFullError(f"There is no free hand for the gesture {schema.name!r}.")
    return cast, notes + [f"The {NAMES[side]} hand holds something, and is left alone." for side in sorted(dropped)]


def _meets(touch: Touch) -> bool:
    """Whether it is in the air before the middle of the body, where the other hand comes too."""
    place = touch.place
    return (
        not (touch.zone or place.name or place.object or place.body or place.frame == "world")
        and abs(place.at[0]) < MIDDLE
    )


def _other(side: str) -> str:
    return "l" if side == "r" else "r"


def _nearer(schema: Schema, segments: list[Segment], setting: Setting, body: Body) -> str:
    """The side that the things of the world are on; or else the person's own."""
    own, reader = "l" if setting.left_handed else "r", Reader(schema, setting, body.character, "r", False)
    places = [place for segment in segments for _, place in within(segment.path, Place)]
    lines = [body.local(spot.itself(body))[0] for spot in map(reader.spot, places) if spot.joint == WORLD]
    bearings = [np.arctan2(line[0], line[1]) for line in lines] or [0.0]
    middle = (max(bearings) + min(bearings)) / 2
    return own if abs(middle) < ASIDE else "r" if middle > 0 else "l"
