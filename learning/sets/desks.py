"""A chair at a table, and what lies before whoever sits on it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..geometry.rays import cast
from ..geometry.room import Part, Placed
from ..geometry.scenery import Scenery
from ..geometry.transforms import upright
from ..locomotion.stance import ahead_of, heading_along
from ..pigraphs.spots import middle_of
from .groups import TUCKED
from .site import Site
from .tops import Top

FURTHEST = 0.6  # m from the middle of a chair to the edge of the table that it is at
DESK_HEIGHTS = (0.62, 0.85)  # m
KNEES, KNEE_HEIGHTS = 0.22, (0.3, 0.52)  # m under a top that must be free, at these heights
ELBOWS, BEHIND = 0.1, 0.75  # m from an added chair to any other thing, and from its middle to free floor
OFF_CENTRE = 0.36  # m
# m in from the edge and to the sitter's right, and radians. A screen stands aside, so that the face is seen past it.
LAID = {
    "keyboard": (0.15, 0.0, 0.0),
    "laptop": (0.19, 0.0, 0.0),
    "notebook": (0.18, 0.0, 0.0),
    "mouse": (0.3, 0.26, 0.0),
    "monitor": (0.47, -0.2, 0.3),
}
# m further in and along, where that place is taken
SHIFTS = sorted(
    product((0, 0.04, -0.04, -0.08, -0.15), np.linspace(-0.6, 0.6, 13)), key=lambda shift: round(np.hypot(*shift), 6)
)


class Desk(NamedTuple):
    chair: Placed
    top: Top
    edge: Floats  # (2,): straight before the chair


def desk_of(chair: Placed, tops: Sequence[Top]) -> Desk | None:
    line = middle_of(chair)[:2] + np.outer(np.arange(0, FURTHEST, 0.01), ahead_of(chair.heading))
    for top in tops:
        if (over := top.read(top.surface, line)).any():
            return Desk(chair, top, line[over.argmax()])
    return None


def is_desk_high(top: Top, site: Site) -> bool:
    return DESK_HEIGHTS[0] < top.height - site.room.floor < DESK_HEIGHTS[1]


def set_before(site: Site, desk: Desk, part: Part) -> Placed | None:
    inset, aside, turn = LAID[part.category or ""]
    ahead, right = ahead_of(desk.chair.heading), ahead_of(desk.chair.heading - np.pi / 2)
    for further, along in SHIFTS:
        place = desk.edge + (inset + further) * ahead + (aside + along) * right
        if thing := desk.top.laid(part, place, desk.chair.heading + np.pi + turn):
            return site.add(thing)
    return None


def draw_up(site: Site, chair: Part, top: Top, near: Floats | None = None) -> Placed | None:
    """A further chair at a table, where there is room for the knees under it and to draw the chair back."""
    cells = top.surface & (np.abs(top.insets - 0.1) < top.grid.cell / 2 + 1e-6)
    outwards = top.outwards[cells]
    edges, along = top.places[cells] + top.insets[cells, None] * outwards, outwards[:, ::-1] * (1, -1)
    (left, front, _), (right, back, _) = chair.mesh.bounds
    places, across = edges + (TUCKED + top.grid.cell - front) * outwards, np.linspace(left - ELBOWS, right + ELBOWS, 7)
    body = (
        places
        + np.multiply.outer(across, along)
        + np.multiply.outer(np.linspace(front + 0.1, back, 5), outwards)[:, None]
    )
    usable = site.among(site.gaps > 0.05, body).all(axis=(0, 1)) & site.among(
        site.walkable(), places + BEHIND * outwards
    )
    usable &= top.read(top.surface, edges - 0.08 * outwards + np.multiply.outer([left, right], along)).all(axis=0)
    for stance in site.stances.values():
        usable &= np.linalg.norm(places - stance.place, axis=1) > 0.65
    scenery = Scenery(site.room)
    for height in KNEE_HEIGHTS:
        for knee in (-0.18, 0.0, 0.18):
            origins = np.insert(edges + 0.05 * outwards + knee * along, 2, site.room.floor + height, axis=1)
            usable &= np.isinf(cast(scenery, origins, np.insert(-outwards, 2, 0, axis=1), KNEES + 0.05).distance)
    if near is None:  # facing the cameras, and off the middle of a side so that another fits beside it
        aside = ((edges - top.places[top.surface].mean(axis=0)) * along).sum(axis=1)
        costs = np.abs(np.abs(aside) - OFF_CENTRE) - (not site.given) * outwards[:, 1]
    else:
        costs = np.linalg.norm(edges - near, axis=1)
    stands = np.reshape(
        [place for place in site.stands if np.linalg.norm(edges - place, axis=1).min(initial=9) > 1], (-1, 2)
    )
    stands = stands[site.among(site.walkable(), stands)]
    for n in np.flatnonzero(usable)[np.argsort(costs[usable].round(6), kind="stable")][::3][:8]:
        thing = Placed(chair, upright(site.ground(places[n]), float(heading_along(-outwards[n]))))
        if site.among(site.walkable(np.minimum(site.clearances, site.distances_to(thing))), stands).all():
            site.kept |= site.cells_in(thing.transform, np.array([(left - 0.3, 0), (right + 0.3, BEHIND + 0.3)]))
            return site.add(thing)
    return None
