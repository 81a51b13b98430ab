"""The small motions of someone at work in a pose: fingers that type, and a hand that writes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from ..arrays import Floats, Ints, cross, unit
from ..body import joints
from ..body.motion import Motion
from ..body.rotations import from_angles, to_angles, to_quaternions
from ..geometry.scenery import UP
from ..locomotion.clip import FPS
from ..locomotion.joining import cut
from ..locomotion.stance import ahead_of, stance_of
from ..manipulation.touching import LIFTED, STROKE
from ..settling.limbs import ARMS, closed
from .company import Player

PAUSING = 5  # frames in which the work stops and starts
LETTER, LOOPS, WORD, WORDS = 0.009, 2.6, 0.03, 0.23  # m and Hz: of the letters' loops, and of the way along the line


def at_work(player: Player, motion: Motion, rng: np.random.Generator) -> Motion:
    """They stop while they look at something else, or gesture."""
    rotations, times = motion.rotations.copy(), np.arange(len(motion)) / FPS
    for pose, first, last in player.reel.spans:
        verbs, working = {action.verb for action in pose.beat.actions}, (times >= first) & (times < last)
        for start, end in [(k.first, k.last) for k in player.looks] + [(g.first, g.last) for g in player.reel.layers]:
            working[max(start, 0) : end] = False
        for splice in player.splices:
            working[splice.first : splice.first + len(splice.motion)] = False
        shares = gaussian_filter1d(minimum_filter1d(1.0 * working, 4 * PAUSING + 1), PAUSING / 2)
        frames = np.flatnonzero(shares > 0)
        if "type" in verbs and len(frames):
            _type(rotations, frames, shares[frames], rng)
        elif "write" in verbs and len(frames):
            _write(player, replace(motion, rotations=rotations), frames, shares[frames])
    return replace(motion, rotations=rotations)


def _type(rotations: Floats, frames: Ints, shares: Floats, rng: np.random.Generator) -> None:
    """Fingers only rise from the keys."""
    for side, sign in zip("lr", (1, -1), strict=True):
        strokes = frames / FPS / STROKE + (side == "l") / 2
        knuckles = np.flatnonzero(joints.named(*joints.FINGERS, side=side))[3::3]
        lifts = rng.uniform(0, 1, (int(strokes[-1]) + 1, len(knuckles)))[strokes.astype(int)] ** 2
        angles = to_angles(rotations[frames[:, None], knuckles])
        angles[..., 1] -= sign * 1.4 * LIFTED * lifts * (shares * np.sin(np.pi * strokes) ** 2)[:, None]
        rotations[frames[:, None], knuckles] = to_quaternions(from_angles(angles))


def _write(player: Player, motion: Motion, frames: Ints, shares: Floats) -> None:
    """On a board if the hand is above the elbow, and else on something level."""
    arm, skeleton = (
        ARMS[joints.SIDES.index("l" if player.reel.actor.beat.left_handed else "r")],
        player.character.skeleton,
    )
    body, phases = cut(motion, frames).joints(skeleton), 2 * np.pi * frames / FPS
    ahead = np.append(ahead_of(stance_of(motion, frames[0]).heading), 0)
    upright = body[0][0, arm.end, 2] > body[0][0, arm.chain[1], 2] + 0.08
    along = LETTER * np.cos(LOOPS * phases) * 0.6 + WORD * np.sin(WORDS * phases)
    steps = np.outer(along, unit(cross(ahead, UP))) + np.outer(
        LETTER * np.sin(LOOPS * phases), UP if upright else ahead
    )
    places = body[0][:, arm.end] + (1.0 if upright else 0.4) * shares[:, None] * steps
    angles = closed(
        skeleton, arm, body, to_angles(motion.rotations[frames[:, None], arm.chain]), places, body[1][:, arm.end]
    )
    motion.rotations[frames[:, None], arm.chain] = to_quaternions(from_angles(angles))
