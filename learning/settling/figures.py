"""How people sit down and get up, as tools/fit_settling.py fitted it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..locomotion.easing import ease
from .script import Span

FILE = Path(__file__).with_name("figures.json")
SOFTLY = 0.12  # of the time, by which the hips begin sooner and end later than can be seen


@dataclass(frozen=True)
class Descent:
    """From standing to sitting. Getting up is one too, read backwards. Its curves are of the share of its time."""

    seconds: float
    lowering: Span  # the shares between which the hips come down
    bow: float  # radians of the trunk, at most
    deepest: float  # the share at which it is

    def down(self, shares: Floats) -> Floats:
        return ease(self.lowering.shares(shares))

    def back(self, shares: Floats) -> Floats:
        """The hips go back as the trunk goes forwards, which keeps the weight over the feet."""
        return ease(Span(0, self.lowering.end).shares(shares))

    def bowing(self, shares: Floats) -> Floats:
        return ease(np.minimum(shares / self.deepest, (1 - shares) / (1 - self.deepest)))


@dataclass(frozen=True)
class Manner:
    low: Descent  # onto a chair
    high: Descent  # onto a bar stool
    reclining: float  # s between sitting and lying


@cache
def manner(rising: bool) -> Manner:
    figures = json.loads(FILE.read_text())["up" if rising else "down"]
    low, high = (
        Descent(
            own["seconds"],
            Span(max(own["begins"] - SOFTLY, 0), min(own["ends"] + SOFTLY, 1)),
            np.radians(own["bow"]),
            own["deepest"],
        )
        for own in (figures["low"], figures["high"])
    )
    return Manner(low, high, figures["reclining"])
