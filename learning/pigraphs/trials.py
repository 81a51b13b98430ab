"""The places at which an object might stand by a person, each with the cost of its distance from the learned one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, dot, unit
from ..body import joints, regions
from ..body.pose import Posed
from ..geometry.rays import cast
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.scenery import UP, Scenery
from ..geometry.transforms import about_z, to_local, to_world, upright, wrapped
from .bearings import AHEAD, standpoint
from .hand_place import ease, learned_point
from .place_prior import contact_point
from .posture import Posture
from .rests import wanted
from .roles import chain
from .setting import Setting
from .spots import at_spots

TURNS = np.radians(
    [0, *(sign * turn for turn in (8, 16, 25, 35, 45, 56, 68, 80, 92, 110, 135) for sign in (1, -1)), 180]
)
STEPS = np.array([-3, -2, -1, 0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 11])  # standard deviations further from the person
# Radians round the person, and metres from them, for one standard deviation.
HANDLED, LEANT_ON, WATCHED = (np.radians(28), 0.045), (np.radians(10), 0.04), (np.radians(18), 0.3)
ACROSS = 1.8  # times the turn, for a hand that would reach across the body
GRID = 0.025  # m between the places on a parent
AROUND = 0.9  # m of a parent that are tried round the wish, or round its nearest point
LEVEL = 0.03  # m by which the corners of what carries a thing may differ
RIM = 0.02  # m that are kept from its edges
PLAN = np.array([1.0, 1.0, 0.0])
FAR = 1e3  # the cost of a place that is none


class Trials(NamedTuple):
    transforms: Floats  # (N, 4, 4)
    costs: Floats  # (N,), squared standard deviations
    support: str = FLOOR


def trials_for(setting: Setting, noun: str, part: Part, posed: Posed, posture: Posture) -> Trials:
    bearing = posture.bearing(noun) or AHEAD
    parent = setting.things.get(bearing.parent)
    heading = parent.heading if parent and bearing.hung else posed.pose.heading - bearing.heading
    wish, mark = _wish(setting, noun, Placed(part, upright(np.zeros(3), heading)), posed, posture)
    sides = {grip.side for grip in posture.grips if noun in chain(posture, grip.noun)}
    touched = any(c.target == noun and not c.own for c in posture.contacts) and noun in setting.named
    turn_spread, spread = HANDLED if sides else LEANT_ON if touched else WATCHED
    pivot = posed.pose.root if touched else posed.positions[joints.INDEX["neck_01"]]
    away: Floats = (to_world(upright(wish, heading), mark) - pivot) * PLAN
    if parent is None:
        turns, steps = (each.ravel() for each in np.meshgrid(TURNS, STEPS * spread))
        origins = pivot + dot(about_z(turns), (wish - pivot + steps[:, None] * unit(away))[:, None])
        origins[:, 2] = setting.room.floor - part.mesh.bounds[0, 2]
        headings, unborne = heading + turns, np.zeros(len(turns))
    else:
        offset = about_z(heading) @ mark * (1, 1, 0)
        marks = _over(parent, wish + offset, bool(bearing.hung))
        lines = (marks - pivot) * (1, 1, 0)
        turns = wrapped(np.arctan2(lines[:, 1], lines[:, 0]) - np.arctan2(away[1], away[0]))
        steps = np.linalg.norm(lines, axis=1) - np.linalg.norm(away)
        headings = heading + (not bearing.hung) * np.sign(turns) * np.maximum(np.abs(turns) - turn_spread / 2, 0)
        origins = marks - dot(about_z(headings), (mark * (1, 1, 0))[None, None])
        origins, unborne = (_hang if bearing.hung else _stand)(parent, part, origins, headings, bearing.hung, setting)
    across = len(sides) == 1 and (turns > 0) == ("r" in sides)
    costs = (turns * np.where(across, ACROSS, 1) / turn_spread) ** 2 + (steps / spread) ** 2 * np.where(
        steps < 0, 0.6, 1
    )
    transforms = np.tile(np.eye(4), (len(origins), 1, 1))
    transforms[:, :3, :3], transforms[:, :3, 3] = about_z(headings), origins
    return Trials(transforms, costs + unborne, parent.part.name if parent else FLOOR)


def _wish(setting: Setting, noun: str, thing: Placed, posed: Posed, posture: Posture) -> tuple[Floats, Floats]:
    """The origin that brings the object's spots to the hands or the body; and the point of it that matters most."""
    pairs = [
        (ease(posed, grip), learned_point(thing.part, grip)[0]) for grip in posture.grips if grip.noun == noun
    ] or [
        (contact_point(posed, contact), at_spots(Placed(thing.part), contact.spot[0]))
        for contact in wanted(posture, setting.adding(noun, thing), *regions.TRUNK, *regions.LEG, *regions.ARM)
        if contact.target == noun and noun in setting.named and np.isfinite(contact.spot).all()
    ]
    if pairs:
        point, mark = np.mean(pairs, axis=0)
        return point - to_world(thing.transform, mark), mark
    person = standpoint(
        posture.bearing(noun) or AHEAD, thing.part, posed.character.skeleton.leg_length / posture.leg_length
    )
    return posed.pose.root - to_world(thing.transform, person), np.clip(person, *thing.part.mesh.bounds)


