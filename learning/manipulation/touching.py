"""What fingertips do without holding: swing a leaf, press a button, type, and lie on the table."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, unit
from ..body.limits import RELAXED
from ..geometry.scenery import UP
from ..geometry.transforms import to_world
from ..pigraphs.spots import piece_box
from .closing import closed
from .grasps import REST, Grasp, anchor_of, flipped
from .moves import BRUSH, check_arm, reach
from .paths import blended, carried, eased, shifted
from .place import Place
from .taking import APPROACH, OTHER_HAND, Choice, Wish
from .things import Things
from .timeline import BlockedError, Clip, Contact, Timeline
from .volumes import outline_of

BACKS = np.arange(-0.012, 0.04, 0.0015)  # m along its way out at which a hand is tried
PRESSED, APART = 0.0012, 0.012  # m that fingertips are in what they touch, and at most from it
KEYS = np.linspace(0, 1, 13)  # shares of a leaf's swing at which the hand is fitted
YAWS, YAW_SPREAD = np.radians(np.arange(-45, 46, 15)), np.radians(22)  # of a hand, from its Grasp
SWINGING, TAP, STROKE = 1.3, 0.55, 0.24  # s: the least for a swing, and one tap and one keystroke
HOVER, WANDER, LIFTED = 0.016, np.array([0.016, 0.03, 0]), np.radians(16)  # of a tapping hand, and a typing finger
EDGES = np.arange(0, 0.16, 0.01)  # m at which the edge of a round table is looked for
TOO_LOW = 0.85  # arm lengths under the shoulder: no one stoops to rest their hands
REST_ASIDE, REST_AHEAD = np.array([0.6, 0.5, 0.7, 0.4, 0.3]), 0.045  # arm lengths and m from the table's origin


def candidates(line: Timeline, wish: Wish) -> list[Choice]:
    """The hand on the thing's side first."""
    noun, x = line.things.props[wish.name].part.category or "", line.middle(wish.name)[0]
    found = [
        Choice(grasp, sides, 0.0, OTHER_HAND * (line.place.handed not in sides) - 30 * x * flipped(sides[0])[0])
        for grasp in line.place.ways(noun, wish.use)
        for sides in ([("l", "r")] if grasp.both else [(side,) for side in wish.sides])
    ]
    if not found:
        raise BlockedError(f"no way to {wish.use} a {noun} is known")
    return sorted(found, key=lambda choice: choice.cost)


def _alighted(line: Timeline, things: Things, name: str, grasp: Grasp, side: str, frame: Floats) -> Floats:
    """The frame, moved along the hand's way out until it just touches."""
    centres, radii, _ = line.place.hand(side).balls(grasp.shape_of(side))
    frames = shifted(frame, np.outer(BACKS, unit(_away(things, name, grasp, side))))
    points = carried(frames, centres)
    blocked = np.flatnonzero((radii - things.gaps(points)).max(axis=1) > PRESSED)
    best = blocked.max(initial=-1) + 1
    if best == len(BACKS) or (things.only(name).gaps(points[best]) - radii).min() > APART:
        if line.forced:
            return frame
        culprit = things.culprit(points[max(best - 1, 0)], radii)
        raise BlockedError(f"the fingers cannot get at {name}" + f" for {culprit}" * (culprit != name))
    touching: Floats = frames[best]
    return touching


def _easiest(line: Timeline, name: str, grasp: Grasp, side: str, point: Floats, opened: bool = False) -> Floats:
    """The hand's frame in the thing's with its fingertips at a point, and turned as the arm likes it."""
    frames = np.array([grasp.frame(line.place.hand(side), point, turn, opened) for turn in YAWS])
    placed, others = line.things.transforms[name] @ frames, line.things.without([name])
    centres, radii, _ = line.place.hand(side).balls(grasp.shape_of(side))
    cramped = (radii + APART - replace(others, top=False).gaps(carried(placed, centres))).max(axis=1).clip(0)
    costs = line.place.arms[side].effort(placed, others).costs + (cramped / PRESSED) ** 2
    frame: Floats = frames[(costs + (YAWS / YAW_SPREAD) ** 2).argmin()]
    return frame


def _away(things: Things, name: str, grasp: Grasp, side: str) -> Floats:
    away: Floats = APPROACH * things.transforms[name][:3, :3] @ unit(grasp.away * flipped(side))
    return away


def _contact(line: Timeline, name: str, grasp: Grasp, side: str, frame: Floats) -> Contact:
    shape = grasp.shape_of(side)
    return Contact(frame, shape, 0.85 * shape, _away(line.things, name, grasp, side))


def swing(line: Timeline, name: str, choice: Choice, travel: float, seconds: float) -> Timeline:
    """From closed to open or back. The fingertips keep to one point of the leaf, and the hand turns less than it."""
    prop, at, grasp, (side,) = line.things.props[name], line.things.transforms[name], choice.grasp, choice.sides
    if not (prop.leaf and prop.hinge):
        raise BlockedError(f"{name} is one rigid piece, and has nothing that swings")
    hand, box = line.place.hand(side), piece_box(prop.leaf, grasp.piece, np.zeros(3))
    point = grasp.point(prop.leaf.mesh.bounds if box is None else box, side)

    ends = carried(prop.hinge.swung(np.arange(2.0)), point[None])[:, 0]
    closed_end, open_end = (_easiest(line, name, grasp, side, ends[state], bool(state)) for state in (0, 1))

    def following(states: Floats) -> Floats:
        assert prop.hinge
        frames = at @ blended(closed_end, open_end, states)
        tips = carried(at @ prop.hinge.swung(states), point[None]) - carried(frames, anchor_of(hand, grasp)[None])
        return shifted(frames, tips[:, 0])

    moments = [replace(line.things, states={**line.things.states, name: state}) for state in KEYS]
    keys = np.array(
        [_alighted(line, now, name, grasp, side, f) for now, f in zip(moments, following(KEYS), strict=True)]
    )
    for number in range(0, len(KEYS), 3):
        check_arm(replace(line, things=moments[number]), side, keys[number, None])
    _check_swing(line, name, moments)
    shares = np.append(0, line.place.shares(max(seconds, SWINGING)))
    states = np.abs(round(line.things.states[name]) - eased(shares))
    misses = (keys - following(KEYS))[:, :3, 3]
    frames = shifted(following(states), np.column_stack([np.interp(states, KEYS, each) for each in misses.T]))
    line = reach(line, {side: _contact(line, name, grasp, side, frames[0])}, line.middle(name), travel)
    return line.then(Clip(np.tile(line.middle(name), (len(shares), 1)), {side: frames}, states={name: states}))


