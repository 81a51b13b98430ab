"""Moves empty hands to a place, and full ones with what they hold, over whatever is in the way."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, unit
from ..geometry.scenery import UP
from ..geometry.transforms import to_local, to_world
from .arms import FOREARM_DEEP, Effort
from .paths import Arc, carried, eased
from .timeline import BlockedError, Clip, Contact, Timeline
from .volumes import outline_of

# m. A hand goes round something tall sooner than over it.
BULGES = np.array(
    [(0, 0, 0.015), (0, 0, 0.06), (0, 0, 0.12), (0, -0.13, 0.06), (-0.11, -0.03, 0.06), (0, 0, 0.2), (0, -0.14, 0.2)]
)
LATE = (0.04, 0.3)  # see Arc
CHECKED = np.linspace(0.04, 0.96, 28)  # shares of a move's time
BRUSH, CLEAR = 0.004, 0.012  # m that a hand may be in a thing at the ends of a move, and must be from it midway
DETOUR = 0.1  # m of brushing, summed over CHECKED, that a metre of bulge is worth
GRAIN = 0.007  # m: the radius of the points of a held thing
STRAINED = 110.0  # the greatest cost of an arm
OPENING = 0.2  # the share of a reach in which the fingers open, and likewise close
SLOW = 1.15  # times as long a full hand takes
SHIFTS = np.array([0.01, 0.025, 0.045])  # m by which a hand may come off a thing to take a new hold
NAMES = {"l": "left", "r": "right"}


def reach(line: Timeline, targets: Mapping[str, Contact], gaze: Floats, seconds: float = 0.0) -> Timeline:
    """The hands let go, and a hand with no target goes to rest: at the same time if it can, and else first."""
    line = replace(line, held=(), holding=())
    try:
        return _together(
            line, {s: rest for s, rest in line.rests.items() if s not in targets} | dict(targets), gaze, seconds
        )
    except BlockedError:
        if not targets or all(hand is line.rests[side] for side, hand in line.hands.items()):
            raise
    return _together(_together(line, line.rests, gaze, 0.0), targets, gaze, 0.0)


def regripped(line: Timeline, side: str, contact: Contact) -> Timeline:
    """One hand shifts its hold on a thing, which the other keeps still."""
    out = line.place.arms[side].outwards
    start, end = (each._replace(away=SHIFTS[1] * unit(unit(each.away) + out)) for each in (line.hands[side], contact))
    free = replace(line, hands={**line.hands, side: start}, held=(), holding=())
    moved = _together(free, {side: end}, line.middle(line.held[0]), 0.0, np.outer(SHIFTS, out))
    return replace(moved, hands={**line.hands, side: contact}, held=line.held, holding=line.holding)


def _together(
    line: Timeline, ends: Mapping[str, Contact], gaze: Floats, seconds: float, bulges: Floats = BULGES
) -> Timeline:
    ends = {side: end for side, end in ends.items() if not np.allclose(end.frame, line.hands[side].frame, atol=1e-6)}
    if not ends:
        return line.still(seconds, gaze) if seconds else line
    arcs, others = {}, _idle_hands(line, ends)
    for side, end in ends.items():
        start, place = line.hands[side], line.place
        centres, radii, _ = place.hand(side).balls(_fingers(start, end, CHECKED))
        tries = _arcs(Arc(start.frame, end.frame, start.away, end.away), bulges)
        arcs[side], frames = _clear_arc(line, tries, centres, radii, {side: np.eye(4)}, others)
        others = np.concatenate([others, carried(frames, centres[:, ::5])], axis=1)
    shares = line.place.shares(max(seconds, *(0.85 * arc.least_time for arc in arcs.values())))
    paths = {side: arc.timed(shares) for side, arc in arcs.items()}
    shapes = {side: _fingers(line.hands[side], end, shares) for side, end in ends.items()}
    line = line.then(Clip(np.tile(gaze, (len(shares), 1)), paths, shapes))
    return replace(line, hands={**line.hands, **ends})


def carry(
    line: Timeline, end: Floats, gaze: Floats, seconds: float, ways: tuple[Floats, Floats], steady: Floats
) -> Timeline:
    """Takes what is held to a transform. `ways` lead out of both ends, and `steady` (2,) is the Clip's at them."""
    start, (points, radii) = line.things.transforms[line.held[0]], load_of(line)
    tries = _arcs(Arc(start, end, *ways), BULGES)
    arc = _clear_arc(line, tries, points, radii, grips_of(line), _idle_hands(line, line.holding))[0]
    shares = line.place.shares(max(seconds, SLOW * arc.least_time))
    firm = steady[0] + (steady[1] - steady[0]) * eased(shares, *((0, 0.6) if steady[1] else (0.4, 1)))
    return line.then(replace(holding(line, arc.timed(shares), gaze), steady=firm))


