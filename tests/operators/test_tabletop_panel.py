import bpy
import pytest

import pigraph
from pigraph.learning.action_plots.actions import text_of
from pigraph.pigraph_addon.profile import grasps_file
from pigraph.tests.scenes import state

ops = bpy.ops.pigraph


@pytest.fixture(autouse=True)
def _registered(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    assert grasps_file().is_relative_to(tmp_path)
    scene.render.fps = 12
    pigraph.register()
    yield
    pigraph.unregister()


def given():
    """An undo replaces the scene."""
    return bpy.context.scene.pigraph.tabletop


def listed():
    return [text_of(row.step()) for row in given().steps]


def test_each_operator_is_one_undo_step():
    given().count, given().more, given().objects = 2, 1, "cup=2"
    bpy.ops.ed.undo_push()
    states = []
    for operator in (ops.tabletop, ops.continue_plot, ops.do_next, ops.show_places, ops.add_step, ops.remove_tabletop):
        states.append((state(), listed()))
        assert operator("EXEC_DEFAULT", True) == {"FINISHED"}
    assert [len(steps) for _, steps in states] == [0, 2, 3, 4, 4, 5]
    assert states[3][1][:2] == states[1][1]
    for earlier in reversed(states):
        bpy.ops.ed.undo()
        assert (state(), listed()) == earlier


def test_a_list_is_written_reordered_saved_loaded_and_played(tmp_path):
    assert not any(operator.poll() for operator in (ops.play_list, ops.remove_step, ops.show_places, ops.show_steps))
    for action in ("drink", "idle", "pour"):
        ops.add_step()
        given().steps[given().index].action = action
    ops.move_step(by=-1)
    ops.move_step(by=-1)
    given().index = 2
    ops.remove_step()
    given().steps[1].hand, given().steps[1].duration = "left", 4
    ops.save_plot(filepath=str(tmp_path / "a.json"))
    given().steps.clear()
    ops.load_plot(filepath=str(tmp_path / "a.json"))
    ops.play_list()
    assert listed() == ["pour bottle cup", "drink cup"]
    assert (given().steps[1].hand, given().steps[1].duration) == ("left", 4)
    ops.jump_to_step(index=1)
    assert bpy.context.scene.frame_current == bpy.context.scene.timeline_markers["2 (drink cup)"].frame
    bpy.context.scene.frame_set(given().steps[1].frame // 2)
    ops.save_grasp()
    assert "bottle" in grasps_file().read_text()

    ops.move_step(by=-1)
    before = state()
    with pytest.raises(RuntimeError, match=r"Step 1 \(drink cup\): cup is empty"):
        ops.play_list()
    assert (state(), listed()) == (before, ["drink cup", "pour bottle cup"])


def test_an_animation_that_a_script_made_fills_the_list_and_the_options():
    pigraph.tabletop(plot="turn cup", seed=3, body="girl", hand="left")
    ops.show_steps()
    assert (listed(), given().seed, given().hand, bpy.context.scene.pigraph.body) == (["turn cup"], 3, "left", "girl")
