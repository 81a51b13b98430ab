from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX
from pigraph.learning.body.limits import RELAXED
from pigraph.learning.body.retarget import capture, retarget
from pigraph.learning.body.rotations import to_angles
from pigraph.learning.body.track import Space, Track
from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.interactions import ranges_path, read_ranges
from pigraph.learning.io.tracks import read_captures, read_tracks
from pigraph.tests.synthetic_tracks import COCO, FPS, FRAMES, SEATED, TIMES, Y_UP, bvh, performance, pick, saved, truth

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
LIMB_JOINTS = tuple(COCO.values())
EXPRESSIVE = SEATED | {
    **{"spine": (8, 3, 6), "neck": (10, 0, 15), "head": (10, 0, 15), "lowerarm": (-70, 0, 31), "hand": (10, 20, 19)},
    **{"foot": (20, 5, 10), "ball": (-20, 0, 0), "index": (0, 30, 0)},
}


def track_of(positions=None, names=LIMB_JOINTS, space=Space.UNKNOWN):
    positions = pick(truth(), names) if positions is None else positions
    return Track("made.csv", tuple(names), TIMES, positions, FPS, TIMES[-1], space)


def places(person):
    return person.motion.joints(person.character.skeleton)[0]


def miss(person, names=LIMB_JOINTS, wanted=None):
    return np.linalg.norm(pick(places(person) - (truth() if wanted is None else wanted), names), axis=-1).max()


def degrees(person, name):
    return np.degrees(to_angles(person.motion.rotations[:, INDEX[name]]))


def test_twelve_points_give_the_pose_back_in_place():
    person = capture(track_of())
    assert person.character.name == "man"
    assert person.character.height == pytest.approx(builtin("man").height, abs=0.01)
    assert miss(person, LIMB_JOINTS) < 0.04
    assert degrees(person, "calf_r")[-1] == pytest.approx((75, 0, 0), abs=1.5)
    assert degrees(person, "pelvis")[0] == pytest.approx((0, 0, 40.1), abs=1)


def test_what_was_not_tracked_is_at_rest_and_says_so():
    person = capture(track_of())
    measured = joints.named("pelvis", "spine", "thigh", "calf", "upperarm", "lowerarm")
    assert (person.measured == measured).all()
    fingers = joints.named(*joints.FINGERS)
    assert to_angles(person.motion.rotations[-1, fingers]) == pytest.approx(RELAXED[fingers])
    assert person.motion.joints(person.character.skeleton)[1][:, joints.named("foot"), 2, 2].min() > 0.999


def test_straight_noisy_limbs_do_not_spin():
    still = pick(truth()[[0] * FRAMES], LIMB_JOINTS)
    person = capture(track_of(still + np.random.default_rng(0).normal(0, 0.01, still.shape)))
    assert person.noise == pytest.approx(0.01, rel=0.25)
    for name in ("thigh_l", "thigh_r", "upperarm_l", "upperarm_r"):
        assert np.abs(degrees(person, name)[:, 2]).max() < 12


def test_a_head_point_in_front_of_the_face_does_not_bow_the_neck():
    positions, turns = performance({"neck": (12, 0, 0), "head": (12, 0, 0)}).joints(builtin("man").skeleton)
    nose = positions[:, INDEX["head"]] + turns[:, INDEX["head"]] @ (0, -0.12, 0.03)
    points = np.concatenate([pick(positions, LIMB_JOINTS), nose[:, None]], axis=1)
    bow = degrees(capture(track_of(points, (*LIMB_JOINTS, "head"))), "head")[:, 0]
    assert abs(bow[0]) < 1
    assert 5 < bow[-1] < 14


