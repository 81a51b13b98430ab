"""From a text to a Take, without Blender."""

import numpy as np
import pytest

from pigraph.learning.beat import Beat
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX, named
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scenery import Scenery
from pigraph.learning.language.parsing import itineraries
from pigraph.learning.locomotion.joining import cut
from pigraph.learning.locomotion.stance import Stance, stance_of
from pigraph.learning.locomotion.stepping import standing
from pigraph.learning.progress import finish
from pigraph.learning.settling.waiting import blinks, waited
from pigraph.learning.story.animation import animating
from pigraph.learning.story.casting import Actor
from pigraph.learning.story.cutting import chair_tracks
from pigraph.learning.story.reel import Reel
from pigraph.learning.take import Track
from pigraph.tests.staged import piece

FPS = 24


def story(text, *things, seed=0, starts=(), body="woman", **options):
    people = itineraries(text)
    names = {person.key: f"Actor {number}" for number, person in enumerate(people)}
    places = [Stance(np.array(place, float), np.nan) for place in starts] + [None] * len(people)
    cast = [
        Actor(Beat(p.key, names[p.key], (), seed + n), builtin(body), p.among(names), places[n], **options)
        for n, p in enumerate(people)
    ]
    return finish(animating(cast, Room(things), None, Catalog(), FPS))


def joints_of(performance):
    return performance.motion.joints(performance.character.skeleton)[0]


def jolt(performance):
    return np.linalg.norm(np.diff(joints_of(performance)[:, :22], 2, axis=0), axis=2).max() * FPS**2


def deepest(performance, *things):
    """Of the skin above the shoes, in every fourth frame."""
    positions, turns = performance.motion.joints(performance.character.skeleton)
    skin = np.vstack(
        [performance.character.surface(*pose).vertices[::9] for pose in zip(positions[::4], turns[::4], strict=True)]
    )
    return -Scenery(Room(things)).touch(skin[skin[:, 2] > 0.1], 0.1).distance.min()


def test_she_walks_round_the_furniture_sits_gets_up_and_runs_on():
    couch, low, table = piece("couch"), piece("coffeetable", at=(0, -1.5, 0)), piece("table", at=(5, -2, 0))
    text = "She walks to the couch, sits down, then gets up and runs to the table"
    take, (starts,) = story(text, couch, low, table, starts=[(0, -4)])
    (she,) = take.performances
    hips, seated = she.motion.root, round(starts[1] * FPS)
    assert not she.added
    assert np.allclose(hips[0, :2], (0, -4), atol=1e-3)
    assert hips[seated, 2] < hips[0, 2] - 0.2
    assert abs(hips[seated, 1]) < 0.5
    assert np.linalg.norm(hips[-1, :2] - (5, -2)) < 1.4
    assert np.linalg.norm(np.diff(hips[seated:], axis=0), axis=1).max() * FPS > 2
    assert jolt(she) < 150
    assert deepest(she, low, table) < 0.01
    assert deepest(she, couch) < 0.05
    assert any("bent and stretched" in line for line in take.report)


def test_what_is_missing_is_added_some_way_apart_and_a_prop_is_brought_along():
    take = story("walk-couch > sit-couch+read-book > walk-table").take
    (she,) = take.performances
    things = {each.part.category: each for each in she.added}
    assert set(things) == {"couch", "book", "table"}
    assert np.linalg.norm(things["couch"].transform[:3, 3] - things["table"].transform[:3, 3]) > 3
    (joint,) = she.held.values()
    assert np.linalg.norm(things["book"].transform[:3, 3] - joints_of(she)[0, INDEX[joint]]) < 0.3


def test_a_chair_at_a_desk_is_entered_and_ends_where_it_stood():
    chair, desk = piece("chair"), piece("desk", at=(0, -0.55, 0), heading=np.pi)
    take = story("walk > sit-chair", chair, desk, starts=[(2.5, 2)]).take
    assert deepest(take.performances[0], desk) < 0.02
    assert np.linalg.norm(take.performances[0].motion.root[-1, :2]) < 0.3
    for track in take.tracks:
        assert np.allclose(track.transforms[[0, -1]], chair.transform)
        assert track.transforms[:, 1, 3].max() > 0.1


