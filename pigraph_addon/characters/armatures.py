"""The armature that a script or an operator means, and why it cannot be posed."""

from __future__ import annotations

from bpy.types import Object

from ...learning.errors import PiGraphError, unknown
from .. import tags
from ..reading.shapes import is_switched_on
from ..scene import scene, view_layer
from ..staging.beats import latest_person, read_beat
from .rigs import is_person
from .skins import armature_of


def object_called(named: Object | str, kind: str = "object") -> Object:
    try:
        name = named if isinstance(named, str) else named.name
    except (AttributeError, ReferenceError) as error:
        raise PiGraphError(f"The {kind} is not an object of the scene, nor the name of one.") from error
    if (source := scene().objects.get(name)) is None:
        wanted = (other for other in scene().objects if (other.type == "ARMATURE") == (kind != "object"))
        raise unknown(kind, name, (other.name for other in wanted))
    return source


def armature_called(named: Object | str, kind: str = "rig") -> Object:
    """An armature, from itself, its name, or a mesh that it moves."""
    source = object_called(named, kind)
    armature = source if source.type == "ARMATURE" else armature_of(source)
    if armature is None:
        raise PiGraphError(f"{source.name!r} is not an armature.")
    if not is_switched_on(armature):
        raise PiGraphError(f"{armature.name!r} is disabled in the viewport, or its collection is excluded.")
    return armature


def person_meant(person: Object | str | None, purpose: str) -> Object:
    """Whoever is named; or is selected; or is the only one."""
    if person is not None:
        return armature_called(person, "person")
    people = [o for o in scene().objects if o.type == "ARMATURE" and o.visible_get() and is_person(o)]
    selected = {o if o.type == "ARMATURE" else armature_of(o) for o in view_layer().objects.selected}
    people = [armature for armature in people if armature in selected] or people
    if not people:
        raise PiGraphError(f"There is no one {purpose}. Add a figure, and pose it.")
    if len(people) > 1:
        raise PiGraphError(f"Choose whose pose {purpose}: {', '.join(sorted(repr(o.name) for o in people))}.")
    return people[0]


def posable(armature: Object) -> Object:
    if armature.library:
        raise PiGraphError(f"{armature.name!r} is linked from another file. Make a library override of it first.")
    if tags.has(armature, tags.TRACK):
        raise PiGraphError(f"{armature.name!r} plays an imported track, which a pose would replace.")
    if tags.has(armature, tags.PLOT):
        raise PiGraphError(f"{armature.name!r} plays a tabletop animation. Remove that first.")
    if tags.has(armature, tags.DEEDS):
        raise PiGraphError(f"{armature.name!r} walks in an animation. Remove that first.")
    if tags.has(armature, tags.BEAT) and read_beat(armature).beat.locked:
        raise PiGraphError(f"{armature.name!r} is locked. Unlock it first.")
    return armature


def staged_person(named: Object | str | None) -> Object:
    """By default the latest."""
    if not (chosen := latest_person() if named is None else named):
        raise PiGraphError("No one has been staged.")
    if not tags.has(armature := armature_called(chosen, "person"), tags.BEAT):
        raise PiGraphError(f"{armature.name!r} has not been staged.")
    return armature
