"""A gesture's targets and locations in the open scene."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.joints import INDEX
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.mesh import Mesh, joined
from ...learning.geometry.transforms import to_world
from ...learning.gestures.places import Thing
from ...learning.gestures.schema import Place, Schema
from ...learning.gestures.trunk import EYES
from ...learning.io.typed import from_json, within
from .. import tags
from ..characters.armatures import object_called
from ..characters.rigs import is_person
from ..characters.skins import armature_of, is_prop
from ..reading.pointing import CURSOR, point_in_metres
from ..reading.rooms import read_set
from ..reading.shapes import lineage, shown_shapes, world_matrix
from ..scene import in_metres, scene
from .bodies import known_rig, matrices_at, motion_at

Target: TypeAlias = Object | str | Sequence[float] | Mapping[str, Any]
Targets: TypeAlias = Target | Iterable[Target] | None


def targets_of(at: Targets, schema: Schema) -> list[Place]:
    """Of one target or several."""
    if at is None:
        return []
    several: list[Any] = list(at) if isinstance(at, Iterable) and not isinstance(at, str | Mapping) else [at]
    several = [several] if several and all(isinstance(each, Real) for each in several) else several
    return [
        Place(each) if isinstance(each, str) and each in schema.locations else place_of(each, f"at[{number}]")
        for number, each in enumerate(several)
    ]


def locations_of(given: Mapping[str, Target] | None) -> dict[str, Place]:
    if not isinstance(given, Mapping | None):
        raise PiGraphError("Give locations by name, as in {'back': 'Cup'}.")
    return {str(name): place_of(each, f"locations.{name}") for name, each in (given or {}).items()}


def place_of(target: Target, label: str) -> Place:
    """A dict is a place as a schema has it."""
    if isinstance(target, Mapping):
        return from_json(Place, dict(target), label)
    if isinstance(target, Object):
        return Place(object=object_called(target).name)
    if isinstance(target, str) and (target != CURSOR or target in scene().objects):
        return Place(object=_name_meant(target))
    return from_json(Place, {"at": point_in_metres(target if target is not None else ()), "frame": "world"}, label)


def objects_in(schema: Schema) -> list[str]:
    places = within(replace(schema, snippets={}), Place)
    return list(dict.fromkeys(place.object for _, place in places if place.object))


def person_in(name: str) -> Object | None:
    """The armature, if an object is a person or what they wear."""
    if (source := scene().objects.get(name)) is None:
        return None
    armature = source if source.type == "ARMATURE" else None if is_prop(source) else armature_of(source)
    return armature if armature and is_person(armature) else None


def things_in(schema: Schema, frames: Floats) -> dict[str, Thing]:
    """The scene must be at the first of the frames."""
    return {name: _thing(_name_meant(name), frames) for name in objects_in(schema)}


def _name_meant(name: str) -> str:
    """An object's name, in any case; or what the only one of its kind is; or a piece of a scan."""
    objects = scene().objects
    if name in objects or name.rpartition("/")[0] in objects:
        return name
    shown = [each for each in objects if not tags.has(each, tags.OVERLAY)]
    alike = [each.name for each in shown if name.casefold() in (each.name.casefold(), each.get(tags.CATEGORY))]
    if len(alike) > 1:
        raise PiGraphError(f"{name!r} may be {' or '.join(map(repr, sorted(alike)))}. Give one's name.")
    if not alike:
        raise unknown("object", name, (each.name for each in shown))
    return alike[0]


def _thing(name: str, frames: Floats) -> Thing:
    """A person is their face, a mesh its middle with its children, and anything else its origin."""
    if person := person_in(name):
        rig, head = known_rig(person), INDEX["head"]
        positions, turns = motion_at(rig, frames).joints(skeleton := rig.character.skeleton)
        return Thing(positions[:, head] + turns[:, head] @ (EYES * np.linalg.norm(skeleton.bones[head])))
    if (source := scene().objects.get(name)) is None:
        pieces = {each.part.name: each for each in read_set().room.things}
        if name not in pieces:
            raise unknown("piece", name, (each for each in pieces if "/" in each))
        piece = Mesh(to_world(pieces[name].transform, pieces[name].part.mesh.vertices), pieces[name].part.mesh.faces)
        return Thing(piece.bounds.mean(axis=0), piece)
    shapes, now = shown_shapes(lambda host: source in lineage(host)), in_metres(world_matrix(source))
    mesh = joined([shape.moved(shape.matrix) for shape in shapes]) if shapes else None
    middle = np.linalg.pinv(now) @ np.r_[now[:3, 3] if mesh is None else mesh.bounds.mean(axis=0), 1]
    return Thing((matrices_at(source, frames) @ middle)[:, :3], mesh)
