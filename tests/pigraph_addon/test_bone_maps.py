import json

import bpy
import numpy as np
import pytest

import pigraph
from pigraph import PiGraphError
from pigraph.learning.body import joints
from pigraph.learning.body.bone_map import NEEDED
from pigraph.learning.body.joint_names import standard_bones
from pigraph.learning.io.bone_maps import read_map
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.cli import run
from pigraph.tests.operators.test_operators import settings
from pigraph.tests.pigraph_addon.test_rigs import play
from pigraph.tests.scenes import expected_surface, random_motion, reopen, state, surface
from pigraph.tools.bodies.makehuman import MakeHuman
from pigraph.tools.bodies.wheel import find_wheel
from pigraph.tools.mixamo_rig import build_rig
from pigraph.tools.other_rigs import build_other_rig, renamed, standard_body, with_part

__all__ = ["settings"]
SECRET = {joint: f"骨{number}" for number, joint in enumerate(joints.NAMES)}
LEAST = {joint: SECRET[joint] for joint in (*NEEDED, "head")}


def nameless(namespace=""):
    return build_rig(renamed(standard_body("woman"), lambda joint: namespace + SECRET[joint]), 1.0)


@pytest.mark.parametrize(
    ("naming", "some", "absent"),
    [
        ("unreal_4", {"pelvis": "pelvis", "lowerarm_l": "lowerarm_l", "foot_r": "foot_r"}, 0),
        ("unreal_5", {"spine_03": "spine_05", "neck_01": "neck_01", "index_01_l": "index_01_l"}, 0),
        ("vroid", {"spine_03": "J_Bip_C_UpperChest", "calf_l": "J_Bip_L_LowerLeg", "pinky_03_r": "J_Bip_R_Little3"}, 0),
        ("vrm", {"thumb_01_l": "leftThumbMetacarpal", "thumb_03_l": "leftThumbDistal", "ball_r": "rightToes"}, 0),
        ("no_fingers_or_toes", {"ball_l": None}, 32),
    ],
)
def test_other_skeletons_are_known_and_their_skin_is_where_the_solver_has_it(naming, some, absent):
    armature = build_other_rig(naming)
    assert some.items() <= pigraph.map_bones(armature).bones.items()
    rig = read_rig(armature)
    boneless = [joint for joint, name in enumerate(rig.character.bones) if name is None]
    assert len(boneless) == absent
    play(rig, motion := random_motion(still=boneless))
    np.testing.assert_allclose(surface(armature), expected_surface(rig.character, motion), atol=1e-3)
    if naming.startswith("unreal"):
        bones = armature.pose.bones
        assert (bones["ik_foot_l"].head - bones["foot_l"].head).length < 0.1


@pytest.mark.parametrize("name", ["default", "game_engine", "cmu_mb", "mixamo"])
def test_makehumans_other_rigs_have_a_whole_trunk_and_limbs(name):
    rig = MakeHuman(find_wheel()).rig(name)
    assert None not in standard_bones(rig.names, [rig.names.index(p) if p else -1 for p in rig.parents])[:22]


def test_toes_that_lie_side_by_side_bend_together():
    body = renamed(standard_body("man"), lambda joint: joint.replace("ball", "toe2"))
    armature = build_rig(with_part(with_part(body, "foot_l", "toe1_l", 0.8), "foot_l", "toe3_l", 0.9), 1.0)
    rig = read_rig(armature)
    assert rig.character.bones[joints.INDEX["ball_l"]] == "toe2_l"
    play(rig, motion := random_motion())
    np.testing.assert_allclose(surface(armature), expected_surface(rig.character, motion), atol=1e-3)
    assert armature.pose.bones["toe1_l"].rotation_quaternion.angle > 0.1


def test_a_hand_without_fingers_faces_as_it_would_with_them():
    bare, whole = (read_rig(build_other_rig(naming)).character.skeleton for naming in ("no_fingers_or_toes", "vrm"))
    np.testing.assert_allclose(bare.bind[joints.named("hand")], whole.bind[joints.named("hand")], atol=0.05)


