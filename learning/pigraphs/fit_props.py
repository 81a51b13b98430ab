"""Puts a prop where the person holds it: on the lap, or in a hand that brings it there."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, unit
from ..body import joints, regions
from ..body.goals.aim import Face
from ..body.goals.collision import KeepOutOfRoom, KeepOutOfSkin
from ..body.goals.contact import Reach
from ..body.goals.goal import Goal
from ..body.hand import Hand
from ..body.pose import Posed
from ..body.probes import Probes, farthest, skin_regions
from ..body.rotations import from_vectors
from ..geometry.field import field_of
from ..geometry.room import Part
from ..geometry.scenery import Scenery
from ..geometry.surfels import Shell
from ..geometry.transforms import about_z, to_local, to_world
from .arm import Arm
from .grasps import hold_scale
from .hand_place import learned_point
from .handling import HEAD, HOLD_JOINTS, LAP, Hold
from .posture import Posture
from .spots import main_box

PLACE = {"hand": 45.0, HEAD: 220.0}  # per metre that the prop is off its place
TILT, SPIN = 16.0, 5.0  # per radian
BOTH_HANDS = 2.2  # times these, as the other hand counts on finding it
PROP_PROBES, PROP_SKIN = 140, 0.005  # balls over the prop, and their radius in metres
TILTS = np.radians(np.arange(-14, 15, 3.5))  # of a thing that settles on a lap
TILT_COST = 0.18  # m of height for each squared radian
ELBOW_ROOM = 0.04  # m between a prop in the hand and the furniture
BOX = np.stack(np.meshgrid(*[np.linspace(0, 1, 4)] * 3), axis=-1).reshape(-1, 3)
SHIFTS = np.stack(np.meshgrid((-0.08, 0, 0.08), (0, 0.05), np.arange(0, 0.21, 0.04)), axis=-1).reshape(-1, 3)  # m
SUNK = 0.002  # m into the clothes


def pivot_of(part: Part, hold: Hold, posture: Posture) -> Floats:
    """The point of the prop, in its frame, that the Hold places."""
    if hold.kind == HEAD or hold.kind == LAP or any(grip.tool == hold.noun for grip in posture.grips):
        low, high = main_box(part) if hold.kind == HEAD else part.mesh.bounds
        point: Floats = low + hold.spot * (high - low)
        return point
    anchors = [learned_point(part, g)[0] for g in posture.grips if g.noun == hold.noun and not g.tool]
    return np.asarray(np.mean(anchors or [part.mesh.bounds.mean(axis=0)], axis=0))


def learned_transform(posed: Posed, part: Part, hold: Hold, posture: Posture) -> Floats:
    """(4, 4): the prop where it was seen."""
    joint, transform = joints.INDEX[HOLD_JOINTS[hold.kind]], np.eye(4)
    frame = about_z(posed.pose.heading) if hold.kind == LAP else posed.turns[joint]
    point = posed.positions[joint] + frame @ hold.point * hold_scale(posed, hold.kind)
    transform[:3, :3] = (about_z(posed.pose.heading) if hold.level else posed.turns[joint]) @ hold.turn
    point = _on_the_head(posed, point) if hold.kind == HEAD else point
    transform[:3, 3] = point - transform[:3, :3] @ pivot_of(part, hold, posture)
    return _settled(posed, part, transform) if hold.kind == LAP else transform


def _on_the_head(posed: Posed, point: Floats) -> Floats:
    """The point moved out from the head's axis to the skin or the hair, since faces differ."""
    head = joints.INDEX["head"]
    skin = posed.skin().vertices[skin_regions(posed.character) == regions.INDEX["head"]]
    outwards = posed.turns[head] @ unit((point - posed.positions[head]) @ posed.turns[head] * (1, 1, 0))
    heights = (skin - point) @ outwards
    misses = np.linalg.norm(skin - point - heights[:, None] * outwards, axis=1) + np.maximum(-heights - 0.06, 0)
    moved: Floats = point + outwards * (heights[misses < misses.min() + 0.008].max(initial=-0.03) + PROP_SKIN)
    return moved


