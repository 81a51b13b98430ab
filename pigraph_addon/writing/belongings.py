"""The objects that PiGraph added: finding them again, and telling whether the artist has made one their own."""

from __future__ import annotations

import hashlib
import uuid
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...learning.errors import PiGraphError
from .. import tags
from ..reading.shapes import positions_of
from ..scene import scene


def stamp(added: Object, anew: bool = False) -> None:
    """Note how an object is now. It keeps the id that it has, unless `anew`."""
    known = None if anew else _stamp_of(added).get("id")
    record = {"id": known or uuid.uuid4().hex, "name": added.name, "digest": _digest(added)}
    tags.write_record(added, tags.ADDED, record)


def handle_of(source: Object) -> str:
    """What finds an object again: the id of one that PiGraph added, which outlasts its name; or else its name."""
    record = _stamp_of(source)
    original = record.get("name") == source.name or (record and find([record["id"]]).get(record["id"]) == source)
    return str(record["id"]) if original else source.name


def find(handles: Iterable[str]) -> dict[str, Object]:
    """Those that are in the scene. Blender copies the id with an object, so of several the first-named counts."""
    objects, known = scene().objects, dict[str, Object]()
    for source in sorted((each for each in objects if tags.has(each, tags.ADDED)), key=lambda each: each.name_full):
        if (record := _stamp_of(source)) and (record["id"] not in known or record.get("name") == source.name):
            known[record["id"]] = source
    return {handle: found for handle in handles if (found := known.get(handle) or objects.get(handle))}


def is_untouched(source: Object) -> bool:
    """Whether PiGraph added it, and it has not been moved, renamed, edited, coloured, animated or constrained."""
    return bool(_stamp_of(source).get("digest") == _digest(source))


def is_referred_to(source: Object) -> bool:
    """Whether it is the parent or the target of something."""
    return bool(bpy.data.user_map(subset=[source], value_types={"OBJECT", "CAMERA"})[source])


def held_by(person: Object) -> list[Object]:
    """The props that PiGraph put in someone's hands."""
    return [child for child in _added_under(person) if tags.has(child, tags.CATEGORY)]


def body_of(person: Object) -> list[Object]:
    """The meshes that PiGraph made for a built-in person."""
    return [child for child in _added_under(person) if not tags.has(child, tags.CATEGORY)]


def _added_under(person: Object) -> list[Object]:
    return [child for child in person.children if tags.has(child, tags.ADDED)]


def _stamp_of(source: Object) -> dict[str, Any]:
    """Empty for the artist's objects. One whose stamp cannot be read is taken for theirs, which loses nothing."""
    with suppress(PiGraphError):
        if tags.has(source, tags.ADDED) and isinstance((record := tags.read_record(source, tags.ADDED)).get("id"), str):
            return record
    return {}


def _digest(source: Object) -> str:
    data: Any = source.data
    attached = source.parent, source.animation_data, data and data.animation_data, source.modifiers, source.constraints
    facts: list[object] = [source.name, source.get(tags.CATEGORY), *map(bool, attached)]
    numbers = [np.array(source.matrix_basis).ravel()]
    if source.type == "MESH":
        numbers.append(positions_of(data).ravel())
        facts += [len(data.polygons), *(_appearance(slot.material) for slot in source.material_slots)]
    elif source.type == "CAMERA":
        facts += [data.type, data.lens, data.shift_x, data.shift_y]
    rounded = np.concatenate(numbers).astype(float).round(4) + 0.0  # a negative zero has other bytes
    return hashlib.blake2b(repr(facts).encode() + rounded.tobytes(), digest_size=8).hexdigest()


def _appearance(material: Any) -> list[object]:  # noqa: ANN401 (the stubs know no kinds of node or socket)
    if material is None:
        return []
    nodes = material.node_tree.nodes if material.node_tree else ()
    colours = [each.default_value[:] for node in nodes for each in node.inputs if each.name in ("Color", "Base Color")]
    return [len(nodes), np.round([material.diffuse_color[:], *colours], 4).tolist()]
