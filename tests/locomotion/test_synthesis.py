"""Walks from the starter's motion graph: where they end, and that their feet hold."""

from dataclasses import replace

import numpy as np
import pytest

from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import named
from pigraph.learning.body.legs import legs_of, with_feet
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.transforms import wrapped
from pigraph.learning.locomotion.feet import planted
from pigraph.learning.locomotion.flowing import flowing
from pigraph.learning.locomotion.locking import locked
from pigraph.learning.locomotion.search import MOST_BEND, MOST_STRETCH
from pigraph.learning.locomotion.stance import Stance, stance_of
from pigraph.learning.locomotion.stepping import standing, step_to
from pigraph.learning.locomotion.synthesis import Walker, travel
from pigraph.learning.starter import starter_gaits
from pigraph.learning.starter.gait_motion import performed
from pigraph.learning.starter.gaits import TRIPS, learned_gaits

HOME = Stance(np.zeros(2), 0.0)
ARC = 3 * np.column_stack([1 - np.cos(np.linspace(0, 1.8, 60)), -np.sin(np.linspace(0, 1.8, 60))])


def slide(character, motion):
    """m/s of the slowest joint of the feet, in the mean over the frames in which one bears."""
    feet = motion.joints(character.skeleton)[0][:, named("foot", "ball"), :2]
    bears = (planted(motion)[1:] & planted(motion)[:-1]).any(axis=1)
    return np.linalg.norm(np.diff(feet, axis=0), axis=2).min(axis=1)[bears].mean() * motion.fps


def walk(behaviour="walk", body="man", route=ARC, heading=np.nan, **options):
    character = builtin(body)
    walker = Walker(starter_gaits(), character, **options)
    return travel(walker, behaviour, standing(character, HOME, walker.ground), route, heading, np.random.default_rng(0))


@pytest.mark.parametrize(("behaviour", "body"), [("walk", "old_woman"), ("run", "man"), ("sneak", "girl")])
def test_it_follows_the_route_and_ends_at_the_place_and_heading(behaviour, body):
    done = walk(behaviour, body, heading=-2.0)
    end, places = stance_of(done.motion), done.motion.root[:, :2]
    assert np.linalg.norm(end.place - ARC[-1]) < 0.005
    assert abs(wrapped(end.heading + 2)) < 0.02
    assert np.linalg.norm(places[:, None] - ARC, axis=2).min(axis=1).max() < 0.2
    assert done.shown > 0.4
    assert 0 < done.stretch <= MOST_STRETCH
    assert 0 < done.bend <= MOST_BEND
    assert slide(builtin(body), done.motion) < 0.025


def test_running_and_speed_shorten_the_time():
    usual, quick, run = (len(each.motion) for each in (walk(), walk(speed=1.5), walk("run")))
    assert quick == pytest.approx(usual / 1.5, rel=0.1)
    assert run < 0.75 * usual


def test_a_hairpin_is_not_warped_beyond_the_cap():
    done = walk("run", route=np.array([(0, 0), (0, -4), (0.05, -4), (0.05, 0.0)]))
    assert done.stops > 0
    assert done.stretch <= MOST_STRETCH


def test_feet_follow_a_slope():
    motion = walk(ground=lambda places: 0.03 * places[..., 0]).motion
    balls = motion.joints(builtin("man").skeleton)[0][:, named("ball")][planted(motion)]
    assert np.polyfit(balls[:, 0], balls[:, 2], 1)[0] == pytest.approx(0.03, abs=0.004)


def test_an_unknown_behaviour_is_refused_with_those_there_are():
    with pytest.raises(PiGraphError, match=r"crawl.*walk"):
        walk("crawl")


def test_locking_takes_out_a_drift():
    man, motion = builtin("man"), performed(TRIPS["walk"])
    drifting = replace(motion, root=motion.root + np.outer(np.arange(len(motion)), (0.003, 0, 0)))
    assert slide(man, drifting) > 0.08
    assert slide(man, locked(man, drifting)) < 0.02


def test_locking_does_not_put_one_footprint_on_another():
    man = builtin("man")
    motion = step_to(man, standing(man, HOME), Stance(np.array([0, -0.4]), 0.0))
    legs = legs_of(man.skeleton, motion)
    narrow = with_feet(man.skeleton, motion, legs.ankles * (0.3, 1, 1), legs.feet)
    ankles = legs_of(man.skeleton, locked(man, narrow)).ankles[-1]
    assert ankles[0, 0] - ankles[1, 0] > 0.11


def test_two_moves_flow_together_in_less_time_and_end_alike():
    man = builtin("man")
    one = step_to(man, standing(man, HOME), Stance(np.array([0.3, 0]), 1.0))
    other = step_to(man, one, Stance(np.array([0.6, -0.3]), 1.0))
    both = flowing(man.skeleton, one, other)
    assert len(both) < len(one) + len(other) - 5
    assert np.allclose(both.root[-1], other.root[-1])
    assert planted(both).any(axis=1).all()
    assert slide(man, both) < 0.01


def test_the_committed_graph_is_what_the_clips_give():
    fresh, kept = learned_gaits(), starter_gaits()
    assert fresh.clips == kept.clips
    assert np.abs(fresh.root - kept.root).max() < 1e-3
    assert fresh.gaits == pytest.approx(kept.gaits, rel=0.05)
    assert {"walk", "run", "sneak", "side-step left", "side-step right"} <= set(kept.gaits)
    assert kept.showing("turn")[kept.core].any()
