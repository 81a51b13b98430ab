import numpy as np
import pytest

from pigraph.learning.catalog.libraries.polygons import cut
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.transforms import about_z
from pigraph.tests.libraries import TO_Y_UP, model, obj_text, png, size_of, write_model, write_sh3f

QUAD = "mtllib my look.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
CATALOG = """license=CC BY 3.0 © Someone
name#1=Caf\\u00e9 chair \\
   with cushion
model#1=/m/chair.obj
creator#1=René
width#1=50
depth#1=55
height#1=90
modelRotation#1=0 0 1 0 1 0 -1 0 0
name#2=Lounger
tags#2=Garden, Chair
model#2=/../outside.obj
width#2=50
depth#2=55
height#2=90
name#3=Screen
model#3=/m/chair.obj
width#3=200
depth#3=30
height#3=250
name#4=Stool
width#4=wide
"""


def retrieve(catalog, category, seed=0):
    return catalog.retrieve(category, np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("category", "scale", "turn", "shift", "said"),
    [
        ("chair", 100, TO_Y_UP, 0, "centimetres and taken to have Y up"),
        ("couch", 1000, TO_Y_UP, 5000, "millimetres and taken to have Y up"),
        ("armchair", 1, about_z(np.pi), 0, "turned to face the front"),
        ("bed", 1 / 0.0254, about_z(np.pi / 2), 0, "inches and turned"),
        ("cup", 1000, TO_Y_UP, 0, "millimetres"),
        ("phone", 1, TO_Y_UP.T, 0, "Y up|laid down"),
    ],
)
def test_a_model_is_brought_to_metres_and_stood_up(tmp_path, category, scale, turn, shift, said):
    mesh = write_model(tmp_path / f"{category}.ply", category, None, scale, turn, shift)
    catalog = Catalog(tmp_path)
    assert retrieve(catalog, category).mesh.vertices == pytest.approx(mesh.vertices, abs=1e-4)
    assert any(words in catalog.notes[0] for words in said.split("|"))


def test_broken_and_misnamed_models_are_skipped_with_a_note(tmp_path):
    good = write_model(tmp_path / "chair 1.ply", "chair")
    write_model(tmp_path / "chair 2.ply", "chair", scale=0.15)
    (tmp_path / "chair 3.obj").write_text("v 0 0 0\nf 1 2 3")
    (tmp_path / "chair 4.ply").write_bytes(b"ply\nformat")
    (tmp_path / "bed.obj").write_text("v 0 0 0\nv 0 nan 0\nv 1 1 1\nf 1 2 3")
    (tmp_path / "more.sh3f").write_bytes(b"no zip")
    catalog = Catalog(tmp_path)
    assert {len(retrieve(catalog, "chair", seed).mesh.faces) for seed in range(6)} == {len(good.faces)}
    assert not retrieve(catalog, "bed").credit
    notes = " ".join(catalog.notes)
    assert all(words in notes for words in ("chair 2", "chair 3", "chair 4", "more.sh3f", "No bed of the library"))
    assert str(tmp_path) not in notes


def test_an_obj_keeps_its_colours_and_pictures_but_takes_none_from_outside(tmp_path):
    library = tmp_path / "library"
    library.mkdir()
    faces = "usemtl a\nf 1/1 2/2 3/3 4/4\nusemtl b\nf -5 -4 -1\nusemtl c\nf 2//1 3//1 5//1\n"
    (library / "sculpture.obj").write_text(QUAD + faces)
    maps = "newmtl a\nmap_Kd -s 1 1 1 C:\\art\\WOOD.png\nnewmtl b\nKd 0,5 0 1\nd 0.25\nnewmtl c\nmap_Kd ../other.png\n"
    (library / "my look.mtl").write_text(maps)
    (library / "wood.png").write_bytes(png("red"))
    (tmp_path / "other.png").write_bytes(png("blue"))
    look = retrieve(Catalog(library), "sculpture").look
    a, _, b, c = (look.materials[slot] for slot in look.face_materials)
    assert (a.picture, b.colour, b.opacity, c.picture) == (png("red"), (0.5, 0, 1), 0.25, b"")
    assert look.uvs[:2].tolist() == [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]]