def test_an_unknown_rig_is_refused_until_it_is_mapped_and_keeps_its_map(tmp_path):
    armature = nameless()
    assert pigraph.map_bones(armature).missing == NEEDED
    assert "pigraph_bones" not in armature
    with pytest.raises(PiGraphError, match=r"pelvis, thigh_l, .* hand_r\. .*map_bones or --bones"):
        pigraph.snapshot("sit-chair", rig=armature)
    found = pigraph.map_bones(armature, LEAST, save=tmp_path / "map.json").bones
    assert [found[joint] for joint in joints.NAMES[:6]] == [SECRET[joint] for joint in joints.NAMES[:6]]
    assert pigraph.map_bones(nameless("Other:"), path=tmp_path / "map.json").bones["hand_l"] == "Other:骨13"
    reopen(tmp_path)
    assert read_rig(bpy.data.objects["Armature"]).character.bones == tuple(found.values())
    assert pigraph.map_bones("Armature", {}).missing == NEEDED


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hand_left": "骨13"}, "Unknown joint 'hand_left'. Did you mean 'hand_l'"),
        ({"head": "Kopf"}, "no bone 'Kopf', which is given for head"),
        ({"head": "骨0"}, "both pelvis and head"),
        ({"head": 5}, "not a name"),
        ({"hand_l": None}, "known as hand_l"),
        ({"thigh_l": SECRET["calf_l"], "calf_l": SECRET["thigh_l"]}, "cannot be thigh_l, as it hangs from"),
    ],
)
def test_a_bad_map_is_refused_and_the_last_one_stays(change, cause):
    pigraph.map_bones(armature := nameless(), SECRET)
    before = state()
    with pytest.raises(PiGraphError, match=cause):
        pigraph.map_bones(armature, LEAST | change)
    assert state() == before


def test_left_and_right_swapped_are_noticed():
    pigraph.map_bones(armature := nameless(), {joints.other_side(joint): bone for joint, bone in SECRET.items()})
    with pytest.raises(PiGraphError, match="Swap left and right"):
        read_rig(armature)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "not a bone map"),
        ('{"format": "pigraph-gesture", "bones": {}}', "not a bone map"),
        ('{"version": 2, "bones": {}}', "newer PiGraph"),
        ('{"bones": {"head": "a", "head": "b"}}', "'head' twice"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, cause):
    (path := tmp_path / "map.json").write_text(text)
    with pytest.raises(PiGraphError, match=f"map.json.*{cause}"):
        read_map(path)


def test_the_command_takes_a_map(tmp_path, capsys):
    nameless()
    reopen(tmp_path)
    (path := tmp_path / "map.json").write_text(json.dumps({"format": "pigraph-bones", "version": 1, "bones": SECRET}))
    words = ["snapshot", "stand", "--scene", tmp_path / "a.blend", "--out", tmp_path / "b.blend", "--bones", path]
    assert run(list(map(str, words))) == 2
    assert "--rig NAME" in capsys.readouterr().err
    assert run([*map(str, words), "--rig", "Armature"]) == 0


def test_the_panels_fields_show_the_guess_and_edit_the_map(settings, tmp_path):
    settings.rig, fields = build_other_rig("vrm"), bpy.context.scene.pigraph_bones
    assert (fields.spine_02, fields.head) == ("chest", "head")
    fields.spine_01 = "chest"
    fields.ball_l = ""
    assert (fields.spine_01, fields.spine_02, fields.ball_l) == ("chest", "", "")
    bpy.ops.pigraph.save_bones(filepath=str(tmp_path / "map.json"))
    bpy.ops.pigraph.guess_bones()
    assert fields.ball_l == "leftToes"
    bpy.ops.pigraph.load_bones(filepath=str(tmp_path / "map.json"))
    assert (fields.spine_01, fields.ball_l) == ("chest", "")
