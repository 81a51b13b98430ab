"""Places the objects that a room lacks (section 7.2)."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body import regions
from ..body.character import Character
from ..body.goals.collision import depths
from ..body.pose import Pose, Posed
from ..body.probes import probes_of
from ..geometry.field import field_of
from ..geometry.free_space import free_place
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.scenery import UP, Scenery
from ..geometry.transforms import about_z, to_world, upright
from .posture import Posture
from .scores import OBJECT_WEIGHT, collision
from .setting import Setting
from .spots import at_spots

# Metres kept free round a new support, most of them before it; and the least that will do in a small room.
ELBOW_ROOM = np.array([[(-0.35, -0.8, 0), (0.35, 0.1, 0)], [(0.05, -0.45, 0), (-0.05, -0.05, 0)]])
SAMPLES = 24
SCATTER = 0.12  # m round the learned place
AHEAD = np.array([0.0, -1.0, 0.0])  # m: where an object goes whose place was never seen


def add_support(setting: Setting, noun: str, part: Part) -> Setting:
    """What carries the person goes first, into free space."""
    boxes = [part.mesh.bounds + margin for margin in ELBOW_ROOM]
    return setting.adding(noun, Placed(_named(part, setting.room), free_place(setting.room, boxes)))


def add_support_at(
    setting: Setting, noun: str, part: Part, character: Character, posture: Posture, rng: np.random.Generator
) -> Setting:
    """The same, but where the person was seen to be from an object that is already there, if there is one."""
    anchor = next((bearing for bearing in posture.bearings if bearing.noun in setting.things), None)
    if anchor is None:
        return add_support(setting, noun, part)
    thing = setting.things[anchor.noun]
    pose = Pose(np.zeros(3), thing.heading + anchor.heading, posture.angles)
    turned = Placed(thing.part, upright(np.zeros(3), thing.heading))
    root = thing.transform[:3, 3] - _ideal(turned, anchor.noun, Posed(character, pose), posture)
    return add_around(setting, noun, part, FLOOR, Posed(character, replace(pose, root=root)), posture, rng)


def add_around(
    setting: Setting, noun: str, part: Part, parent: str, posed: Posed, posture: Posture, rng: np.random.Generator
) -> Setting:
    """An object near its learned place by the person, on its parent, clear of the person and of the rest."""
    part, bearing = _named(part, setting.room), posture.bearing(noun)
    heading = posed.pose.heading - (bearing.heading if bearing else np.pi)  # unless seen otherwise, it faces the person
    ideal = _ideal(Placed(part, upright(np.zeros(3), heading)), noun, posed, posture)
    wishes = ideal + rng.normal(size=(SAMPLES, 3)) * (1, 1, 0) * SCATTER * np.linspace(0, 3, SAMPLES)[:, None]
    under = setting.things.get(parent)
    if under is None:
        wishes[:, 2] = setting.room.floor
    else:
        tops = to_world(under.transform, field_of(under.part).facing(UP).points)
        wishes = tops[[np.linalg.norm(tops - wish, axis=1).argmin() for wish in wishes]] if len(tops) else wishes
    wishes[:, 2] -= part.mesh.bounds[0, 2]
    trials = [Placed(part, upright(wish, heading), under.part.name if under else FLOOR) for wish in wishes]
    carries = any(contact.target == noun for contact in posture.supports)
    costs = [_cost(trial, ideal, setting, None if carries else posed) for trial in trials]
    return setting.adding(noun, trials[int(np.argmin(costs))])


def _ideal(thing: Placed, noun: str, posed: Posed, posture: Posture) -> Floats:
    """The origin that brings the touched spots of the object to where the body touches them, whatever its size."""
    turn, leg = about_z(posed.pose.heading), posed.character.skeleton.leg_length
    touched = [c for c in posture.contacts if c.target == noun and not c.own and np.isfinite(c.spot).all()]
    if touched:
        offset = np.mean([turn @ c.point * leg - at_spots(thing, c.spot[0]) for c in touched], axis=0)
    else:
        bearing = posture.bearing(noun)
        offset = turn @ (bearing.origin if bearing else AHEAD)
    ideal: Floats = posed.pose.root + offset
    return ideal


def _cost(trial: Placed, ideal: Floats, setting: Setting, posed: Posed | None) -> float:
    depth = 0.0
    if posed is not None:
        probes = probes_of(posed.character).of(*regions.TRUNK, "thigh", "calf")
        depth = float(depths(Scenery(Room((trial,), -np.inf)), probes, posed.balls(probes))[0].max())
    others = [setting.room.things[number] for number in setting.scenery.standing]
    crowding = sum(20 * OBJECT_WEIGHT * np.sqrt(collision(trial, other)) for other in others)
    return float((np.linalg.norm((trial.transform[:3, 3] - ideal)[:2]) / SCATTER) ** 2 + (depth / 0.02) ** 2 + crowding)


def _named(part: Part, room: Room) -> Part:
    """The part under a name that nothing in the room has."""
    taken = {thing.part.name for thing in room.things}
    names = (part.name, *(f"{part.name}.{number:03}" for number in range(1, len(taken) + 2)))
    return replace(part, name=next(name for name in names if name not in taken))
