"""A Mesh and its Look as Blender mesh data."""

from __future__ import annotations

from dataclasses import replace

import bpy
import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from ..learning.arrays import Floats
from ..learning.catalog.libraries.looks import Mapped
from ..learning.geometry.mesh import Look, Mesh
from .materials import GRAIN_ATTRIBUTE, GRAINS, blender_material

BARE_CREASE = np.radians(30)  # for a mesh with no Look; the default of Blender's Smooth by Angle


def build_mesh(name: str, mesh: Mesh, look: Look | None) -> bpy.types.Mesh:
    """New mesh data with the vertices and faces in their given order. A mesh with no faces gives a point cloud.

    Faces that use a vertex twice are left out: they have no area, and Blender's tools take them for damage.
    """
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.vertices.foreach_set("co", np.asarray(mesh.vertices, np.float32).ravel())
    faces = np.asarray(mesh.faces, np.int32).reshape(-1, 3)
    sound = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    if count := int(sound.sum()):
        data.loops.add(3 * count)
        data.loops.foreach_set("vertex_index", faces[sound].ravel())
        data.polygons.add(count)
        data.polygons.foreach_set("loop_start", 3 * np.arange(count, dtype=np.int32))
        data.update(calc_edges=True)
        data.shade_smooth()
        data.set_sharp_from_angle(angle=look.crease if look else BARE_CREASE)
        if look:
            _dress(data, mesh, replace(look, face_materials=look.face_materials[sound]))
        if isinstance(look, Mapped) and look.uvs is not None and look.uvs.any():
            data.uv_layers.new(name="UVMap").uv.foreach_set("vector", look.uvs[sound].astype(np.float32).ravel())
    data.update()
    return data


def _dress(data: bpy.types.Mesh, mesh: Mesh, look: Look) -> None:
    for material in look.materials:
        data.materials.append(blender_material(material))
    indices = data.attributes.new("material_index", "INT", "FACE")  # far quicker than through the polygons
    assert isinstance(indices, bpy.types.IntAttribute)
    indices.data.foreach_set("value", np.asarray(look.face_materials, np.int32))
    if any(material.finish in GRAINS for material in look.materials):
        attribute = data.attributes.new(GRAIN_ATTRIBUTE, "FLOAT_VECTOR", "POINT")
        assert isinstance(attribute, bpy.types.FloatVectorAttribute)
        attribute.data.foreach_set("vector", _grain_coordinates(mesh).astype(np.float32).ravel())


def _grain_coordinates(mesh: Mesh) -> Floats:
    """(V, 3): rest positions, with the longest side of each loose piece last.

    Grain then runs down a leg and along a rail, and stays on cloth that an armature moves.
    """
    count = len(mesh.vertices)
    edges = coo_matrix(
        (np.ones(mesh.faces.size), (mesh.faces.ravel(), np.roll(mesh.faces, 1, 1).ravel())), (count,) * 2
    )
    pieces, piece = connected_components(edges, directed=False)
    low, high = np.full((pieces, 3), np.inf), np.full((pieces, 3), -np.inf)
    np.minimum.at(low, piece, mesh.vertices)
    np.maximum.at(high, piece, mesh.vertices)
    return np.take_along_axis(mesh.vertices, np.argsort(high - low, axis=1)[piece], axis=1)
