"""The file of a bone map."""

from __future__ import annotations

import json
from pathlib import Path

from ..body.bone_map import BoneMap, checked_map
from ..errors import PiGraphError
from .drafts import write_text
from .text import read_edited_json

FORMAT, VERSION = "pigraph-bones", 1
_NO_MAP = f'is not a bone map: {{"format": "{FORMAT}", "version": {VERSION}, "bones": {{...}}}}.'


def read_map(path: Path | str) -> BoneMap:
    document = read_edited_json(path)
    try:
        return checked_map(_bones_in(document))
    except PiGraphError as error:
        raise PiGraphError(f"{path}: {error}") from None


def write_map(bones: BoneMap, path: Path | str) -> None:
    document = {"format": FORMAT, "version": VERSION, "bones": bones}
    write_text(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")


def _bones_in(document: object) -> object:
    if not isinstance(document, dict) or document.get("format", FORMAT) != FORMAT:
        raise PiGraphError(_NO_MAP)
    version = document.get("version", VERSION)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise PiGraphError(f"its version {version!r} is not a number from 1 up, without quotes.")
    if version > VERSION:
        raise PiGraphError(f"its version {version} is of a newer PiGraph; this one reads {VERSION}. Update the add-on.")
    if "bones" not in document:
        raise PiGraphError(_NO_MAP)
    return document["bones"]
