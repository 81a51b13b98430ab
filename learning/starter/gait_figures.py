"""Figures of walking, running and sneaking on the reference body, as tools/fit_gaits.py fitted them.

The phase of a cycle is 0 as the left ankle passes the right, and 1 as it next does.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.limits import MIRROR

FILE = Path(__file__).with_name("gait_figures.json")
HARMONICS = 6
AXES = "xyz"
PLACE = "place"  # the pelvis's, which comes after the joints
NAMES = (*joints.NAMES, PLACE)
UNITS = np.append(np.full(joints.COUNT, np.radians(1)), 0.01)[:, None]  # the file has degrees and centimetres
TIMING = ("cadence", "lands", "lifts")  # cycles a second, and the phases at which the left foot does


def waves(phases: Floats) -> Floats:
    """(T, 1 + 2 HARMONICS): one, and then the cosine and the sine of each harmonic."""
    angles = 2 * np.pi * np.outer(phases, np.arange(1, HARMONICS + 1))
    return np.column_stack(
        [np.ones(len(phases)), np.stack([np.cos(angles), np.sin(angles)], 2).reshape(len(phases), -1)]
    )


@dataclass(frozen=True, eq=False)
class Gait:
    """Each figure has its value at the usual speed, and its change for each m/s."""

    speeds: Floats  # m/s: the least that it holds for, the usual, and the most
    timings: Floats  # (2, 3): TIMING
    curves: Floats  # (2, waves, J + 1, 3)
    banking: float  # radians that the trunk leans into a turn, for each m/s^2 across
    pitching: float  # likewise forwards, for each m/s^2 of speeding up
    looking: float  # s by which the head is ahead of the hips in a turn

    def _terms(self, speeds: Floats) -> Floats:
        return np.column_stack([np.ones(len(speeds)), speeds.clip(self.speeds[0], self.speeds[2]) - self.speeds[1]])

    def timing(self, speeds: Floats) -> Floats:
        """(T, 3)."""
        return self._terms(speeds) @ self.timings

    def pose(self, phases: Floats, speeds: Floats) -> Floats:
        """(T, J + 1, 3): the joints' angles, and the pelvis from a point on the floor that goes evenly along -Y."""
        return np.tensordot(self._terms(speeds)[:, :, None] * waves(phases)[:, None], self.curves)


def gait_from(figures: Mapping[str, Any]) -> Gait:
    """Only the left side is listed: the right is its mirror image, half a cycle later."""
    curves = np.zeros((2, 1 + 2 * HARMONICS, len(NAMES), 3))
    for key, rows in figures["curves"].items():
        name, axis = key.split()
        for term, row in enumerate(rows):
            curves[term, : len(row), NAMES.index(name), AXES.index(axis)] = row
    right, later = np.flatnonzero(joints.named("", side="r")), (-1.0) ** ((np.arange(curves.shape[1]) + 1) // 2)
    curves[:, :, right] = curves[:, :, joints.MIRRORED[right]] * MIRROR * later[:, None, None]
    timings, leans = (
        np.transpose([figures[name] for name in TIMING]),
        np.radians([figures["banking"], figures["pitching"]]),
    )
    return Gait(np.array(figures["speeds"]), timings, curves * UNITS, leans[0], leans[1], figures["looking"])


@cache
def fitted() -> dict[str, Any]:
    figures: dict[str, Any] = json.loads(FILE.read_text())
    return figures
