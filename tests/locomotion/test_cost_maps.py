from functools import cache

import numpy as np
import pytest

from pigraph import PiGraphError
from pigraph.benchmarks.cost_maps import WITHIN, errors, trials
from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.contours import bands_of, round_step
from pigraph.learning.locomotion.choosing import Leg, Plan, lead, quickest
from pigraph.learning.locomotion.cost_maps import cost_map
from pigraph.learning.locomotion.kriging import kriged
from pigraph.learning.locomotion.outlook import grid_for, outlook_from
from pigraph.learning.locomotion.synthesis import Walker
from pigraph.learning.progress import finish
from pigraph.learning.starter import gaits_of
from pigraph.tests.locomotion.floors import EAST, WEST, at, block, pen, plan, rng

AHEAD, BEHIND = np.array([2.5, 0]), np.array([-2.5, 0])


def walker(speed=1.0):
    return Walker(gaits_of(None).edited(speed=speed) if speed != 1 else gaits_of(None), builtin("man"))


@cache
def open_map(behaviour="walk", x=0.0, heading=EAST, speed=1.0):
    grid = grid_for(plan(), np.zeros((1, 2)), 3)
    return finish(cost_map(walker(speed), behaviour, plan(), at(x, 0, heading), rng(), grid, 8))


def legs(*pairs, floor=None, speed=1.0):
    own = [Leg(behaviour, np.array(place, float)) for behaviour, place in pairs]
    return Plan(walker(speed), floor or plan(), at(0, 0, EAST), own)


def test_a_map_predicts_new_runs_round_obstacles_better_than_distance_does():
    floor = plan(block((-1.5, 1.5), (-0.1, 0.1)), block((1, 2), (1.5, 2.5)))
    off = errors(trials(walker(), "run", floor, 6, rng()))
    assert np.mean(off["cost map"] <= WITHIN) > 0.8
    assert off["cost map"].mean() < off["distance / speed"].mean()


def test_it_takes_longer_to_what_is_behind_though_it_is_as_far():
    costs = open_map()
    assert costs.distance_to(AHEAD) == pytest.approx(costs.distance_to(BEHIND), abs=0.05)
    assert costs.seconds_to(BEHIND) > costs.seconds_to(AHEAD) + 0.5
    assert costs.seconds_to(np.array([0.4, 0])) < costs.seconds_to(AHEAD) / 1.5
    assert costs.seconds_to(np.array([30.0, 0])) == np.inf


def test_each_behaviour_and_each_ability_has_its_own_map():
    run, walk, sneak = (open_map(each).seconds_to(AHEAD) for each in ("run", "walk", "sneak"))
    assert run < walk < sneak
    assert np.median(open_map(speed=0.5).seconds / open_map().seconds) == pytest.approx(2, rel=0.05)


def test_the_quicker_agent_is_first_past_the_middle():
    leads = lead(open_map("run", -2.0), open_map("sneak", 2.0, WEST))
    there = leads[open_map().grid.cells_of(np.array([[-2.5, 0], [0.2, 0], [2, 0]]))]
    assert np.sign(there).tolist() == [1, 1, -1]


def test_distances_are_straight_in_the_open_and_go_round_a_wall():
    floor = plan(block((1, 1.1), (-2, 2)))
    outlook = outlook_from(floor, grid := grid_for(floor, np.zeros((1, 2)), 3), np.zeros(2))
    west = grid.places[..., 0] < 0
    assert outlook.distances[west] == pytest.approx(np.linalg.norm(grid.places[west], axis=1), abs=0.01)
    round_it = 2 * np.hypot(1, 2 + floor.least)
    assert round_it < outlook.distances[grid.cells_of(np.array([2.1, 0]))] < round_it + 0.4
    assert not outlook.reached[grid.cells_of(np.array([1.05, 0]))]


@pytest.mark.parametrize(("door", "reached"), [(0.0, False), (0.45, False), (0.9, True)])
def test_a_place_is_reached_only_through_a_door_that_a_route_can_pass(door, reached):
    floor, start = plan(*pen(door)), np.array([-3.0, 0])
    outlook = outlook_from(floor, grid_for(floor, start[None], 3), start)
    assert outlook.reached[outlook.grid.cells_of(np.array([-0.9, 0]))] == reached


def test_the_longer_plan_can_be_the_quicker_and_a_blocked_one_is_never_chosen():
    floor = plan(block((-3, -2), (-1, 1)))
    plans = [[("sneak", (5, 0))], [("run", (3, 1.5)), ("run", (5, 0))], [("run", (-2.5, 0))]]
    choice = finish(quickest([legs(*own, floor=floor) for own in plans], rng()))
    assert (choice.best, choice.seconds[2]) == (1, np.inf)
    assert choice.routes[1][-1] == pytest.approx((5, 0))
    with pytest.raises(PiGraphError, match=r"No plan.*the wall blocks"):
        finish(quickest([legs(*plans[2], floor=floor)], rng()))
    with pytest.raises(PiGraphError, match="fly"):
        finish(quickest([legs(("walk", AHEAD)), legs(("fly", AHEAD))], rng()))


@pytest.mark.parametrize(
    ("behaviour", "start", "exemplars", "words"),
    [
        ("fly", at(3, 3, 0), 8, "behaviour 'fly'"),
        ("walk", at(0.5, 0, 0), 8, "is in the wall"),
        ("walk", at(3, 3), 8, "finite heading"),
        ("walk", at(3, 3, 0), 2, "8 to 400 exemplars"),
        ("walk", at(0, 0, 0), 8, "no room to walk"),
    ],
)
def test_refusals_name_the_cause(behaviour, start, exemplars, words):
    sides, whole = ((-0.6, -0.45), (0.45, 0.6)), (-0.6, 0.6)
    cupboard = plan(*(block(side, whole) for side in sides), *(block(whole, side) for side in sides))
    with pytest.raises(PiGraphError, match=words):
        finish(cost_map(walker(), behaviour, cupboard, start, rng(), None, exemplars))


def test_kriging_finds_a_trend_and_a_wave_and_knows_its_error():
    x = np.linspace(0, 12, 200)
    true, known = 2 * x + np.sin(x), np.arange(0, 200, 6)
    noisy = true[known] + rng().normal(0, 0.1, len(known))
    spread, unseen = kriged(np.c_[np.ones(200), x], [x[:, None]], known, noisy)
    assert np.abs(spread - true).max() < 0.25
    assert 0.07 < (unseen - noisy).std() < 0.2


def test_the_bands_of_a_cone_are_rings_and_what_is_unknown_is_a_hole():
    places = np.moveaxis(np.mgrid[-3:3.01:0.1, -3:3.01:0.1], 0, -1)
    values = np.where(places[..., 0] > 2.55, np.nan, np.linalg.norm(places, axis=-1))
    bands = bands_of(places, values, np.array([1.0, 2.0]))
    areas = np.bincount(bands.numbers, np.linalg.det(bands.triangles[:, 1:] - bands.triangles[:, :1]) / 2)
    assert areas == pytest.approx([np.pi, 3 * np.pi, 33 - 4 * np.pi], rel=0.01)
    assert np.linalg.norm(bands.lines[1], axis=-1) == pytest.approx(2, abs=0.01)
    assert [round_step(span, 10) for span in (10, 11, 0.4)] == [1, 2, 0.05]
