"""Observed contacts, in the frames in which a Posture keeps them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, dot, unit
from ..body import regions
from ..body.goals.balance import bone_middles
from ..body.probes import probes_of
from ..geometry.room import FLOOR, Room
from ..geometry.scan import noun_of
from .activation import BEARING, GAZE, touching_distance
from .frames import Frames
from .igraph import IGraphs
from .posture import NOISY, NOWHERE
from .spots import nearest_pieces, spots_of

REGION_JOINTS = np.array([region.joint for region in regions.REGIONS.values()])


class Touch(NamedTuple):
    """One contact in one frame. The fields are those of `posture.Contact`."""

    frame: int
    region: str
    target: str
    own: bool
    normal: Floats
    side: Floats
    point: Floats
    height: float = 0.0
    spot: Floats = NOWHERE[0]
    piece: str = ""
    piece_spot: Floats = NOWHERE[0]

    @property
    def bears(self) -> bool:
        return bool(self.normal[2] > BEARING)


def touches_of_room(frames: Frames, graphs: IGraphs, room: Room) -> list[Touch]:
    labels, found = np.array(graphs.labels, str), []
    for label, number in sorted(set(zip(graphs.labels, graphs.links.thing.tolist(), strict=True))):
        rows = (labels == label) & (graphs.links.thing == number) & (graphs.links.node != GAZE)
        links, noun, piece = graphs.links.where(rows), noun_of(label), label.partition(":")[2]
        spots = piece_spots = np.full(links.point.shape, np.nan)
        if noun != FLOOR and (thing := room.things[number]).part.category:
            spots = spots_of(thing, links.point)
            if (boxes := nearest_pieces(thing, piece, links.point)) is not None:
                piece_spots = spots_of(thing, links.point, boxes)
        normals = frames.turned_in(links.frame, links.normal)
        sides = np.einsum("na,nab->nb", -links.normal, frames.turns[links.frame, REGION_JOINTS[links.node]])
        points, heights = graphs.points[rows] / frames.character.skeleton.leg_length, links.point[:, 2] - room.floor
        for n, (frame, node) in enumerate(zip(links.frame.tolist(), links.node.tolist(), strict=True)):
            where = normals[n], sides[n], points[n], float(heights[n]), spots[n], piece, piece_spots[n]
            found.append(Touch(frame, regions.NAMES[node], noun, False, *where))
    return found


def touches_of_self(frames: Frames) -> list[Touch]:
    """Hands and forearms on the rest of the body. In a noisy track only what lies beneath them counts."""
    kinds = probes_of(frames.character).regions
    found = []
    for region in np.flatnonzero(regions.named("hand", "forearm")).tolist():
        side = regions.NAMES[region][-1]
        others = ~regions.named(*regions.ARM, side=side) & ~regions.named("heel", "toes")
        found += _touches(frames, region, np.flatnonzero(kinds == region)[::2], np.flatnonzero(others[kinds]))
    return found


def _touches(frames: Frames, region: int, own: Ints, others: Ints) -> list[Touch]:
    (centres, radii, outwards), skeleton = frames.balls, frames.character.skeleton
    near, far = centres[:, own] - frames.root[:, None], centres[:, others] - frames.root[:, None]
    squared = dot(near, near)[:, :, None] + dot(far, far)[:, None] - 2 * near @ far.swapaxes(1, 2)
    gaps = (np.sqrt(np.maximum(squared, 0)) - radii[:, own, None]).min(axis=1) - radii[:, others]
    if frames.noise > NOISY:
        gaps[outwards[:, others, 2] < BEARING] = np.inf
    middles = bone_middles(skeleton, frames.positions, frames.turns)[:, REGION_JOINTS[region]]
    found = []
    for frame in np.flatnonzero(gaps.min(axis=1) < touching_distance(frames.noise)).tolist():
        # Of the probes that are as good as touched, the one under the middle of the region says what it lies on.
        close = others[gaps[frame] < gaps[frame].min() + 0.02]
        probe = close[np.linalg.norm(centres[frame, close] - middles[frame], axis=1).argmin()]
        target = probes_of(frames.character).regions[probe]
        turns, normal = frames.turns[frame], unit(outwards[frame, probe])
        point = (middles[frame] - frames.positions[frame, REGION_JOINTS[target]]) @ turns[REGION_JOINTS[target]]
        upright = frames.turned_in(np.array([frame]), normal[None])[0]
        names = regions.NAMES[region], regions.NAMES[target]
        side = -normal @ turns[REGION_JOINTS[region]]
        found.append(Touch(frame, *names, True, upright, side, point / skeleton.leg_length))
    return found
