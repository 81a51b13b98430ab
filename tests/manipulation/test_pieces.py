import json

import numpy as np
import pytest
import trimesh

from pigraph.learning.body import joints
from pigraph.learning.body.arms import chain_of, reached
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.hand import PALM, hand_of
from pigraph.learning.body.limits import HUMAN_LIMITS
from pigraph.learning.body.pose import Pose, Posed
from pigraph.learning.catalog.states import working
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.manipulation.closing import closed, opened
from pigraph.learning.manipulation.grasp_files import read_grasps, write_grasps
from pigraph.learning.manipulation.grasps import HOLD, built_in, flipped, grasp_from
from pigraph.learning.manipulation.paths import Arc
from pigraph.learning.manipulation.things import Things
from pigraph.learning.manipulation.volumes import volume_of

HELD = [(noun, grasp) for grasp in built_in() if HOLD in grasp.use for noun in grasp.on]


def exact_gaps(parts, points):
    surface = trimesh.util.concatenate([trimesh.Trimesh(p.mesh.vertices, p.mesh.faces, process=False) for p in parts])
    dense = trimesh.sample.sample_surface(surface, 150_000, seed=0)[0]
    return trimesh.PointCloud(dense).kdtree.query(points)[0]


def held(noun, grasp, side="r", body="woman"):
    prop, hand = (
        working(noun, np.random.default_rng(1), "tumbler" if noun == "cup" else None),
        hand_of(builtin(body), side),
    )
    things = Things({"it": prop}, {"it": np.eye(4)}, {"it": 0.0})
    frame = grasp.frame(hand, grasp.point(things.box("it"), side))
    pushes = None if grasp.pushes is None else grasp.pushes * flipped(side)
    return prop, hand, things, closed(hand, grasp, frame, pushes, things.only("it"), things.without(["it"]))


def test_a_volume_gives_the_distance_to_the_surface():
    part = working("cup", np.random.default_rng(0)).part
    points = np.random.default_rng(0).uniform(*(part.mesh.bounds + np.array([[-0.03], [0.03]])), (500, 3))
    found = np.linalg.norm(volume_of(part).offsets(points), axis=1)
    np.testing.assert_allclose(found, exact_gaps([part], points), atol=0.0045)  # a thin wall has one side in a voxel


@pytest.mark.parametrize("side", joints.SIDES)
def test_the_arm_in_closed_form_finds_the_angles_that_made_a_frame(side):
    man, chain, rng = builtin("man"), chain_of(side), np.random.default_rng(0)
    for _ in range(20):
        angles = np.zeros((joints.COUNT, 3))
        angles[chain] = 0.8 * rng.uniform(*np.moveaxis(HUMAN_LIMITS[chain], -1, 0))
        angles[chain[1], 0] -= 0.1
        posed = Posed(man, Pose(np.zeros(3), 0.4, angles))
        frame, (shoulder, elbow, _) = np.eye(4), posed.positions[chain]
        frame[:3, :3], frame[:3, 3] = posed.turns[chain[2]], posed.positions[chain[2]]
        above = posed.turns[joints.PARENTS[chain[0]]]
        angles[chain] = reached(man.skeleton, side, shoulder, above, frame, elbow - shoulder)[0]
        again = Posed(man, Pose(np.zeros(3), 0.4, angles))
        np.testing.assert_allclose(again.positions[chain], posed.positions[chain], atol=1e-5)
        np.testing.assert_allclose(again.turns[chain[2]], frame[:3, :3], atol=1e-5)


def test_an_arc_leaves_and_arrives_straight_with_a_bell_shaped_speed():
    up = np.array([0, 0, 0.06])
    arc = Arc(np.eye(4), upright(np.array([0.4, 0, 0]), 0.5), up, up, np.array([0, 0, 0.1]), 0.1)
    frames = arc.timed(np.linspace(0, 1, 41))
    np.testing.assert_allclose(frames[[0, -1]], [arc.start, arc.end], atol=1e-9)
    assert frames[:, 2, 3].max() > 0.12
    assert abs(frames[6, 0, 3]) < frames[6, 2, 3] / 3
    speeds = np.linalg.norm(np.diff(frames[:, :3, 3], axis=0), axis=1)
    assert 17 <= speeds.argmax() <= 22
    assert max(speeds[0], speeds[-1]) < 0.01 * speeds.max()


@pytest.mark.parametrize(("noun", "grasp"), HELD, ids=[f"{noun} {grasp.name}" for noun, grasp in HELD])
def test_each_grasp_closes_on_the_mesh_and_opens_again(noun, grasp):
    side = "lr"[len(grasp.name) % 2]
    prop, hand, things, grip = held(noun, grasp, side)
    parts, (centres, radii, _) = [p for p in (prop.part, prop.leaf) if p], hand.balls(grip.shape)
    gaps = exact_gaps(parts, to_world(grip.frame, centres)) - radii
    assert gaps.min() > -0.004, grip
    assert sum(gaps[hand.digits == digit].min() < 0.003 for digit in range(PALM + 1, 6)) >= 2 + (not grasp.both)
    centres, radii, _ = hand.balls(opened(hand, grip.frame, grip.shape, grasp.away * flipped(side), things))
    assert np.median((exact_gaps(parts, to_world(grip.frame, centres)) - radii - gaps)[hand.tips]) > 0.001


def test_every_thing_has_several_grasps():
    for noun in ("bottle", "bowl", "cup", "laptop", "book", "phone", "orange", "banana"):
        assert sum(each == noun for each, _ in HELD) >= 2


def test_a_saved_grasp_gives_the_same_hand_again_and_its_mirror_image(tmp_path):
    prop, hand, things, grip = held(*HELD[1], side="l", body="man")
    write_grasps(tmp_path / "g.json", [grasp_from("bottle", "l", grip.frame, grip.shape, prop.part)])
    (saved,) = read_grasps(tmp_path / "g.json")
    assert saved.own
    assert "pour" in saved.serves
    left, right = (saved.frame(hand_of(hand.character, s), saved.point(things.box("it"), s)) for s in "lr")
    np.testing.assert_allclose(left, grip.frame, atol=0.003)
    np.testing.assert_allclose(right[:3, 3], left[:3, 3] * (-1, 1, 1), atol=0.001)
    with pytest.raises(PiGraphError, match="does not hold the bottle"):
        grasp_from("bottle", "l", upright(np.ones(3), 0), grip.shape, prop.part)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "newer"), ({"format": "x"}, "no file of grasps"), ({"grasps": [{"on": ["cup"]}]}, "no file")],
)
def test_a_bad_file_of_grasps_is_refused(tmp_path, change, cause):
    (tmp_path / "g.json").write_text(json.dumps({"format": "pigraph grasps", "version": 1, "grasps": []} | change))
    with pytest.raises(PiGraphError, match=cause):
        read_grasps(tmp_path / "g.json")
