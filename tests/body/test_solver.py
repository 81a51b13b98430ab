from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import BODIES, builtin
from pigraph.learning.body.goals.aim import EYES, HEAD, Face, LookAt
from pigraph.learning.body.goals.balance import KeepBalance, centre_of_mass
from pigraph.learning.body.goals.collision import KeepApart, KeepOutOfRoom, KeepOutOfSkin, threaded
from pigraph.learning.body.goals.contact import Align, Reach, Rest, Rests
from pigraph.learning.body.goals.posture import ObeyLimits, StayNear
from pigraph.learning.body.goals.together import KeepTogether
from pigraph.learning.body.limits import MIRROR, both_sides
from pigraph.learning.body.pose import Pose, Posed
from pigraph.learning.body.probes import probes_of
from pigraph.learning.body.rotations import between, from_angles, to_angles, to_quaternions
from pigraph.learning.body.skeleton import DOWN, FORWARD
from pigraph.learning.body.solver import freedom_of, solve
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.scenery import Plane, Scenery
from pigraph.learning.refit.look import Look

NEUTRAL = np.zeros((joints.COUNT, 3))
EVERY = np.ones(joints.COUNT, bool)
SPREADS = np.full((joints.COUNT, 3), 0.3)
HAND = joints.INDEX["hand_l"]


@pytest.fixture(scope="module")
def man():
    return builtin("man")


def standing(character, angles=NEUTRAL):
    return Pose(character.skeleton.heads[0].astype(float), 0.0, angles)


def goals_of(man):
    probes = probes_of(man)
    return {
        "stay": StayNear(NEUTRAL, SPREADS),
        "limits": ObeyLimits(),
        "rest": Rest(probes.of("hips"), Plane(0.6), 10.0, 0.02),
        "rests": Rests([Rest(probes.of("hips"), Plane(0.6), 10.0, 0.02), Rest(probes.of("waist"), Plane(0.7), 4.0)]),
        "reach": Reach(HAND, np.array([0, 0, -0.1]), np.ones(3), np.diag([1.0, 2, 3])),
        "align": Align(np.array([HAND, HEAD]), np.array([np.eye(4)] * 2), np.array([3.0, 5.0])),
        "face": Face(HAND, DOWN, FORWARD, 2.0),
        "look": LookAt(np.array([1.0, -1, 1])),
        "room": KeepOutOfRoom(probes, Scenery(Room(floor=0.5))),
        "skin": KeepOutOfSkin(probes, Plane(0.5)),
        "apart": KeepApart(probes.of("thigh", side="l"), probes.of("hips", "thigh", side="r"), give=-0.2),
        "balance": KeepBalance(probes.of("toes", side="l"), margin=0.3),
        "together": KeepTogether.as_in(Posed(man, standing(man)), HAND, 0, np.ones(3), 2.0),
        "glance": Look(np.array([1.0, 1, 1]), 0.2),
    }


@pytest.mark.parametrize(
    "name",
    [
        "stay",
        "limits",
        "rest",
        "rests",
        "reach",
        "align",
        "face",
        "look",
        "room",
        "skin",
        "apart",
        "balance",
        "together",
        "glance",
    ],
)
def test_a_goals_jacobian_is_the_derivative_of_its_errors(man, name):
    rng = np.random.default_rng(1)
    goal, freedom = goals_of(man)[name], freedom_of(man, EVERY, root=True)
    pose = Pose(np.array([0.3, -0.2, 0.9]), 0.7, rng.normal(0, 0.4, NEUTRAL.shape))
    errors, jacobian, _ = goal.terms(Posed(man, pose, freedom))
    assert np.abs(jacobian).max() > 0.1
    for step in rng.normal(0, 1e-7, (4, jacobian.shape[1])):
        moved = goal.terms(Posed(man, freedom.stepped(pose, step), freedom)).errors
        np.testing.assert_allclose((moved - errors) * 1e7, jacobian @ step * 1e7, atol=2e-3, rtol=1e-3)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.tuples(st.floats(-2, 2), st.floats(-2, 2), st.floats(-3, 3)))
def test_angles_survive_a_round_trip(angles):
    np.testing.assert_allclose(to_angles(to_quaternions(from_angles(np.array(angles)))), angles, atol=1e-9)


def test_the_shortest_rotation_handles_opposite_directions():
    np.testing.assert_allclose(between(DOWN, -DOWN) @ DOWN, -DOWN, atol=1e-9)


def test_mirrored_angles_give_the_mirrored_pose(man):
    angles = np.random.default_rng(0).normal(0, 0.4, NEUTRAL.shape)
    one, other = (Posed(man, standing(man, each)).positions for each in (angles, angles[joints.MIRRORED] * MIRROR))
    np.testing.assert_allclose(one, other[joints.MIRRORED] * (-1, 1, 1), atol=2e-3)


@pytest.mark.parametrize("body", BODIES)
def test_probes_touch_the_skin_of_a_bent_body(body):
    character = builtin(body)
    posed = Posed(character, standing(character, both_sides({"thigh": (-90, -5, 0), "calf": (90, 0, 0)})))
    centres, radii, outwards = posed.balls(probes_of(character))
    touching = centres + radii[:, None] * outwards
    assert np.linalg.norm(touching[:, None] - posed.skin().vertices, axis=2).min(axis=1).max() < 1e-4


