"""Looks, as layers: each turns the head to something for as long as it can be seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from ..body.rotations import from_quaternions
from ..geometry.transforms import wrapped
from ..gestures.places import Setting
from ..locomotion.clip import FPS
from ..locomotion.joining import cut
from ..locomotion.stance import heading_along, headings_of
from ..story.layers import Bodies, Layer, things_of
from ..story.phrasing import glance
from .company import Look, Player
from .holds import FREE

SHORTEST, BRIDGED, LONGEST = (
    0.7 * FPS,
    1.5 * FPS,
    round(120 * FPS),
)  # frames of a look, between two that are one, and at most
EASING = round(0.8 * FPS)  # frames in which a head comes back


def look_layers(player: Player, bodies: Bodies) -> Iterator[Layer]:
    """Not while their hands are at work, which have their eyes."""
    motion = bodies[player.name][1]
    busy = np.zeros(len(motion), bool)
    for splice in player.splices:
        busy[splice.first + splice.fade : splice.first + len(splice.motion) - splice.fade] = True
    busy[len(motion) - EASING :] = True
    for first, last, sight, most in _merged(player.looks):
        span = slice(max(first, 0), min(last, len(motion)))
        if not len(own := cut(motion, span)):
            continue
        seen = things_of({"it": sight}, {name: (who, cut(each, span)) for name, (who, each) in bodies.items()})["it"]
        bearings = heading_along((seen.middle - own.root)[:, :2]) - headings_of(from_quaternions(own.rotations[:, 0]))
        free = ndimage.binary_erosion((np.abs(wrapped(bearings)) < most), iterations=EASING // 2, border_value=1)
        for (run,) in ndimage.find_objects(ndimage.label(free & ~busy[span])[0]):
            for start in range(span.start + run.start, span.start + run.stop - round(SHORTEST), LONGEST):
                end = min(start + LONGEST, span.start + run.stop)
                setting = Setting(holding=_full(player, start))
                yield Layer("look", glance("it", (end - start) / FPS), start, end, None, setting, {"it": sight})


def _merged(looks: Sequence[Look]) -> list[Look]:
    merged = list[Look]()
    for look in sorted(looks, key=lambda look: look.first):
        if merged and merged[-1].sight == look.sight and look.first < merged[-1].last + BRIDGED:
            merged[-1] = merged[-1]._replace(last=max(look.last, merged[-1].last), most=max(look.most, merged[-1].most))
        else:
            merged.append(look)
    return merged


def _full(player: Player, frame: int) -> frozenset[str]:
    """The sides that are in a hold then."""
    holds = {side: [move.to for move in moves if move.first <= frame] for side, moves in player.moves.items()}
    return frozenset(side for side, own in holds.items() if own and own[-1].anchor != FREE)
