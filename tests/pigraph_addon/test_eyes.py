from dataclasses import replace

import bpy
import numpy as np
import pytest

from pigraph.learning.arrays import unit
from pigraph.learning.body.builtin import BODIES, builtin
from pigraph.learning.body.character import EYE_BONES
from pigraph.learning.body.joints import INDEX
from pigraph.learning.geometry.transforms import upright
from pigraph.pigraph_addon.characters.eyes import ASIDE, aim_eyes
from pigraph.pigraph_addon.characters.people import add_person
from pigraph.pigraph_addon.characters.posing import pose
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.scene import in_units
from pigraph.pigraph_addon.writing.keys import action_of, retire
from pigraph.tests.body.test_builtin import vertices_of
from pigraph.tests.scenes import expected_surface, random_motion, state, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig

MOTION = random_motion()


def person(character):
    armature = add_person("Ann", character, bpy.context.scene.collection)
    armature.matrix_world = in_units(upright(np.array([1.0, 2, 0]), 2.0))
    bpy.context.view_layer.update()
    return posed(armature)


def posed(armature):
    rig = read_rig(armature)
    pose(rig, MOTION)
    return rig


def head(rig):
    positions, turns = MOTION.joints(rig.character.skeleton)
    return positions[0, INDEX["head"]], turns[0, INDEX["head"]]


def before(rig, *offset):
    """A point in the frame of the posed head."""
    place, turn = head(rig)
    return place + turn @ offset


def sightlines(rig, body):
    """The middle of each eyeball, and the way to the middle of its iris, from the deformed mesh."""
    place, turn = head(rig)
    centres = place + (body.eyes.centres - body.skeleton.heads[INDEX["head"]]) @ turn.T
    iris, skin = vertices_of(body, "iris"), surface(rig.armature)
    left = body.skin.mesh.vertices[iris, 0] > 0
    return centres, unit(np.array([skin[iris[left]].mean(axis=0), skin[iris[~left]].mean(axis=0)]) - centres)


def degrees(a, b):
    return np.degrees(np.arccos(np.clip((unit(a) * unit(b)).sum(axis=-1), -1, 1)))


@pytest.mark.parametrize(("name", "scale"), [*((name, 1) for name in BODIES), ("man", 0.01)])
def test_both_eyes_meet_on_a_point_and_only_the_eyes_move(scene, name, scale):
    scene.unit_settings.scale_length = scale
    body = builtin(name)
    rig = person(body)
    point = before(rig, 0.1, -0.45, -0.08)
    aim_eyes(rig, point)
    centres, lines = sightlines(rig, body)
    assert degrees(lines, point - centres).max() < 1
    skin = surface(rig.armature)
    moved = skin[np.linalg.norm(skin - expected_surface(body, MOTION), axis=1) > 1e-4]
    assert np.linalg.norm(moved[:, None] - centres, axis=2).min(axis=1).max() < 0.03
    aim_eyes(rig, None)
    np.testing.assert_allclose(surface(rig.armature), expected_surface(body, MOTION), atol=1e-4)


@pytest.mark.parametrize("offset", [(3, 0, 0), (0.1, 3, 0), (0, 0, 3), (-2, 0, -2), (0, -0.1, 0.03), (0, 0, 0)])
def test_eyes_stay_within_a_human_range(offset):
    rig = person(builtin("woman"))
    aim_eyes(rig, before(rig, *offset))
    _, lines = sightlines(rig, builtin("woman"))
    assert degrees(lines.sum(axis=0), head(rig)[1] @ (0, -1, 0)) < np.degrees(ASIDE) + 5
    assert degrees(*lines) < 20


@pytest.mark.parametrize("name", BODIES)
def test_the_lids_follow_a_downward_look(name):
    body = builtin(name)
    rig = person(body)
    aim_eyes(rig, before(rig, 0, -0.5, -0.17))
    drops = (expected_surface(body, MOTION) - surface(rig.armature)) @ head(rig)[1][:, 2]
    assert 0.003 < drops[vertices_of(body, "lashes")].max() < 0.009


def test_a_person_reads_back_the_same_wherever_they_look():
    rig = person(builtin("girl"))
    aim_eyes(rig, before(rig, 1, -1, -1))
    again = read_rig(rig.armature).character
    np.testing.assert_allclose(expected_surface(again, MOTION), expected_surface(builtin("girl"), MOTION), atol=1e-4)


def test_the_look_is_keyed_with_the_pose_and_retired_with_it(scene):
    rig = person(builtin("man"))
    aim_eyes(rig, before(rig, 0, -1, 0))
    assert rig.armature.animation_data is None
    rig.armature.pose.bones["head"].keyframe_insert("location")
    pose(rig, MOTION)
    aim_eyes(rig, before(rig, 1, -1, 0))
    looking, action = surface(rig.armature), action_of(rig.armature)
    for name in EYE_BONES:
        rig.armature.pose.bones[name].rotation_quaternion = (1, 0, 0, 0)
    scene.frame_set(9)
    np.testing.assert_allclose(surface(rig.armature), looking, atol=1e-5)
    pose(rig, MOTION)
    assert retire(action) is None


def test_an_artists_eye_bones_are_used_whichever_way_they_point():
    armature, names = build_mixamo_rig(), ("mixamorig:LeftEye", "mixamorig:RightEye")
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (x, y, z) in zip(names, 100 * builtin("man").eyes.centres, strict=True):
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = (x, z, -y), (x + 1, z + 3, -y), armature.data.edit_bones["mixamorig:Head"]
    bpy.ops.object.mode_set(mode="OBJECT")
    armature.pose.bones[names[0]].rotation_mode = "ZXY"
    rig = posed(armature)
    point = before(rig, -0.2, -0.8, 0.1)
    aim_eyes(rig, point)
    bpy.context.view_layer.update()
    for bone in (armature.pose.bones[name] for name in names):
        line = np.array(armature.matrix_world @ bone.matrix @ bone.bone.matrix_local.inverted())[:3, 2]
        assert degrees(line, point - np.array(armature.matrix_world @ bone.head)) < 0.5


@pytest.mark.parametrize("own", [False, True])
def test_a_rig_without_eye_bones_is_left_alone(own):
    rig = posed(build_mixamo_rig()) if own else person(replace(builtin("man"), eyes=None))
    was = state()
    aim_eyes(rig, before(rig, 1, -1, 0))
    assert state() == was