def test_a_chair_moves_for_each_of_its_sitters_whoever_comes_first_in_the_cast():
    chair = piece("chair")
    out = np.tile(chair.transform, (11, 1, 1))
    out[:, 1, 3] = 0.4 * np.sin(np.linspace(0, np.pi, 11))
    still = cut(standing(builtin("man"), Stance(np.zeros(2), 0.0)), np.zeros(60, int))
    reels = [Reel(None, [], [still], tracks=[(first, Track(chair.part.name, out))]) for first in (40, 10)]
    (track,) = chair_tracks(reels, Room((chair,)), len(still))
    assert track.transforms[[0, 15, 30, 45, 59], 1, 3] == pytest.approx([0, 0.4, 0, 0.4, 0])


def test_from_sitting_to_lying_they_stay_on_the_bed():
    (she,) = story("She sits on the bed and then lies down", piece("bed"), seed=2).take.performances
    heads = joints_of(she)[:, INDEX["head"], 2]
    assert heads[-1] < heads[0] - 0.3
    assert heads.max() < heads[0] + 0.25


def test_two_people_pass_each_other_and_one_waits_for_a_cue():
    table, couch = piece("table", at=(3.5, 0, 0)), piece("couch", at=(-3.5, 0, 0), heading=np.pi / 2)
    text = "Ann walks to the table. Bob walks to the couch. Then Ann walks to Bob."
    take, starts = story(text, table, couch, starts=[(-2, 0), (2, 0)])
    ann, bob = (each.motion.root[:, :2] for each in take.performances)
    gaps = np.linalg.norm(ann - bob, axis=1)
    assert gaps.min() > 0.5
    assert gaps[-1] < 1.4
    assert np.linalg.norm(bob[round(starts[0][1] * FPS)] - bob[-1]) < 0.06


def test_a_drawn_curve_is_followed_and_one_through_a_table_is_refused():
    x = np.linspace(0, 6, 80)
    curve = np.column_stack([x, 0.7 * np.sin(x)])
    places = story("walk", curve=curve).take.performances[0].motion.root[:, :2]
    assert np.linalg.norm(curve[:, None] - places, axis=2).min(axis=1).max() < 0.12
    with pytest.raises(PiGraphError, match="The curve runs into the table"):
        story("walk", piece("table", at=(3, 0, 0)), curve=curve)


def test_routes_vary_with_the_seed_and_one_seed_gives_one_result():
    table, goal = piece("table", at=(3, 0, 0)), Stance(np.array([6.0, 0]), 1.0)
    one, same, other = (
        story("walk", table, seed=seed, starts=[(0, 0)], goal=goal).take.performances[0].motion for seed in (0, 0, 1)
    )
    assert np.array_equal(one.root, same.root)
    assert np.linalg.norm(one.root[:, None] - other.root, axis=2).min(axis=1).max() > 0.03
    assert stance_of(other).heading == pytest.approx(1, abs=0.02)


def test_a_step_back_stops_at_what_is_behind():
    table = piece("table", at=(0, 1.3, 0))
    (he,) = story("He walks backwards three metres", table, starts=[(0, 0)]).take.performances
    assert 0.2 < he.motion.root[-1, 1] < 1
    assert deepest(he, table) < 0.005


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("walk-table", {"goal": Stance(np.zeros(2), 0.0)}, "no walk left"),
        ("sit-couch", {"curve": np.eye(2)}, "goes nowhere"),
        ("walk", {"speed": 9}, "speed 9"),
        ("walk", {"steering": "drunk"}, "drunk"),
        ("walk", {"starts": [(0, 0)]}, r"start.*table"),
    ],
)
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(PiGraphError, match=cause):
        story(text, piece("table"), **options)


def test_someone_who_waits_breathes_shifts_and_blinks_with_their_feet_still():
    man, rng = builtin("man"), np.random.default_rng(0)
    positions = waited(man, standing(man, Stance(np.zeros(2), 0.0)), 12, rng).joints(man.skeleton)[0]
    ranges = np.ptp(positions, axis=0).max(axis=1)
    assert ranges[named("foot", "ball")].max() < 1e-3
    assert 0.01 < ranges[INDEX["head"]] < 0.12
    closed = blinks(60 * FPS, FPS, rng)
    assert 10 <= np.isclose(closed, 1).sum() <= 30
    assert closed[0] == closed[-1] == 0


@pytest.mark.parametrize(("words", "sinks"), [("sits down", True), ("sits", False)])
def test_someone_who_sits_down_and_does_more_starts_on_their_feet(words, sinks):
    ann, _ = story(f"Ann {words} and reads a book. Ben waits.", piece("chair")).take.performances
    assert (ann.motion.root[0, 2] - ann.motion.root[-1, 2] > 0.2) == sinks
