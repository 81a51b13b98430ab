import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from pigraph import PiGraphError
from pigraph.benchmarks.steering import EXPECTED, errand, goes_inside, rooms, switch
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.generate import generate
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import wrapped
from pigraph.learning.locomotion.clip import FPS
from pigraph.learning.locomotion.fairing import curvatures, lengths_along
from pigraph.learning.locomotion.floor_plan import plan_of
from pigraph.learning.locomotion.leeway import LAGS
from pigraph.learning.locomotion.routes import route, wait_for
from pigraph.learning.locomotion.stance import heading_along
from pigraph.learning.locomotion.steering import TICK, steered
from pigraph.tests.locomotion.floors import EAST, NORTH, at, block, pen, plan, rng

SPEED = 1.3
PUBLISHED = {"human": (3.25, 7.5, 0.4, 0.4, 198, 6.5, 1.6), "robot": (0.87, 0.75, 0.3, 0.4, 30, 6.5, 0.7)}
both = pytest.mark.parametrize("steering", PUBLISHED)


def crossing(first, last, seconds):
    return np.linspace(first, last, round(seconds * FPS))


def nearest_meeting(points, track, wait=0.0):
    times = np.arange(0, 20, 1 / FPS)
    gone = SPEED * (times - wait - np.mean(LAGS))
    own = np.column_stack([np.interp(gone, lengths_along(points), column) for column in points.T])
    return np.linalg.norm(own - track[np.arange(len(times)).clip(0, len(track) - 1)], axis=1).min()


@pytest.mark.parametrize(("distance", "offset"), EXPECTED.items())
def test_the_route_switches_sides_where_the_equation_does(distance, offset):
    assert switch(distance) == pytest.approx(offset, abs=0.3)


@both
def test_steering_agrees_with_a_general_solver(steering):
    b, k_g, c_1, c_2, k_o, c_3, c_4 = PUBLISHED[steering]
    goal, obstacle = 9 + 2j, 4 + 0.5j

    def rates(_, state):
        place, heading, turning = complex(*state[:2]), *state[2:]
        to_goal, to_obstacle = (heading - np.angle(each - place) for each in (goal, obstacle))
        pull = k_g * to_goal * (np.exp(-c_1 * abs(goal - place)) + c_2)
        push = k_o * to_obstacle * np.exp(-c_3 * abs(to_obstacle) - c_4 * abs(obstacle - place))
        return np.cos(heading), np.sin(heading), turning, push - pull - b * turning

    expected = solve_ivp(rates, (0, 7), np.zeros(4), t_eval=np.arange(700) * TICK, rtol=1e-8, atol=1e-9).y[:2].T
    found = steered(at(0, 0, EAST), np.array([9.0, 2]), np.array([[4, 0.5]]), 1.0, rng(), steering)
    assert np.abs(found[:700] - expected).max() < 0.03


def test_noise_makes_either_side_possible_only_near_the_switch():
    assert 0 < sum(goes_inside(7.0, 3.0, 1.0, seed) for seed in range(8)) < 8
    assert all(goes_inside(7.0, 12.0, 1.0, seed) for seed in range(4))


@both
def test_a_route_goes_round_furniture_and_ends_exactly(steering):
    couch = generate("couch", rng())
    floor = plan(Placed(couch))
    points = route(floor, at(0, -3, NORTH), at(0.2, 3), SPEED, rng(), steering)
    assert points[[0, -1]].tolist() == [[0, -3], [0.2, 3]]
    assert cKDTree(couch.mesh.vertices[:, :2]).query(points)[0].min() > floor.girth.legs
    assert 6.2 < lengths_along(points)[-1] < 8.5
    assert np.abs(curvatures(points)).max() < 2.3


def test_the_robot_turns_more_widely_than_a_person():
    widths = [route(plan(), at(0, 0, EAST + 0.9), at(7, 0), SPEED, rng(), name, 0.0)[:, 1].max() for name in PUBLISHED]
    assert 0.2 < widths[0] < 0.7 * widths[1]


def test_easy_headings_are_kept_to():
    points = route(plan(), at(0, 0, EAST + 0.5), at(5, 0, EAST + 1), SPEED, rng())
    assert np.abs(wrapped(heading_along(points[[1, -1]] - points[[0, -2]]) - EAST - (0.5, 1))).max() < 0.15


@both
def test_a_dead_end_is_left_by_its_door(steering):
    floor = plan(*pen(door=0.9))
    points = route(floor, at(0.5, 0, EAST), at(3, 0), SPEED, rng(), steering)
    assert points[:, 0].min() < -1.6
    assert points[-1].tolist() == [3, 0]
    assert floor.clearance(points).min() > floor.least - 0.01


