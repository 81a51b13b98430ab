"""From what each actor does in turn, to one continuous Take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..catalog.library import Catalog
from ..errors import PiGraphError
from ..geometry.room import Room
from ..gestures.library import gestures_of
from ..locomotion.clip import FPS
from ..locomotion.graph import SPEEDS
from ..locomotion.steering import steering_of
from ..model import Model
from ..progress import Progress, Steps, within
from ..starter import gaits_of
from ..take import Take
from .acting import Acting
from .blocking import Mark, block
from .casting import Actor
from .cutting import take_of
from .entering import enter
from .reel import Reel
from .sights import find_sights

BLOCKED, ACTED = 0.3, 0.95  # shares of the work that are done once the poses are found, and the deeds played
OPENING, CLOSING = 0.3, 0.4  # s before the first deed and after the last
LONGEST = 1800.0  # s of waiting, in all


class Story(NamedTuple):
    take: Take
    starts: tuple[tuple[float, ...], ...]  # for each actor, the second at which each deed begins


def animating(cast: Sequence[Actor], room: Room, model: Model | None, catalog: Catalog, fps: float) -> Steps[Story]:
    """Deeds are played in the order of their times, so each gives way to those that began before it."""
    for actor in cast:
        _check(actor)
    blocking = yield from within(block(cast, room, model, catalog), 0, BLOCKED)
    find_sights(blocking, cast)
    reels, graph = [Reel(actor, blocking.marks[actor.name]) for actor in cast], gaits_of(model)

    def acting(reel: Reel, mark: Mark | None = None) -> Acting:
        return Acting(reel, mark or reel.marks[-1], reels, blocking.room, graph, gestures_of(model))

    for reel in sorted(reels, key=lambda reel: (_seeks(reel, reels), not reel.marks[0].deed.targets)):
        enter(acting(reel, reel.mark))
        acting(reel).stay(round(OPENING * FPS))
    count = sum(len(actor.deeds) for actor in cast)
    for done in range(count):
        ready = [(cued, _seeks(reel, reels), n) for n, reel in enumerate(reels) if (cued := _cued(reel, reels))]
        if not ready:
            raise PiGraphError("Each of them waits for another to go first.")
        cued, _, number = min(ready)
        reel = reels[number]
        yield Progress(
            BLOCKED + (ACTED - BLOCKED) * done / count, f"{reel.actor.name}: {reel.marks[len(reel.done)].deed}"
        )
        acting(reel).stay(cued - len(reel))
        acting(reel, reel.mark).play()
    yield Progress(ACTED, "Joining")
    end = max(map(len, reels)) + round(CLOSING * FPS)
    for reel in reels:
        acting(reel).stay(end - len(reel))
    starts = tuple(tuple(frame / FPS for frame in reel.begun) for reel in reels)
    return Story(take_of(reels, blocking, graph, fps), starts)


def _check(actor: Actor) -> None:
    steering_of(actor.steering)
    if not actor.deeds:
        raise PiGraphError(f"{actor.name} has nothing to do.")
    if not SPEEDS[0] <= actor.speed <= SPEEDS[1]:
        raise PiGraphError(f"The speed {actor.speed:g} is not between {SPEEDS[0]:g} and {SPEEDS[1]:g}.")
    if not 0 <= actor.noise < np.inf:
        raise PiGraphError(f"The noise {actor.noise:g} is not a number from zero up.")
    if sum(deed.seconds or 0 for deed in actor.deeds) > LONGEST:
        raise PiGraphError(f"{actor.name} waits for more than {LONGEST / 60:.0f} minutes.")
    free = [deed for deed in actor.deeds if deed.gait and not deed.by]
    if actor.curve is not None and not free:
        raise PiGraphError(f"There is a curve to follow, but {actor.name} goes nowhere. Say `walks` or `runs`.")
    if actor.goal is not None and all(deed.to for deed in free):
        raise PiGraphError(f"There is a goal, but {actor.name} has no walk left to end there. Add `walks` or `runs`.")


def _seeks(reel: Reel, reels: Sequence[Reel]) -> bool:
    """Whether they next go to someone, who should then move first."""
    return reel.mark is not None and any(other.actor.name == reel.mark.deed.to for other in reels)


def _cued(reel: Reel, reels: Sequence[Reel]) -> int | None:
    """The frame at which their next deed may begin; None if there is none, or if that is not yet known."""
    if reel.mark is None:
        return None
    if (cue := reel.mark.deed.after) is None or not cue.done:
        return len(reel)
    other = next(other for other in reels if other.actor.name == cue.actor)
    return max(len(reel), other.done[cue.done - 1]) if len(other.done) >= cue.done else None
