"""The pieces of furniture in a mesh."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, within
from ..geometry.mesh import Mesh
from ..geometry.relief import HEADROOM, relief_of
from ..geometry.transforms import to_local
from .forms import ANOTHER, WALL, Form, forms_of, sight_of
from .profiles import profiles_of
from .shapes import PROFILED, TOPPED, guesses
from .symmetry import mirror_of
from .tops import Top, bridged, tops_of

PLASTER = 0.05  # m from a wall, and under the relief's ceiling, within which all is wall
TABLE_HIGH, TABLE_WIDE = 0.58, 0.4  # m; so high and wide a top beside a seat is neither its back nor its arm
SURE = 0.13  # square metres; a smaller top in a room may be any fragment
WHOLE, RAGGED = 0.7, 0.045  # of its box that a seat fills at least, as a disc does; and the spread
NEIGHBOURS = 1.0  # m
KNEES = 0.15  # m between a seat and the table over it
LOPSIDED = 1.5  # the logarithm of the odds against a front from which a symmetric piece is not so
PLAIN, MOST = 0.75, 0.6  # odds, and the share of an object in its box, from which a top says what the object is
RECLINING = 0.45  # the odds from which its profile does otherwise
BEHIND = (25, 5)  # the worth of each metre of a back: alone, and in a room, where it may be something else
TIE = 0.02  # of two sides that are equally likely fronts, that wins which is wider and has more behind it


@dataclass(frozen=True, eq=False)
class Found:
    form: Form
    guesses: dict[str, float]  # the likeliest first

    @property
    def noun(self) -> str:
        return next(iter(self.guesses))

    @property
    def odds(self) -> float:
        return self.guesses[self.noun]

    def holds(self, points: Floats, margin: float = 0.0) -> Bools:
        local, (low, high) = to_local(self.form.frame, points), self.form.box
        held = np.zeros(points.shape[:-1], bool)
        held.put(within(local.reshape(-1, 3), low - margin, high + margin), True)
        return held


def furniture_in(mesh: Mesh, in_a_room: bool, ceiling: float = HEADROOM) -> list[Found]:
    """In triangles that stand on z = 0; the likeliest first. What belongs to one piece is no part of another."""
    relief = relief_of(mesh, ceiling)
    heights = bridged(relief)
    tops = list(tops_of(relief, heights))
    tables = [top for top in tops if in_a_room and top.level > TABLE_HIGH and _is_broad(top, relief.cell)]
    if in_a_room:
        wall = ndimage.binary_dilation(heights > ceiling - PLASTER, iterations=round(PLASTER / relief.cell) + 1)
        heights[wall] = WALL

    mirror = None if in_a_room else mirror_of(relief.points)

    def seen(top: Top, taken: Sequence[Found] = ()) -> Found | None:
        sight = sight_of(top, relief, heights, [table for table in tables if table.level > top.level], mirror)
        for other in taken:
            sight.heights[other.holds(sight.points, 1e-6) & ~sight.inside & np.isfinite(sight.heights)] = ANOTHER
        area = len(top.cells) * relief.cell**2 if in_a_room else np.inf
        sides = [Found(form, guesses(TOPPED, form.measures, _trust(area, form))) for form in forms_of(sight)]
        return max(
            (side for side in sides if side.guesses), key=lambda side: _as_a_front(side, in_a_room), default=None
        )

    kept: list[Found] = []
    alone = [(found, top) for top in tops if (found := seen(top))]
    for found, top in sorted(alone, key=lambda pair: -pair[0].odds * np.sqrt(len(pair[1].cells))):
        near = [other for other in kept if other.holds(found.form.frame[:3, 3], NEIGHBOURS)]
        if any(_is_on(found, other, in_a_room) for other in near):
            continue
        if again := seen(top, near) if near else found:
            kept.append(again)
    if mirror and all(each.odds < PLAIN or not _is_most(each, relief.points) for each in kept):
        sides = [Found(form, guesses(PROFILED, form.measures)) for form in profiles_of(relief, heights, mirror)]
        if whole := [side for side in sides if side.guesses and side.odds > RECLINING]:
            return [max(whole, key=lambda side: side.odds)]
    return sorted(kept, key=lambda each: -each.odds)


def _is_most(found: Found, points: Floats) -> bool:
    return bool(found.holds(points).mean() > MOST)


def _trust(area: float, form: Form) -> float:
    """A top in a room that is very small, or small and ragged, is a fragment of something else."""
    ragged = max(WHOLE - form.measures["fill"], 0) / RAGGED * (area < 2 * SURE)
    return float(min(1.0, area / SURE) ** 2 * np.exp(-(ragged**2) / 2))


def _is_on(found: Found, other: Found, in_a_room: bool) -> bool:
    """As a pillow or an armrest is. A chair may be half under a table."""
    under = in_a_room and found.form.measures["level"] < other.form.measures["level"] - KNEES
    return bool(other.holds(found.form.frame[:3, 3] + (0, 0, other.form.measures["level"]))) and not under


def _is_broad(top: Top, cell: float) -> bool:
    return bool(len(top.cells) * cell / np.hypot(*np.ptp(top.cells, axis=0)) > TABLE_WIDE)


def _as_a_front(side: Found, in_a_room: bool) -> float:
    measures = side.form.measures
    wide = measures["width"] / (measures["width"] + measures["depth"])
    behind = measures["back"] * measures["backed"] * BEHIND[in_a_room]
    return float(np.log(side.odds)) - LOPSIDED * measures["lopsided"] + TIE * (wide + behind - measures["walled"])
