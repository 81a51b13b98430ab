"""Keeps what is derived from a part, so that moving or rebuilding the part recomputes nothing."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from .room import Part

Derived = TypeVar("Derived")
MOST_VERTICES = 2_000_000  # of the parts in one cache, since a few dozen scans would fill the memory
LEAST = 4  # parts are kept whatever their size


def by_content(maxsize: int) -> Callable[[Callable[[Part], Derived]], Callable[[Part], Derived]]:
    """Caches a function of one part under `Part.key`, for the `maxsize` parts used last. The parts are not kept."""

    def decorate(derive: Callable[[Part], Derived]) -> Callable[[Part], Derived]:
        kept: OrderedDict[bytes, tuple[Derived, int]] = OrderedDict()

        @wraps(derive)
        def cached(part: Part) -> Derived:
            if part.key in kept:
                kept.move_to_end(part.key)
                return kept[part.key][0]
            entry = kept[part.key] = derive(part), len(part.mesh.vertices)
            while len(kept) > maxsize or (len(kept) > LEAST and sum(size for _, size in kept.values()) > MOST_VERTICES):
                kept.popitem(last=False)
            return entry[0]

        return cached

    return decorate
