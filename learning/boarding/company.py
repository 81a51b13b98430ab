"""Everyone and everything in a scene, as far as it has been played. Frames are at FPS."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..errors import PiGraphError
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import Scenery
from ..geometry.transforms import upright, wrapped
from ..gestures.schema import Schema
from ..language.itinerary import Deed
from ..locomotion.clip import FPS
from ..locomotion.floor_plan import FloorPlan, plan_of
from ..locomotion.graph import MotionGraph
from ..locomotion.stance import Stance, ahead_of, heading_along
from ..pigraphs.spots import middle_of
from ..screenplay.script import ScriptBeat, noun_of
from ..sets.setting import Setting
from ..settling.poses import key_of, stands
from ..story.acting import Acting
from ..story.blocking import Mark
from ..story.casting import Carried
from ..story.reel import Reel
from ..take import Track
from .grips import Fitting, Holds, InHand, fitting_of
from .holds import HEAD, Hold, Move
from .items import Item

NECK = np.radians(125)  # to the side: the furthest that anyone looks without turning round
Sight = Placed | Carried
_scenery = lru_cache(maxsize=2)(Scenery)


class Timing(NamedTuple):
    """Of a beat."""

    first: int
    height: int | None  # None for the frame at which a gesture is widest
    last: int


class Look(NamedTuple):
    first: int
    last: int
    sight: Sight
    most: float = NECK  # to the side, past which it is not looked at


class Splice(NamedTuple):
    """A motion of the whole body, faded in over the reel's and out again."""

    first: int
    motion: Motion
    fade: int


class Rest(NamedTuple):
    """What is left of getting up from a table: stepping out, and pushing the chair in."""

    motion: Motion
    chair: Track


@dataclass(eq=False)
class Player:
    reel: Reel
    present: bool
    held: list[InHand] = field(default_factory=list)
    moves: dict[str, list[Move]] = field(default_factory=lambda: {side: [] for side in joints.SIDES})
    splices: list[Splice] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    rest: Rest | None = None
    crossings: list[int] = field(default_factory=list)  # when they set out from the wings, and were back in them

    @property
    def name(self) -> str:
        return self.reel.actor.name

    @property
    def character(self) -> Character:
        return self.reel.actor.character

    @property
    def fitting(self) -> Fitting:
        return fitting_of(self.character)

    @property
    def now(self) -> int:
        return len(self.reel) - 1

    @property
    def upright(self) -> bool:
        return stands(self.character.skeleton, key_of(self.character.skeleton, self.reel.last))

    @property
    def free(self) -> list[str]:
        """The sides that hold nothing, the abler first."""
        sides = "lr" if self.reel.actor.beat.left_handed else "rl"
        return [side for side in sides if not any(side in each.grips for each in self.held)]

    @property
    def calls(self) -> bool:
        return any(self.hold(side).anchor == HEAD for side in self.moves)

    def holding(self, item: Item) -> InHand | None:
        return next((each for each in self.held if each.item is item), None)

    def has(self, held: Sequence[InHand]) -> None:
        self.held = list(held)
        self.reel.full = frozenset(side for each in held for side in each.grips)

    def hold(self, side: str) -> Hold:
        return self.moves[side][-1].to if self.moves[side] else Hold()

    def move(self, holds: Holds, first: int, seconds: float, bulge: Floats | None = None) -> int:
        """As soon after that frame as the hands are ready. Says when they arrive."""
        first = max([first, *(self.moves[side][-1].last + 1 for side in holds if self.moves[side])])
        last = first + round(seconds * FPS)
        for side, hold in holds.items():
            self.moves[side].append(Move(first, last, hold, np.zeros(3) if bulge is None else bulge))
        return last

    def bearing(self, point: Floats) -> float:
        """To their left."""
        here = self.reel.stance
        return float(wrapped(heading_along(point[:2] - here.place) - here.heading))


