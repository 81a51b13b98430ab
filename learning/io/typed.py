"""Frozen values from JSON that people type. Their annotations check it, and are its JSON Schema too.

A class may list in `SHORT` fields of which one may stand for the whole.
"""

from __future__ import annotations

import atexit
import json
import math
import types
from collections import Counter
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from ..errors import PiGraphError, unknown

T = TypeVar("T")
Kind = Any  # an annotation
SHOWN = 40  # letters of a wrong value
_TWICE = object()  # in place of the values of a key that an object has more than once
_JSON = {str: "string", bool: "boolean", int: "integer", float: "number", tuple: "array", dict: "object"}
_SAID = {"string": "a text", "boolean": "true or false", "integer": "a whole number", "number": "a number"}
_SAID |= {"array": "a list", "object": "an object"}


@dataclass(frozen=True)
class Between:
    least: float
    most: float


@dataclass(frozen=True)
class Items:
    least: int
    most: float = math.inf


def fault(path: str, cause: object) -> PiGraphError:
    return PiGraphError(f"{path}: {cause}" if path else str(cause))


def with_repeats_marked(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object, of which `from_json` refuses a repeated key. A plain one would drop all but the last value."""
    counts = Counter(key for key, _ in pairs)
    return {key: _TWICE if counts[key] > 1 else value for key, value in pairs}


def from_json(kind: type[T], document: object, path: str = "") -> T:
    """A refusal begins with the path of its field, such as `segments[2].path.hold`."""
    return cast("T", _read(kind, document, path))


def _read(kind: Kind, item: object, path: str) -> object:
    if item is _TWICE:
        raise fault(path, "is given twice.")
    options = _options(kind)
    fitting = [option for option in options if _is(item, option[0])]
    if not fitting:
        wanted = " or ".join(dict.fromkeys(_SAID[name] for name, _, _ in options if name != "null"))
        raise fault(path, f"should be {wanted}, not {json.dumps(item, default=repr)[:SHOWN]}.")
    name, bare, bounds = fitting[0]
    value: Any = item
    if isinstance(bounds, Between) and not bounds.least <= value <= bounds.most:
        raise fault(path, f"{str(value)[:SHOWN]} is not between {bounds.least:g} and {bounds.most:g}.")
    if isinstance(bounds, Items) and not bounds.least <= len(value) <= bounds.most:
        wanted = f"at least {bounds.least}" if len(value) < bounds.least else f"at most {bounds.most:g}"
        raise fault(
            path, f"has {len(value)} items, and needs {bounds.least if bounds.least == bounds.most else wanted}."
        )
    if is_dataclass(bare):
        return _instance(bare, value if name == "object" else {_short(bare)[name][0]: value}, path)
    if _origin(bare) is Literal:
        if (word := value.strip().lower()) not in get_args(bare):
            raise fault(path, unknown("word", value, get_args(bare)))
        return word
    if name == "array" and hasattr(bare, "_fields"):
        return _instance(bare, dict(zip(bare._fields, value, strict=False)), path)
    if name == "array":
        return tuple(_read(get_args(bare)[0], each, f"{path}[{number}]") for number, each in enumerate(value))
    if name == "object":
        return {key: _read(get_args(bare)[1], each, f"{path}.{key}") for key, each in value.items()}
    return None if item is None else bare(item)


def _instance(kind: Kind, given: dict[str, object], path: str) -> object:
    hints, prefix = _hints(kind), f"{path}." if path else ""
    for key in given:
        if key not in hints:
            raise fault(f"{prefix}{key}", unknown("field", str(key), hints))
    for name in _needed(kind):
        if name not in given:
            raise fault(prefix + name, "is missing.")
    return kind(**{key: _read(hints[key], each, prefix + key) for key, each in given.items()})


def _is(item: object, name: str) -> bool:
    if isinstance(item, bool) or item is None:
        return name == ("null" if item is None else "boolean")
    if isinstance(item, int | float):
        return name == "number" or (name == "integer" and item % 1 == 0)
    return name == ("array" if isinstance(item, list) else _JSON.get(type(item)))


@cache
def _options(kind: Kind) -> list[tuple[str, Kind, object]]:
    """Each JSON type that will do, with the bare annotation that it is read as, and its bounds."""
    origin, arguments = _origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return [option for each in arguments for option in _options(each)]
    if origin is Annotated:
        return [(name, bare, arguments[1]) for name, bare, _ in _options(arguments[0])]
    if hasattr(kind, "_fields"):  # a named tuple is a list
        return [("array", kind, None)]
    if is_dataclass(kind):
        return [(name, kind, None) for name in ("object", *_short(kind))]
    return [("string" if origin is Literal else _JSON.get(origin or kind, "null"), kind, None)]


@cache
def _hints(kind: Kind) -> dict[str, Kind]:
    return get_type_hints(kind, include_extras=True)


@atexit.register
def _forget_classes() -> None:
    """Blender 4.5 as a Python module never exits while a cache holds a class of a module that imports it."""
    _options.cache_clear()
    _hints.cache_clear()


def _origin(kind: Kind) -> Kind:
    return get_origin(kind)


def _short(kind: Kind) -> dict[str, tuple[str, Kind]]:
    """By JSON type, the field that may stand for the whole, and its annotation."""
    return {
        _options(hint)[0][0]: (name, hint) for name, hint in _hints(kind).items() if name in getattr(kind, "SHORT", ())
    }


def _needed(kind: Kind) -> list[str]:
    if not is_dataclass(kind):
        return [name for name in kind._fields if name not in kind._field_defaults]
    return [each.name for each in fields(kind) if each.default is each.default_factory is MISSING]


def to_json(value: object) -> Any:  # noqa: ANN401 (JSON is open-ended)
    """Without the fields that have their defaults."""
    if is_dataclass(value):
        own = ((each.name, getattr(value, each.name), each.default) for each in fields(value))
        given = {name: to_json(item) for name, item, default in own if item not in (default, {})}
        return next(iter(given.values())) if len(given) == 1 and set(given) <= {*getattr(value, "SHORT", ())} else given
    if isinstance(value, dict):
        return {key: to_json(each) for key, each in value.items()}
    return [to_json(each) for each in value] if isinstance(value, tuple) else value


def within(value: object, kind: type[T], path: str = "") -> Iterator[tuple[str, T]]:
    """Every value of a class inside another, with its path."""
    if isinstance(value, kind):
        yield path, value
    if is_dataclass(value) or isinstance(value, dict):
        for key, each in (value if isinstance(value, dict) else vars(value)).items():
            yield from within(each, kind, f"{path}.{key}" if path else key)
    elif isinstance(value, tuple) and value and is_dataclass(value[0]):
        for number, each in enumerate(value):
            yield from within(each, kind, f"{path}[{number}]")


def json_schema(kind: type) -> dict[str, Any]:
    """Of draft 2020-12."""
    known: dict[str, Any] = {}
    _described(kind, known)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **known.pop(kind.__name__), "$defs": known}


def _described(kind: Kind, known: dict[str, Any]) -> dict[str, Any]:
    options: list[dict[str, Any]] = []
    for name, bare, bounds in _options(kind):
        option: dict[str, Any] = {"type": name}
        if is_dataclass(bare):
            option = _defined(bare, known) if name == "object" else _described(_short(bare)[name][1], known)
        elif _origin(bare) is Literal:
            option = {"enum": list(get_args(bare))}
        elif name == "array":
            option["items"] = _described(get_args(bare)[0], known)
        elif name == "object":
            option["additionalProperties"] = _described(get_args(bare)[1], known)
        if isinstance(bounds, Between):
            option |= {"minimum": bounds.least, "maximum": bounds.most}
        if isinstance(bounds, Items):
            option |= {"minItems": bounds.least} | ({"maxItems": bounds.most} if bounds.most < math.inf else {})
        options.append(option)
    return options[0] if len(options) == 1 else {"anyOf": options}


def _defined(kind: Kind, known: dict[str, Any]) -> dict[str, str]:
    if kind.__name__ not in known:
        known[kind.__name__] = {
            "description": kind.__doc__,
            "type": "object",
            "properties": {name: _described(hint, known) for name, hint in _hints(kind).items()},
            "required": _needed(kind),
            "additionalProperties": False,
        }
    return {"$ref": f"#/$defs/{kind.__name__}"}
