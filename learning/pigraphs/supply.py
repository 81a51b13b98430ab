"""Models for the objects that a room lacks (section 7.2)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..geometry.room import PERSON, Part
from .posture import Bearing

MOST_DRAWN = 8
MOST_FOR_SIZE = 40  # drawn in search of a small one: the smallest style must come up often enough to vary
SLIM = 0.03  # m added to each side, as 2 mm against 8 mm is no great difference
LIKE = 0.36  # the logarithm of the ratio within which a side is like the learned one
SMALL = 0.8  # m; of larger things any model will do


@dataclass(frozen=True, eq=False)
class Supply:
    """The first model drawn that is of about the learned size: an open book to read, a low stool for the feet."""

    draw: Callable[[str], Part | None]  # a further one at each call; None for a noun that cannot be had
    spares: Mapping[str, Part] = field(default_factory=dict)  # the room's own, of which a copy may be held
    _drawn: dict[str, list[Part]] = field(default_factory=dict)

    def model(self, noun: str, bearing: Bearing | None = None) -> Part | None:
        drawn = self._drawn.setdefault(noun, [])
        misses: list[float] = []
        while len(misses) < MOST_DRAWN:
            if len(misses) == len(drawn):
                if (part := self.draw(noun)) is None:
                    return self.spares.get(noun) if bearing and bearing.parent == PERSON else None
                drawn.append(part)
            size = np.ptp(drawn[len(misses)].mesh.bounds, axis=0)
            sized = bearing is not None and 0 < bearing.size.max() < SMALL and size.max() < SMALL
            misses.append(np.abs(np.log((size + SLIM) / (bearing.size + SLIM))).max() if bearing and sized else 0.0)
            if misses[-1] < LIKE:
                break
        return drawn[int(np.argmin(misses))]

    def smallest(self, noun: str, length: float = 0.0) -> Iterator[Part]:
        """Models at least so long (m), by the floor that they take. None is both wider and deeper than an earlier."""
        drawn = self._drawn.setdefault(noun, [])
        while len(drawn) < MOST_FOR_SIZE and (part := self.draw(noun)):
            drawn.append(part)
        given: list[Floats] = []
        for size, part in sorted(((np.ptp(p.mesh.bounds, axis=0)[:2], p) for p in drawn), key=lambda e: e[0].prod()):
            if size.max() >= length and not any((size >= other).all() for other in given):
                given.append(size)
                yield part
