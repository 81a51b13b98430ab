"""How often a rig with Mixamo's bones is seated, by the judge.

The rig is as an FBX import leaves it: centimetres at scale 0.01, turned by 90 degrees, in an A or a T pose. The judge
reads only the built-in bone names and an upright rest pose, so afterwards the bones are renamed and the object's
transform is applied to its data. That moves no vertex.
"""

from __future__ import annotations

from itertools import product
from typing import Any

import pigraph

from ..learning.body import joints
from ..tools.mixamo_rig import MIXAMO_BONES, PREFIX, build_mixamo_rig
from .judged import Tally, empty_scene, faults

BODIES = ("man", "woman", "boy")
SEATS = ("chair", "armchair", "stool", "couch", "bed")
SEEDS = 2


def make_judgeable(rig: Any) -> None:  # noqa: ANN401 (the stubs do not know an armature's data)
    import bpy

    for theirs, ours in zip(MIXAMO_BONES, joints.NAMES, strict=True):
        rig.data.bones[PREFIX + theirs].name = ours
    blender: Any = bpy
    blender.ops.object.select_all(action="DESELECT")
    for each in (rig, *rig.children):
        each.select_set(True)
    blender.ops.object.transform_apply(location=False, rotation=True, scale=False)


def main() -> None:
    tally = Tally()
    for number, (t_pose, body, seat, _) in enumerate(product((False, True), BODIES, SEATS, range(SEEDS))):
        empty_scene()
        rig = build_mixamo_rig(body, t_pose=t_pose)
        pigraph.snapshot(f"sit-{seat}", seed=number, rig=rig)
        make_judgeable(rig)
        tally.add("T pose" if t_pose else "A pose", f"{body}, {seat}, seed {number}", faults(f"sit-{seat}"))
    tally.show()


if __name__ == "__main__":
    main()