def test_ears_and_nose_turn_the_head():
    positions, turns = performance({"head": (0, 0, 40)}).joints(builtin("man").skeleton)
    face = np.array([(0.07, 0, 0.03), (-0.07, 0, 0.03), (0, -0.11, 0.007)]) @ turns[:, INDEX["head"]].swapaxes(1, 2)
    points = np.concatenate([pick(positions, LIMB_JOINTS), pick(positions, ["head"]) + face], axis=1)
    person = capture(track_of(points, (*LIMB_JOINTS, "left_ear", "right_ear", "nose")))
    assert degrees(person, "head")[-1] + degrees(person, "neck_01")[-1] == pytest.approx((0, 0, 40), abs=3)


def test_a_twist_is_shared_over_the_spine():
    positions = performance({"spine": (0, 0, 12)}).joints(builtin("man").skeleton)[0]
    person = capture(track_of(pick(positions, LIMB_JOINTS)))
    assert [degrees(person, f"spine_0{n}")[-1, 2] for n in (1, 2, 3)] == pytest.approx([12] * 3, abs=1)


@pytest.mark.parametrize("lost", [*combinations(("thigh", "calf", "foot", "upperarm", "lowerarm", "hand"), 2)])
def test_any_subset_gives_a_finite_pose_near_its_points(lost):
    names = [name for name in (*LIMB_JOINTS, "pelvis", "neck_01") if not name.startswith(lost)]
    person = capture(track_of(names=names, space=Space.SCAN), "man")
    assert np.isfinite(person.motion.rotations).all()
    assert miss(person, names) < 0.16


@pytest.mark.parametrize("names", [("head",), ("hand_l", "hand_r"), LIMB_JOINTS[:6], ("pelvis", "head")])
def test_very_few_points_still_give_a_person(names):
    person = capture(track_of(names=names))
    assert np.isfinite(places(person)).all()
    assert 1.2 < person.character.height < 2.2


@pytest.mark.parametrize("scale", [1, 100, 1000])
@pytest.mark.parametrize("axes", [np.eye(3), Y_UP, Y_UP.T, np.eye(3)[[0, 2, 1]]], ids=["z", "y", "-y", "left-handed"])
def test_units_and_axes_make_no_difference(scale, axes):
    person = capture(track_of(pick(truth(), LIMB_JOINTS) @ axes.T * scale))
    assert places(person) == pytest.approx(places(capture(track_of())), abs=1e-6)


def test_someone_who_only_lies_on_a_bed_is_left_lying():
    lying = truth()[[0] * FRAMES] - truth()[0, 0]
    lying = lying @ Rotation.from_euler("zx", (-0.7, -np.pi / 2)).as_matrix().T + (2, 3, 0.6)
    assert miss(capture(track_of(pick(lying, LIMB_JOINTS))), wanted=lying) < 0.02


def test_a_lost_joint_travels_with_the_body():
    points = pick(truth()[[0] * FRAMES], LIMB_JOINTS) + (np.arange(FRAMES) ** 2 / 300)[:, None, None] * (1, 0, 0)
    holed = points.copy()
    holed[4:20, LIMB_JOINTS.index("hand_l")] = np.nan
    person = capture(track_of(holed))
    assert person.present.all()
    assert np.isnan(person.bone_lengths[4:20, INDEX["hand_l"]]).all()
    assert person.bone_lengths[:, INDEX["calf_l"]] == pytest.approx(np.linalg.norm(points[0, 1] - points[0, 0]))
    assert places(person) == pytest.approx(places(capture(track_of(points))), abs=1e-3)


def test_dropped_frames_are_filled_and_flagged():
    whole, kept = track_of(), np.delete(np.arange(FRAMES), [16, 17])
    person = capture(replace(whole, times=whole.times[kept], positions=whole.positions[kept]))
    assert np.flatnonzero(~person.present).tolist() == [16, 17]
    assert miss(person) < 0.04