@dataclass(eq=False)
class Company:
    setting: Setting
    room: Room  # without the items
    graph: MotionGraph
    schemas: Mapping[str, Schema]
    seed: int
    items: dict[str, Item] = field(default_factory=dict)  # by key, and by name those that have none
    players: dict[str, Player] = field(default_factory=dict)
    poses: dict[str, Mark] = field(default_factory=dict)  # by beat
    pinned: Mapping[str, Stance] = field(default_factory=dict)  # by beat: where a locked one was played
    beat: ScriptBeat = field(default_factory=lambda: ScriptBeat("", "", ""))  # that is being played
    played: Sequence[ScriptBeat] = ()
    coming: Sequence[ScriptBeat] = ()
    doubts: dict[str, list[str]] = field(default_factory=dict)  # by beat
    implied: dict[str, list[str]] = field(default_factory=dict)  # by beat: the steps that it needed first

    @property
    def scenery(self) -> Scenery:
        return _scenery(self.room)

    def shift(self, name: str, transform: Floats) -> None:
        """A piece of furniture is now there."""
        things = (replace(each, transform=transform) if each.part.name == name else each for each in self.room.things)
        self.room = replace(self.room, things=tuple(things))

    @property
    def resting(self) -> list[Item]:
        return [item for item in self.items.values() if not (item.holder or item.tool)]

    @property
    def obstacles(self) -> Room:
        """With what stands out over the floor: a thing that is never carried, and its open door."""
        fixed = [item for item in self.resting if not item.can_be()]
        leaves = [
            Placed(prop.leaf, item.transform @ prop.hinge.swung(np.array([item.state]))[0])
            for item in fixed
            if (prop := item.prop).leaf and prop.hinge and item.state and prop.button is None
        ]
        return self.room.having(*(item.placed for item in fixed), *leaves)

    def seed_of(self, purpose: str) -> int:
        """The beat's own, so that it is played alike whatever comes before it."""
        return zlib.crc32(f"{self.seed} {self.beat.id} {self.beat.take} {purpose}".encode())

    def rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(self.seed_of(purpose))

    def doubt(self, sentence: str) -> None:
        self.doubts.setdefault(self.beat.id, []).append(sentence)

    def imply(self, step: str) -> None:
        self.implied.setdefault(self.beat.id, []).append(step)

    def others(self, player: Player) -> list[Player]:
        return [other for other in self.players.values() if other is not player and other.present]

    def plan(self, player: Player) -> FloorPlan:
        return plan_of(self.obstacles, player.character)

    def taken(self, player: Player, but: Player | None = None) -> Floats:
        """(N, 2): where the others are."""
        places = [other.reel.stance.place for other in self.others(player) if other is not but and other.reel.pieces]
        return np.reshape(places, (-1, 2))

    def acting(self, player: Player, mark: Mark) -> Acting:
        seen = [o for o in self.players.values() if o.present or self.setting.entrance.screened or o is player]
        mark = replace(mark, seed=self.seed_of(f"{player.name} {mark.deed}"))
        return Acting(player.reel, mark, [each.reel for each in seen], self.obstacles, self.graph, self.schemas)

    def play(self, player: Player, mark: Mark) -> None:
        """With no pause after it."""
        reel, acting = player.reel, self.acting(player, replace(mark, deed=replace(mark.deed, seconds=0.0)))
        reel.marks.append(acting.mark)
        try:
            acting.play()
        finally:
            del reel.marks[len(reel.done) :], reel.begun[len(reel.done) :]

    def until(self, frame: int, *players: Player) -> None:
        for player in players:
            self.acting(player, Mark(Deed(source=str(frame)))).stay(frame - player.now)

    def item(self, key: str) -> Item:
        if key not in self.items:
            raise PiGraphError(f"There is no {noun_of(key) or 'thing'} that can be handled.")
        return self.items[key]

    def thing(self, key: str) -> Placed:
        if key in self.items:
            return self.items[key].placed
        name = self.setting.names.get(key)
        if found := next((thing for thing in self.room.things if thing.part.name == name), None):
            return found
        raise PiGraphError(f"There is no {noun_of(key)}.")

    def sight(self, key: str) -> Sight:
        """Of a person or a thing."""
        if key in self.players:
            return Carried(key, "head") if self.players[key].present else self.doorway
        holder = self.items[key].holder if key in self.items else None
        return Carried(*holder) if holder else self.thing(key)

    def point(self, sight: Sight) -> Floats:
        if isinstance(sight, Placed):
            return middle_of(sight)
        player = self.players[sight.actor]
        return np.asarray(player.reel.last.joints(player.character.skeleton)[0][0, joints.INDEX[sight.joint]])

    @cached_property
    def doorway(self) -> Placed:
        inside = self.setting.entrance.inside
        place = inside.place - ahead_of(inside.heading)
        spot = Part("doorway", Mesh(np.zeros((1, 3)), np.zeros((0, 3), np.intp)))
        return Placed(spot, upright(np.append(place, self.room.floor + 1.5), 0.0))

    def next_of(self, player: Player) -> ScriptBeat | None:
        """What they do next, speech and looks aside."""
        own = (beat for beat in self.coming if beat.actor == player.name)
        return next((beat for beat in own if not (beat.speech or beat.gesture or beat.verb == "look")), None)
