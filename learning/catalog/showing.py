"""A prop's states as things that can be seen: pieces that swing, light up, fill and pour."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..arrays import Floats, unit
from ..geometry.mesh import Look, Material, Mesh
from ..geometry.room import Part, Placed
from ..geometry.transforms import about_z
from ..take import Morph, Track
from . import liquid
from .palette import DRINK
from .shapes import lathe, loft
from .working import PropMotion

DRAINED = 0.005  # the share of a vessel under which nothing is shown in it
STREAM = 0.0032  # m: its radius at the lip
WELLING = 5  # frames over which the liquid comes to the lip


class _Moving(NamedTuple):
    role: str
    part: Part
    transforms: Floats  # (T, 4, 4), in the prop's frame
    morph: Morph | None = None


def shown(name: str, motion: PropMotion) -> tuple[tuple[Placed, ...], tuple[Track, ...]]:
    """The moving pieces of the part called `name`, to be added beside it; and its own track, then theirs."""
    moving = [*_swung_and_lit(motion), *_held(motion), *_poured(motion)]
    pieces = (Placed(replace(each.part, name=f"{name} {each.role}"), motion.transforms[0], name) for each in moving)
    tracks = (Track(f"{name} {each.role}", each.transforms, name, each.morph) for each in moving)
    return tuple(pieces), (Track(name, motion.transforms), *tracks)


def _scaled(sizes: Floats) -> Floats:
    """(T, 4, 4), from a factor (T, 1) or one for each axis (T, 3)."""
    transforms = np.tile(np.eye(4), (len(sizes), 1, 1))
    transforms[:, :3, :3] *= sizes[:, None]
    return transforms


def _swung_and_lit(motion: PropMotion) -> Iterator[_Moving]:
    prop = motion.prop
    swung = prop.hinge.swung(motion.states) if prop.hinge else np.eye(4)[None]
    if prop.leaf and prop.hinge:
        yield _Moving(prop.leaf.name.lower(), prop.leaf, swung)
    if prop.light:
        yield _Moving(prop.light.name.lower(), prop.light, swung @ _scaled(1.0 * (motion.states[:, None] >= 0.5)))


def _part(mesh: Mesh, drink: Material, crease: float) -> Part:
    return Part("", mesh, look=Look((drink,), np.zeros(len(mesh.faces), int), crease))


def _held(motion: PropMotion) -> Iterator[_Moving]:
    cavity, drink, there = motion.prop.cavity, motion.prop.drink, motion.states > DRAINED
    if cavity is None or drink is None or not there.any():
        return
    frames = np.arange(len(there))
    ups = motion.transforms[:, 2, :3][np.maximum.accumulate(np.where(there, frames, there.argmax()))]
    pouring = uniform_filter1d(1.0 * (motion.stream > 0), WELLING).round(6)
    keyed = liquid.changes(ups, motion.states, pouring)
    levels = liquid.levels(cavity, ups[keyed], motion.states[keyed], pouring[keyed])
    sections = np.array([liquid.rings(cavity, up, level) for up, level in zip(ups[keyed], levels, strict=True)])
    shapes = np.concatenate([sections.reshape(len(keyed), -1, 3), sections[:, [0, -1]].mean(axis=2)], axis=1)
    faces = loft(liquid.rings(cavity, np.array([0.0, 0, 1]), cavity[-1, 1])).faces
    # Shaded flat, since the edge of the surface is another one in each shape.
    part = _part(Mesh(shapes[0], faces), drink, 0.0)
    yield _Moving("drink", part, _scaled(1.0 * there[:, None]), Morph(keyed, shapes) if len(keyed) > 1 else None)


def _poured(motion: PropMotion) -> Iterator[_Moving]:
    cavity, flowing = motion.prop.cavity, motion.stream > 0
    if cavity is None or not flowing.any():
        return
    radius, top = cavity[-1]
    turns = motion.transforms[:, :3, :3]
    downhill = -unit(turns[:, 2, :2])
    sizes = np.column_stack([flowing, flowing, motion.stream])
    transforms = _scaled(sizes)
    heading = np.arctan2(turns[:, 1, 2], turns[:, 0, 2])
    transforms[:, :3, :3] = turns.swapaxes(1, 2) @ about_z(heading) @ transforms[:, :3, :3]
    transforms[flowing, :3, 3] = np.column_stack([downhill * (radius - STREAM), np.full(len(turns), top)])[flowing]
    profile = [(0.65, -1), (0.72, -0.5), (0.9, -0.15), (1.15, -0.02), (0.7, 0)]  # it thins as it gathers speed
    column = lathe(np.array(profile) * (STREAM, 1), 10)
    yield _Moving("stream", _part(column, motion.prop.drink or DRINK.named("Tea"), np.pi / 3), transforms)
