"""Frozen values to and from a JSON document with arrays beside it. Only the type that the caller names is built."""

from __future__ import annotations

import dataclasses
import math
import types
import typing
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]
Builder = Callable[[Any, Arrays], object]
LEAST_SPARSE, MOST_SPARSE = 1000, 2**20  # sizes between which an array of mostly zeros keeps only its other numbers
STEP, LEAST_STEPPED = 2.0**-14, 20_000  # an array of this size, of multiples of STEP within 1 of zero, packs smaller


def stepped(values: NDArray[Any]) -> NDArray[np.float32]:
    """Numbers within 1 of zero, rounded so that a long and smooth run of them takes a third of the room in a file."""
    rounded: NDArray[np.float32] = (np.round(values / STEP) * STEP).astype(np.float32)
    return rounded


def flatten(value: object) -> tuple[dict[str, Any], Arrays]:
    """The document of a dataclass. Its arrays lie end to end in one pool, and each is named by its place and shape."""
    pool: list[NDArray[np.float32]] = []
    filled, packed = 0, Arrays()

    def plain(item: object) -> object:
        nonlocal filled
        if isinstance(item, np.ndarray):
            entry, numbers = {"at": filled, "shape": list(item.shape)}, item.astype(np.float32).ravel()
            if LEAST_SPARSE < item.size <= MOST_SPARSE and 4 * len(places := np.flatnonzero(numbers)) < item.size:
                entry, numbers = entry | {"filled": len(places)}, np.append(places.astype(np.float32), numbers[places])
            elif item.size >= LEAST_STEPPED and item.dtype != bool and (stepped(item.clip(-1, 1)) == item).all():
                packed[name := f"steps{len(packed)}"] = _differences(item)
                return {"steps": name}
            pool.append(numbers)
            filled += len(numbers)
            return entry | {"bool": True} if item.dtype == bool else entry
        if dataclasses.is_dataclass(item):
            return {field.name: plain(getattr(item, field.name)) for field in dataclasses.fields(item)}
        if isinstance(item, dict):
            return {key: plain(each) for key, each in item.items()}
        return [plain(each) for each in item] if isinstance(item, tuple) else item

    document = typing.cast("dict[str, Any]", plain(value))
    return document, {"pool": np.concatenate([np.zeros(0, np.float32), *pool]), **packed}


def _differences(values: NDArray[Any]) -> NDArray[np.int16]:
    """In steps, from each row to the next, and with the rows as the last axis. They wrap round, as their sums will."""
    counts = np.moveaxis(np.round(values / STEP).astype(np.int16), 0, -1)
    return np.diff(counts, prepend=np.int16(0))


def rebuild(kind: type[T], document: Mapping[str, Any], arrays: Arrays) -> T:
    """The inverse of `flatten`. A field that the document lacks takes its default, so adding one breaks no file."""
    return typing.cast("T", _builder(typing.cast("Hashable", kind))(document, arrays))


@cache
def _builder(kind: Any) -> Builder:  # noqa: ANN401 (types and JSON are both open-ended)
    """The function that makes a value of this type from its part of the document and the arrays."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:  # a value or None
        each = _builder(arguments[0])
        return lambda item, arrays: None if item is None else each(item, arrays)
    if origin is tuple:
        each = _builder(arguments[0])
        return lambda items, arrays: tuple([each(item, arrays) for item in items])
    if origin is dict:
        each = _builder(arguments[1])
        return lambda items, arrays: {key: each(item, arrays) for key, item in items.items()}
    if kind in (str, int, float, bool):
        return lambda item, _: kind(item)
    if origin is not None or not (hasattr(kind, "__dataclass_fields__") or issubclass(kind, tuple)):
        return _array
    fields = {name: _builder(hint) for name, hint in typing.get_type_hints(kind).items()}
    if not issubclass(kind, tuple):
        return lambda item, arrays: kind(**{name: fields[name](item[name], arrays) for name in fields if name in item})
    return lambda items, arrays: kind(*(make(item, arrays) for make, item in zip(fields.values(), items, strict=True)))


def _array(item: Mapping[str, Any], arrays: Arrays) -> NDArray[Any]:
    if "steps" in item:
        counts = arrays[item["steps"]].cumsum(axis=-1, dtype=np.int16)
        return np.ascontiguousarray(np.moveaxis(counts, -1, 0) * STEP)
    pool, start, size = arrays["pool"], item["at"], math.prod(item["shape"])
    if "filled" in item:
        if size > MOST_SPARSE:
            raise ValueError(f"an array of {size:,} numbers")
        places, filled = pool[start : start + 2 * item["filled"]].reshape(2, item["filled"])
        values = np.zeros(size)
        if not ((places >= 0) & (places < size)).all():
            raise ValueError("a number outside its array")
        values[places.astype(int)] = filled
    else:
        values = pool[start : start + size]
    return values.reshape(item["shape"]).astype(bool if item.get("bool") else float, copy="filled" not in item)
