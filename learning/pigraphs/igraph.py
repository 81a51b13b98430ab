"""Interaction graphs (section 5.1), a batch of frames at a time."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, dot, unit
from ..body import joints
from ..body.goals.aim import HEAD
from ..geometry.room import FLOOR, Room
from ..geometry.scenery import UP, Scenery
from ..geometry.segments import segments_of
from .activation import GAZE, Activations, contacts, gazes
from .frames import Frames

# Each feature of a link with the range of its histogram: five of the edge, then five of the segment. Metres, radians.
FEATURES = {
    "contact height": (-0.1, 1.9),
    "radial distance": (0.0, 2.0),
    "vertical displacement": (-1.5, 1.0),
    "azimuth": (-np.pi, np.pi),
    "normal towards contact": (0.0, 1.0),
    "centroid height": (-0.1, 1.9),
    "box height": (0.0, 2.0),
    "horizontal diagonal": (0.0, 3.0),
    "horizontal area": (0.0, 3.0),
    "upness": (0.0, 1.0),
}
EDGE, SEGMENT = slice(0, 5), slice(5, 10)
FLOOR_SEGMENT = (0.0, 0.0, 3.0, 3.0, 1.0)  # the endless floor fills the top bins
FLOOR_BAND = 0.08  # m; unlabelled geometry this near the floor's height is the floor


@dataclass(frozen=True, eq=False)
class IGraphs:
    """One graph a frame. The joint nodes and bone edges are the skeleton's; the links lead from it to segments."""

    heights: Floats  # (F, J): each joint above the floor
    links: Activations
    labels: tuple[str, ...]  # of each link's segment: `noun`, `noun:part`, or "" if it has none
    features: Floats  # (N, 10)
    points: Floats  # (N, 3): each link's point in the body's frame

    def __len__(self) -> int:
        return len(self.heights)

    @property
    def rises(self) -> Floats:
        """(F, J): the feature of a bone edge, each joint's height above its parent."""
        rises: Floats = self.heights - self.heights[:, np.maximum(joints.PARENTS, 0)]
        return rises


def extract(
    frames: Frames, scenery: Scenery, nouns: Mapping[int, str] | None = None, touched: Activations | None = None
) -> IGraphs:
    """The graphs of a body in a room.

    `nouns` gives other names to things, by their index; `touched` are the contacts, if they are known.
    """
    touched = contacts(frames, scenery) if touched is None else touched
    links = Activations._make(map(np.concatenate, zip(touched, gazes(frames, scenery), strict=True)))
    room = scenery.room
    labels, segment_features, normals = _describe(room, links, nouns or {})
    origins = np.where(links.node[:, None] == GAZE, frames.positions[links.frame, HEAD], frames.centres[links.frame])
    x, y, z = frames.turned_in(links.frame, links.point - origins).T
    towards = np.abs(dot(normals, unit(links.point - origins)))
    edge_features = np.stack([links.point[:, 2] - room.floor, np.hypot(x, y), z, np.arctan2(x, -y), towards], axis=1)
    features = np.hstack([edge_features, segment_features])
    return IGraphs(
        frames.positions[..., 2] - room.floor, links, labels, features, frames.seen(links.frame, links.point)
    )


def on_floor(room: Room, links: Activations) -> Ints:
    """The links' things, with -1 for every kind of floor: endless, labelled, or the bottom of an unlabelled scan."""
    categories = [thing.part.category for thing in room.things]
    floor = np.array([*(category == FLOOR for category in categories), True])[links.thing]
    bare = np.array([*(category is None for category in categories), False])[links.thing]
    return np.where(floor | (bare & (links.point[:, 2] < room.floor + FLOOR_BAND)), -1, links.thing)


def _describe(room: Room, links: Activations, nouns: Mapping[int, str]) -> tuple[tuple[str, ...], Floats, Floats]:
    """Each link's label, segment features and dominant normal."""
    things = on_floor(room, links)
    labels = np.full(len(things), FLOOR, object)
    features, normals = np.tile(FLOOR_SEGMENT, (len(things), 1)), np.tile(UP, (len(things), 1))
    for number in np.unique(things[things >= 0]).tolist():
        thing, rows = room.things[number], things == number
        segments, touched = segments_of(thing.part), links.segment[rows]
        noun = nouns.get(number, thing.part.category or "")
        labels[rows] = [noun + "".join(segments.names[segment].partition(":")[1:]) for segment in touched]
        features[rows] = segments.features(thing.transform, room.floor)[touched]
        normals[rows] = segments.normals[touched] @ thing.transform[:3, :3].T
    return tuple(labels), features, normals
