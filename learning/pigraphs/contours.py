"""What the shape of a support says about N places on it, before the body is tried at any.

A learned spot is a share of a box, which says little on a corner couch, a lounger or a bed without named pillows.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, cross, unit
from ..body import joints
from ..geometry.scenery import UP, facing, give_of
from .place_prior import contact_point
from .rests import backs, hanging_legs
from .search import Search

UNDER_THE_KNEE = 0.06  # m from the seat, within which a knee cannot bend
SLOUCHING, BEHIND = 0.08, 0.2  # m from a backrest that cost nothing, and that cost the most
WRONG_DEPTH = 8.0
ABOVE, PILLOW = 0.2, 0.04  # m over the mattress from which a pillow is looked for, and its least height
ROUND_THE_HEAD = ((0, 0), (0.09, 0), (-0.06, 0), (0, 0.12), (0, -0.12))  # m along the body and across it
NO_PILLOW = 6.0


def wrong_depth(search: Search, roots: Floats, heights: Floats) -> Floats:
    """Of a place where neither the knees are past the seat's edge nor the back is near the backrest."""
    posture, costs = search.posture, []
    if search.support and hanging_legs(posture):
        knees = roots + search.posed.positions[joints.named("calf")].mean(axis=0)
        knees[:, 2] = heights + give_of(search.support)
        costs.append(1 - facing(search.support, UP).nearest(knees, UNDER_THE_KNEE).distance / UNDER_THE_KNEE)
    for contact in backs(posture)[-1:] if search.support else ():
        surface = search.setting.surface(contact, search.heading)
        gaps = surface.nearest(roots + contact_point(search.posed, contact), BEHIND).distance
        costs.append((gaps - SLOUCHING) / (BEHIND - SLOUCHING))
    cost: Floats = WRONG_DEPTH * np.clip(costs or [np.zeros(len(roots))], 0, 1).min(axis=0)
    return cost


def off_the_pillow(search: Search, roots: Floats, heights: Floats) -> Floats:
    """Of a head that lay on a named piece, where it would have nothing raised under it and something else would."""
    heads = [c for c in search.posture.contacts if c.region == "head" and c.bears and c.piece and not c.own]
    if not heads or not search.posture.lying or search.support is None or search.support.part.labels:
        return np.zeros(len(roots))
    points = roots + contact_point(search.posed, heads[0])
    points[:, 2] = heights + give_of(search.support) + ABOVE
    raised, top = np.ones(len(roots)), facing(search.support, UP)
    lengthwise = unit(contact_point(search.posed, heads[0]) * (1, 1, 0))
    for along, across in ROUND_THE_HEAD:  # the top of a headboard is raised too, but narrow
        left = np.flatnonzero(raised)
        distance, normal = top.nearest(points[left] + along * lengthwise + across * cross(UP, lengthwise), ABOVE)
        rise = np.where(normal[:, 2] > 0.9, np.clip((ABOVE - distance) / PILLOW, 0, 1), 0)
        raised[left] = np.minimum(raised[left], rise)
    cost: Floats = NO_PILLOW * (raised.max() - raised)
    return cost
