"""A thing in the hands, and the holds that suit it: carried, read, or at the ear."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, cross, unit
from ..body import joints, regions
from ..body.character import Character
from ..body.limits import both_sides
from ..body.pose import Pose, Posed
from ..body.probes import skin_regions
from ..body.rotations import between, from_vectors, to_angles
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import UP, Scenery
from ..geometry.transforms import about_z, to_local, to_world, upright
from ..locomotion.clip import FPS
from ..locomotion.stance import Stance
from ..locomotion.stepping import standing
from ..manipulation.grasps import HOLD, built_in, flipped
from ..manipulation.moves import BRUSH
from ..manipulation.paths import carried, shifted
from ..manipulation.place import Place
from ..manipulation.station import FACING
from ..manipulation.taking import Choice, Wish, choices, contact_on
from ..manipulation.things import Things, box_of
from ..manipulation.timeline import BlockedError, Contact, Timeline
from ..manipulation.volumes import outline_of
from .holds import CHEST, HEAD, Hold, chest_frames
from .items import Item

NOTHING = Things({}, {}, {}, (), False)
# Arm lengths from between the shoulders: to the right, ahead and up.
IN_BOTH, READ, SCREEN, TAKEN = np.array([(0, 0.74, -0.62), (0, 0.84, -0.26), (0.1, 0.7, -0.3), (0.25, 0.8, -0.55)])
CARRYING = both_sides({"upperarm": (-6, -10, -20), "lowerarm": (-80, 0, 0)})
TIPPED = np.radians(42)  # a page that is read, from level
EAR, EAR_OUT, EAR_UP = np.array([(-0.5, -0.06, 0.14), (-0.98, -0.12, -0.05), (-0.17, 0.55, 0.8)])  # a right one
EARPIECE, CHEEK = 0.35, 0.003  # of a phone's length from its middle; and m that it keeps from the skin
GRASPS = 12  # that are tried
TOP = 0.13  # m round a thing
OFF_THE_EAR = np.arange(0.09, -0.02, -0.002)  # m
Holds = dict[str, Hold]  # by side


class InHand(NamedTuple):
    item: Item
    grips: Mapping[str, Contact]  # by side, in the thing's frame

    @property
    def side(self) -> str:
        """Whose joint it goes with."""
        return max(self.grips)


def gripped(item: Item, transform: Floats, contacts: Mapping[str, Contact]) -> InHand:
    return InHand(item, {side: moved(contact, np.linalg.inv(transform)) for side, contact in contacts.items()})


def threads_ear(line: Timeline, item: Item, hands: Mapping[str, Contact]) -> bool:
    """A mug's handle is so thin that a finger can close through it unnoticed."""
    ear = to_world(line.things.transforms[item.name], item.ear)
    for side, contact in hands.items() if len(ear) else ():
        centres, radii, _ = line.place.hand(side).balls(contact.shape)
        if (cKDTree(ear).query(to_world(contact.frame, centres))[0] - radii).min() < CHEEK:
            return True
    return False


def best_grip(line: Timeline, item: Item, ways: Sequence[Choice]) -> dict[str, Contact]:
    """Of the first way that closes cleanly, or else of the one that cuts least. The arm may be strained."""
    line, tried, errors = replace(line, forced=True), list[tuple[float, dict[str, Contact]]](), list[BlockedError]()
    for choice in ways[:GRASPS]:
        try:
            hands = {side: contact_on(line, item.name, choice.grasp, side, choice.turn) for side in choice.sides}
        except BlockedError as error:
            errors.append(error)
            continue
        balls = [(line.place.hand(side).balls(own.shape), own.frame) for side, own in hands.items()]
        sunk = max(float((each.radii - line.things.gaps(to_world(at, each.centres))).max()) for each, at in balls)
        tried.append((max(sunk, 2 * BRUSH * threads_ear(line, item, hands)), hands))
        if tried[-1][0] < BRUSH:
            break
    if not tried:
        raise errors[0]
    return min(tried, key=lambda each: each[0])[1]


