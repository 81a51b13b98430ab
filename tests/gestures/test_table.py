"""Each production of the paper's Table 1 changes the motion as it says. A start of 1 is frame 30."""

import numpy as np
import pytest
from scipy.signal import find_peaks

from pigraph.learning.body.builtin import builtin
from pigraph.learning.gestures.places import Setting, Thing
from pigraph.tests.gestures.playing import A, B, C, Played, angles, gaps, path, speeds, stand, visits

STROKE = {"type": "straight", "start": A, "end": B, "duration": 0.6}
HELD = {"start": A, "duration": 2.0}
TWO = [{"path": STROKE}, {"path": {"end": C, "duration": 0.6}}]


def segment(**fields):
    return Played({"start": 1, "hand": "right", "segments": [{"path": HELD} | fields]})


@pytest.mark.parametrize("start", [1.0, 1.5])
def test_the_start_is_when_the_first_stroke_leaves(start):
    wrist, first = path(start, **STROKE).wrist(), round(30 * start)
    assert gaps(wrist[first], A) < 0.002 < gaps(wrist[first + 4], A)
    assert gaps(wrist[first - 26], wrist[0]) < 1e-9


@pytest.mark.parametrize("end", [1.8, 3.0])
def test_the_end_scales_every_segment(end):
    wrist = Played({"start": 1, "end": end, "hand": "right", "segments": TWO}).wrist()
    assert gaps(wrist[round(15 * (1 + end))], B) < 0.002
    assert gaps(wrist[round(30 * end)], C) < 0.002 < gaps(wrist[round(30 * end) + 4], C)


@pytest.mark.parametrize(("hand", "moving"), [("right", "r"), ("left", "l"), ("both", "rl"), ("either", "r")])
def test_the_hand(hand, moving):
    played = path(hand=hand, end=[0.02 if hand == "left" else 0.2, 0.35, -0.1], duration=0.6)
    assert {side for side in "lr" if np.ptp(played.wrist(side), axis=0).max() > 0.01} == set(moving)
    if hand == "both":
        assert played.wrist("l")[48] == pytest.approx((-0.2, 0.35, -0.1), abs=0.002)


def test_the_connection_stops_flows_or_rests():
    onwards = [{"path": STROKE | {"end": [0.22, 0.33, -0.15]}}, {"path": {"end": B, "duration": 0.6}}]
    stop, smooth, rest = (
        Played({"start": 1, "hand": "right", "connection": kind, "segments": onwards}).wrist()
        for kind in ("stop", "smooth", "rest")
    )
    assert speeds(stop)[47] < 0.02 < 0.15 < speeds(smooth)[47]
    assert gaps(smooth[48], stop[48]) < 0.002
    assert (visits(stop, stop[0]), visits(rest, rest[0])) == (1, 2)


def test_the_overall_constraint_bounds_the_hand_or_keeps_two_in_proportion():
    zone = {"place": A, "within": {"sphere": 0.1}}
    wrist = Played({"start": 1, "hand": "right", "constraint": zone, "segments": TWO}).wrist()
    assert gaps(wrist[30:67], A).max() == pytest.approx(0.1, abs=0.002)
    rising = [{"path": {"start": [0.2, 0.33, -0.2], "end": [0.2, 0.33, 0.1], "duration": 1}}]
    ratio = {"place": {"frame": "world", "at": [0, 0, 1]}, "ratio": 0.5}
    played = Played({"start": 1, "hand": "both", "constraint": ratio, "segments": rising})
    left, right = (played.joint(name)[30:61, 2] - 1 for name in ("hand_l", "hand_r"))
    assert np.ptp(right) > 0.25
    assert left == pytest.approx(right / 2, abs=0.003)


@pytest.mark.parametrize(("duration", "hold"), [(0.4, 0.5), (1.0, 0.2)])
def test_duration_and_hold(duration, hold):
    there = np.flatnonzero(gaps(path(**STROKE | {"duration": duration, "hold": hold}).wrist(), B) < 1e-4)
    assert there[[0, -1]] == pytest.approx(30 * (1 + duration + np.array([0, hold])), abs=1)


def test_without_a_duration_a_longer_stroke_is_faster_and_has_one_bell_of_speed():
    short, long = (path(type="straight", start=A, end=end) for end in ([0.16, 0.33, -0.15], C))
    (few, slow), (many, fast) = (
        (count := round(30 * each.result.segments[0][1].end), speeds(each.wrist()[30 : count + 1]))
        for each in (short, long)
    )
    assert 38 < few < many < 52
    assert slow.max() < fast.max()
    assert find_peaks(fast)[0] == pytest.approx([len(fast) / 2], abs=1.5)


