import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.body import joints
from pigraph.learning.body.limits import both_sides
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.rotations import from_angles, to_quaternions
from pigraph.pigraph_addon.characters.posing import bone_matrices, pose
from pigraph.pigraph_addon.characters.rigs import is_person, read_rig
from pigraph.pigraph_addon.writing.keys import curves_of
from pigraph.tests.pigraph_addon.test_rigs import play
from pigraph.tests.scenes import random_motion, reopen, state, surface
from pigraph.tools.rigify_rig import build_rigify_rig

LIMBS = [f"{limb}_parent.{side}" for limb in ("upper_arm", "thigh") for side in "LR"]


def places(rig):
    return bone_matrices(rig)[[bool(name) for name in rig.character.bones], :3, 3]


def wanted(rig, motion):
    return motion.joints(rig.character.skeleton)[0][:, [bool(name) for name in rig.character.bones]]


def build_of(armature):
    """All that is the rig itself."""
    mesh = armature.children[0].data
    return (
        [(b.name, b.parent and b.parent.name, np.array(b.matrix_local).tolist()) for b in armature.data.bones],
        [(b.rotation_mode, [(c.name, c.type, c.mute) for c in b.constraints]) for b in armature.pose.bones],
        [(d.data_path, d.driver.expression, d.mute) for d in armature.animation_data.drivers],
        [(v.co[:], [(g.group, g.weight) for g in v.groups]) for v in mesh.vertices],
        np.array(armature.matrix_world).tolist(),
    )


def stance(armature):
    bpy.context.view_layer.update()
    switches = [dict(armature.pose.bones[name].items()) for name in (*LIMBS, "torso")]
    keys = ("IK_FK", "FK_limb_follow", "neck_follow", "head_follow")
    return [[each.get(key) for key in keys] for each in switches], surface(armature).round(4).tolist()


def keyed_bones(armature):
    return {curve.data_path.split('"')[1] for curve in curves_of(armature)}


def test_every_joint_goes_where_it_should_by_keys_on_controls_alone(scene, tmp_path):
    armature = build_rigify_rig(face=False)
    armature.location, armature.rotation_euler.z, armature.scale = (2, 1, 0), 0.7, (0.9,) * 3
    for name in ("hips", "chest", "forearm_tweak.L", "f_index.01_master.R", "palm.L"):
        armature.pose.bones[name].location.x = armature.pose.bones[name].rotation_quaternion.x = 0.2
    armature.pose.bones["upper_arm_parent.L"]["FK_limb_follow"] = 1.0
    rig, motion, before = read_rig(armature), random_motion(frames=3), build_of(armature)
    assert all(rig.character.bones)
    assert not is_person(bpy.data.objects["metarig"])
    play(rig, motion)
    assert not [name for name in keyed_bones(armature) if name.startswith(("DEF", "ORG", "MCH", "VIS"))]
    assert build_of(armature) == before
    assert all(d.driver.type != "SCRIPTED" or d.driver.is_simple_expression for d in armature.animation_data.drivers)
    expected = wanted(rig, motion)
    reopen(tmp_path)
    rig = read_rig(bpy.data.objects["rig"])
    for frame in range(3):
        bpy.context.scene.frame_set(1 + frame)
        np.testing.assert_allclose(places(rig), expected[frame], atol=1e-3)


@pytest.mark.parametrize("pole", [False, True])
def test_switching_to_ik_does_not_jump(pole):
    armature = build_rigify_rig(basic=True)
    rig = read_rig(armature)
    bends = {"thigh": (-70, -15, 10), "calf": (80, 0, 0), "upperarm": (-30, -40, 20), "lowerarm": (-90, 0, 30)}
    turns = from_angles(both_sides(bends | {"spine_02": (20, 5, 10), "ball": (-20, 0, 0), "hand": (10, 20, 0)}))
    pose(rig, Motion(np.array([[1.0, 2, 0.6]]), to_quaternions(turns)[None]))
    forward = places(rig)
    for bone in armature.pose.bones:
        bone.ik_stretch = 0  # or Blender's IK shortens a bent limb, whoever posed it
    for name in LIMBS:
        armature.pose.bones[name]["IK_FK"], armature.pose.bones[name]["pole_vector"] = 0.0, pole
    armature.update_tag()
    np.testing.assert_allclose(places(rig), forward, atol=0.002)


