"""From standing into a pose, and out of it again."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..geometry.room import Room
from ..geometry.transforms import to_local, wrapped
from ..locomotion.feet import CONTACTS
from ..locomotion.joining import cut
from ..take import Track
from .bulk import bulk_of
from .changing import changed
from .clearing import cleared
from .figures import Manner, manner
from .holds import Holds
from .limbs import ARMS, LEGS
from .obstacles import Obstacles, carried
from .playing import Draft, played
from .poses import Poses, key_of, lies, stands
from .pulling import drawn_out, in_turn, stepped_in
from .script import Script, Shift, Span
from .sitting import Sitting, finish
from .ways import DROP, Way, floor_at

ON_THE_FLOOR = 0.02  # m from a sole that bears on it
IN_HAND = 0.14  # m from a wrist to what the hand holds
HANDS = joints.named("hand", *joints.FINGERS)
THREADED, GRAZE = 0.019, 3  # m of depth that a hand's bone through something counts as, and frames of it that do not
SWAY = 0.3  # of the way to the foot that stays, by which the hips go over it while the other steps


@dataclass(frozen=True, eq=False)
class Passage:
    motion: Motion  # from the first frame to the last, both included
    tracks: tuple[Track, ...] = ()  # of a chair, which ends where it began
    depth: float = 0.0  # m: the deepest that the body is left in anything, beyond what cushions give


def settle(character: Character, standing: Motion, way: Way, pose: Motion, room: Room) -> Passage:
    """From the last frame of `standing`, at the way's stance, to exactly the pose."""
    return _passage(character, cut(standing, slice(-1, None)), way, pose, room, manner(rising=False))


def rise(character: Character, pose: Motion, way: Way, standing: Motion, room: Room) -> Passage:
    """From exactly the pose to one frame at the way's stance. It is planned backwards, with the figures of rising."""
    return _reversed(_passage(character, standing, way, pose, room, manner(rising=True)))


def _reversed(down: Passage) -> Passage:
    tracks = tuple(replace(track, transforms=track.transforms[::-1]) for track in down.tracks)
    return Passage(cut(down.motion, slice(None, None, -1)), tracks, down.depth)


def change(character: Character, pose: Motion, other: Motion, room: Room) -> Passage | None:
    """From one pose to another without getting up. None unless both are on one seat."""
    skeleton, obstacles = character.skeleton, Obstacles(room)
    start, goal = key_of(skeleton, pose), key_of(skeleton, other)
    under = obstacles.heights(np.linspace(start.hips[0, :2], goal.hips[0, :2], 12), start.hips[0, 2] + 0.05)
    if stands(skeleton, start) or stands(skeleton, goal) or np.ptp(under) > DROP:
        return None
    if lies(skeleton, start) and not lies(skeleton, goal):
        down = change(character, other, pose, room)
        return down and _reversed(down)
    script, holds = Script(start), Holds(character, obstacles)
    changed(Sitting(holds, script, goal, manner(rising=False), _busy(character, goal, room)))
    return _finished(character, [played(character, script, obstacles)], obstacles, (pose, other), room.floor)


def _passage(character: Character, standing: Motion, way: Way, pose: Motion, room: Room, how: Manner) -> Passage:
    """Fingers can pass through a thin armrest as they reach for it. The hands then go to the thighs instead."""
    passage = _tried(character, standing, way, pose, room, how, presses=True)
    if passage.depth < THREADED or way.edge is None:
        return passage
    return min(passage, _tried(character, standing, way, pose, room, how, presses=False), key=lambda each: each.depth)


def _tried(
    character: Character, standing: Motion, way: Way, pose: Motion, room: Room, how: Manner, presses: bool
) -> Passage:
    skeleton, obstacles = character.skeleton, Obstacles(room, way.pull.name if way.pull else None)
    start, goal = key_of(skeleton, standing), key_of(skeleton, pose)
    holds, busy = Holds(character, obstacles, presses), _busy(character, goal, room)
    floor, drafts, script = float(floor_at(obstacles, way.stance.place[None])[0]), [], Script(start)
    if way.pull:
        drafts = [drawn_out(holds, start, way.pull.shift, busy)]
        drafts.append(stepped_in(holds, standing, way.pull.front, floor, way.pull.shift))
        script = Script(drafts[-1].poses.at([-1]), way.pull.shift)
    if way.edge is None:
        _on_foot(script, holds, goal, busy)
    else:
        Sitting(holds, script, goal, how, busy).written(way.edge)
    return _finished(character, [*drafts, played(character, script, obstacles)], obstacles, (standing, pose), floor)


def _finished(
    character: Character, drafts: list[Draft], obstacles: Obstacles, ends: tuple[Motion, Motion], floor: float
) -> Passage:
    draft = in_turn(drafts)
    poses, depth = cleared(character, draft, obstacles)
    through = obstacles.threaded(poses.joints(character.skeleton)[0], HANDS, draft.seat)
    if through.sum() > GRAZE and not through[[0, -1]].any():
        depth = max(depth, THREADED)
    motion = poses.motion(character.skeleton, _contacts(character, poses, draft, floor))
    for frame, end in zip((0, -1), ends, strict=True):
        motion.root[frame], motion.rotations[frame] = end.root[-1], end.rotations[-1]
    return Passage(motion, _tracks(obstacles, draft), depth)


def _on_foot(script: Script, holds: Holds, goal: Poses, busy: frozenset[str]) -> None:
    """A step with each foot, and the weight over the other."""
    start = script.start
    goal = replace(goal, headings=start.headings + wrapped(goal.headings - start.headings))
    finish(script, holds, goal, Span(0.2, 1.2), busy)
    first, second = (move for move in script.moves if move.limb in LEGS)
    for move, foot in ((first, holds.as_in(start, second.limb)), (second, first.hold)):
        key = (start if move is first else goal).at([0])
        key.hips[0, :2] += SWAY * (np.asarray(foot.place) - key.hips[0])[:2]
        script.shifts.append(Shift(key, move.span.part(-0.45, 0.55)))
    script.shifts.append(Shift(goal, second.span.part(0.4, 1.8)))


def _busy(character: Character, goal: Poses, room: Room) -> frozenset[str]:
    """The sides whose hands hold something in the pose."""
    wrists, sides = goal.joints(character.skeleton)[0][0, [arm.end for arm in ARMS]], set()
    for thing in carried(room):
        local = to_local(thing.transform, wrists)
        gaps = np.linalg.norm(local - local.clip(*thing.part.mesh.bounds), axis=1)
        sides |= {arm.side for arm, gap in zip(ARMS, gaps, strict=True) if gap < IN_HAND}
    return frozenset(sides)


def _contacts(character: Character, poses: Poses, draft: Draft, floor: float) -> dict[str, Bools]:
    bulk = bulk_of(character)
    balls = bulk.placed(*poses.joints(character.skeleton))
    heights = balls.centres[..., 2] - balls.radii - floor
    low = [heights[:, bulk.of("heel", "toes", side=leg.side)].min(axis=1) < ON_THE_FLOOR for leg in LEGS]
    return {name: low[number] & draft.pinned[:, number] for number, name in enumerate(CONTACTS)}


def _tracks(obstacles: Obstacles, draft: Draft) -> tuple[Track, ...]:
    if obstacles.moving is None:
        return ()
    transforms = np.tile(obstacles.seat.room.things[0].transform, (len(draft.seat), 1, 1))
    transforms[:, :3, 3] += draft.seat
    return (Track(obstacles.moving, transforms),)
