"""Taking an animation down: out of the way while the next is made, and for good once that has succeeded."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Object

from .. import tags
from ..characters.armatures import posable
from ..characters.posing import restored_on_failure
from ..gestures.keys import Lifted
from ..reading.rooms import Set
from ..scene import frame_rate, on_failure, scene, view_layer
from ..staging.beats import read_beat, staged_people
from ..staging.shelf import delete
from ..staging.stances import Stance, take_stance
from .belongings import find, handle_of, is_referred_to, is_untouched
from .keys import action_of

_CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")


def places_of(objects: Iterable[Object]) -> dict[Object, dict[str, Any]]:
    return {source: {name: getattr(source, name)[:] for name in _CHANNELS} for source in objects}


def looks_of(found: Set) -> object:
    """What an animation was planned for: the scene, and each thing's name, place and size."""
    things = {
        t.part.name: (t.transform.round(4).tolist(), t.part.mesh.bounds.round(4).tolist()) for t in found.room.things
    }
    return scene().session_uid, frame_rate(), things


class Borrowed(NamedTuple):
    """An artist's rig, with the stance and the name of the action that it had before it was animated."""

    rig: Object
    before: Stance
    action: str


class Dismantling:
    """All that has the property `mark`, unless its value is one of `spared`. A failure in `undo` puts it back."""

    def __init__(self, undo: ExitStack, mark: str, spared: Collection[object], borrowed: Borrowed | None) -> None:
        self.undo, self.rig = undo, borrowed.rig if borrowed else None

        def is_ours(block: ID | None) -> bool:
            return bool(block and tags.has(block, mark) and block[mark] not in spared)

        # A copy that the artist has made has no handle but its name.
        added = [each for each in scene().objects if is_ours(each) and handle_of(each) != each.name]
        self.furniture = [each for each in added if tags.has(each, tags.FURNITURE)]
        self.leaving = [each for each in added if each not in self.furniture and each != self.rig]
        self.homes = {home for each in added for home in each.users_collection}
        self.actions: list[Any] = []
        self.gestures = [Lifted(each, undo) for each in self.leaving]
        for source in [each for each in scene().objects if each not in added and is_ours(action_of(each))]:
            if (keys := action_of(source)) and tags.has(keys, tags.STOOD):
                self._unkey(source, None)
                for name, value in tags.read_record(keys, tags.STOOD).items():
                    if name in _CHANNELS:
                        setattr(source, name, value)
        self.is_ours, self.rigs = is_ours, list[Object]()
        if borrowed:
            self.give_back(borrowed)
        self._take_out(self.leaving)

    def give_back(self, borrowed: Borrowed) -> None:
        self.rigs.append(borrowed.rig)
        self.gestures.append(Lifted(borrowed.rig, self.undo))
        if self.is_ours(action_of(borrowed.rig)):
            self._unkey(borrowed.rig, bpy.data.actions.get(borrowed.action))
        self.undo.enter_context(restored_on_failure(borrowed.rig))
        take_stance(borrowed.rig, borrowed.before, keyed=False)

    def without_furniture(self, found: Set, but: Iterable[Object] = ()) -> Set:
        """What was added stays if the artist has changed it, or if anyone or anything else needs it."""
        needed = [*but, *find(handle for other in staged_people() for handle in read_beat(other).uses).values()]
        loose = [t for t in self.furniture if t not in needed and is_untouched(t) and not is_referred_to(t)]
        loose = found.removable(loose)
        things = tuple(thing for thing in found.room.things if found.objects.get(thing.part.name) not in loose)
        objects = {name: source for name, source in found.objects.items() if source not in loose}
        self.leaving += loose
        self._take_out(loose)
        return replace(found, room=replace(found.room, things=things), objects=objects)

    def finish(self) -> None:
        """There is no way back after this."""
        for lifted in self.gestures:
            lifted.finish()
        delete(self.leaving)
        bpy.data.batch_remove([action for action in set(self.actions) if not action.users])
        ours = [home for home in self.homes if home.name.startswith("PiGraph") and not home.is_embedded_data]
        bpy.data.batch_remove([home for home in ours if not home.all_objects and not home.children])

    def posable(self, rig: Object) -> Object:
        if rig not in self.rigs:
            self.gestures.append(Lifted(posable(rig), self.undo))
        return rig

    def _unkey(self, source: Object, own: bpy.types.Action | None) -> None:
        animation: Any = source.animation_data
        self.undo.enter_context(restored_on_failure(source))
        self._free_name(animation.action)
        self.actions.append(animation.action)
        animation.action = own

    def _take_out(self, things: list[Object]) -> None:
        for thing in things:
            shapes = getattr(thing.data, "shape_keys", None)
            keys = [action for owner in (thing, shapes) if owner and (action := action_of(owner))]
            self.actions += [action for action in keys if tags.has(action, tags.KEYED)]
            for block in filter(None, (thing, thing.data, *keys)):
                self._free_name(block)
            for home in thing.users_collection:
                home.objects.unlink(thing)
                on_failure(self.undo, home.objects.link, thing)
        view_layer().update()

    def _free_name(self, block: Any) -> None:  # noqa: ANN401 (any data-block)
        if block.users <= 1 or isinstance(block, Object):
            on_failure(self.undo, setattr, block, "name", block.name)
            block.name = f"~{block.session_uid}"
