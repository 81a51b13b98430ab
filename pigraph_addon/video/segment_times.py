"""Steps as the segments of a video: a change to one leaves the others where they were in it."""

from __future__ import annotations

from collections.abc import Sequence

SHORTEST = 0.067  # s: a frame of the video as it is watched


def with_end(durations: Sequence[float], at: int, time: float) -> list[float]:
    """The step ends as near to that time as it can, and the next begins there."""
    moved, start = list(durations), sum(durations[:at])
    if at + 1 == len(moved):
        moved[at] = max(time - start, SHORTEST)
    else:
        both = moved[at] + moved[at + 1]
        least = min(SHORTEST, both / 2)
        moved[at] = round(min(max(time - start, least), both - least), 3)
        moved[at + 1] = both - moved[at]
    return moved


def heir_of(durations: Sequence[float], at: int, seconds: float) -> int | None:
    """The neighbour that gets a removed step's time. None if the step comes after the video's `seconds`, if known."""
    if len(durations) < 2 or is_after(sum(durations[:at]), seconds):
        return None
    return at - 1 if at else 1


def is_after(start: float, seconds: float) -> bool:
    return bool(seconds) and start > seconds - SHORTEST / 2