def test_a_start_position_is_gone_to_first():
    assert visits(path(**STROKE).wrist(), A) == 1
    assert visits(path(type="straight", end=B).wrist(), A, 0.1) == 0


@pytest.mark.parametrize("repeat", [1, 2, 4])
def test_repeat(repeat):
    assert visits(path(**STROKE, repeat=repeat).wrist(), B) == repeat


def test_a_straight_path_keeps_to_its_line():
    assert np.abs(path(**STROKE).wrist()[30:49, 1:] - A[1:]).max() < 0.001


@pytest.mark.parametrize(("curvature", "share"), [("low", 0.12), ("mid", 0.26), ("high", 0.5)])
def test_curvature(curvature, share):
    wrist = path(**STROKE | {"type": "curved", "curvature": curvature}).wrist()
    assert wrist[39] - np.mean([A, B], axis=0) == pytest.approx((0, 0, 0.24 * share), abs=0.002)
    assert gaps(wrist[48], B) < 0.001


@pytest.mark.parametrize(("longitude", "way"), [(0, (0, 0, 1)), (90, (0, -1, 0)), (180, (0, 0, -1))])
def test_longitude(longitude, way):
    wrist = path(**STROKE | {"type": "curved", "longitude": longitude}).wrist()
    assert angles(wrist[39] - np.mean([A, B], axis=0), way) < 2


@pytest.mark.parametrize(("direction", "sign"), [("clockwise", -1), ("counterclockwise", 1)])
def test_a_cyclic_path_goes_round_as_the_person_sees_it(direction, sign):
    loop = STROKE | {"type": "cyclic", "curvature": "high", "direction": direction, "duration": 1, "repeat": 2}
    x, _, z = (path(**loop).wrist()[30:91] - np.mean([A, B], axis=0)).T
    assert np.hypot(x, z) == pytest.approx(0.12, abs=0.003)
    assert np.diff(np.unwrap(np.arctan2(z, x))).sum() == pytest.approx(sign * 4 * np.pi, abs=0.05)


def test_data_keeps_its_profile_of_speed_between_other_ends():
    shares = np.linspace(0, 1, 31) ** 3  # it ends at full speed, as no made-up path does
    rows = np.add(A, np.outer(shares, (0.1, 0, 0)) + np.outer(np.sin(np.pi * shares), (0, 0, 0.02)))
    snippets = {"late": {"hand": "right", "seconds": 1.0, "wrist": rows.tolist()}}
    fields = {"data": "late", "start": A, "end": [0.1, 0.33, 0.05]}
    wrist = Played({"start": 1, "hand": "right", "snippets": snippets, "segments": [{"path": fields}]}).wrist()
    assert gaps(wrist[60], fields["end"]) < 0.001
    assert speeds(wrist[30:61]) == pytest.approx(2 * speeds(rows), abs=0.01)


def test_a_touch_on_the_way_is_met_at_its_offset_and_stayed_at():
    touch = {"place": [0.22, 0.48, 0.0], "offset": 0.5, "duration": 0.3}
    played = path(**STROKE | {"duration": 1.0, "touches": [touch]})
    assert np.flatnonzero(gaps(played.in_chest(played.tip()), touch["place"]) < 2e-4)[[0, -1]] == pytest.approx(
        (45, 54), abs=1
    )
    assert gaps(played.wrist()[69], B) < 0.002


def test_a_touch_is_of_the_world_the_chest_or_the_head():
    def played(frame, at):
        fields = {"duration": 0.8, "touches": [{"place": {"frame": frame, "at": at}}]}
        segments = [{"path": fields, "head": {"look_at": [1, 1, 0.2]}}]
        return Played({"start": 1, "hand": "right", "segments": segments}, stand(heading=np.pi / 2))

    world, chest, head = (
        played(frame, at) for frame, at in (("world", [0.45, -0.2, 1.3]), ("chest", C), ("head", [0, 0.3, 0]))
    )
    assert gaps(world.tip()[54], [0.45, -0.2, 1.3]) < 0.001
    assert gaps(chest.in_chest(chest.tip())[54], C) < 0.001
    assert gaps(head.in_frame(head.tip(), "head", head.joint("head"))[54], [0, 0.3, 0]) < 0.001
    assert angles(head.face()[54], head.face()[0]) > 30


