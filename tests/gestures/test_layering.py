import re
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.signal import find_peaks

from pigraph import PiGraphError
from pigraph.learning.body import joints
from pigraph.learning.body.builtin import BODIES, builtin
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.gestures.capture import schema_of
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.gestures.places import Setting, Thing
from pigraph.learning.gestures.schema import Place
from pigraph.learning.gestures.segmenting import boundaries_of
from pigraph.learning.gestures.variation import varied
from pigraph.learning.locomotion.synthesis import Walker, travel
from pigraph.learning.starter import starter_gaits
from pigraph.tests.gestures.playing import Played, angles, gaps, path, stand

STARTER = starter_gestures()
BELOW = joints.named("pelvis", "thigh", "calf", "foot", "ball")


def world(*point):
    return Place(at=point, frame="world")


def block(low, high):
    box = trimesh.creation.box(bounds=[low, high])
    return Mesh(np.array(box.vertices), np.array(box.faces))


def waves(played, side="r"):
    return len(find_peaks(np.abs(played.wrist(side)[:, 0]) * (played.wrist(side)[:, 2] > 0), prominence=0.04)[0])


@pytest.mark.parametrize(("name", "body"), [(name, BODIES[n % len(BODIES)]) for n, name in enumerate(STARTER)])
def test_a_starter_gesture_is_smooth_and_clear_and_ends_as_it_began(name, body):
    played = Played(STARTER[name], body=body)
    assert played.result.notes == ()
    assert np.abs(played.turns - played.turns[0]).max() > 0.15
    assert np.allclose(played.turns[-1], played.turns[0])
    assert np.linalg.norm(np.diff(played.positions[:, :22], 2, axis=0), axis=2).max() * 30**2 < 35


def test_the_count_the_targets_and_the_timing_make_a_family():
    assert [waves(Played(varied(STARTER["wave"], count))) for count in (2, 5)] == [2, 5]
    assert len(Played(varied(STARTER["marks"], 6)).result.touches) == 6
    spans = Played(varied(STARTER["wave"], seconds=3)).result.segments
    assert spans[-1][1].end - spans[0][1].start == pytest.approx(3, abs=0.01)
    counted = Played(varied(STARTER["count"], 3))
    last = round(30 * counted.result.segments[-1][1].end)
    assert [counted.curl(finger)[last] < 15 for finger in joints.FINGERS[1:]] == [True, True, True, False]
    with pytest.raises(PiGraphError, match="goes up to 10"):
        Played(varied(STARTER["count"], 11))
    with pytest.raises(PiGraphError, match="has no target"):
        varied(STARTER["nod"], targets=[world(1, 1, 1)])


def test_a_walker_points_at_three_things_in_turn_with_the_nearer_hand_and_her_legs_unchanged():
    line = np.array([(0, 0), (0, -6.0)])
    walk = travel(
        Walker(starter_gaits(), builtin("woman")), "walk", stand(), line, 0.0, np.random.default_rng(0)
    ).motion
    targets = [(3, -4, 1), (1, -9, 3), (4, -4.5, 0.3)]
    played = Played(varied(STARTER["point"], targets=[world(*each) for each in targets]), walk, first=20)
    for target, (_, span) in zip(targets, played.result.segments, strict=True):
        frames = slice(round(30 * span.end) - 15, round(30 * span.end))
        tip = played.tip("index_03_l")[frames]
        assert angles(tip - played.joint("index_01_l")[frames], target - tip).max() < 1
    assert np.array_equal(played.result.motion.rotations[: len(walk), BELOW], walk.rotations[:, BELOW])
    assert np.array_equal(played.result.motion.rotations[:21], walk.rotations[:21])


def test_a_hand_that_holds_something_is_left_alone():
    right, both = Setting(holding=frozenset("r")), Setting(holding=frozenset("lr"))
    for schema in (STARTER["wave"], STARTER["shrug"], varied(STARTER["point"], targets=[world(3, 0, 1)])):
        played = Played(schema, setting=right)
        assert np.ptp(played.tip(), axis=0).max() < 0.003
        assert np.ptp(played.joint("hand_l"), axis=0).max() > 0.2
    assert np.ptp(Played(STARTER["nod"], setting=both).face(), axis=0).max() > 0.1
    with pytest.raises(PiGraphError, match="no free hand"):
        Played(STARTER["wave"], setting=both)
    with pytest.raises(PiGraphError, match="needs both hands"):
        Played(STARTER["clap"], setting=right)


def test_the_other_hand_does_the_mirror_image():
    right, left = (Played(STARTER["circle"], hand=hand) for hand in ("right", "left"))
    own = slice(*(round(30 * time) for time in right.result.segments[0][1]))
    assert left.in_chest(left.tip("index_03_l"))[own] == pytest.approx(
        right.in_chest(right.tip())[own] * (-1, 1, 1), abs=0.01
    )


def test_the_trunk_leans_for_what_is_far_and_what_is_too_far_is_reported_with_its_distance():
    near, far = ([-0.1, y, 1.2] for y in (-0.74, -1.5))
    leaning, short = (path(duration=1, touches=[{"place": {"frame": "world", "at": at}}]) for at in (near, far))
    assert gaps(leaning.tip()[60], near) < 0.01
    assert leaning.joint("neck_01")[60, 1] < leaning.joint("neck_01")[0, 1] - 0.03
    (note,) = short.result.notes
    said = re.fullmatch(r"segments\[0\].path.touches\[0\] is (\d+) cm out of reach.", note)
    assert int(said[1]) == pytest.approx(100 * gaps(short.tip()[60], far), abs=0.6)
    behind = Played(replace(varied(STARTER["point"], targets=[world(1, 4, 1.3)]), hand="right"))
    assert "would have to turn round" in behind.result.notes[0]


def test_an_object_is_touched_on_its_surface_and_a_hand_goes_round_what_is_in_its_way():
    post = block((-0.5, -0.6, 0), (0.1, -0.5, 2))
    touch = {"segments": [{"path": {"duration": 1, "touches": [{"place": {"object": "Post"}}]}}]}
    played = Played(touch, setting=Setting(things={"Post": Thing(post.bounds.mean(axis=0), post)}))
    assert played.tip()[30, 1] == pytest.approx(-0.5, abs=0.01)
    shelf = block((-0.6, -0.7, 1.0), (0.3, -0.28, 1.04))
    room = Room().having(Placed(Part("Shelf", shelf, "table")))

    def through(played):
        tip = played.tip("middle_03_r")
        return ((tip[1:, 2] > 1.02) != (tip[:-1, 2] > 1.02))[tip[1:, 1] < -0.28].any()

    assert through(Played(STARTER["stop"]))
    assert not through(Played(STARTER["stop"], setting=Setting(room)))


def test_a_synthetic_capture_is_cut_into_its_strokes_replays_and_takes_another_count():
    made = Played(varied(STARTER["wave"], 4))
    cuts = boundaries_of(builtin("woman"), made.result.motion)
    assert set(cuts) == {"r"}
    schema = schema_of(builtin("woman"), made.result.motion, cuts, "own")
    again = Played(schema, first=cuts["r"][0])
    count = min(len(again.positions), len(made.positions))
    assert gaps(again.wrist()[:count], made.wrist()[:count]).max() < 0.01
    most = max(segment.count or 0 for segment in schema.segments)
    assert waves(Played(varied(schema, most + 2))) == waves(made) + 2
    assert waves(Played(schema, body="boy", hand="left"), "l") == waves(made)
    with pytest.raises(PiGraphError, match="No hand gestures"):
        schema_of(builtin("woman"), stand(), boundaries_of(builtin("woman"), stand()), "still")
