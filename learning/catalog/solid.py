"""A closed surface that can be moved, turned and bent: what every generated model is made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.mesh import Mesh
from ..geometry.transforms import about_z

Point = Sequence[float] | Floats
Points = Sequence[Point] | Floats
Warp = Callable[[Floats, Floats, Floats], Sequence[Floats]]


@dataclass(frozen=True, eq=False)
class Solid(Mesh):
    """Closed and wound outwards. Every method keeps it so, and returns a new one."""

    seams: tuple[Ints, ...] = ()  # loops of vertices along its edges, where piping would be sewn

    def at(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Solid:
        """Moved by this much."""
        return replace(self, vertices=self.vertices + np.array([x, y, z]))

    def turned(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Solid:
        """Turned about the origin's X, then Y, then Z axis, in radians."""
        about_x, about_y = np.roll(about_z(x), 1, (0, 1)), np.roll(about_z(y), 2, (0, 1))
        return replace(self, vertices=self.vertices @ (about_z(z) @ about_y @ about_x).T)

    def upright(self) -> Solid:
        """Stood on its edge: what was its top faces the front, and what was its Y is up."""
        return self.turned(x=np.pi / 2)

    def warped(self, warp: Warp) -> Solid:
        """With each x, y and z put through a function, which must not mirror."""
        return replace(self, vertices=np.stack(warp(*self.vertices.T), axis=1))

    def hollowed(self, width: float, depth: float) -> Solid:
        """Curved across X: the middle sinks by `depth`, and what is half of `width` to either side stays."""
        return self.warped(lambda x, y, z: (x, y, z - depth * (1 - (2 * x / width) ** 2)))

    def mirrored(self) -> Solid:
        """Its twin on the other side of x = 0."""
        return replace(self, vertices=self.vertices * (-1, 1, 1), faces=self.faces[:, ::-1])

    def pair(self) -> list[Solid]:
        """Itself and its twin."""
        return [self, self.mirrored()]

    def four(self) -> list[Solid]:
        """Itself and its twins about x = 0 and y = 0."""
        return [*self.pair(), *self.turned(z=np.pi).pair()]

    def around(self, count: int) -> list[Solid]:
        """Copies spread evenly round the Z axis."""
        return [self.turned(z=2 * np.pi * i / count) for i in range(count)]


def joined(*solids: Solid) -> Solid:
    """Several shells as one Solid."""
    starts = np.cumsum([0, *(len(solid.vertices) for solid in solids[:-1])])
    faces = [solid.faces + start for solid, start in zip(solids, starts, strict=True)]
    return Solid(np.vstack([solid.vertices for solid in solids]), np.vstack(faces))


def shells(vertices: Floats, faces: Ints) -> Solid:
    """Many shells (N, V, 3) that have the same faces, as one Solid."""
    count, each = vertices.shape[:2]
    return Solid(vertices.reshape(-1, 3), (faces + each * np.arange(count)[:, None, None]).reshape(-1, 3))
