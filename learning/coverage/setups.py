"""Places for a camera, and from each the aim and the prime lens that compose a moment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..arrays import Bools, Floats, Ints, dot, unit
from ..geometry.scenery import UP
from ..geometry.transforms import about_z
from ..geometry.views import looking
from ..screenplay.script import SIZES
from .stage import Stage
from .wishes import CLOSE, INSERT, MEDIUM, MOVES, OVER, WIDE, Wish

SENSOR = 36.0  # mm along the picture's width
PRIMES = np.array([18.0, 21, 24, 28, 35, 40, 50, 65, 85, 100, 135])
FIELDS = {WIDE: 2.7, MEDIUM: 1.12, CLOSE: 0.55, OVER: 0.85, INSERT: 0.55}  # m that the picture is high at its subject
MASTER = 3.1  # m, likewise
DISTANCES = {WIDE: (3.4, 4.6, 6.5), MEDIUM: (1.8, 2.8), CLOSE: (1.1, 1.8), INSERT: (1.0, 1.5)}  # m
EYE_LINES = {WIDE: 0.36, MEDIUM: 0.45, CLOSE: 0.3, OVER: 0.36, INSERT: 0.0}  # up from the middle, in half pictures
LOOK_ROOM, FILL = 0.32, 0.88  # in half pictures: how far a profile is set back, and how far out things may reach
BEARINGS = 24  # round the subject
TRIPOD, LOWEST, OVER_THINGS = 1.55, 0.95, 0.45  # m over the floor for a wide shot and for any, and over an insert
JITTER = 0.03  # m by which the seed moves a camera at a shoulder
RAISED = 0.6  # m higher, to see over furniture
BEHIND, ASIDE = (0.75, 1.15, 1.7), (-0.8, -0.6, -0.42, 0.42, 0.6, 0.8)  # m from the head that is looked past
CLEAR, NEAREST = 0.2, 0.6  # m of air round a camera, and from it to its subject
AHEAD = 4  # moments that a wide shot may allow for
AROUND = unit(np.array([each for each in np.ndindex(3, 3, 3) if np.abs(np.subtract(each, 1)).sum() % 2]) - 1.0)
DOWNWARDS = unit(np.array([(0, 0, -1), (0.15, 0, -1), (-0.15, 0, -1), (0, 0.15, -1), (0, -0.15, -1)]))


class Setups(NamedTuple):
    places: Floats  # (N, 3)
    turns: Floats  # (N, 3, 3)
    lenses: Floats
    sizes: Ints  # into SIZES

    def only(self, which: Ints | Bools) -> Setups:
        return Setups(self.places[which], self.turns[which], self.lenses[which], self.sizes[which])

    def are(self, size: str) -> Bools:
        return np.asarray(self.sizes == SIZES.index(size))

    def slopes(self, aspect: float) -> Floats:
        """(N, 2): half the picture's width and height, a metre ahead."""
        return SENSOR / (2 * self.lenses[:, None]) / (1, aspect)

    def projected(self, points: Floats, aspect: float) -> tuple[Floats, Floats]:
        """Where points (n, 3) are in each picture (N, n, 2), whose edges are at one; and how far ahead (N, n)."""
        flat, depths = _flattened(points, self.places, self.turns)
        return flat / self.slopes(aspect)[:, None], depths


def together(setups: Sequence[Setups]) -> Setups:
    return Setups(*map(np.concatenate, zip(*setups, strict=True)))


def tallness(aspect: float) -> float:
    """An upright picture shows more from head to foot at each size, or it would be too narrow."""
    return float(min(aspect, 1.0) ** -0.6)


def setups_for(wishes: Sequence[Wish], stage: Stage, aspect: float, rng: Generator) -> Setups:
    """For the first of the wishes. Some allow for those that follow, so that they can be held."""
    wish, found = wishes[0], []
    bearings = (np.arange(BEARINGS) + rng.random()) * 2 * np.pi / BEARINGS
    for size in wish.sizes:
        wanted = _past_partner(wish, rng) if size == OVER else _round_subject(wish, size, bearings, stage.floor)
        places = _within_set(wanted, wish, stage)
        if size == WIDE and not len(places):  # in a cupboard, say: a poor camera is better than none
            places = wanted
        found += [_aimed(places, points, wish, size, aspect) for points in _contents(wishes, size) if len(places)]
    return together(found)


def _round_subject(wish: Wish, size: str, bearings: Floats, floor: float) -> Floats:
    sides = about_z(bearings)[:, :, 1]
    places: Floats = (wish.anchor + wish.scale * np.array(DISTANCES[size])[:, None, None] * sides).reshape(-1, 3)
    if size == WIDE:
        places[:, 2] = max(floor + TRIPOD, wish.anchor[2] - 0.2)
        places = np.vstack([places, places[BEARINGS::2] + RAISED * UP])
    elif size == INSERT:
        places[:, 2] = wish.anchor[2] + (-0.1 if wish.figure else OVER_THINGS)
    else:
        face_up = max(wish.figure.gaze[2] - 0.4, 0) if wish.figure else 0
        places[:, 2] = max(wish.anchor[2] - (0.08 if size == MEDIUM else 0.02) + 1.8 * face_up, floor + LOWEST)
    return places


def _past_partner(wish: Wish, rng: Generator) -> Floats:
    if not wish.partner:
        return np.empty((0, 3))
    other = wish.others[wish.partner]
    away = unit((other.head[0] - wish.anchor) * (1, 1, 0))
    places = [other.eyes + back * away + aside * np.cross(UP, away) for back in BEHIND for aside in ASIDE]
    return np.asarray(places + JITTER * rng.uniform(-1, 1, 3))


