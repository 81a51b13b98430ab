"""Frozen values to and from a JSON document with arrays beside it. Only the type that the caller names is built."""

from __future__ import annotations

import dataclasses
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]


def flatten(value: object) -> tuple[dict[str, Any], Arrays]:
    """The document of a dataclass. Its arrays lie end to end in one pool, and each is named by its place and shape."""
    pool: list[NDArray[np.float32]] = []
    filled = 0

    def plain(item: object) -> object:
        nonlocal filled
        if isinstance(item, np.ndarray):
            pool.append(item.astype(np.float32).ravel())
            filled += item.size
            return {"at": filled - item.size, "shape": list(item.shape), "bool": bool(item.dtype == bool)}
        if dataclasses.is_dataclass(item):
            return {field.name: plain(getattr(item, field.name)) for field in dataclasses.fields(item)}
        if isinstance(item, dict):
            return {key: plain(each) for key, each in item.items()}
        return [plain(each) for each in item] if isinstance(item, tuple) else item

    document = typing.cast("dict[str, Any]", plain(value))
    return document, {"pool": np.concatenate([np.zeros(0, np.float32), *pool])}


def rebuild(kind: type[T], document: Mapping[str, Any], arrays: Arrays) -> T:
    """The inverse of `flatten`. A field that the document lacks takes its default, so adding one breaks no file."""
    return typing.cast("T", _build(kind, document, arrays["pool"]))


@cache
def _hints(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _build(kind: Any, item: Any, pool: NDArray[Any]) -> object:  # noqa: ANN401 (types and JSON are both open-ended)
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is tuple:
        return tuple(_build(arguments[0], each, pool) for each in item)
    if origin is dict:
        return {key: _build(arguments[1], each, pool) for key, each in item.items()}
    if kind in (str, int, float, bool):
        return kind(item)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        return kind(**{name: _build(hint, item[name], pool) for name, hint in _hints(kind).items() if name in item})
    if origin is None and issubclass(kind, tuple):
        return kind(*(_build(hint, each, pool) for hint, each in zip(_hints(kind).values(), item, strict=True)))
    values = pool[item["at"] : item["at"] + int(np.prod(item["shape"]))].reshape(item["shape"])
    return values.astype(bool if item["bool"] else float)
