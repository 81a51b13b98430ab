"""Pinning a person's hand, foot or eyes to a point, and letting go."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...learning.arrays import Floats
from ...learning.beat import EYES, PINNABLE, plain_word
from ...learning.body.goals import aim
from ...learning.body.pose import Posed
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.transforms import upright
from ...learning.refit.aims import point_now, point_on
from ...learning.refit.situation import posed_as
from .. import tags
from ..characters.animation import read_pose
from ..characters.armatures import object_called, posable, staged_person
from ..characters.rigs import is_person, joint_bones, read_rig
from ..characters.skins import armature_of, is_prop
from ..reading.pointing import CURSOR, Point, point_in_metres
from ..reading.rooms import read_set
from ..reading.shapes import lineage, world_matrix
from ..results import Staged
from ..scene import in_units, new_object, object_mode, scene, view_layer
from .beats import home_of, read_beat, save_beat
from .pin_objects import every_pin, pin_points
from .refitting import refit_one
from .shelf import delete
from .uses import own_parts
from .whereabouts import place_of

SIZE = 0.06  # m, of the empty as it is drawn


def pin(person: Object | str | None, part: str, at: Object | Point = None) -> Staged:
    """Keep a part, such as `left_hand`, `right_foot` or `eyes`, at an empty that is added for it.

    The empty is put where the part is, or at a point in the scene's units, at `"cursor"`, or on an object, to which it
    is then parented. The person reaches there at once, in a new take.
    """
    with object_mode():
        view_layer().update()
        armature, part = posable(staged_person(person)), _part_called(part)
        rig, parent = read_rig(armature), _object_meant(at)
        posed, eyeline = posed_as(rig.character, read_pose(rig)), read_beat(armature).whereabouts.eyeline
        if at is None:
            point = point_now(posed, part, None if eyeline is None else np.array(eyeline))
            staged = Staged((armature,), (), (read_beat(armature).scores,), ())
        else:
            point = _point_on(parent, armature, posed, part) if parent else np.array(point_in_metres(at))  # type: ignore[arg-type]
            staged = refit_one(armature, pin_points(armature) | {part: point.tolist()})
        empty = _add_pin(armature, part, point, parent)
        said = (
            f"{armature.name}: the {part.replace('_', ' ')} {'are' if part == EYES else 'is'} pinned to {empty.name!r}."
        )
        return replace(staged, objects=(empty, *staged.objects), report=(said, *staged.report))


def unpin(person: Object | str | None = None, part: str | None = None) -> None:
    """Delete a person's pin of one part, or all of their pins. The pose stays as it is."""
    with object_mode():
        armature, part = posable(staged_person(person)), None if part is None else _part_called(part)
        if not (empties := [empty for empty in every_pin(armature) if part in (None, empty.get(tags.PIN))]) and part:
            raise PiGraphError(f"{armature.name!r} has no pin of the {part.replace('_', ' ')}.")
        delete(empties)


def _part_called(name: object) -> str:
    known = {plain_word(part): part for part in PINNABLE}
    if (part := known.get(plain_word(str(name)))) is None:
        raise unknown("part", str(name), PINNABLE)
    return part


def _object_meant(at: Object | Point) -> Object | None:
    return object_called(at) if isinstance(at, Object) or (isinstance(at, str) and at != CURSOR) else None


def _person_in(source: Object) -> Object | None:
    armature = source if source.type == "ARMATURE" else None if is_prop(source) else armature_of(source)
    return armature if armature and is_person(armature) else None


def _point_on(source: Object, person: Object, posed: Posed, part: str) -> Floats:
    """The eyes go to another person's eyes. What has no surface is met at its origin."""
    if person in (*lineage(source), armature_of(source)):
        raise PiGraphError(f"{source.name!r} moves with {person.name!r}, so a pin on it could never be reached.")
    if part == EYES and (other := _person_in(source)):
        rig = read_rig(other)
        return posed_as(rig.character, read_pose(rig)).point(aim.HEAD, aim.EYES)
    found = read_set(keep=lambda owner, _: owner != person)
    own = own_parts(source, found) or found.names_of(source)
    things = [thing for thing in found.room.things if thing.part.name in own]
    marker = source.type == "EMPTY" and not source.children and not source.instance_collection
    return place_of(source)[:3, 3] if marker or not things else point_on(things, posed, part)


def _add_pin(person: Object, part: str, point: Floats, parent: Object | None) -> Object:
    """In place of any that the part had."""
    delete([empty for empty in every_pin(person) if empty.get(tags.PIN) == part])
    saved = read_beat(person)
    empty = new_object(f"{person.name} {part.replace('_', ' ')}", None, home_of(saved) or scene().collection)
    empty.empty_display_type, empty.empty_display_size = "SPHERE", SIZE
    empty.show_in_front = empty.hide_render = True
    empty[tags.PIN], empty[tags.PINNED] = part, person
    if parent and part == EYES and (other := _person_in(parent)) and (head := joint_bones(other)[aim.HEAD]):
        empty.parent, empty.parent_type, empty.parent_bone = other, "BONE", head
    elif parent:
        empty.parent = parent
        empty.matrix_parent_inverse = Matrix(world_matrix(parent).tolist()).inverted_safe()
    view_layer().update()
    empty.matrix_world = in_units(upright(point, 0.0))
    view_layer().update()
    pins = saved.whereabouts.pins | {part: point.tolist()}
    save_beat(person, replace(saved, whereabouts=replace(saved.whereabouts, pins=pins)))
    return empty
