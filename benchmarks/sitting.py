"""How someone sits, measured on the evaluated meshes of the open scene. Nothing here asks the solver."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from pigraph.learning.arrays import Floats, unit

SQUARE = 15.0  # degrees
RESTS = 0.02  # m of gap
ARMREST = (0.12, 0.36)  # m above the seat
LEVEL = 0.8  # the least upward share of the normal of what a limb can lie on
OFF_THE_FLOOR = 0.03  # m
UP = np.array([0.0, 0.0, 1.0])

Judged = Any  # a person or a thing as the judge reads it


@dataclass(frozen=True)
class Sitter:
    """The judge's reading of the one person, their seat, and a table if there is one. The floor is at zero."""

    person: Judged
    seat: Judged
    table: Judged

    @classmethod
    def read(cls, seat: str, table: str = "") -> Sitter:
        (person,), things = importlib.import_module("stage").read()
        named = {thing.name: thing for thing in things}
        return cls(person, named[seat], named.get(table))

    @property
    def ahead(self) -> Floats:
        across = self.person.joint["thigh_l"] - self.person.joint["thigh_r"]
        return unit(np.cross(across, UP))

    @property
    def seat_height(self) -> float:
        return float(self.person.skin("pelvis")[:, 2].min())

    def is_square(self) -> bool:
        return bool(self.ahead @ self.seat.front > np.cos(np.radians(SQUARE)))

    def along(self) -> float:
        """Where the pelvis is across the seat's width, from 0 to 1."""
        across = np.cross(UP, self.seat.front)
        extent = self.seat.shape.vertices @ across
        return float((self.person.joint["pelvis"] @ across - extent.min()) / np.ptp(extent))

    def leans_back(self) -> bool | None:
        """Whether the back, not the buttocks or a flank, is on the seat. None if no backrest is behind it."""
        pelvis, left = self.person.joint["pelvis"], np.cross(UP, self.ahead)
        starts = [pelvis + rise * UP + aside * left for rise in (0.12, 0.2, 0.3) for aside in (-0.06, 0, 0.06)]
        if all(self.seat.shape.tree.ray_cast(start, -self.ahead, 1.0)[0] is None for start in starts):
            return None
        skin = self.person.skin("spine")
        offsets = skin - self.person.joint["spine_02"]
        back = skin[(offsets @ self.person.facing("spine_02") < 0) & (np.abs(offsets @ left) < 0.14)]
        return bool(self.seat.shape.gap(back, 0.1) < RESTS)

    def uses_armrest(self) -> bool | None:
        """None if no level run of 12 cm lies at elbow height within 42 cm to either side."""
        low, high = self.seat_height + np.array(ARMREST)
        asides = [side * aside for side in (1, -1) for aside in np.arange(0.16, 0.42, 0.015)]
        runs = (self._tops(self.seat, aside, np.arange(0.0, 0.3, 0.04), high) for aside in asides)
        return self._arm_on(self.seat, low) if any((run > low).sum() > 3 for run in runs) else None

    def uses_table(self) -> bool | None:
        """None if its top is not within half a metre of the pelvis."""
        if self.table is None:
            return None
        high = self.table.shape.box[1, 2]
        tops = [self._tops(self.table, aside, np.arange(0, 0.41, 0.1), high + 0.1) for aside in (-0.3, 0, 0.3)]
        return self._arm_on(self.table, high - RESTS) if np.max(tops) > self.seat_height else None

    def uses_rung(self) -> bool | None:
        """None unless the feet hang, and something level lies below the seat within a shin and a foot of a knee."""
        feet, joint = self.person.skin("foot", "ball"), self.person.joint
        if feet[:, 2].min() < OFF_THE_FLOOR or feet[:, 2].min() > self.seat_height - 0.15:
            return None
        shin, high = np.linalg.norm(joint["calf_l"] - joint["foot_l"]), self.seat_height - 0.18
        if _lies_on(feet[feet[:, 2] < high], self.seat, OFF_THE_FLOOR):
            return True
        ahead = (joint["calf_l"] - joint["pelvis"]) @ self.ahead + np.arange(-0.2, 0.1, 0.01)
        tops = np.array([self._tops(self.seat, aside, ahead, high) for aside in (-0.12, -0.06, 0.06, 0.12)])
        return False if tops.max() > max(joint["calf_l"][2] - 1.25 * shin, OFF_THE_FLOOR) else None

    def _arm_on(self, thing: Judged, above: float) -> bool:
        return _lies_on(np.concatenate([self.person.skin("lowerarm"), self.person.hand()[::4]]), thing, above)

    def _tops(self, thing: Judged, aside: float, aheads: Floats, height: float) -> Floats:
        """The height of what is level under each of these places about the pelvis, or zero."""
        start = self.person.joint["pelvis"] * (1, 1, 0) + height * UP + aside * np.cross(UP, self.ahead)
        hits = (thing.shape.tree.ray_cast(start + ahead * self.ahead, -UP) for ahead in aheads)
        return np.array([point.z if point and abs(normal.z) > LEVEL else 0.0 for point, normal, _, _ in hits])


def _lies_on(points: Floats, thing: Judged, above: float) -> bool:
    hits = (thing.shape.tree.ray_cast(point + RESTS / 2 * UP, -UP, 1.5 * RESTS)[0] for point in points)
    return any(hit is not None and hit.z > above for hit in hits)
