import numpy as np
import pytest
import trimesh

from pigraph.learning.catalog.generate import STYLES, generate
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.catalog.listing import list_library
from pigraph.learning.errors import PiGraphError


def write_box(path, size=(0.4, 0.5, 0.9), colour=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    box = trimesh.creation.box(size).apply_translation((3, -2, 7))
    if colour:
        box.visual.vertex_colors = colour
    box.export(path)


def retrieve(folder, category, seed=0):
    return Catalog(folder).retrieve(category, np.random.default_rng(seed))


def test_what_a_library_lacks_is_generated_or_refused(tmp_path):
    write_box(tmp_path / "throne.ply")
    assert Catalog().categories == tuple(sorted(STYLES))
    assert retrieve(tmp_path, "bed").key == retrieve(None, "bed").key == generate("bed", np.random.default_rng(0)).key
    with pytest.raises(PiGraphError, match="Did you mean 'throne'"):
        retrieve(tmp_path, "thron")


@pytest.mark.parametrize(("suffix", "depth", "height"), [("ply", 0.5, 0.9), ("obj", 0.5, 0.9), ("glb", 0.9, 0.5)])
def test_a_model_is_stood_on_the_origin(tmp_path, suffix, depth, height):
    write_box(tmp_path / f"chair.{suffix}")
    expected = np.array([(-0.2, -depth / 2, 0), (0.2, depth / 2, height)])
    assert retrieve(tmp_path, "chair").mesh.bounds == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("coffee_table_D95.ply", "coffeetable"),
        ("02 Red Sofa3.PLY", "couch"),
        ("ArmChair.ply", "armchair"),
        ("table lamp.ply", "tablelamp"),
        ("seating/Couches/model 1/mesh.ply", "couch"),
        ("downloads/bed-2.ply", "bed"),
        ("Piano/a1.ply", "piano"),
        ("стул.ply", "стул"),
    ],
)
def test_names_give_the_category(tmp_path, name, category):
    write_box(tmp_path / name)
    (tmp_path / "._chair.ply").write_bytes(b"left by macOS")
    assert set(Catalog(tmp_path).categories) == {category, *STYLES}
    assert len(retrieve(tmp_path, category).mesh.faces) == 12


def test_an_index_overrules_names_and_all_its_models_are_drawn(tmp_path):
    for name, height in (("bed.ply", 1), ("more/b.ply", 2), ("chair.ply", 3)):
        write_box(tmp_path / name, (1, 1, height))
    (tmp_path / "index.csv").write_text("Category;File\nSofa;bed.ply\ncouch;more\\b.ply\n", "utf-16")
    assert {retrieve(tmp_path, "couch", seed).mesh.bounds[1, 2] for seed in range(8)} == {1, 2}
    assert len(retrieve(tmp_path, "chair").mesh.faces) > 12


def test_vertex_colours_become_materials(tmp_path):
    write_box(tmp_path / "chair.ply", colour=(255, 128, 0, 255))
    (material,) = retrieve(tmp_path, "chair").look.materials
    assert material.colour == pytest.approx((1, 0.216, 0), abs=0.001)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("../outside.ply,chair", "leads out"),
        ("{folder}/outside.ply,chair", "leads out"),
        ("link.ply,chair", "leads out"),
        ("gone.ply,chair", "line 2: 'gone.ply' is missing"),
        ("huge.ply,", "line 2 needs both"),
        ("huge.ply,piano", "huge.ply: is 90 units long"),
        ("points.obj,chair", "points.obj: has only points"),
        ("", "has no models"),
    ],
)
def test_a_bad_entry_is_refused(tmp_path, row, cause):
    library = tmp_path / "library"
    write_box(tmp_path / "outside.ply")
    write_box(library / "huge.ply", (40, 50, 90))
    (library / "points.obj").write_text("v 0 0 0\nv 1 1 1\n")
    (library / "link.ply").symlink_to(tmp_path / "outside.ply")
    (library / "index.csv").write_text(f"file,category\n{row.format(folder=tmp_path)}\n")
    with pytest.raises(PiGraphError, match=cause):
        retrieve(library, "piano" if "piano" in row else "chair")


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(PiGraphError, match="nowhere: is not a folder"):
        Catalog(tmp_path / "nowhere")


def test_a_real_library_is_read(data):
    catalog = Catalog(data / "furniture")
    assert {"coffeetable", "laptop", "tv"} < set(catalog.categories)
    couch = catalog.retrieve("couch", np.random.default_rng(0))
    assert couch.labels is None
    assert couch.mesh.bounds[0, 2] == 0
    assert 0.5 < couch.mesh.bounds[1, 2] < 1.3 < np.ptp(couch.mesh.bounds[:, 0])


def test_a_line_break_in_a_cell_of_the_index_loses_no_credit_and_no_line_number(tmp_path):
    for name in ("a.ply", "b.ply"):
        write_box(tmp_path / name)
    rows = 'a.ply,chair,"Oak,\nwith ""arms""",Ann', 'b.ply,chair,Seat 18",Bob', "c.ply,chair,Gone,Cy"
    (tmp_path / "index.csv").write_text("\n".join(["file,category,name,author", *rows]))
    listing = list_library(tmp_path, None, None)
    assert [(e.name, e.author) for e in listing.models["chair"]] == [('Oak, with "arms"', "Ann"), ('Seat 18"', "Bob")]
    assert ["line 5" in str(fault) for fault in listing.faults] == [True]
