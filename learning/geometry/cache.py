"""Keeps what is derived from a part, so that moving or rebuilding the part recomputes nothing."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from .room import Part

Derived = TypeVar("Derived")


def by_content(maxsize: int) -> Callable[[Callable[[Part], Derived]], Callable[[Part], Derived]]:
    """Caches a function of one part under `Part.key`, for the `maxsize` parts used last. The parts are not kept."""

    def decorate(derive: Callable[[Part], Derived]) -> Callable[[Part], Derived]:
        kept: OrderedDict[bytes, Derived] = OrderedDict()

        @wraps(derive)
        def cached(part: Part) -> Derived:
            value = kept.pop(part.key) if part.key in kept else derive(part)
            kept[part.key] = value
            if len(kept) > maxsize:
                kept.popitem(last=False)
            return value

        return cached

    return decorate