def slide(line: Timeline, end: Floats, seconds: float) -> Timeline:
    """Takes what is held straight to a transform without lifting it."""
    arc = Arc(line.things.transforms[line.held[0]], end, np.zeros(3), np.zeros(3), np.zeros(3))
    check_held(line, frames := arc.timed(CHECKED[::2]))
    others, points = replace(line.things.without(line.held), top=False), load_of(line)[0]
    if others.gaps(carried(frames, points))[2:-2].min() < GRAIN or not line.place.on_top(frames[:, :3, 3]).all():
        raise BlockedError("there is no free way over the table")
    return line.then(holding(line, arc.timed(line.place.shares(max(seconds, SLOW * arc.least_time))), end[:3, 3]))


def holding(line: Timeline, transforms: Floats, gaze: Floats) -> Clip:
    """What is held has these transforms (T, 4, 4), and the hands and its contents go with it."""
    moves = transforms @ np.linalg.inv(line.things.transforms[line.held[0]])
    return Clip(
        np.broadcast_to(gaze, (len(transforms), 3)),
        {side: moves @ line.hands[side].frame for side in line.holding},
        transforms={name: moves @ line.things.transforms[name] for name in line.held},
    )


def grips_of(line: Timeline) -> dict[str, Floats]:
    """The frames of the holding hands in that of what they hold."""
    return {side: np.linalg.inv(line.things.transforms[line.held[0]]) @ line.hands[side].frame for side in line.holding}


def load_of(line: Timeline) -> tuple[Floats, Floats]:
    """Balls (N, 3) and (N,) for what is held and the hands on it, in its frame."""
    points = [to_world(at, outline_of(part)) for part, at in line.things.only(*line.held).solids]
    radii = [np.full(sum(map(len, points)), BRUSH / 2)]
    for side in line.holding:
        balls = line.place.hand(side).balls(line.hands[side].shape)
        points.append(to_world(line.hands[side].frame, balls.centres))
        radii.append(balls.radii)
    return to_local(line.things.transforms[line.held[0]], np.vstack(points)), np.concatenate(radii)


def strains(line: Timeline, transforms: Floats) -> Floats:
    """(N,): the cost of holding the thing at each of these transforms, for the arms and for what it would cut."""
    things, (points, radii) = line.things.without(line.held), load_of(line)
    sunk = (radii - things.gaps(carried(transforms, points))).max(axis=1).clip(0)
    costs: Floats = 20 * (np.maximum(sunk - BRUSH / 2, 0) / BRUSH) ** 2
    for side, grip in grips_of(line).items():
        costs += line.place.arms[side].effort(transforms @ grip, things).costs
    return costs


def check_held(line: Timeline, transforms: Floats, beside: float = 0.0) -> None:
    """Raises unless the thing can be held at each of these, with a gap of `beside` to all else."""
    things, (points, radii) = line.things.without(line.held), load_of(line)
    for side, grip in grips_of(line).items():
        check_arm(line, side, transforms @ grip)
    if not line.forced and (radii + beside - things.gaps(points := carried(transforms, points))).max() > BRUSH:
        raise BlockedError(f"{things.culprit(points, radii)} is in the way")


def check_arm(line: Timeline, side: str, frames: Floats) -> None:
    effort = line.place.arms[side].effort(frames, line.things.without(line.held))
    if (reason := _trouble(effort, side)) and (effort.short.max() > 0 or not line.forced):
        raise BlockedError(reason)


def _trouble(effort: Effort, side: str) -> str:
    if effort.short.max() > 0:
        return f"it is {max(effort.short.max() * 100, 1):.0f} cm out of reach"
    if effort.sunk.max() > FOREARM_DEEP:
        return f"something is in the way of the {NAMES[side]} forearm"
    return f"the {NAMES[side]} arm does not bend so far" * bool(effort.costs.max() > STRAINED)


