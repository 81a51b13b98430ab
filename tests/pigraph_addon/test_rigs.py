import bpy
import numpy as np
import pytest

from pigraph import PiGraphError
from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.progress import finish
from pigraph.learning.take import Performance, Take
from pigraph.pigraph_addon.characters.animation import read_motion
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.writing.writer import write_take
from pigraph.tests.scenes import SIT, expected_surface, random_motion, state, surface
from pigraph.tools.mixamo_rig import MIXAMO_BONES, build_mixamo_rig


def play(rig, motion):
    return write_take(Take((Performance(SIT, rig.character, motion),)), rigs={SIT.id: rig}, lay_floor=False)


def edited(armature, edit):
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    edit(armature.data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def with_root(bones):
    root, hips = bones.new("Root"), bones["Hips"]
    root.tail = hips.head
    hips.parent, hips.use_connect = root, True


def with_stray_tails(bones):
    for bone in bones:
        bone.tail = np.array(bone.head) + np.array([3, 0, 4])


def with_other_bones(bones):
    """Fingers become bones of no known name, which keep their weights, and the spine is one short."""
    for number, bone in enumerate(list(bones)):
        if "Hand" in bone.name and bone.name[-1].isdigit():
            bone.name = f"extra{number}"
    bones["Spine1"].name = "Middle"


@pytest.mark.parametrize(
    ("options", "edit"),
    [
        ({"prefix": "mixamorig1:", "t_pose": True}, None),
        ({"prefix": "", "scale": 1}, with_root),
        ({"prefix": "mixamorig_"}, with_stray_tails),
        ({"prefix": ""}, with_other_bones),
    ],
)
def test_an_artists_rig_takes_a_pose_exactly_and_stays_where_it_is(options, edit):
    armature = build_mixamo_rig(**options)
    armature.location, armature.rotation_euler.z = (3, 1, 0.5), 1
    if edit:
        edited(armature, edit)
    for bone, mode in zip(armature.pose.bones, ["XYZ", "YZX", "AXIS_ANGLE"] * 3, strict=False):
        bone.rotation_mode = mode
    rig = read_rig(armature)
    place = armature.matrix_world.copy()
    man, skeleton = builtin("man"), rig.character.skeleton
    assert rig.character.height == pytest.approx(man.height, abs=0.03)
    for name in ("thigh_l", "foot_r", "upperarm_r"):
        np.testing.assert_allclose(*(s.heads[joints.INDEX[name]] for s in (skeleton, man.skeleton)), atol=0.1)
    boneless = [joint for joint, name in enumerate(rig.character.bones) if name is None]
    assert len(boneless) == (30 if edit is with_other_bones else 0)
    assert not rig.character.limits[boneless].any()
    motion = random_motion(still=boneless)
    play(rig, motion)
    np.testing.assert_allclose(surface(armature), expected_surface(rig.character, motion), atol=1e-3)
    assert armature.matrix_world == place


def test_bones_are_matched_and_a_bare_armature_borrows_a_skin():
    armature = build_mixamo_rig()
    bpy.data.objects.remove(armature.children[0])
    character = read_rig(armature).character
    assert character.bones == tuple(f"mixamorig:{bone}" for bone in MIXAMO_BONES)
    assert character.height == pytest.approx(builtin("man").height, abs=0.06)
    assert character.skin.mesh.bounds[0, 2] == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ"])  # keys are read directly in the first, and played in the second
def test_animation_reads_back(scene, mode):
    armature = build_mixamo_rig()
    for bone in armature.pose.bones:
        bone.rotation_mode = mode
    rig, motion = read_rig(armature), random_motion(frames=4, fps=16)
    play(rig, motion)
    read = finish(read_motion(rig, 1 + 1.5 * np.arange(4), 16))
    np.testing.assert_allclose(read.root, motion.root, atol=1e-4)
    np.testing.assert_allclose(read.rotations, motion.rotations, atol=1e-4)
    assert scene.frame_current == 1


def test_an_animated_rig_holds_the_pose_and_keeps_its_action(scene):
    armature = build_mixamo_rig()
    armature.pose.bones[0].keyframe_insert("location")
    theirs, motion = armature.animation_data.action, random_motion()
    rig = read_rig(armature)
    assert theirs.name in play(rig, motion).notes[0]
    assert not play(rig, motion).notes
    scene.frame_set(40)
    np.testing.assert_allclose(surface(armature), expected_surface(rig.character, motion), atol=1e-3)
    assert theirs.use_fake_user
    assert len(bpy.data.actions) == 2


def test_a_rig_that_does_not_follow_is_refused_and_put_back():
    armature = build_mixamo_rig()
    armature.pose.bones[0].keyframe_insert("location")
    limit = armature.pose.bones["mixamorig:LeftUpLeg"].constraints.new("LIMIT_ROTATION")
    limit.owner_space, limit.use_limit_x, limit.use_limit_z = "LOCAL", True, True
    before = state()
    with pytest.raises(PiGraphError, match=r"'mixamorig:LeftLeg' ends up .* constraints"):
        play(read_rig(armature), random_motion())
    assert state() == before
    assert armature.animation_data.action.name == "ArmatureAction"


@pytest.mark.parametrize(("scale", "cause"), [((1, 1, 1), "m tall"), ((-0.01, 0.01, 0.01), "negative or uneven")])
def test_a_wrong_scale_is_refused(scale, cause):
    armature = build_mixamo_rig()
    armature.scale = scale
    with pytest.raises(PiGraphError, match=cause):
        read_rig(armature)


def test_an_armature_that_is_no_person_is_refused():
    bpy.ops.object.armature_add()
    with pytest.raises(PiGraphError, match="'Armature' is not a person"):
        read_rig(bpy.context.object)
