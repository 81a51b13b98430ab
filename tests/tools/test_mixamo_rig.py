import bpy
import numpy as np
import pytest

from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX
from pigraph.tools.mixamo_rig import MIXAMO_BONES, build_mixamo_rig


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)


def world_vertices(rig):
    skin = rig.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([skin.matrix_world @ vertex.co for vertex in skin.data.vertices])


def head_of(rig, bone):
    return np.array(rig.matrix_world @ rig.pose.bones[bone].head)


def test_is_the_built_in_man_as_an_fbx_import_has_him():
    rig, man = build_mixamo_rig(), builtin("man")
    assert tuple(rig.scale) == pytest.approx((0.01,) * 3)
    assert rig.data.bones["mixamorig:Hips"].head_local.y == pytest.approx(100, abs=2)
    assert {bone.name for bone in rig.data.bones} == {f"mixamorig:{bone}" for bone in MIXAMO_BONES}
    assert rig.data.bones["mixamorig:LeftForeArm"].parent.name == "mixamorig:LeftArm"
    assert head_of(rig, "mixamorig:LeftHand") == pytest.approx(man.skeleton.heads[INDEX["hand_l"]], abs=0.02)
    vertices = world_vertices(rig)
    assert np.array([vertices.min(axis=0), vertices.max(axis=0)]) == pytest.approx(man.skin.mesh.bounds, abs=1e-3)


def test_a_bone_moves_only_its_own_limb():
    rig = build_mixamo_rig(prefix="", scale=1.0)
    rest = world_vertices(rig)
    rig.pose.bones["LeftLeg"].rotation_quaternion = (0.8, 0.6, 0, 0)
    moved = np.linalg.norm(world_vertices(rig) - rest, axis=1)
    assert moved[(rest[:, 0] > 0) & (rest[:, 2] < 0.1)].min() > 0.3
    assert moved[(rest[:, 0] < 0) | (rest[:, 2] > 0.9)].max() < 1e-3


def test_t_pose_holds_the_arms_level():
    rig = build_mixamo_rig(t_pose=True)
    reach = head_of(rig, "mixamorig:RightHand") - head_of(rig, "mixamorig:RightArm")
    assert reach == pytest.approx((-0.52, 0, 0), abs=0.01)
    vertices = world_vertices(rig)
    assert vertices[:, 2].min() == pytest.approx(0, abs=1e-5)
    assert np.ptp(vertices[:, 0]) == pytest.approx(1.84, abs=0.03)
