from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

import pigraph
from pigraph.learning.locomotion import graph
from pigraph.learning.model import Model, load_model, save_model, with_gaits
from pigraph.operators.walks import graph_settings
from pigraph.operators.walks.graph import IMAGE
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.display.graph_picture import ARCS, MARGIN, TITLE
from pigraph.pigraph_addon.display.palette import behaviour_colour
from pigraph.tests.locomotion.clips import small_graph
from pigraph.tests.operators.test_operators import settings

__all__ = ["settings"]
ops = bpy.ops.pigraph


@pytest.fixture
def model(tmp_path):
    save_model(with_gaits(Model({}, {}, ("Kept.",), {"clock": 2.0}), small_graph()), tmp_path / "mine.pigraph")
    return tmp_path / "mine.pigraph"


def test_one_function_edits_a_graph_and_keeps_the_rest_of_the_model(model, tmp_path):
    before = model.read_bytes()
    found = pigraph.motion_graph(model, tmp_path / "slow.pigraph", without_clips="jog", cut_above=0.03, speed=0.5)
    assert (list(found.clips), list(found.gaits)) == (["out and halt", "bend"], ["walk"])
    assert "No longer possible: run." in found.report
    new = load_model(found.path)
    assert (new.hung, new.notes, new.gaits.speed) == ({"clock": 2.0}, ("Kept.", new.gaits.summary), 0.5)
    assert new.gaits.transitions[:, 2].max() <= 0.03
    assert model.read_bytes() == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"cut": ("walk", "run")}, "not a pair"),
        ({"cut": [("stand", "run")]}, "No transition joins"),
        ({"cut": [("walk", "bent")]}, "Did you mean 'bend'"),
        ({"cut_above": 0}, "more than zero"),
        ({"without_behaviours": ["walk", "run"]}, "No gait"),
    ],
)
def test_a_refused_edit_writes_nothing(model, tmp_path, edit, cause):
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.motion_graph(model, tmp_path / "new/a.pigraph", picture=tmp_path / "new/a.png", **edit)
    assert not (tmp_path / "new").exists()


def test_the_picture_shows_the_behaviours_that_are_left_and_arcs(model, tmp_path):
    def drawn(*flags):
        assert run(["graph", "--model", str(model), "--picture", str(tmp_path / "a.png"), *flags]) == 0
        pixels = np.array(Image.open(tmp_path / "a.png").convert("RGB"))[TITLE + 30 :] / 255
        assert (pixels[:, -MARGIN - ARCS :].min(axis=2) < 0.8).sum() > 100
        return [(np.abs(pixels - behaviour_colour(name)).max(axis=2) < 0.01).sum() > 300 for name in ("walk", "run")]

    assert drawn() == [True, True]
    assert drawn("--without-behaviours", "run") == [True, False]


def test_the_panel_lists_draws_and_saves_another_agent(settings, model):
    assert graph_settings.SPEEDS == graph.SPEEDS
    assert ops.list_graph() == {"FINISHED"}
    assert "sneak" in settings.graph.behaviours
    settings.model = str(model)
    assert not ops.save_graph.poll()
    ops.list_graph()
    given = settings.graph
    assert given.clips.keys() == ["out and halt", "bend", "jog"]
    given.behaviours["walk"].keep = given.behaviours["run"].keep = False
    with pytest.raises(RuntimeError, match="No gait"):
        ops.save_graph()
    assert ops.add_cut() == ops.add_cut() == ops.remove_cut(index=1) == {"FINISHED"}
    given.cuts[0].one = given.cuts[0].other = "bend"
    given.behaviours["walk"].keep, given.speed, given.title = True, 1.5, "../brisk"
    assert ops.draw_graph() == ops.draw_graph() == ops.save_graph() == {"FINISHED"}
    assert [image.name for image in bpy.data.images if image.packed_file] == [IMAGE]
    saved = load_model(settings.model).gaits
    assert (Path(settings.model).name, list(saved.gaits), saved.speed) == ("brisk.pigraph", ["walk"], 1.5)
    assert not len(saved.between("bend", "bend"))
    assert ("run" in given.behaviours, len(given.cuts), ops.save_graph.poll()) == (False, 0, True)


def test_export_is_an_operator(tmp_path):
    assert not ops.export_bvh.poll()
    ops.add_figure()
    assert ops.export_bvh(filepath=str(tmp_path / "a.bvh"), units="cm") == {"FINISHED"}
    assert pigraph.inspect(tmp_path / "a.bvh")["joints"] == 52
