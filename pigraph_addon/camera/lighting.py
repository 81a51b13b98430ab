"""Three soft lamps, placed so that their light reaches the faces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...learning.arrays import Floats, unit
from ...learning.geometry.views import Curve, angle_cost, looking
from ..scene import metres_per_unit
from .framing import View, wall_cost
from .subjects import Subject

ROLE = "pigraph_lamp"  # the custom property that holds a lamp's name in LAMPS
DISTANCE = 7.0  # in radii of the subject: far enough to light the floor behind it evenly
NEAREST = 0.8  # likewise, indoors
CLEAR = 0.75  # indoors, the share of the way to the wall or ceiling at which a lamp hangs
PINHOLE = 0.05  # radians: a smaller gap in a scanned wall is no way out for a lamp
SHIFTS = np.radians(np.arange(-120, 121, 15)), np.radians([0, -12, -24, 12])  # of swing and pitch, to get a clear line
# Costs, on the scale on which a face in shadow costs one. Set by eye.
SHIFTED = 0.15  # a radian
CRAMPED = 0.6  # of hanging e times nearer than usual
GLARE = 1.0  # of touching a wall
LIT: Curve = {0: 0.05, 30: 0.0, 55: 0.0, 90: 0.5, 180: 2.0}  # from where a face points
SEEN: Curve = {0: 0.0, 70: 0.0, 120: 1.0}  # from the camera


@dataclass(frozen=True)
class Lamp:
    """A soft box. Set by eye."""

    name: str
    swing: float  # degrees round the subject from the camera, towards the side that the people face
    pitch: float  # degrees above the subject
    power: float  # watts for each square metre of its distance
    size: float  # as a share of its distance
    colour: tuple[float, float, float]
    on_faces: float = 0.0  # how much it matters that it lights the side of them that the camera sees


LAMPS = (
    Lamp("Key", 62, 42, 7.2, 0.55, (1.0, 0.95, 0.88), on_faces=1.0),
    Lamp("Fill", -40, 22, 1.2, 0.8, (0.92, 0.96, 1.0), on_faces=0.2),
    Lamp("Rim", -150, 52, 1.8, 0.5, (1.0, 1.0, 1.0)),
)


def new_lamp(lamp: Lamp, subject: Subject, view: View) -> Object:
    data: Any = bpy.data.lights.new(lamp.name, "AREA")
    data.shape, data.color = "DISK", lamp.colour
    added = bpy.data.objects.new(lamp.name, data)
    added.visible_camera = False
    added[ROLE] = lamp.name
    aim_lamp(added, subject, view)
    return added


def aim_lamp(source: Object, subject: Subject, view: View) -> None:
    """Put a lamp made here as near to its usual place as walls and shadows allow. Any other object is left alone."""
    if (lamp := _role_of(source)) is None:
        return
    swings, pitches = (grid.ravel() for grid in np.meshgrid(*SHIFTS))
    headings = view.heading - np.sign(view.swing) * (np.radians(lamp.swing) + swings)
    rotations = looking(headings, np.radians(lamp.pitch) + pitches)
    distances = _room_for(subject, rotations[..., 2])
    places = subject.centre + distances[:, None] * rotations[..., 2]
    costs = SHIFTED * np.hypot(swings, pitches) + CRAMPED * np.log(DISTANCE * subject.radius / distances)
    costs += GLARE * _crowding(subject, lamp, rotations, places, distances)
    best = np.argmin(costs + wall_cost(subject, places) + lamp.on_faces * _unlit(subject, view, places))
    data: Any = source.data
    distance = distances[best] / metres_per_unit()
    data.size, data.energy = lamp.size * distance, lamp.power * distance**2
    source.location = (places[best] / metres_per_unit()).tolist()
    source.rotation_euler = Matrix(rotations[best].tolist()).to_euler()


def is_adjusted(source: Object) -> bool:
    """Whether the artist has changed the power or the size of a lamp made here. `aim_lamp` keeps the two in step."""
    data: Any = source.data
    if (lamp := _role_of(source)) is None:
        return False
    return data.type != "AREA" or not np.isclose(data.energy, lamp.power * (data.size / lamp.size) ** 2, atol=0)


def _role_of(source: Object) -> Lamp | None:
    return next((lamp for lamp in LAMPS if lamp.name == source.get(ROLE)), None)


def _room_for(subject: Subject, directions: Floats) -> Floats:
    """How far off a lamp can be in each direction. Indoors it comes in to this side of the wall or ceiling."""
    spread = unit(directions + PINHOLE * np.vstack([np.zeros(3), np.eye(3)])[:, None])
    reach = subject.surroundings.first(subject.centre, spread)[0].min(axis=0)
    distances: Floats = np.clip(CLEAR * reach, NEAREST * subject.radius, DISTANCE * subject.radius)
    return distances


def _crowding(subject: Subject, lamp: Lamp, rotations: Floats, places: Floats, distances: Floats) -> Floats:
    """From zero to one: how far into the lamp's disc a wall or ceiling reaches, and would burn white."""
    edgeways = np.concatenate([rotations[..., :2], -rotations[..., :2]], axis=2).swapaxes(1, 2)
    reach = subject.surroundings.first(places[:, None], edgeways)[0].min(axis=1)
    return np.asarray(np.maximum(1 - reach / (lamp.size * distances), 0))


def _unlit(subject: Subject, view: View, places: Floats) -> Floats:
    camera = view.transform[:3, 2]
    turned = (angle_cost(LIT, figure.face.mean(axis=0), figure.gaze, places) for figure in subject.figures)
    return sum(
        turned, subject.blockers.hidden(subject.faces, places) + angle_cost(SEEN, subject.centre, camera, places)
    )
