"""Takes a scan from its file's coordinates to metres with Z up, or leaves it alone if it may be so already."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .directions import Z, turn_to_z
from .floor import bottom, floor_height
from .mesh import Mesh
from .profile import Profile
from .room import FLOOR
from .scan import Scan, noun_of
from .sketch import Sketch, sketch_of
from .units import Scale, find_scale
from .upright import LEFT_SLOPE, Upright, find_up, is_place, plane_normal, snapped

FAR = 1000.0  # metres from the origin, where 32-bit floats are 0.06 mm apart
LARGEST_MODEL = 2.6  # metres along any axis: a thing no larger that stands on z = 0 was put there on purpose
STANDING = 0.002  # the share of its size by which it may miss zero


@dataclass(frozen=True, eq=False)
class Alignment:
    up: Floats  # (3,), in the scan's coordinates
    scale: Scale
    floor: float  # metres along up from the scan's zero
    has_floor: bool  # or that is the height of its lowest point
    origin: Floats  # (3,): what goes to zero, in metres after turning
    is_sure: bool = True  # of the way up

    @property
    def moves(self) -> bool:
        return bool(self.up @ Z < 1 or self.scale.metres != 1 or self.origin.any())

    def moved(self, mesh: Mesh) -> Mesh:
        if not self.moves:
            return mesh
        return Mesh(_turned(mesh, self.up, self.scale.metres).vertices - self.origin, mesh.faces)


def find_alignment(
    scan: Scan, up: Floats | None = None, metres: float | None = None, floor: float | None = None
) -> Alignment:
    """What is not given is found. `metres` is the length of the scan's unit, and `floor` is in that unit."""
    labelled = _labelled_floor(scan)
    if up is None and metres is None and labelled is None and _is_model(scan.mesh):
        up, metres, sketch = Z, 1.0, None
    else:
        sketch = sketch_of(scan.mesh)
    upright = _upright(scan.mesh, sketch, labelled, up)
    scale = Scale(metres or 1.0)
    if metres is None and sketch:
        square = upright.up[2] if upright.is_place else np.abs(upright.up).max()
        scale = find_scale(Profile(sketch, upright.up), upright.is_place, trusted=bool(square == 1))
    turned = _turned(scan.mesh, upright.up, scale.metres)
    if floor is None and labelled is not None:
        found: float | None = float(np.median(labelled @ upright.up)) * scale.metres
    else:
        found = floor * scale.metres if floor is not None else floor_height(turned) if upright.is_place else None
    height = bottom(turned) if found is None else found
    middle = np.median(turned.vertices[:: len(turned.vertices) // 10_000 + 1], axis=0)
    far = np.abs(middle).max() > FAR
    alignment = Alignment(upright.up, scale, height, found is not None, np.zeros(3), upright.is_sure)
    if alignment.moves or far or floor is not None:
        return replace(alignment, origin=np.append(middle[:2].round() * far + 0.0, height))
    return alignment


def _turned(mesh: Mesh, up: Floats, metres: float) -> Mesh:
    return mesh if up @ Z == 1 and metres == 1 else Mesh(mesh.vertices @ (metres * turn_to_z(up).T), mesh.faces)


def _is_model(mesh: Mesh) -> bool:
    size = np.ptp(mesh.bounds, axis=0).max()
    return bool(size <= LARGEST_MODEL and abs(mesh.bounds[0, 2]) <= STANDING * size)


def _labelled_floor(scan: Scan) -> Floats | None:
    if scan.labels is None:
        return None
    pieces = [piece for piece, name in enumerate(scan.labels.names) if noun_of(name) == FLOOR]
    points = scan.mesh.vertices[np.isin(scan.labels.vertex_pieces, pieces)]
    return points if len(points) > 3 and np.linalg.matrix_rank(points - points[0]) > 1 else None


def _upright(mesh: Mesh, sketch: Sketch | None, labelled: Floats | None, given: Floats | None) -> Upright:
    if given is not None:
        return Upright(given, labelled is not None or (sketch is not None and is_place(sketch, given)))
    if labelled is None:
        return find_up(sketch) if sketch else Upright(Z, is_place=False)
    normal = plane_normal(labelled, Z)
    heights = (mesh.vertices - labelled.mean(axis=0)) @ normal
    clear = np.abs(heights) > 2 * np.abs((labelled - labelled.mean(axis=0)) @ normal).max() + 1e-6
    return Upright(snapped(-normal if np.sign(heights[clear]).sum() < 0 else normal, LEFT_SLOPE), is_place=True)