@pytest.mark.parametrize("start", range(8))
def test_hollow_polygons_keep_their_area(tmp_path, start):
    u = np.roll([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], start, axis=0)
    dart = np.roll([(0, 0), (2, 1), (4, 0), (2, 3)], start, axis=0)
    points = np.insert(np.vstack([u, dart]), start % 3, 0, axis=1).astype(float)
    mesh = Mesh(points, cut(tmp_path, points, np.array([8, 4])))
    assert np.linalg.norm(mesh.face_vectors, axis=1).sum() == pytest.approx(7 + 4)


def test_a_sweet_home_library_gives_size_front_and_credit(tmp_path):
    chair = model("chair")
    stored = chair.vertices @ TO_Y_UP.T @ np.reshape([0, 0, 1, 0, 1, 0, -1, 0, 0], (3, 3)) * 37
    (tmp_path / "outside.obj").write_text(obj_text(chair.vertices, chair.faces))
    files = {"m/chair.obj": obj_text(stored, chair.faces, "mtllib c.mtl\nusemtl a\n"), "m/c.mtl": "newmtl a\nKd 1 .5 0"}
    write_sh3f(tmp_path / "set.sh3f", CATALOG, files)
    catalog = Catalog(tmp_path / "set.sh3f")
    part = retrieve(catalog, "chair")
    assert part.mesh.vertices == pytest.approx(chair.vertices * (0.5, 0.55, 0.9) / np.ptp(chair.bounds, axis=0))
    assert part.look.materials[part.look.face_materials[0]].colour == pytest.approx((1, 0.214, 0), abs=0.001)
    credit = ["Café chair with cushion", "René", "CC BY 3.0 © Someone", "set.sh3f/m/chair.obj"]
    assert list(part.credit.values()) == credit
    assert size_of(retrieve(catalog, "monitor"))[0] < 1
    assert all(words in " ".join(catalog.notes) for words in ("not in the archive", "'Stool'", "No monitor"))


def test_a_zip_that_is_no_library_is_refused(tmp_path):
    (tmp_path / "set.sh3f").write_bytes(b"PK\x05\x06" + bytes(18))
    with pytest.raises(PiGraphError, match=r"set\.sh3f: has no PluginFurnitureCatalog"):
        Catalog(tmp_path / "set.sh3f")


def test_an_index_in_a_sub_folder_gives_its_credit(tmp_path):
    write_model(tmp_path / "bought" / "a.ply", "stool")
    write_model(tmp_path / "bed.ply", "bed")
    (tmp_path / "bought" / "index.csv").write_text("file,category,name,author,License\na.ply,stool,Milker,Ann,CC0")
    catalog = Catalog(tmp_path)
    source = f"{tmp_path.name}/bought/a.ply"
    assert retrieve(catalog, "stool").credit == {"name": "Milker", "author": "Ann", "licence": "CC0", "source": source}
    assert retrieve(catalog, "bed").credit["name"] == "bed"


def test_like_gives_the_nearest_boxes_and_then_generated_models(tmp_path):
    for name, scale in (("a", 0.7), ("b", 1), ("c", 1.2)):
        mesh = write_model(tmp_path / "couch" / f"{name}.ply", "couch", scale=scale)
    size, rng = np.ptp(mesh.bounds, axis=0), np.random.default_rng(0)
    parts = Catalog(tmp_path).like("couch", 1.15 * size, rng, 4)
    assert [part.credit.get("name") for part in parts] == ["c", "b", "a", None]
    short, long = (size_of(Catalog().like("couch", np.array([w, 0.8, 0.8]), rng, 1)[0])[0] for w in (1.5, 2.2))
    assert (short, long) == pytest.approx((1.5, 2.2), abs=0.15)