def _within_set(wanted: Floats, wish: Wish, stage: Stage) -> Floats:
    """Each is drawn in to the subject's side of what stands between them. Those with no air or no floor are dropped."""
    start, lengths = wish.core[0], np.linalg.norm(wanted - wish.core[0], axis=1)
    lines = unit(wanted - start)
    skin = 0.0 if wish.figure else float(np.linalg.norm(wish.core - start, axis=1).max())
    lengths = np.minimum(lengths, skin + stage.still.first(start + skin * lines, lines).reach - 1.6 * CLEAR)
    places: Floats = (start + lengths[:, None] * lines)[lengths > NEAREST]
    places = places[np.sort(np.unique(places.round(2), axis=0, return_index=True)[1])]
    places = places[(stage.still.first(places[:, None], AROUND).reach > CLEAR).all(axis=1)]
    floored = np.isfinite(stage.still.first(np.vstack([start, places])[:, None], DOWNWARDS).reach).sum(axis=1) > 1
    return np.asarray(places[floored[1:]] if floored[0] and floored[1:].any() else places)


def _contents(wishes: Sequence[Wish], size: str) -> Iterator[Floats]:
    """Sets of points that a picture of this size might hold."""
    wish = wishes[0]
    if size == WIDE:
        yield _whole(wish)
        cast = [points for other in wish.others.values() for points in (other.head, other.feet)]
        if cast or wish.things:
            yield np.vstack([_whole(wish), *cast, *(thing.points for thing in wish.things)])
        if wishes[1:]:
            yield np.vstack([*cast, *map(_whole, wishes[: AHEAD + 1])])
    elif size == OVER:
        yield np.vstack([wish.core, wish.others[wish.partner].head[0]]) if wish.partner else wish.core
    elif size == CLOSE:
        yield wish.core
        if wish.hands:
            yield np.vstack([wish.core, *(hand.points for hand in wish.hands)])
    else:
        yield _business(wish)
        if size == MEDIUM and wish.things and wish.moment.kind != "handling":
            yield np.vstack([_business(wish), *(thing.points for thing in wish.things)])
        if size == MEDIUM and wish.moment.partner in wish.others:
            yield np.vstack([_business(wish), wish.others[wish.moment.partner].head])
        for count in (2, 3) if size == MEDIUM else ():
            if wishes[count - 1 :] and all(each.moment.kind not in MOVES for each in wishes[:count]):
                yield np.vstack(list(map(_business, wishes[:count])))


def _whole(wish: Wish) -> Floats:
    figures = [*wish.path, *filter(None, [wish.figure])]
    seen = [each for each in figures if np.linalg.norm(each.eyes - wish.anchor) < DISTANCES[WIDE][0] * 0.7]
    return np.vstack([wish.core, *(points for each in seen for points in (each.head[2:], each.feet - 0.05 * UP))])


def _business(wish: Wish) -> Floats:
    things = wish.things if wish.moment.kind == "handling" else ()
    near = [each.head[2:] for each in wish.path if np.linalg.norm(each.eyes - wish.anchor) < 0.5]
    return np.vstack([wish.core, *near, *(sight.points for sight in (*wish.hands, *things))])


def _aimed(places: Floats, points: Floats, wish: Wish, size: str, aspect: float) -> Setups:
    """The longest lens that gives the size and holds the points, with the eyes as near their place as those allow."""
    lines = unit(points - places[:, None])
    turns = _towards(lines.min(axis=1) + lines.max(axis=1) + 1e-3 * lines[:, 0])
    flat, depths = _flattened(np.vstack([wish.anchor, points]), places, turns)
    field = (MASTER if size == WIDE and wish.master else FIELDS[size]) * wish.scale * tallness(aspect)
    holding = (SENSOR * FILL / (np.ptp(flat, axis=1) * (1, aspect) + 1e-6)).min(axis=1)
    longest = np.minimum(holding, 1.08 * SENSOR / aspect * depths[:, 0] / field)
    lenses = PRIMES[np.maximum(PRIMES.searchsorted(longest, "right") - 1, 0)]
    aimed = Setups(places, turns, lenses, np.full(len(places), SIZES.index(size)))
    slopes, gaze = aimed.slopes(aspect), wish.figure.gaze if wish.figure else np.zeros(3)
    across = -LOOK_ROOM * min(aspect / 1.5, 1) * np.clip(2 * turns[:, :, 0] @ gaze, -1, 1)
    middle = flat[:, 0] - slopes * np.c_[across, np.full(len(places), EYE_LINES[size])]
    if size in (WIDE, INSERT):
        centred = slice(1 if size == WIDE else 2)
        middle[:, centred] = (flat.min(axis=1) + flat.max(axis=1))[:, centred] / 2
    for held in (flat, flat[:, : len(wish.core) + 1]):
        low, high = held.max(axis=1) - FILL * slopes, held.min(axis=1) + FILL * slopes
        middle = np.where(low < high, np.clip(middle, low, np.maximum(low, high)), (low + high) / 2)
    return aimed._replace(turns=_towards(dot(turns, np.c_[middle, -np.ones(len(places))][:, None])))


def _towards(lines: Floats) -> Floats:
    """With a level horizon."""
    return looking(np.arctan2(-lines[:, 0], lines[:, 1]), np.arctan2(-lines[:, 2], np.hypot(*lines[:, :2].T)))


def _flattened(points: Floats, places: Floats, turns: Floats) -> tuple[Floats, Floats]:
    """What is behind a camera comes out far beside its picture."""
    local = (points - places[:, None]) @ turns
    depths = -local[..., 2]
    flat = local[..., :2] / np.maximum(depths, 0.05)[..., None]
    return np.where(depths[..., None] > 0.05, flat, np.copysign(20.0, flat)), depths
