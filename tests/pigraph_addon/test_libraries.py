import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.room import Placed
from pigraph.pigraph_addon import second_blender
from pigraph.pigraph_addon.library import loader
from pigraph.pigraph_addon.library.opening import open_catalog
from pigraph.pigraph_addon.writing.writer import add_part
from pigraph.tests.libraries import model, size_of, write_model


@pytest.fixture(autouse=True)
def cache(scene, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PIGRAPH_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    subprocess.run([sys.executable, "-m", "pigraph.tests.blender_library", folder], check=True, timeout=120)
    return folder


def retrieve(catalog, category):
    return catalog.retrieve(category, np.random.default_rng(0))


def test_each_format_gives_the_same_chair_with_its_picture(library):
    catalog, size = open_catalog(library), np.ptp(model("chair").bounds, axis=0)
    chairs = [part for part in catalog.like("chair", size, np.random.default_rng(0), 6) if part.credit]
    assert sorted(part.credit["name"] for part in chairs) == [f"chair {n}" for n in (1, 2, 3, 4)]
    for part in chairs:
        assert size_of(part) == pytest.approx(size, abs=1e-3)
        (material,) = add_part(Placed(part), bpy.context.scene.collection).data.materials
        assert material.diffuse_color[:3] == pytest.approx((1, 0.216, 0), abs=0.01)
        assert material.node_tree.nodes["Image Texture"].image.packed_file
    notes = " ".join(catalog.notes)
    assert all(words in notes for words in ("broken.blend", "chair 6.fbx", "leads out of the library"))
    assert " was " not in notes


def test_assets_are_read_with_their_credit_and_leave_no_trace(library):
    before = set(bpy.data.user_map())
    catalog = open_catalog(library)
    stool, couch, bed = (retrieve(catalog, noun) for noun in ("stool", "couch", "bed"))
    assert set(bpy.data.user_map()) == before
    assert not (library / "ran").exists()
    assert size_of(stool) == pytest.approx(np.ptp(model("stool").bounds, axis=0) * (2, 1, 1), abs=1e-3)
    assert stool.look.materials[0].colour == pytest.approx((0.1, 0.2, 0.7))
    assert (couch.credit["name"], bed.credit["name"]) == ("Malmo", "Bed.001")
    assert size_of(bed) == pytest.approx(np.ptp(model("bed").bounds, axis=0), abs=1e-3)  # it stands askew in its file
    added = add_part(Placed(stool), bpy.context.scene.collection)
    credit = [added[f"pigraph_{fact}"] for fact in ("author", "licence", "source")]
    assert credit == ["Ann", "CC0", f"{library.name}/set.blend/Object/Odd"]


def test_a_library_of_the_preferences_is_found_by_name_and_listed_from_the_index(library, monkeypatch):
    open_catalog(library)
    monkeypatch.setattr(loader, "_run", None)
    libraries = bpy.context.preferences.filepaths.asset_libraries
    known = libraries.new(name="My Things", directory=str(library))
    try:
        assert open_catalog("My Things").categories == open_catalog(library).categories
    finally:
        libraries.remove(known)
    with pytest.raises(PiGraphError, match="My Things: is not a folder"):
        open_catalog("My Things")


def test_a_blender_that_fails_is_not_held_against_the_file(library, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(second_blender, "_command", lambda script: [sys.executable, "-c", "pass"])
        with pytest.raises(PiGraphError, match=r"set\.blend: Blender crashed"):
            open_catalog(library / "set.blend")
    assert open_catalog(library / "set.blend").categories


def test_parsing_reads_no_model_and_loses_no_person_or_verb(tmp_path):
    for name in ("boy", "watch", "piano"):
        (tmp_path / f"{name}.fbx").write_text("never read")
    (first,), (second,) = (pigraph.parse(text, library=tmp_path) for text in ("A boy leans on a piano", "I watch TV"))
    assert (first.actions, second.actions) == (["lean-piano"], ["look-tv"])
    script = (
        f"import sys, pigraph; pigraph.parse('sit-piano', library={str(tmp_path)!r}); assert 'bpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_snapshot_credits_the_model_that_it_adds(tmp_path):
    write_model(tmp_path / "a.obj", "chair", scale=100)
    (tmp_path / "index.csv").write_text("file,category,author,licence\na.obj,chair,Ann,CC BY 4.0")
    (chair,) = pigraph.snapshot("sit-chair", library=tmp_path).objects
    assert (chair["pigraph_author"], chair["pigraph_licence"]) == ("Ann", "CC BY 4.0")


def test_the_extension_keeps_the_index_in_its_own_user_folder(tmp_path):
    profile, library = tmp_path / "profile", tmp_path / "furniture"
    (profile / "extensions" / "user_default").mkdir(parents=True)
    (profile / "extensions" / "user_default" / "pigraph").symlink_to(Path(pigraph.__file__).parent)
    write_model(library / "chair.ply", "chair")
    script = (
        "import sys, bpy; from bl_ext.user_default import pigraph; pigraph.snapshot('sit-chair', library=sys.argv[1])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PIGRAPH_CACHE"}
    environment["BLENDER_USER_RESOURCES"] = str(profile)
    subprocess.run([sys.executable, "-c", script, library], env=environment, check=True, timeout=120)
    assert len(list(profile.glob("extensions/.user/user_default/pigraph/libraries/*.json"))) == 1
