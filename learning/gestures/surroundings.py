"""What a gesturing arm must keep out of: the rest of the body, and the room."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, dot, unit
from ..body import regions
from ..body.probes import Balls
from ..geometry.room import Room
from ..locomotion.joining import cut
from ..settling.bulk import PRESSED, apart, bulk_of
from ..settling.obstacles import Obstacles
from .places import Body, arm_length, outwards

RATE = 13  # samples a second
HAND, LONG = 0.09, 0.36  # arm lengths: the radius of two balls that stand for a hand, and its length
ELBOW = (0.45, -0.15, -0.45)  # arm lengths from the chest: about where a right one is


@dataclass(frozen=True, eq=False)
class Surroundings:
    body: Body
    side: str
    obstacles: Obstacles | None

    @cached_property
    def sampled(self) -> Ints:
        """The frames that are measured."""
        return np.arange(0, len(self.body.frames), self._step)

    @property
    def _step(self) -> int:
        return max(round(self.body.motion.fps / RATE), 1)

    @cached_property
    def _balls(self) -> Balls:
        return bulk_of(self.body.character).placed(self.body.positions[self.sampled], self.body.turns[self.sampled])

    @cached_property
    def _trunk(self) -> tuple[Floats, Floats]:
        """The centres (T, P, 3), from the chest, and radii (T, P) of all but the arms and the shins."""
        own = bulk_of(self.body.character).of(*regions.TRUNK, "thigh")
        centres = self._balls.centres[:, own] - self.body.origin[self.sampled, None]
        return centres.astype(np.float32), self._balls.radii[:, own].astype(np.float32)

    def gaps(self, points: Floats, radii: Floats | float, frames: Ints) -> Floats:
        """(T, N): roughly, of balls (T, N, 3) of the world."""
        centres, sizes = (each[frames // self._step] for each in self._trunk)
        near = (points - self.body.origin[frames, None]).astype(np.float32)
        spans = near @ (-2 * centres.swapaxes(1, 2)) + dot(near, near)[..., None] + dot(centres, centres)[:, None]
        gaps = (np.sqrt(np.abs(spans)) - sizes[:, None]).min(axis=2)
        if self.obstacles:
            room = self.obstacles.fixed.touch(points.reshape(-1, 3), float(np.max(radii))).distance
            gaps = np.minimum(gaps, room.reshape(gaps.shape))
        return np.asarray(gaps - radii)

    def hand_depths(self, frames: Ints, points: Floats, tips: Floats) -> Floats:
        """(K, N): of a hand with its wrist or, by shares (N,), its tip at points (K, N, 3) in the chest's frame."""
        length = arm_length(self.body.character)
        along = unit(points - length * np.multiply(ELBOW, (outwards(self.side), 1, 1)))
        balls = np.concatenate([points + LONG * length * (share - tips)[:, None] * along for share in (0, 0.8)])
        world = self.body.origin[frames] + dot(self.body.axes[frames], balls[..., None, :])
        gaps = self.gaps(world.swapaxes(0, 1), HAND * length, frames).T
        return np.asarray(-gaps.reshape(2, len(points), -1).min(axis=0))

    @cached_property
    def _before(self) -> Floats:
        """A rest changes slowly, so few frames of it are measured."""
        some = np.unique(np.linspace(0, len(self.sampled) - 1, len(self.sampled) // 5 + 2).astype(int))
        depths = self._depths(Balls(*(column[some] for column in self._balls)), self.sampled[some])[0]
        return np.interp(self.sampled, self.sampled[some], depths.max(axis=1).clip(0))

    def pushes(self, moved: Body, away: Floats) -> Floats:
        """(T, 3): the way out of what the forearm and the hand are deepest in. How they rested is no fault."""
        some = self.sampled
        balls = bulk_of(moved.character).placed(*cut(moved.motion, some).joints(moved.character.skeleton))
        depths, ways = self._depths(balls, some)
        frames, deepest = np.arange(len(depths)), depths.argmax(axis=1)
        depth, way = depths[frames, deepest] - (1 - away[some]) * self._before, ways[frames, deepest]
        return np.column_stack([np.interp(np.arange(len(away)), some, depth.clip(0) * column) for column in way.T])

    def _depths(self, balls: Balls, frames: Ints) -> tuple[Floats, Floats]:
        bulk = bulk_of(self.body.character)
        own = np.flatnonzero(bulk.of("forearm", "hand", side=self.side))
        others = np.flatnonzero(~bulk.of(*regions.ARM, side=self.side) & ~bulk.of("heel", "toes"))
        gaps, ways, partners = apart(balls, own, others)
        # A hand is too thin to have an inside that the other must be led out of.
        lines = balls.centres[:, own] - np.take_along_axis(balls.centres, partners[..., None], axis=1)
        plain = np.sqrt(dot(lines, lines)) - balls.radii[:, own] - np.take_along_axis(balls.radii, partners, axis=1)
        thin = bulk.of("forearm", "hand")[partners]
        gaps, ways = np.where(thin, plain + PRESSED, gaps), np.where(thin[..., None], unit(lines), ways)
        # What is deep in the trunk comes out at the front.
        ahead = self.body.axes[frames, None, :, 1]
        behind = bulk.of("hips", "waist", "chest")[partners] * dot(ways, ahead).clip(max=0) * (gaps < -0.02)
        ways = unit(ways - 2 * behind[..., None] * ahead)
        if self.obstacles:
            room, out = self.obstacles.gaps(bulk.probes.where(own), Balls(*(column[:, own] for column in balls)))
            gaps, ways = np.minimum(gaps, room), np.where((room < gaps)[..., None], out, ways)
        return -gaps, ways


def obstacles_of(room: Room | None) -> Obstacles | None:
    return Obstacles(room) if room and room.things else None
