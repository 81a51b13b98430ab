"""What a picture is of: what must fit in it, what must be seen, and what may be in the way."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, Ints
from ...learning.errors import PiGraphError
from ...learning.geometry.mesh import Mesh, joined
from ...learning.geometry.room import FLOOR
from ...learning.geometry.sightlines import Blockers, Marks, coarse, marks_at, together
from ...learning.geometry.walls import WALL
from ..characters.figures import Figure, read_figure
from ..characters.rigs import is_person
from ..characters.skins import armature_of, is_prop
from ..reading.shapes import Shape, lineage, shown_shapes
from ..scene import metres_per_unit
from .attention import Plane, Thing, fronts_of, handles, in_use, worktops_of

BACKDROP = 3.6  # metres: anything longer is a room or a slab, and is not framed whole
NEARBY = 12.0  # metres from the subject, past which nothing comes between it and a camera
MOST_FACES = 2_000_000  # the nearest this many can be in the way; instances cost Blender no memory, but would ours
NEAR_WALL = 3.0  # metres: a wall farther from the people may be in another room
AROUND = 0.2  # metres round a person, within which their furniture is framed
SKIN = 0.045  # metres: the deepest that a face's mark or a hand's joint lies
# The cost of hiding all of each. Set by eye.
FACE, BUSY_HAND, FREE_HAND, BODY, HANDLED, OTHER = 1.0, 0.7, 0.08, 0.8, 0.6, 0.1


@dataclass(frozen=True, eq=False)
class Subject:
    """In the world at the current frame, in metres."""

    outline: Floats  # (n, 3): the outermost points of all that must be in the picture
    figures: tuple[Figure, ...]
    marks: Marks
    faces: Marks  # or the middle of a subject that is no person
    walls: tuple[Plane, ...]
    fronts: tuple[Plane, ...]  # of the screens, doors, boards and switches that someone uses
    worktops: tuple[Plane, ...]  # under hands that write or type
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
    figures = tuple(read_figure(person.source) for person in people)
    used = in_use([thing for thing in framed if thing not in people], figures)
    outline = _outline(framed, people, used)
    middle = np.mean([figure.hips for figure in figures] or outline, axis=0)
    sources = {thing.source for thing in chosen}
    others = _things(_nearest([shape for shape in shapes if wholes[shape.host] not in sources], middle), wholes)
    things = [*framed, *(thing for thing in chosen if thing not in framed), *others]
    faces = [marks_at(figure.face, FACE, SKIN) for figure in figures]
    props = [thing for thing in chosen if thing not in people and thing.category != FLOOR]
    marks = [*faces, *_hand_marks(figures, props)]
    for number, thing in enumerate(framed):
        weight = BODY if thing in people or not people else HANDLED if thing in used else OTHER
        marks.append(marks_at(spread(thing.mesh, 16 if weight == BODY else 8), weight, owner=number))
    walls = (t.plane(middle) for t in things if t.category == WALL and t.gap(middle) < NEAR_WALL)
    return Subject(
        outline,
        figures,
        together(marks),
        together(faces or marks),
        tuple(filter(None, walls)),
        tuple(fronts_of(used, figures)),
        tuple(worktops_of(used, figures)),
        tuple(thing.mesh for thing in things),
        len(framed),
    )


def _whole(host: Object, wanted: Collection[Object]) -> Object:
    """The person or thing that an object is part of."""
    if not is_prop(host) and (armature := armature_of(host)):
        return host if host in wanted and armature not in wanted else armature
    return next((above for above in lineage(host) if above in wanted or is_prop(above)), host)


def _things(shapes: list[Shape], wholes: dict[Object, Object]) -> list[Thing]:
    groups: dict[Object, list[Mesh]] = {}
    for shape in shapes:
        groups.setdefault(wholes[shape.host], []).append(shape.moved(shape.matrix))
    return [Thing(source, coarse(joined(meshes))) for source, meshes in groups.items()]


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


def _is_backdrop(thing: Thing) -> bool:
    return thing.category == WALL or (thing.source.type != "ARMATURE" and np.ptp(thing.box, axis=0).max() > BACKDROP)


def _outline(framed: Sequence[Thing], people: Sequence[Thing], used: Sequence[Thing]) -> Floats:
    """The far end of a bed or a desk may leave the picture, so that the people are large in it."""
    whole = np.vstack([thing.mesh.vertices for thing in ([*people, *used] if people else framed)])
    points = [whole]
    for person in people:
        near = person.mesh.bounds + np.array([[-AROUND], [AROUND]])
        for thing in framed:
            if thing not in people and thing.gap(person.mesh.vertices) < AROUND:
                points.append(thing.mesh.vertices.clip(*near))
    return outermost(np.vstack(points))


def _hand_marks(figures: Sequence[Figure], props: Sequence[Thing]) -> Iterator[Marks]:
    for figure in figures:
        for hand in figure.hands:
            yield marks_at(hand, BUSY_HAND if any(handles(figure, hand, t) for t in props) else FREE_HAND, SKIN)


def spread(mesh: Mesh, count: int) -> Floats:
    """Points at equal steps of area, so that a finely meshed face or key counts for no more than its size."""
    if not len(mesh.faces):
        return mesh.vertices[:: len(mesh.vertices) // count + 1]
    areas = np.cumsum(np.linalg.norm(mesh.face_vectors, axis=1))
    return np.asarray(
        mesh.vertices[mesh.faces[areas.searchsorted(areas[-1] * (np.arange(count) + 0.5) / count)]].mean(1)
    )


def outermost(points: Floats) -> Floats:
    """The farthest point in each of a hundred directions."""
    directions = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1).T.astype(np.float32)
    farthest: Ints = (directions @ (points - points[0]).astype(np.float32).T).argmax(axis=1)
    return points[np.unique(farthest)]
