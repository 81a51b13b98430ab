"""Which shapes of the scene make one thing, what that is, and the Part that it becomes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import numpy as np
from bpy.types import Object
from scipy.linalg import polar

from ...learning.arrays import Floats, unit
from ...learning.geometry.frames import own_frame
from ...learning.geometry.mesh import Mesh, joined
from ...learning.geometry.room import FLOOR, PERSON, Labels, Part, Placed
from ...learning.geometry.scan import noun_of
from ...learning.geometry.transforms import to_local, upright
from .. import tags
from ..characters.rigs import is_person
from ..characters.skins import armature_of, is_prop
from ..scene import in_metres
from .nouns import HANDY, noun_in
from .shapes import Shape, lineage, world_matrix

STEEP = 0.7  # a local -Y that points further up or down than this sine is no front, as on a model imported Y up
PLUMB = np.cos(np.radians(2))
DECIMALS = 5  # of a mesh's matrix in its part's frame; rounded, it stays the same when the whole thing is moved


@dataclass(frozen=True)
class Owner:
    """The object that stands for a whole thing."""

    source: Object
    category: str | None
    instance: tuple[float, ...]  # its matrix, rounded, which tells instances of one object apart
    matrix: Floats = field(compare=False)  # to the world, in metres


def holder_of(source: Object) -> Object | None:
    """The person who carries an object, as its parent or by a Child Of constraint."""
    line = list(lineage(source))
    constraints: list[Any] = [each for link in line for each in link.constraints if each.type == "CHILD_OF"]
    above = [*line[1:], *(each.target for each in constraints if each.target and each.enabled and each.influence)]
    return next((other for other in above if other.type == "ARMATURE" and is_person(other)), None)


def grouped(shapes: list[Shape], nouns: Collection[str]) -> dict[Owner, list[Shape]]:
    """The shapes of each thing. What one object scatters is one thing, unless the instances are known by a noun."""
    copies: dict[tuple[Object, Object], list[Shape]] = {}
    for shape in shapes:
        copies.setdefault((shape.source, shape.host), []).append(shape)
    groups: dict[Owner, list[Shape]] = {}
    for (source, host), same in copies.items():
        inside = list(lineage(source)) if source != host else []
        whole, category = _identify([*inside, *lineage(host)], nouns)
        if category and whole in inside and whole not in lineage(host):
            offset = np.linalg.pinv(world_matrix(source)) @ world_matrix(whole)
            for shape in same:
                groups.setdefault(_owner(whole, category, shape.matrix @ offset), []).append(shape)
        else:
            whole = whole if category else host
            groups.setdefault(_owner(whole, category, in_metres(world_matrix(whole))), []).extend(same)
    return groups


def _owner(source: Object, category: str | None, matrix: Floats) -> Owner:
    return Owner(source, category, tuple(matrix.round(3).ravel().tolist()), matrix)


def _identify(line: list[Object], nouns: Collection[str]) -> tuple[Object, str | None]:
    """Which of an object and those above it is the whole thing, and what that is."""
    if not is_prop(line[0]) and (armature := armature_of(line[0])) and is_person(armature):
        return armature, PERSON
    own = line[:1] + list(takewhile(lambda above: not (above.type == "ARMATURE" and is_person(above)), line[1:]))
    line = own if is_prop(own[-1]) else line  # what someone holds is no part of them
    for source in line:
        if category := _plain(source.get(tags.CATEGORY), nouns):
            return source, category
    named = [(source, noun) for source in line if (noun := noun_in(source.name, nouns))]
    # An empty called `Ground Floor` is a storey, and its children are not the floor.
    named = [(source, noun) for source, noun in named if noun != FLOOR or source == line[0]]
    if not named:
        return line[0], None
    # A `Sofa Seat` under a `Sofa` is the same thing, and a `Book` under a `Table` is not.
    return [pair for pair in named if pair[1] == named[0][1]][-1]


def _plain(category: object, nouns: Collection[str]) -> str | None:
    if not isinstance(category, str):
        return None
    return category if category in nouns else noun_of(category) or None


def thing_of(name: str, owner: Owner, shapes: list[Shape]) -> Placed:
    """One part, in an upright frame under the middle of its footprint. The frame of a tilted prop tilts with it."""
    matrix = owner.matrix
    front = -matrix[:3, 1] / max(float(np.linalg.norm(matrix[:3, 1])), 1e-12)
    has_front = abs(front[2]) < STEEP
    heading = np.arctan2(front[0], -front[1]) if has_front else np.arctan2(matrix[1, 0], matrix[0, 0])
    frame = upright(matrix[:3, 3], float(heading))
    if carried := tags.has(owner.source, tags.CATEGORY) and _is_carried(owner):
        frame[:3, :3] = polar(matrix[:3, :3] * np.sign(np.linalg.det(matrix) or 1))[0]
    to_frame = np.linalg.inv(frame)
    mesh = joined([shape.moved(_rounded(to_frame @ shape.matrix)) for shape in shapes])
    low, high = mesh.bounds
    promised = tags.has(owner.source, tags.CATEGORY) and not owner.source.get(tags.FRONT_BY_SHAPE)
    if owner.category in (None, FLOOR, PERSON) or carried or (has_front and promised):
        foot = np.array([*(low + high)[:2] / 2, low[2]])
        inner = upright(foot * (np.abs(foot) > 10.0**-DECIMALS), 0.0)
    else:
        inner = own_frame(mesh, float(low[2]))
    part = Part(name, Mesh(to_local(inner, mesh.vertices), mesh.faces), owner.category, _labels(owner, shapes))
    return Placed(part, frame @ inner)


def _is_carried(owner: Owner) -> bool:
    """On someone's bone, or tilted as in a hand. One with an axis straight up may be a model imported Y up."""
    axes = unit(owner.matrix[:3, :3].T)
    return bool((owner.category in HANDY and np.abs(axes[:, 2]).max() < PLUMB) or holder_of(owner.source))


def _rounded(matrix: Floats) -> Floats:
    relative = matrix.copy()
    size = max(float(np.abs(relative[:3, :3]).max()), 1e-12)
    relative[:3, :3] = (relative[:3, :3] / size).round(DECIMALS) * float(f"{size:.{DECIMALS}g}")
    relative[:3, 3] = relative[:3, 3].round(DECIMALS - 1)
    return relative + 0.0  # a negative zero would change the part's key


def _labels(owner: Owner, shapes: list[Shape]) -> Labels | None:
    """The shapes' labels, under the thing's present category: the artist may have made a chair a throne."""
    names: list[str] = []
    pieces = []
    for shape in shapes:
        own = shape.labels or Labels((), np.full(len(shape.mesh.vertices), -1))
        pieces.append(np.where(own.vertex_pieces < 0, -1, own.vertex_pieces + len(names)))
        names += [(owner.category or noun) + "".join(rest) for noun, *rest in (n.partition(":") for n in own.names)]
    return Labels(tuple(names), np.concatenate(pieces)) if names else None