@pytest.mark.parametrize("rest", ["own", "scrambled"])
def test_a_rig_s_rotations_come_through_whatever_its_rest_pose(tmp_path, rest):
    motion, axes = performance(EXPRESSIVE), None
    if rest == "scrambled":
        axes = Rotation.create_group("O").as_matrix()[np.random.default_rng(1).integers(24, size=joints.COUNT)]
    (person,) = read_captures(saved(tmp_path, "a.bvh", bvh(motion, axes)))
    found, wanted = (each.joints(person.character.skeleton)[1] for each in (person.motion, motion))
    errors = np.degrees(Rotation.from_matrix((found.swapaxes(2, 3) @ wanted)[-1]).magnitude())
    errors[joints.named("thumb")] /= 3  # fingers follow directions, which leaves out a thumb's roll
    assert {name: error for name, error in zip(joints.NAMES, errors, strict=True) if error > 6} == {}
    assert person.measured.all()
    assert person.bone_lengths is None


def test_another_body_keeps_the_angles_and_stands_on_the_floor(tmp_path):
    boy, (track,) = builtin("boy"), read_tracks(saved(tmp_path, "rig.bvh"))
    motion = retarget(track, boy)
    positions, turns = motion.joints(boy.skeleton)
    assert boy.surface(positions[0], turns[0]).bounds[0, 2] == pytest.approx(0, abs=0.02)
    assert np.degrees(to_angles(motion.rotations[-1, INDEX["calf_l"]]))[0] == pytest.approx(75, abs=4)


def test_in_a_scan_another_body_keeps_the_path():
    motion = retarget(track_of(), builtin("girl"))
    assert motion.root[:, :2] == pytest.approx(truth()[:, 0, :2], abs=0.04)
    assert motion.root[0, 2] == pytest.approx(builtin("girl").skeleton.heads[0, 2], abs=0.03)


def test_a_track_of_something_else_is_refused():
    with pytest.raises(PiGraphError, match=r"made\.csv.*wheel"):
        capture(track_of(np.ones((FRAMES, 1, 3)), ["wheel"]))


def test_real_walkers_from_video_are_upright_and_in_place(data):
    for path in sorted((data / "i3db/recordings").glob("*.csv")):
        (track,) = read_tracks(path)
        person, points = capture(track), track.points()
        positions, turns = person.motion.joints(person.character.skeleton)
        walks = [span for span in read_ranges(ranges_path(path)) if span.actions[0].verb == "walk"]
        walking = np.any([(track.times >= span.start) & (track.times <= span.end) for span in walks], axis=0)
        for name, most in (("spine_03", 16), ("head", 5)):  # in scene12 the tracked trunk itself leans 18 degrees
            assert abs(np.degrees(np.median(np.arcsin(turns[walking, INDEX[name], 2, 1])))) < most
        for name, most in (("thigh_l", 0.04), ("calf_r", 0.12), ("foot_l", 0.03), ("hand_r", 0.07)):
            assert np.median(np.linalg.norm(positions[:, INDEX[name]] - points[name], axis=1)) < most
        assert 0.01 < person.noise < 0.04


@pytest.mark.parametrize(
    "name",
    [
        "kinect/Ges01_wavehand.csv",
        "kinect/joints.csv",
        "mocap/accad/Male1_A1_Stand.bvh",
        "mocap/cmu_bvh/12_01.bvh",
        "mocap/other/fair_wave_hello.bvh",
    ],
)
def test_real_people_stand_upright_on_the_floor(data, name):
    (person,) = read_captures(data / name)
    positions, turns = person.motion.joints(person.character.skeleton)
    assert np.median(turns[:, joints.named("pelvis", "spine_03", "head"), 2, 2], axis=0).min() > 0.95
    assert 0.05 < np.median(positions[:, joints.named("foot"), 2].min(axis=1)) < 0.12
    assert person.measured[INDEX["calf_l"]] == (name != "kinect/joints.csv")


def test_a_real_clip_of_lying_down_stays_down(data):
    assert places(read_captures(data / "mocap/accad/Male1_A9_LieDown.bvh")[0])[..., 2].max() < 0.5
