"""Arms that are awkwardly placed, at rest or by the schema."""

from dataclasses import replace

import numpy as np
import pytest

from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.limits import both_sides
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.settling.holds import SITTING
from pigraph.learning.settling.poses import poses_of
from pigraph.tests.gestures.playing import FPS, Played, angles, stand


@pytest.mark.parametrize("place", [[0.2, 0.25, 0.35], [0.1, 0.3, 0.25], [0.3, 0.15, 0.4]])
def test_a_fingertip_does_not_bend_the_wrist_past_its_limit(place):
    path = {"touches": [{"place": place}], "orientation": {"end": {"palm": "up"}}, "hold": 0.3}
    played = Played({"hand": "right", "segments": [{"path": path}]})
    wrist = played.joint("hand_r")
    assert angles(wrist - played.joint("lowerarm_r"), played.joint("middle_01_r") - wrist).max() < 80
    assert played.result.touches[0].miss < 0.01


@pytest.mark.parametrize("place", ["forehead", "nose"])
def test_the_elbow_does_not_whip_on_the_way_to_the_face(place):
    path = {"type": "curved", "duration": 0.6, "touches": [{"zone": {"body": place}}]}
    played = Played({"hand": "right", "segments": [{"path": path}]})
    assert np.linalg.norm(np.diff(played.joint("lowerarm_r"), 2, axis=0), axis=1).max() * FPS**2 < 70
    assert played.result.touches[0].miss < 0.01


def test_someone_who_leans_over_their_knees_sits_up_to_gesture():
    skeleton = builtin("woman").skeleton
    key = poses_of(skeleton, stand())
    leaning = replace(key, angles=key.angles + SITTING + both_sides({"spine": (12, 0, 0), "upperarm": (0, -20, 0)}))
    played = Played(starter_gestures()["marks"], leaning.motion(skeleton, {}))
    heights = played.joint("head")[:, 2]
    assert heights.max() > heights[0] + 0.03
    assert heights[-1] == pytest.approx(heights[0])
    assert played.result.notes == ()