def _over(parent: Placed, wish: Floats, hangs: bool) -> Floats:
    """Points (N, 3) of the world over the parent's plan, or along its front."""
    low, high = parent.part.mesh.bounds
    centre, steps = np.clip(to_local(parent.transform, wish), low, high), np.arange(-AROUND, AROUND, GRID)
    steps = steps * (0.45 + 0.55 * np.abs(steps) / AROUND)  # closer together near the wish
    x, y = (centre[n] + steps[(low[n] <= centre[n] + steps) & (centre[n] + steps <= high[n] + 1e-6)] for n in (0, 1))
    x, y = np.meshgrid(np.append(x, centre[0]), [low[1]] if hangs else np.append(y[::2], centre[1]))
    return to_world(parent.transform, np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)]))


def _stand(
    parent: Placed, part: Part, origins: Floats, headings: Floats, _: float, setting: Setting
) -> tuple[Floats, Floats]:
    """Each let down on the parent, and the cost of a corner over its edge."""
    vertices, bottom = part.mesh.vertices, part.mesh.bounds[0, 2]
    foot = vertices[vertices[:, 2] < bottom + 0.01, :2]
    low, high = foot.min(axis=0) - RIM, foot.max(axis=0) + RIM
    corners = np.array([(*low, 0), (*high, 0), (low[0], high[1], 0), (high[0], low[1], 0), (*(low + high) / 2, 0)])
    starts = origins[:, None] + corners @ about_z(headings).swapaxes(1, 2)
    starts[..., 2] = top = parent.transform[2, 3] + parent.part.mesh.bounds[1, 2] + 0.05
    hits = cast(Scenery(Room((parent,), -np.inf)), starts.reshape(-1, 3), np.tile(-UP, (starts.size // 3, 1)), 3.0)
    heights = top - np.minimum(hits.distance, 3.0).reshape(len(origins), -1)
    origins = np.column_stack([origins[:, :2], heights.max(axis=1) - bottom])
    uneven = (heights < heights.max(axis=1, keepdims=True) - LEVEL) | (heights < top - 2.9)
    return origins, FAR * uneven.mean(axis=1) + (np.ptp(heights, axis=1).clip(0, LEVEL) / LEVEL) ** 2


def _hang(
    parent: Placed, part: Part, origins: Floats, headings: Floats, height: float, setting: Setting
) -> tuple[Floats, Floats]:
    """Each with its back on the parent's front, and the cost of an edge beyond it."""
    (left, _, bottom), (right, back, top) = part.mesh.bounds
    inwards = parent.transform[:3, 1]
    origins = np.column_stack([origins[:, :2], np.full(len(origins), setting.room.floor + height - (top + bottom) / 2)])
    corners = np.array([(x, back, z) for x in (left - RIM, right + RIM) for z in (bottom, top)])
    starts = origins[:, None] + corners @ about_z(headings).swapaxes(1, 2) - 0.5 * inwards
    hits = cast(Scenery(Room((parent,), -np.inf)), starts.reshape(-1, 3), np.tile(inwards, (starts.size // 3, 1)), 1.2)
    gaps = hits.distance.reshape(len(origins), -1) - 0.5
    shifts = np.nan_to_num(gaps.min(axis=1), posinf=0) - 0.0005
    return origins + shifts[:, None] * inwards, FAR * np.isinf(gaps).mean(axis=1)
