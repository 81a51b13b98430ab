"""The things of a plot: the room's own where it has them, and else new ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..action_plots.actions import NOUNS, facts_of, kind_of
from ..action_plots.plot import Item
from ..arrays import Floats
from ..catalog.library import Catalog
from ..catalog.states import as_prop, standing_prop, working
from ..catalog.working import Prop
from ..errors import unknown
from ..geometry.mesh import Mesh
from ..geometry.room import Placed
from ..geometry.scenery import UP, world_bounds
from ..geometry.transforms import about_z, upright
from .grasps import HOLD, READ, ROUND
from .performing import level_of
from .place import LEVEL, Place
from .putting import places_in
from .station import within_reach
from .things import Things, box_of

ALWAYS = {"bottle": 1, "cup": 1}
USUAL = (
    {"book": 1},
    {"cup": 1},
    {"bowl": 1, "orange": 1, "banana": 1},
    {"phone": 1},
    {"laptop": 1},
    {"bowl": 1, "orange": 2},
)
SPARSE = {**ALWAYS, "phone": 1}  # which leave a robot cup room to drive
LARGE = {"bowl", "laptop"}  # one of them is enough
RIGID = ("bottle", "cup", "bowl", "orange", "banana")  # a library's model can serve as one of these
FRUIT_BOWL = 0.115  # m: the inner radius that leaves fingers room round a fruit
HANDLE = np.radians(200)  # the way that a new mug's handle points, for a right hand
ELBOW_ROOM, BEFORE = 0.02, 0.05  # m more at each side of what both hands take, and before a book, for opening it
ASKEW = {"book": 0.12, "phone": 0.3, "banana": 0.4}  # radians, at most, by which a new one lies turned
PLUMB = np.cos(np.radians(3))


class Owned(NamedTuple):
    item: Item
    prop: Prop
    transform: Floats


def own_things(things: Sequence[Placed], place: Place) -> list[Owned]:
    """Those of the room that stand upright on the table, within reach. All is in the table's frame."""
    found = []
    for thing in things:
        noun = kind_of(thing.part.category or "")
        if noun in NOUNS and not thing.part.scanned and thing.transform[2, 2] > PLUMB and facts_of(noun).on_table:
            prop, transform = standing_prop(replace(thing, part=replace(thing.part, category=noun)))
            if abs(world_bounds(thing)[0, 2]) < LEVEL and within_reach(place, transform[:3, 3]):
                x, y = transform[:2, 3].round(4).tolist()
                state = facts_of(noun).start if prop.leaf or noun not in ("book", "laptop") else 0
                found.append(Owned(Item(thing.part.name, noun, state, (x, y), thing.heading), prop, transform))
    return found


def usual_things(rng: np.random.Generator, extras: int) -> Counter[str]:
    """A bottle, a cup and a book, and a few more by chance."""
    counts = Counter(ALWAYS)
    for number in [0, *(1 + rng.permutation(len(USUAL) - 1))][:extras]:
        counts += Counter(USUAL[number]) if not (counts.keys() & LARGE and USUAL[number].keys() & LARGE) else Counter()
    return counts


def with_counts(items: Sequence[Item], counts: Mapping[str, int], rng: np.random.Generator) -> tuple[Item, ...]:
    """With more, until there are so many of each noun."""
    every, wanted = list(items), Counter[str]()
    for noun, count in counts.items():
        if kind_of(noun) not in NOUNS:
            raise unknown("object", noun, NOUNS)
        wanted[kind_of(noun)] += count
        for _ in range(wanted[kind_of(noun)] - sum(kind_of(item.noun) == kind_of(noun) for item in every)):
            names = (f"{noun}{number if number > 1 else ''}" for number in range(1, len(every) + 2))
            name = next(name for name in names if all(item.name != name for item in every))
            heading = round(ASKEW.get(kind_of(noun), 0) * rng.uniform(-1, 1), 3) + 0.0
            every.append(Item(name, noun, facts_of(noun).start, None, heading))
    return tuple(every)


def new_prop(noun: str, catalog: Catalog, rng: np.random.Generator, handed: str, nesting: bool) -> Prop:
    noun = kind_of(noun)
    if noun in RIGID and (part := catalog.retrieve(noun, rng)).labels is None:
        return as_prop(part)
    return made_handy(working(noun, rng, "paper" if nesting and noun == "cup" else None), handed)


def made_handy(prop: Prop, handed: str = "r") -> Prop:
    """A bowl is wide enough for a hand, and a mug's handle is away from it."""
    if prop.cavity is None or (noun := prop.part.category) == "bottle":
        return prop
    wider = max(FRUIT_BOWL / prop.cavity[-1, 0], 1) if noun == "bowl" else 1
    turn = about_z(HANDLE if handed == "r" else np.pi - HANDLE)
    mesh = Mesh(prop.part.mesh.vertices * (wider, wider, 1) @ turn.T, prop.part.mesh.faces)
    return replace(prop, part=replace(prop.part, mesh=mesh), cavity=prop.cavity * (wider, 1))


def room_of(prop: Prop, place: Place, is_open: bool) -> Floats:
    """(2, 3): the box that it needs, turned any way if it is round, with the hands that take it or open it."""
    corners = np.vstack([prop.part.mesh.bounds, box_of(prop, 0.0), box_of(prop, float(is_open))])
    box, noun = np.array([corners.min(axis=0), corners.max(axis=0)]), prop.part.category or ""
    if noun in ROUND:
        box[:, :2] = np.array([[-1], [1]]) * np.linalg.norm(prop.part.mesh.vertices[:, :2], axis=1).max()
    box[:, 0] += np.array([-ELBOW_ROOM, ELBOW_ROOM]) * any(grasp.both for grasp in place.ways(noun, HOLD))
    box[0, 1] -= BEFORE * bool(is_open and place.ways(noun, READ))
    return box


def laid(things: Things, items: Sequence[Item]) -> Things:
    """With the items that are not yet among them at their places, or dropped into what they are in."""
    transforms, states = dict(things.transforms), {item.name: level_of(item) for item in items}
    for item in sorted((item for item in items if item.name not in transforms), key=lambda item: bool(item.inside)):
        assert item.position is not None
        lift = -things.props[item.name].part.mesh.bounds[0, 2] * UP
        transforms[item.name] = upright(np.array([*item.position, 0]) + lift, item.heading)
        if item.inside:
            transforms[item.name] = places_in(
                replace(things, transforms=transforms, states=states), item.name, item.inside
            )[0]
    return replace(things, transforms=transforms, states=states)
