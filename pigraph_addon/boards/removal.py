"""Taking a storyboard out of the file."""

from __future__ import annotations

from contextlib import ExitStack

import bpy
from bpy.types import Scene

from ...learning.errors import PiGraphError
from .. import tags
from ..reading.rooms import read_set
from ..scene import scene
from .records import boarded_scenes, read_scene
from .scenes import Struck, inside
from .writer import COLLECTION, remove_cameras


def remove_storyboard() -> None:
    """Delete what `storyboard` made. Your objects and rigs are put back, and what you have changed of the set stays."""
    if not (scenes := boarded_scenes()):
        raise PiGraphError("The file has no storyboard.")
    for each in reversed(scenes):
        take_down(each)


def take_down(owner: Scene, sparing: bool = False) -> list[str]:
    """If `sparing`, a scene with something locked stays as it is, and only leaves the storyboard. Returns notes."""
    saved = read_scene(owner)
    if sparing and (any(beat.locked for beat in saved.edited.beats) or any(shot.locked for shot in saved.shots)):
        del owner[tags.SCRIPT]
        return [f"The script has cut {owner.name!r}. It has something locked, so its Blender scene is kept."]
    with inside(owner):
        with ExitStack() as undo:
            struck = Struck(undo)
            struck.bare(read_set(), saved.generated and sparing)
        struck.finish()
        remove_cameras(saved.shots)
        owner.camera = owner.camera or next((each for each in owner.objects if each.type == "CAMERA"), None)
        for top in [each for each in scene().collection.children if each.name.startswith(COLLECTION)]:
            bpy.data.batch_remove([each for each in (*top.children, top) if not each.all_objects])
    for key in (tags.SCRIPT, tags.LINKS):
        owner.pop(key, None)
    if saved.made and not owner.objects and owner != scene():
        bpy.data.scenes.remove(owner)
    return []
