import csv
import json
import struct
from dataclasses import replace

import bpy
import numpy as np
import pypdfium2
import pytest
import trimesh
from PIL import Image

from pigraph.benchmarks.panel_checker import head_in_panel
from pigraph.learning.body.builtin import builtin
from pigraph.learning.coverage.shots import Shot
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.views import looking
from pigraph.learning.progress import finish
from pigraph.pigraph_addon.boards.cameras import read_shot, write_shot
from pigraph.pigraph_addon.boards.outputs.folder import check_outputs, writing_outputs
from pigraph.pigraph_addon.boards.outputs.fonts import Fonts
from pigraph.pigraph_addon.boards.outputs.lines import lines_of
from pigraph.pigraph_addon.boards.outputs.panels import Board, Panel
from pigraph.pigraph_addon.boards.outputs.pdf import writing_pdf
from pigraph.pigraph_addon.boards.outputs.pdf_layout import PAPERS, PER_PAGE, Box, cells_of
from pigraph.pigraph_addon.characters.people import add_person
from pigraph.pigraph_addon.drawing.easel import Easel
from pigraph.pigraph_addon.writing.meshes import build_mesh
from pigraph.tests.scenes import add, box

SIZE = (320, 180)
PANEL = Panel("Scene", "Shot 1", 1, 1, 6, "7", "INT. SHED - DAY", "1", "wide", 35, "ANN", "Ann waits.")
TONGUES = ("Чайник закипел.", "Καλημέρα σε όλους.", "今日は雨が降っています。", "مرحبا بالعالم", "안녕하세요", "नमस्ते")


def shot(first=0, heading=0.0):
    transform = np.eye(4)
    transform[:3, :3] = looking(heading, 0.0)
    transform[:3, 3] = 5 * transform[:3, 2] + (0, 0, 1)
    return Shot(first, (), "wide", "ANN", transform, 35.0)


def film(label="1", **where):
    return write_shot(shot(**where), label, 1, bpy.context.scene.collection)


def drawn(camera, easel=None):
    bpy.context.view_layer.update()
    return np.array((easel or Easel({})).draw(camera, SIZE), int)


@pytest.fixture
def board(scene):
    """A crate that slides, seen from the front and then from the side."""
    crate, scene.frame_end = box("Crate"), 12
    for frame, crate.location.x in ((1, 0), (12, 2)):
        crate.keyframe_insert("location", frame=frame)
    film(), film("2", first=6, heading=1.0)
    second = replace(PANEL, camera="Shot 2", shot="2", frame=9, first=7, last=12, speaker="ANN", dialogue="Hello.")
    return Board("Shed", (PANEL, replace(PANEL, frame=4, action="=1+1"), second), ("Line 3 is mood.",))


def pages_of(panels, folder, title="Shed", skipped=(), paper="a4", per_page=6):
    Image.new("RGB", (32, 18), "white").save(picture := folder / "panel.png")
    board = Board(title, tuple(panels), skipped)
    finish(writing_pdf(board, [picture] * len(panels), folder / "a.pdf", paper, per_page))
    return list(pypdfium2.PdfDocument(folder / "a.pdf"))


@pytest.mark.parametrize("metres", [1.0, 0.01])
def test_a_shot_comes_back_from_its_camera(scene, metres):
    scene.unit_settings.scale_length = metres
    camera = film("3A", first=9, heading=0.7)
    bpy.context.view_layer.update()
    assert [(m.name, m.frame, m.camera) for m in scene.timeline_markers] == [("3A", 10, camera)]
    assert camera.location.z == pytest.approx(1 / metres)
    camera.data.sensor_width, camera.data.lens = 18, 20
    read = read_shot(camera, ("a",), "wide", "ANN")
    assert np.allclose(read.transform, shot(heading=0.7).transform, atol=1e-5) and read.lens == pytest.approx(40)


def test_a_thing_is_outlined_where_blender_projects_it():
    crate, camera = box("Crate", (1, 1, 2)), film()
    rows, columns = np.nonzero(drawn(camera).min(axis=2) < 180)
    half = SIZE[0] * 35 / 36 / 4.5
    assert np.allclose([columns.min(), columns.max(), rows.min()], [160 - half / 2, 160 + half / 2, 90 - half], atol=2)
    crate.hide_render = True
    assert (drawn(camera) == 255).all()


