"""What comes from someone else stays data: the scripts of a .blend, and the words of a screenplay."""

import csv
from dataclasses import replace
from types import SimpleNamespace

import bpy
import numpy as np
import pypdfium2
import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.progress import finish
from pigraph.pigraph_addon.boards import files as board_files
from pigraph.pigraph_addon.boards.outputs.folder import writing_outputs
from pigraph.pigraph_addon.boards.outputs.panels import Board, Panel
from pigraph.pigraph_addon.library.opening import open_catalog
from pigraph.pigraph_addon.scene_files import open_scene
from pigraph.tests.readers import edited_glb
from pigraph.tests.scenes import add, own

MARKUP = (") Tj ET /JavaScript (", r"back\slash \050", "**bold** __it__ [a](b)", "<b>tag</b> &amp;", "{nb} %s {0}")


@pytest.fixture
def trusting():
    """The user has turned on Auto Run Python Scripts."""
    paths = bpy.context.preferences.filepaths
    before, paths.use_scripts_auto_execute = paths.use_scripts_auto_execute, True
    yield
    bpy.context.preferences.filepaths.use_scripts_auto_execute = before
    bpy.ops.wm.read_factory_settings(use_empty=True)


def test_the_scripts_of_a_library_or_a_scene_do_not_run_even_for_a_trusting_user(trusting, tmp_path, monkeypatch):
    monkeypatch.setenv("PIGRAPH_CACHE", str(tmp_path / "cache"))
    (ran := tmp_path / "ran").mkdir()
    chair, script = own("Chair", "chair"), bpy.data.texts.new("start.py")
    script.from_string(f"open({str(ran / 'text')!r}, 'w').close()")
    script.use_module, chair["script"] = True, script
    chair.driver_add("scale", 1).driver.expression = f"open({str(ran / 'driver')!r}, 'w').close() or 1"
    (path := tmp_path / "library" / "chair.blend").parent.mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    for each in ran.iterdir():
        each.unlink()

    assert open_catalog(path.parent).retrieve("chair", np.random.default_rng(0)).credit["name"] == "chair"
    open_scene(path)
    bpy.context.scene.frame_set(2)
    assert "Chair" in bpy.data.objects and not list(ran.iterdir())

    bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=True)  # to show that they would have
    bpy.context.scene.frame_set(2)
    assert {each.name for each in ran.iterdir()} == {"text", "driver"}


def test_a_library_s_gltf_cannot_claim_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("PIGRAPH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "library").mkdir()
    claim = edited_glb(lambda description: [each.update(count=50_000_001) for each in description["accessors"]])
    (tmp_path / "library" / "chair.glb").write_bytes(claim)
    with pytest.raises(PiGraphError, match="more than 50,000,000 points or faces"):
        open_catalog(tmp_path / "library").retrieve("chair", np.random.default_rng(0))


def test_a_script_s_words_stay_words_in_the_pdf_the_shot_list_and_the_names_of_files(scene, tmp_path):
    scene.camera = add("=Shot", bpy.data.cameras.new("Shot"))
    panel = Panel("Scene", "=Shot", 1, 1, 2, "../7", MARKUP[0], "-1/..", "wide", 35, "@ANN", "=1+1")
    board = Board(MARKUP[0] + MARKUP[1], (replace(panel, speaker="+ANN", dialogue="\n".join(MARKUP)),), ())
    pdf, shots, picture = finish(writing_outputs(board, tmp_path))
    assert picture == tmp_path / "panels" / "001_scene-7_shot-1.png"

    document = pypdfium2.PdfDocument(pdf)
    text = document[0].get_textpage().get_text_range()
    assert [each for each in MARKUP if each not in text] == []
    assert document.get_metadata_value("Title") == board.title
    assert [mark.get_title() for mark in document.get_toc()] == [f"Scene ../7 · {MARKUP[0]}"]
    assert (
        pypdfium2.raw.FPDFPage_GetAnnotCount(document[0])
        == pypdfium2.raw.FPDFDoc_GetJavaScriptActionCount(document)
        == 0
    )

    (row,) = csv.DictReader(shots.read_text("utf-8-sig").splitlines(keepends=True))
    assert [row[name] for name in ("shot", "subject", "camera", "action")] == ["'-1/..", "'@ANN", "'=Shot", "'=1+1"]
    assert row["dialogue"].startswith("'+ANN: ")


def test_no_column_of_the_list_of_beats_holds_a_formula(tmp_path, monkeypatch):
    beats = [
        SimpleNamespace(character="=ANN", action="look", object=name, frame=3, scene="@1") for name in ("=BO", "-")
    ]
    monkeypatch.setattr(board_files, "boarded_scenes", lambda: [beats, []])
    monkeypatch.setattr(board_files, "board_beats", list)
    board_files._write_beats(tmp_path / "beats.tsv")
    assert (tmp_path / "beats.tsv").read_text().splitlines()[1:] == [
        "'=ANN\tlook\t'=BO\t3\t'@1",
        "'=ANN\tlook\t-\t3\t'@1",
    ]
