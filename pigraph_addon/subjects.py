"""What a picture is of: what must fit in it, what must be seen, and what may be in the way."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bpy.types import Object

from ..learning.arrays import Floats, Ints, unit
from ..learning.errors import PiGraphError
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.room import FLOOR
from ..learning.geometry.transforms import to_local
from . import tags
from .figures import Figure, read_figure
from .nouns import noun_in
from .rigs import is_person
from .scene import metres_per_unit
from .shapes import Shape, joined, lineage, shown_shapes, world_matrix
from .sightlines import Blockers, Marks, coarse, marks_at, together
from .skins import armature_of, is_prop

WALL = "wall"
BACKDROP = 3.6  # metres: anything longer is a room or a slab, and is not framed whole
NEARBY = 12.0  # metres from the subject, past which nothing comes between it and a camera
MOST_FACES = 2_000_000  # the nearest this many can be in the way; instances cost Blender no memory, but would ours
THIN = 0.3  # a wall, a board or a screen is less deep than this share of its width
HAND_SIZED = 0.45  # metres: a book or a phone is known from behind
NEAR_WALL = 3.0  # metres: a wall farther from the people may be in another room
TOUCH = 0.05  # metres from a hand's joints to the box of what it holds or touches
BEARING = 0.25  # metres from the hips to the box of what they rest on
WATCHED = np.cos(np.radians(35))  # between a face and a thing that it looks at
SKIN = 0.045  # metres: the deepest that a face's mark or a hand's joint lies
# The cost of hiding all of each. Set by eye.
FACE, BUSY_HAND, FREE_HAND, BODY, HANDLED, OTHER = 1.0, 0.45, 0.08, 0.8, 0.6, 0.2


@dataclass(frozen=True, eq=False)
class Plane:
    point: Floats
    normal: Floats  # towards the side from which it should be seen


@dataclass(frozen=True, eq=False)
class Subject:
    """In the world at the current frame, in metres."""

    outline: Floats  # (n, 3): the outermost points of all that must be in the picture
    figures: tuple[Figure, ...]
    marks: Marks
    faces: Marks  # or the middle of a subject that is no person
    walls: tuple[Plane, ...]
    fronts: tuple[Plane, ...]  # of the screens, boards and pictures that someone looks at
    meshes: tuple[Mesh, ...]  # what is framed, then what is around it, as the marks number them
    framed: int  # how many of them are framed

    @property
    def points(self) -> Floats:
        """The outline in the scene's units."""
        return self.outline / metres_per_unit()

    @property
    def centre(self) -> Floats:
        middle: Floats = (self.outline.min(axis=0) + self.outline.max(axis=0)) / 2
        return middle

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.outline - self.centre, axis=1).max())

    @cached_property
    def blockers(self) -> Blockers:
        return Blockers(self.meshes)

    @cached_property
    def surroundings(self) -> Blockers:
        return Blockers(self.meshes[self.framed :])


@dataclass(frozen=True, eq=False)
class _Thing:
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

    def gap(self, points: Floats) -> float:
        local = to_local(self.frame, points)
        return float(np.linalg.norm(local - local.clip(*self.box), axis=-1).min())

    def plane(self, towards: Floats) -> Plane | None:
        """Its side that faces a point, if it is large and thin and stands upright."""
        sizes, middle = np.ptp(self.box, axis=0), self.mesh.bounds.mean(axis=0)
        normal = self.frame[:3, sizes.argmin()]
        if sizes.max() < HAND_SIZED or sizes.min() > THIN * sizes.max() or abs(normal[2]) > THIN:
            return None
        return Plane(middle, normal * np.sign(normal @ (towards - middle)))


def read_subject(objects: Sequence[Object]) -> Subject:
    """The shown surfaces of the objects, of their children and of the meshes that they deform.

    Floors are left out. Beside a person, a wall or a scanned room is not framed either.
    """
    shapes, wanted = shown_shapes(lambda host: True), set(objects)
    wholes = {host: _whole(host, wanted) for host in {shape.host for shape in shapes}}
    chosen = _things([shape for shape in shapes if not wanted.isdisjoint(lineage(wholes[shape.host]))], wholes)
    people = [thing for thing in chosen if thing.source.type == "ARMATURE" and is_person(thing.source)]
    framed = [thing for thing in chosen if thing.category != FLOOR and not (people and _is_backdrop(thing))]
    if not framed:
        names = ", ".join(repr(obj.name) for obj in objects) or "The picture"
        raise PiGraphError(f"{names}: has no visible surface to aim a camera at.")
    outline = _outermost(np.vstack([thing.mesh.vertices for thing in framed]))
    figures = tuple(read_figure(person.source) for person in people)
    middle = np.mean([figure.hips for figure in figures] or outline, axis=0)
    sources = {thing.source for thing in chosen}
    others = _things(_nearest([shape for shape in shapes if wholes[shape.host] not in sources], middle), wholes)
    things = [*framed, *(thing for thing in chosen if thing not in framed), *others]
    faces = [marks_at(figure.face, FACE, SKIN) for figure in figures]
    props = [thing for thing in chosen if thing not in people and thing.category != FLOOR]
    marks = [*faces, *_hand_marks(figures, props)]
    for number, thing in enumerate(framed):
        weight = BODY if thing in people or not people else _interest(thing, figures)
        marks.append(marks_at(_spread(thing.mesh, 16 if weight == BODY else 8), weight, owner=number))
    walls = (t.plane(middle) for t in things if t.category == WALL and t.gap(middle) < NEAR_WALL)
    fronts = (t.plane(f.hips) for t in props for f in figures if t in framed and _is_watched(t, f))
    return Subject(
        outline,
        figures,
        together(marks),
        together(faces or marks),
        tuple(filter(None, walls)),
        tuple(filter(None, fronts)),
        tuple(thing.mesh for thing in things),
        len(framed),
    )