def test_a_rug_is_walked_on_and_a_beam_under_by_whoever_is_short_enough():
    things = block((-1, 1), (-1, 1), (0, 0.02), "rug"), block((-0.1, 0.1), (-1, 1), (1.6, 1.7), "beam")
    girl, man = (
        route(plan(*things, body=body), at(-3, 0), at(3, 0), SPEED, rng(), noise=0) for body in ("girl", "man")
    )
    assert np.abs(girl[:, 1]).max() < 0.1 < 1.2 < np.abs(man[:, 1]).max()
    assert plan(*things).ground(np.array([[0.5, 0], [2, 0]])) == pytest.approx((0.02, 0), abs=0.002)


def test_the_seed_decides_between_like_ways_and_without_noise_it_does_not_matter():
    def routes(noise, seeds):
        floor = plan(block((-0.4, 0.4), (-0.4, 0.4)))
        return [route(floor, at(-3, 0, EAST), at(3, 0), SPEED, rng(seed), noise=noise) for seed in seeds]

    assert {np.sign(points[len(points) // 2, 1]) for points in routes(1.0, range(8))} == {-1, 1}
    assert np.array_equal(*routes(1.0, (3, 3)))
    assert np.array_equal(*routes(0.0, (1, 2)))


@pytest.mark.parametrize(
    "track",
    [np.array([[0.0, 0]]), crossing((3, 0), (-4, 0), 5.5), crossing((0, -3.5), (0, 3.5), 6)],
    ids=["standing", "head on", "crossing"],
)
def test_other_people_are_avoided_where_they_will_be(track):
    alone, among = (route(plan(), at(-3, 0), at(3, 0), SPEED, rng(), others=others) for others in ((), [track]))
    assert nearest_meeting(alone, track) < 0.35
    assert nearest_meeting(among, track) > 0.55


def test_someone_who_will_be_gone_is_not_walked_round():
    points = route(plan(), at(-4, 0), at(3, 0), SPEED, rng(), noise=0, others=[crossing((1, 0), (1, 3), 2)])
    assert np.abs(points[:, 1]).max() < 0.05


def test_one_waits_for_someone_to_pass_but_not_for_someone_who_stays():
    points, track = np.linspace((-3, 0), (3, 0), 150), crossing((0, -3.5), (0, 3.5), 6)
    wait = wait_for(plan(), points, SPEED, [track])
    assert 0 < wait < 2.5
    assert nearest_meeting(points, track, wait) > 0.55
    assert wait_for(plan(), points, SPEED, [track + np.array([9, 0])]) == 0
    assert wait_for(plan(), points, SPEED, [track[: len(track) // 2]]) == np.inf


@pytest.mark.parametrize(
    ("door", "changes", "words"),
    [
        (0.0, {}, "the wall blocks it"),
        (0.3, {}, r"the wall blocks it at \(-1.[4-7], -?0.[01]\)"),
        (0.9, {"others": [np.array([[-1.55, 0]])]}, "someone else blocks it"),
        (0.9, {"goal": at(1.55, 0)}, "the goal, at .* is in the wall"),
        (0.9, {"goal": at(np.nan, 0)}, "finite places"),
        (0.9, {"speed": 0}, "speed above zero"),
        (0.9, {"noise": -1}, "not negative"),
        (0.9, {"steering": "horse"}, "horse.*human"),
    ],
)
def test_refusals_name_the_cause(door, changes, words):
    with pytest.raises(PiGraphError, match=words):
        route(plan(*pen(door)), **{"start": at(0, 0), "goal": at(-4, 0), "speed": SPEED, "rng": rng(), **changes})


def test_routes_in_scans_and_among_real_furniture_arrive_and_touch_nothing(data):
    for room in rooms().values():
        floor, chance = plan_of(room, builtin("man")), rng(1)
        vertices = np.vstack([t.part.mesh.vertices @ t.transform[:3, :3].T + t.transform[:3, 3] for t in room.things])
        solid = cKDTree(vertices[np.abs(vertices[:, 2] - room.floor - 0.95) < 0.75, :2])
        for steering in [*PUBLISHED] * 4:
            start, goal = errand(floor, chance)
            points = route(floor, start, goal, SPEED, chance, steering)
            assert cdist(points[[0, -1]], [start.place, goal.place]).diagonal().max() < 1e-9
            assert solid.query(points)[0].min() > floor.girth.legs - 0.03