def test_a_hand_reaches_within_the_joint_limits(man):
    target, freedom = np.array([0.3, -0.4, 1.3]), freedom_of(man, joints.named("upperarm", "lowerarm", side="l"))
    goals = [StayNear(NEUTRAL, SPREADS), ObeyLimits(), Reach(HAND, np.zeros(3), target, 300 * np.eye(3))]
    posed, _ = solve(man, standing(man), goals, freedom, steps=40)
    assert np.linalg.norm(posed.positions[HAND] - target) < 0.005
    angles, limits = posed.pose.angles, man.limits
    assert (angles > limits[..., 0] - 0.01).all()
    assert (angles < limits[..., 1] + 0.01).all()
    assert not angles[~freedom.angles].any()


def test_a_knee_is_not_bent_backwards_to_reach(man):
    calf, foot = joints.INDEX["calf_l"], joints.INDEX["foot_l"]
    goals = [ObeyLimits(), Reach(foot, np.zeros(3), np.array([0.1, -0.4, 0.4]), 10 * np.eye(3))]
    freedom = freedom_of(man, joints.named("calf_l"))
    assert solve(man, standing(man), goals[1:], freedom)[0].pose.angles[calf, 0] < -0.5
    assert solve(man, standing(man), goals, freedom)[0].pose.angles[calf, 0] > -0.01


def test_the_face_turns_to_what_it_looks_at(man):
    target = np.array([0.8, -1.0, 1.2])
    goals = [StayNear(NEUTRAL, SPREADS), LookAt(target)]
    posed, _ = solve(man, standing(man), goals, freedom_of(man, joints.named("neck", "head")))
    line = target - posed.point(HEAD, EYES)
    assert posed.turns[HEAD] @ FORWARD @ line / np.linalg.norm(line) > np.cos(np.radians(2))


def test_balance_brings_a_bowing_body_back_over_its_feet(man):
    bowing, feet = both_sides({"pelvis": (20, 0, 0), "spine": (20, 0, 0)}), probes_of(man).of("heel", "toes")

    def overhang(posed):
        centre = centre_of_mass(man.skeleton, posed.positions, posed.turns)
        balls = posed.balls(feet)
        return (balls.centres[:, 1] - balls.radii).min() - centre[1]

    assert overhang(Posed(man, standing(man, bowing))) > 0.1
    goals = [StayNear(bowing, SPREADS), KeepBalance(feet)]
    assert overhang(solve(man, standing(man, bowing), goals, freedom_of(man, EVERY))[0]) < -0.02


def test_a_sheet_through_the_waist_is_found_and_one_beside_it_is_not(man):
    sheet = Part("Sheet", Mesh(np.array([(-1, -1, 1.1), (1, -1, 1.1), (0, 1, 1.1)]), np.array([(0, 1, 2)])))
    positions = Posed(man, standing(man)).positions + np.array([(0, 0, 0), (3, 0, 0)])[:, None]
    assert threaded(Scenery(Room((Placed(sheet),))), positions, joints.named("spine")).tolist() == [True, False]


def test_the_first_step_stops_at_a_limit_that_it_has_not_yet_reached(man):
    calf, foot = joints.INDEX["calf_l"], joints.INDEX["foot_l"]
    start = standing(man, both_sides({"calf": (4, 0, 0)}))
    goals = [ObeyLimits(1000), Reach(foot, np.zeros(3), np.array([0.1, -0.4, 0.4]), 30 * np.eye(3))]
    posed, _ = solve(man, start, goals, freedom_of(man, joints.named("calf_l")), steps=1)
    assert posed.pose.angles[calf, 0] == pytest.approx(man.limits[calf, 0, 0], abs=0.002)


@pytest.mark.parametrize(("height", "pull", "end"), [(0.006, -0.1, 0.0), (-0.003, 0.02, 0.017)])
def test_the_first_step_stops_at_the_floor_or_leaves_it(man, height, pull, end):
    clear = KeepOutOfRoom(probes_of(man), Scenery(Room()))

    def gap(pose):
        balls = Posed(man, pose).balls(clear.probes)
        return (balls.centres[:, 2] - balls.radii + 0.004 * clear.probes.loads).min()

    start = Pose(standing(man).root + np.array([0, 0, height - gap(standing(man))]), 0.0, NEUTRAL)
    goals = [replace(clear, weight=3000), Reach(0, np.zeros(3), start.root + np.array([0, 0, pull]), 200 * np.eye(3))]
    assert gap(solve(man, start, goals, freedom_of(man, ~EVERY, root=True), steps=1)[0].pose) == pytest.approx(
        end, abs=0.001
    )


def test_limbs_are_kept_apart_wherever_any_two_of_their_balls_meet(man):
    angles = np.random.default_rng(4).normal(0, 0.3, NEUTRAL.shape)
    posed = Posed(man, Pose(np.array([40.0, -25, 1]), 1.0, angles))
    goal = KeepApart(probes_of(man).of("forearm", "hand"), probes_of(man).of("hips", "thigh"), -0.15, 1.0)
    one, other = posed.balls(goal.one), posed.balls(goal.other)
    gaps = (np.linalg.norm(one.centres[:, None] - other.centres, axis=2) - other.radii).min(axis=1) - one.radii - 0.15
    errors = goal.terms(posed).errors
    assert 0 < (gaps < 0).sum() < len(gaps)
    np.testing.assert_allclose(errors[errors < 0], gaps[gaps < 0], atol=1e-9)


def test_normals_that_the_joints_turn_are_those_of_the_posed_skin(man):
    sitting = both_sides({"thigh": (-90, -5, 0), "calf": (90, 0, 0), "lowerarm": (-70, 0, 0)})
    posed = Posed(man, Pose(np.ones(3), 2.0, sitting))
    cosines = (man.normals(posed.turns) * posed.skin().vertex_normals).sum(axis=1)
    assert np.median(cosines) > 0.999
    assert (cosines > 0.9).mean() > 0.95
