"""Where a hand is at each frame of its Lane, and how its fingers are."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..body import joints
from ..body.limits import MIRROR
from ..body.rotations import to_angles
from ..locomotion.easing import least_jerk
from . import fingers, forms
from .landmarks import in_hand
from .places import Body, arm_length, outwards
from .schema import DIGITS
from .score import Lane, Move, Span, weights_of

# Bulges of a way that is free, in lengths of it: outwards, forwards and up. The first is a little round the body.
DETOURS = np.array(
    [(0.02, 0.1, 0.02), (0, 0, 0.3), (0.1, 0.3, 0.1), (0.35, 0, 0.15), (0, -0.3, 0.3), (0.45, -0.35, 0.1)]
)
PER_DETOUR, PROBED = 0.012, 15  # m of depth that one is worth, and the points of it that are measured
FOLDED, UNFOLDING = 0.25, 0.24  # arm lengths by which the wrists are then crossed, and that one comes forward
SOON = 0.36  # of its move
LETTING_GO = 0.25  # s round a touch, in which a hand gives way less and less

Depths = Callable[[Ints, Floats, Floats], Floats]  # as `Surroundings.hand_depths`


class Travel(NamedTuple):
    points: Floats  # (T, 3) in the chest's frame
    parts: Floats  # (T, 3): what is there, from the wrist and in the hand's frame
    away: Floats  # (T,): 0 at rest, and 1 in the gesture
    yielding: Floats  # (T,): 0 at a touch and at rest, and 1 where it may give way


def shapes_of(body: Body, lane: Lane) -> Floats:
    """(T, 15, 3): the angles of this hand's fingers."""
    own, flip = joints.named(*joints.FINGERS, side=lane.side), MIRROR if lane.side == "r" else 1
    rest = to_angles(body.motion.rotations[:, own]) * flip
    shapes = rest.copy()
    for shape in sorted(lane.shapes, key=lambda shape: shape.span.start):
        wanted = rest if shape.angles is None else sampled(shape.angles, shape.lasts, body.times)
        shapes += shape.span.eased(body.times)[:, None, None] * shape.mask * (wanted - shapes)
    for swing in lane.swings:
        cycles = swing.repeat * swing.span.shares(body.times)
        shapes = fingers.moving(shapes, swing.motion, np.asarray(swing.size), cycles, swing.repeat)
    present = np.array([bone is not None for bone in body.character.bones])[own]
    return np.asarray(shapes * flip * present[:, None])


def sampled(rows: Floats, span: Span, times: Floats) -> Floats:
    """Captured rows over a span, or one row throughout."""
    places = span.shares(times) * (len(rows) - 1)
    low = places.astype(int)
    shares = (places - low).reshape(-1, *[1] * (rows.ndim - 1))
    return np.asarray(rows[low] * (1 - shares) + rows[np.minimum(low + 1, len(rows) - 1)] * shares)


def travel_of(body: Body, lane: Lane, shapes: Floats, depths: Depths) -> Travel:
    """Each move follows its ends as they go with the chest, the head or the world."""
    times, rest = body.times, body.local(body.positions[:, joints.INDEX[f"hand_{lane.side}"]])
    points, moves = rest.copy(), lane.moves
    places = {knot.spot: knot.spot.on(body) for move in moves for knot in (move.start, move.end)}
    firm = np.zeros(len(times))
    for move, until in zip(moves, [*(move.span.start for move in moves[1:]), np.inf], strict=False):
        own = slice(*np.searchsorted(times, (move.span.start, max(until, move.span.end) + 1e-9)))
        shares, ends = move.span.shares(times[own]), (places[move.start.spot][own], places[move.end.spot][own])
        eased = least_jerk(shares)[:, None]
        points[own] = (
            forms.at(move.form, shares) + (1 - eased) * (ends[0] - move.form[0]) + eased * (ends[1] - move.form[-1])
        )
        if move.free and len(shares):
            points[own] += _detour(move, lane.side, points[own], eased, np.arange(len(times))[own], depths)
        if move.start.spot.rests != move.end.spot.rests:
            points[own, 1] += _unfolding(body, lane.side) * _early(shares if move.start.spot.rests else 1 - shares)
        if move.end.tolerance is not None:
            touching = np.maximum(move.span.end - times, times - max(min(until, times[-1]), move.span.end))
            firm = np.maximum(firm, 1 - least_jerk(touching / LETTING_GO))
    for before, after in pairwise(moves):
        if after.flows and after.span.start - before.span.end < 1 / body.motion.fps:
            points += _flowing(before, after, times)
    weights = weights_of([move.span for move in moves], times)
    parts = {part: in_hand(body.character, lane.side, part, shapes) for part in {move.end.part for move in moves}}
    offsets = sum((own[:, None] * parts[move.end.part] for move, own in zip(moves, weights, strict=True)), 0 * rest)
    away = np.array([not move.end.spot.rests for move in moves]) @ weights
    return Travel(points, offsets, away, (1 - firm) * least_jerk(away / 0.12))


def _unfolding(body: Body, side: str) -> float:
    """m by which the upper one of two folded arms comes forward, to get its hand off the other."""
    own, other = (joints.INDEX[name] for name in (f"hand_{side}", joints.other_side(f"hand_{side}")))
    line = (body.positions[0, own] - body.positions[0, other]) @ body.axes[0] / (length := arm_length(body.character))
    return float(UNFOLDING * length * least_jerk(-outwards(side) * line[0] / FOLDED) * (line[2] > 0))


def _early(shares: Floats) -> Floats:
    """Up to one before the hand has gone far, and slowly back."""
    return least_jerk(np.minimum(shares / SOON, (1 - shares) / (1 - SOON)))


def _detour(move: Move, side: str, points: Floats, eased: Floats, frames: Ints, depths: Depths) -> Floats:
    length = np.linalg.norm(points[-1] - points[0])
    ways = 4 * eased * (1 - eased) * (length * DETOURS * (outwards(side), 1, 1))[:, None]
    some = np.abs(eased - np.linspace(0, 1, PROBED)).argmin(axis=0)
    tips = np.interp(eased[some, 0], (0, 1), [knot.part in DIGITS for knot in (move.start, move.end)])
    deep = depths(frames[some], (points + ways)[:, some], tips)
    deep = (deep - deep[:, [0, -1]].max(axis=1, keepdims=True).clip(0)).clip(0).max(axis=1)
    return np.asarray(ways[(deep + PER_DETOUR * (np.arange(len(ways)) > 0)).argmin()])


def _flowing(before: Move, after: Move, times: Floats) -> Floats:
    """(T, 3): what carries the hand through the knot between two moves at their mean velocity, and still through it."""
    seconds = [move.span.end - move.span.start for move in (before, after)]
    if min(seconds) <= 0:
        return np.zeros((len(times), 3))
    means = [(move.form[-1] - move.form[0]) / own for move, own in zip((before, after), seconds, strict=True)]
    early, late = 1 - before.span.shares(times), after.span.shares(times)
    bumps = [own * t * (1 - t) ** 3 * (1 + 3 * t) for own, t in zip(seconds, (early, late), strict=True)]
    return np.outer(bumps[1] - bumps[0], (means[0] + means[1]) / 2)
