"""Puts one person together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...learning.arrays import Floats, Ints
from ...learning.body import joints
from ...learning.errors import unknown
from ...learning.geometry.mesh import Look, Material, Mesh
from .cast import CAST
from .figure import SOLE, figure_of
from .makehuman import MakeHuman
from .surface import from_quads


@dataclass(frozen=True, eq=False)
class Body:
    """A dressed person at rest, on one of MakeHuman's rigs."""

    bones: tuple[str, ...]
    parents: tuple[str | None, ...]
    heads: Floats  # (B, 3)
    tails: Floats  # (B, 3)
    mesh: Mesh
    joints: Ints  # (V, 4), into bones, strongest first
    weights: Floats  # (V, 4), summing to one
    look: Look


def dressed(name: str, source: MakeHuman, mixamo: bool = False) -> Body:
    """One of the cast on the standard joints, or the very same mesh on Mixamo's bones."""
    if name not in CAST:
        raise unknown("body", name, CAST)
    standard = source.rig("game_engine", joints.NAMES)
    figure = figure_of(CAST[name], source, standard)
    rig = source.rig("mixamo") if mixamo else standard
    weights = np.hstack([standard.weights, rig.weights]) if mixamo else standard.weights
    s = from_quads(figure.vertices, source.quads["body"], weights, "skin")
    bare = s.weights[:, :52][:, joints.named("head", "neck", "hand", *joints.FINGERS)].sum(1)
    c = np.clip(1 - 2 * bare, 0, 1)
    s = s.moved(s.smoothed(s.vertices, 12, c))
    v = s.vertices + s.normals * c[:, None] * 0.008
    v[:, 2] -= np.clip(1 - (v[:, 2] - SOLE) / 0.03, 0, 1) * SOLE
    v[:, 2] = np.maximum(v[:, 2], 0)
    s = s.moved(v).stained("top", 0.5 - bare)
    s = s.stained("trousers", np.minimum(figure.at("pelvis")[2] + 0.03 - s.vertices[:, 2], 0.3 - abs(s.vertices[:, 0])))
    surface = s.stained("shoe", 0.09 - s.vertices[:, 2])
    palette = {"skin": (0.6, 0.38, 0.27), "top": (0.05, 0.2, 0.4), "trousers": (0.03, 0.04, 0.07), "shoe": (0.03, 0.02, 0.02)}
    used, face_materials = np.unique(surface.paint, return_inverse=True)
    look = Look(tuple(Material(f"{name} {part}", palette[part]) for part in used), face_materials)
    heads, tails = rig.place(figure.vertices) if mixamo else (figure.heads, figure.tails)
    carriers, shares = _strongest_four(surface.weights[:, -len(rig.names) :])
    return Body(rig.names, rig.parents, heads, tails, Mesh(surface.vertices, surface.faces), carriers, shares, look)


def _strongest_four(weights: Floats) -> tuple[Ints, Floats]:
    """The fifth weight is taken off the four, so that a bone fades out where it drops from the list."""
    order = np.argsort(-weights, axis=1, kind="stable")[:, :5]
    ranked = np.take_along_axis(weights, order, axis=1)
    kept = ranked[:, :4] - ranked[:, 4:]
    return order[:, :4], kept / kept.sum(axis=1, keepdims=True)
