"""A Take as one pose a beat, for drawing over."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..coverage.shots import Moment
from ..locomotion.joining import cut
from ..take import Morph, Take

SHORTEST = 0.5  # s for which a pose stands


def steps_of(moments: Sequence[Moment], count: int, fps: float) -> Ints:
    """The frame from which each beat's pose stands: the first from the start, and none too briefly."""
    least = min(round(SHORTEST * fps), count // len(moments))
    slack = np.array([0, *(moment.first for moment in moments[1:])]) - least * np.arange(len(moments))
    steps: Ints = np.maximum.accumulate(slack).clip(max=count - least * len(moments)) + least * np.arange(len(moments))
    return steps


def only_at(take: Take, frames: Ints) -> Take:
    """These frames in a row."""

    def morph_at(morph: Morph) -> Morph:
        places = np.interp(frames, morph.frames, np.arange(len(morph.frames)))
        low, shares = places.astype(int), (places % 1)[:, None, None]
        high = np.minimum(low + 1, len(morph.frames) - 1)
        return Morph(np.arange(len(frames)), (1 - shares) * morph.shapes[low] + shares * morph.shapes[high])

    performances = (
        replace(p, motion=cut(p.motion, frames), eyeline=None if p.eyeline is None else p.eyeline[frames], blinks=None)
        for p in take.performances
    )
    tracks = (replace(t, transforms=t.transforms[frames], morph=t.morph and morph_at(t.morph)) for t in take.tracks)
    return replace(take, performances=tuple(performances), tracks=tuple(tracks))
