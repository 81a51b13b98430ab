"""Keeps what is derived from a part, so that moving or rebuilding the part recomputes nothing."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Generic, TypeVar

import numpy as np

from .room import Part

Derived = TypeVar("Derived")
MOST_VERTICES = 2_000_000  # of the parts in one cache. It bounds what cannot be weighed, such as Embree's scenes
LEAST = 4  # parts are kept whatever their size
MEGABYTES = 256  # of the arrays in one cache: enough for a whole room, or each search of it would derive all again
REWEIGHED = 8  # a value grows as it is used, so all are weighed again once one in so many is new


@dataclass
class _Entry(Generic[Derived]):
    value: Derived
    vertices: int
    weight: int  # bytes


def by_content(
    maxsize: int, megabytes: float = MEGABYTES
) -> Callable[[Callable[[Part], Derived]], Callable[[Part], Derived]]:
    """Caches a function of one part under `Part.key`, for the parts used last. The parts are not kept."""

    def decorate(derive: Callable[[Part], Derived]) -> Callable[[Part], Derived]:
        kept: OrderedDict[bytes, _Entry[Derived]] = OrderedDict()
        new = 0

        def is_too_large() -> bool:
            vertices, weight = (sum(getattr(each, name) for each in kept.values()) for name in ("vertices", "weight"))
            return bool(vertices > MOST_VERTICES or weight > megabytes * 1e6)

        @wraps(derive)
        def cached(part: Part) -> Derived:
            nonlocal new
            if part.key in kept:
                kept.move_to_end(part.key)
                return kept[part.key].value
            value, new = derive(part), new + 1
            if new * REWEIGHED >= len(kept):
                new = 0
                for entry in kept.values():
                    entry.weight = weight_of(entry.value)
            kept[part.key] = _Entry(value, len(part.mesh.vertices), weight_of(value))
            while len(kept) > maxsize or (len(kept) > LEAST and is_too_large()):
                kept.popitem(last=False)
            return value

        return cached

    return decorate


def weight_of(value: object) -> int:
    """The bytes of the arrays that a value keeps alive, those of its cached properties too."""
    weight, seen, due = 0, set[int](), [value]
    while due:
        if id(item := due.pop()) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            if isinstance(item.base, np.ndarray):
                due.append(item.base)
            else:
                weight += item.nbytes
        elif isinstance(item, tuple | list):
            due += item
        elif isinstance(item, dict):
            due += item.values()
        elif hasattr(type(item), "__dataclass_fields__"):
            due += getattr(item, "__dict__", {}).values()
    return weight
