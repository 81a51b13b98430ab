"""Chooses a set-up for each moment in turn, keeping the best few cuts of the scene so far (a beam search)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, dot, unit
from .judging import fields_at
from .setups import Setups
from .wishes import WIDE, Wish

BEAM, ALIKE = 60, 3  # cuts that are kept, and how many of them may end on one set-up
REMEMBERED = 8  # set-ups that can be gone back to
CUT, RETURN, WIDE_TO_WIDE, HASTE = 0.38, 0.2, 0.7, 0.5  # costs: the second in place of the first
BRIEF, STALE, TIRING = 0.9, 14.0, 0.15  # s of a shot that is too short, and too long; the cost of each moment more
LEAST_TURN, LEAST_STEP = np.radians(30), 1.7  # between two shots of one person; and the factor in size that excuses it
JUMP, AXIAL, CROSSING = 4.0, 0.7, 5.0
MOVED = 0.8  # m after which the line between two people is a new one


class Line(NamedTuple):
    ends: Floats  # (2, 2)
    side: float  # of it that the camera was on


class Edit(NamedTuple):
    cost: float
    setup: int  # of its latest moment
    before: Edit | None
    recent: tuple[int, ...] = ()
    since: float = 0.0  # s at which it was cut to
    lines: Mapping[tuple[str, ...], Line] = {}  # by pair

    def setups(self) -> list[int]:
        chosen, edit = [], self
        while edit.before:
            chosen.append(edit.setup)
            edit = edit.before
        return chosen[::-1]


START = Edit(0.0, -1, None)


def extended(
    edits: Sequence[Edit], setups: Setups, pool: Ints, costs: Floats, wish: Wish, time: float, aspect: float
) -> list[Edit]:
    """By one moment, which would be cut to at `time`. `costs` are those of the `pool` of set-ups."""
    offered, pair, ends = setups.only(pool), *_line_of(wish)
    sides, totals = _sides(offered.places, ends), []
    changes = {last: _change(setups.only(np.array([last])), offered, wish, aspect) for last in {e.setup for e in edits}}
    for edit in edits:
        cuts = np.zeros(len(pool))
        if edit.before:
            cuts = changes[edit.setup] + np.where(np.isin(pool, edit.recent), RETURN, CUT)
            cuts += HASTE * (time - edit.since < BRIEF)
            if pair:
                known = edit.lines.get(pair)
                stands = known and np.linalg.norm(known.ends - ends, axis=1).max() < MOVED
                side = known.side if known and stands else _sides(setups.places[[edit.setup]], ends)[0]
                cuts += CROSSING * (sides != side)
            cuts[pool == edit.setup] = TIRING * (time - edit.since > STALE)
        totals.append(edit.cost + cuts + costs)
    table = np.array(totals)
    rows = np.argsort(table, axis=0, kind="stable")[:ALIKE]
    best = np.argsort(np.take_along_axis(table, rows, axis=0).ravel(), kind="stable")[:BEAM]
    found = []
    for row, column in zip(rows.ravel()[best].tolist(), (best % len(pool)).tolist(), strict=True):
        edit, setup = edits[row], int(pool[column])
        recent = (setup, *(each for each in edit.recent if each != setup))[:REMEMBERED]
        lines = {**edit.lines, pair: Line(ends, sides[column])} if pair else edit.lines
        found.append(Edit(table[row, column], setup, edit, recent, edit.since if setup == edit.setup else time, lines))
    return found


def _line_of(wish: Wish) -> tuple[tuple[str, ...], Floats]:
    if not wish.partner:
        return (), np.zeros((2, 2))
    heads = {wish.subject: wish.core[0, :2], wish.partner: wish.others[wish.partner].head[0, :2]}
    return tuple(sorted(heads)), np.array([heads[name] for name in sorted(heads)])


def _sides(places: Floats, ends: Floats) -> Floats:
    along, offsets = ends[1] - ends[0], places[:, :2] - ends[0]
    return np.asarray(np.sign(along[0] * offsets[:, 1] - along[1] * offsets[:, 0]))


def _change(last: Setups, offered: Setups, wish: Wish, aspect: float) -> Floats:
    """The cost of cutting from one set-up to each: whoever is in both must be seen from another side."""
    worst = np.zeros(len(offered.places))
    for head in (wish.core[0], *(other.head[0] for other in wish.others.values())):
        before, after = (
            (np.abs(each.projected(head[None], aspect)[0]) < 1).all(axis=(1, 2)) for each in (last, offered)
        )
        if before[0]:
            alike = dot(unit(offered.places - head), unit(last.places - head)) > np.cos(LEAST_TURN)
            step = np.abs(np.log(fields_at(offered, head, aspect) / fields_at(last, head, aspect)))
            worst = np.maximum(worst, after * alike * np.where(step < np.log(LEAST_STEP), JUMP, AXIAL))
    return np.asarray(worst + WIDE_TO_WIDE * (last.are(WIDE) & offered.are(WIDE)))
