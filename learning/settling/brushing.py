"""A walk was recorded on another body and in an empty hall. Here its arms clear these hips, and its limbs this room."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage

from ..arrays import Floats
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_quaternions, from_vectors, to_quaternions
from ..geometry.room import Room
from ..locomotion.feet import planted
from ..locomotion.joining import cut
from .clearing import cleared
from .limbs import ARMS
from .obstacles import Obstacles, apart, bulk_of
from .playing import Draft
from .poses import poses_of

EVERY, ROUNDS = 3, 3  # frames between those that are measured, and how often the arms are
WIDEST = np.radians(14)  # that an arm is spread in one round
CALM = 9  # samples over which it stays spread: a stride, so that it does not flap
BRUSH, AROUND = 0.008, 15  # m of depth that is left alone, and frames on each side of a deeper place that may change
SOLES = 0.13  # m above the lowest of the body, under which what is touched is the floor
ENDS = 8  # frames over which a change fades in and out


def unbrushed(character: Character, motion: Motion, room: Room) -> tuple[Motion, float]:
    """With the same first and last frame; and the greatest depth that is left, in metres."""
    if len(motion) < 2 * ENDS:
        return motion, 0.0
    for _ in range(ROUNDS):
        if not (spreads := _spreads(character, motion)).any():
            break
        rotations = motion.rotations.copy()
        for arm, own in zip(ARMS, spreads.T, strict=True):
            turns = from_vectors(np.outer(own, (0, -arm.outwards, 0)))
            rotations[:, arm.chain[0]] = to_quaternions(turns @ from_quaternions(rotations[:, arm.chain[0]]))
        motion = replace(motion, rotations=rotations)
    obstacles, depth = Obstacles(room), 0.0
    deep = np.repeat(_depths(character, motion, obstacles) > BRUSH, EVERY)[: len(motion)]
    motion = replace(motion, root=motion.root.copy(), rotations=motion.rotations.copy())
    for (span,) in ndimage.find_objects(ndimage.label(ndimage.binary_dilation(deep, iterations=AROUND))[0]):
        piece = cut(motion, span)
        pinned = np.column_stack([planted(piece), np.zeros((len(piece), 2), bool)])
        poses, left = cleared(character, Draft(poses_of(character.skeleton, piece), 0 * piece.root, pinned), obstacles)
        piece, depth = poses.motion(character.skeleton, {}), max(depth, left)
        motion.root[span][1:-1], motion.rotations[span][1:-1] = piece.root[1:-1], piece.rotations[1:-1]
    return motion, depth


def _spreads(character: Character, motion: Motion) -> Floats:
    """(T, 2): radians by which each arm should be further from the body."""
    bulk, (positions, turns) = bulk_of(character), cut(motion, slice(None, None, EVERY)).joints(character.skeleton)
    balls, body, frames = (
        bulk.placed(positions, turns),
        bulk.of("hips", "waist", "chest", "thigh"),
        np.arange(len(motion)),
    )
    spreads = np.zeros((len(motion), 2))
    for number, arm in enumerate(ARMS):
        own = np.flatnonzero(bulk.of("forearm", "hand", side=arm.side))
        depths = -apart(balls, own, np.flatnonzero(body))[0]
        drops = np.linalg.norm(balls.centres[:, own] - positions[:, None, arm.chain[0]], axis=2)
        if depths.max(initial=0) > BRUSH / 4:
            needs = ndimage.maximum_filter1d(((depths + BRUSH) / drops).max(axis=1).clip(0, WIDEST), CALM)
            spreads[:, number] = np.interp(frames, frames[::EVERY], ndimage.gaussian_filter1d(needs, CALM / 5))
    ends = np.minimum(np.minimum(frames, frames[::-1]) / ENDS, 1)[:, None]
    return np.asarray(spreads * ends**2 * (3 - 2 * ends))


def _depths(character: Character, motion: Motion, obstacles: Obstacles) -> Floats:
    """Of every EVERY frames."""
    bulk = bulk_of(character)
    balls = bulk.placed(*cut(motion, slice(None, None, EVERY)).joints(character.skeleton))
    gaps, ways = obstacles.gaps(bulk.probes, balls)
    heights = balls.centres[..., 2] - balls.centres[..., 2].min(axis=1, keepdims=True)
    return np.asarray(-np.where((heights < SOLES) & (ways[..., 2] > 0.7), 0, gaps).min(axis=1))
