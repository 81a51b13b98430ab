"""The props of a scene through time: where each rests or who holds it, and its state."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..catalog.working import Prop, PropMotion
from ..geometry.room import Placed
from ..geometry.transforms import to_world, upright
from ..locomotion.clip import FPS
from ..manipulation.grasps import HOLD, PRESS, built_in
from ..manipulation.laying import HANDLE
from ..manipulation.paths import blended, eased
from ..manipulation.station import FACING
from ..manipulation.things import WALL, box_of

SPAN, TALL = 0.09, 0.08  # m across what one hand takes from above; and the height of what it takes from the side
GROWING, SPECK = 0.3 * FPS, 1e-3  # frames in which a tool comes or goes, and its scale while it is gone
SETTLING = 0.5 * FPS  # frames in which a thing that is handed over slides into the grip
Bones = Mapping[str, tuple[Floats, Floats]]  # by actor, the positions and rotations of the joints at every frame


class Holder(NamedTuple):
    actor: str
    joint: str


@dataclass(eq=False)
class Item:
    """Frames are at FPS."""

    name: str
    prop: Prop
    transform: Floats  # where it rests, or rested last
    state: float = 0.0  # as in a PropMotion
    holder: Holder | None = None
    offset: Floats | None = None  # in the frame of the first holder's joint, if it begins in a hand
    inside: str = ""  # the item that it lies in
    new: bool = False  # it was added, and so may have stood turned any way
    tool: bool = False  # a pose brought it, and it is pocketed when the hand is needed
    seen: tuple[float, float] = (-np.inf, np.inf)
    changes: list[tuple[int, Holder | None]] = field(default_factory=list)
    meant: dict[int, Floats] = field(default_factory=dict)  # by the number of a change, from one
    states: list[tuple[int, Floats, Floats]] = field(default_factory=list)  # from a frame: states, and a stream

    def __post_init__(self) -> None:
        self.first = self.transform, self.state, self.holder

    @property
    def noun(self) -> str:
        return self.prop.part.category or "thing"

    @property
    def middle(self) -> Floats:
        return to_world(self.transform, box_of(self.prop, self.state).mean(axis=0))

    @property
    def handle(self) -> Floats:
        """Where a hand goes to work it."""
        if self.can_be():
            return self.middle
        box = self.prop.part.mesh.bounds
        front = np.array([box[:, 0].mean(), box[0, 1], box[:, 2].mean()])
        return to_world(self.transform, front if self.prop.button is None else self.prop.button[0])

    @property
    def placed(self) -> Placed:
        return Placed(replace(self.prop.part, name=self.name), self.transform)

    @cached_property
    def handled(self) -> Prop:
        """As the noun whose grasps suit it."""
        if any(self.noun in grasp.on and set(grasp.use) - {"rest"} for grasp in built_in()):
            return self.prop
        *level, height = np.ptp(self.prop.part.mesh.bounds, axis=0)
        narrow, hollow = min(level) < SPAN, self.prop.cavity is not None
        noun = ("cup" if hollow else "bottle" if height > TALL else "phone") if narrow else "bowl" if hollow else "book"
        pressed = self.prop.button is not None and abs(self.prop.button[1, 2]) < 0.5
        return replace(self.prop, part=replace(self.prop.part, category="lightswitch" if pressed else noun))

    @cached_property
    def ear(self) -> Floats:
        """(N, 3): the points of a mug's handle, in its frame."""
        vertices, cavity = self.prop.part.mesh.vertices, self.prop.cavity
        if cavity is None or self.handled.part.category != "cup":
            return np.zeros((0, 3))
        points: Floats = vertices[np.hypot(*vertices[:, :2].T) > cavity[:, 0].max() + 3 * WALL]
        return points

    def turned_for(self, heading: float, side: str) -> Floats:
        """Its transform with the handle out of the way of that hand, of someone with this heading."""
        if not len(self.ear):
            return self.transform
        x, y, _ = self.ear.mean(axis=0)
        wanted = heading + FACING + (HANDLE if side == "r" else np.pi - HANDLE)
        return upright(self.transform[:3, 3], wanted - float(np.arctan2(y, x)))

    def can_be(self, use: str = HOLD) -> bool:
        known = any(self.handled.part.category in grasp.on and use in grasp.use for grasp in built_in())
        return known and (use != PRESS or self.prop.button is not None)

    @property
    def takes_both(self) -> bool:
        return all(grasp.both for grasp in built_in() if self.handled.part.category in grasp.on and HOLD in grasp.use)

    def passes(self, frame: int, holder: Holder | None, offset: Floats | None = None) -> None:
        """`offset` is where it should be in the holder's joint, if they may have fallen short of that."""
        self.holder = holder
        self.meant |= {} if offset is None else {len(self.changes) + 1: offset}
        self.changes.append((frame, holder))

    def spans(self, times: Floats) -> list[tuple[int, int, Holder | None]]:
        """The first and the last of these frames at which each holder has it, or none does."""
        cuts = [int(np.abs(times - frame).argmin()) for frame, _ in self.changes]
        holders = [self.first[2], *(each for _, each in self.changes)]
        return list(zip([0, *cuts], [*cuts, len(times) - 1], holders, strict=True))

    def motion(self, bones: Bones, times: Floats) -> PropMotion:
        """At these frames, which `bones` have. It keeps to a hand as that met it, and so never jumps."""
        (last, state, _), count = self.first, len(times)
        transforms, offset = np.tile(last, (count, 1, 1)), self.offset
        for number, (first, until, who) in enumerate(self.spans(times)):
            span = slice(first, until + 1)
            if who is None:
                transforms[span] = transforms[first]
                continue
            hands = joint_frames(bones[who.actor][0][span], bones[who.actor][1][span], who.joint)
            met = np.linalg.inv(hands[0]) @ transforms[first] if offset is None else offset
            shares, offset = eased((times[span] - times[first]) / SETTLING), None
            transforms[span] = hands @ blended(met, self.meant.get(number, met), shares)
        states, stream = np.full(count, state), np.zeros(count)
        for frame, own, falls in self.states:
            frames = frame + np.arange(len(own))
            states = np.where(times >= frame, np.interp(times, frames, own), states)
            stream = np.maximum(stream, np.interp(times, frames, falls, 0, 0))
        return PropMotion(self.prop, transforms @ self._scaling(times), states, stream)

    def _scaling(self, times: Floats) -> Floats:
        sizes = np.maximum(eased(np.minimum(times - self.seen[0], self.seen[1] - times) / GROWING), SPECK)
        scaling = np.tile(np.eye(4), (len(times), 1, 1))
        scaling[:, :3, :3] *= sizes[:, None, None]
        scaling[:, :3, 3] = np.outer(1 - sizes, self.prop.part.mesh.bounds.mean(axis=0))
        return scaling


def joint_frames(positions: Floats, turns: Floats, joint: str) -> Floats:
    """(T, 4, 4), from those of all joints."""
    frames, number = np.tile(np.eye(4), (len(positions), 1, 1)), joints.INDEX[joint]
    frames[:, :3, :3], frames[:, :3, 3] = turns[:, number], positions[:, number]
    return frames
