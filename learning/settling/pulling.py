"""Drawing a chair out from a table, and stepping in before it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body.motion import Motion
from ..geometry.surfels import sample
from ..geometry.transforms import to_world
from ..locomotion.easing import least_jerk
from ..locomotion.feet import planted
from ..locomotion.joining import cut
from ..locomotion.stance import Stance, ahead_of, heading_along, level
from ..locomotion.stepping import step_to
from .holds import Holds
from .limbs import ARMS
from .playing import BOW, Draft, played
from .poses import Poses, poses_of
from .script import Hold, Move, Script, Shift, Span

REACHING, DRAWING, LETTING_GO = 0.7, 1.0, 0.5  # s
RAIL = 0.04  # m below the top of a chair, within which it is taken hold of
STOOP = np.radians(42)  # at most, for a seat with no back


def drawn_out(holds: Holds, start: Poses, shift: Floats, busy: frozenset[str]) -> Draft:
    """The nearer hand takes the top of the chair and draws it past the hip."""
    seat, skeleton = holds.obstacles.seat.room.things[0], holds.character.skeleton
    points, hips = to_world(seat.transform, sample(seat.part.mesh, 0.02).points), start.hips[0]
    left = ahead_of(start.headings[0] + np.pi / 2)
    arm = ARMS[int((points[:, :2].mean(axis=0) - hips[:2]) @ left < 0)]
    arm = ARMS[1 - ARMS.index(arm)] if busy == {arm.side} else arm
    top = points[points[:, 2] > points[:, 2].max() - RAIL]
    nearest = top[np.linalg.norm(top[:, :2] - hips[:2], axis=1).argmin()]
    grip = nearest + 0.35 * (top.mean(axis=0) - nearest)
    grip[2] = top[np.linalg.norm((top - grip)[:, :2], axis=1).argsort()[:12], 2].max()
    shoulder, script = start.joints(skeleton)[0][0, arm.chain[0]], Script(start)
    draw = Span(REACHING, REACHING + DRAWING)
    for moved, span in ((0 * shift, Span(0, REACHING)), (shift, draw)):
        line = grip + moved - shoulder
        bow = np.clip(3 * (np.linalg.norm(line) - arm.length(skeleton)) + 0.15, 0.05, STOOP)
        angles = start.angles + bow * BOW * (line[:2] @ ahead_of(start.headings[0]) > 0)
        angles[:, 1:4, 1] += arm.outwards * bow / 4
        angles[:, 1:6, 2] += arm.outwards * (0.12 if moved.any() else 0.04)  # chest and eyes follow the chair
        script.shifts.append(Shift(replace(start, angles=angles), span, least_jerk, seat=moved))
    end = Span(draw.end, draw.end + LETTING_GO)
    script.shifts.append(Shift(start, end))
    hold = holds.on_top(arm, grip, float(heading_along((grip + 0.3 * shift - hips)[:2])))
    script.moves += [Move(arm, hold, Span(0, REACHING)), Move(arm, Hold(start.angles[0]), end)]
    return played(holds.character, script, holds.obstacles)


def stepped_in(holds: Holds, start: Motion, front: Stance, floor: float, shift: Floats) -> Draft:
    """Forwards beside the chair, and then sideways into the gap."""
    ahead, here = ahead_of(front.heading), start.root[-1, :2]
    corner, drafts = Stance(here + ahead * ((front.place - here) @ ahead), front.heading), []
    for goal in (corner, front):
        start = cut(step_to(holds.character, start, goal, level(floor)), slice(None))
        pinned = np.column_stack([planted(start), np.zeros((len(start), 2), bool)])
        drafts.append(Draft(poses_of(holds.character.skeleton, start), np.tile(shift, (len(start), 1)), pinned))
    return in_turn(drafts)


def in_turn(drafts: list[Draft]) -> Draft:
    """Each starts with the frame that the one before ends with."""
    columns = [(d.poses.hips, d.poses.headings, d.poses.angles, d.seat, d.pinned) for d in drafts]
    hips, headings, angles, seat, pinned = (
        np.concatenate([each[0], *(later[1:] for later in each[1:])]) for each in zip(*columns, strict=True)
    )
    return Draft(Poses(hips, np.unwrap(headings), angles), seat, pinned)
