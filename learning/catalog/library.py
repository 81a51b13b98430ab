"""Retrieval: a model of a category from the user's library, or else a generated one."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError, unknown
from ..geometry.mesh import Look
from ..geometry.room import Part
from .generate import STYLES, generate
from .libraries.entry import Loader
from .libraries.measures import Measures
from .libraries.standing import assumed
from .libraries.stock import Stock, Stocked
from .palette import CLOTH, WOOD

UPHOLSTERED = frozenset({"couch", "armchair", "bed"})  # shown in cloth when the file has no colours; others in wood
UNFIT = 25.0  # squared deviations, past which a model cannot serve
NEARLY_BEST = 3.0  # squared deviations from the best model, within which the seed chooses
EACH_STYLE = 4  # models generated, of which those nearest to a size are taken
MOST_NAMED = 3  # faults that one note spells out


class Misfit(NamedTuple):
    """How badly a model would serve, in squared standard deviations."""

    need: float  # what rules a model out
    comfort: float = 0.0  # what only makes another one better


class Catalog:
    """All that can be put into a room.

    `folder` is a library, which may also be one file. Formats that only Blender reads need a `loader`. What is
    measured is remembered in the folder `cache`, if one is given.
    """

    def __init__(self, folder: Path | None = None, loader: Loader | None = None, cache: Path | None = None) -> None:
        self._stock = None if folder is None else Stock(Path(folder), loader, cache)
        self._listed = self._stock.listing.models if self._stock else {}
        self._measured: dict[str, list[Stocked]] = {}
        self._parts: dict[int, Part] = {}
        self._notes: dict[str, None] = {}
        self.categories: tuple[str, ...] = tuple(sorted({*STYLES, *self._listed}))
        self._skip(self._stock.listing.faults if self._stock else [], "the library")

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the user, on what was skipped, assumed or generated so far."""
        return tuple(self._notes)

    def retrieve(self, category: str, rng: np.random.Generator) -> Part:
        """A random model, standing on z = 0, centred in x and y and facing -Y."""
        return next(self.fitting(category, lambda _: Misfit(0.0), rng))

    def fitting(self, category: str, misfit: Callable[[Measures], Misfit], rng: np.random.Generator) -> Iterator[Part]:
        """Models without end: the library's that fit about best, in a random order; or else generated ones."""
        models = self._models(category)
        misfits = [misfit(model.measures) for model in models]
        costs = np.array([sum(each) if each.need < UNFIT else np.inf for each in misfits])
        if models and np.isinf(costs).all():
            if category in STYLES:
                self._notes[f"No {category} of the library has the size or the surfaces to fit: one is generated."] = (
                    None
                )
            else:
                costs = np.array([sum(each) for each in misfits])
        if np.isfinite(costs).any():
            order = np.argsort(costs / 2 - rng.gumbel(size=len(costs)), kind="stable")
            yield from itertools.cycle(
                self._read((models[n] for n in order if costs[n] <= costs.min() + NEARLY_BEST), rng)
            )
        while True:
            yield generate(category, rng)

    def like(self, category: str, size: Floats, rng: np.random.Generator, count: int) -> list[Part]:
        """The `count` models whose boxes are nearest to `size` (3,): the library's, and then generated ones."""
        models = sorted(
            self._models(category), key=lambda model: np.linalg.norm(np.subtract(model.measures.size, size))
        )
        parts = list(itertools.islice(self._read(models, rng), count))
        if len(parts) < count and category in STYLES:
            styles = STYLES[category] * max(EACH_STYLE, count)
            made = (generate(category, rng, style) for style in styles)
            parts += sorted(made, key=lambda part: np.linalg.norm(np.ptp(part.mesh.bounds, axis=0) - size))
        return parts[:count]

    def _models(self, category: str) -> list[Stocked]:
        """It is a refusal if nothing can stand in for the faulty models, or if all of the library is unreadable."""
        if category not in self.categories:
            raise unknown("category", category, self.categories)
        if self._stock and category not in self._measured:
            models, unread, odd = self._stock.measured(category)
            faults = unread + odd
            if faults and not models and (category not in STYLES or (len(self._listed) == 1 and not odd)):
                raise faults[0]
            self._measured[category] = models
            self._skip(faults, f"the library's {category} models")
            if faults and not models:
                self._notes[f"No {category} of the library can be used: one is generated."] = None
        return self._measured.get(category, [])

    def _read(self, models: Iterable[Stocked], rng: np.random.Generator) -> Iterator[Part]:
        for model in models:
            assert self._stock
            if id(model) not in self._parts:
                self._parts[id(model)] = self._stock.part(model)
            if said := assumed(model.scale, model.turn):
                self._notes[f"{model.entry.source} was {' and '.join(said)}."] = None
            yield _dressed(self._parts[id(model)], rng)

    def _skip(self, faults: Sequence[PiGraphError], among: str) -> None:
        if self._stock and faults:
            said = " ".join(map(str, faults[:MOST_NAMED])).replace(f"{self._stock.listing.root}{os.sep}", "")
            more = f" And {len(faults) - MOST_NAMED} more." * (len(faults) > MOST_NAMED)
            self._notes[f"Skipped in {among}: {said}{more}"] = None


def _dressed(part: Part, rng: np.random.Generator) -> Part:
    if part.look:
        return part
    material = (CLOTH if part.category in UPHOLSTERED else WOOD).draw(rng)
    return replace(part, look=Look((material,), np.zeros(len(part.mesh.faces), np.intp)))
