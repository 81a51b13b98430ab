"""A bone map: by standard joint, the name of a rig's bone, or None for a joint that is to have none."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from ..errors import PiGraphError, unknown
from ..io.text import read_json, write_text
from . import joints

BoneMap: TypeAlias = dict[str, str | None]
FORMAT, VERSION = "pigraph-bones", 1
NEEDED = tuple(
    name
    for name in joints.NAMES
    if name.startswith(("pelvis", "thigh", "calf", "foot", "upperarm", "lowerarm", "hand"))
)


def checked_map(given: object) -> BoneMap:
    """In the order of the joints. An empty name is no bone."""
    if not isinstance(given, Mapping):
        raise PiGraphError('A bone map gives a bone for each joint, as {"pelvis": "Hips"} does.')
    taken: dict[str, str] = {}
    for joint, bone in given.items():
        if joint not in joints.INDEX:
            raise unknown("joint", str(joint), joints.NAMES)
        if not isinstance(bone, str | None):
            raise PiGraphError(f"The bone of {joint} is {bone!r}, which is not a name.")
        if bone and taken.setdefault(bone, joint) != joint:
            raise PiGraphError(f"The bone {bone!r} is given for both {taken[bone]} and {joint}.")
    return {joint: given[joint] or None for joint in joints.NAMES if joint in given}


def read_map(path: Path | str) -> BoneMap:
    repeated: list[str] = []

    def noting_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        last = dict(pairs)
        repeated.extend(key for key, value in pairs if value is not last[key] and value != last[key])
        return last

    document = read_json(path, noting_repeats)
    try:
        if repeated:
            raise PiGraphError(f"gives {repeated[0]!r} twice.")
        return checked_map(_bones_in(document))
    except PiGraphError as error:
        raise PiGraphError(f"{path}: {error}") from None


def write_map(bones: BoneMap, path: Path | str) -> None:
    document = {"format": FORMAT, "version": VERSION, "bones": bones}
    write_text(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")


def _bones_in(document: object) -> object:
    if not isinstance(document, dict) or document.get("format", FORMAT) != FORMAT or "bones" not in document:
        raise PiGraphError(f'is not a bone map: {{"format": "{FORMAT}", "version": {VERSION}, "bones": {{...}}}}.')
    version = document.get("version", VERSION)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise PiGraphError(f"its version {version!r} is not a number from 1 up, without quotes.")
    if version > VERSION:
        raise PiGraphError(f"its version {version} is of a newer PiGraph; this one reads {VERSION}. Update the add-on.")
    return document["bones"]