def top_under(item: Item, at: Floats) -> Placed:
    """As a cloud. A grasp that is made in the air must leave room to set the thing down."""
    low, high = box_of(item.prop, item.state)[:, :2] + np.array([[-TOP], [TOP]])
    grid = np.mgrid[low[0] : high[0] : 0.008, low[1] : high[1] : 0.008].reshape(2, -1).T
    points = np.column_stack([grid, np.full(len(grid), item.prop.part.mesh.bounds[0, 2])])
    return Placed(Part("the top", Mesh(points, np.zeros((0, 3), np.intp))), at)


def moved(contact: Contact, transform: Floats) -> Contact:
    return contact._replace(frame=transform @ contact.frame, away=transform[:3, :3] @ contact.away)


@dataclass(frozen=True, eq=False)
class Fitting:
    """Someone who stands in an empty space, facing +Y as at a table, on whom holds are tried."""

    place: Place

    @property
    def chest(self) -> Floats:
        chest: Floats = chest_frames((self.place.posed.positions[None], self.place.posed.turns[None]))[0]
        return chest

    def before(self, lengths: Floats, side: str = "r") -> Floats:
        return np.asarray(self.chest[:3, 3] + self.place.arms[side].length * lengths * flipped(side))

    def taking(self, item: Item, sides: Collection[str], serves: Collection[str], rng: np.random.Generator) -> InHand:
        """For a thing that is never seen to be picked up."""
        both = all(grasp.both for grasp in self.place.ways(item.handled.part.category or "", HOLD))
        at = upright(self.before(IN_BOTH if both else TAKEN, max(sides)), 0.0)
        at[:3, :3] = item.turned_for(FACING, max(sides))[:3, :3]
        at = shifted(at, -box_of(item.prop, item.state).mean(axis=0))
        things = Things(
            {item.name: item.handled}, {item.name: at}, {item.name: item.state}, (top_under(item, at),), False
        )
        line = Timeline(self.place, things, {}, {})
        ways = choices(line, Wish(item.name, HOLD, (max(sides),), served(self.place, item, serves)), rng)
        return gripped(item, at, best_grip(line, item, ways))

    def carrying(self, held: InHand) -> Holds:
        """The forearm is level and the wrist straight, as far as a vessel then stays upright."""
        if len(held.grips) > 1:
            return self._in_both(held, IN_BOTH, 0.0)
        base, grip = self.place.posed, held.grips[held.side].frame
        arm = joints.named("upperarm", "lowerarm", "hand")[:, None]
        bent = Posed(base.character, Pose(base.pose.root, FACING, np.where(arm, CARRYING, base.pose.angles)))
        hand, frame = self.place.hand(held.side).joint, np.eye(4)
        frame[:3, :3], frame[:3, 3] = bent.turns[hand], bent.positions[hand]
        if held.item.handled.part.category in ("cup", "bottle") and not held.item.tool:
            frame[:3, :3] = between(frame[:3, :3] @ grip[2, :3], UP) @ frame[:3, :3]
        return self._easiest(held, (frame @ np.linalg.inv(grip))[None])

    def reading(self, held: InHand) -> Holds:
        if len(held.grips) > 1:
            return self._in_both(held, READ, TIPPED)
        middle = self.before(SCREEN, held.side)
        facing = unit(self.place.lips - middle)
        ups = from_vectors(np.outer(np.radians(np.arange(-60, 61, 15)), facing)) @ unit(UP - facing[2] * facing)
        return self._easiest(held, _slabs(held, middle, facing, ups, 0.0))

    def calling(self, held: InHand) -> Holds:
        """The side of the phone that is away from the palm lies against the ear."""
        posed, side, head = self.place.posed, held.side, self.place.posed.frame(joints.INDEX["head"])
        size = np.linalg.norm(posed.character.skeleton.bones[joints.INDEX["head"]])
        ear, out, up = (head[:3, :3] @ (each * flipped(side)) for each in (size * EAR, unit(EAR_OUT), EAR_UP))
        ups = from_vectors(np.outer(np.radians([-15, 0, 15]), out)) @ unit(up - (up @ out) * out)
        tries = _slabs(held, head[:3, 3] + ear, -out, ups, EARPIECE)
        best = tries[self._costs(held, tries).argmin()]
        centres, radii, _ = self.place.hand(side).balls(held.grips[side].shape)
        outline = outline_of(held.item.prop.part)
        points = carried(
            shifted(best, np.outer(OFF_THE_EAR, out)), np.vstack([to_world(held.grips[side].frame, centres), outline])
        )
        skin = cKDTree(posed.skin().vertices[regions.named("head")[skin_regions(posed.character)]])
        gaps = (skin.query(points)[0] - np.append(radii, np.full(len(outline), CHEEK))).min(axis=1)
        best = shifted(best, OFF_THE_EAR[np.argmax(np.append(gaps[1:] < CHEEK, True))] * out)
        hold = self._easiest(held, best[None])[side]
        return {side: hold._replace(anchor=HEAD, frame=np.linalg.inv(head) @ self.chest @ hold.frame)}

    def _in_both(self, held: InHand, lengths: Floats, tip: float) -> Holds:
        across = (held.grips["r"].frame - held.grips["l"].frame)[:2, 3]
        at = np.eye(4)
        at[:3, :3] = from_vectors(np.array([tip, 0, 0])) @ about_z(-np.arctan2(across[1], across[0]))
        at[:3, 3] = self.before(lengths) - at[:3, :3] @ box_of(held.item.prop, held.item.state).mean(axis=0)
        return self._easiest(held, at[None])

    def _costs(self, held: InHand, transforms: Floats) -> Floats:
        costs = [self.place.arms[s].effort(transforms @ grip.frame, NOTHING).costs for s, grip in held.grips.items()]
        return np.asarray(np.sum(costs, axis=0))

    def _easiest(self, held: InHand, transforms: Floats) -> Holds:
        """Of the thing's transforms (N, 4, 4)."""
        at, chest, holds = transforms[self._costs(held, transforms).argmin()], self.chest, {}
        corners = np.stack(np.meshgrid(*box_of(held.item.prop, held.item.state).T), axis=-1).reshape(-1, 3)
        hands = [to_world(g.frame, self.place.hand(s).balls(g.shape).centres[::12]) for s, g in held.grips.items()]
        load = to_local(chest, to_world(at, np.vstack([corners, *hands])))
        for side, grip in held.grips.items():
            pole = self.place.arms[side].effort((at @ grip.frame)[None], NOTHING).poles[0] @ chest[:3, :3]
            holds[side] = Hold(CHEST, np.linalg.inv(chest) @ at @ grip.frame, grip.shape, pole, load)
        return holds


