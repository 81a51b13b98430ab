"""Where to stand a camera so that its subjects fill the picture, and faces, hands and what they hold are seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...learning.arrays import Floats, dot
from ...learning.geometry.transforms import wrapped
from ...learning.geometry.views import Curve, angle_cost, cost_along, looking
from ..scene import metres_per_unit
from .subjects import Subject

SENSOR_HEIGHT = 24.0  # mm, as of a full-frame camera
FILL = 0.88  # the share of the picture's width or height that the subjects take; the rest is margin and headroom
SWINGS = np.radians(np.arange(-175, 180, 10))  # round the subject, from the way that the people face
FACE_DOWN = -0.4  # the rise of a gaze under which someone who lies is not seen better from above
AT_ONCE = 32  # views whose sightlines are cast together
# Costs, on the scale on which a hidden face costs one. Set by eye.
LENSES = {55.0: 0.0, 35.0: 0.18, 24.0: 0.5, 16.0: 0.9}  # mm; the short ones fit inside a room
UPRIGHT_PITCHES = {15: 0.0, 7: 0.3, 28: 0.2}  # degrees, looking down
LYING_PITCHES = {27: 0.0, 42: 0.15, 15: 0.05}
UPRIGHT_SWING: Curve = {0: 0.5, 35: 0.0, 90: 0.12, 180: 0.4}
LYING_SWING: Curve = {0: 0.4, 65: 0.0, 90: 0.05, 180: 0.5}
FROM_THE_RIGHT = 0.02  # settles a tie
FACE: Curve = {0: 0.1, 25: 0.0, 55: 0.0, 90: 0.12, 108: 0.3, 118: 0.65, 140: 1.0, 180: 1.2}  # from where it points
CROWN: Curve = {0: 1.4, 35: 0.9, 60: 0.25, 75: 0.0}  # from the top of a head, which hides a bowed face
FRONT: Curve = {0: 0.0, 55: 0.0, 68: 0.2, 78: 0.7, 90: 1.5, 110: 2.4, 180: 2.6}  # off the front of what is used
WORKTOP: Curve = {0: 0.0, 64: 0.0, 80: 0.6, 90: 1.0}  # from straight above the hands
WALL: Curve = {0: 0.0, 60: 0.0, 80: 0.2, 90: 1.0, 100: 3.0}  # from its normal on the people's side
WORST = 0.5  # the share of the worst moment in what an animation hides: a door need not be open for long to spoil it
SMALL = 0.5  # of showing the people e times smaller than the view in which they are largest


@dataclass(frozen=True, eq=False)
class View:
    transform: Floats  # (4, 4) of a camera, which looks down its -Z, in the scene's units
    lens: float  # mm
    heading: float  # the side that it stands on; zero is -Y
    swing: float  # that heading, from the way the people face


def best_view(subject: Subject, facing: float, aspect: float, moments: Sequence[Subject] = ()) -> View:
    """A three-quarter view from the front, or else the view that hides least and shows most of faces and screens.

    What is hidden in an animation is judged at its `moments`.
    """
    lying = any(figure.lying for figure in subject.figures)
    face_up = any(figure.lying and figure.gaze[2] > FACE_DOWN for figure in subject.figures)
    pitches, swing_costs = LYING_PITCHES if face_up else UPRIGHT_PITCHES, LYING_SWING if lying else UPRIGHT_SWING
    swing, pitch = (grid.ravel() for grid in np.meshgrid(SWINGS, np.radians(list(pitches)), indexing="ij"))
    rotations = looking(facing + swing, pitch)
    places = np.array([fitted(subject.outline, rotations, lens, aspect) for lens in LENSES])
    people = np.array([figure.hips for figure in subject.figures] or [subject.centre])
    depths = dot(places[:, :, None] - people, rotations[:, None, :, 2]).max(axis=2)
    smallness = np.log(depths / np.array(list(LENSES))[:, None])
    costs = np.array(list(LENSES.values()))[:, None] + SMALL * (smallness - smallness.min())
    costs += np.tile(list(pitches.values()), len(SWINGS)) + cost_along(swing_costs, np.abs(swing))
    costs += FROM_THE_RIGHT * (swing < 0) + _turned_away(subject, places)
    lens, turn = divmod(_least_hidden(moments or [subject], places.reshape(-1, 3), costs.ravel()), len(swing))
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = rotations[turn], places[lens, turn] / metres_per_unit()
    return View(transform, list(LENSES)[lens], float(wrapped(facing + swing[turn])), float(swing[turn]))


def wall_cost(subject: Subject, places: Floats) -> Floats:
    """Of places (..., 3) that see a wall from behind or edge on."""
    costs = np.zeros(places.shape[:-1])
    for wall in subject.walls:
        nearest = subject.centre - wall.normal * (wall.normal @ (subject.centre - wall.point))
        costs += angle_cost(WALL, nearest, wall.normal, places)
    return costs


def _turned_away(subject: Subject, places: Floats) -> Floats:
    faces = (angle_cost(FACE, figure.face.mean(axis=0), figure.gaze, places) for figure in subject.figures)
    crowns = (angle_cost(CROWN, figure.face.mean(axis=0), figure.crown, places) for figure in subject.figures)
    fronts = (angle_cost(FRONT, front.point, front.normal, places) for front in subject.fronts)
    tops = (angle_cost(WORKTOP, top.point, top.normal, places) for top in subject.worktops)
    return sum((*faces, *crowns, *fronts, *tops), wall_cost(subject, places))


def _least_hidden(moments: Sequence[Subject], places: Floats, costs: Floats) -> int:
    """The best place, once what it hides is added to its cost. Rays are cast only from those that could still win."""
    order, totals = np.argsort(costs, kind="stable"), np.full(len(costs), np.inf)
    for start in range(0, len(order), AT_ONCE):
        some = order[start : start + AT_ONCE]
        if costs[some[0]] >= totals.min():
            break
        hidden = np.array([moment.blockers.hidden(moment.marks, places[some]) for moment in moments])
        totals[some] = costs[some] + (1 - WORST) * hidden.mean(axis=0) + WORST * hidden.max(axis=0)
    return int(totals.argmin())


def fitted(points: Floats, rotations: Floats, lens: float, aspect: float, fill: float = FILL) -> Floats:
    """(R, 3): for each rotation, the nearest place from which a camera has every point in its picture."""
    local = points @ rotations
    slopes = fill * SENSOR_HEIGHT / (2 * lens) * np.array([aspect, 1.0])
    high = (local[..., :2] + slopes * local[..., 2:]).max(axis=1)
    low = (local[..., :2] - slopes * local[..., 2:]).min(axis=1)
    return dot(rotations, np.c_[(high + low) / 2, ((high - low) / (2 * slopes)).max(axis=1)][:, None])
