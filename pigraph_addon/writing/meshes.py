"""A Mesh and its Look as Blender mesh data."""

from __future__ import annotations

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from ...learning.arrays import Floats, Ints, columns
from ...learning.catalog.libraries.looks import Mapped
from ...learning.geometry.mesh import Look, Mesh
from ..scene import values
from .materials import GRAIN_ATTRIBUTE, GRAINS, blender_materials

BARE_CREASE = np.radians(30)  # for a mesh with no Look; the default of Blender's Smooth by Angle
# For as long as a Mesh lives, since a built-in body is written again and again.
_GRAINS_OF = WeakKeyDictionary[Mesh, Floats]()
_EDGES_OF = WeakKeyDictionary[Mesh, tuple[Ints, Ints]]()


def build_mesh(name: str, mesh: Mesh, look: Look | None) -> bpy.types.Mesh:
    """New mesh data with the vertices and faces in their given order. A mesh with no faces gives a point cloud.

    Faces that use a vertex twice are left out: they have no area, and Blender's tools take them for damage.
    """
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    if len(mesh.vertices):
        _fill(data, "position", "vector", np.asarray(mesh.vertices, np.float32))
    faces = np.asarray(mesh.faces, np.int32).reshape(-1, 3)
    sound = (faces[:, 0] != faces[:, 1]) & (faces[:, 1] != faces[:, 2]) & (faces[:, 2] != faces[:, 0])
    if count := int(sound.sum()):
        data.loops.add(3 * count)
        _fill(data, ".corner_vert", "value", faces.compress(sound, axis=0))
        data.polygons.add(count)
        data.polygons.foreach_set("loop_start", 3 * np.arange(count, dtype=np.int32))
        _add_edges(data, mesh)
        data.shade_smooth()
        data.set_sharp_from_angle(angle=look.crease if look else BARE_CREASE)
        if look:
            _dress(data, mesh, replace(look, face_materials=look.face_materials[sound]))
        if isinstance(look, Mapped) and look.uvs is not None and look.uvs.any():
            data.uv_layers.new(name="UVMap").uv.foreach_set("vector", look.uvs[sound].astype(np.float32).ravel())
    data.update()
    return data


def _add_edges(data: bpy.types.Mesh, mesh: Mesh) -> None:
    if mesh in _EDGES_OF:
        ends, of_corners = _EDGES_OF[mesh]
        data.edges.add(len(ends))
        _fill(data, ".edge_verts", "value", ends)
        _fill(data, ".corner_edge", "value", of_corners)
    else:
        data.update(calc_edges=True)
        made: Any = data.attributes
        ends = values(made[".edge_verts"].data, "value", 2, np.int32)
        _EDGES_OF[mesh] = ends, values(made[".corner_edge"].data, "value", 1, np.int32)


def _fill(data: bpy.types.Mesh, name: str, field: str, rows: NDArray[Any]) -> None:
    """An attribute takes an array whole, where `vertices` and `loops` would take it one item at a time."""
    attribute: Any = data.attributes[name]
    attribute.data.foreach_set(field, rows.ravel())


def _dress(data: bpy.types.Mesh, mesh: Mesh, look: Look) -> None:
    for material in blender_materials(look.materials):
        data.materials.append(material)
    data.attributes.new("material_index", "INT", "FACE")
    _fill(data, "material_index", "value", np.asarray(look.face_materials, np.int32))
    if any(material.finish in GRAINS for material in look.materials):
        if mesh not in _GRAINS_OF:
            _GRAINS_OF[mesh] = _grain_coordinates(mesh).astype(np.float32)
        data.attributes.new(GRAIN_ATTRIBUTE, "FLOAT_VECTOR", "POINT")
        _fill(data, GRAIN_ATTRIBUTE, "vector", _GRAINS_OF[mesh])


def _grain_coordinates(mesh: Mesh) -> Floats:
    """(V, 3): rest positions, with the longest side of each loose piece last.

    Grain then runs down a leg and along a rail, and stays on cloth that an armature moves.
    """
    count, (first, *others) = len(mesh.vertices), mesh.faces.T
    edges = csr_matrix((np.ones(2 * len(first)), (np.tile(first, 2), np.concatenate(others))), (count, count))
    pieces, piece = connected_components(edges, directed=False)
    low, high = np.full((3, pieces), np.inf), np.full((3, pieces), -np.inf)
    for axis, places in enumerate(columns(mesh.vertices)):
        np.minimum.at(low[axis], piece, places)
        np.maximum.at(high[axis], piece, places)
    return np.take_along_axis(mesh.vertices, np.argsort((high - low).T, axis=1).take(piece, axis=0), axis=1)
