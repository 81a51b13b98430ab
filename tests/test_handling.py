"""Hands at work: what is held and touched is measured on the skin, not read from the solver."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import cKDTree

from pigraph.learning.beat import Action, Beat
from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.motion import Motion
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.surfels import sample
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.pigraphs.frames import Frames
from pigraph.learning.recording import ActionRange, Capture, Recording
from pigraph.learning.staging import stage
from pigraph.learning.starter import starter_model
from pigraph.tests.staged import joint, learned, piece, skin, take_of


def staged(text, *things, **options):
    (performance,) = take_of(text, *things, **options).performances
    return performance, {thing.part.category: thing for thing in performance.added}


def surface(thing, label=None):
    surfels = sample(thing.part.mesh, 0.003 if np.ptp(thing.part.mesh.bounds, axis=0).max() < 0.6 else 0.008)
    labels = thing.part.labels
    names = np.array(labels.names)[labels.vertex_pieces[thing.part.mesh.faces[surfels.sources, 0]]]
    return to_world(thing.transform, surfels.points[np.char.endswith(names, f":{label}") if label else slice(None)])


def gap(points, others):
    return cKDTree(others).query(points)[0].min()


def digit(performance, name, side="r"):
    frames = Frames.of(performance.character, performance.motion)
    vertices = performance.character.surface(frames.positions[0], frames.turns[0]).vertices
    return vertices[joints.named(f"{name}_02", f"{name}_03", side=side)[performance.character.skin.joints[:, 0]]]


@pytest.mark.parametrize(("noun", "body", "seed"), [("cup", "man", 0), ("cup", "girl", 3), ("bottle", "old_woman", 1)])
def test_fingers_and_thumb_close_on_the_actual_prop_which_stays_upright(noun, body, seed):
    person, added = staged(f"grasp-{noun}", body=body, seed=seed)
    for name in ("thumb", "index", "middle"):
        assert gap(digit(person, name), surface(added[noun])) < 0.008
    assert added[noun].transform[2, 2] > np.cos(np.radians(12))
    assert person.held == {added[noun].part.name: "hand_r"}
    assert added[noun].support == person.beat.actor


def test_a_cup_is_at_the_mouth_and_a_phone_at_the_ear():
    for noun, verb, (least, most) in (("cup", "drink", (0, 0.03)), ("phone", "call", (0.06, 0.12))):
        person, added = staged(f"{verb}-{noun}", body="woman")
        prop, head = surface(added[noun]), skin(person, "head")
        assert gap(head, prop) < 0.015
        nearest = head[cKDTree(prop).query(head)[0].argmin()] - joint(person, "head")
        assert (
            least
            <= abs(nearest @ Frames.of(person.character, person.motion).turns[0, joints.INDEX["head"], :, 0])
            < most
        )


def test_a_book_is_read_open_and_carried_closed():
    for seed in range(3):
        reader, added = staged("read-book+sit-couch", seed=seed)
        assert np.ptp(added["book"].part.mesh.bounds[:, 0]) > 0.24
        assert gap(reader.eyeline[None], surface(added["book"])) < 0.03
        towards = joint(reader, "head") - reader.eyeline
        assert added["book"].transform[:3, 2] @ towards / np.linalg.norm(towards) > 0.7
        assert np.ptp(staged("grasp-book", seed=seed)[1]["book"].part.mesh.bounds[:, 0]) < 0.2


def test_a_marker_that_nobody_named_touches_the_board_which_hangs_on_a_wall():
    writer, added = staged("write-whiteboard", body="boy")
    assert set(added) == {"marker", "whiteboard", "wall"}
    assert gap(surface(added["marker"], "tip"), surface(added["whiteboard"], "board")) < 0.012
    assert gap(digit(writer, "index"), surface(added["marker"])) < 0.008
    assert gap(surface(added["whiteboard"]), surface(added["wall"])) < 0.01


def test_the_hand_finds_the_switch_of_the_lamp_that_is_there():
    lamp = piece("floorlamp", at=(2, 1, 0), heading=2.2)
    person, added = staged("switch-floorlamp", lamp, body="woman")
    assert not added
    assert gap(digit(person, "index"), surface(lamp, "switch")) < 0.015


def test_the_left_hand_does_the_work_when_the_beat_says_so():
    beat = Beat("beat", "Man", (Action("drink", "cup"),), left_handed=True)
    (person,) = stage([(beat, builtin("man"))], Room(), None, Catalog()).performances
    assert list(person.held.values()) == ["hand_l"]
    assert gap(digit(person, "index", "l"), surface(person.added[0])) < 0.008


def test_a_way_of_holding_is_learned_from_a_recording_in_which_the_prop_moves():
    shown, added = staged("grasp-bottle")
    steps = np.outer(np.arange(20), (0.004, 0, 0))
    motion = Motion(shown.motion.root + steps, np.repeat(shown.motion.rotations, len(steps), axis=0), 10.0)
    track = np.array([upright(step, 0.0) @ added["bottle"].transform for step in steps])
    person = Capture(shown.character, motion, np.ones(len(steps), bool), np.ones(joints.COUNT, bool))
    room = Room((replace(added["bottle"], transform=upright(np.array([3.0, 0, 0]), 0.0)),))
    recording = Recording("synthetic", (person,), room, (ActionRange(0, 2, (Action("brandish", "bottle"),)),))
    assert not learned(recording).pigraphs["brandish-bottle"].postures[0].holds
    other, added = staged("brandish-bottle", model=learned(replace(recording, props={0: track})), body="girl", seed=2)
    assert list(other.held.values()) == ["hand_r"]
    assert gap(digit(other, "middle"), surface(added["bottle"])) < 0.008


def test_mirroring_twice_gives_the_same_grips_and_holds():
    posture = starter_model().pigraphs["stand-floor+write-notebook"].postures[0]
    twice = posture.mirrored().mirrored()
    assert posture.mirrored().grips[0].side != posture.grips[0].side
    for one, other in zip((*posture.grips, *posture.holds), (*twice.grips, *twice.holds), strict=True):
        np.testing.assert_equal(vars(one).keys(), vars(other).keys())
        for name in ("turn", "spot", "point"):
            np.testing.assert_allclose(getattr(one, name), getattr(other, name), atol=1e-9)
