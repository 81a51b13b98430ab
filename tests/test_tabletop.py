"""Plots performed without Blender, and measured on the joints and the tracks."""

import math
from dataclasses import replace
from functools import cache
from itertools import takewhile

import numpy as np
import pytest

from pigraph.learning.action_plots.files import steps_from_text
from pigraph.learning.action_plots.plot import Item, Plot, Step
from pigraph.learning.action_plots.rules import phrases_of
from pigraph.learning.beat import Beat
from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.transforms import to_local, upright
from pigraph.learning.manipulation.order import Order
from pigraph.learning.progress import finish
from pigraph.learning.tabletop import PLACED, PLANNED, playing
from pigraph.tests.staged import piece


def play(*arguments):
    return finish(playing(*arguments))


@cache
def played(text, items=(), seed=1, **options):
    plot = Plot(items, steps_from_text(text) if isinstance(text, str) else text) if text else None
    return play(Order(Beat("b", "P", (), seed), plot, **options), builtin("woman"), Room(), None, Catalog())


def frames_of(result, joint):
    performance = result.take.performances[0]
    positions, turns = performance.motion.joints(performance.character.skeleton)
    frames = np.tile(np.eye(4), (len(positions), 1, 1))
    frames[:, :3, :3], frames[:, :3, 3] = turns[:, joints.INDEX[joint]], positions[:, joints.INDEX[joint]]
    return np.linalg.inv(result.frame) @ frames


def track(result, name):
    found = next(each for each in result.take.tracks if each.name == name)
    return found.transforms if found.parent else np.linalg.inv(result.frame) @ found.transforms


def tilt(frames):
    return np.degrees(np.arccos(frames[:, 2, 2].clip(-1, 1)))


def test_the_bottle_pours_over_the_cup_and_the_cup_meets_the_lips_and_neither_slips():
    result = played("pour bottle cup; drink cup", hand="left")
    bottle, cup, hand = track(result, "bottle"), track(result, "cup"), frames_of(result, "hand_l")
    height = next(p for p in result.take.performances[0].added if p.part.name == "bottle").part.mesh.bounds[1, 2]
    pouring, sipping = tilt(bottle).argmax(), tilt(cup).argmax()
    assert tilt(bottle)[pouring] > 85
    assert np.hypot(*(bottle[pouring] @ (0, 0, height, 1) - cup[pouring, :, 3])[:2]) < 0.025
    assert tilt(cup)[sipping] > 35
    assert (
        np.linalg.norm(cup[sipping] @ (0, 0, 0.09, 1) - frames_of(result, "head")[sipping] @ (0, -0.1, -0.03, 1)) < 0.06
    )
    for thing in (bottle, cup):
        aloft = thing[:, 2, 3] > 0.002
        assert np.ptp(np.linalg.inv(hand[aloft]) @ thing[aloft], axis=0).max() < 1e-3
        np.testing.assert_allclose(thing[-1], thing[0], atol=1e-6)
    assert np.ptp(frames_of(result, "hand_r"), axis=0).max() < 1e-3
    assert np.ptp(frames_of(result, "foot_r")[:, :3, 3], axis=0).max() < 0.005
    assert not [line for line in result.take.report if "Doubtful" in line]


def test_a_cup_is_carried_clear_of_a_bottle_between_its_places():
    items = (Item("cup", "cup", 0, (0.24, 0.3)), Item("bottle", "bottle", 3, (0.05, 0.3)))
    result = played((Step("move", ("cup",), position=(-0.14, 0.3)),), items)
    cup = track(result, "cup")[:, :3, 3]
    np.testing.assert_allclose(cup[-1], (-0.14, 0.3, 0), atol=1e-3)
    assert ((np.hypot(*(cup[:, :2] - (0.05, 0.3)).T) > 0.07) | (cup[:, 2] > 0.2)).all()


def test_a_book_opens_and_both_hands_raise_it():
    result = played("open book; read book")
    book, cover = track(result, "book"), track(result, "book cover")
    assert tilt(cover)[[0, -1]] == pytest.approx([0, 180], abs=1)
    raised = tilt(book).argmax()
    assert tilt(book)[raised] > 10
    left, right = (to_local(book[raised], frames_of(result, f"middle_03_{side}")[raised, :3, 3]) for side in "lr")
    assert (left[0], right[0]) == pytest.approx((-0.22, 0.08), abs=0.04)