def test_people_have_tints_of_their_own_and_the_set_is_grey(scene):
    for name, x in (("ANN", -1), ("BO", 1)):
        add_person(name, builtin("woman"), scene.collection).location.x = x
    box("Crate", (0.5, 0.5, 2))
    left, middle, right = drawn(film())[80, [98, 160, 222]]
    assert np.ptp(middle) == 0 and min(np.ptp(left), np.ptp(right), np.abs(left - right).max()) > 40


def test_the_checker_tells_a_seen_head_from_a_hidden_or_cropped_one(scene):
    person, _ = add_person("ANN", builtin("woman"), scene.collection), film()
    assert head_in_panel(scene, person, 1).seen
    screen = box("Screen", (1, 0.1, 2), location=(0, -1, 0))
    assert head_in_panel(scene, person, 1).blocker == "Screen"
    screen.hide_render = True
    assert head_in_panel(scene, person, 1).seen
    person.location.x = 4
    assert not head_in_panel(scene, person, 1).inside


def test_a_point_cloud_is_drawn_as_a_surface():
    points = np.random.default_rng(0).uniform((-1, 0, 0), (1, 0.003, 2), (20_000, 3))
    add("Cloud", build_mesh("Cloud", Mesh(points, np.empty((0, 3), int)), None))
    assert (drawn(film())[40:140, 110:210] < 255).all(axis=2).mean() > 0.99


def test_a_held_view_is_patched_to_what_a_fresh_one_would_be():
    box("Wall", (4, 0.1, 2), location=(0, 1, 0))
    crate, camera, easel = box("Crate", (0.6, 0.6, 0.6)), film(), Easel({})
    for crate.location.x in (0, 0.3, 0.9):
        patched = drawn(camera, easel)
    assert (np.abs(patched - drawn(camera)).max(axis=2) > 40).mean() < 0.002
    assert easel.draw(camera, SIZE) is easel.draw(camera, SIZE)


def test_the_files_are_written_and_the_scene_is_left_alone(scene, board, tmp_path):
    scene.render.resolution_x, scene.render.resolution_y = 900, 1600
    scene.frame_set(11)
    pdf, shots, *pictures = finish(writing_outputs(board, tmp_path / "new"))
    assert (scene.frame_current, scene.camera.name) == (11, "Shot 2")
    assert [Image.open(path).size for path in pictures] == [(720, 1280)] * 3
    assert "Line 3 is mood." in pypdfium2.PdfDocument(pdf)[1].get_textpage().get_text_range()
    rows = list(csv.DictReader(shots.read_text("utf-8-sig").splitlines(keepends=True)))
    assert [(r["shot"], r["first_frame"], r["last_frame"], r["dialogue"]) for r in rows] == [
        ("1", "1", "6", ""),
        ("2", "7", "12", "ANN: Hello."),
    ]


def test_another_run_removes_only_its_own_untouched_panels(board, tmp_path):
    _, _, painted, second, third = finish(writing_outputs(board, tmp_path))
    (copy := tmp_path / "panels" / "mine.png").write_bytes(second.read_bytes())
    for path in (painted, third):
        Image.new("RGB", (4, 4)).save(path)
    _, shots, first = finish(writing_outputs(replace(board, panels=board.panels[1:2]), tmp_path))
    assert set((tmp_path / "panels").iterdir()) == {first, third, copy, first.with_stem(f"{first.stem} edited")}
    assert ",'=1+1," in shots.read_text("utf-8-sig")


def test_cancelling_or_failing_leaves_nothing(scene, board, tmp_path):
    steps = writing_outputs(board, tmp_path, animatic=True)
    next(step for step in steps if step.doing.startswith("Encoding"))
    steps.close()
    bpy.data.objects.remove(bpy.data.objects["Shot 2"])
    with pytest.raises(PiGraphError, match="'Shot 2' is no longer"):
        finish(writing_outputs(board, tmp_path))
    assert not list(tmp_path.iterdir()) and scene.frame_current == 1


