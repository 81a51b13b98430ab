"""Which geometry a body touches and looks at (section 6.1)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, dot
from ..body import regions
from ..body.goals.aim import EYES, HEAD
from ..body.probes import probes_of
from ..body.rotations import between
from ..geometry.rays import cast
from ..geometry.scenery import UP, Scenery
from ..geometry.segments import segments_of
from .frames import Frames

NODES = (*regions.NAMES, "gaze")
GAZE = NODES.index("gaze")

EXACT_TOUCH = 0.015  # m from the skin, for a track without noise
NOISE_MARGIN = 2.5  # standard deviations; at a depth camera's 3.5 cm this gives the paper's 10 cm
LOOSE = regions.named("heel", "toes", "hand")  # the ends of limbs are tracked twice as badly
PATCH = 0.01  # m; probes whose gap is within this of the least touch as well
BEARING = 0.5  # the least upward share of the normal of a surface that bears weight

GAZE_RAYS = 200
GAZE_CONE = np.radians(45)  # full angle
GAZE_REACH = 2.0  # m
GAZED_SEGMENTS = 3


class Activations(NamedTuple):
    """N links from a node of the body to a segment."""

    frame: Ints
    node: Ints  # into NODES
    thing: Ints  # into the room's things; -1 for the endless floor
    segment: Ints  # of that thing
    point: Floats  # (N, 3), on the segment, in the world
    normal: Floats  # (N, 3): the surface's for a contact, back along the ray for a gaze

    def where(self, keep: Bools | Ints) -> Activations:
        return Activations._make(column[keep] for column in self)

    def of_frames(self, keep: Bools) -> Activations:
        """The links of some frames (F,), which are numbered anew."""
        kept = self.where(keep[self.frame])
        return kept._replace(frame=(np.cumsum(keep) - 1)[kept.frame])


def touching_distance(noise: float) -> float:
    return EXACT_TOUCH + NOISE_MARGIN * noise


def contacts(frames: Frames, scenery: Scenery) -> Activations:
    """For each region, the nearest segment beneath it and the nearest beside it, if they are close enough."""
    probes, balls = probes_of(frames.character), frames.balls
    limits = np.where(LOOSE, touching_distance(2 * frames.noise), touching_distance(frames.noise))[probes.regions]
    touch = scenery.touch(balls.centres.reshape(-1, 3), float((limits + probes.radii).max()))
    gaps = touch.distance - balls.radii.ravel()
    close = np.flatnonzero(gaps < np.tile(limits, len(frames)))
    frame, probe = np.divmod(close, len(probes))
    slot = (frame * len(NODES) + probes.regions[probe]) * 2 + (touch.normal[close, 2] > BEARING)
    best = _least_of_each(slot, gaps[close])
    points = balls.centres.reshape(-1, 3)[close] - touch.distance[close, None] * touch.normal[close]
    things, sources, normals = touch.thing[close], touch.source[close], touch.normal[close]
    # The middle of the patch that touches is steadier than its deepest point, which jumps from one hip to the other.
    own = np.searchsorted(slot[best], slot)
    leader = best[own]
    patch = (
        (things == things[leader]) & (gaps[close] < gaps[close][leader] + PATCH) & (dot(normals, normals[leader]) >= 0)
    )
    middles = np.zeros((len(best), 3))
    np.add.at(middles, own[patch], points[patch])
    middles /= np.maximum(np.bincount(own[patch], minlength=len(best)), 1)[:, None]
    segments = _segments(scenery, things[best], sources[best])
    return Activations(frame[best], probes.regions[probe[best]], things[best], segments, middles, normals[best])


def gazes(frames: Frames, scenery: Scenery) -> Activations:
    """The three segments in each frame with the most rays, weighted by distance. The rays are evenly spread."""
    eyes = frames.positions[:, HEAD] + frames.turns[:, HEAD] @ EYES
    directions = (_cone() @ between(UP, frames.gazes).swapaxes(1, 2)).reshape(-1, 3)
    origins = np.repeat(eyes, GAZE_RAYS, axis=0)
    hits = cast(scenery, origins, directions, GAZE_REACH)
    ray = np.flatnonzero(np.isfinite(hits.distance))
    frame, things, distance = ray // GAZE_RAYS, hits.thing[ray], hits.distance[ray]
    segments = _segments(scenery, things, hits.face[ray])
    keys = (frame * (len(scenery.room.things) + 1) + things + 1) * (segments.max(initial=0) + 1) + segments
    group = np.unique(keys, return_inverse=True)[1]
    # The paper's share of the hits times their mean distance is, within one frame, in proportion to this sum.
    weights = np.bincount(group, distance)
    central = _least_of_each(group, ray % GAZE_RAYS)
    order = np.lexsort((-weights, frame[central]))
    rank = np.arange(len(order)) - np.searchsorted(frame[central][order], frame[central][order])
    best = central[order[rank < GAZED_SEGMENTS]]
    along = directions[ray[best]]
    points = eyes[frame[best]] + distance[best, None] * along
    return Activations(frame[best], np.full(len(best), GAZE), things[best], segments[best], points, -along)


def _cone() -> Floats:
    """Directions round +Z on a sunflower spiral, from the middle outwards."""
    count = np.arange(GAZE_RAYS) + 0.5
    z, turn = 1 - (1 - np.cos(GAZE_CONE / 2)) * count / GAZE_RAYS, count * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z], axis=1)


def _least_of_each(groups: Ints, values: Floats | Ints) -> Ints:
    """The row of the least value in each group, in the order of the groups."""
    order = np.lexsort((values, groups))
    firsts: Ints = order[np.diff(groups[order], prepend=-1) != 0]
    return firsts


def _segments(scenery: Scenery, things: Ints, sources: Ints) -> Ints:
    found = np.zeros(len(things), int)
    for thing in np.unique(things[things >= 0]):
        part = scenery.room.things[thing].part
        segments = segments_of(part)
        owners = segments.face_segments if len(part.mesh.faces) else segments.vertex_segments
        found[things == thing] = owners[np.minimum(sources[things == thing], len(owners) - 1)]
    return found


def borne_share(found: Activations, count: int) -> Floats:
    """(F,): the share of the body's mass that is in regions with one of these links beneath them."""
    masses = np.bincount(regions.OF_JOINT, regions.MASSES, len(NODES))
    return np.bincount(found.frame, masses[found.node] * (dot(found.normal, UP) > BEARING), count).astype(float)
