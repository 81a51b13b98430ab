import math
from dataclasses import replace

import numpy as np
import pytest

from pigraph.benchmarks.plots import checked, scene
from pigraph.learning.action_plots.events import history_of
from pigraph.learning.action_plots.files import steps_from_text
from pigraph.learning.action_plots.generation import generate
from pigraph.learning.action_plots.placing import position_heat
from pigraph.learning.action_plots.plot import Plot
from pigraph.learning.action_plots.reactions import AT_HAND, HOME, SUMMON, TO_POUR, reaction
from pigraph.learning.action_plots.robot import TOP_SPEED, drive
from pigraph.learning.action_plots.room import cell_of
from pigraph.learning.action_plots.rules import played
from pigraph.learning.errors import PiGraphError
from pigraph.learning.starter import starter_plots

FAR, BOTTLE = (-0.45, 0.42), (0.35, 0.3)


def setting(cup=FAR, cupfuls=3):
    (bottle, robot, book, phone), table = scene("bottle cup book phone")
    things = replace(bottle, position=BOTTLE, state=cupfuls), replace(robot, position=cup)
    return (*things, replace(book, position=(0.1, 0.5)), replace(phone, position=(0.5, 0.1))), table


def reacts(text, **options):
    (items, table), steps = setting(**options), steps_from_text(text)
    forecast = starter_plots().start().then(history_of(Plot(items, steps)))
    return reaction(forecast, played(items, steps), table, "cup", steps[-1])


def test_it_comes_to_a_hand_that_will_take_it():
    found = reacts("move hand; move bottle; pour bottle cup; move bottle; move hand")
    assert found.kind == SUMMON
    assert math.dist(found.step.position, AT_HAND) < 0.05


def test_it_stays_put_while_the_hand_has_a_book():
    assert reacts("move hand; move bottle; pour bottle cup; move bottle; move hand; move book") is None
    assert reacts("pour bottle cup; move hand; open book; read book") is None


def test_it_comes_to_a_full_bottle_that_is_picked_up():
    found = reacts("move hand; move bottle")
    assert found.kind == TO_POUR
    assert math.dist(found.step.position, BOTTLE) < 0.25


def test_it_stays_put_for_an_empty_bottle():
    assert reacts("move hand; move bottle", cupfuls=0) is None


def test_it_returns_home_from_an_unlikely_place_and_then_stays():
    found, (items, table) = reacts("move hand; idle"), setting()
    heat = position_heat(starter_plots(), items, table, "cup")
    assert found.kind == HOME
    assert heat[cell_of(table, found.step.position)] > 4 * heat[cell_of(table, FAR)]
    assert reacts("move hand; idle", cup=found.step.position) is None


@pytest.mark.parametrize("heading", [0.0, 0.7, -2.5])
def test_it_rolls_round_an_obstacle_without_sliding_and_parks(heading):
    (cup, bowl), table = scene("cup bowl")
    items = replace(cup, position=(-0.3, 0.3), heading=heading), replace(bowl, position=(0.0, 0.3))
    track = drive(items, table, "cup", (0.3, 0.32), 100)
    np.testing.assert_allclose(track[[0, -1], :2], [(-0.3, 0.3), (0.3, 0.32)], atol=1e-6)
    np.testing.assert_allclose(np.cos(track[[0, -1], 2] - heading), 1)
    assert np.linalg.norm(np.maximum(np.abs(track[:, :2] - (0, 0.3)) - 0.1, 0), axis=1).min() > 0.06
    velocity = np.diff(track[:, :2], axis=0) * 100
    assert np.linalg.norm(velocity, axis=1).max() < TOP_SPEED * 1.01
    assert (
        np.abs(velocity[:, 0] * np.cos(track[1:, 2]) + velocity[:, 1] * np.sin(track[1:, 2])).max() < 0.02 * TOP_SPEED
    )


def test_a_goal_that_is_walled_off_is_refused():
    (cup,), table = scene("cup", [[[-0.05, 0], [0.05, 1]]])
    with pytest.raises(PiGraphError, match="cup has no way"):
        drive((replace(cup, position=(-0.3, 0.3)),), table, "cup", (0.3, 0.3), 24)


def test_generated_plots_have_drives_that_last_as_long_as_the_simulation():
    items, table = setting()
    plot = generate(starter_plots(), items, table, np.random.default_rng(0), 30, robot="cup")
    assert (len(plot.steps), checked(plot, table)) == (30, [])
    at, step = next((at, step) for at, step in enumerate(plot.steps) if step.action == "drive")
    frames = len(drive(played(items, plot.steps[:at]), table, "cup", step.position, 24))
    assert step.duration * 24 == pytest.approx(frames - 1, abs=1)
    with pytest.raises(PiGraphError, match="robot cannot be book"):
        generate(starter_plots(), items, table, np.random.default_rng(0), 5, robot="book")
