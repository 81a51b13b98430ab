"""Going: in and out, to a thing or a person, and the steps and turns that other beats need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..errors import PiGraphError
from ..geometry.transforms import wrapped
from ..language.itinerary import Deed
from ..locomotion.behaviours import WALK
from ..locomotion.clip import FPS
from ..locomotion.fairing import lengths_along
from ..locomotion.floor_plan import FloorPlan
from ..locomotion.joining import cut
from ..locomotion.routes import route
from ..locomotion.stance import Stance, ahead_of, heading_along, stance_of
from ..locomotion.stepping import step_to
from ..settling.ways import ways_into
from ..story.blocking import STANDING, Mark, roams
from ..take import Performance
from .company import Company, Player, Rest, Timing
from .holds import FREE, LOWERING
from .places import ELBOW_ROOM

THERE = 0.1, np.radians(14)  # m and radians from a stance, within which no step is taken
BRISK = 1.12  # times the usual pace, which is that of someone with time to spare
SHIN = 0.1  # m that a leg needs before and behind it
SHOULDER, SIDLE = 0.15, 0.45  # m to the side at which a thing is before a shoulder; and of steps along a table
RISEN = 0.03  # m under their standing height, from which hips are up
ERECT = np.cos(np.radians(20))  # the downward share of thighs that are up: a child's hips are as high on a chair
ARM_ROOM = 0.45  # m that a bystander leaves to someone who reaches
STRIDING = 0.75  # m before the end of a walk at which it is drawn: there, and still in stride
TIGHT = 0.08  # m beyond the arms, that someone needs to turn round
NEARBY = np.multiply.outer([0, 0.08, 0.16, 0.26, 0.4], ahead_of(np.arange(16) * np.pi / 8)).reshape(-1, 2)  # m
TALKING, DRAWS = 1.6, 250  # m between people who have nothing to do but talk; and the places that are tried
BEHIND = 1.2  # m that each radian round to the back of someone who sits counts as
OWN_WAY, DOORWAY = 0.9, 0.8  # m that idle people leave round what is still to be used, and round the way in


def go(company: Company, player: Player, goals: Sequence[Stance], gait: str = "", pace: float = 1.0) -> None:
    """To the first that has a way to it. Whoever stands there makes room."""
    here, pinned = player.reel.stance, company.pinned.get(company.beat.id)
    goals = [pinned, *goals] if pinned and company.beat.actor == player.name and _among(pinned, goals) else goals
    gap, turn = np.linalg.norm(goals[0].place - here.place), np.nan_to_num(wrapped(goals[0].heading - here.heading))
    if gap < THERE[0] and abs(turn) < THERE[1] and not player.reel.pose:
        return
    step_out(company, player)
    travel(company, player, Mark(Deed(gait or WALK, pace=pace), goals=tuple(goals)))


def _among(pinned: Stance, goals: Sequence[Stance]) -> bool:
    """Whether it still serves: the thing may have been moved since."""
    return any(np.linalg.norm(goal.place - pinned.place) < TALKING for goal in goals)


def travel(company: Company, player: Player, mark: Mark) -> None:
    """Whoever stands at its end makes room. So does anyone on the way, if there is no way round them."""
    place = mark.place
    assert place is not None
    mark = replace(mark, deed=replace(mark.deed, pace=BRISK * mark.deed.pace))
    if player.rest:
        step_out(company, player)
    if any(not other.reel.pose for other in company.others(player)):
        seats = (_round_the_seat(company, player, pose) for pose in (player.reel.pose, mark.pose))
        _make_way(company, player, np.vstack([*seats, place]))
    try:
        company.play(player, mark)
    except PiGraphError:
        company.until(max((other.now for other in company.others(player)), default=0), player)
        plan, here = company.plan(player), player.reel.stance
        goal = company.acting(player, mark).goals(here.place)[0]
        _make_way(company, player, route(plan, here, goal, 1.0, company.rng("way")))
        company.play(player, mark)


def _round_the_seat(company: Company, player: Player, pose: Performance | None) -> Floats:
    """(N, 2): its feet, and each place from which it is got into or left. None, if it is taken anywhere."""
    if pose is None or roams(pose):
        return np.zeros((0, 2))
    feet = pose.motion.joints(player.character.skeleton)[0][0, joints.named("foot"), :2].mean(axis=0)
    return np.array([feet, *(way.stance.place for way in ways_into(player.character, pose.motion, company.obstacles))])


def clear_the_reach(company: Company, player: Player, points: Floats) -> None:
    """Whoever stands between them and what they are about to bend for (N, 3) steps aside."""
    way = np.linspace(player.reel.stance.place, points[:, :2], 6).reshape(-1, 2)
    _make_way(company, player, way, ARM_ROOM)


def _make_way(company: Company, player: Player, way: Floats, berth: float = ELBOW_ROOM) -> None:
    """For places (N, 2)."""
    for other in (other for other in company.others(player) if not other.reel.pose):
        if np.linalg.norm(other.reel.stance.place - way, axis=1).min(initial=np.inf) < berth:
            company.imply(f"{other.name} makes way")
            company.until(player.now - round(FPS / 2), other)
            step_out(company, other)
            company.play(other, Mark(Deed(WALK), goals=tuple(spots(company, other, way[-1], clear_of=way))))
            company.until(other.now - round(FPS), player)


def stand_up(company: Company, player: Player) -> None:
    """From a table they get no further than their feet, until they go somewhere."""
    reel, count = player.reel, len(player.reel.tracks)
    if reel.pose:
        for held in (each for each in player.held if player.hold(each.side).anchor == FREE):
            player.move(player.fitting.carrying(held), player.now, LOWERING)
        if not player.upright and any(not other.reel.pose for other in company.others(player)):
            _make_way(company, player, _round_the_seat(company, player, reel.pose))
        company.play(player, Mark(Deed(actions=(STANDING,))))
    if len(reel.tracks) == count:
        return
    (first, chair), piece = reel.tracks[-1], reel.pieces[-1]
    thighs = piece.joints(player.character.skeleton)[1][:, joints.named("thigh"), 2, 2].min(axis=1)
    risen = int(((piece.root[:, 2] > piece.root[-1, 2] - RISEN) & (thighs >= min(ERECT, thighs[-1]))).argmax())
    moving = np.abs(np.diff(piece.root[risen:], axis=0)).max(axis=1) * FPS
    risen += int(moving[: round(FPS / 2)].argmin())
    own = len(chair.transforms) - len(piece) + risen
    player.rest = Rest(cut(piece, slice(risen, None)), replace(chair, transforms=chair.transforms[own:]))
    reel.pieces[-1], reel.tracks[-1] = (
        cut(piece, slice(risen + 1)),
        (first, replace(chair, transforms=chair.transforms[: own + 1])),
    )
    company.shift(chair.name, chair.transforms[own])


def step_out(company: Company, player: Player) -> None:
    """Onto the open floor."""
    stand_up(company, player)
    if player.rest and not any(other.rest for other in company.others(player)):
        _make_way(company, player, player.rest.motion.root[::5, :2], ARM_ROOM)
    reel, rest, player.rest = player.reel, player.rest, None
    if rest:
        start = stance_of(rest.motion, 0)
        turn, gap = wrapped(start.heading - reel.stance.heading), np.linalg.norm(start.place - reel.stance.place)
        if abs(turn) > THERE[1] / 4 or gap > THERE[0] / 4:
            reel.add(step_to(player.character, reel.last, start, company.plan(player).ground), on_foot=True)
        reel.add(rest.motion)
        reel.tracks.append((len(reel) - len(rest.motion), rest.chair))
        company.shift(rest.chair.name, rest.chair.transforms[-1])


def sidle(company: Company, player: Player, point: Floats) -> None:
    """Someone who stands between their chair and the table steps along it towards a thing, as far as there is room."""
    here, plan = player.reel.stance, company.plan(player)
    left = ahead_of(here.heading + np.pi / 2)
    aside = float((point[:2] - here.place) @ left)
    line = here.place + np.outer(np.linspace(0, np.sign(aside) * np.clip(abs(aside) - SHOULDER, 0, SIDLE), 10), left)
    gaps = np.minimum(plan.grid.read(plan.low, line), plan.grid.read(plan.high, line))
    place = line[np.logical_and.accumulate(gaps >= min(gaps[0], SHIN))][-1]
    if np.linalg.norm(place - here.place) > THERE[0]:
        player.reel.add(
            step_to(player.character, player.reel.last, Stance(place, here.heading), plan.ground), on_foot=True
        )


def face(company: Company, player: Player, point: Floats, most: float) -> None:
    """If the point is more than so far to the side."""
    if abs(player.bearing(point)) > most:
        if player.rest:
            step_out(company, player)
        stand_up(company, player)
        place = _room_to_turn(company, player)
        _step(company, player, Stance(place, float(heading_along(point[:2] - place))))


def turn(company: Company, player: Player, angle: float) -> None:
    step_out(company, player)
    _step(company, player, Stance(_room_to_turn(company, player), player.reel.stance.heading + angle))


def _step(company: Company, player: Player, goal: Stance) -> None:
    company.play(player, Mark(Deed(WALK), goals=(goal,)))


def _room_to_turn(company: Company, player: Player) -> Floats:
    """Where they stand, or the nearest place at which neither hands nor heels would meet anything."""
    here, plan = player.reel.stance.place, company.acting(player, Mark(Deed())).plan
    lines = here + np.multiply.outer(np.linspace(0, 1, 5), NEARBY)
    gaps = np.minimum(plan.grid.read(plan.low, lines), plan.grid.read(plan.high, lines))
    people = np.linalg.norm(lines[-1, :, None] - company.taken(player), axis=2).min(axis=1, initial=np.inf)
    gains = np.minimum(gaps[-1], plan.girth.arms + TIGHT) + np.minimum(people, ELBOW_ROOM) - np.hypot(*NEARBY.T) / 4
    return np.asarray(lines[-1, np.where(gaps.min(axis=0) > gaps[0] - plan.grid.cell, gains, -np.inf).argmax()])


def spots(
    company: Company, player: Player, near: Floats | None = None, apart: float = TALKING, clear_of: Floats | None = None
) -> list[Stance]:
    """Free places to be: so far from a point or else from the others, and facing that. The best first."""
    plan, inside, taken = company.plan(player), company.setting.entrance.inside, company.taken(player)
    floor = plan.free_places(DRAWS, company.rng(f"spots {player.name}"), inside.place)
    floor = _indoors(company, plan, floor)
    middle = near if near is not None else taken.mean(axis=0) if len(taken) else None
    aim = np.median(floor, axis=0) if middle is None else middle[:2]
    costs = np.abs(np.linalg.norm(floor - aim, axis=1) - apart * (middle is not None))
    needed = [mark.place for beat in company.coming if (mark := company.poses.get(beat.id)) and mark.place is not None]
    needed += [company.items[beat.object].middle[:2] for beat in company.coming if beat.object in company.items]
    needed += [] if clear_of is None else list(clear_of)
    for places, berth in ((taken, 1.2), (np.reshape(needed, (-1, 2)), OWN_WAY), (inside.place[None], DOORWAY)):
        costs += 4 * (berth - np.linalg.norm(floor[:, None] - places, axis=2).min(axis=1, initial=np.inf)).clip(0)
    for seat in (other.reel.stance for other in company.others(player) if other.reel.pieces and not other.upright):
        costs += BEHIND * (np.abs(wrapped(heading_along(floor - seat.place) - seat.heading)) - np.pi / 3).clip(0)
    if player.reel.pieces:
        enters = bool(player.crossings) and player.crossings[-1] == player.now
        costs += 0.7 * np.linalg.norm(floor - (inside if enters else player.reel.stance).place, axis=1)
    best = floor[np.argsort(costs)[:3]]
    return [Stance(each, inside.heading if middle is None else float(heading_along(aim - each))) for each in best]


def _indoors(company: Company, plan: FloorPlan, places: Floats) -> Floats:
    """Those that are seen from just inside the door, and are not behind it; or all, if none is."""
    inside = company.setting.entrance.inside
    lines = inside.place + np.multiply.outer(np.linspace(0, 1, 80), places - inside.place)
    seen = plan.grid.read(plan.high, lines).min(axis=0) > plan.grid.cell
    own = seen & ((places - inside.place) @ ahead_of(inside.heading) > -DOORWAY / 2)
    return places[own] if own.any() else places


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
    step_out(company, player)
    first = player.now
    go(company, player, [Stance(wing.place, np.nan)], gait, pace)
    player.present = False
    player.crossings.append(player.now)
    height = max(at_the_door(company, player, first), min(first + round(0.8 * FPS), player.now))
    return Timing(first, height, min(height + round(1.2 * FPS), player.now))
