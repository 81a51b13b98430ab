import bpy
import numpy as np
import pytest

from pigraph.pigraph_addon.walks.story_records import walkers
from pigraph.tests.operators.test_operators import settings
from pigraph.tests.scenes import add, state

__all__ = ["settings"]
ops = bpy.ops.pigraph


def test_the_fields_lead_the_walk_and_the_bin_removes_it(scene, settings):
    given = settings.animation
    given.text, given.start, given.goal = "walk", add("From", None), add("To", None, location=(2, -1, 0))
    assert not ops.remove_animation.poll()
    assert ops.animate(another=True) == {"FINISHED"}
    assert given.seed == 1
    (person,) = walkers()
    scene.frame_set(scene.frame_end)
    assert np.array(person.matrix_world @ person.pose.bones["pelvis"].head)[:2] == pytest.approx((2, -1), abs=0.05)
    assert ops.remove_animation() == {"FINISHED"}
    assert not walkers()
    assert not scene.timeline_markers


def test_a_refusal_is_reported_and_changes_nothing(settings):
    settings.animation.text, before = "She flumps to the couch", state()
    with pytest.raises(RuntimeError, match="flumps"):
        ops.animate(another=True)
    assert (state(), settings.animation.seed) == (before, 0)
