"""The Blender scenes of a storyboard: working in one, making another, and taking down what one had."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Collection, Object, Scene

from ...learning.geometry.room import Room
from .. import tags
from ..reading.rooms import Set
from ..scene import object_mode, on_failure, scene, undone_after
from ..writing.belongings import is_untouched
from ..writing.dismantling import Borrowed, Dismantling
from ..writing.keys import action_of
from .records import cast_members

HIDING = ("hide_render", "hide_viewport")
_SETTINGS = {
    "render": ("fps", "fps_base", "resolution_x", "resolution_y", "resolution_percentage", "engine"),
    "unit_settings": ("system", "scale_length"),
}


class Struck(Dismantling):
    """The open scene without its storyboard, at its first frame. Cameras are left to the caller."""

    def __init__(self, undo: ExitStack) -> None:
        if scene().frame_current != scene().frame_start:
            on_failure(undo, scene().frame_set, scene().frame_current)
        self.roles = cast_members()
        hidden = [each for each in scene().objects if (keys := action_of(each)) and tags.has(keys, tags.BOARD)]
        for each, name in ((each, name) for each in hidden for name in HIDING if getattr(each, name)):
            on_failure(undo, setattr, each, name, True)
            setattr(each, name, False)
        super().__init__(undo, tags.BOARD, (), None)
        for person, role in self.roles.items():
            if role.before is not None and person not in self.leaving:
                self.give_back(Borrowed(person, {name: list(row) for name, row in role.before.items()}, role.action))
        scene().frame_set(scene().frame_start)

    def bare(self, found: Set, generated: bool) -> Set:
        """A generated set that the artist has changed, or added to, is theirs from then on, and stays whole."""
        theirs = any(source not in self.furniture for source in found.objects.values()) or bool(found.scans)
        if generated and (theirs or not all(map(is_untouched, self.furniture))):
            return found
        left = self.without_furniture(found)
        # The floor's height goes with the generated floor, or each staging would stand on the last one's.
        return replace(left, room=Room(), has_floor=False) if generated and not left.objects else left

    def finish(self) -> None:
        for person in (person for person in self.roles if person not in self.leaving):
            del person[tags.ROLE]
        super().finish()


@contextmanager
def inside(target: Scene) -> Iterator[None]:
    """It is the open scene, in Object Mode."""
    with ExitStack() as stack:
        if target != scene():
            layer: Any = target.view_layers[0]
            stack.enter_context(object_mode())
            if (window := bpy.context.window) and window.scene != target:  # operators take its active object
                stack.callback(setattr, window, "view_layer", window.view_layer)
                stack.callback(setattr, window, "scene", window.scene)
                window.scene, window.view_layer = target, layer
            stack.enter_context(bpy.context.temp_override(scene=target, view_layer=layer))
        stack.enter_context(object_mode())
        yield


@contextmanager
def looked_at(target: Scene) -> Iterator[Struck]:
    """It is the open scene without its storyboard, which is put back afterwards."""
    with inside(target), undone_after() as undo:
        yield Struck(undo)


def new_scene(name: str, like: Scene) -> Scene:
    made = bpy.data.scenes.new(name)
    for group, names in _SETTINGS.items():
        for each in names:
            setattr(getattr(made, group), each, getattr(getattr(like, group), each))
    made.world, made.frame_start = like.world, like.frame_start
    return made


def copied(objects: Iterable[Object], home: Collection | None) -> dict[Object, Object]:
    """By its original, a copy of each that shares its data, and refers to the other copies."""
    copies = {source: source.copy() for source in objects}
    for copy in copies.values():
        if home:
            home.objects.link(copy)
        for key in (tags.BOARD, tags.FURNITURE, tags.ADDED, tags.ROLE):
            copy.pop(key, None)
        drivers = copy.animation_data.drivers if copy.animation_data else ()
        targets = [target for curve in drivers for each in curve.driver.variables for target in each.targets]  # type: ignore[union-attr]
        for owner, name in [
            (copy, "parent"),
            *((each, "object") for each in copy.modifiers),
            *((each, "target") for each in copy.constraints),
            *((each, "id") for each in targets),
        ]:
            if (other := getattr(owner, name, None)) in copies:
                inverse = copy.matrix_parent_inverse.copy()
                setattr(owner, name, copies[other])
                copy.matrix_parent_inverse = inverse
    return copies
