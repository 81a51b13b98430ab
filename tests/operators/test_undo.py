import bpy
import pytest

import pigraph
from pigraph.benchmarks import undo


@pytest.fixture(autouse=True)
def _prepared(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    pigraph.register()
    undo.prepare()
    yield
    pigraph.unregister()


def test_rounds_of_generate_and_undo_leave_no_orphans():
    for seed, operators in enumerate((undo.STAGE, ("cost_map",), ("stage", "another_take"), undo.STAGE)):
        assert undo.faults(operators, seed) == []


def test_an_orphan_would_be_noticed():
    before = undo.census()
    bpy.data.lattices.new("Left")
    assert undo.unused(undo.census()) - undo.unused(before) == {"lattices['Left']"}
    assert undo.differences(before, undo.census()) == ["lattices['Left']: users None, then 0"]
