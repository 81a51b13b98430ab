"""What a model holds about one action, stood beside the scene: joint weights, interaction volume and histograms."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection

from ...learning.arrays import Floats
from ...learning.beat import spec_of
from ...learning.body.builtin import builtin
from ...learning.body.regions import kind
from ...learning.catalog.palette import linear
from ...learning.errors import unknown
from ...learning.geometry.mesh import Look, Material, Mesh
from ...learning.geometry.room import FLOOR
from ...learning.geometry.transforms import to_world, upright
from ...learning.pigraphs.activation import NODES
from ...learning.pigraphs.pigraph import PiGraph
from ...learning.pigraphs.views import Voxels, interaction_volume, joint_weights, weighted_body
from .. import tags
from ..model_files import open_model
from ..outputs import checked_output
from ..reading.shapes import world_matrix
from ..results import Shown
from ..scene import in_metres, in_units, new_object, scene, view_layer
from ..training.markers import actions_in
from ..writing.meshes import build_mesh
from .canvas import Canvas
from .histograms import draw_histograms, save_histograms
from .overlays import new_overlay, overlays
from .palette import node_colour, node_name

SHADES = 10  # steps from white to red
SPACING = 1.9  # metres between the two figures, and before the first
CHART_WIDTH, TITLE_WIDTH = 3.2, 1.1  # metres
TURN = -0.7  # radians: from half aside one sees what is behind a body and what is before it
_UP_TO_FRONT = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])  # stands a flat thing up
_CUBE = Mesh(
    np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]),
    np.array(
        [
            [int(corner) for corner in face]
            for face in ["013", "032", "467", "475", "045", "051", "237", "276", "026", "064", "157", "173"]
        ]
    ),
)


def show(spec: str, model: Path | str | None = None, histograms: Path | str | None = None) -> Shown:
    """Stand one PiGraph beside the scene: its joint weights, its interaction volume, and its histograms.

    `histograms` is a PNG file to save the last to. An earlier overlay of the same spec is replaced.
    """
    path = None if histograms is None else checked_output(histograms, ".png")
    pigraph = find_pigraph(spec, model)
    with new_overlay(pigraph.spec, f"PiGraph learned {pigraph.spec}") as collection:
        _add_figures(pigraph, collection, _free_place(overlays(pigraph.spec)))
        if path:
            save_histograms(pigraph, path)
    weights = sorted(joint_weights(pigraph).items(), key=lambda pair: -pair[1])
    heaviest = ", ".join(f"{node_name(node)} {weight:.0%}" for node, weight in weights[:5] if weight > 0)
    return Shown(tuple(collection.objects), (f"{pigraph.spec}: joint weights: {heaviest or 'none'}.",))


def find_pigraph(spec: str, model: Path | str | None) -> PiGraph:
    pigraphs, name = open_model(model).pigraphs, spec_of(actions_in(spec))
    if name not in pigraphs:
        raise unknown("action", name, pigraphs)
    return pigraphs[name]


def _free_place(leaving: list[Any]) -> Floats:
    """To the right of all that is shown, as one looks from the front."""
    view_layer().update()
    right = [-SPACING]
    for source in scene().objects:
        if source.type == "MESH" and source.visible_get() and source not in leaving:
            corners = to_world(in_metres(world_matrix(source)), np.array(source.bound_box))
            if source.get(tags.CATEGORY) != FLOOR and np.ptp(corners[:, 2]) > 0:
                right.append(float(corners[:, 0].max()) + (SPACING / 2 if tags.has(source, tags.OVERLAY) else 0))
    return np.array([max(right) + SPACING, 0, 0])


def _add_figures(pigraph: PiGraph, collection: Collection, place: Floats) -> None:
    skin, weights = weighted_body(pigraph, builtin("man"))
    voxels = interaction_volume(pigraph)
    lift, aside = np.array([0, 0, -skin.bounds[0, 2]]), np.array([SPACING, 0, 0])
    top = max(float(np.ptp(skin.bounds[:, 2])), 1.0)
    parts = {
        "Joint weights": (skin, _reddened(skin, weights), place + lift),
        "Body": (skin, _reddened(skin, 0 * weights), place + aside + lift),
        "Interaction volume": (*_cubes(voxels), place + aside + lift),
    }
    added = {}
    for name, (mesh, look, position) in parts.items():
        added[name] = new_object(name, build_mesh(name, mesh, look), collection)
        added[name].matrix_world = in_units(upright(position, TURN))
    added["Interaction volume"].show_in_front = True  # or the body would hide what it sits and leans on
    above = place + np.array([0, 0, top + 0.1])
    for name, foot in (("Joint weights", above), ("Interaction volume", above + aside)):
        _add_picture(f"{name} title", _title(name), TITLE_WIDTH, foot, collection)
    _add_picture("Histograms", draw_histograms(pigraph), CHART_WIDTH, above + aside / 2 + (0, 0, 0.2), collection)


def _reddened(skin: Mesh, weights: Floats) -> Look:
    """Red for a part that always takes part, and white for one that never does, as in the paper's Figure 4."""
    pale = 1 - np.arange(SHADES + 1) / SHADES
    shades = (Material(f"Weight {1 - p:.1f}", linear(0.1 + 0.8 * np.array([1, p, p]))) for p in pale.tolist())
    return Look(tuple(shades), np.rint(SHADES * weights[skin.faces].mean(axis=1).clip(0, 1)).astype(int))


def _cubes(voxels: Voxels) -> tuple[Mesh, Look]:
    corners = voxels.centres[:, None] + voxels.sizes[:, None, None] * _CUBE.vertices
    faces = _CUBE.faces + len(_CUBE.vertices) * np.arange(len(corners))[:, None, None]
    materials = tuple(Material(kind(node), linear(np.array(node_colour(node)))) for node in NODES)
    return Mesh(corners.reshape(-1, 3), faces.reshape(-1, 3)), Look(materials, voxels.nodes.repeat(len(_CUBE.faces)))


def _title(text: str) -> Canvas:
    canvas = Canvas(480, 56)
    canvas.write(text, 240, 40, 36, anchor=0.5)
    return canvas


def _add_picture(name: str, canvas: Canvas, width: float, foot: Floats, collection: Collection) -> None:
    """It is packed into the file and shown on an empty, which needs no light and no material."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        canvas.save(path)
        image = bpy.data.images.load(str(path))
        image.pack()
    image.name, image.filepath_raw = name, f"//{name}.png"
    picture: Any = new_object(name, None, collection)
    picture.empty_display_type, picture.empty_display_size, picture.empty_image_offset = "IMAGE", width, (-0.5, 0)
    picture.data = image
    picture.matrix_world = in_units(upright(foot, 0) @ _UP_TO_FRONT)
