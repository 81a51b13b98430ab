"""What stands on the table at one moment. All is in the table's frame, whose top is z = 0."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, dot, unit
from ..catalog.working import Prop
from ..geometry.room import Part, Placed
from ..geometry.scenery import UP
from ..geometry.surfels import Nearest
from ..geometry.transforms import to_local, to_world
from .volumes import volume_of

FAR = 0.06  # m; what is further away counts as this far
BODY = "their own body"  # the name of a piece of clutter
WALL = 0.004  # m, of a vessel
EDGE = -0.01  # m: the y from which the table is underfoot


def box_of(prop: Prop, state: float) -> Floats:
    box = prop.part.mesh.bounds
    if prop.cavity is not None:
        radius = min(prop.cavity[:, 0].max() + WALL, np.abs(box[:, :2]).max())
        return np.array([(-radius, -radius, box[0, 2]), (radius, radius, box[1, 2])])
    if prop.leaf and prop.hinge:
        box = np.vstack([box, to_world(prop.hinge.swung(np.array([state]))[0], prop.leaf.mesh.vertices)])
    return np.array([box.min(axis=0), box.max(axis=0)])


@dataclass(frozen=True, eq=False)
class Things:
    """A Surface."""

    props: Mapping[str, Prop]
    transforms: Mapping[str, Floats]
    states: Mapping[str, float]  # as in a PropMotion
    clutter: tuple[Placed, ...] = ()
    top: bool = True  # there is a table

    @cached_property
    def solids(self) -> list[tuple[Part, Floats]]:
        solids = [(thing.part, thing.transform) for thing in self.clutter]
        for name, transform in self.transforms.items():
            solids.append(((prop := self.props[name]).part, transform))
            if prop.leaf and prop.hinge:
                solids.append((prop.leaf, transform @ prop.hinge.swung(np.array([self.states[name]]))[0]))
        return solids

    @cached_property
    def _reaches(self) -> Floats:
        """(2, S, 3): the corners of an upright box round each solid, and FAR more."""
        boxes = np.reshape([part.mesh.bounds for part, _ in self.solids], (-1, 2, 3, 1))
        frames = np.reshape([transform for _, transform in self.solids], (-1, 4, 4))
        middles = (frames[:, :3, :3] @ boxes.mean(axis=1))[..., 0] + frames[:, :3, 3]
        halves = (np.abs(frames[:, :3, :3]) @ np.ptp(boxes, axis=1))[..., 0] / 2 + FAR
        return np.array([middles - halves, middles + halves])

    @cached_property
    def around(self) -> Things:
        """Without the person's own trunk, which leans and turns out of the way of their arms."""
        return replace(self, clutter=tuple(thing for thing in self.clutter if thing.part.name != BODY))

    def box(self, name: str) -> Floats:
        """(2, 3), in its own frame: with its leaf where that is now, and without the handle of a vessel."""
        return box_of(self.props[name], self.states[name])

    def only(self, *names: str) -> Things:
        return Things(self.props, {name: self.transforms[name] for name in names}, self.states, (), False)

    def without(self, names: Collection[str]) -> Things:
        return replace(self, transforms={name: each for name, each in self.transforms.items() if name not in names})

    def offsets(self, points: Floats) -> Floats:
        """From the nearest surface to points (..., 3), and at most FAR long. Under the top they are zero."""
        flat = points.reshape(-1, 3)
        least = np.where(self.top & (flat[:, 1] > EDGE), flat[:, 2].clip(0, FAR), FAR)
        offsets, axes, (low, high) = least[:, None] * UP, np.ascontiguousarray(flat.T), self._reaches[..., None]
        inside = ((axes > low) & (axes < high)).all(axis=1)
        for number in np.flatnonzero(inside.any(axis=1)):
            (part, transform), near = self.solids[number], np.flatnonzero(inside[number])
            own = volume_of(part).offsets(to_local(transform, flat.take(near, axis=0)))
            closer = (lengths := np.sqrt(dot(own, own))) < least[near]
            least[near[closer]], offsets[near[closer]] = lengths[closer], own[closer] @ transform[:3, :3].T
        shaped: Floats = offsets.reshape(points.shape)
        return shaped

    def gaps(self, points: Floats) -> Floats:
        offsets = self.offsets(points)
        gaps: Floats = np.sqrt(dot(offsets, offsets))
        return gaps

    def nearest(self, points: Floats, reach: float) -> Nearest:
        offsets = self.offsets(points)
        distance = np.sqrt(dot(offsets, offsets))
        return Nearest(np.where(distance < 0.99 * FAR, distance, np.inf), unit(offsets))

    def culprit(self, points: Floats, radii: Floats | float) -> str:
        """What the balls are deepest in."""
        others = {name: self.only(name) for name in self.transforms}
        others |= {thing.part.name: Things({}, {}, {}, (thing,), False) for thing in self.clutter}
        others["the table"] = Things({}, {}, {}, (), self.top)
        return min(others, key=lambda name: float((others[name].gaps(points) - radii).min()))
