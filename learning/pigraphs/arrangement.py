"""Places the objects that a room lacks (section 7.2)."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body.character import Character
from ..body.pose import Posed
from ..geometry.free_space import FreeSpace, are_outside, is_outside
from ..geometry.room import FLOOR, Part, Placed
from ..geometry.tight_space import TightSpace
from ..geometry.transforms import about_z, to_world, upright
from .bearings import AHEAD, standpoint
from .obstruction import in_the_body, in_the_furniture, is_hidden, obstructs
from .posture import Posture
from .roles import chain
from .setting import Setting
from .spots import middle_of
from .trials import trials_for

# Metres kept free round a new support, most of them before it; and the least that will do in a small room.
ELBOW_ROOM = np.array([[(-0.35, -0.8, 0), (0.35, 0.1, 0)], [(0.05, -0.45, 0), (-0.05, -0.05, 0)]])
TURNS = np.radians([0, 28, -28, 52, -52])  # round what is only looked at, if the learned place is taken
STEPS, LEG_ROOM = (0, 0.04, 0.08, 0.12, 0.18, 0.26, 0.4), 0.45  # m further from it, and kept free before the seat
FOR_THE_LEGS = np.array([(-0.3, -LEG_ROOM, 0), (0.3, 0, 0)])  # m before the middle of a seat that is fitted tightly
BATCH, MOST_BATCHES = 24, 14  # places that are compared at once
LOOKED_AT = 5  # of each batch, closely
OBSTRUCTED = 400.0  # the cost of a place in which the object cuts another, or cannot be seen
OUTSIDE = 100.0  # and of one off the floor of the room that the person is in


def add_support(
    setting: Setting, posture: Posture, part: Part, smaller: Iterable[Part], others: Floats | None = None
) -> Setting:
    """What carries the person goes first, into free space. `others` (2, 3) is a box round what will follow it.

    In a full room it is fitted tightly, or else one of the `smaller` models is. Only then does it go outside.
    """
    boxes = [part.mesh.bounds + margin for margin in ELBOW_ROOM]
    if others is not None and others.any():
        boxes.insert(0, np.array([np.minimum(boxes[0][0], others[0]), np.maximum(boxes[0][1], others[1])]))
    space = FreeSpace(setting.room, setting.near)
    if (place := space.inside(boxes)) is not None:
        return setting.adding(posture.carrier, Placed(part, place))
    tight = TightSpace(space)
    for model in itertools.chain([part], smaller):
        low, high = bounds = model.mesh.bounds
        legs = FOR_THE_LEGS + np.array([(low[0] + high[0]) / 2, low[1], 0])
        if (place := tight.inside([bounds] if posture.lying else [bounds, legs])) is not None:
            return setting.adding(posture.carrier, Placed(model, place))
    return setting.adding(posture.carrier, Placed(part, space.beyond(boxes[0])))


def add_support_at(
    setting: Setting, part: Part, smaller: Iterable[Part], character: Character, posture: Posture, others: Floats
) -> Setting | None:
    """The same, but where the person was seen to be from an object that is already there, if there is one.

    None if that place is taken, and nobody asked for this support.
    """
    noun, own = posture.carrier, posture.bearing(posture.carrier) or replace(AHEAD, origin=np.zeros(3), heading=0.0)
    anchor = next((bearing for each in setting.things if (bearing := posture.bearing(each))), None)
    if anchor is None:
        corners = others[[[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1]] @ about_z(own.heading)[:, :2].T
        corners += standpoint(own, part)
        around = np.array([corners.min(axis=0), corners.max(axis=0)]) * others.any()
        return add_support(setting, posture, part, smaller, around)
    thing = setting.things[anchor.noun]
    scale, middle = character.skeleton.leg_length / posture.leg_length, middle_of(thing)
    root = to_world(thing.transform, standpoint(anchor, thing.part, scale))
    handled = any(anchor.noun in chain(posture, grip.noun) for grip in posture.grips) or anchor.noun != posture.watched
    others_only = replace(
        setting,
        room=replace(setting.room, things=tuple(t for t in setting.room.things if t not in setting.things.values())),
    )
    for turn, step in itertools.product(TURNS[: 1 if handled else None], STEPS):
        facing = about_z(thing.heading + anchor.heading + turn)
        heading = thing.heading + anchor.heading + turn - own.heading
        origin = (
            middle + about_z(turn) @ (root - middle) + step * facing[:, 1] - about_z(heading) @ standpoint(own, part)
        )
        trial, ahead = (
            Placed(part, upright(np.append((origin - room * facing[:, 1])[:2], setting.room.floor), heading))
            for room in (0, LEG_ROOM)
        )
        strays = is_outside(setting.room, origin) and not is_outside(setting.room, middle)
        if not strays and not obstructs(trial, setting) and not obstructs(ahead, others_only):
            return setting.adding(noun, trial)
    return add_support(setting, posture, part, smaller) if noun in setting.named else None


def add_around(setting: Setting, noun: str, part: Part, posed: Posed, posture: Posture) -> tuple[Setting, float]:
    """An object near its learned place by the person, on its parent, clear of the rest; and the cost of that place."""
    trials = trials_for(setting, noun, part, posed, posture)
    if trials.support == FLOOR and not is_outside(setting.room, posed.pose.root):
        trials = trials._replace(costs=trials.costs + OUTSIDE * are_outside(setting.room, trials.transforms[:, :2, 3]))
    order = np.argsort(trials.costs, kind="stable")
    best, least = Placed(part, trials.transforms[order[0]], trials.support), np.inf
    for batch in np.split(order, range(BATCH, len(order), BATCH))[:MOST_BATCHES]:
        if trials.costs[batch[0]] >= least:
            break
        costs = trials.costs[batch] + in_the_body(part, noun, trials.transforms[batch], posed, posture)
        cuts = in_the_furniture(part, trials.transforms[batch], setting, trials.support)
        costs = costs + OBSTRUCTED * cuts
        for number in np.argsort(costs, kind="stable")[:LOOKED_AT]:
            if costs[number] >= least:
                break
            trial = Placed(part, trials.transforms[batch[number]], trials.support)
            hidden = noun == posture.watched and is_hidden(trial, setting, posed)
            cost = costs[number] + OBSTRUCTED * (not cuts[number] and (hidden or obstructs(trial, setting)))
            if cost < least:
                best, least = trial, float(cost)
    return setting.adding(noun, best), least
