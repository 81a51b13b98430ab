import pytest

from pigraph.learning.body import joints
from pigraph.learning.body.joint_names import landmarks, standard_bones

# Each rig: its spine from the root, the bones that carry its legs and its arms, and those chains with {} for the side.
# Then the expected bones for the trunk, the left leg and the left arm.
RIGS = {
    "mixamo": (
        "Armature Hips Spine Spine1 Spine2 Neck Head HeadTop_End", "Hips", "Spine2", ("Left", "Right"),
        "{}UpLeg {}Leg {}Foot {}ToeBase {}Toe_End", "{}Shoulder {}Arm {}ForeArm {}Hand",
        "Hips Spine Spine1 Spine2 Neck Head LeftUpLeg LeftLeg LeftFoot LeftToeBase"
        " LeftShoulder LeftArm LeftForeArm LeftHand",
    ),
    "biovision": (
        "Hips Chest lowerneck Neck Head", "Hips", "Chest", ("Left", "Right"),
        "{}Hip {}Knee {}Ankle {}Toe", "{}Collar {}Shoulder {}Elbow {}Wrist",
        "Hips - - Chest lowerneck Head LeftHip LeftKnee LeftAnkle LeftToe LeftCollar LeftShoulder LeftElbow LeftWrist",
    ),
    "cmu": (
        "root lowerback upperback thorax lowerneck upperneck head", "root", "thorax", "lr",
        "{}hipjoint {}femur {}tibia {}foot {}toes", "{}clavicle {}humerus {}radius {}wrist {}hand",
        "root lowerback upperback thorax lowerneck head lfemur ltibia lfoot ltoes lclavicle lhumerus lradius lhand",
    ),
    "daz": (
        "hip abdomen chest neck head", "hip", "chest", "lr",
        "{}Buttock {}ThighBend {}ThighTwist {}Shin {}Foot", "{}Collar {}ShldrBend {}ShldrTwist {}ForeArm {}Hand",
        "hip abdomen - chest neck head lThighBend lShin lFoot - lCollar lShldrBend lForeArm lHand",
    ),
    "unreal": (
        "root pelvis spine_01 spine_02 spine_03 spine_04 spine_05 neck_01 neck_02 head", "pelvis", "spine_05", "lr",
        "thigh_{} calf_{} foot_{} ball_{}", "clavicle_{} upperarm_{} lowerarm_{} hand_{} ik_hand_{}",
        "pelvis spine_01 spine_03 spine_05 neck_01 head thigh_l calf_l foot_l ball_l"
        " clavicle_l upperarm_l lowerarm_l hand_l",
    ),
    "rigify": (
        "spine spine.001 spine.002 spine.003 spine.004 spine.005 spine.006", "spine", "spine.003", "LR",
        "thigh.{} shin.{} foot.{} toe.{}", "shoulder.{} upper_arm.{} forearm.{} hand.{}",
        "spine spine.001 spine.002 spine.003 spine.004 spine.006 thigh.L shin.L foot.L toe.L"
        " shoulder.L upper_arm.L forearm.L hand.L",
    ),
    "biped": (
        "Bip01 Bip01_Pelvis Bip01_Spine Bip01_Neck Bip01_Head", "Bip01_Pelvis", "Bip01_Neck", "LR",
        "Bip01_{}_Thigh Bip01_{}_Calf Bip01_{}_Foot", "Bip01_{}_UpperArm Bip01_{}_Unterarm Bip01_{}_Hand",
        "Bip01_Pelvis - - Bip01_Spine Bip01_Neck Bip01_Head Bip01_L_Thigh Bip01_L_Calf Bip01_L_Foot"
        " - - Bip01_L_UpperArm Bip01_L_Unterarm Bip01_L_Hand",
    ),
}  # fmt: skip


@pytest.mark.parametrize("prefix", ["", "mixamorig:", "mixamorig1:", "mixamorig_", "Character1_"])
@pytest.mark.parametrize("rig", RIGS)
def test_rigs(rig, prefix):
    spine, hips, chest, sides, leg, arm, expected = RIGS[rig]
    chains = [[None, *spine.split()]]
    chains += [[top, *limb.replace("{}", side).split()] for side in sides for top, limb in ((hips, leg), (chest, arm))]
    parent_of = {chain[n]: chain[n - 1] for chain in chains for n in range(1, len(chain))}
    names = sorted(parent_of)  # children may come before their parents
    parents = [names.index(parent_of[name]) if parent_of[name] else -1 for name in names]
    found = standard_bones([prefix + name for name in names], parents)
    assert ["-" if bone is None else names[bone] for bone in found[:14]] == expected.split()
    assert sum(bone is not None for bone in found[6:14]) == sum(bone is not None for bone in found[14:22])


def test_the_standard_joints_are_themselves():
    assert standard_bones(joints.NAMES, joints.PARENTS.tolist()) == tuple(range(joints.COUNT))


@pytest.mark.parametrize(
    "expected",
    [
        {"foot_l": "AnkleLeft", "ball_l": "FootLeft", "hand_l": "WristLeft", "handtip_l": "HandLeft"},
        {"pelvis": "SpineBase", "spine_01": "SpineMid", "spine_03": "SpineShoulder", "upperarm_r": "ShoulderRight"},
        {"ball_r": "RIGHT_FOOT_INDEX", "index_01_r": "RIGHT_INDEX", "ear_l": "LEFT_EAR", "nose": "NOSE"},
        {"thigh_l": "leftupleg", "calf_l": "leftleg", "clavicle_r": "RIGHTSHOULDER", "upperarm_r": "RIGHTARM"},
        {f"index_0{n}_l": f"mixamorig:LeftHandIndex{n}" for n in (1, 2, 3, 4)},
        {"thumb_01_l": "finger1-1.L", "thumb_02_l": "finger1-2.L", "pinky_01_l": "finger5-1.L"},
        {"thumb_01_r": "Bip01 R Finger0", "thumb_02_r": "Bip01 R Finger01", "index_01_r": "Bip01 R Finger1"},
        {"pinky_01_l": "LeftLittleProximal", "pinky_02_l": "LeftLittleIntermediate", "ring_01_r": "f_ring.01.R"},
    ],
)
def test_points_without_a_hierarchy(expected):
    names = sorted(expected.values())
    assert {joint: names[index] for joint, index in landmarks(names).items()} == expected


def test_other_things_match_nothing():
    assert set(standard_bones(["Bone", "Bone.001", "tail", "", "wing.L"], [-1, 0, 1, 2, 0])) == {None}
