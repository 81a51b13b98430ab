"""The models that a Beat draws from the catalog, chosen by how they fit the PiGraph and the body."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from .beat import Beat, draws
from .body import regions
from .body.character import Character
from .catalog.libraries.measures import Level, Measures
from .catalog.library import Catalog, Misfit
from .geometry.room import FLOOR, Part, Room
from .pigraphs.pigraph import PiGraph
from .pigraphs.posture import Bearing, Posture
from .pigraphs.roles import kind_of
from .pigraphs.supply import SLIM, Supply

# Deviations. A model is ruled out at five of them.
PROP_SPREAD, FURNITURE_SPREAD = 0.16, 0.3  # of the logarithm of a side
LEVEL_SPREAD = 0.08  # m, of the height of what carries the person or their things
LENGTH_SPREAD = 0.09  # m by which something is too short to lie on
ROOM_SPREAD = 0.03  # m by which a seat or the opening for the knees is too narrow
TOO_HIGH, TOO_LOW = 0.04, 0.06  # m, of a seat from the back of the knee; dangling feet are the worse
THIN = 0.1  # of a thing's longest side, added to each: a TV is one with or without its foot
LARGE = 1.5  # m; a longer thing is furniture even if it carries nothing
MOST_DISCOMFORT, NO_SURFACE = 12.0, 1000.0  # squared deviations
KNEE = 0.56  # of the leg's length: the height of the seat that leaves the feet flat
LOW_SEAT = 0.55  # m; feet are not meant to reach the floor from anything higher
HIPS, KNEES = 0.33, 0.45  # of the leg's length: the width of a seat, and of the opening under a desk
STATURE = 2.1  # a person's height in leg lengths
DRAWN_UP = 0.45  # m from the pelvis, within which a table's edge is over the knees


def supplies_for(beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog) -> Iterator[Supply]:
    """Each further Supply draws further models, for when the earlier ones did not suit."""
    spares = {thing.part.category: thing.part for thing in room.things if thing.part.category}
    models: dict[str, Iterator[Part]] = {}

    def retrieve(noun: str) -> Part | None:
        kind = kind_of(noun)
        if kind not in catalog.categories:
            return None
        if kind not in models:
            models[kind] = catalog.fitting(kind, partial(misfit, kind, pigraph, character), draws(beat, kind))
        return next(models[kind])

    while True:
        yield Supply(retrieve, spares)


def misfit(kind: str, pigraph: PiGraph, character: Character, model: Measures) -> Misfit:
    """For the posture that the model suits best. To suit only a rare one is a discomfort."""
    uses = [(posture, b) for posture in pigraph.postures for b in posture.bearings if kind_of(b.noun) == kind]
    uses = [(posture, bearing) for posture, bearing in uses if bearing.noun == posture.carrier] or uses
    likeliest = max((posture.weight for posture, _ in uses), default=1.0)
    misfits = []
    for posture, bearing in uses:
        need, comfort = _surface_misfit(posture, bearing, character, model)
        need += _size_miss(posture, bearing, character, model) + _knee_miss(posture, bearing, character, model)
        misfits.append(Misfit(need, comfort + float(np.log(likeliest / max(posture.weight, 1e-9)))))
    return min(misfits, key=sum, default=Misfit(0.0))


def _size_miss(posture: Posture, bearing: Bearing, character: Character, model: Measures) -> float:
    """A seat may be as much smaller than the learned one as the person is smaller than an adult."""
    if not bearing.size.any():
        return 0.0
    slim = max(SLIM, THIN * bearing.size.max())
    ratios = np.log((np.array(model.size) + slim) / (bearing.size + slim))
    if bearing.noun == posture.carrier:
        least = min(0.0, np.log(KNEE * character.skeleton.leg_length / LOW_SEAT))
        ratios -= np.clip(ratios, least, 0.0)
    spread = FURNITURE_SPREAD if _heights(posture, bearing) or bearing.size.max() > LARGE else PROP_SPREAD
    return float((np.abs(ratios).max() / spread) ** 2)


def _heights(posture: Posture, bearing: Bearing) -> list[float]:
    """Where a thing that stands on the floor carries the person, or else their limbs or other things."""
    if bearing.parent != FLOOR:
        return []
    if bearing.noun == posture.carrier:
        return [float(posture.supports[0].height[0])]
    if bearing.size.any() and any(other.parent == bearing.noun and not other.hung for other in posture.bearings):
        return [float(bearing.size[2])]
    borne = [c for c in posture.contacts if c.target == bearing.noun and c.bears and c.frequency and not c.own]
    return [float(contact.height[0]) for contact in borne if regions.kind(contact.region) in regions.LEG]


def _surface_misfit(posture: Posture, bearing: Bearing, character: Character, model: Measures) -> Misfit:
    if not (heights := _heights(posture, bearing)):
        return Misfit(0.0)
    if bearing.noun == posture.carrier:
        misfits = [_carrying(posture, bearing, character, level, heights[0]) for level in model.levels]
    else:
        misfits = [Misfit(((level.height - heights[0]) / LEVEL_SPREAD) ** 2) for level in model.levels]
    return min(misfits, key=sum, default=Misfit(NO_SURFACE))


def _carrying(posture: Posture, bearing: Bearing, character: Character, level: Level, learned: float) -> Misfit:
    leg = character.skeleton.leg_length
    need = (max(HIPS * leg - min(level.width, level.depth), 0) / ROOM_SPREAD) ** 2
    if posture.lying:
        # Someone who was seen on something shorter than themselves lay curled up, or with their legs off it.
        share = min(1.0, bearing.size[:2].max() / (STATURE * posture.leg_length)) if bearing.size.any() else 1.0
        length = max(level.width, level.depth)
        need += (max(share * character.height - length, 0) / LENGTH_SPREAD / 2) ** 2
        odd = ((level.height - learned) / LEVEL_SPREAD / 2) ** 2  # the floor matters less to someone lying down
        short = (max(character.height - length, 0) / LENGTH_SPREAD) ** 2
        return Misfit(need + odd, min(odd + short, MOST_DISCOMFORT))
    # A child at a desk needs a chair of the desk's size, and not of their own.
    alone = not any(_is_drawn_up(posture, other) for other in posture.bearings)
    ideal = KNEE * leg if alone and not posture.standing and learned < LOW_SEAT else learned
    miss = level.height - np.clip(level.height, min(ideal, learned), max(ideal, learned))
    comfort = ((level.height - ideal) / (TOO_HIGH if level.height > ideal else TOO_LOW)) ** 2
    return Misfit(float(need + (miss / LEVEL_SPREAD) ** 2), min(comfort, MOST_DISCOMFORT))


def _is_drawn_up(posture: Posture, bearing: Bearing) -> bool:
    """Whether the person sits with their knees under it."""
    seated = not (posture.standing or posture.lying) and posture.carrier not in (FLOOR, bearing.noun)
    edge = -bearing.origin[1] - bearing.size[1] / 2
    before = abs(bearing.origin[0]) < bearing.size[0] / 2 and 0 < edge < DRAWN_UP
    return bool(seated and before and bearing.parent == FLOOR and bearing.size[2] > LOW_SEAT)


def _knee_miss(posture: Posture, bearing: Bearing, character: Character, model: Measures) -> float:
    if not _is_drawn_up(posture, bearing):
        return 0.0
    return (max(KNEES * character.skeleton.leg_length - model.knees, 0) / ROOM_SPREAD) ** 2
