"""Laying a small thing where someone who stands can reach it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..geometry.room import Part, Placed
from ..locomotion.stance import Stance, ahead_of, heading_along
from .site import Site
from .tops import Top

STANDING = 0.38  # m from an edge
ASIDES = np.array([0.0, 0.1, -0.1, 0.2, -0.2])  # m along the edge, from a thing to whoever takes it
HANDY = 0.65  # m above the floor, under which one has to stoop
TRIED = 30
# Costs, in metres from where a thing is wanted.
STOOPING, ASIDE, BACK_TURNED, OTHER_EDGE, SHARED_EDGE, OFF_INSET = 3.0, 1.0, 0.5, 0.3, 1.5, 1.0


class Ease(NamedTuple):
    least: float  # m from the edge to a thing's middle
    most: float
    apart: float  # m from other things


EASY, CRAMPED = Ease(0.16, 0.24, 0.2), Ease(0.08, 0.36, 0.05)


class Wanted(NamedTuple):
    near: Floats  # (2,)
    pull: float = 1.0  # the cost of a metre from there
    mate: Stance | None = None  # from where the thing that it is used with is reached
    others: Sequence[Stance] = ()  # from where other people reach theirs


class Spot(NamedTuple):
    cost: float
    thing: Placed
    stance: Stance


def lay(site: Site, part: Part, tops: Sequence[Top], wanted: Wanted, ease: Ease) -> Placed | None:
    """On the best of these tops, facing whoever takes it."""
    spots = [spot for top in tops if (spot := next(_spots(site, part, top, wanted, ease), None))]
    if not spots:
        return None
    best = min(spots, key=lambda spot: spot.cost)
    thing = site.add(best.thing)
    site.reserve(thing.part.name, best.stance)
    return thing


def _spots(site: Site, part: Part, top: Top, wanted: Wanted, ease: Ease) -> Iterator[Spot]:
    radius = float(np.abs(part.mesh.bounds[:, 0]).max())
    cells = top.bare & (top.insets >= ease.least) & (top.insets <= ease.most) & (top.gaps >= ease.apart + radius + 0.01)
    places, outwards, insets = top.places[cells], top.outwards[cells], top.insets[cells]
    stands = places + (insets[:, None] + STANDING) * outwards + np.multiply.outer(ASIDES, outwards[:, ::-1] * (1, -1))
    free = site.among(site.walkable(), stands)
    aside, headings = free.argmax(axis=0), heading_along(-outwards)
    stands = stands[aside, np.arange(len(places))]
    costs = wanted.pull * np.linalg.norm(places - wanted.near, axis=1) + ASIDE * np.abs(ASIDES[aside])
    costs += OFF_INSET * np.abs(insets - 0.19) + STOOPING * (top.height < site.room.floor + HANDY)
    # A corner's ridge belongs to neither edge.
    costs += 1 - top.read(top.insets < top.grid.cell, places + (insets[:, None] + top.grid.cell) * outwards)
    if wanted.mate:
        costs += OTHER_EDGE * (1 + outwards @ ahead_of(wanted.mate.heading))
    else:  # faces are seen from a generated room's front, and from the middle of any other
        towards = (site.middle - places) / 2 if site.given else np.array([0.0, -1.0])
        costs += BACK_TURNED * (1 + (outwards * towards).sum(axis=1).clip(-1, 1)) / 2
    for other in wanted.others:
        apart, alike = np.linalg.norm(stands - other.place, axis=1), np.cos(headings - other.heading) > 0.7
        costs += SHARED_EDGE * ((apart < 0.8) + 1.0 * (alike & (apart < 1.6)))
    usable = np.flatnonzero(free.any(axis=0))
    for n in usable[np.argsort(costs[usable].round(6), kind="stable")][:TRIED]:
        if thing := top.laid(part, places[n], float(headings[n] + np.pi)):
            yield Spot(float(costs[n]), thing, Stance(stands[n], float(headings[n])))
