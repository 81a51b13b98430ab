"""Chooses the hand, the grasp and the side from which to take a thing."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from ..body import joints
from ..body.hand import PALM
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_world
from .closing import closed, opened
from .grasps import Grasp, flipped
from .moves import BRUSH, check_arm, reach
from .paths import carried, heading_of, shifted
from .timeline import BlockedError, Contact, Timeline

TURNS = np.radians(np.arange(-45, 100, 14))  # of a right hand round something round, towards the left
APPROACH = 0.075  # m from which a hand comes straight in
LOOSE = 0.005  # m between a thing and a finger that holds it
OTHER_HAND, OWN, WHIM = 7.0, 40.0, 2.0  # the cost of the less able hand, the gain of a saved grasp, and chance
HOPELESS = 130.0  # the cost past which a choice is not worth the time of closing the hand
SQUARING = 0.6  # of the angle by which a flat thing lies askew: two hands on it do not turn so far
SAME = 3  # failures for one reason, after which another grasp is unlikely to help
AGAIN = 9.0  # the cost of each better try with the same hand and grasp
DROOP = 60.0  # the cost of fingers that point straight down on a cup, which would put the elbow up as it is drunk from
CRAMPED = 0.006  # m of the unclosed hand in something: one standard deviation


class Wish(NamedTuple):
    name: str
    use: str
    sides: Collection[str] = joints.SIDES
    serves: Collection[str] = ()
    towards: Sequence[Floats] = ()  # the points to which the thing is to go


class Choice(NamedTuple):
    grasp: Grasp
    sides: tuple[str, ...]
    turn: float  # in the thing's frame
    cost: float


def choices(line: Timeline, wish: Wish, rng: np.random.Generator) -> list[Choice]:
    """The best first, by the ease of the arm and the room for the hand."""
    place, transform, found = line.place, line.things.transforms[wish.name], []
    heading, noun = heading_of(transform), line.things.props[wish.name].part.category or ""
    for grasp in (each for each in place.ways(noun, wish.use) if set(wish.serves) <= set(each.serves)):
        for sides in [joints.SIDES] if grasp.both else [(side,) for side in wish.sides]:
            turns = grasp.turns
            if turns is None:
                turns = (np.radians([-15, 0, 15]) if grasp.both else TURNS * flipped(sides[0])[0]) - heading
            costs = np.mean([_costs(line, wish, grasp, side, turns) for side in sides], axis=0)
            costs += OTHER_HAND * (place.handed not in sides) - OWN * grasp.own + WHIM * rng.gumbel()
            costs += DROOP * ("drink" in wish.serves) * max(-unit(grasp.fingers)[2], 0)
            best = enumerate(np.argsort(costs, kind="stable")[:3])
            found += [Choice(grasp, sides, float(turns[n]), float(costs[n] + AGAIN * rank)) for rank, n in best]
    if not found:
        raise BlockedError(f"no grasp of a {noun} is known for that")
    return sorted(found, key=lambda choice: choice.cost)


def _frame(line: Timeline, name: str, grasp: Grasp, side: str, turn: float) -> Floats:
    point = grasp.point(line.things.box(name), side, turn)
    at = line.things.transforms[name]
    yaw = -SQUARING * heading_of(at) if grasp.both and grasp.turns is not None else 0.0
    frame: Floats = at @ grasp.frame(line.place.hand(side), point, turn + yaw)
    return frame


def _costs(line: Timeline, wish: Wish, grasp: Grasp, side: str, turns: Floats) -> Floats:
    hand, arm, others = line.place.hand(side), line.place.arms[side], line.things.without([wish.name])
    frames = np.array([_frame(line, wish.name, grasp, side, turn) for turn in turns])
    centres, radii, _ = hand.balls(grasp.shape_of(side))
    points, palm = carried(frames, centres), hand.digits == PALM
    cramped = (radii - replace(others, top=False).gaps(points)).max(axis=1).clip(0)
    handle = (radii[palm] - line.things.only(wish.name).gaps(points[:, palm]) - CRAMPED).clip(0).sum(axis=1)
    costs: Floats = arm.effort(frames, others).costs + (cramped / CRAMPED * 2) ** 2 + handle / CRAMPED * 4
    for point in wish.towards:
        step = (point - line.things.transforms[wish.name][:3, 3]) * (1, 1, 0) + 0.02 * UP
        effort = arm.effort(shifted(frames, step), others.only())
        later = effort.costs / 2 / len(wish.towards) + HOPELESS * (effort.short > 0)
        costs += later.min() if grasp.turns is None else later
    return costs


def taken(line: Timeline, name: str, choice: Choice, riders: Collection[str], seconds: float) -> Timeline:
    """With the hands closed on the thing."""
    contacts = {side: contact_on(line, name, choice.grasp, side, choice.turn) for side in choice.sides}
    return replace(reach(line, contacts, line.middle(name), seconds), held=(name, *riders), holding=choice.sides)


def contact_on(line: Timeline, name: str, grasp: Grasp, side: str, turn: float = 0.0) -> Contact:
    """One hand closed on the thing where it now is."""
    things, hand, frame = line.things, line.place.hand(side), _frame(line, name, grasp, side, turn)
    axes = things.transforms[name][:3, :3] @ about_z(turn)
    check_arm(line, side, shifted(frame, 0.01 * UP)[None])
    pushes = None if grasp.pushes is None else (grasp.pushes * flipped(side)) @ axes.T
    grip = closed(hand, grasp, frame, pushes, things.only(name), things.without([name]))
    if grip.sunk > BRUSH and not line.forced:
        centres, radii, _ = hand.balls(grip.shape)
        raise BlockedError(f"{things.culprit(to_world(grip.frame, centres), radii)} leaves the fingers no room")
    if grip.loose > LOOSE and not line.forced:
        raise BlockedError(f"the fingers do not close on {name}")
    away = APPROACH * axes @ unit(grasp.away * flipped(side))
    return Contact(grip.frame, grip.shape, opened(hand, grip.frame, grip.shape, away, things), away)


def let_go(line: Timeline, picked_up: Timeline) -> Timeline:
    """The hands stay on the thing, and know how to leave it where it now stands."""
    hands = dict(line.hands)
    for side in line.holding:
        now, then = hands[side], picked_up.hands[side]
        if not np.allclose(now.frame, then.frame, atol=1e-4):
            away = now.frame[:3, :3] @ then.frame[:3, :3].T @ then.away
            hands[side] = now._replace(
                loose=opened(line.place.hand(side), now.frame, now.shape, away, line.things), away=away
            )
    return with_a_way_out(replace(line, hands=hands, held=(), holding=()), line.holding)


def with_a_way_out(line: Timeline, sides: Collection[str]) -> Timeline:
    """Raises if these hands cannot leave, by their own way or straight up: they would block all that follows."""
    try:
        reach(line, {}, np.zeros(3))
    except BlockedError:
        upwards = {side: line.hands[side]._replace(away=1.5 * APPROACH * UP) for side in sides}
        line = replace(line, hands={**line.hands, **upwards})
        reach(line, {}, np.zeros(3))
    return line


def tried(tries: Sequence[Choice], attempt: Callable[[Choice], Timeline], most: int) -> Timeline:
    """The first that works. The reason for the best one is the one that is given."""
    errors: list[BlockedError] = []
    for choice in tries[:most]:
        if errors and (choice.cost > HOPELESS or [_cause(e) for e in errors].count(_cause(errors[-1])) == SAME):
            break
        try:
            return attempt(choice)
        except BlockedError as error:
            errors.append(error)
    raise errors[0]


def _cause(error: BlockedError) -> str:
    """Without the centimetres."""
    return re.sub(r"\d+ cm", "", str(error))
