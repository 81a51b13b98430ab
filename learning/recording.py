"""What is learned from: people moving in a room, and what they were doing when."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .arrays import Bools, Floats
from .beat import Action
from .body.character import Character
from .body.motion import Motion
from .geometry.room import Room


class ActionRange(NamedTuple):
    """Seconds from the first frame; both ends are included."""

    start: float
    end: float
    actions: tuple[Action, ...]
    manner: tuple[str, ...] = ()  # words for how it is done, such as `slouched`


@dataclass(frozen=True, eq=False)
class Capture:
    """One person of a recording, retargeted to a stand-in of their size. Frame zero is the recording's time zero."""

    character: Character
    motion: Motion
    present: Bools  # (T,): the person was seen in this frame; the others are filled in
    measured: Bools  # (J,): the joint's rotation comes from the recording; the others are at rest
    noise: float = 0.0  # metres: how far a tracked joint strays, judged by how much rigid bones change length
    bone_lengths: Floats | None = None  # (T, J): each joint from its parent as tracked, NaN if not; None if rigid


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    people: tuple[Capture, ...]
    room: Room
    ranges: tuple[ActionRange, ...]
    props: dict[int, Floats] = field(default_factory=dict)  # (T, 4, 4) for each thing of the room that moves

    def room_at(self, frame: int) -> Room:
        things = list(self.room.things)
        for number, track in self.props.items():
            things[number] = replace(things[number], transform=track[min(frame, len(track) - 1)])
        return replace(self.room, things=tuple(things))
