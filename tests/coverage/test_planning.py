"""Synthetic scenes: built-in bodies that stand or glide in a box of walls."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh

from pigraph.learning.beat import Beat
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import COUNT, INDEX
from pigraph.learning.body.motion import Motion
from pigraph.learning.coverage.planning import covering
from pigraph.learning.coverage.shots import Moment, Shot
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.transforms import to_local, upright
from pigraph.learning.progress import finish
from pigraph.learning.screenplay.script import Framing
from pigraph.learning.take import Performance, Take

FPS, BEAT, FRAMES = 10, 30, 300
WIDE = 16 / 9


def block(name, size, place):
    solid = trimesh.creation.box(size)
    return Placed(Part(name, Mesh(np.array(solid.vertices), np.array(solid.faces))), upright(np.array(place), 0))


def walled(x=3.0, y=2.5):
    sides = [block(f"x{s}", (0.1, 2 * y, 3), (s * (x + 0.05), 0, 1.5)) for s in (-1, 1)]
    sides += [block(f"y{s}", (2 * x, 0.1, 3), (0, s * (y + 0.05), 1.5)) for s in (-1, 1)]
    return Room((*sides, block("floor", (2 * x, 2 * y, 0.1), (0, 0, -0.05))))


def person(name, body, place, heading, to=None):
    character, rotations = builtin(body), np.tile((1.0, 0, 0, 0), (FRAMES, COUNT, 1))
    rotations[:, 0] = np.cos(heading / 2), 0, 0, np.sin(heading / 2)
    path = np.array(place) + np.minimum(np.arange(FRAMES) / BEAT, 1)[:, None] * (np.array(to or place) - place)
    root = np.c_[path, np.full(FRAMES, character.skeleton.heads[0, 2])]
    return Performance(Beat(name, name, ()), character, Motion(root, rotations, FPS))


@cache
def couple():
    return Take((person("A", "woman", (-0.7, 0), np.pi / 2), person("B", "man", (0.7, 0), -np.pi / 2)))


def talk(speakers="ABABAB", **framings):
    return [
        Moment(f"m{n}", n * BEAT, n * BEAT + 15, (n + 1) * BEAT - 1, who, "AB"[who == "A"], (), "speech", framing)
        for n, who in enumerate(speakers)
        for framing in [framings.get(f"m{n}")]
    ]


def cover(moments, take=None, room=None, aspect=WIDE, **options):
    return finish(covering(moments, take or couple(), room or walled(), aspect, FPS, **options))


def head(take, name, frame=0):
    (own,) = (each for each in take.performances if each.beat.actor == name)
    return own.motion.joints(own.character.skeleton)[0][frame, INDEX["head"]] + (0, 0, 0.05)


def on_screen(shot, point, aspect=WIDE):
    x, y, z = to_local(shot.transform, point)
    return np.array([x, y * aspect]) / -z * shot.lens / 18 if z < 0 else np.full(2, np.inf)


def shot_of(shots, name):
    return next(shot for shot in shots if name in shot.moments)


@pytest.mark.parametrize("aspect", [9 / 16, 4 / 3, WIDE, 2.39])
def test_a_dialogue_is_covered_by_the_rules(aspect):
    moments = talk()
    shots = cover(moments, aspect=aspect)
    assert [name for shot in shots for name in shot.moments] == [moment.id for moment in moments]
    assert (shots[0].first, shots[0].size) == (0, "wide")
    assert {shot.size for shot in shots[1:]} <= {"over", "close"}
    assert len({np.sign(shot.transform[1, 3]) for shot in shots}) == 1, "one side of the line"
    assert len({shot.transform.tobytes() for shot in shots}) == 3, "a master and two set-ups that are gone back to"
    for shot in shots:
        assert 18 <= shot.lens <= 135 and not shot.doubt
        assert abs(shot.transform[2, 0]) < 1e-9, "level"
        assert (np.abs(shot.transform[:2, 3]) < (2.85, 2.35)).all()
    for moment in moments[1:]:
        shot = shot_of(shots, moment.id)
        x, y = on_screen(shot, head(couple(), moment.subject), aspect)
        other = on_screen(shot, head(couple(), moment.partner), aspect)[0]
        assert shot.first <= moment.height and 0.1 < y < 0.6 and abs(x) < 0.7
        assert x * np.sign(other - x) < 0.05 or np.isinf(other), "room to look into"
        assert (shot.transform[0, 3] > -0.7) if moment.subject == "A" else (shot.transform[0, 3] < 0.7), "the face"


def test_directions_are_obeyed_until_they_stop_making_sense():
    shots = cover(talk("AABABA", m0=Framing("close", "A"), m3=Framing("wide"), m5=Framing("over", "A", "B")))
    assert [shot_of(shots, f"m{n}").size for n in (0, 1, 3, 4, 5)] == ["close", "close", "wide", "wide", "over"]
    assert shot_of(shots, "m2").subject == "B"
    assert (np.abs(on_screen(shots[-1], head(couple(), "B"))) < 1).all()


def test_an_insert_that_is_asked_for_fills_the_picture_with_its_thing():
    room = walled().having(block("cup", (0.1, 0.1, 0.1), (0, 0.6, 0.9)))
    shot = cover(talk("AB", m1=Framing("insert", "cup")), room=room)[-1]
    assert (shot.size, shot.subject) == ("insert", "cup")
    low, high = (on_screen(shot, np.array([0, 0.6, z])) for z in (0.85, 0.95))
    assert np.abs([low, high]).max() < 0.6 and high[1] - low[1] > 0.25


def test_a_crossing_is_in_the_picture_from_end_to_end():
    take = Take((person("A", "woman", (-1.5, 1), np.pi / 2, to=(1.5, 1)),))
    (shot,) = cover([Moment("go", 0, 15, 30, "A", kind="going")], take)
    assert all(np.abs(on_screen(shot, head(take, "A", frame))).max() < 1 for frame in (0, 15, 30))


def test_no_camera_looks_through_a_screen():
    shots = cover(talk(), room=walled().having(block("screen", (5.9, 0.05, 3), (0, -0.5, 1.5))))
    assert all(shot.transform[1, 3] > -0.3 and not shot.doubt for shot in shots)


def test_a_locked_shot_stays_for_its_moments_and_sets_the_side_of_the_line():
    for side in (-1, 1):
        free = cover(talk("AB"))[-1]
        mirror = np.diag([1, side * np.sign(free.transform[1, 3]), 1, 1])
        locked = replace(
            free, moments=("m3", "gone"), transform=mirror @ free.transform @ np.diag([mirror[1, 1], 1, 1, 1])
        )
        shots = cover(talk(), kept=[locked])
        own = shot_of(shots, "m3")
        assert own.moments == ("m3",) and own.lens == locked.lens and own.transform is locked.transform
        assert {np.sign(shot.transform[1, 3]) for shot in shots} == {side}


def test_what_cannot_be_shown_is_said():
    blind = Shot(0, ("m1",), "close", "B", np.eye(4), 50.0)
    assert cover(talk("AB"), kept=[blind])[-1].doubt == "The locked camera has no clear view of B."
    assert cover(talk("A"), hidden={"A": np.ones(FRAMES, bool)})[0].doubt == "A is off the set in this panel."
    alone = Take(couple().performances[:1])
    assert "cannot be had" in cover(talk("A", m0=Framing("over", "A")), alone)[0].doubt


@pytest.mark.parametrize("room", [Room(), walled(1.0, 0.45)], ids=["nothing", "cupboard"])
def test_any_room_gives_shots(room):
    assert cover([], room=room) == []
    shots = cover([*talk("AB"), Moment("voice", 60, 70, 80, "", kind="speech")], room=room)
    assert sum(len(shot.moments) for shot in shots) == 3
    assert all(np.isfinite(shot.transform).all() for shot in shots)


def test_a_seed_repeats():
    first, again, other = (cover(talk("AB"), seed=seed)[-1].transform for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
