"""The gestures that are known by name: a model's own, and the starter's."""

from __future__ import annotations

import json
from functools import cache, lru_cache

from ..errors import PiGraphError
from ..model import Model
from ..starter import GESTURES_FOLDER
from .files import read_schema, schema_from_json
from .schema import Schema


@cache
def starter_gestures() -> dict[str, Schema]:
    return {path.stem: read_schema(path) for path in sorted(GESTURES_FOLDER.glob("*.json"))}


def gestures_of(model: Model | None) -> dict[str, Schema]:
    """One of the model's takes the place of the starter's of that name."""
    return starter_gestures() | {name: _stored(name, text) for name, text in (model.gestures if model else {}).items()}


@lru_cache(maxsize=256)
def _stored(name: str, text: str) -> Schema:
    try:
        return schema_from_json(json.loads(text))
    except (PiGraphError, ValueError, RecursionError) as error:
        raise PiGraphError(f"The model's gesture {name!r} cannot be read: {error}") from error
