import venv

import numpy as np
import pytest

import pigraph
from pigraph.learning.action_plots.plot import Item, Plot, Step
from pigraph.pigraph_addon.video.arguments import table_given
from pigraph.tests.scenes import scene

__all__ = ["scene"]
CORNERS = "0,0 100,0 100,80 0,80"


@pytest.fixture
def clip(tmp_path):
    (path := tmp_path / "clip.mp4").write_bytes(b"")
    return path


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"corners": CORNERS}, "give both"),
        ({"corners": "0,0 100,0 100,80", "table": "1x1"}, "four of X,Y"),
        ({"corners": "0,0 100,80 100,0 0,80", "table": "1x1"}, "in order"),
        ({"corners": CORNERS, "table": "120x80"}, "not in metres"),
        ({"corners": CORNERS, "table": (1, float("nan"))}, "two lengths"),
        ({"corners": CORNERS, "table": "1x1", "checkerboard": "9x6", "square": 0.02}, "not both"),
        ({"checkerboard": "9x6"}, "side of the checkerboard's squares"),
        ({"checkerboard": "9.5x6", "square": 0.02}, "inner corners"),
        ({"checkerboard": "9x6", "square": 25}, "25 mm is 0.025"),
        ({"square": 0.02}, "how many inner corners"),
        ({"until": 0}, "not above zero"),
        ({"states": "nowhere"}, "nowhere: no such folder"),
        ({"python": "nowhere"}, "neither a Python"),
    ],
)
def test_bad_options_are_refused_before_any_work(clip, options, cause):
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.video(clip, clip.parent / "out", **options)
    assert list(clip.parent.iterdir()) == [clip]


def test_corners_are_read_in_any_form():
    forms = CORNERS, "(0, 0), (100, 0), (100, 80), (0, 80)", [(0, 0), (100, 0), (100, 80), (0, 80)]
    assert {table_given(form, "1.2 X 0.8") for form in forms} == {((0, 0, 100, 0, 100, 80, 0, 80), (1.2, 0.8))}


def test_the_users_own_files_are_never_overwritten(tmp_path):
    for name in ("annotated.mp4", "labels.mov"):
        (tmp_path / name).write_bytes(b"")
        with pytest.raises(pigraph.PiGraphError, match="would be overwritten"):
            pigraph.video(tmp_path / name, tmp_path)


def test_a_python_without_the_extra_is_told_how_to_get_it(clip, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    with pytest.raises(pigraph.PiGraphError, match=r"No module named .* install .*mediapipe"):
        pigraph.video(clip, tmp_path / "out", python=tmp_path / "bare")


def test_measured_places_are_kept_where_they_can_be_and_else_come_near(scene):
    items = Item("cup", "cup", 0, (0.15, 0.25)), Item("bottle", "bottle", 1, (-0.15, 0.9))
    steps = Step("move", ("cup",), position=(0.02, 0.27)), Step("move", ("cup",), position=(1.5, 0.2))
    with pytest.raises(pigraph.PiGraphError, match="Step 2"):
        pigraph.tabletop(plot=Plot(items[:1], steps))
    played = pigraph.tabletop(plot=Plot(items, steps, measured=True))
    assert np.subtract(played.plot.items[0].position, (0.15, 0.25)) == pytest.approx(0, abs=0.02)
    assert np.subtract(played.plot.steps[0].position, (0.02, 0.27)) == pytest.approx(0, abs=0.02)
    assert played.plot.steps[1].position[0] > 0.25 and played.plot.items[1].position[1] > 0.3
    assert any("from where they were seen" in line for line in played.report)
