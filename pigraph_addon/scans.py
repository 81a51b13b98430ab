"""Scans in the scene: imported with their labels as colours, and read back."""

from __future__ import annotations

import colorsys
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ..learning.arrays import Floats
from ..learning.geometry.mesh import Look, Material
from ..learning.geometry.pieces import by_majority
from ..learning.geometry.room import FLOOR
from ..learning.geometry.scan import Scan, noun_of, plain_label
from ..learning.io.scans import read_scan
from . import tags
from .labels import write_labels
from .materials import node_tree
from .meshes import build_mesh
from .results import Imported
from .scene import all_or_nothing, in_units, new_collection, new_object
from .shapes import shape_of

UNLABELLED = Material("Unlabelled", (0.5, 0.5, 0.5), roughness=0.9)
_BACKGROUND = {FLOOR: (0.36, 0.33, 0.28), "wall": (0.62, 0.6, 0.55), "ceiling": (0.7, 0.7, 0.68)}
_LABEL_COLOURS, _SCAN_COLOURS = "Labels", "Colours"  # the names of the colour attributes


def import_scan(path: Path | str) -> Imported:
    """Add a PLY, OBJ or GLB scan as one object, with its vertices in the file's order and its labels as colours."""
    scan = read_scan(path)
    with all_or_nothing():
        added = new_object(scan.name, _build(scan), new_collection(scan.name))
        added.matrix_world = in_units(np.eye(4))
        added[tags.SCAN] = scan.name
    nouns = sorted({noun_of(name) for name in scan.labels.names}) if scan.labels else []
    summary = f"{Path(path).name}: {len(scan.mesh.vertices):,} vertices; labels: {', '.join(nouns) or 'none'}."
    return Imported((added,), (summary, *scan.notes))


def scan_of(source: Object) -> Scan:
    """An imported scan where it now stands, with whatever the artist has cut from it."""
    shape = shape_of(source)
    return Scan(str(source[tags.SCAN]), shape.moved(shape.matrix), shape.labels, shape.piece_objects)


def label_colour(label: str) -> tuple[float, float, float]:
    """Linear RGB, the same in every scan: a hue for the noun, and a shade of it for the part."""
    noun = noun_of(label)
    hue, shade = (zlib.crc32(word.encode()) / 2**32 for word in (noun, plain_label(label)))
    return _BACKGROUND.get(noun) or colorsys.hsv_to_rgb(hue, 0.9 - 0.35 * shade, 0.35 + 0.5 * shade)


def _build(scan: Scan) -> bpy.types.Mesh:
    # Materials, since the solid viewport shows colour attributes only after the user has changed its settings.
    names = [plain_label(name) for name in scan.labels.names] if scan.labels else []
    kinds = sorted(set(names))
    materials = (*(Material(kind, label_colour(kind), roughness=0.9) for kind in kinds), UNLABELLED)
    slot_of_piece = np.array([*map(kinds.index, names), len(kinds)])
    pieces = scan.labels.vertex_pieces if scan.labels else np.full(len(scan.mesh.vertices), -1)
    mesh = build_mesh(scan.name, scan.mesh, Look(materials, slot_of_piece[by_majority(scan.mesh.faces, pieces)]))
    if scan.colours is not None:
        _paint(mesh, _SCAN_COLOURS, "color_srgb", scan.colours)
        if mesh.materials:
            mesh.materials[len(kinds)] = _photographed()
    if scan.labels:
        write_labels(mesh, scan.labels, scan.piece_objects)
        _paint(mesh, _LABEL_COLOURS, "color", np.array([m.colour for m in materials])[slot_of_piece[pieces]])
    return mesh


def _paint(mesh: bpy.types.Mesh, name: str, space: str, colours: Floats) -> None:
    attribute: Any = mesh.color_attributes.new(name, "BYTE_COLOR", "POINT")
    attribute.data.foreach_set(space, np.c_[colours, np.ones(len(colours))].astype(np.float32).ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = name


def _photographed() -> bpy.types.Material:
    """Shows the colours that the scanner saw."""
    material: Any = bpy.data.materials.new("Scanned")
    material.diffuse_color = (*UNLABELLED.colour, 1)
    nodes: Any = node_tree(material).nodes
    colours = nodes.new("ShaderNodeVertexColor")
    colours.layer_name, colours.location = _SCAN_COLOURS, (-300, 300)
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Roughness"].default_value = UNLABELLED.roughness
    material.node_tree.links.new(colours.outputs["Color"], shader.inputs["Base Color"])
    made: bpy.types.Material = material
    return made