@pytest.mark.parametrize(
    ("fields", "offset"),
    [
        ({}, (0, 0, 0)),
        ({"tolerance": 0.06}, (-0.05, 0, 0)),
        ({"zone": {"sphere": 0.08}}, (-0.08, 0, 0)),
        ({"zone": {"cube": 0.08}}, (-0.04, 0, 0)),
        ({"zone": {"line": [[0, 0, 0.2], [-0.1, 0, 0.06], [0.1, 0, 0.06]]}}, (-0.1, 0, 0.06)),
    ],
)
def test_a_tolerance_or_a_zone_is_met_where_it_is_nearest(fields, offset):
    place = np.array([0.35, 0.45, -0.1])
    played = path(part="index", duration=0.6, touches=[{"place": place.tolist()} | fields], start=[0.05, 0.45, -0.1])
    assert played.in_chest(played.tip())[48] == pytest.approx(place + offset, abs=0.002)


@pytest.mark.parametrize("body", ["man", "girl"])
def test_body_locations_are_touched_on_the_skin_and_in_their_order(body):
    heights = []
    for name in ("head", "forehead", "nose", "lips", "chin", "shoulder", "chest", "belly"):
        played = Played({"segments": [{"path": {"duration": 1, "touches": [{"zone": {"body": name}}]}}]}, body=body)
        skin = builtin(body).surface(played.positions[0], played.turns[0]).vertices
        assert gaps(skin, played.tip()[30]).min() < 0.022, name
        assert played.result.depth < 0.02, name
        heights.append(played.tip()[30, 2])
    assert heights == sorted(heights, reverse=True)


def test_an_orientation_turns_the_hand_from_one_pose_to_another_in_its_time():
    turn = {"start": {"palm": "down"}, "end": {"palm": "up"}, "offset": 0.5, "duration": 1.0}
    palm = path(**HELD, orientation=turn).palm()
    assert angles(palm[[42, 45]], (0, 0, -1)).max() < 12
    assert 60 < angles(palm[60], (0, 0, 1)) < 120
    assert angles(palm[[77, 88]], (0, 0, 1)).max() < 12


def test_a_touch_has_an_orientation_of_its_own():
    for word, way in (("in", (1, 0, 0)), ("down", (0, 0, -1))):
        played = path(
            duration=0.8, hold=0.2, touches=[{"place": [0.2, 0.5, -0.15], "orientation": {"end": {"palm": word}}}]
        )
        assert angles(played.palm()[56], way) < 10


@pytest.mark.parametrize("digit", ["thumb", "index", "middle", "ring", "little"])
def test_only_the_named_digit_takes_a_pose(digit):
    played = segment(hand_motion={"fingers": [{"digits": [digit], "pose": "fist"}]})
    moved = [name for name in ("thumb", "index", "middle", "ring", "pinky") if np.ptp(played.curl(name)) > 10]
    assert moved == [digit.replace("little", "pinky")]


def test_the_offsets_duration_and_hold_of_a_hand_motion():
    fingers = [{"pose": "hooked", "offset": 0.2, "duration": 0.4}]
    curl = segment(hand_motion={"offset": 0.3, "duration": 0.8, "hold": 0.4, "fingers": fingers}).curl("index")
    assert curl[45] == pytest.approx(curl[0], abs=0.1)
    assert np.flatnonzero(curl > curl.max() - 0.01)[[0, -1]].tolist() == [57, 75]
    assert curl[84] < curl[0] + 20


@pytest.mark.parametrize("kind", [{"motion": "curl"}, {"motion": "wiggle"}, {"motion": "tap"}, {"pose": "hooked"}])
def test_fingers_repeat(kind):
    curl = segment(hand_motion={"fingers": [kind | {"repeat": 3, "duration": 0.3}]}).curl("index")
    assert len(find_peaks(curl.round(2), prominence=15)[0]) == 3


def test_the_head_looks_from_its_offset_for_its_duration():
    place = np.array([1.5, -2, 1.7])
    played = segment(head={"look_at": {"frame": "world", "at": place.tolist()}, "offset": 0.5, "duration": 0.8})
    off = angles(played.face(), place - played.joint("head"))
    assert off[[44, 90]].min() > 30
    assert off[58:69].max() < 7


def test_a_named_location_may_be_an_object_that_moves():
    aimed = {"end": {"name": "it", "reach": 0.9}, "duration": 0.7, "hold": 1, "orientation": {"end": {"aim": "it"}}}
    segments = [{"path": aimed, "hand_motion": {"fingers": [{"pose": "point"}]}}]
    places = np.linspace((-2, -2, 1), (1, -3, 2), 90)
    played = Played(
        {"locations": {"it": {"object": "Bird"}}, "segments": segments}, setting=Setting(things={"Bird": Thing(places)})
    )
    tip, knuckle = played.tip()[21:51], played.joint("index_01_r")[21:51]
    assert angles(tip - knuckle, places[21:51] - tip).max() < 1
