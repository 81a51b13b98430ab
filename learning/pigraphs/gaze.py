"""Where the eyes go, and how far the head follows them."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, unit
from ..body import joints
from ..body.goals.aim import EYES, HEAD, Face, LookAt
from ..body.goals.collision import KeepOutOfRoom
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.pose import Posed
from ..body.probes import probes_of
from ..body.skeleton import FORWARD
from ..body.solver import freedom_of, solve
from ..geometry.mesh import Mesh
from ..geometry.room import FLOOR, Part, Placed
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_local, to_world
from .hand_place import anchor_on
from .obstruction import is_hidden
from .posture import Posture
from .setting import Setting
from .spots import piece_box

STEADY = 12.0  # per radian off the learned direction
EYES_ALONE = np.radians(11)  # the eyes turn this far without the head
DROPPED = np.radians(11)  # and this much further when they look straight down
AVERTED, EDGE_ON = np.radians([29, 72])  # of the face from what the eyes are on, and of its front from them
CENTRAL = 0.25  # of a side, round its middle: where on a large thing the eyes settle
LARGE = 1.4  # m
ARMS_LENGTH, THREAD = 0.55, 0.002  # m
FLOOR_AHEAD = np.array([0.0, -1.9, 0.0])  # m


def eyeline(posed: Posed, posture: Posture, setting: Setting) -> Floats | None:
    """The point that is looked at, if the watched thing is in the setting."""
    if posture.watched == FLOOR:
        return np.append((posed.pose.root + about_z(posed.pose.heading) @ FLOOR_AHEAD)[:2], setting.room.floor)
    thing = setting.things.get(posture.watched)
    return None if thing is None else point_on(thing, posed, posture)


def point_on(thing: Placed, posed: Posed, posture: Posture) -> Floats:
    """Where one hand is at work on it; or its screen; or, on something tall or wide, straight ahead."""
    grips = [grip for grip in posture.grips if grip.noun == posture.watched]
    tools = [grip for grip in grips if grip.tool]
    if tools or (len(grips) == 1 and not posture.hold(posture.watched)):
        return to_world(thing.transform, anchor_on(thing, (tools or grips)[0], posed))
    eyes = to_local(thing.transform, posed.point(HEAD, EYES))
    screen = piece_box(thing.part, "screen", eyes)
    low, high = thing.part.mesh.bounds if screen is None else screen
    middle, leeway = (low + high) / 2, CENTRAL * (high - low) * (high - low > LARGE)
    return to_world(thing.transform, np.clip(eyes, middle - leeway, middle + leeway))


def gaze_goal(posed: Posed, posture: Posture, point: Floats | None) -> Goal:
    if point is not None:
        eyes, face = posed.point(HEAD, EYES), posed.turns[HEAD] @ FORWARD
        distance, line = np.linalg.norm(point - eyes), unit(point - eyes)
        angle = min(np.arccos(np.clip(face @ line, -1, 1)), EYES_ALONE + DROPPED * max(-line[2], 0))
        return LookAt(eyes + distance * (np.cos(angle) * line + np.sin(angle) * unit(face - (face @ line) * line)))
    gaze, pillowed = posture.gaze, any(c.region == "head" and c.bears for c in posture.contacts)
    if not posture.measured[HEAD] and abs(gaze[2]) < 0.9:  # a guess at the eyes: keep them level
        gaze = unit(gaze * (1, 1, 0.1))
    return Face(HEAD, FORWARD, about_z(posed.pose.heading) @ gaze, STEADY / 4 if pillowed else STEADY)


def turn_head(posed: Posed, posture: Posture, setting: Setting, point: Floats, twist: bool = False) -> Posed:
    """With the rest of the body still, but for the spine's `twist`."""
    character = posed.character
    clear = KeepOutOfRoom(probes_of(character).of("head"), setting.scenery)
    goals: list[Goal] = [
        StayNear(posed.pose.angles, posture.spreads),
        ObeyLimits(),
        clear,
        gaze_goal(posed, posture, point),
    ]
    freedom = freedom_of(character, joints.named("neck", "head"))
    if twist:
        freedom.angles[:, 2] |= freedom_of(character, joints.named("spine")).angles[:, 2]
    return solve(character, posed.pose, goals, freedom, steps=8)[0]


def is_seen(thing: Placed, point: Floats, posed: Posed, posture: Posture, setting: Setting) -> bool:
    """Whether the face is turned to it, nothing is in between, and a screen or a picture shows its front."""
    eyes, bearing = posed.point(HEAD, EYES), posture.bearing(posture.watched)
    line = unit(point - eyes)
    fronted = piece_box(thing.part, "screen", np.zeros(3)) is not None or bool(bearing and bearing.hung)
    if fronted and not posture.hold(posture.watched) and line @ thing.transform[:3, 1] < np.cos(EDGE_ON):
        return False
    return bool(line @ posed.turns[HEAD] @ FORWARD > np.cos(AVERTED)) and not is_hidden(thing, setting, posed)


def line_of_sight(posed: Posed, point: Floats | None) -> list[Placed]:
    """A thread from someone to a distant thing that they watch, which keeps later people and furniture out of it."""
    eyes = posed.point(HEAD, EYES)
    if point is None or np.linalg.norm(point - eyes) < 2.5 * ARMS_LENGTH:
        return []
    line = unit(point - eyes)
    start, end = eyes + ARMS_LENGTH * line, point - ARMS_LENGTH / 2 * line
    return [Placed(Part("line of sight", Mesh(np.array([start, end, end + THREAD * UP]), np.array([(0, 1, 2)]))))]
