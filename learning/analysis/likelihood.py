"""How well a posture suits each of many places. Costs are squared standard deviations."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..body import regions
from ..body.character import Character
from ..body.pose import Pose, Posed
from ..body.probes import probes_of
from ..geometry.room import FLOOR, Placed
from ..geometry.transforms import about_z, to_local, wrapped
from ..pigraphs.bearings import standpoint
from ..pigraphs.choices import KIN
from ..pigraphs.place_prior import contact_point
from ..pigraphs.posture import Posture
from ..pigraphs.roles import kind_of, needs
from .space import Space

HEIGHT_SPREAD = 0.08  # m by which a support may at least differ from the learned one
PATCH = np.array([(0.07, 0.07, 0), (0.07, -0.07, 0), (-0.07, 0.07, 0), (-0.07, -0.07, 0), (0, -0.16, 0)])  # m
UNEVEN, OFF = 0.05, 4.0  # m by which a point of that patch may stray for one standard deviation, and its greatest cost
BORNE = 0.09  # m likewise for the rest of a body that lies
SLACK, DEPTH_SPREAD = 0.045, 0.035  # m of the body in something that the grid and the solver account for, and beyond
SUPPLE = 0.5  # of a leg's depth counts, since legs make way
GAP_SPREAD, LOST = 0.07, 3.0  # m between a back and its rest, and the cost of none
UNLIKE = 0.004  # how like the action's object a thing is taken to be that is known as something else, or as nothing
PLACE_SPREAD, TURN_SPREAD = 0.05, np.radians(25)  # m, and more for what is far; and radians
ELSEWHERE, ADDED = 24.0, 3.0  # the greatest cost of being away from a named object, and from one that is only implied
OTHER_HEIGHT = 1.0  # the greatest cost of the height of what does look like the carrier
TURNED = 3.0  # the greatest cost of facing another way than the carrier does
PROBES = 48


@dataclass(frozen=True, eq=False)
class Trial:
    """A posture on a body. A place is the point on which it is borne, and offsets are from there at heading zero."""

    space: Space
    character: Character
    posture: Posture
    named: Collection[str]
    by_shape: bool = True  # what the things look like counts, beside the body's fit

    @cached_property
    def posed(self) -> Posed:
        return Posed(self.character, Pose(np.zeros(3), 0.0, self.posture.angles))

    @cached_property
    def footing(self) -> Floats:
        """From the pelvis."""
        points = [contact_point(self.posed, contact) for contact in self.posture.supports]
        return np.mean(points, axis=0) if points else np.array([0, 0, -self.character.skeleton.leg_length])

    def level_costs(self) -> Floats:
        """(X, Y): of the height of each cell of the relief, and of what it is the top of."""
        space, posture = self.space, self.posture
        mean, spread = posture.supports[0].height if posture.carrier != FLOOR else (0, 0)
        costs = ((space.relief.heights - mean) / np.hypot(spread, HEIGHT_SPREAD)) ** 2
        if posture.carrier != FLOOR and self.by_shape:
            odds = np.array([*(likeness(thing, posture.carrier) for thing in space.room.things), 0])
            odds = odds[space.owners] * space.main_tops
            costs = np.minimum(costs, np.where(odds > UNLIKE, OTHER_HEIGHT, np.inf)) - 2 * np.log(
                np.maximum(odds, UNLIKE)
            )
        return np.where(space.ground, costs, np.inf)

    def costs(self, places: Floats, heading: float) -> Floats:
        """(N,): of the body at places (N, 3), and of its distance from the action's other objects."""
        turn = about_z(heading).T
        steps = self.space.height(places[:, None] + PATCH @ turn) - places[:, 2:]
        cost: Floats = np.minimum((steps / UNEVEN) ** 2, OFF).sum(axis=1)
        for offset, bears, worth in self._contacts:
            points = places + offset @ turn
            misses = (
                (self.space.height(points) - points[:, 2]) / BORNE if bears else self.space.gap(points) / GAP_SPREAD
            )
            cost += worth * np.minimum(misses**2, LOST * (1 + 2 * bears))
        offsets, radii, firmness = self._balls
        depths = (radii - SLACK - self.space.gap(places[:, None] + offsets @ turn)).clip(0) * firmness
        cost += ((depths / DEPTH_SPREAD) ** 2).sum(axis=1) * 2
        return cost + self._turned(places, heading) + self._arrangement(places - self.footing @ turn, heading)

    def _turned(self, places: Floats, heading: float) -> Floats:
        """From the way in which people face on this kind of carrier."""
        if not self.by_shape or (bearing := self.posture.bearing(self.posture.carrier)) is None:
            return np.zeros(len(places))
        fronts = np.array([*(thing.heading for thing in self.space.room.things), 0])
        turns = wrapped(heading - bearing.heading - fronts[self.space.owners[self.space.relief.cells_of(places)]])
        cost: Floats = np.minimum((turns / TURN_SPREAD) ** 2, TURNED)
        return cost

    @cached_property
    def _contacts(self) -> list[tuple[Floats, bool, float]]:
        """Those beside the support: each one's offset, whether it is borne by the carrier, and its worth."""
        posture = self.posture
        kinds = (*regions.TRUNK, "calf") if posture.lying else regions.TRUNK[:3]
        own = [
            c for c in posture.contacts if not c.own and c not in posture.supports and regions.kind(c.region) in kinds
        ]
        own = [c for c in own if c.target == posture.carrier or (not c.bears and c.target in self._present)]
        return [(contact_point(self.posed, c) - self.footing, c.bears and posture.lying, c.frequency) for c in own]

    @cached_property
    def _balls(self) -> tuple[Floats, Floats, Floats]:
        probes = probes_of(self.character).of(*regions.TRUNK, *regions.LEG[:2], "upperarm")
        probes = probes.where(slice(None, None, max(len(probes.radii) // PROBES, 1)))
        centres, radii, _ = self.posed.balls(probes)
        return (
            centres - self.footing,
            np.maximum(radii, 2 * SLACK),
            np.where(regions.named(*regions.LEG)[probes.regions], SUPPLE, 1),
        )

    @cached_property
    def _present(self) -> dict[str, list[Placed]]:
        """The things that may be each of the objects that stand round the person."""
        nouns = [noun for noun in needs(self.posture, self.named) if noun != self.posture.carrier]
        found = {noun: [t for t in self.space.room.things if likeness(t, noun) > UNLIKE] for noun in nouns}
        return {noun: things for noun, things in found.items() if things}

    def _arrangement(self, roots: Floats, heading: float) -> Floats:
        cost = np.zeros(len(roots))
        for noun, things in self._present.items():
            if (bearing := self.posture.bearing(noun)) is None:
                continue
            least = np.full(len(roots), ELSEWHERE if noun in self.named else ADDED)
            for thing in things:
                stand, (low, high) = standpoint(bearing, thing.part), thing.part.mesh.bounds
                away = float(np.hypot(*(stand - np.clip(stand, low, high))[:2]))
                spread = PLACE_SPREAD + away / 4 + np.array([(high - low)[0] / 3, 0])
                misses = (to_local(thing.transform, roots) - stand)[:, :2] / spread
                turned = wrapped(heading - thing.heading - bearing.heading) / TURN_SPREAD
                least = np.minimum(least, (misses**2).sum(axis=1) + turned**2 - 2 * np.log(likeness(thing, noun)))
            cost += least
        return cost


def likeness(thing: Placed, noun: str) -> float:
    """From 0 to 1: how well a thing would pass for a noun."""
    odds = thing.part.guesses or {thing.part.category or "": 1.0}
    return max(odds.get(kind, 0.0) for kind in (kind_of(noun), *KIN.get(kind_of(noun), ())))
