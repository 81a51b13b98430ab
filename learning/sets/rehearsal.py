"""Trying a seat of the artist's set, whose shape may be anything, before the scene relies on it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..beat import Action, Beat
from ..body.builtin import builtin
from ..catalog.library import Catalog
from ..errors import PiGraphError
from ..model import Model
from ..settling.ways import ways_into
from ..staging import stage
from .site import WALKER, Site

STEP = 0.45  # m from walkable floor to where the seat is got into
FLAWED = 0.015  # m of penetration or of gap


def rehearsed(
    site: Site, actions: Sequence[Action], parts: Sequence[str], model: Model | None, catalog: Catalog
) -> bool:
    """Whether the pose can be taken on these parts, with no more furniture. The way into it is then kept free."""
    character, beat = builtin(WALKER), Beat("rehearsal", "someone", tuple(actions), chosen=tuple(parts))
    try:
        pose = stage([(beat, character)], site.room, model, catalog).performances[0]
    except PiGraphError:
        return False
    if (
        any(thing.part.name not in pose.held for thing in pose.added)
        or max(pose.scores["gap"], pose.scores["penetration"]) > FLAWED
    ):
        return False
    floor = site.plan.grid.places[site.walkable()]
    for way in ways_into(character, pose.motion, site.room):
        if (gaps := np.linalg.norm(floor - way.stance.place, axis=1)).min(initial=np.inf) < STEP:
            site.keep(way.stance.place)
            site.keep(floor[gaps.argmin()])
            return True
    return False
