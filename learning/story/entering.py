"""Where someone is when the animation begins."""

from __future__ import annotations

import re

import numpy as np

from ..geometry.transforms import wrapped
from ..locomotion.leeway import check_free
from ..locomotion.stance import Stance, heading_along
from ..locomotion.stepping import standing
from ..settling.passages import Passage
from .acting import ENTRANCES, Acting
from .arriving import BERTH, gaps_to
from .carrying import carrying
from .furnishing import APART, some_way_off

STARTS, IDLE_STARTS = 5, 200  # places that are tried for someone who has a goal, and for someone who has none
ADDRESSED, ACROSS = 2.0, np.radians(70)  # m from someone who gestures at them, and how far aside: both faces then show


def enter(acting: Acting) -> None:
    """The first frame: where the user said, or in a pose that they are already in, or some way from their goal."""
    reel, deed, pose = acting.reel, acting.mark.deed, acting.mark.pose
    start, curve = reel.actor.start, reel.actor.curve
    if start is None and curve is not None and deed.gait:
        start = Stance(curve[0], float(heading_along(curve[len(curve) // 20 + 1] - curve[0])))
    alone = len(acting.cast) == len(reel.marks) == 1
    if (
        start is None
        and pose
        and not (deed.gait or deed.to or alone or re.search(r"\bdown\b", deed.source, re.IGNORECASE))
    ):
        reel.pass_into(pose, Passage(pose.motion))
        return
    if start is not None:
        check_free(acting.plan, start.place, "start")
    start = start or _entrance(acting)
    if np.isnan(start.heading):
        goals = acting.goals(start.place)
        start = Stance(start.place, acting.going.heading_for(start.place, goals[0]) if goals else 0.0)
    reel.add(carrying(standing(reel.actor.character, start, acting.plan.ground), reel.brought))


def _entrance(acting: Acting) -> Stance:
    if goals := acting.goals(None):
        far = ENTRANCES.get(acting.mark.deed.gait, 0.8 * APART)
        places = np.array([some_way_off(acting.plan, goals[0].place, acting.rng, far) for _ in range(STARTS)])
        return Stance(places[np.minimum(gaps_to(places, acting.taken), 2 * BERTH).argmax()], np.nan)
    if acting.mark.start:
        return acting.mark.start
    anchors = [mark.place for each in acting.cast for mark in each.marks if mark.place is not None]
    places = acting.plan.free_places(IDLE_STARTS, acting.rng)
    off = np.abs(np.linalg.norm(places - anchors[0], axis=1) - APART / 2) if anchors else np.hypot(*places.T)
    place = places[(off + APART * (gaps_to(places, acting.taken) < 2 * BERTH)).argmin()]
    name = acting.reel.actor.name
    caller = next((other for other in acting.others if name in other.marks[0].deed.targets), None)
    if caller is None:
        return Stance(place, 0.0)
    # Whoever is waved at or talked to stands in front, or else beside, and faces them.
    ways, here = places - caller.stance.place, caller.stance
    costs = np.abs(np.linalg.norm(ways, axis=1) - ADDRESSED) + APART * (gaps_to(places, acting.taken) < 2 * BERTH)
    best = (costs + np.abs(np.abs(wrapped(heading_along(ways) - here.heading)) - ACROSS)).argmin()
    return Stance(places[best], float(heading_along(-ways[best])))