def _whole(host: Object, wanted: Collection[Object]) -> Object:
    """The person or thing that an object is part of."""
    if not is_prop(host) and (armature := armature_of(host)):
        return host if host in wanted and armature not in wanted else armature
    return next((above for above in lineage(host) if above in wanted or is_prop(above)), host)


def _things(shapes: list[Shape], wholes: dict[Object, Object]) -> list[_Thing]:
    groups: dict[Object, list[Mesh]] = {}
    for shape in shapes:
        groups.setdefault(wholes[shape.host], []).append(shape.moved(shape.matrix))
    return [_Thing(source, coarse(joined(meshes))) for source, meshes in groups.items()]


def _nearest(shapes: list[Shape], middle: Floats) -> list[Shape]:
    """As many as may come between the subject and a camera."""
    if not shapes:
        return []
    matrices, boxes = np.array([s.matrix for s in shapes]), np.array([s.mesh.bounds for s in shapes])
    centres = np.einsum("sab,sb->sa", matrices[:, :3, :3], boxes.mean(axis=1)) + matrices[:, :3, 3]
    halves = np.einsum("sab,sb->sa", np.abs(matrices[:, :3, :3]), np.ptp(boxes, axis=1) / 2)
    gaps = np.linalg.norm(np.maximum(np.abs(centres - middle) - halves, 0), axis=1)
    order = np.argsort(gaps, kind="stable")
    counts = np.array([len(shapes[n].mesh.faces) for n in order])
    return [shapes[n] for n in order[(gaps[order] < NEARBY) & (np.cumsum(counts) - counts < MOST_FACES)]]


def _is_backdrop(thing: _Thing) -> bool:
    return thing.category == WALL or (thing.source.type != "ARMATURE" and np.ptp(thing.box, axis=0).max() > BACKDROP)


def _handles(figure: Figure, hand: Floats, thing: _Thing) -> bool:
    """A hand that lies on its owner's seat is at rest."""
    seat = np.ptp(thing.box, axis=0).min() > BEARING and thing.gap(figure.hips) < BEARING
    return thing.gap(hand) < TOUCH and not seat


def _is_watched(thing: _Thing, figure: Figure) -> bool:
    return bool(unit(thing.mesh.bounds.mean(axis=0) - figure.face.mean(axis=0)) @ figure.gaze > WATCHED)


def _hand_marks(figures: Sequence[Figure], props: Sequence[_Thing]) -> Iterator[Marks]:
    for figure in figures:
        for hand in figure.hands:
            yield marks_at(hand, BUSY_HAND if any(_handles(figure, hand, t) for t in props) else FREE_HAND, SKIN)


def _interest(thing: _Thing, figures: Sequence[Figure]) -> float:
    used = any(_is_watched(thing, f) or any(_handles(f, hand, thing) for hand in f.hands) for f in figures)
    return HANDLED if used else OTHER


def _spread(mesh: Mesh, count: int) -> Floats:
    """Points at equal steps of area, so that a finely meshed face or key counts for no more than its size."""
    if not len(mesh.faces):
        return mesh.vertices[:: len(mesh.vertices) // count + 1]
    areas = np.cumsum(np.linalg.norm(mesh.face_vectors, axis=1))
    return np.asarray(
        mesh.vertices[mesh.faces[areas.searchsorted(areas[-1] * (np.arange(count) + 0.5) / count)]].mean(1)
    )


def _outermost(points: Floats) -> Floats:
    """The farthest point in each of a hundred directions."""
    directions = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1).T.astype(np.float32)
    farthest: Ints = (directions @ (points - points[0]).astype(np.float32).T).argmax(axis=1)
    return points[np.unique(farthest)]
