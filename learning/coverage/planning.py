"""Covers a scene as a director of photography would: a few set-ups, and the cuts between them."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.room import Room
from ..progress import Progress, Steps
from ..screenplay.script import SIZES
from ..take import Take
from .cutting import START, extended
from .judging import UNSEEN, composition, obstruction
from .setups import Setups, setups_for, together
from .shots import Moment, Shot
from .stage import Obstacles, Stage
from .wishes import DISOBEYED, Wish, wishes_of

SECTORS, EACH = 8, 2  # round a subject, and the set-ups of each size that are kept in one
TRIED, HOPELESS = 5, 4.0  # of those, how many have rays cast for them; the cost above the best that rules one out
EARLIER, LATER = 10, 5  # moments whose set-ups are offered to another
LINGER = 0.4  # s for which a moment's height is seen before a cut, if the next leaves time
USUAL = 3.0  # s of a moment; a long speech counts for more
WHIM = 0.04  # the most that the seed adds to a cost


def covering(
    moments: Sequence[Moment],
    take: Take,
    room: Room,
    aspect: float,
    fps: float,
    kept: Sequence[Shot] = (),
    hidden: Mapping[str, Bools] = MappingProxyType({}),
    seed: int = 0,
) -> Steps[list[Shot]]:
    """Shots in order of time, the first from frame zero. `kept` ones show their own moments, and no others."""
    if not moments:
        return []
    yield Progress(0, "Placing cameras")
    moments = sorted(moments, key=lambda moment: moment.height)
    stage = Stage(moments, take, room, hidden)
    wishes, cuts = wishes_of(moments, stage), list(_cuts(moments, fps))
    locks = {name: number for number, shot in enumerate(kept) for name in shot.moments}
    setups, owned = _locked(kept), list[Ints]()
    edits, obstacles, judged = [START], dict[int, Obstacles](), list[dict[int, float]]()
    for number, wish in enumerate(wishes):
        yield Progress(number / len(wishes), "Placing cameras")
        for ahead in range(len(owned), min(number + LATER + 1, len(wishes))):
            obstacles[ahead] = stage.obstacles(moments[ahead].height)
            own = _shortlist(wishes[ahead:], stage, obstacles[ahead], aspect, seed)
            owned.append(len(setups.places) + np.arange(len(own.places)))
            setups = together([setups, own])
        recent = [each for edit in edits for each in edit.recent if each >= len(kept)]
        pool = np.union1d(np.concatenate(owned[max(number - EARLIER, 0) :]), np.array(recent, int))
        pool = np.array([locks[wish.moment.id]]) if wish.moment.id in locks else pool
        costs = _costs(setups.only(pool), wish, stage, obstacles.pop(number), aspect)
        fit = costs <= costs.min() + 3 * HOPELESS
        weight = np.clip(np.sqrt((wish.moment.last - wish.moment.first) / fps / USUAL), 0.8, 2)
        judged.append(dict(zip(pool[fit].tolist(), costs[fit].tolist(), strict=True)))
        edits = extended(edits, setups, pool[fit], weight * costs[fit], wish, cuts[number] / fps, aspect)
    chosen, shots = edits[0].setups(), []
    for setup, some in itertools.groupby(range(len(wishes)), chosen.__getitem__):
        numbers = list(some)
        shot = kept[setup] if setup < len(kept) else _shot(setups, setup, wishes[numbers[0]].subject)
        doubts = (_doubt(wishes[n], judged[n][setup], shot.size, setup < len(kept), stage) for n in numbers)
        names, doubt = tuple(moments[n].id for n in numbers), next(filter(None, doubts), "")
        shots.append(replace(shot, first=cuts[numbers[0]], moments=names, doubt=doubt))
    return shots


def _cuts(moments: Sequence[Moment], fps: float) -> Iterator[int]:
    """The frame at which each would be cut to: as it begins, once the one before has been seen."""
    yield 0
    for before, moment in itertools.pairwise(moments):
        seen = before.height + min(round(LINGER * fps), (moment.height - before.height + 1) // 2)
        yield min(max(moment.first, seen), moment.height)


def _locked(kept: Sequence[Shot]) -> Setups:
    transforms = np.reshape([shot.transform for shot in kept], (-1, 4, 4))
    sizes = np.array([SIZES.index(shot.size) if shot.size in SIZES else 0 for shot in kept], int)
    return Setups(transforms[:, :3, 3], transforms[:, :3, :3], np.array([shot.lens for shot in kept], float), sizes)


def _shortlist(wishes: Sequence[Wish], stage: Stage, obstacles: Obstacles, aspect: float, seed: int) -> Setups:
    """The best of each size from each side for the first of the wishes, or for it and the next together."""
    wish = wishes[0]
    rng = np.random.default_rng([seed % 2**63, zlib.crc32(wish.moment.id.encode())])
    setups = setups_for(wishes, stage, aspect, rng)
    costs = composition(setups, wish, stage, aspect) + WHIM * rng.random(len(setups.places))
    following = np.minimum(composition(setups, wishes[1], stage, aspect), 1.5) if wishes[1:] else 0 * costs
    offsets = setups.places - wish.anchor
    groups = setups.sizes * SECTORS + (np.arctan2(offsets[:, 1], offsets[:, 0]) / (2 * np.pi) % 1 * SECTORS).astype(int)
    tried = np.union1d(_best(costs, groups, TRIED - EACH), _best(costs + following, groups, EACH))
    costs = costs[tried] + obstruction(setups.only(tried), wish, obstacles, aspect)
    best = np.union1d(_best(costs, groups[tried], 1), _best(costs + following[tried], groups[tried], EACH - 1))
    return setups.only(tried[best[costs[best] <= costs.min() + HOPELESS]])


def _best(costs: Floats, groups: Ints, count: int) -> Ints:
    order = np.lexsort((costs, groups))
    return np.asarray(order[np.arange(len(order)) - groups[order].searchsorted(groups[order]) < count])


def _costs(setups: Setups, wish: Wish, stage: Stage, obstacles: Obstacles, aspect: float) -> Floats:
    costs = composition(setups, wish, stage, aspect)
    hopeful = costs <= max(costs.min(), UNSEEN / 2)
    costs[hopeful] += obstruction(setups.only(hopeful), wish, obstacles, aspect)
    costs[~hopeful] += UNSEEN
    return costs


def _shot(setups: Setups, number: int, subject: str) -> Shot:
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = setups.turns[number], setups.places[number]
    return Shot(0, (), SIZES[setups.sizes[number]], subject, transform, float(setups.lenses[number]))


def _doubt(wish: Wish, cost: float, size: str, locked: bool, stage: Stage) -> str:
    if wish.subject and not stage.is_shown(wish.subject, wish.moment.height):
        return f"{wish.subject} is off the set in this panel."
    if cost >= UNSEEN and wish.subject:
        return f"{'The locked camera has no' if locked else 'No camera has a'} clear view of {wish.subject}."
    if wish.asked and not locked and wish.sizes.get(size, DISOBEYED) >= DISOBEYED - 1:
        return f"The shot that the script asks for cannot be had of {wish.subject}, so it is a {size} one."
    return ""