@lru_cache(maxsize=16)
def fitting_of(character: Character) -> Fitting:
    pose = standing(character, Stance(np.zeros(2), 0.0))
    posed = Posed(character, Pose(pose.root[0], FACING, to_angles(pose.rotations[0])))
    return Fitting(Place(posed, Scenery(Room()), built_in(), FPS))


def served(place: Place, item: Item, uses: Collection[str]) -> set[str]:
    """Those of the uses that some grasp of it serves."""
    return {use for grasp in place.ways(item.handled.part.category or "", HOLD) for use in grasp.serves if use in uses}


def _slabs(held: InHand, point: Floats, facing: Floats, ups: Floats, along: float) -> Floats:
    """Transforms of a flat thing with its free side at a point, and either end along each of the ways `ups` (N, 3)."""
    box, hand = held.item.prop.part.mesh.bounds, held.grips[held.side].frame[:3, 3]
    thin, _, long = np.eye(3)[np.argsort(np.ptp(box, axis=0))]
    thin, found = -thin * np.sign((hand - box.mean(axis=0)) @ thin), []
    for end in (long, -long):
        own = box.mean(axis=0) + np.ptp(box, axis=0) * (thin / 2 + along * end)
        for up in ups:
            at = np.eye(4)
            at[:3, :3] = np.column_stack([facing, up, cross(facing, up)]) @ np.array([thin, end, cross(thin, end)])
            at[:3, 3] = point - at[:3, :3] @ own
            found.append(at)
    return np.array(found)