def _settled(posed: Posed, part: Part, transform: Floats) -> Floats:
    """Tipped and lowered until its underside lies on the body, and moved away until it clears the belly."""
    borne = regions.named(*regions.TRUNK[:3], "thigh", "calf")[skin_regions(posed.character)]
    skin, vertices = to_local(transform, posed.skin().vertices[borne]), part.mesh.vertices
    foot = vertices[vertices[:, 2] < vertices[:, 2].min() + 0.015]
    low, high = foot.min(axis=0), foot.max(axis=0)
    middle = np.append((low + high)[:2] / 2, low[2])
    turns = from_vectors(np.stack(np.meshgrid(TILTS, TILTS / 2, 0), axis=-1).reshape(-1, 3))
    skin, tried = skin[np.linalg.norm(skin - middle, axis=1) < 0.4] - middle, []
    for shift in np.outer(np.arange(-0.02, 0.11, 0.02), (0, 1, 0)):
        points = (skin - shift) @ turns
        under = (np.abs(points[..., :2]) < (high - low)[:2] / 2 + 0.01).all(axis=-1)
        heights = np.where(under, points[..., 2], -0.1).max(axis=1, initial=-0.1) - SUNK
        costs = heights + TILT_COST * 2 * (1 - turns[:, 2, 2]) + 0.25 * abs(shift[1])
        tried.append(
            (costs.min(), turns[costs.argmin()], shift + heights[costs.argmin()] * turns[costs.argmin(), :, 2])
        )
    _, turn, shift = min(tried, key=lambda each: each[0])
    settled = np.eye(4)
    settled[:3, :3], settled[:3, 3] = turn, middle + shift - turn @ middle
    return transform @ settled


def carrying(arm: Arm, hand: Hand, posed: Posed, part: Part, hold: Hold, grasp: Floats) -> tuple[Reach, list[Goal]]:
    """The goals of an arm that brings a prop to its place. `grasp` (4, 4) is the hand in the prop's frame."""
    wish, pivot = learned_transform(posed, part, hold, arm.posture), pivot_of(part, hold, arm.posture)
    wish = _in_the_clear(wish, part, arm.setting.scenery, posed) if hold.kind != HEAD else wish
    firm = BOTH_HANDS if sum(grip.noun == hold.noun for grip in arm.posture.grips) > 1 else 1.0
    place = Reach(hand.joint, to_local(grasp, pivot), to_world(wish, pivot), firm * PLACE[hold.kind] * np.eye(3))
    weights = (SPIN, SPIN, TILT)
    return place, [Face(hand.joint, grasp[n, :3], wish[:3, n], firm * weights[n]) for n in range(3)]


def _in_the_clear(wish: Floats, part: Part, scenery: Scenery, posed: Posed) -> Floats:
    """The nearest place that leaves room for the prop and the hand: over a table top rather than in it."""
    low, high = part.mesh.bounds
    corners = to_world(wish, low + BOX * (high - low))
    shifts = SHIFTS @ about_z(posed.pose.heading).T
    gaps = scenery.nearest((corners + shifts[:, None]).reshape(-1, 3), ELBOW_ROOM).distance.reshape(len(shifts), -1)
    moved = wish.copy()
    moved[:3, 3] += shifts[
        (np.linalg.norm(shifts, axis=1) + 10 * np.maximum(ELBOW_ROOM - gaps.min(axis=1), 0)).argmin()
    ]
    return moved


def clearing(arm: Arm, hand: Hand, part: Part, grasp: Floats) -> list[Goal]:
    """The goals that keep a prop in the hand out of the body and the room."""
    points = field_of(part).surfels.points[::5]
    points = to_local(grasp, points[farthest(points, PROP_PROBES)])
    count = len(points)
    probes = Probes(
        np.full((count, 1), hand.joint),
        np.ones((count, 1)),
        points[:, None],
        np.tile((0.0, 0.0, 1.0), (count, 1, 1)),
        np.full(count, PROP_SKIN),
        np.full(count, regions.INDEX[f"hand_{hand.side}"]),
        np.zeros(count),
    )
    return [KeepOutOfRoom(probes, arm.setting.scenery), KeepOutOfSkin(probes, Shell(arm.skin), weight=400)]
