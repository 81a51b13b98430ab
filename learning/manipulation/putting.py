"""Puts what is held on the table, into a bowl or onto a cup, or turns it where it stands."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..geometry.scenery import UP
from ..geometry.surfels import sample
from ..geometry.transforms import about_z, to_world, upright, wrapped
from .grasps import ROUND
from .moves import carry, check_held, holding, slide, strains
from .paths import blended, carried, eased, shifted
from .things import Things
from .timeline import BlockedError, Timeline

LIFT, OVER = 0.035, 0.025  # m that a thing rises straight, and by which it clears the rim of what it was in
SPINS = np.radians(np.arange(-75, 76, 15))  # by which something round may turn on its way
SPIN_SPREAD = np.radians(45)
FALL, LANDED, FINE = 0.002, 0.0032, 0.004  # m: a step down, the gap at which it rests, and between its points
SLOTS = np.array([(0, 0, 0), *(about_z(np.radians(np.arange(0, 360, 30)))[:, :, 0])])  # of the room in a bowl
HIGH = 600.0  # the cost of each metre that a fruit lies above the bottom
SKIMMING = 0.002  # m above the table, of a thing that is turned
PLUMB, HOP = 0.3, 0.005  # s that a cup takes straight into another or out of it, and the m that it rises more
LEVEL = np.zeros(2)


def way_out(things: Things, name: str, transform: Floats) -> Floats:
    """Straight up, until it is clear of a vessel that it is in."""
    rims = [
        at[2, 3] + cavity[-1, 1] + OVER - transform[2, 3]
        for other, at in things.transforms.items()
        if other != name
        and (cavity := things.props[other].cavity) is not None
        and np.hypot(*(at - transform)[:2, 3]) < cavity[-1, 0]
        and at[2, 3] < transform[2, 3]
    ]
    way: Floats = max([LIFT, *rims]) * UP
    return way


def put(line: Timeline, end: Floats, seconds: float, spins: bool = True, out: Floats | None = None) -> Timeline:
    """Something round may arrive turned, as the arm likes it. `out` is its way from the lips, if it is at them."""
    name, things = line.held[0], line.things
    if spins and things.props[name].part.category in ROUND and len(line.holding) == 1:
        ends = np.array([end @ upright(np.zeros(3), spin) for spin in SPINS])
        end = ends[(strains(line, ends) + (SPINS / SPIN_SPREAD) ** 2).argmin()]
    check_held(line, end[None])
    if len(line.holding) > 1 and things.props[name].cavity is None:  # no finger gets under what lies flat
        with suppress(BlockedError):
            return slide(line, end, seconds)
    up, down = way_out(things, name, things.transforms[name]) if out is None else out, way_out(things, name, end)
    above, over = (_unnested(things, name, at) for at in (things.transforms[name], end))
    if above is not None:
        line, up, seconds = _plumb(line, above), HOP * UP, seconds - PLUMB
    steady = LEVEL if out is None else np.array([1.0, 0])
    if over is None:
        return carry(line, end, end[:3, 3], seconds, (up, down), steady)
    return _plumb(carry(line, over, end[:3, 3], seconds - PLUMB, (up, HOP * UP), steady), end)


def _unnested(things: Things, name: str, transform: Floats) -> Floats | None:
    """Just over the rim, if it is a vessel that stands in another. There is no room in there for a curve."""
    depth = way_out(things, name, transform)[2] - OVER
    nested = things.props[name].cavity is not None and depth > LIFT - OVER + FALL
    return shifted(transform, (depth + FALL) * UP) if nested else None


def _plumb(line: Timeline, end: Floats) -> Timeline:
    path = blended(line.things.transforms[line.held[0]], end, eased(line.place.shares(PLUMB)))
    return line.then(holding(line, path, end[:3, 3]))


def dropped(things: Things, name: str, host: str, transforms: Floats) -> Floats:
    """Transforms (N, 4, 4) lowered from above the host, until the thing rests on it or on what is in it."""
    mesh, others = things.props[name].part.mesh, things.without([name])
    spacing = max(FINE, float(np.ptp(mesh.bounds, axis=0).max()) / 16)
    points = sample(mesh, spacing).points
    heights = np.full(len(transforms), things.transforms[host][2, 3] + things.box(host)[1, 2] + mesh.bounds[1, 2])
    falling = np.arange(len(transforms))
    transforms = shifted(transforms, np.outer(heights - transforms[:, 2, 3], UP))
    while len(falling):  # no point is nearer to anything than its gap, so it may fall that far
        gaps = others.gaps(carried(transforms[falling], points)).min(axis=1)
        falling, gaps = falling[gaps > LANDED], gaps[gaps > LANDED]
        transforms[falling, 2, 3] -= np.maximum(gaps - LANDED, FALL)
    return transforms


def places_in(things: Things, name: str, host: str) -> Floats:
    """(N, 4, 4): where a thing would come to rest in a bowl, or on a cup; the lowest first."""
    at, cavity = things.transforms[host], things.props[host].cavity
    if cavity is None:
        raise BlockedError(f"{host} is not hollow")
    width, depth, _ = np.ptp(things.box(name), axis=0)
    room = 0.0 if things.props[name].cavity is not None else max(0.92 * cavity[-1, 0] - max(width, depth) / 2, 0)
    slots = np.unique(np.vstack([SLOTS * room * share for share in (0.55, 0.9)]).round(3), axis=0)
    places = dropped(
        things, name, host, shifted(things.transforms[name], at[:3, 3] + slots - things.transforms[name][:3, 3])
    )
    lowest: Floats = places[np.argsort(places[:, 2, 3], kind="stable")]
    return lowest


def put_in(line: Timeline, host: str, seconds: float, turned: Floats | None = None) -> Timeline:
    """At the side of a bowl, which leaves the next fruit room. It arrives as the transform `turned`, or as it is."""
    transforms = {**line.things.transforms, **({} if turned is None else {line.held[0]: turned})}
    places = places_in(replace(line.things, transforms=transforms), line.held[0], host)
    aside = np.hypot(*(places - line.things.transforms[host])[:, :2, 3].T)
    order = np.argsort(strains(line, places) + HIGH * (places[:, 2, 3] - aside / 2), kind="stable")
    return put(line, places[order[0]], seconds)


def turned(line: Timeline, heading: float, seconds: float) -> Timeline:
    """By this much, and just off the table."""
    start = line.things.transforms[line.held[0]]
    shares = line.place.shares(max(seconds, 0.9))
    path = blended(start, start @ upright(np.zeros(3), float(wrapped(heading))), eased(shares))
    path = shifted(path, np.outer(SKIMMING * np.sin(np.pi * shares) ** 2, UP))
    check_held(line, path[::3])
    return line.then(holding(line, path, to_world(start, np.zeros(3))))
