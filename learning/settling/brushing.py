"""A walk was recorded on another body and in an empty hall. Here its limbs clear this body and this room."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_quaternions, from_vectors, to_quaternions
from ..geometry.room import Room
from ..locomotion.easing import ease
from ..locomotion.feet import planted
from ..locomotion.joining import cut
from .bulk import PRESSED, apart, bulk_of
from .clearing import cleared
from .limbs import ARMS, LEGS, Limb
from .obstacles import Obstacles
from .playing import Draft
from .poses import poses_of

EVERY, ROUNDS = 3, 3  # frames between those that are measured, and how often the arms are
WIDEST, SWERVE = np.radians(14), np.radians(3)  # that an arm is spread in one round, and a swinging leg
CALM = 9  # samples over which it stays spread: a stride, so that it does not flap
BRUSH, AROUND = 0.008, 15  # m of depth that is left alone, and frames on each side of a deeper place that may change
SOLES = 0.13  # m above the lowest of the body, under which what is touched is the floor
ENDS = 8  # frames over which a change fades in


def unbrushed(character: Character, motion: Motion, room: Room) -> tuple[Motion, float]:
    """With the same first frame; and the greatest depth that is left, in metres."""
    if len(motion) < 2 * ENDS:
        return motion, 0.0
    for _ in range(ROUNDS):
        if not (spreads := _spreads(character, motion)).any():
            break
        motion = _spread(motion, ARMS, spreads)
    for _ in range(ROUNDS):
        if not (swerves := _swerves(character, motion)).any():
            break
        motion = _spread(motion, LEGS, swerves)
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


def _spread(motion: Motion, limbs: Sequence[Limb], angles: Floats) -> Motion:
    rotations = motion.rotations.copy()
    for limb, own in zip(limbs, angles.T, strict=True):
        turns = from_vectors(np.outer(own, (0, -limb.outwards, 0)))
        rotations[:, limb.chain[0]] = to_quaternions(turns @ from_quaternions(rotations[:, limb.chain[0]]))
    return replace(motion, rotations=rotations)


def _swerves(character: Character, motion: Motion) -> Floats:
    """(T, 2): radians by which each leg should swing wider of the other, in an arch from footfall to footfall."""
    bulk, (positions, turns) = bulk_of(character), motion.joints(character.skeleton)
    left, right = (bulk.swinging(leg.kinds, leg.side) for leg in LEGS)
    balls = bulk.placed(positions, turns)
    spans = np.array([cdist(centres[left], centres[right]) for centres in balls.centres])
    depths = (balls.radii[:, left, None] + balls.radii[:, None, right] - spans).max(axis=2) - PRESSED
    drops = np.linalg.norm(balls.centres[:, left] - positions[:, None, LEGS[0].chain[0]], axis=2)
    needs, swerves = (depths / drops).max(axis=1) * (depths.max(axis=1) > BRUSH / 2), np.zeros((len(motion), 2))
    for side, aloft in enumerate(~planted(motion).T):
        for (swing,) in ndimage.find_objects(ndimage.label(aloft)[0]):
            arch = np.sin(np.linspace(0, np.pi, swing.stop - swing.start + 2)[1:-1]) ** 2
            swerves[swing, side] = arch * min((needs[swing] / np.maximum(arch, 0.5)).max(), SWERVE)
    return swerves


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
    return np.asarray(spreads * ease(frames / ENDS)[:, None])


def _depths(character: Character, motion: Motion, obstacles: Obstacles) -> Floats:
    """Of every EVERY frames."""
    bulk = bulk_of(character)
    balls = bulk.placed(*cut(motion, slice(None, None, EVERY)).joints(character.skeleton))
    gaps, ways = obstacles.gaps(bulk.probes, balls)
    heights = balls.centres[..., 2] - balls.centres[..., 2].min(axis=1, keepdims=True)
    return np.asarray(-np.where((heights < SOLES) & (ways[..., 2] > 0.7), 0, gaps).min(axis=1))
