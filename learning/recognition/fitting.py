"""Fits a model over a piece of furniture in a scan (PiGraphs, section 9.2)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats
from ..geometry.cache import by_content
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed
from ..geometry.scenery import UP
from ..geometry.surfels import sample
from ..geometry.transforms import upright
from .furniture import furniture_in

VOXEL = 0.05  # m
STRETCH = 1.3  # the most by which a model is made larger or smaller along an axis
DISTORTION = 0.25  # the share of the voxels that a stretch by e is worth
PROUD = 0.012  # m by which a model's top lies above the scanned one, which it is to hide


class Outline(NamedTuple):
    """Where the top of a piece is, in its own frame. One that has none is all top."""

    middle: Floats  # (2,)
    size: Floats  # (3,): width, depth and level


def fitted(scanned: Placed, models: Sequence[Part]) -> tuple[Placed, float]:
    """The model that covers most of the scanned voxels once its top is laid on the scanned one; and their share."""
    voxels = sample(scanned.part.mesh, VOXEL).points
    fits = []
    for model in models:
        part, origin, stretch = _laid_over(model, scanned.part)
        misses = cKDTree(sample(part.mesh, VOXEL).points + origin).query(voxels, distance_upper_bound=2 * VOXEL)[0]
        share = float(np.isfinite(misses).mean())
        fits.append((share - DISTORTION * stretch, share, Placed(part, scanned.transform @ upright(origin, 0.0))))
    _, share, thing = max(fits, key=lambda fit: fit[0])
    return thing, share


def _laid_over(model: Part, scanned: Part) -> tuple[Part, Floats, float]:
    """The stretched model, its origin in the scanned frame, and how far it was stretched. The front edges meet."""
    own, seen = _outline(model), _outline(scanned)
    scale = np.clip((seen.size + PROUD * UP) / own.size, 1 / STRETCH, STRETCH)
    front = seen.middle - (0, seen.size[1] / 2)
    room = (scanned.mesh.bounds[1, 1] - front[1]) / (model.mesh.bounds[1, 1] - own.middle[1] + own.size[1] / 2)
    scale[1] = max(min(scale[1], room), 1 / STRETCH)  # there may be a wall behind it
    origin = front - scale[:2] * (own.middle - (0, own.size[1] / 2))
    part = replace(model, mesh=Mesh(model.mesh.vertices * scale, model.mesh.faces))
    return part, np.append(origin, 0), float(np.abs(np.log(scale)).sum())


@by_content(maxsize=64)
def _outline(part: Part) -> Outline:
    if not (found := furniture_in(part.mesh, in_a_room=False)):
        low, high = part.mesh.bounds
        return Outline((low + high)[:2] / 2, np.maximum(np.append((high - low)[:2], high[2]), VOXEL))
    form = found[0].form
    size = np.abs(form.frame[:2, :2]).round() @ (form.measures["width"], form.measures["depth"])
    return Outline(form.frame[:2, 3], np.append(np.maximum(size, VOXEL), form.measures["level"]))
