"""What people watch, touch and hold, and from which side it is known. It is read from shapes, whatever they do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.scenery import UP
from ...learning.geometry.transforms import to_local
from .. import tags
from ..characters.figures import Figure
from ..reading.nouns import noun_in
from ..reading.shapes import lineage, world_matrix

THIN = 0.3  # a wall is less deep than this share of its width
UPRIGHT = 0.3  # the most that the normal of an upright side rises
FLAT = np.cos(np.radians(30))  # between a side of a box and the faces that make it flat, as a laptop's open lid does
FRONTED = 0.6  # the share of a side that such faces cover in a screen, a door or a board, and not in a lamp
OVERLOOKED = 1.5  # a face this many times farther above a thing than before it sees its top
LOW = 1.2  # keys, a page or an open laptop is at most this many times as tall as it is deep
WORK_SIZED = 0.7  # metres: hands on anything longer only lean on it
TOUCH = 0.05  # metres from a hand's joints to the box of what it holds or touches
BEARING = 0.25  # metres from the hips to the box of what they rest on
WATCHED = np.cos(np.radians(35))  # between a face and a thing that it looks at


@dataclass(frozen=True, eq=False)
class Plane:
    point: Floats
    normal: Floats  # towards the side from which it should be seen


@dataclass(frozen=True, eq=False)
class Thing:
    """A person or an object with all its children, in the world, in metres."""

    source: Object
    mesh: Mesh

    @cached_property
    def category(self) -> object:
        return self.source.get(tags.CATEGORY) or noun_in(self.source.name)

    @cached_property
    def frame(self) -> Floats:
        """(4, 4): its own axes, at the world's origin."""
        frame = np.eye(4)
        frame[:3, :3] = unit(world_matrix(self.source)[:3, :3].T).T
        return frame

    @cached_property
    def box(self) -> Floats:
        return Mesh(to_local(self.frame, self.mesh.vertices), self.mesh.faces).bounds

    @cached_property
    def middle(self) -> Floats:
        return np.asarray(self.mesh.bounds.mean(axis=0))

    @property
    def is_held(self) -> bool:
        return any(above.type == "ARMATURE" for above in lineage(self.source))

    def gap(self, points: Floats) -> float:
        local = to_local(self.frame, points)
        return float(np.linalg.norm(local - local.clip(*self.box), axis=-1).min())

    def plane(self, towards: Floats) -> Plane | None:
        """Its side that faces a point, if it is thin and stands upright."""
        sizes = np.ptp(self.box, axis=0)
        normal = self.frame[:3, sizes.argmin()]
        if sizes.min() > THIN * sizes.max() or abs(normal[2]) > UPRIGHT:
            return None
        return Plane(self.middle, normal * np.sign(normal @ (towards - self.middle)))


def handles(figure: Figure, hand: Floats, thing: Thing) -> bool:
    """A hand that lies on its owner's seat is at rest."""
    return thing.gap(hand) < TOUCH and not _bears(thing, figure)


def in_use(things: Sequence[Thing], figures: Sequence[Figure]) -> list[Thing]:
    """What someone watches or has a hand on: the screen, and neither the desk under it nor another's seat."""
    used = [thing for thing in things if any(_attends(figure, thing) for figure in figures)]
    return [
        thing
        for thing in used
        if not any(_bears(thing, figure) for figure in figures) and not any(_stands_on(top, thing) for top in used)
    ]


def fronts_of(used: Sequence[Thing], figures: Sequence[Figure]) -> list[Plane]:
    """The flat, upright side that each turns to whoever uses it. What is held is known from any side."""
    users = ((thing, next(f for f in figures if _attends(f, thing))) for thing in used if not thing.is_held)
    return list(filter(None, (_front(thing, figure.face.mean(axis=0)) for thing, figure in users)))


def worktops_of(used: Sequence[Thing], figures: Sequence[Figure]) -> list[Plane]:
    """A level plane for each person who works on something low and wide, such as a page or keys."""
    low = [thing for thing in used if not thing.is_held and _is_low(thing)]
    busy = ([hand for hand in f.hands if any(_is_over(hand, thing) for thing in low)] for f in figures)
    return [Plane(np.vstack(hands).mean(axis=0), UP) for hands in busy if hands]


def _attends(figure: Figure, thing: Thing) -> bool:
    watched = unit(thing.middle - figure.face.mean(axis=0)) @ figure.gaze > WATCHED
    return bool(watched) or any(handles(figure, hand, thing) for hand in figure.hands)


def _bears(thing: Thing, figure: Figure) -> bool:
    return bool(np.ptp(thing.box, axis=0).min() > BEARING and thing.gap(figure.hips) < BEARING)


def _stands_on(top: Thing, under: Thing) -> bool:
    foot = np.array([*top.middle[:2], top.mesh.bounds[0, 2]])
    return not top.is_held and foot[2] > under.middle[2] and under.gap(foot) < TOUCH


def _is_low(thing: Thing) -> bool:
    across = np.ptp(thing.box, axis=0)[np.argsort(np.abs(thing.frame[2, :3]))[:2]]
    return bool(np.ptp(thing.mesh.bounds[:, 2]) < LOW * across.min() and across.max() < WORK_SIZED)


def _is_over(hand: Floats, thing: Thing) -> bool:
    return thing.gap(hand) < TOUCH and thing.gap(np.array([*hand.mean(axis=0)[:2], thing.middle[2]])) < TOUCH / 2


def _front(thing: Thing, face: Floats) -> Plane | None:
    axes, sizes = thing.frame[:3, :3].T, np.ptp(thing.box, axis=0)
    local = to_local(thing.frame, face)
    beyond = local - local.clip(*thing.box)
    areas = np.roll(sizes, 1) * np.roll(sizes, 2)
    side = np.argmax(np.abs(beyond) * areas * (np.abs(axes[:, 2]) < UPRIGHT))
    normal = axes[side] * np.sign(beyond[side])
    above = face[2] - thing.mesh.bounds[1, 2]
    if abs(axes[side, 2]) >= UPRIGHT or max(above, 0) >= OVERLOOKED * abs(beyond[side]):
        return None
    vectors = thing.mesh.face_vectors
    covered = (vectors @ normal)[unit(vectors) @ normal > FLAT].sum()
    return Plane(thing.middle + normal * sizes[side] / 2, normal) if covered > FRONTED * areas[side] else None
