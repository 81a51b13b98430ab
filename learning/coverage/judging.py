"""How well each set-up shows a moment. Costs are on the scale on which a cut costs a third, and are set by eye."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats, cross, dot, unit
from ..geometry.views import Curve, angle_cost, cost_along
from ..screenplay.script import SIZES
from .setups import EYE_LINES, Setups, tallness
from .stage import Obstacles, Stage, frames_of
from .wishes import CLOSE, DISOBEYED, INSERT, MEDIUM, OVER, WIDE, Wish

UNSEEN = 100.0  # the subject is out of the picture, or hidden
EDGE = 0.96  # of half the picture, within which a point is in it
FIELDS = {WIDE: (2.1, 3.6), MEDIUM: (0.9, 1.55), CLOSE: (0.4, 0.72), OVER: (0.6, 1.4), INSERT: (0.1, 0.85)}  # m high
ESTABLISHING = 2.7  # m high, at least
TOO_LARGE, TOO_SMALL, TOO_WIDE = 3.0, 3.0, 0.7  # for each factor of e outside those; the last in a wide shot
FACE: Curve = {0: 0.2, 18: 0.0, 48: 0.0, 75: 0.2, 95: 0.6, 120: 1.5, 180: 2.2}  # from where it points
FACE_SHARES = {"exit": 0.1, "going": 0.7, "speech": 1.5, "look": 1.3}
FRONT: Curve = {0: 0.0, 65: 0.0, 85: 0.45, 100: 0.9}
TILT: Curve = {0: 0.0, 12: 0.0, 25: 0.3, 45: 1.0}
NEAR_LENSES = {18: 0.9, 24: 0.45, 28: 0.25, 35: 0.06, 50: 0.0, 85: 0.0, 135: 0.15}  # mm; short ones bend a face
WIDE_LENSES = {18: 0.25, 24: 0.06, 28: 0.0, 40: 0.0, 85: 0.3}
USUAL_ASPECT = 16 / 9  # a wider picture needs shorter lenses for the same sizes
EYE_LINE, LOOK_ROOM, SIDELINED, CROPPED = 1.6, 1.5, 3.0, 0.8
STRAYING, FOOTLESS, MISSING, MASTER, PART_HIDDEN = 2.0, 0.35, 0.35, 1.2, 6.0
BODILESS, FACELESS = 1.0, 3.0  # a trunk that is hidden; and a face that has something across it, such as a phone
GLIMPSED = 3.0  # someone who waits in the wings
STACKED, ABREAST = 0.45, 0.5  # the cost of someone right before or behind the subject; and m aside that clear them
ELBOW_ROOM, BRUSHED = 0.55, 4.0  # m from someone who passes, and the cost of less
FOREGROUND, LOOMING = 0.55, 0.5  # of the subject's distance; and metres
CLUTTER, SHOULDER = 4.0, 0.25  # for a picture that is all foreground; the share that is free over a shoulder
GRID = np.array([(x, y) for x in np.linspace(-0.9, 0.9, 7) for y in np.linspace(-0.75, 0.85, 4)])
HAND, PROP = 0.17, 10.0  # m of itself that do not hide it
TAKING = 0.09  # m of a partner's hand that do not hide what it takes


def composition(setups: Setups, wish: Wish, stage: Stage, aspect: float) -> Floats:
    """What can be told without casting a ray."""
    wide, inside = setups.are(WIDE), _shown(setups, wish.core, aspect).all(axis=1)
    costs = UNSEEN * ~inside + np.array([wish.sizes.get(size, DISOBEYED) for size in SIZES])[setups.sizes]
    costs += _size_cost(setups, wish, aspect) + _passers_by(setups, wish, stage)
    lenses = (
        np.interp(setups.lenses * max(aspect / USUAL_ASPECT, 1), list(c), list(c.values()))
        for c in (WIDE_LENSES, NEAR_LENSES)
    )
    costs += np.where(wide, *lenses)
    for sight in (*wish.hands, *wish.things):
        costs += sight.weight * (1 - _shown(setups, sight.points, aspect).mean(axis=1))
        if sight.front is not None:
            costs += sight.weight * angle_cost(FRONT, sight.points[0], sight.front, setups.places)
    for other in wish.others.values():
        share = _shown(setups, other.head, aspect).mean(axis=1)
        body = np.vstack([(other.hips + other.eyes) / 2, (other.hands[:, 0] + other.eyes) / 2, other.hands[:, 0]])
        beheaded = (share < 1) & _shown(setups, body, aspect).any(axis=1)
        costs += CROPPED * (beheaded | ((share > 0) & (share < 1))) * ~setups.are(OVER)
        aside = np.abs(cross(unit((wish.anchor - setups.places) * (1, 1, 0)), other.eyes - wish.anchor)[:, 2])
        costs += STACKED * np.maximum(1 - aside / ABREAST, 0) * ~setups.are(OVER)
    if wish.figure:
        costs += _portrait(setups, wish, aspect) + _shoulder(setups, wish, aspect)
    return np.asarray(costs)


def obstruction(setups: Setups, wish: Wish, obstacles: Obstacles, aspect: float) -> Floats:
    """What is in the picture, and yet hidden."""
    places, depth = setups.places, 1.4 * wish.figure.radius if wish.figure else PROP
    hidden = obstacles.hide(places, wish.core, wish.subject, depth)
    costs = UNSEEN * hidden[:, :2].any(axis=1) + PART_HIDDEN * hidden.mean(axis=1)
    if wish.figure:
        trunk = np.linspace(wish.figure.hips, wish.core[1], 4)[1:3]
        face = np.vstack([np.linspace(wish.figure.head[1], wish.figure.head[4], 7)[1:5], wish.figure.eyes])
        costs += FACELESS * obstacles.hide(places, face, wish.subject, depth).any(axis=1)
        costs += BODILESS * obstacles.hide(places, trunk, wish.subject, PROP).mean(axis=1)
    for sight in (*wish.hands, *wish.things):
        lines = sight.points[:1] - places[:, None]
        reach, names = obstacles.first(places[:, None], unit(lines))
        short = np.linalg.norm(lines, axis=2) - reach  # the hand that holds a thing does not hide it
        thick = np.where(names == wish.subject, HAND, np.where(names == wish.moment.partner, TAKING, 0.02))
        lost = (short > thick) & ((names != sight.owner) | (names == wish.subject))
        costs += sight.weight * (lost & _shown(setups, sight.points[:1], aspect))[:, 0]
    for name, other in wish.others.items():
        points = np.vstack([other.head[0], other.head[-1], (other.eyes + other.hips) / 2])
        lost = ~_shown(setups, points, aspect) | obstacles.hide(places, points, name, PROP)
        costs += (MASTER if wish.master else MISSING) * (lost @ (0.4, 0.35, 0.25)) * setups.are(WIDE)
    for name, other in wish.waiting.items():
        points = np.vstack([other.head[2:], other.hands[:, 0], other.feet])
        if (seen := _shown(setups, points, aspect)).any():
            costs += GLIMPSED * (seen & ~obstacles.hide(places, points, name, PROP)).any(axis=1)
    return np.asarray(costs + _foreground(setups, wish, obstacles, aspect))


def fields_at(setups: Setups, point: Floats, aspect: float) -> Floats:
    """How many metres high each picture is at a point."""
    return np.asarray(
        2 * setups.slopes(aspect)[:, 1] * np.maximum(setups.projected(point[None], aspect)[1][:, 0], 0.05)
    )


def _shown(setups: Setups, points: Floats, aspect: float) -> Bools:
    return np.asarray((np.abs(setups.projected(points, aspect)[0]) < EDGE).all(axis=2))


def _size_cost(setups: Setups, wish: Wish, aspect: float) -> Floats:
    least, most = np.array([FIELDS[size] for size in SIZES])[setups.sizes].T
    field = fields_at(setups, wish.anchor, aspect) / wish.scale / tallness(aspect)
    least = np.where(setups.are(WIDE) & wish.master, ESTABLISHING, least)
    if not wish.figure:
        most = np.maximum(most, 1.6 * np.ptp(wish.core, axis=0).max())
    small = np.where(setups.are(WIDE), TOO_WIDE, np.where(setups.are(INSERT), 3 * TOO_SMALL, TOO_SMALL))
    costs = TOO_LARGE * np.log(np.maximum(least / field, 1)) + small * np.log(np.maximum(field / most, 1))
    return np.asarray(costs * (2 if wish.asked else 1))


def _passers_by(setups: Setups, wish: Wish, stage: Stage) -> Floats:
    hips = [stage.figure(name, frame).hips[:2] for frame in frames_of(wish.moment) for name in stage.cast(frame)]
    gaps = np.linalg.norm(setups.places[:, None, :2] - np.reshape(hips, (-1, 2)), axis=2)
    return np.asarray(BRUSHED * (gaps < ELBOW_ROOM).any(axis=1))


def _portrait(setups: Setups, wish: Wish, aspect: float) -> Floats:
    assert wish.figure
    figure, wide, insert = wish.figure, setups.are(WIDE), setups.are(INSERT)
    face = angle_cost(FACE, figure.eyes, figure.gaze, setups.places) * FACE_SHARES.get(wish.moment.kind, 1.0)
    across, up = setups.projected(figure.eyes[None], aspect)[0][:, 0].clip(-1, 1).T
    off = np.maximum(np.abs(up - np.array([EYE_LINES[size] for size in SIZES])[setups.sizes]) - 0.18, 0)
    cramped = np.maximum(across * (setups.turns[:, :, 0] @ figure.gaze) - 0.05, 0)
    costs = np.where(wide, 0.55, 1) * face + np.where(wide | insert, 0.3, 1) * (EYE_LINE * off + LOOK_ROOM * cramped)
    costs += SIDELINED * np.maximum(np.abs(across) - np.where(wide, 0.72, 0.6), 0)
    costs += cost_along(TILT, np.abs(np.arcsin(setups.turns[:, 2, 2].clip(-1, 1)))) * ~insert
    costs += FOOTLESS * wide * (1 - _shown(setups, figure.feet, aspect).mean(axis=1))
    if wish.path:
        heads = np.array([(each.head[0], each.head[4]) for each in wish.path]).reshape(-1, 3)
        costs += STRAYING * (1 - _shown(setups, heads, aspect).mean(axis=1))
    return np.asarray(costs)


def _shoulder(setups: Setups, wish: Wish, aspect: float) -> Floats:
    """A shot over the shoulder needs the back of a head near its edge."""
    if not wish.partner:
        return np.asarray(2 * DISOBEYED * setups.are(OVER))
    other = wish.others[wish.partner]
    flat, depths = setups.projected(np.array([other.head[0], wish.anchor]), aspect)
    framed = (np.abs(flat[:, 0]) < 1).all(axis=1) & (depths[:, 0] < 0.8 * depths[:, 1])
    turned = np.maximum(dot(unit(setups.places - other.eyes), other.gaze), 0)
    central = np.maximum(0.4 - np.abs(flat[:, 0, 0]), 0)
    looming = np.log(np.maximum(0.42 * tallness(aspect) / fields_at(setups, other.eyes, aspect), 1))
    return np.asarray(setups.are(OVER) * (2 * DISOBEYED * ~framed + 1.5 * turned + 2 * central + 1.5 * looming))


def _foreground(setups: Setups, wish: Wish, obstacles: Obstacles, aspect: float) -> Floats:
    own = np.concatenate([GRID * setups.slopes(aspect)[:, None], -np.ones((len(setups.places), len(GRID), 1))], axis=2)
    reach, names = obstacles.first(setups.places[:, None], unit(own @ setups.turns.swapaxes(1, 2)))
    near = reach < FOREGROUND * np.minimum(np.linalg.norm(setups.places - wish.anchor, axis=1), 3.5)[:, None]
    people = near & np.isin(names, list(wish.others))
    share = np.maximum(near.mean(axis=1) + people.mean(axis=1) * ~setups.are(OVER) - SHOULDER * setups.are(OVER), 0)
    return np.asarray(CLUTTER * share + (reach < LOOMING).any(axis=1))
