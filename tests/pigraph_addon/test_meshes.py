from dataclasses import replace

import bpy
import numpy as np
import pytest

from pigraph.learning.catalog.generate import generate
from pigraph.learning.geometry.mesh import Look, Material, Mesh
from pigraph.pigraph_addon.reading.shapes import triangles
from pigraph.pigraph_addon.scene import values
from pigraph.pigraph_addon.writing.materials import GRAIN_ATTRIBUTE, GRAINS, blender_material, blender_materials
from pigraph.pigraph_addon.writing.meshes import build_mesh

RED, BLUE = Material("Red", (0.5, 0.0, 0.0)), Material("Blue", (0.0, 0.0, 0.5))
FOLD = Mesh(np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, -1, 1.0)]), np.array([(0, 1, 2), (1, 0, 3)]))  # 45 degrees


@pytest.fixture(autouse=True)
def _empty_file():
    bpy.ops.wm.read_homefile(use_empty=True)


def test_vertices_faces_and_materials_keep_their_order():
    part = generate("couch", np.random.default_rng(0))
    data = build_mesh("Couch", part.mesh, part.look)
    assert not data.validate()
    assert np.allclose(values(data.vertices, "co", 3), part.mesh.vertices, atol=1e-6)
    assert np.array_equal(values(data.polygons, "vertices", 3, np.int32), part.mesh.faces)
    assert np.array_equal(values(data.polygons, "material_index", 1, np.int32), part.look.face_materials)
    assert [material.name for material in data.materials] == [material.name for material in part.look.materials]


@pytest.mark.parametrize(("crease", "sharp"), [(40, 1), (50, 0)])
def test_only_edges_past_the_crease_are_sharp(crease, sharp):
    data = build_mesh("Fold", FOLD, Look((RED,), np.zeros(2, int), np.radians(crease)))
    assert all(face.use_smooth for face in data.polygons)
    assert sum(edge.use_edge_sharp for edge in data.edges) == sharp


def test_a_point_cloud_has_no_faces():
    data = build_mesh("Points", Mesh(FOLD.vertices, np.zeros((0, 3), int)), None)
    assert (len(data.vertices), len(data.polygons)) == (4, 0)


def test_a_face_that_repeats_a_vertex_is_left_out():
    data = build_mesh("Scan", Mesh(FOLD.vertices, np.array([(0, 1, 0), (0, 1, 2)])), Look((RED, BLUE), np.arange(2)))
    assert not data.validate()
    assert [face.material_index for face in data.polygons] == [1]


def test_grain_runs_along_the_longest_side():
    plank = Mesh(FOLD.vertices * (5, 1, 1), FOLD.faces)
    data = build_mesh("Plank", plank, Look((replace(RED, finish="wood"),), np.zeros(2, int)))
    assert np.array_equal(values(data.attributes[GRAIN_ATTRIBUTE].data, "vector", 3)[:, 2], plank.vertices[:, 0])


def test_materials_are_reused_by_content_and_never_by_name():
    users = bpy.data.materials.new("Red")
    users.diffuse_color = (0, 1, 0, 1)
    ours = blender_material(RED)
    assert ours == blender_material(replace(RED)) != blender_material(replace(RED, roughness=0.1))
    assert len(bpy.data.materials) == 3
    assert (users.name, users.diffuse_color[:], ours.diffuse_color[:]) == ("Red", (0, 1, 0, 1), (0.5, 0, 0, 1))


@pytest.mark.parametrize("finish", ["plain", *GRAINS])
def test_a_finish_adds_grain_without_images(finish):
    nodes = blender_material(replace(RED, finish=finish)).node_tree.nodes
    assert nodes["Principled BSDF"].inputs["Base Color"].is_linked == (finish != "plain")
    assert not bpy.data.images


def test_a_mesh_that_is_written_again_comes_out_the_same():
    part = generate("chair", np.random.default_rng(0))
    first, again = (build_mesh("Chair", part.mesh, part.look) for _ in range(2))
    assert not again.validate()
    for name, field, width in (("edges", "vertices", 2), ("loops", "edge_index", 1), ("edges", "use_edge_sharp", 1)):
        assert np.array_equal(*(values(getattr(data, name), field, width, np.int32) for data in (first, again)))
    assert np.array_equal(*(values(data.attributes[GRAIN_ATTRIBUTE].data, "vector", 3) for data in (first, again)))


@pytest.mark.parametrize("finish", GRAINS)
def test_a_material_is_the_same_whether_it_is_made_alone_or_after_another_of_its_grain(finish):
    def settings(made):
        inputs = [each for node in made.node_tree.nodes for each in node.inputs if hasattr(each, "default_value")]
        numbers = [(each.is_linked, np.array(each.default_value).tolist()) for each in inputs]
        return made.name, made.diffuse_color[:], made.roughness, made.metallic, dict(made.items()), numbers

    blue = replace(BLUE, finish=finish, roughness=0.2, metallic=0.7)
    alone = settings(blender_material(blue))
    bpy.ops.wm.read_homefile(use_empty=True)
    assert settings(blender_materials([replace(RED, finish=finish), blue])[1]) == alone


@pytest.mark.parametrize("faces", [[], [(0, 1, 2), (1, 0, 3)], [(0, 3, 1, 2)], [(0, 3, 1, 2), (1, 0, 2)]])
def test_triangles_are_read_as_blender_cuts_them(faces):
    data = bpy.data.meshes.new("Faces")
    data.from_pydata(FOLD.vertices.tolist(), [], faces)
    mesh = triangles(data)
    assert np.array_equal(mesh.vertices, FOLD.vertices)
    assert mesh.faces.tolist() == [list(each.vertices) for each in data.loop_triangles]
