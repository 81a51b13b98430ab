"""How well measures agree with those of each kind of thing."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

TOPPED, PROFILED, WHOLE, BOXED = "topped", "profiled", "whole", "boxed"
POSSIBLE = 0.04  # a guess below this, 2.5 standard deviations off, is none
SEATLIKE = 0.3  # a whole object that is less like any seat is none
CLOSE = 0.7  # of the best guess. What is far more like a table than a seat is no seat at all, and the other way round


@cache
def _shapes() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("shapes.toml").read_text(encoding="utf-8"))


def is_seat(noun: str | None) -> bool:
    """Whether people sit or lie on it."""
    return noun in _shapes()["seats"]


def shaped_nouns() -> set[str]:
    return {shape.get("noun", name) for way in (TOPPED, BOXED) for name, shape in _shapes()[way].items()}


def guesses(way: str, measures: Mapping[str, float], trust: float = 1.0) -> dict[str, float]:
    """From 0 to 1 for each noun that is possible, the likeliest first."""
    odds: dict[str, float] = {}
    for name, shape in _shapes()[way].items():
        noun = shape.get("noun", name)
        odds[noun] = max(odds.get(noun, 0), trust * _likelihood(shape, measures))
    best, *_ = nouns = sorted(odds, key=lambda noun: -odds[noun])
    alike = (noun for noun in nouns if is_seat(noun) == is_seat(best) or odds[noun] > CLOSE * odds[best])
    return {noun: odds[noun] for noun in alike if odds[noun] >= POSSIBLE}


def _likelihood(shape: Mapping[str, Any], measures: Mapping[str, float]) -> float:
    ranges = [(measures[name], *bounds) for name, bounds in shape.items() if isinstance(bounds, list)]
    misses = [max(low - value, value - high, 0) / spread for value, low, high, spread in ranges]
    return float(shape.get("usual", 1.0) * math.exp(-sum(miss * miss for miss in misses) / 2))


def borne_out(guessed: Mapping[str, float], measures: Mapping[str, float]) -> dict[str, float]:
    """The guesses from a top, weighed by the measures of the whole object. A faint likeness to a seat is none."""
    odds = {noun: each * _likelihood(_shapes()[WHOLE].get(noun, {}), measures) for noun, each in guessed.items()}
    nouns = sorted(odds, key=lambda noun: -odds[noun])
    best = max((odds[noun] for noun in nouns if is_seat(noun)), default=0.0)
    return {noun: odds[noun] for noun in nouns if odds[noun] >= POSSIBLE and (best >= SEATLIKE or not is_seat(noun))}