def _check_swing(line: Timeline, name: str, moments: list[Things]) -> None:
    others = replace(line.things.without([name]), top=False)
    points = np.array([to_world(at, outline_of(leaf)) for now in moments for leaf, at in now.only(name).solids[1:]])
    if others.gaps(points).min() < 1.5 * BRUSH and not line.forced:
        raise BlockedError(f"{others.culprit(points, 0)} is in the way")


def press(
    line: Timeline, name: str, choice: Choice, state: float, times: tuple[float, float], rng: np.random.Generator
) -> Timeline:
    """Once if that changes its state, and else here and there for as long as there is time."""
    prop, at, grasp, (side,) = line.things.props[name], line.things.transforms[name], choice.grasp, choice.sides
    if prop.button is None:
        raise BlockedError(f"{name} has no button")
    before = line.things.states[name]
    count = 1 if state != before else max(round(times[1] / TAP), 2)
    spots = prop.button[0] + WANDER * rng.uniform(-1, 1, (count, 3)) * (count > 1)
    frames = at @ shifted(_easiest(line, name, grasp, side, prop.button[0]), spots - prop.button[0])
    downs = np.array([_alighted(line, line.things, name, grasp, side, frame) for frame in frames])
    check_arm(line, side, downs)
    hover, gaze = HOVER * at[:3, :3] @ prop.button[1], to_world(at, prop.button[0])
    line = reach(line, {side: _contact(line, name, grasp, side, shifted(downs[0], hover))}, gaze, times[0])
    shares = line.place.shares(max(times[1], count * TAP))
    along = sum((eased(shares * count, n - 0.3, n + 0.3) for n in range(1, count)), np.zeros(len(shares)))
    places = np.column_stack([np.interp(along, np.arange(count), each) for each in downs[:, :3, 3].T])
    path = shifted(downs[0], places - downs[0, :3, 3] + np.outer(np.cos(np.pi * shares * count) ** 2, hover))
    states = {name: before + (state - before) * eased(shares, 0.4, 0.6)}
    return line.then(Clip(np.tile(gaze, (len(shares), 1)), {side: path}, states=states))


def type_on(
    line: Timeline, name: str, choice: Choice, times: tuple[float, float], rng: np.random.Generator
) -> Timeline:
    things, grasp, contacts = line.things, choice.grasp, {}
    at, box = things.transforms[name], things.props[name].part.mesh.bounds
    for side in choice.sides:
        frame = _alighted(
            line, things, name, grasp, side, at @ grasp.frame(line.place.hand(side), grasp.point(box, side))
        )
        check_arm(line, side, frame[None])
        contacts[side] = _contact(line, name, grasp, side, frame)
    screen = to_world(at, things.box(name)[1] * (0, 1, 0.55))
    line = reach(line, contacts, screen, times[0])
    shares, shapes = line.place.shares(seconds := max(times[1], SWINGING)), {}
    strokes = round(seconds / STROKE)
    for side, contact in contacts.items():
        lifts = rng.uniform(0, 1, (strokes, 4))[np.minimum(shares * strokes, strokes - 1).astype(int)] ** 2
        shapes[side] = np.tile(contact.shape, (len(shares), 1, 1))
        lifts *= LIFTED * np.sin(np.pi * shares * strokes)[:, None] ** 2
        shapes[side][:, 3::3, 1] -= lifts * (1 if side == "l" else -1)
    return line.then(Clip(np.tile(screen, (len(shares), 1)), shapes=shapes))


def rest_of(place: Place, things: Things, side: str, hanging: bool) -> Contact:
    """On the table near its edge, where nothing stands; or else at the person's side."""
    hand, arm = place.hand(side), place.arms[side]
    hanging = hanging or arm.shoulder[2] > TOO_LOW * arm.length
    for grasp in place.ways("table", REST) if not hanging else ():
        for aside in REST_ASIDE:
            line = aside * arm.length * arm.outwards + np.outer(EDGES, (0, 1, 0))
            frame = grasp.frame(hand, line[place.on_top(line).argmax()] + (0, REST_AHEAD, 0.012))
            points = to_world(frame, hand.balls(grasp.shape_of(side)).centres)
            if (
                replace(things, top=False).gaps(points).min() > 2 * APART
                and place.on_top(points[hand.tips]).mean() > 0.7
            ):
                lying = closed(hand, grasp, frame, None, replace(things.only(), top=True), things.only())
                return Contact(lying.frame, lying.shape, 0.9 * lying.shape, 0.035 * UP)
    if not hanging:
        raise BlockedError("the near edge of the table has no room for a hand")
    frame = place.posed.frame(hand.joint)
    away = 0.05 * arm.outwards + max(0.16 - frame[2, 3], 0) * things.top * UP
    return Contact(frame, RELAXED[hand.fingers], RELAXED[hand.fingers], away)
