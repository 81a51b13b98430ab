import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pigraph import PiGraphError
from pigraph.learning.video.ground import facing_the_person, from_corners, guessed_ground
from pigraph.tests.video.sightings import moving_a_cup

CORNERS = np.array([(-0.6, 0), (0.6, 0), (0.6, 0.8), (-0.6, 0.8)])


def pixels(points):
    """From a camera that is opposite the person, and a little to one side."""
    turn = Rotation.from_euler("zx", [165, 125], degrees=True)
    seen = turn.apply(np.asarray(points) - (0, 0.4, 0)) + np.array([0, 0, 1.5])
    return 600 * seen[:, :2] / seen[:, 2:] + (320, 180)


@pytest.mark.parametrize("first", range(4))
@pytest.mark.parametrize("way", [1, -1])
def test_the_corners_may_start_anywhere_and_go_either_way(first, way):
    corners = np.roll(CORNERS, -first, axis=0)[::way]
    size = np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)
    seen = moving_a_cup()
    ground = facing_the_person(from_corners(pixels(np.insert(corners, 2, 0, axis=1)), size), seen, seen.things)
    one, other = ground.on_table(pixels([(0.1, 0.2, 0), (0.3, 0.5, 0)]))
    assert other - one == pytest.approx([0.2, 0.3], abs=1e-6)
    assert one[1] == pytest.approx(0.2, abs=1e-6)


def test_a_cup_is_placed_at_the_middle_of_its_base():
    ground, angles = from_corners(pixels(np.insert(CORNERS, 2, 0, axis=1)), (1.2, 0.8)), np.arange(40) / 6
    outline = pixels(
        [(0.1 + r * np.cos(a), 0.3 + r * np.sin(a), z) for a in angles for r, z in ((0.03, 0), (0.04, 0.1))]
    )
    place = ground.place_of("cup", np.concatenate([outline.min(axis=0), outline.max(axis=0)]))
    assert place == pytest.approx(ground.on_table(pixels([(0.1, 0.3, 0)]))[0], abs=0.01)


def test_a_guessed_camera_gives_a_cup_about_its_size():
    seen = moving_a_cup()
    left, right = guessed_ground(seen).on_table(np.array([(180.0, 285), (220, 285)]))
    assert 0.07 < np.linalg.norm(right - left) < 0.12


def test_crossed_corners_are_refused():
    with pytest.raises(PiGraphError, match="go round it in order"):
        from_corners(np.array([(0, 0), (100, 100), (100, 0), (0, 100)], float), (1, 1))
