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
Builder = Callable[[Any, NDArray[Any]], object]
LEAST_SPARSE, MOST_SPARSE = 1000, 2**20  # sizes between which an array of mostly zeros keeps only its other numbers


def flatten(value: object) -> tuple[dict[str, Any], Arrays]:
    """The document of a dataclass. Its arrays lie end to end in one pool, and each is named by its place and shape."""
    pool: list[NDArray[np.float32]] = []
    filled = 0

    def plain(item: object) -> object:
        nonlocal filled
        if isinstance(item, np.ndarray):
            entry, numbers = {"at": filled, "shape": list(item.shape)}, item.astype(np.float32).ravel()
            if LEAST_SPARSE < item.size <= MOST_SPARSE and 4 * len(places := np.flatnonzero(numbers)) < item.size:
                entry, numbers = entry | {"filled": len(places)}, np.append(places.astype(np.float32), numbers[places])
            pool.append(numbers)
            filled += len(numbers)
            return entry | {"bool": True} if item.dtype == bool else entry
        if dataclasses.is_dataclass(item):
            return {field.name: plain(getattr(item, field.name)) for field in dataclasses.fields(item)}
        if isinstance(item, dict):
            return {key: plain(each) for key, each in item.items()}
        return [plain(each) for each in item] if isinstance(item, tuple) else item

    document = typing.cast("dict[str, Any]", plain(value))
    return document, {"pool": np.concatenate([np.zeros(0, np.float32), *pool])}


def rebuild(kind: type[T], document: Mapping[str, Any], arrays: Arrays) -> T:
    """The inverse of `flatten`. A field that the document lacks takes its default, so adding one breaks no file."""
    return typing.cast("T", _builder(typing.cast("Hashable", kind))(document, arrays["pool"]))


@cache
def _builder(kind: Any) -> Builder:  # noqa: ANN401 (types and JSON are both open-ended)
    """The function that makes a value of this type from its part of the document and the pool."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:  # a value or None
        each = _builder(arguments[0])
        return lambda item, pool: None if item is None else each(item, pool)
    if origin is tuple:
        each = _builder(arguments[0])
        return lambda items, pool: tuple([each(item, pool) for item in items])
    if origin is dict:
        each = _builder(arguments[1])
        return lambda items, pool: {key: each(item, pool) for key, item in items.items()}
    if kind in (str, int, float, bool):
        return lambda item, _: kind(item)
    if origin is not None or not (hasattr(kind, "__dataclass_fields__") or issubclass(kind, tuple)):
        return _array
    fields = {name: _builder(hint) for name, hint in typing.get_type_hints(kind).items()}
    if not issubclass(kind, tuple):
        return lambda item, pool: kind(**{name: fields[name](item[name], pool) for name in fields if name in item})
    return lambda items, pool: kind(*(make(item, pool) for make, item in zip(fields.values(), items, strict=True)))


def _array(item: Mapping[str, Any], pool: NDArray[Any]) -> NDArray[Any]:
    start, size = item["at"], math.prod(item["shape"])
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
