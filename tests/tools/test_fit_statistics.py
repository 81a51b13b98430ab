from dataclasses import replace

import numpy as np
import pytest

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.rotations import from_angles, to_quaternions
from pigraph.learning.errors import PiGraphError
from pigraph.learning.recording import Capture
from pigraph.tools.fit_statistics import fit


def still(frames, **degrees):
    angles = np.zeros((frames, joints.COUNT, 3))
    for name, value in degrees.items():
        angles[:, joints.INDEX[name]] = np.radians(value)
    motion = Motion(np.zeros((frames, 3)), to_quaternions(from_angles(angles)))
    return Capture(builtin("man"), motion, np.ones(frames, bool), ~joints.named(*joints.FINGERS))


def test_clips_and_sides_count_equally_and_heading_not_at_all():
    figures = fit([still(10, upperarm_l=(0, -16, 0), pelvis=(0, 0, 120)), still(90), still(10, calf_l=(90, 0, 0))])
    assert figures["upperarm_l"] == {"mean": [0, -4, 0], "spread": [0, 6.9, 0]}
    assert figures["upperarm_r"]["mean"] == [0, 4, 0]
    assert figures["pelvis"]["spread"] == figures["calf_l"]["mean"] == [0, 0, 0]
    assert "thumb_01_l" not in figures


def test_someone_who_moves_is_not_quiet():
    person = still(10)
    with pytest.raises(PiGraphError, match="quiet"):
        fit([replace(person, motion=replace(person.motion, root=np.outer(np.arange(10), (0.03, 0, 0))))])
