"""All that is asked of a pose once it has been carried to its new place."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..body import joints, regions
from ..body.goals.collision import KeepApart
from ..body.goals.contact import Rest
from ..body.goals.together import KeepTogether
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.room import FLOOR, Placed
from ..geometry.scenery import UP, Scenery, facing, give_of
from ..geometry.surfels import Surface
from ..pigraphs.rests import reaches_floor
from .carry import carried
from .look import Look
from .pins import Pin
from .situation import Situation
from .ties import GRIPPED, TOUCHING, Tie, carrier_of, clasps_of

SLEEVES = 0.012  # m by which limbs press into the body
ARMPIT = 0.6  # of the upper arm, which is one surface with the chest
LYING = np.radians(55)  # of the pelvis from upright


@dataclass(frozen=True, eq=False)
class Task:
    was: Situation
    old_ties: list[Tie]
    scenery: Scenery  # as it is now
    moves: Mapping[str, Floats]  # by the name of a part, from where it was to where it is; these may scale
    carry: Floats
    pins: list[Pin]
    look: Look | None
    guide: Floats | None = None  # (J, 3): the angles of an earlier pose that kept the pins

    @cached_property
    def start(self) -> Posed:
        return Posed(self.was.posed.character, carried(self.was.posed.pose, self.carry))

    @cached_property
    def things(self) -> dict[str, Placed]:
        return {thing.part.name: thing for thing in self.scenery.room.things}

    @cached_property
    def carrier(self) -> str:
        tie = carrier_of(self.old_ties, self.was.used)
        return tie.thing if tie else FLOOR

    @cached_property
    def ties(self) -> list[Tie]:
        """A tie to a thing in use goes where that has gone. Any other goes along, to take what it finds there."""
        there = [tie for tie in (*self.old_ties, *self._footing()) if tie.thing == FLOOR or tie.thing in self.things]
        kept = [tie for tie in there if not any(pin.frees(tie.region) for pin in self.pins)]
        return [tie.moved(self.move_of(tie)) for tie in kept]

    @cached_property
    def supports(self) -> list[Tie]:
        """The ties that carry the person."""
        borne = [t for t in self.ties if t.thing == self.carrier and t.bears and t.kind not in regions.ARM]
        feet = [tie for tie in borne if tie.kind in ("heel", "toes")]
        return borne if feet == borne else borne[:1]

    @cached_property
    def clasps(self) -> list[KeepTogether]:
        """A pinned hand leaves what it lay on, but takes the other hand along if the two share a prop."""
        pinned, busy = {pin.joint for pin in self.pins}, {tie.joint for tie in self.ties if self.is_work(tie)}
        hands = set(np.flatnonzero(joints.named("hand")).tolist())

        def holds(clasp: KeepTogether) -> bool:
            if clasp.weight == GRIPPED and clasp.other in hands:
                return not hands <= pinned
            arm = any(pin.is_hand and pin.limb[clasp.other] for pin in self.pins)
            return not arm and clasp.one not in pinned | busy

        return list(filter(holds, clasps_of(self.was)))

    @cached_property
    def apart(self) -> list[KeepApart]:
        """The goals that keep each limb, and each prop, out of the rest of the body."""
        probes = probes_of(self.start.character)
        probes = probes.where(~regions.named("upperarm")[probes.regions] | (probes.along > ARMPIT))
        legs = probes.where(~regions.named("thigh")[probes.regions] | (probes.along > 0.5))
        pairs = [(legs.of(*regions.LEG, side="l"), legs.of(*regions.LEG, side="r"))]
        pairs.append((probes.of(*regions.ARM), probes.of(*regions.TRUNK, *regions.LEG)))
        pairs.append((probes.of(*regions.ARM, side="l"), probes.of(*regions.ARM, side="r")))
        goals = [KeepApart(one, other, SLEEVES) for one, other in pairs if len(one) and len(other)]
        body = probes.where(~regions.named("hand")[probes.regions])
        return goals + [KeepApart(prop.probes, body, 0.0, 250.0) for prop in self.was.props]

    @property
    def lying(self) -> bool:
        return bool(self.start.turns[0][2, 2] < np.cos(LYING))

    def move_of(self, tie: Tie) -> Floats:
        return self.moves.get(tie.thing, np.eye(4)) if self.is_followed(tie) else self.carry

    def is_followed(self, tie: Tie) -> bool:
        return tie.thing != FLOOR and tie.thing in (*self.was.used, self.carrier)

    def is_asked(self, tie: Tie) -> bool:
        """Whether it is the point of an action, as a hand on a keyboard or a foot on a stool is."""
        return tie.thing in self.was.used and tie.thing not in (FLOOR, self.carrier)

    def is_work(self, tie: Tie) -> bool:
        return tie.kind == "hand" and self.is_asked(tie)

    def rest(self, tie: Tie, weight: float) -> Rest:
        return Rest(tie.probes, self._surface(tie), weight, tie.give)

    def _surface(self, tie: Tie) -> Surface:
        if tie.thing != FLOOR:
            return facing(self.things[tie.thing], UP if tie.bears else tie.normal)
        return self.scenery.ground()

    def _footing(self) -> list[Tie]:
        """Ties for feet that hung, and can reach the floor from where the seat is now."""
        old, character = self.was.posed, self.start.character
        height, before = self.start.pose.root[2] - self.scenery.room.floor, old.pose.root[2] - self.was.room.floor
        hung = all(tie.kind not in ("heel", "toes") for tie in self.old_ties)
        if not hung or self.lying or height > before - TOUCHING or not reaches_floor(character, height):
            return []
        soles = [
            (f"{kind}_{s}", probes_of(character).of(kind, side=s)) for s in joints.SIDES for kind in ("heel", "toes")
        ]
        return [
            Tie(region, FLOOR, probes, old.positions[regions.REGIONS[region].joint], UP, 0.0, give_of(None))
            for region, probes in soles
            if len(probes)
        ]
