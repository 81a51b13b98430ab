"""Whether someone's head is in a panel, by Blender's own projection and ray casts. It uses nothing of PiGraph.

python -m pigraph.benchmarks.panel_checker FOLDER...    # each with a storyboard's scene.blend and beats.tsv
"""

from __future__ import annotations

import csv
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import bpy  # isort: skip  # the two below exist only once it is loaded
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

HEAD = re.compile(r"(^|[^a-z])head$|^def-spine\.006$", re.IGNORECASE)
SKULL = 0.2  # m from a point of the head, within which the person's own surface is that head
PASSED = 1e-3  # of the way, by which a ray goes on past what does not render


class Verdict(NamedTuple):
    inside: bool
    blocker: str  # the object in the way, if any

    @property
    def seen(self) -> bool:
        return self.inside and not self.blocker


def head_in_panel(scene: Any, armature: Any, frame: int) -> Verdict:  # noqa: ANN401 (the stubs leave all optional)
    """Through the camera that the markers give at that frame. The head's joint and middle must both be in sight."""
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        scene.frame_set(frame)
        bone = next(bone for bone in armature.pose.bones if HEAD.search(bone.name))
        joint, end = (armature.matrix_world @ point for point in (bone.head, bone.tail))
        places = [world_to_camera_view(scene, scene.camera, point) for point in (joint, end)]
        inside = all(0 < place.x < 1 and 0 < place.y < 1 and place.z > 0 for place in places)
        own = [each for each in scene.objects if each.find_armature() == armature]
        if own and all(each.hide_render for each in own):
            return Verdict(inside, "(they are hidden)")
        return Verdict(inside, _blocker(scene, own, joint) or _blocker(scene, own, (joint + end) / 2))


def _blocker(scene: Any, own: list[Any], point: Vector) -> str:  # noqa: ANN401
    start = scene.camera.matrix_world.translation
    while True:
        line, graph = point - start, bpy.context.evaluated_depsgraph_get()
        hit, place, _, _, met, _ = scene.ray_cast(graph, start, line.normalized(), distance=line.length)
        if not hit or (met in own and (place - point).length * scene.unit_settings.scale_length < SKULL):
            return ""
        if not met.hide_render:
            return str(met.name)
        start = place + PASSED * line


def main() -> None:
    failed = 0
    for folder in map(Path, sys.argv[1:]):
        bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))
        with (folder / "beats.tsv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        scene: Any = bpy.context.scene
        people = {each.name.casefold(): each for each in scene.objects if each.type == "ARMATURE"}
        verdicts = [head_in_panel(scene, people[row["character"].casefold()], int(row["frame"])) for row in rows]
        for row, verdict in zip(rows, verdicts, strict=True):
            if not verdict.seen:
                print(f"  {row['character']} {row['action']}, frame {row['frame']}: {verdict}")
        print(f"{folder}: the head is seen in {sum(verdict.seen for verdict in verdicts)} of {len(rows)} panels")
        failed += not all(verdict.seen for verdict in verdicts)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