def test_each_step_is_done_by_the_hand_that_it_names_and_a_jug_drains():
    items = (Item("jug", "jug", 2, (0.12, 0.38)), Item("cup", "cup", 0, (-0.05, 0.24)))
    result = played((Step("pour", ("jug", "cup"), hand="right"), Step("move", ("jug",), hand="left")), items)
    left = frames_of(result, "hand_l")[:, :3, 3]
    assert np.ptp(left[: result.starts[1]], axis=0).max() < 1e-3 < 0.1 < np.ptp(left, axis=0).max()
    liquid = next(each.morph for each in result.take.tracks if each.parent == "jug" and each.morph)
    assert liquid.shapes[-1, :, 2].max() < liquid.shapes[0, :, 2].max() - 0.01


def test_fruit_lies_in_the_bowl_and_goes_with_it():
    result = played("move-in orange bowl; move bowl")
    bowl = track(result, "bowl")
    orange = (np.linalg.inv(bowl) @ track(result, "orange"))[result.starts[1] :, :3, 3]
    assert np.linalg.norm(bowl[-1] - bowl[0]) > 0.05
    assert np.ptp(orange, axis=0).max() < 1e-6
    assert np.hypot(*orange[0, :2]) < 0.08
    assert 0 < orange[0, 2] < 0.04


@pytest.mark.parametrize(
    ("text", "piece"), [("open microwave", "microwave door"), ("turn-on lightswitch", "lightswitch rocker")]
)
def test_someone_who_stands_works_a_fixture(text, piece):
    result = played(text)
    assert np.abs(track(result, piece)[-1] - track(result, piece)[0]).max() > 0.1
    assert frames_of(result, "pelvis")[0, 2, 3] - frames_of(result, "foot_l")[0, 2, 3] > 0.7
    assert max(np.ptp(frames_of(result, f"hand_{side}")[:, 2, 3]) for side in "lr") > 0.15


def test_a_generated_plot_has_a_start_for_each_step_and_can_be_played_again():
    result = played("", steps=6)
    assert len(result.starts) == len(result.plot.steps) == 6
    assert (np.diff(result.starts) > 0).all()
    again = play(Order(Beat("b", "P", (), 1), result.plot), builtin("woman"), Room(), None, Catalog())
    assert again.plot == result.plot


def test_the_rooms_crowded_table_and_its_cup_are_used_and_no_second_table_is_added():
    table, chair = piece("desk"), piece("chair", "slat_back")
    (_, front, _), (_, _, top) = table.part.mesh.bounds
    chair = replace(chair, transform=upright(np.array([0, front - 0.1, 0]), np.pi))
    spots = {"cup": (0.1, 0.24), "desklamp": (-0.42, 0.36), "keyboard": (-0.2, 0.28)}
    things = [replace(piece(n, at=(x, front + y, top)), support=table.part.name) for n, (x, y) in spots.items()]
    order = Order(Beat("b", "P", (), 0), Plot((), steps_from_text("turn cup")))
    take = play(order, builtin("woman"), Room((table, chair, *things)), None, Catalog()).take
    assert not [added for added in take.performances[0].added if added.part.category]
    assert [each.name for each in take.tracks] == [things[0].part.name]
    np.testing.assert_allclose(take.tracks[0].transforms[0, :3, 3], things[0].transform[:3, 3], atol=0.02)


@pytest.mark.parametrize(
    ("text", "items", "cause"),
    [
        ("idle; drink cup", (Item("cup", "cup"),), r"Step 2 \(drink cup\): .*empty"),
        ("turn cup", (Item("cup", "cup", 0, (0.1, 0.68)),), r"Step 1 \(turn cup\): it is \d+ cm out of reach"),
        ("turn-on lightswitch; turn-on lightswitch2", (), "not within reach of one place"),
        ("turn-on lightswitch; turn cup", (), "not within reach of one place"),
    ],
)
def test_what_cannot_be_performed_is_refused_with_the_step_and_the_reason(text, items, cause):
    with pytest.raises(PiGraphError, match=cause):
        played(text, items)


