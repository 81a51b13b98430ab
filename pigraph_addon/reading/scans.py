"""Scans in the scene: imported with their labels as colours, and read back."""

from __future__ import annotations

import colorsys
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Color

from ...learning.arrays import Floats, Ints, unit
from ...learning.geometry.floor import MOST_TILT
from ...learning.geometry.mesh import Look, Material
from ...learning.geometry.pieces import by_majority
from ...learning.geometry.room import FLOOR
from ...learning.geometry.scan import Scan, noun_of, plain_label
from ...learning.io.scans import read_aligned
from .. import tags
from ..results import Imported
from ..scene import all_or_nothing, in_units, new_collection, new_object
from ..writing.materials import blender_material, node_tree
from ..writing.meshes import build_mesh
from .clouds import palette, show_points
from .labels import write_labels
from .shapes import Shape, shape_of

UNLABELLED = Material("Unlabelled", (0.5, 0.5, 0.5), roughness=0.9)
_BACKGROUND = {FLOOR: (0.36, 0.33, 0.28), "wall": (0.62, 0.6, 0.55), "ceiling": (0.7, 0.7, 0.68)}
_LABEL_COLOURS, _SCAN_COLOURS = "Labels", "Colours"  # the names of the colour attributes


def import_scan(
    path: Path | str, up: str | None = None, units: str | float | None = None, floor: float | None = None
) -> Imported:
    """Add a mesh or point cloud as one upright object, with its vertices in the file's order and its labels as colours.

    `up` is an axis of the file: "x", "y", "z", "-x", "-y" or "-z". `units` is "m", "cm", "mm", "in", "ft" or the metres
    to one unit. `floor` is a height along up, in those units. What is None is found, and the report says how.
    """
    scan, _ = read_aligned(Path(path), up, units, floor)
    with all_or_nothing():
        added = new_object(scan.name, _build(scan), new_collection(scan.name))
        added.matrix_world = in_units(np.eye(4))
        added[tags.SCAN] = scan.name
        if scan.floor is not None:
            added[tags.FLOOR] = scan.floor
        if not len(scan.mesh.faces):
            show_points(added, scan.mesh.vertices, *_point_materials(scan))
    nouns = sorted({noun_of(name) for name in scan.labels.names}) if scan.labels else []
    summary = f"{Path(path).name}: {len(scan.mesh.vertices):,} vertices; labels: {', '.join(nouns) or 'none'}."
    return Imported((added,), (summary, *scan.notes))


def scan_of(source: Object) -> Scan:
    """An imported scan where it now stands, with whatever the artist has cut from it."""
    shape = shape_of(source)
    mesh = shape.moved(shape.matrix)
    return Scan(str(source[tags.SCAN]), mesh, shape.labels, shape.piece_objects, floor=_given_floor(shape))


def label_colour(label: str) -> tuple[float, float, float]:
    """Linear RGB, the same in every scan: a hue for the noun, and a shade of it for the part."""
    noun = noun_of(label)
    hue, shade = (zlib.crc32(word.encode()) / 2**32 for word in (noun, plain_label(label)))
    return _BACKGROUND.get(noun) or colorsys.hsv_to_rgb(hue, 0.9 - 0.35 * shade, 0.35 + 0.5 * shade)


def _given_floor(shape: Shape) -> float | None:
    """Its height in the world under the middle of the scan, unless the scan has been tipped off it."""
    height = shape.source.get(tags.FLOOR)
    if height is None or not len(shape.mesh.vertices) or unit(shape.matrix[:3, 2])[2] < np.cos(MOST_TILT):
        return None
    if not isinstance(height, int | float) or not np.isfinite(height):
        raise tags.damaged(shape.source, tags.FLOOR)
    return float(shape.matrix[2] @ [*shape.mesh.bounds.mean(axis=0)[:2], height, 1])


def _label_materials(scan: Scan) -> tuple[tuple[Material, ...], Ints, Ints]:
    """One for each label and a last for the rest, the slot of each piece, and the piece of each vertex.

    Materials, since the solid viewport shows colour attributes only after the user has changed its settings.
    """
    names = [plain_label(name) for name in scan.labels.names] if scan.labels else []
    kinds = sorted(set(names))
    materials = (*(Material(kind, label_colour(kind), roughness=0.9) for kind in kinds), UNLABELLED)
    slot_of_piece = np.array([*map(kinds.index, names), len(kinds)])
    pieces = scan.labels.vertex_pieces if scan.labels else np.full(len(scan.mesh.vertices), -1)
    return materials, slot_of_piece, pieces


def _point_materials(scan: Scan) -> tuple[list[bpy.types.Material], Ints]:
    """A cloud's materials, and each point's."""
    materials, slot_of_piece, pieces = _label_materials(scan)
    made, slots = [blender_material(material) for material in materials[:-1]], slot_of_piece[pieces]
    if scan.colours is None:
        return [*made, blender_material(UNLABELLED)], slots
    shades, nearest = palette(scan.colours)
    photographed = [_photographed(Color(shade).from_srgb_to_scene_linear()[:]) for shade in shades.tolist()]
    return made + photographed, np.where(pieces < 0, len(made) + nearest, slots)


def _build(scan: Scan) -> bpy.types.Mesh:
    materials, slot_of_piece, pieces = _label_materials(scan)
    mesh = build_mesh(scan.name, scan.mesh, Look(materials, slot_of_piece[by_majority(scan.mesh.faces, pieces)]))
    if scan.colours is not None:
        _paint(mesh, _SCAN_COLOURS, "color_srgb", scan.colours)
        if mesh.materials:
            mesh.materials[len(materials) - 1] = _photographed(UNLABELLED.colour)
    if scan.labels:
        write_labels(mesh, scan.labels, scan.piece_objects)
        _paint(mesh, _LABEL_COLOURS, "color", np.array([m.colour for m in materials])[slot_of_piece[pieces]])
    return mesh


def _paint(mesh: bpy.types.Mesh, name: str, space: str, colours: Floats) -> None:
    attribute: Any = mesh.color_attributes.new(name, "BYTE_COLOR", "POINT")
    attribute.data.foreach_set(space, np.c_[colours, np.ones(len(colours))].astype(np.float32).ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = name


def _photographed(solid: tuple[float, ...]) -> bpy.types.Material:
    """Shows the colours that the scanner saw, and in Solid view one linear colour."""
    material: Any = bpy.data.materials.new("Scanned")
    material.diffuse_color = (*solid, 1)
    nodes: Any = node_tree(material).nodes
    colours = nodes.new("ShaderNodeAttribute")
    colours.attribute_name, colours.location = _SCAN_COLOURS, (-300, 300)
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Roughness"].default_value = UNLABELLED.roughness
    material.node_tree.links.new(colours.outputs["Color"], shader.inputs["Base Color"])
    made: bpy.types.Material = material
    return made
