"""When a deed's gestures are made, and the turn on the spot before one. They are layered on in the cutting."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.motion import Motion
from ..errors import unknown
from ..geometry.room import Room
from ..geometry.transforms import wrapped
from ..gestures.casting import HandsFullError
from ..gestures.layering import span_of
from ..gestures.places import Setting
from ..gestures.schema import Schema
from ..gestures.variation import takes_targets
from ..language.itinerary import Gesture
from ..locomotion.clip import FPS
from ..locomotion.stance import heading_along
from .blocking import Mark
from .casting import Carried
from .layers import Layer, things_of
from .phrasing import WAYS, glance, goes_on, has_hands, moves_head, phrased
from .reel import Reel

AT_A_THING, AT_SOMEONE = np.radians([70, 50])  # to the side, past which someone who stands turns first
SWEEP = np.radians(140)  # between the targets that are taken from one stance
SETTING_OUT, LOOKING = 0.5, 0.3  # s of a walk before a gesture, and by which a look leads one
AROUND = 2.0  # s of a walk that are left for setting out, and for the hand to rise and drop


@dataclass(eq=False)
class Signing:
    """Adds the Layers of a mark's gestures to a reel."""

    reel: Reel
    mark: Mark
    cast: Sequence[Reel]
    schemas: Mapping[str, Schema]
    room: Room
    stay: Callable[[int], None]

    def here(self, turn: Callable[[float], None] | None) -> None:
        """The deed's gestures, where they are. `turn` brings someone who is free to do so to a heading."""
        for group in self._groups():
            for targets in self._sweeps(group[0], bool(turn)):
                if turn and (heading := self._heading(targets)) is not None:
                    turn(heading)
                self.stay(self._made(group, targets, len(self.reel) - 1) - len(self.reel))

    def on_the_way(self, first: int) -> None:
        """During the walk that has just been added, from that frame. They stand until the last has ended."""
        groups, clock = self._groups(), first + round(SETTING_OUT * FPS)
        for group in groups:
            lead, spare = group[0], (len(self.reel) - first) / FPS - AROUND
            schema, sweeps = self.schemas[lead.name], self._sweeps(lead, False)
            if len(groups) == len(sweeps) == 1 and goes_on(schema) and has_hands(schema) and spare > AROUND:
                group[0] = lead if lead.count or lead.seconds else replace(lead, seconds=spare)
            for targets in sweeps:
                clock = self._made(group, targets, clock)
        self.stay(clock - len(self.reel) if groups else 0)

    def _groups(self) -> list[list[Gesture]]:
        """In turn. A gesture of the head goes with one of the hands that leaves the head alone."""
        groups: list[list[Gesture]] = []
        for gesture in self.mark.deed.gestures:
            if gesture.name not in self.schemas:
                raise unknown("gesture", gesture.name, self.schemas)
            pair = sorted([*(groups[-1] if groups else ()), gesture], key=lambda g: not has_hands(self.schemas[g.name]))
            hands, head = (self.schemas[each.name] for each in (pair[0], pair[-1]))
            if len(pair) == 2 and has_hands(hands) and not (has_hands(head) or moves_head(hands) or pair[1].targets):
                groups[-1] = pair
            else:
                groups.append([gesture])
        return groups

    def _sweeps(self, gesture: Gesture, turns: bool) -> list[list[str]]:
        """The targets, as many at a time as one gesture can take in."""
        sweeps: list[list[str]] = []
        for target in gesture.targets:
            joins = sweeps and takes_targets(self.schemas[gesture.name])
            if joins and not (turns and np.ptp(self._bearings([*sweeps[-1], target])) > SWEEP):
                sweeps[-1].append(target)
            else:
                sweeps.append([target])
        return sweeps or [[]]

    def _bearings(self, targets: Sequence[str]) -> Floats:
        """From straight ahead, each within half a turn of the first."""
        stance, things = self.reel.stance, self._setting(len(self.reel) - 1).things
        bearings = np.array(
            [
                -np.arctan2(*WAYS[name][:2])
                if name in WAYS
                else heading_along(things[name].middle.reshape(-1, 3)[-1, :2] - stance.place) - stance.heading
                for name in targets
            ]
        )
        return np.asarray(wrapped(bearings[0]) + wrapped(bearings - bearings[0]))

    def _heading(self, targets: Sequence[str]) -> float | None:
        """None if they need not turn. A direction, and what they hold, would only turn with them."""
        own = [n for n, s in self.mark.sights.items() if isinstance(s, Carried) and s.actor == self.reel.actor.name]
        if not targets or any(name in WAYS or name in own for name in targets):
            return None
        bearings, people = self._bearings(targets), {reel.actor.name for reel in self.cast}
        most = AT_SOMEONE if people.issuperset(targets) else AT_A_THING
        middle = float(bearings.max() + bearings.min()) / 2
        return self.reel.stance.heading + middle if np.abs(bearings).max() > most and abs(middle) > most / 4 else None

    def _setting(self, frame: int) -> Setting:
        """With everyone as they are at that frame, or as they were last."""
        reel = self.reel
        bodies = {each.actor.name: (each.actor.character, each.at(frame)) for each in self.cast}
        pose, left = reel.pose or reel.brought, reel.actor.beat.left_handed
        holding = frozenset(joint[-1] for joint in (pose.held.values() if pose else ())) & set(joints.SIDES)
        return Setting(self.room, things_of(self.mark.sights, bodies), holding | reel.full, left)

    def _made(self, group: Sequence[Gesture], targets: Sequence[str], first: int) -> int:
        """Together. Says the frame by which they have ended."""
        reel, setting, base = self.reel, self._setting(first), self.reel.at(first)
        looks = bool(targets) and not takes_targets(self.schemas[group[0].name])
        start, layers, end = first + looks * round(LOOKING * FPS), list[Layer](), first
        for gesture in group:
            own, clock = self._layers(gesture, targets if gesture is group[0] else (), base, setting, start)
            layers, end = layers + own, max(end, clock)
        if looks and layers:
            look = glance(targets[0], max((end - first) / FPS - LOOKING, LOOKING))
            last = first + span_of(look, reel.actor.character, base, setting).stop
            layers.insert(0, layers[0]._replace(schema=look, first=first, last=last, hand=None))
            end = max(end, last)
        reel.layers += layers
        return end + 1

    def _layers(
        self, gesture: Gesture, targets: Sequence[str], base: Motion, setting: Setting, clock: int
    ) -> tuple[list[Layer], int]:
        reel, layers, hand = self.reel, [], gesture.hand if gesture.hand in ("left", "right") else None

        def lasts(schema: Schema) -> float:
            return span_of(schema, reel.actor.character, base, setting, 0, hand).stop / FPS

        try:
            for schema in phrased(gesture, self.schemas[gesture.name], targets, lasts):
                first, clock = clock, clock + round(lasts(schema) * FPS)
                layers.append(Layer(gesture.name, schema, first, clock, hand, setting, self.mark.sights))
        except HandsFullError:
            reel.notes.append(f"{reel.actor.name} has no free hand for {gesture.name!r}, so that is left out.")
        if gesture.hand == "both" and any(layer.schema.hand != "both" for layer in layers):
            reel.notes.append(f"{reel.actor.name}'s {gesture.name!r} keeps its own hands, and is not made with both.")
        return layers, clock
