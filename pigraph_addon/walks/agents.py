"""Who a cost map is of, and the plans that they may choose between, as a script or an artist gives them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.room import Room
from ...learning.locomotion.choosing import Leg, Plan
from ...learning.locomotion.floor_plan import FloorPlan, plan_of
from ...learning.locomotion.graph import SPEEDS
from ...learning.locomotion.leeway import check_free
from ...learning.locomotion.stance import Stance, headings_of, stance_of
from ...learning.locomotion.synthesis import Walker
from ...learning.starter import gaits_of
from ..characters.animation import read_pose
from ..characters.armatures import object_called
from ..characters.rigs import is_person, read_rig
from ..characters.skins import armature_of
from ..model_files import open_model
from ..reading.pointing import CURSOR
from ..reading.waypoints import Spot, stance_at
from ..scene import scene

RIVAL = "rival:"  # before a plan that is theirs
BESIDE = 2.0  # m from a place in something, within which free floor stands for it
MOST_LEGS = 40


class Given(NamedTuple):
    start: Spot
    behaviour: str
    model: Path | str | None
    body: str | None
    speed: float
    name: str = ""


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    behaviour: str
    walker: Walker
    floor: FloorPlan
    start: Stance
    notes: tuple[str, ...]


def rival_of(own: Given, rival: Spot | Mapping[str, Any]) -> Given:
    """They differ in what is said of them."""
    changes = rival if isinstance(rival, Mapping) else {"start": rival}
    for key in (key for key in changes if key not in Given._fields):
        raise unknown("key of a rival", str(key), Given._fields)
    return own._replace(**{"name": "", **changes})


def person_at(spot: Spot) -> Object | None:
    if not isinstance(spot, str | Object) or _is_cursor(spot):
        return None
    source = object_called(spot)
    armature = source if source.type == "ARMATURE" else armature_of(source)
    return armature if armature and is_person(armature) else None


def agent_of(given: Given, room: Room, letter: str) -> Agent:
    """A person gives their own body, unless another is asked for. The letter names someone who has no name."""
    if not (isinstance(given.speed, Real) and SPEEDS[0] <= given.speed <= SPEEDS[1]):
        raise PiGraphError(f"The speed {given.speed!r} is not a number between {SPEEDS[0]:g} and {SPEEDS[1]:g}.")
    graph, person = gaits_of(None if given.model is None else open_model(given.model)), person_at(given.start)
    if not isinstance(given.behaviour, str) or given.behaviour not in graph.gaits:
        raise unknown("behaviour", str(given.behaviour), graph.gaits)
    character = read_rig(person).character if person and not given.body else builtin(given.body or "man")
    floor, name = plan_of(room, character), str(given.name or (person.name if person else letter))
    stance = _stance(CURSOR if given.start is None else given.start, "start")
    place = _free(floor, stance.place, "start", None)
    moved = float(np.linalg.norm(place - stance.place))
    notes = (f"{name} starts from the nearest free floor, {moved:.1f} m away.",) * (moved > floor.least)
    walker = Walker(graph, character, floor.ground, float(given.speed))
    return Agent(name, given.behaviour, walker, floor, Stance(place, stance.heading), notes)


def plan_to(agent: Agent, legs: Sequence[tuple[str, Spot]]) -> Plan:
    """To go to furniture or a person is to go to the nearest floor beside it that can be got to."""
    own, place = [], agent.start.place
    for behaviour, spot in legs:
        solid = isinstance(spot, str | Object) and not _is_cursor(spot) and object_called(spot).type == "MESH"
        place = _free(agent.floor, _stance(spot, "goal").place, "goal", place, solid)
        own.append(Leg(behaviour, place))
    return Plan(agent.walker, agent.floor, agent.start, own)


def plans_in(plans: str | Sequence[str], agents: Sequence[Agent]) -> dict[str, Plan]:
    """By their words, such as `run Door > sneak 2,-1 | rival: Desk`. With no behaviour, a leg has the agent's own."""
    texts = [plans] if isinstance(plans, str) else plans
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise PiGraphError("Give plans as text, such as 'run Door > sneak Desk | walk Desk'.")
    if len(re.findall("[>|]", whole := "|".join(texts))) >= MOST_LEGS:
        raise PiGraphError(f"The plans have more than {MOST_LEGS} legs in all.")
    found = {}
    for text in filter(None, map(str.strip, whole.split("|"))):
        if (theirs := text.lower().startswith(RIVAL)) and len(agents) < 2:
            raise PiGraphError(f"{text!r} is a rival's plan, and there is no rival.")
        steps, agent = text[theirs * len(RIVAL) :].split(">"), agents[theirs]
        if not all(map(str.strip, steps)):
            raise PiGraphError(f"{text!r} has a leg that leads nowhere.")
        found[text] = plan_to(agent, [_leg(step.strip(), agent) for step in steps])
    return found


def _leg(step: str, agent: Agent) -> tuple[str, Spot]:
    gaits, objects = agent.walker.graph.gaits, scene().objects
    said = [name for name in gaits if step.lower().startswith(f"{name} ") and step not in objects]
    behaviour = max(said, key=len, default="")
    place = step[len(behaviour) :].strip()
    place = place if place in objects else place.removeprefix("to ")
    if re.fullmatch(r"-?\d*\.?\d+\s*,\s*-?\d*\.?\d+", place):
        return behaviour or agent.behaviour, [float(number) for number in place.split(",")]
    if not said and place not in objects and (words := place.partition(" "))[2] in objects:
        raise unknown("behaviour", words[0], gaits)
    return behaviour or agent.behaviour, place


def _is_cursor(spot: Spot) -> bool:
    return isinstance(spot, str) and spot == CURSOR and CURSOR not in scene().objects


def _stance(spot: Spot, role: str) -> Stance:
    """A person's is that of their hips as they are posed now. With no heading, one faces -Y."""
    if person := person_at(spot):
        return stance_of(read_pose(read_rig(person)))
    stance = stance_at(spot, role)
    assert stance is not None
    heading = headings_of(np.array(scene().cursor.matrix)) if _is_cursor(spot) else np.nan_to_num(stance.heading)
    return Stance(stance.place, float(heading))


def _free(floor: FloorPlan, place: Floats, role: str, joined_to: Floats | None, solid: bool = False) -> Floats:
    """The place, or if it is in something one close by with room to stand, on the side that they come from.

    The middle of a `solid` thing is in it, though there may be room there, as in a wardrobe.
    """
    shut_in = solid and not floor.reachable(joined_to)[floor.grid.cells_of(place)]
    if floor.clearance(place) > floor.least + floor.grid.cell and not shut_in:
        return place
    for cells in (floor.reachable(joined_to), floor.reachable(place)):
        places = floor.grid.places[cells & (floor.clearances > floor.least + floor.grid.cell)]
        if len(places) and (gaps := np.linalg.norm(places - place, axis=1)).min() < BESIDE:
            ways = 0 if joined_to is None else np.linalg.norm(places - joined_to, axis=1)
            nearest: Floats = places[(gaps + ways / 2).argmin()]
            return nearest
    check_free(floor, place, role)
    return place
