"""From a text with gestures to a Take, without Blender."""

import json
from dataclasses import replace

import numpy as np
import pytest

from pigraph.learning.arrays import unit
from pigraph.learning.beat import Beat
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Room
from pigraph.learning.gestures.library import gestures_of
from pigraph.learning.language.parsing import itineraries
from pigraph.learning.locomotion.stance import Stance, stance_of
from pigraph.learning.pigraphs.spots import middle_of
from pigraph.learning.progress import finish
from pigraph.learning.starter import starter_model
from pigraph.learning.story.animation import animating
from pigraph.learning.story.casting import Actor
from pigraph.learning.story.phrasing import signs_of
from pigraph.tests.staged import piece

FPS = 24


def story(text, *things, starts=(), model=None):
    people = itineraries(text, signs=signs_of(gestures_of(model)))
    names = {person.key: f"Actor {number}" for number, person in enumerate(people)}
    places = [Stance(np.array(start[:2], float), start[2]) for start in starts] + [None] * len(people)
    cast = [
        Actor(Beat(p.key, names[p.key], (), n), builtin("woman"), p.among(names), places[n])
        for n, p in enumerate(people)
    ]
    return finish(animating(cast, Room(things), model, Catalog(), FPS))


def path(performance, joint):
    return performance.motion.joints(performance.character.skeleton)[0][:, INDEX[joint]]


def aim(performance, point):
    """The degrees by which the better forefinger misses it, at each frame."""
    lines = [[path(performance, f"index_0{n}_{side}") for n in (1, 3)] for side in "lr"]
    cosines = [(unit(tip - knuckle) * unit(point - tip)).sum(axis=1) for knuckle, tip in lines]
    return np.degrees(np.arccos(np.max(cosines, axis=0)))


def raised(performance, side="r"):
    return path(performance, f"hand_{side}")[:, 2] > path(performance, f"upperarm_{side}")[:, 2]


def swings(performance):
    """How often the raised right hand goes outwards and turns back, for someone who faces -Y."""
    steps = np.diff(path(performance, "hand_r")[raised(performance), 0])
    steps = steps[np.abs(steps) > 2e-3]
    return int(((steps[:-1] < 0) & (steps[1:] > 0)).sum())


def test_three_missing_things_are_added_in_view_and_pointed_at_in_turn():
    (she,) = story("She points at the couch, the table and the lamp").take.performances
    assert [each.part.category for each in she.added] == ["couch", "table", "floorlamp"]
    frames = [aim(she, middle_of(thing)).argmin() for thing in she.added]
    assert frames == sorted(set(frames))
    for thing, frame in zip(she.added, frames, strict=True):
        assert aim(she, middle_of(thing))[frame] < 4
        assert np.linalg.norm(she.eyeline - middle_of(thing), axis=1).min() < 0.02
    assert np.ptp(she.motion.root[:, :2], axis=0).max() < 0.08


def test_someone_who_stands_turns_to_what_is_behind_and_someone_who_sits_stays_seated():
    table = piece("table", at=(0.5, 3, 0))
    (she,) = story("She points at the table", table, starts=[(0, 0, 0.0)]).take.performances
    assert aim(she, middle_of(table)).min() < 4
    assert np.cos(stance_of(she.motion).heading) < -0.8
    take = story("She sits on the couch and points at the table", piece("couch", at=(0.5, 0, 0)), table).take
    assert np.ptp(take.performances[0].motion.root, axis=0).max() < 0.02
    assert any("'point'" in line and "turn round" in line for line in take.report)


def test_the_count_the_time_the_pace_and_the_hand_show():
    twice, often, long, slow, left = (
        story(f"She waves {how}", starts=[(0, 0, 0.0)]).take.performances[0]
        for how in ("twice", "four times", "for five seconds", "twice, slowly", "with her left hand")
    )
    assert swings(often) - swings(twice) == 2
    assert swings(long) > swings(often) + 3
    assert 5 < raised(long).sum() / FPS < 5.8
    assert swings(slow) == swings(twice)
    assert raised(slow).sum() > raised(twice).sum() + 3
    assert raised(left, "l").any()
    assert not raised(left).any()


def test_a_wave_on_the_way_leaves_the_walk_as_it_is():
    table, start = piece("table", at=(0, -5, 0)), [(0, 0, 0.0)]
    plain, waving = (
        story(text, table, starts=start).take.performances[0] for text in ("walk-table", "walk-table+wave")
    )
    walking = np.flatnonzero(np.linalg.norm(np.diff(plain.motion.root, axis=0), axis=1) * FPS > 0.6)
    assert np.abs(path(plain, "foot_l")[walking] - path(waving, "foot_l")[walking]).max() < 0.03
    assert raised(waving)[walking].mean() > 0.4


def test_the_face_of_someone_who_walks_is_followed_and_a_reply_waits():
    table, starts = piece("table", at=(3, -3, 0)), [(0, 0, 0.0), (-2, -3, np.pi / 2)]
    she, he = story("point-@2:3s | walk-table", table, starts=starts).take.performances
    on = aim(she, path(he, "head") + np.array([0, 0, 0.05])) < 6
    assert np.ptp(he.motion.root[on, 0]) > 1.5
    she, he = story("She waves at him. He waves back.", starts=[(0, 0, 0.0), (-1, -2, 2.7)]).take.performances
    assert np.flatnonzero(raised(she)).max() < np.flatnonzero(raised(he)).min()
    frame = int(np.median(np.flatnonzero(raised(she))))
    face = -she.motion.joints(she.character.skeleton)[1][frame, INDEX["head"], :, 1]
    assert face @ unit(path(he, "head")[frame] - path(she, "head")[frame]) > np.cos(np.radians(12))


def test_a_phone_stays_at_the_ear_while_the_free_hand_points():
    (she,) = story("She talks on the phone, then points at the table").take.performances
    (joint,), table = she.held.values(), she.added[0]
    turns = she.motion.joints(she.character.skeleton)[1][:, INDEX["head"]]
    at_head = np.einsum("tij,ti->tj", turns, path(she, joint) - path(she, "head"))
    assert np.ptp(at_head, axis=0).max() < 0.025
    assert aim(she, middle_of(table)).min() < 4


def test_with_both_hands_full_the_report_says_so_and_the_rest_plays():
    take, (starts,) = story("grasp-cup+grasp-bottle > wave > nod*3")
    assert any("no free hand for 'wave'" in line for line in take.report)
    assert starts[2] - starts[1] < 0.2
    assert len(take.performances[0].motion) / FPS - starts[2] > 1.5


@pytest.mark.parametrize("text", ["She salutes.", "She pays her respects."])
def test_a_models_own_gesture_is_played(text):
    segment = {"path": {"end": [0.25, 0.2, 0.25], "hold": 0.5}}
    schema = {"format": "pigraph-gesture", "version": 1, "words": ["pay respects"], "segments": [segment]}
    model = replace(starter_model(), gestures={"salute": json.dumps(schema)})
    assert raised(story(text, model=model).take.performances[0]).sum() > FPS / 2