@pytest.mark.parametrize(("options", "cause"), [({"paper": "a5"}, "a5"), ({"per_page": 5}, "5 panels"), ({}, "folder")])
def test_bad_options_are_refused(tmp_path, options, cause):
    (tmp_path / "panels").touch()
    with pytest.raises(PiGraphError, match=cause):
        check_outputs(tmp_path, **options)


def test_two_scenes_make_one_film_and_a_gltf_each(board, tmp_path):
    other = bpy.data.scenes.new("Other")
    other.frame_end, other.render.fps = 6, 12
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        film("9"), box("Barrel", (0.5, 0.5, 2))
    both = replace(board, panels=(*board.panels[1:], replace(PANEL, scene="Other", camera="Shot 9", number="8")))
    _, _, movie, first, second, *pictures = finish(writing_outputs(both, tmp_path, animatic=True, gltf=True))
    assert np.array(Image.open(pictures[-1])).min() < 180
    clip = bpy.data.movieclips.load(str(movie))
    assert (clip.frame_duration, clip.fps, clip.size[:]) == (24, 24, (640, 360))
    data = first.read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack("<I", data[12:16])[0]])
    assert (len(document["animations"]), len(document["cameras"])) == (1, 2)
    assert [set(trimesh.load(path).geometry) for path in (first, second)] == [{"Crate"}, {"Barrel"}]


def test_every_script_is_printed_and_can_be_extracted(tmp_path):
    (page,) = pages_of([replace(PANEL, dialogue=text) for text in TONGUES], tmp_path)
    text = page.get_textpage().get_text_range()
    assert [each for each in (*TONGUES, "Scene 7", "INT. SHED - DAY", "35 mm") if each not in text] == []


def test_a_letter_that_no_font_has_is_a_box(tmp_path):
    (page,) = pages_of([replace(PANEL, dialogue="a\U00013000b\x00\u202e")], tmp_path)
    assert "a\u25a1b" in page.get_textpage().get_text_range()


def test_arabic_is_joined_and_runs_from_the_right_round_latin():
    text = "مرحبا Ann Lee بالعالم"
    (line,) = lines_of(text, Fonts(text), 40)
    assert line.backwards
    assert [run.text.strip() for run in line.runs if run.text.strip()] == ["بالعالم", "Ann Lee", "مرحبا"]
    run = line.runs[-1]
    joined, apart = (
        {g.codepoint for g in run.face.shaped(t, True).glyph_infos} for t in (run.text, " ".join(run.text))
    )
    assert 0 not in joined and joined - apart


def test_japanese_breaks_anywhere_but_before_a_stop():
    text = TONGUES[2] * 9
    lines = lines_of(text, Fonts(text), 11)
    assert "".join(run.text for line in lines for run in line.runs) == text
    assert all(9 < line.width <= 11 and line.runs[0].text[0] != "。" for line in lines[:-1])


@pytest.mark.parametrize(("paper", "per_page"), [("a4", 12), ("letter-landscape", 1), ("legal", 3)])
def test_nothing_is_clipped(tmp_path, paper, per_page):
    words = [f"w{n}z" for n in range(1500)]
    title, heading, speech, note = (" ".join(words[a:b]) for a, b in ((0, 60), (60, 160), (160, 1200), (1200, 1500)))
    panels = [replace(PANEL, heading=heading, dialogue=speech, action="x" * 300), replace(PANEL, heading=heading)]
    found = ""
    for page in pages_of(panels, tmp_path, title, (note,), paper, per_page):
        text = page.get_textpage()
        boxes = np.array([text.get_rect(n) for n in range(text.count_rects())])
        assert boxes.min() > 15 and (boxes[:, 2:] < np.array(page.get_size()) - 25).all()
        found += f" {text.get_text_range()}"
    assert set(words) <= set(found.split()) and found.count("x") == 300


@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9, 2.39])
def test_every_layout_keeps_pictures_and_words_apart(aspect):
    for (width, height), count in ((size, count) for size in PAPERS.values() for count in PER_PAGE):
        cells = cells_of(Box(0, 0, width - 24, height - 60), count, aspect)
        whole, picture, caption = cells[0]
        assert len(cells) == count and picture.width / picture.height == pytest.approx(aspect)
        assert picture.width <= whole.width and picture.height <= whole.height + 1e-9 and caption.width >= 38
        assert caption.left > picture.width or caption.top > picture.height
