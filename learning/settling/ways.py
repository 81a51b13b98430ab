"""The standing places from which a pose can be taken."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..body.character import Character
from ..body.legs import FEET
from ..body.motion import Motion
from ..geometry.rays import cast
from ..geometry.room import FLOOR, Placed, Room
from ..geometry.scenery import UP
from ..geometry.surfels import sample
from ..geometry.transforms import about_z, to_world
from ..locomotion.stance import Stance, ahead_of, level
from ..locomotion.stepping import standing
from .bulk import bulk_of
from .obstacles import Obstacles
from .poses import Poses, key_of, stands

TURNS = np.radians([0, 20, -20, 45, -45, 90, -90])  # of the stance from the pose
ASIDES = (0.0, 0.2, -0.2, 0.45, -0.45, 0.8, -0.8)  # m along the edge of a seat
PACE, FURTHEST = 0.02, 1.7  # m between the places at which a seat is felt for its edge, and how far
DROP, RISE = 0.13, 0.14  # m below and above where the hips rest, past which it is no longer the seat
BEFORE = np.arange(0.08, 0.42, 0.03)  # m from the edge to the stance
ELBOW_ROOM = 0.012  # m round a standing body
ON_THE_FLOOR, SQUAT = 0.12, 0.36  # m: a lower seat is the floor; and leg lengths from the heels to the hips there
PER_TURN, PER_ASIDE, PULLING = 0.33, 1.5, 0.3  # m of scooting that a radian, a metre aside and moving a chair cost
PULLS = np.arange(0.1, 0.8, 0.06)  # m
PORTABLE = 0.85  # m across; with no category, a seat is never moved
MOVABLE = ("chair", "stool")
BESIDE = np.array([0.17, 0.23, 0.3])  # m from the side of a chair to whoever pulls it
TOWARDS = np.radians(25)  # by which they turn to it
STEP_UP = 0.12  # m above the room's floor, of anything that can be stood on
STOOPED, UNBORNE = 0.7, 0.22  # leg lengths from the floor to hips that do not squat; and m to what they do not sit on
MOST = 6


@dataclass(frozen=True, eq=False)
class Pull:
    """A chair is drawn back before it is sat on."""

    name: str
    shift: Floats  # (3,)
    front: Stance  # before the chair, once it is out


@dataclass(frozen=True, eq=False)
class Way:
    stance: Stance
    cost: float = 0.0  # about the metres that are covered sitting
    edge: Floats | None = None  # (3,): where the seat is got onto, when it is in its place. None for a standing pose
    pull: Pull | None = None


def ways_into(character: Character, pose: Motion, room: Room) -> list[Way]:
    """Best first. There is none if the pose is so hemmed in that no one could stand near it."""
    key, obstacles = key_of(character.skeleton, pose), Obstacles(room)
    on_foot = stands(character.skeleton, key) or _stoops(character, key, obstacles)
    ways = (_on_foot if on_foot else _seated)(character, key, obstacles)
    return sorted(ways, key=lambda way: way.cost)[:MOST]


def floor_at(obstacles: Obstacles, places: Floats) -> Floats:
    """(N,): the height of the floor, or of a rug on it. The foot of a table is too narrow to count."""
    around = places[:, None] + 0.13 * ahead_of(np.arange(5) * 2 * np.pi / 5)
    heights = obstacles.heights(around.reshape(-1, 2), obstacles.room.floor + STEP_UP)
    middle: Floats = np.sort(heights.reshape(len(places), -1), axis=1)[:, 1]
    return middle


def _roomy(
    character: Character, obstacles: Obstacles, places: Floats, headings: Floats, shifts: Floats | None = None
) -> Bools:
    """(N,): whether someone could stand there."""
    bulk = bulk_of(character)
    balls = bulk.placed(*standing(character, Stance(np.zeros(2), 0.0), level()).joints(character.skeleton))
    feet = np.column_stack([places, floor_at(obstacles, places)])
    centres = balls.centres[0].copy()
    centres[:, 2] = np.maximum(centres[:, 2], balls.radii[0] + 3 * ELBOW_ROOM)  # the floor is no obstacle
    moved = balls._replace(
        centres=centres @ about_z(headings).swapaxes(1, 2) + feet[:, None], radii=np.repeat(balls.radii, len(feet), 0)
    )
    rigid = replace(bulk.probes, regions=np.full_like(bulk.probes.regions, bulk.probes.regions[bulk.of("hand")][0]))
    clear: Bools = obstacles.gaps(rigid, moved, shifts)[0].min(axis=1) > ELBOW_ROOM
    return clear


def _stoops(character: Character, key: Poses, obstacles: Obstacles) -> bool:
    """The knees are bent, as over a low table, but the hips are high and nothing bears them."""
    hips = key.hips[0]
    around = hips[:2] + np.vstack([np.zeros(2), 0.08 * ahead_of(np.arange(6) * np.pi / 3)])
    high = hips[2] - obstacles.room.floor > STOOPED * character.skeleton.leg_length
    return bool(high and hips[2] - obstacles.heights(around, hips[2]).max() > UNBORNE)


def _on_foot(character: Character, key: Poses, obstacles: Obstacles) -> list[Way]:
    """Over the feet, or as near as there is room."""
    heading, feet = float(key.headings[0]), key.joints(character.skeleton)[0][0, FEET, :2].mean(axis=0)
    rings = np.array([0.06, 0.14, 0.26, 0.45])[:, None, None] * ahead_of(heading + np.arange(8) * np.pi / 4)
    offsets = np.vstack([np.zeros(2), *rings])
    free = np.flatnonzero(_roomy(character, obstacles, feet + offsets, np.full(len(offsets), heading)))
    return [Way(Stance(feet + offsets[n], heading), float(np.linalg.norm(offsets[n]))) for n in free]


def _seated(character: Character, key: Poses, obstacles: Obstacles) -> list[Way]:
    hips, facing = key.hips[0], float(key.headings[0])
    around = hips[:2] + np.vstack([np.zeros(2), *(r * ahead_of(np.arange(6) * np.pi / 3) for r in (0.04, 0.08))])
    height, ways = float(np.percentile(obstacles.heights(around, hips[2]), 75)), list[Way]()
    seat = obstacles.fixed.room.things[under] if (under := _under(obstacles, hips)) >= 0 else None
    # The edge of a seat that is an object of its own is not to be confused with the table over it.
    own = Obstacles(replace(obstacles.room, things=(seat,))) if seat and not seat.part.scanned else obstacles
    for aside in ASIDES:
        for turn in TURNS:
            heading, cost = facing + turn, PER_TURN * abs(turn) + PER_ASIDE * abs(aside)
            if len(ways) >= MOST // 2 and cost > min(way.cost for way in ways) + PULLING:
                continue
            if (edge := _edge(character, own, hips, height, heading, aside)) is None:
                continue
            places = edge[:2] + np.outer(BEFORE, ahead_of(heading))
            cost += float(np.linalg.norm(edge[:2] - hips[:2])) + _askew(obstacles, edge, heading, hips[2])
            if (free := _roomy(character, obstacles, places, np.full(len(places), heading))).any():
                ways.append(Way(Stance(places[free.argmax()], heading), cost + 2 * BEFORE[free.argmax()], edge))
            elif not turn and not aside:
                ways += _pulled(character, obstacles, hips, Way(Stance(places[0], heading), cost + PULLING, edge))
    return ways


def _edge(
    character: Character, obstacles: Obstacles, hips: Floats, height: float, heading: float, aside: float
) -> Floats | None:
    """(3,): where the seat ends, going this way from the hips. None if an armrest or a gap comes first."""
    ahead, left, length = ahead_of(heading), ahead_of(heading + np.pi / 2), character.skeleton.leg_length
    if height - obstacles.room.floor < ON_THE_FLOOR:
        return np.append(hips[:2] + aside * left + (SQUAT * length - BEFORE[0]) * ahead, height)
    across = np.linspace(0, aside, int(abs(aside) / PACE), endpoint=False)
    path = hips[:2] + np.vstack([np.outer(across, left), aside * left + np.outer(np.arange(0, FURTHEST, PACE), ahead)])
    lanes = path + np.multiply.outer([-0.03, 0, 0.03], left)[:, None]  # so as not to fall between slats
    heights = obstacles.heights(lanes.reshape(-1, 2), hips[2] + RISE).reshape(3, -1).max(axis=0)
    off = np.convolve(heights < height - DROP, np.ones(3), "valid") == 3
    if not off.any() or (last := int(off.argmax()) - 1) < len(across):
        return None
    lines = np.diff(corners := path[[0, len(across), last + 1]], axis=0)
    for start, line in zip(corners, lines, strict=False):
        if (reach := float(np.linalg.norm(line))) > PACE:
            beside = start + np.outer([-0.08, 0, 0.08], (line[1], -line[0])) / reach
            origins = np.vstack([np.column_stack([beside, np.full(3, height + up)]) for up in (RISE, RISE + 0.05)])
            hits = cast(obstacles.fixed, origins, np.tile(np.append(line / reach, 0), (6, 1)), reach)
            if (np.isfinite(hits.distance) & (hits.thing == _under(obstacles, hips))).any():
                return None
    return np.append(path[last], heights[max(last - 5, 0) : last + 1].max())


def _askew(obstacles: Obstacles, edge: Floats, heading: float, top: float) -> float:
    """The cost of an edge that is met aslant, which would leave one knee over the seat."""
    knees = edge[:2] + 0.07 * ahead_of(heading) + np.outer([-0.2, 0.2], ahead_of(heading + np.pi / 2))
    over = np.abs(obstacles.heights(knees, top) - edge[2]) < DROP
    return PULLING * float(over[0] != over[1])


def _under(obstacles: Obstacles, hips: Floats) -> int:
    """What is sat on, among the fixed things."""
    return int(obstacles.fixed.touch(hips[None] - 0.06 * UP, 0.2).thing[0])


def _movable(obstacles: Obstacles, hips: Floats) -> Placed | None:
    if (number := _under(obstacles, hips)) < 0:
        return None
    seat = obstacles.fixed.room.things[number]
    light = seat.part.category in MOVABLE and np.ptp(seat.part.mesh.bounds, axis=0)[:2].max() < PORTABLE
    laden = any(thing.support == seat.part.name for thing in obstacles.room.things)
    return seat if light and not laden and not seat.part.scanned and seat.support == FLOOR else None


def _pulled(character: Character, fixed: Obstacles, hips: Floats, way: Way) -> Iterator[Way]:
    """From either side, if the chair can go back far enough to stand before it."""
    if (seat := _movable(fixed, hips)) is None:
        return
    obstacles, heading = Obstacles(fixed.room, seat.part.name), way.stance.heading
    ahead, left = ahead_of(heading), ahead_of(heading + np.pi / 2)
    points = to_world(seat.transform, sample(seat.part.mesh, 0.05).points)
    shifts = np.outer(PULLS, np.append(-ahead, 0))
    front = hips[:2] + ahead * (((points[:, :2] - hips[:2]) @ ahead).max() + 0.13)
    free = _roomy(character, obstacles, front + shifts[:, :2], np.full(len(PULLS), heading), shifts)
    if not free[:-1].any():
        return
    shift = shifts[free.argmax() + 1]
    high = points[points[:, 2] > obstacles.room.floor + STEP_UP]
    swept = (high + np.multiply.outer(np.linspace(0.2, 1, 5), shift)[:, None]).reshape(-1, 3)
    if obstacles.fixed.touch(swept, 0.03).distance.min() < 0.004:
        return
    pull, across = Pull(seat.part.name, shift, Stance(front + shift[:2], heading)), (points[:, :2] - hips[:2]) @ left
    back = hips[:2] + ahead * ((points[:, :2] - hips[:2]) @ ahead).min() + 0.35 * shift[:2]
    for side in (1, -1):
        places = back + np.outer(side * ((side * across).max() + BESIDE), left)
        facing = np.full(len(places), heading - side * TOWARDS)
        corners = places + ahead * ((pull.front.place - back) @ ahead)
        free = _roomy(character, obstacles, places, facing)
        for stop, headings in ((places, facing), (corners, 0 * facing + heading)):
            free &= _roomy(character, obstacles, stop, headings, np.tile(shift, (len(places), 1)))
        if free.any():
            yield replace(way, stance=Stance(places[free.argmax()], float(facing[0])), pull=pull)
