"""A room, ready for a scene."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..arrays import Floats
from ..catalog.working import Prop
from ..geometry.room import Placed, Room
from ..locomotion.stance import Stance


class Entrance(NamedTuple):
    inside: Stance  # a step or two into the room, facing into it
    wings: tuple[Stance, ...]  # one for each of the cast: where they wait before they enter, and go when they leave
    screened: bool  # walls hide the wings. Otherwise whoever is there must be hidden


class Lamp(NamedTuple):
    place: Floats  # (3,)
    watts: float
    colour: tuple[float, float, float]
    radius: float = 0.4  # m; a larger one casts softer shadows


@dataclass(frozen=True, eq=False)
class Setting:
    room: Room  # with all that was added
    added: tuple[Placed, ...]
    names: Mapping[str, str]  # by each key of the scene, the part that it is
    entrance: Entrance
    props: Mapping[str, Prop] = field(default_factory=dict)  # by part: what is handled, opened or switched
    brought: Mapping[str, Prop] = field(default_factory=dict)  # by key: what someone brings, and is not in the room
    lamps: tuple[Lamp, ...] = ()
    notes: tuple[str, ...] = ()  # what was added to a given set, and where people enter it
    opened: frozenset[str] = frozenset()  # the props that start open or on, since the first beat on them shuts them
    seats: Mapping[tuple[str, str], str] = field(default_factory=dict)  # by actor and key, their own if it is for one
    stances: Mapping[str, Stance] = field(default_factory=dict)  # by an added prop's part: free floor that reaches it