def test_removing_an_animation_or_a_snapshot_puts_the_rig_back():
    armature = build_rigify_rig(basic=True)
    armature.pose.bones["hand_ik.L"].location.z = 0.2
    armature.pose.bones["hand_ik.L"].keyframe_insert("location")
    theirs, built, before = armature.animation_data.action, build_of(armature), stance(armature)
    pigraph.animate("She walks 2 metres", rig=armature)
    assert stance(armature) != before
    pigraph.remove_animation()
    assert (stance(armature), armature.animation_data.action) == (before, theirs)
    pigraph.snapshot("sit-chair", rig=armature)
    seated = stance(armature)
    pigraph.another_take(armature)
    pigraph.show_take(armature, 1)
    assert stance(armature)[0] == seated[0]
    assert not [name for name in keyed_bones(armature) if name.startswith(("DEF", "ORG", "MCH", "VIS"))]
    pigraph.remove(armature)
    assert (stance(armature), armature.animation_data.action, build_of(armature)) == (before, theirs, built)
    assert len(curves_of(armature)) == 3


def test_a_gesture_layers_over_the_artists_ik_pose_and_comes_off(scene):
    armature = build_rigify_rig(basic=True)
    bones = armature.pose.bones
    bones["root"].location.x, bones["torso"].location.z, bones["hand_ik.R"].location.x = 1, -0.1, 0.1
    bones["chest"].rotation_quaternion = (0.99, 0.1, 0, 0.1)
    rig, before = read_rig(armature), stance(armature)
    start = bone_matrices(rig)[:, :3, 3]
    frames = pigraph.gesture("wave", person=armature, hand="right", frame=10).frames
    path = []
    for frame in range(frames[0] - 1, frames[-1] + 2):
        scene.frame_set(frame)
        path.append(bone_matrices(rig)[:, :3, 3])
    path, hand = np.array(path), joints.INDEX["hand_r"]
    assert path[:, hand, 2].max() > start[joints.INDEX["upperarm_r"], 2] - 0.1
    assert np.linalg.norm(path[[0, 1, 2, 3, -4, -3, -2, -1]] - start, axis=2).max() < 0.04
    assert np.abs(path - start)[:, joints.named("foot", "pelvis")].max() < 0.005
    assert bones["upper_arm_parent.R"]["IK_FK"] == 0
    assert not [name for name in keyed_bones(armature) if name.startswith(("DEF", "ORG", "MCH", "VIS"))]
    scene.frame_set(frames[len(frames) // 2])
    pigraph.remove_gesture(person=armature)
    assert stance(armature) == before
    assert not armature.animation_data.action


def test_a_refusal_leaves_the_switches_as_they_were():
    armature = build_rigify_rig(basic=True)
    limit = armature.pose.bones["thigh_fk.L"].constraints.new("LIMIT_ROTATION")
    limit.owner_space, limit.use_limit_x, limit.use_limit_z = "LOCAL", True, True
    before = state(), stance(armature)
    with pytest.raises(pigraph.PiGraphError, match="does not follow"):
        play(read_rig(armature), random_motion())
    assert (state(), stance(armature)) == before


def test_a_map_may_name_any_copy_of_a_bone():
    armature = build_rigify_rig(basic=True)
    guess = pigraph.map_bones(armature).bones
    given = {"hand_l": "DEF-hand.L", "calf_r": "shin_fk.R", "head": "ORG-spine.006"}
    assert pigraph.map_bones(armature, given).bones == guess
    with pytest.raises(pigraph.PiGraphError, match="no deforming bone 'root'"):
        pigraph.map_bones(armature, {"pelvis": "root"})
