"""Going: in and out, to a thing or a person, and the steps and turns that other beats need."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from ..geometry.transforms import wrapped
from ..language.itinerary import Deed, Shift
from ..locomotion.behaviours import WALK
from ..locomotion.clip import FPS
from ..locomotion.fairing import lengths_along
from ..locomotion.stance import Stance, heading_along
from ..story.blocking import STANDING, Mark
from .company import Company, Player, Timing
from .places import ELBOW_ROOM

THERE = 0.1, np.radians(14)  # m and radians from a stance, within which no step is taken
STRIDING = 0.75  # m before the end of a walk at which it is drawn: there, and still in stride
TIGHT = 0.14  # m that someone steps back to turn away from a table
TALKING, DRAWS = 1.6, 250  # m between people who have nothing to do but talk; and the places that are tried
OWN_WAY, DOORWAY = 0.9, 0.8  # m that idle people leave round what is still to be used, and round the way in


def go(company: Company, player: Player, goals: Sequence[Stance], gait: str = "", pace: float = 1.0) -> None:
    """To the first that has a way to it. Whoever stands there makes room."""
    here, pinned = player.reel.stance, company.pinned.get(company.beat.id)
    goals = [pinned, *goals] if pinned and company.beat.actor == player.name and _among(pinned, goals) else goals
    gap, turn = np.linalg.norm(goals[0].place - here.place), np.nan_to_num(wrapped(goals[0].heading - here.heading))
    if gap < THERE[0] and abs(turn) < THERE[1] and not player.reel.pose:
        return
    make_way(company, player, goals[0].place)
    company.play(player, Mark(Deed(gait or WALK, pace=pace), goals=tuple(goals)))


def _among(pinned: Stance, goals: Sequence[Stance]) -> bool:
    """Whether it still serves: the thing may have been moved since."""
    return any(np.linalg.norm(goal.place - pinned.place) < TALKING for goal in goals)


def make_way(company: Company, player: Player, place: Floats) -> None:
    for other in company.others(player):
        if not other.reel.pose and np.linalg.norm(other.reel.stance.place - place) < ELBOW_ROOM:
            company.imply(f"{other.name} makes way")
            company.until(player.now - round(FPS / 2), other)
            company.play(other, Mark(Deed(WALK), goals=tuple(spots(company, other, place))))


def stand_up(company: Company, player: Player) -> None:
    if player.reel.pose:
        company.play(player, Mark(Deed(actions=(STANDING,))))


def face(company: Company, player: Player, point: Floats, most: float) -> None:
    """They turn on the spot, if the point is more than so far to the side."""
    if abs(player.bearing(point)) > most:
        stand_up(company, player)
        plan = company.plan(player)
        back = TIGHT * float(plan.clearance(player.reel.stance.place) < plan.comfortable)
        company.play(player, Mark(Deed(WALK, by=Shift(-back, 0.0, player.bearing(point)))))


def spots(company: Company, player: Player, near: Floats | None = None, apart: float = TALKING) -> list[Stance]:
    """Free places to be: so far from a point or else from the others, and facing that. The best first."""
    plan, inside, taken = company.plan(player), company.setting.entrance.inside, company.taken(player)
    floor = plan.free_places(DRAWS, company.rng(f"spots {player.name}"), inside.place)
    floor = floor[_indoors(company, floor)]
    middle = near if near is not None else taken.mean(axis=0) if len(taken) else None
    aim = np.median(floor, axis=0) if middle is None else middle[:2]
    costs = np.abs(np.linalg.norm(floor - aim, axis=1) - apart * (middle is not None))
    needed = [mark.place for beat in company.coming if (mark := company.poses.get(beat.id)) and mark.place is not None]
    needed += [company.items[beat.object].middle[:2] for beat in company.coming if beat.object in company.items]
    for places, berth in ((taken, 1.2), (np.reshape(needed, (-1, 2)), OWN_WAY), (inside.place[None], DOORWAY)):
        costs += 4 * (berth - np.linalg.norm(floor[:, None] - places, axis=2).min(axis=1, initial=np.inf)).clip(0)
    if player.reel.pieces:
        costs += 0.7 * np.linalg.norm(floor - player.reel.stance.place, axis=1)
    best = floor[np.argsort(costs)[:3]]
    return [Stance(each, inside.heading if middle is None else float(heading_along(aim - each))) for each in best]


def _indoors(company: Company, places: Floats) -> Floats:
    """The indices of those that are not in the wings."""
    entrance = company.setting.entrance
    wings = np.array([wing.place for wing in entrance.wings])
    if not entrance.screened:
        return np.arange(len(places))
    inwards = np.array([np.sin(entrance.inside.heading), -np.cos(entrance.inside.heading)])
    depth = ((entrance.inside.place - wings) @ inwards).min()
    own = np.flatnonzero((places - entrance.inside.place) @ inwards > -depth / 3)
    return own if len(own) else np.arange(len(places))


def walked(player: Player, first: int) -> Timing:
    """Of what they have walked since that frame."""
    left = (lengths := lengths_along(player.reel.places(first)))[-1] - lengths
    return Timing(first, first + int((left >= min(STRIDING, left[0] / 2)).sum()) - 1, player.now)


def at_the_door(company: Company, player: Player, first: int) -> int:
    """The frame since that one at which they are just inside the room."""
    return first + int(
        np.linalg.norm(player.reel.places(first) - company.setting.entrance.inside.place, axis=1).argmin()
    )


def leave(company: Company, player: Player, wing: Stance, gait: str, pace: float) -> Timing:
    if not player.present:
        raise PiGraphError(f"{player.name} is not in the room.")
    stand_up(company, player)
    first = player.now
    go(company, player, [Stance(wing.place, np.nan)], gait, pace)
    player.present = False
    player.crossings.append(player.now)
    height = max(at_the_door(company, player, first), min(first + round(0.8 * FPS), player.now))
    return Timing(first, height, min(height + round(1.2 * FPS), player.now))