def test_a_book_is_read_with_the_fingers_behind_it_and_one_hand_always_keeps_its_hold():
    result = played("open book; read book")
    book = track(result, "book")
    up = np.flatnonzero(tilt(book) > tilt(book).max() - 0.01)
    for side in "lr":
        own = np.linalg.inv(book[up[len(up) // 2]])
        assert (own @ frames_of(result, f"middle_03_{side}")[up[len(up) // 2]])[2, 3] < 0
        assert (own @ frames_of(result, f"thumb_03_{side}")[up[len(up) // 2]])[2, 3] > 0
    aloft = book[:, 2, 3] > 0.002
    grips = np.array([np.linalg.inv(frames_of(result, f"hand_{side}")[aloft]) @ book[aloft] for side in "lr"])
    assert np.abs(np.diff(grips, axis=1)).max(axis=(2, 3)).min(axis=0).max() < 1e-4


def test_a_laptop_with_a_free_way_is_slid_and_not_lifted():
    result = played((Step("move", ("laptop",), position=(-0.06, 0.26)),), (Item("laptop", "laptop", 0, (0.06, 0.2)),))
    laptop = track(result, "laptop")[:, :3, 3]
    assert np.ptp(laptop[:, 0]) > 0.1
    assert laptop[:, 2].max() < 1e-4


def test_the_hand_goes_for_the_bottle_while_the_robot_cup_is_still_driving():
    items = (Item("cup", "cup", 0, (-0.35, 0.35)), Item("bottle", "bottle", 3, (0.3, 0.25)))
    result = played((Step("drive", ("cup",), position=(0.05, 0.2)), Step("pour", ("bottle", "cup"))), items)
    cup, hand = (np.diff(each[:, :3, 3], axis=0) for each in (track(result, "cup"), frames_of(result, "hand_r")))
    drives, reaches = (np.linalg.norm(each, axis=1) > 1e-3 for each in (cup, hand))
    assert (drives & reaches).sum() > 8
    assert np.linalg.norm(cup, axis=1).max() < 0.015
    assert not drives[tilt(track(result, "bottle"))[1:] > 70].any()


def test_the_robot_cup_starts_away_from_the_hand_and_is_seen_to_come():
    plot = played("", steps=9, robot=True).plot
    start = next(item.position for item in plot.items if item.name == "cup")
    assert max((math.dist(start, step.position) for step in plot.steps if step.action == "drive"), default=0) > 0.1


def test_progress_names_each_phrase_before_it_is_planned():
    steps = steps_from_text("turn cup; idle; turn-on phone; use phone; idle")
    work = playing(Order(Beat("b", "P", (), 1), Plot((), steps)), builtin("woman"), Room(), None, Catalog())
    told = [each for each in takewhile(lambda each: each.share < PLANNED, work) if each.doing.startswith("Step")]
    assert [each.doing for each in told] == [f"Step {number} of 5" for number in (1, 2, 3, 5)]
    assert len(told) == len(phrases_of(steps))
    assert (told[0].share, (np.diff([each.share for each in told]) > 0).all()) == (PLACED, True)


def test_a_sip_leaves_the_cup_full_and_an_emptied_one_is_stacked_by_its_rim():
    result = played("sip cup; drink cup; stack cup cup2", seed=0)
    cup, (_, drinks, stacks) = track(result, "cup"), result.starts
    assert 30 < tilt(cup[:drinks]).max() < tilt(cup[drinks:stacks]).max() - 10
    assert [step.states[0] for step in result.plot.steps] == [1, 0, 0]
    assert np.hypot(*(cup - track(result, "cup2"))[-1, :2, 3]) < 0.005


def test_a_cup_goes_straight_into_another_and_straight_out():
    result = played("stack cup cup2; move cup", seed=0)
    apart = (track(result, "cup") - track(result, "cup2"))[:, :3, 3]
    aside, above = np.hypot(*apart[:, :2].T), apart[:, 2]
    seated = above[aside < 0.001].min()
    assert aside[(aside < 0.03) & (above < seated + 0.03)].max() < 0.001


def test_a_child_whose_forearms_lie_on_the_table_can_lift_them():
    order = Order(
        Beat("tabletop", "P", (), 11), Plot((Item("cup", "cup", 0, (0.1, 0.13)),), steps_from_text("turn cup"))
    )
    cup = track(play(order, builtin("girl"), Room(), None, Catalog()), "cup")
    assert np.degrees(np.arccos(cup[0, :, 0] @ cup[-1, :, 0])) == pytest.approx(40, abs=1)