def _fingers(start: Contact, end: Contact, shares: Floats) -> Floats:
    """They let go, take the next shape on the way, and close on arriving."""
    steps = eased(shares, 0, OPENING), eased(shares, 0.25, 0.65), eased(shares, 1 - OPENING, 1)
    shapes: Floats = start.shape + np.einsum(
        "st,sja->tja", steps, np.diff([start.shape, start.loose, end.loose, end.shape], axis=0)
    )
    return shapes


def _idle_hands(line: Timeline, busy: Mapping[str, Contact] | tuple[str, ...]) -> Floats:
    """(CHECKED, N, 3): points of the hands that stay where they are."""
    idle = [(line.place.hand(side), contact) for side, contact in line.hands.items() if side not in busy]
    points = [to_world(contact.frame, hand.balls(contact.shape).centres[::3]) for hand, contact in idle]
    return np.tile(np.vstack([np.zeros((0, 3)), *points]), (len(CHECKED), 1, 1))


def _arcs(arc: Arc, bulges: Floats) -> Iterator[Arc]:
    for (number, bulge), late in sorted(itertools.product(enumerate(bulges), LATE), key=lambda e: e[0][0] + 5 * e[1]):
        if number < 3 or np.linalg.norm(arc.end[:3, 3] - arc.start[:3, 3]) > 0.03:
            inwards = np.sign(arc.start[0, 3] + arc.end[0, 3]) if bulge[2] else 1
            yield arc._replace(bulge=bulge * (inwards, 1, 1), late=late)


def _clear_arc(
    line: Timeline, tries: Iterable[Arc], points: Floats, radii: Floats, grips: Mapping[str, Floats], hands: Floats
) -> tuple[Arc, Floats]:
    """The lowest arc on which these balls pass everything, and its frames at CHECKED."""
    things, reason = line.things.without(line.held), ""
    margins = (CLEAR + BRUSH) * (eased(CHECKED, 0.25, 0.42) - eased(CHECKED, 0.58, 0.75))[:, None] - BRUSH
    fair, least = None, list[tuple[float, Arc, Floats]]()
    for arc in tries:
        moving = carried(frames := arc.timed(CHECKED), points)
        gaps = things.gaps(moving) - radii
        least.append((float((-gaps).clip(0).max(axis=1).sum() + DETOUR * np.linalg.norm(arc.bulge)), arc, frames))
        deep = gaps.min() < -BRUSH or _grazes(moving, gaps, radii)
        if deep or _meets(moving, hands):
            reason = reason or f"{things.culprit(moving, radii) if deep else 'the other hand'} is in the way"
        elif (roomy := (gaps > margins).all()) or fair is None:
            efforts = (
                (line.place.arms[side].efforts(frames @ at, things).steadily(), side) for side, at in grips.items()
            )
            if trouble := "".join(itertools.islice(filter(None, itertools.starmap(_trouble, efforts)), 1)):
                reason = reason or trouble
            elif roomy:
                return arc, frames
            else:
                fair = arc, frames
        if fair and arc.bulge @ UP > fair[0].bulge @ UP + 0.08:
            break
    if fair is None and line.forced:
        return min(least, key=lambda each: each[0])[1:]
    if fair is None:
        raise BlockedError(reason)
    return fair


def _grazes(moving: Floats, gaps: Floats, radii: Floats) -> bool:
    """Whether a held thing cuts another between its ends. Its points are too small to show that as a depth."""
    middle = (CHECKED > 0.3) & (CHECKED < 0.7)
    return bool(((gaps + radii < GRAIN) & (radii < BRUSH) & (moving[..., 2] > GRAIN + BRUSH))[middle].any())


def _meets(moving: Floats, hands: Floats) -> bool:
    """Time is a fourth axis, along which two moments are far apart."""
    if not hands.shape[1]:
        return False
    one, other = (
        np.c_[each.reshape(-1, 3), np.repeat(np.arange(len(each)), each.shape[1])] for each in (moving, hands)
    )
    return bool(np.isfinite(cKDTree(other).query(one[::2], distance_upper_bound=2 * CLEAR)[0]).any())
