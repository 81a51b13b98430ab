"""The haircuts."""

from __future__ import annotations

from dataclasses import dataclass

Hairline = tuple[tuple[float, float], ...]  # degrees round from the forehead, and chart millimetres above the eyes

_BEHIND_EAR: Hairline = ((90, 13), (104, 11), (113, -12), (124, -42), (142, -64), (180, -70))
_SIDEBURN: Hairline = ((63, 20), (71, 2), (74, -18), (81, -18), (84, 7), *_BEHIND_EAR)


@dataclass(frozen=True)
class Hairstyle:
    """Lengths are in metres."""

    hairline: Hairline
    pole: tuple[float, float, float]  # the direction, from the middle of the skull, in which the strands meet
    top: float  # thickness
    side: float
    edge: float = 0.015  # how far from the hairline the hair is at its full thickness
    quiff: float = 0.0  # more thickness over the forehead
    parting: float | None = None  # where it starts, from -1 at the right ear to 1 at the left
    sweep: float = 0.0  # radians by which the front is combed to the left
    locks: float = 0.002  # the height of ridges
    curls: float = 0.0  # the height of curls, in place of ridges
    fall: float = 0.0  # how far loose hair hangs below the hairline
    knot: str | None = None  # bun or ponytail


SIDE_PART = Hairstyle(
    ((0, 60), (22, 62), (38, 63), (47, 52), (53, 34), *_SIDEBURN),
    (0.15, 0.8, 0.6),
    top=0.011,
    side=0.004,
    quiff=0.012,
    parting=0.42,
    sweep=-0.25,
    locks=0.0028,
)
RECEDING = Hairstyle(
    ((0, 82), (15, 85), (35, 92), (52, 84), (57, 55), (60, 32), *_SIDEBURN),
    (0.0, 0.9, 0.4),
    top=0.006,
    side=0.006,
    quiff=0.003,
    sweep=0.1,
    edge=0.02,
)
CURLY_CROP = Hairstyle(
    ((0, 60), (38, 58), (47, 48), (54, 32), *_SIDEBURN),
    (0.0, 0.5, 0.85),
    top=0.012,
    side=0.002,
    edge=0.022,
    curls=0.006,
)
PONYTAIL = Hairstyle(
    ((0, 62), (14, 64), (32, 54), (50, 32), (66, 12), (80, 2), (84, 8), *_BEHIND_EAR),
    (0.0, 0.75, -0.66),
    top=0.012,
    side=0.007,
    quiff=0.004,
    parting=0.22,
    edge=0.02,
    knot="ponytail",
)
BUN = Hairstyle(
    ((0, 64), (20, 62), (38, 52), (54, 32), (68, 14), (80, 5), (84, 8), *_BEHIND_EAR),
    (0.0, 0.78, -0.62),
    top=0.013,
    side=0.01,
    quiff=0.006,
    parting=0.0,
    edge=0.022,
    locks=0.003,
    knot="bun",
)
BOB = Hairstyle(
    ((0, 30), (30, 30), (44, 27), (54, 12), (63, -20), (72, -50), (95, -62), (130, -70), (180, -74)),
    (0.0, 0.15, 1.0),
    top=0.009,
    side=0.008,
    edge=0.012,
    fall=0.03,
)
