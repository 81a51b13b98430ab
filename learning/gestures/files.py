"""A schema as a JSON file, with its snippets in it."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import PiGraphError
from ..io import typed
from ..io.drafts import write_text
from ..io.text import read_json
from .checks import checked
from .schema import Schema

FORMAT, VERSION = "pigraph-gesture", 1
WIDTH = 110  # letters of a line, up to which a value stays on one
_HEADER = {"$schema": {"type": "string"}, "format": {"const": FORMAT}, "version": {"const": VERSION}}


def read_schema(path: Path | str) -> Schema:
    """Without a name it has the file's."""
    document = read_json(path, typed.with_repeats_marked)
    try:
        schema = schema_from_json(document)
    except PiGraphError as error:
        raise PiGraphError(f"{path}: {error}") from None
    return replace(schema, name=schema.name or Path(path).stem)


def schema_from_json(document: object) -> Schema:
    if not isinstance(document, dict):
        raise PiGraphError("A gesture is a JSON object with `segments`.")
    if (kind := typed.from_json(str, document.get("format", FORMAT), "format")) != FORMAT:
        raise typed.fault("format", f"is {kind!r}, not {FORMAT!r}.")
    if (version := typed.from_json(int, document.get("version", VERSION), "version")) > VERSION:
        raise typed.fault("version", f"{version} is of a newer PiGraph; this one reads {VERSION}. Update the add-on.")
    return checked(typed.from_json(Schema, {key: each for key, each in document.items() if key not in _HEADER}))


def schema_to_json(schema: Schema) -> dict[str, Any]:
    """With the long parts last."""
    given = typed.to_json(schema)
    order = sorted(given, key=lambda key: (key == "snippets", key == "segments"))
    return {"format": FORMAT, "version": VERSION} | {key: given[key] for key in order}


def write_schema(schema: Schema, path: Path | str) -> None:
    write_text(path, laid_out(schema_to_json(schema)) + "\n")


def json_schema() -> dict[str, Any]:
    """What docs/gesture.schema.json holds."""
    described = typed.json_schema(Schema)
    return described | {"properties": _HEADER | described["properties"]}


def laid_out(value: object, indent: str = "") -> str:
    """JSON in which what is short, and any table of numbers, has one line."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    if len(indent + flat) > WIDTH and isinstance(value, dict):
        rows = (f"{inner}{json.dumps(key, ensure_ascii=False)}: {laid_out(each, inner)}" for key, each in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if len(indent + flat) > WIDTH and isinstance(value, list) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + laid_out(each, inner) for each in value) + f"\n{indent}]"
    return flat
