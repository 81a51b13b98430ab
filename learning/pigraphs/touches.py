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
from .spots import nearest_piece, spots_of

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
    links, leg = graphs.links, frames.character.skeleton.leg_length
    normals = frames.turned_in(links.frame, links.normal)
    found = []
    for row in np.flatnonzero(links.node != GAZE).tolist():
        frame, node, noun = int(links.frame[row]), int(links.node[row]), noun_of(graphs.labels[row])
        side = -links.normal[row] @ frames.turns[frame, REGION_JOINTS[node]]
        point, height = graphs.points[row] / leg, float(links.point[row, 2] - room.floor)
        touch = Touch(frame, regions.NAMES[node], noun, False, normals[row], side, point, height)
        if noun != FLOOR and (thing := room.things[links.thing[row]]).part.category:
            touch = touch._replace(spot=spots_of(thing, links.point[row]))
            piece = graphs.labels[row].partition(":")[2]
            if (box := nearest_piece(thing, piece, links.point[row])) is not None:
                touch = touch._replace(piece=piece, piece_spot=spots_of(thing, links.point[row], box))
        found.append(touch)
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
