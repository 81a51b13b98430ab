"""How a thing is held out, and where the other's hands take it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, cross, unit
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_local, to_world
from ..manipulation.grasps import HOLD
from ..manipulation.paths import shifted
from ..manipulation.taking import Choice, Wish, choices
from ..manipulation.things import Things, box_of
from ..manipulation.timeline import Contact, Timeline
from . import spells
from .company import Company, Player
from .grips import NOTHING, InHand, best_grip, moved, served, top_under
from .holds import frames_of
from .spells import Spell

SPINS, ASIDE = np.radians([0, -35, 35, -70, 70]), (0.0, -0.12, 0.12)  # about the vertical; and m across the way
ELBOW_UP = 200.0  # the further cost of fingers that point down on a cup, which in the air they need not
ACROSS = np.radians(20)  # to the other side, past which a hand does not reach if the other can


@dataclass(frozen=True, eq=False)
class Offer:
    company: Company
    giver: Player
    taker: Player
    held: InHand

    @cached_property
    def _spells(self) -> list[Spell]:
        """Neither is played: they only say what is easy for each."""
        return [spells.begin(self.company, each, np.zeros((0, 3)), None) for each in (self.giver, self.taker)]

    @cached_property
    def _middle(self) -> Floats:
        return np.asarray(box_of(self.held.item.prop, self.held.item.state).mean(axis=0))

    def easiest(self, point: Floats) -> Floats:
        """The thing's transform, with its middle near the point, that suits both of them best."""
        giver, side = self.giver, self.held.side
        carried, body = giver.fitting.carrying(self.held)[side], giver.reel.last.joints(giver.character.skeleton)
        at = frames_of(carried, side, body, self.company.scenery)[0] @ np.linalg.inv(self.held.grips[side].frame)
        at = shifted(at, point - to_world(at, self._middle))
        if len(self.held.grips) > 1:
            return at
        at = min((self._spun(at, spin) for spin in SPINS), key=self._cost)
        across = unit(cross(UP, point - body[0][0, 0]))
        return min((shifted(at, step * across) for step in ASIDE), key=self._cost)

    def taking(self, at: Floats) -> dict[str, Contact]:
        """The taker's hands on it, beside the giver's as far as there is a choice."""
        line, ways = self._ways(at)
        alone = replace(line, things=replace(line.things, clutter=line.things.clutter[1:]))
        hands = best_grip(alone, self.held.item, ways)
        return {side: moved(contact, self._spells[1].frame) for side, contact in hands.items()}

    def _spun(self, at: Floats, angle: float) -> Floats:
        turned = at.copy()
        turned[:3, :3] = about_z(np.array(angle)) @ at[:3, :3]
        return shifted(turned, to_world(at, self._middle) - to_world(turned, self._middle))

    def _cost(self, at: Floats) -> float:
        spell = self._spells[0]
        frames = {side: np.linalg.inv(spell.frame) @ at @ grip.frame for side, grip in self.held.grips.items()}
        own = sum(spell.line.place.arms[side].effort(frame[None], NOTHING).costs[0] for side, frame in frames.items())
        return float(own + self._ways(at)[1][0].cost)

    def _ways(self, at: Floats) -> tuple[Timeline, list[Choice]]:
        """What takes two hands is taken from the far side, as though that were its front."""
        spell, item, taker, grips = self._spells[1], self.held.item, self.taker, self.held.grips
        hand = self.giver.fitting.place.hand
        fingers = np.vstack([to_world(at @ grip.frame, hand(s).balls(grip.shape).centres) for s, grip in grips.items()])
        cloud = Placed(Part("the other hand", Mesh(to_local(spell.frame, fingers), np.zeros((0, 3), np.intp))))
        local = np.linalg.inv(spell.frame) @ at
        if len(grips) > 1 and local[1, 1] < 0:
            local = self._spun(local, np.pi)
        where = {item.name: item.handled}, {item.name: local}, {item.name: item.state}
        line = replace(spell.start, things=Things(*where, (cloud, top_under(item, local)), False))
        uses, aside = {beat.verb for beat in self.company.coming if beat.actor == taker.name}, taker.bearing(at[:3, 3])
        sides = [side for side in taker.free if aside * (1 if side == "l" else -1) > -ACROSS] or taker.free
        wish = Wish(item.name, HOLD, sides, served(line.place, item, uses))
        ways = choices(line, wish, self.company.rng("taking"))
        droops = [ELBOW_UP * ("drink" in wish.serves) * max(-unit(way.grasp.fingers)[2], 0) for way in ways]
        ways = [way._replace(cost=way.cost + droop) for way, droop in zip(ways, droops, strict=True)]
        return line, sorted(ways, key=lambda way: way.cost)
