"""Where a Grip puts the hand on an object that may be of another size and shape. All is in the object's frame."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, dot
from ..body import joints
from ..body.hand import PALM, THUMB, Hand
from ..body.pose import Posed
from ..geometry.field import field_of
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed
from ..geometry.transforms import about_z, to_local
from .handling import Grip
from .spots import main_box, piece_box

EXACT = 0.36  # m; on a shorter side of a box, such as that of a keyboard's keys, the hand keeps its learned place
ELSEWHERE = 0.15  # m; a large piece that lies further from its place in the whole is another of the same name
LEEWAY = 0.42  # of the rest of a longer side, by which it moves to where the arm is at ease
MARGIN = 0.12  # m from the edges of such a side
APPROACH = np.arange(-0.03, 0.07, 0.004)  # m along the normal from the learned place
OPEN = 0.2  # of their learned curl: fingers are held this open while the palm comes down
ROUND = 0.1  # the share by which the width and depth of something round may differ


def ease(posed: Posed, grip: Grip) -> Floats:
    """The point of the world at which the arm is as it was seen."""
    shoulder = posed.positions[joints.INDEX[f"upperarm_{grip.side}"]]
    point: Floats = shoulder + about_z(posed.pose.heading) @ grip.point * posed.character.skeleton.leg_length
    return point


def learned_point(part: Part, grip: Grip) -> tuple[Floats, Floats]:
    """The grip's anchor on the piece that it names, or else on the whole; and that box."""
    low, high = part.mesh.bounds
    box = piece_box(part, grip.piece, low + grip.spot * (high - low))
    whole = low + grip.spot * (high - low)
    if box is not None:
        point = box[0] + grip.piece_spot * (box[1] - box[0])
        if np.ptp(box, axis=0).max() < EXACT or np.linalg.norm(point - whole) < ELSEWHERE:
            return point + grip.beyond, box
    return whole + grip.beyond, part.mesh.bounds


def anchor_on(thing: Placed, grip: Grip, posed: Posed) -> Floats:
    """The same on something that stays where it is: on a broad surface, the hand goes where the arm is at ease."""
    point, box = learned_point(thing.part, grip)
    easy, sides = to_local(thing.transform, ease(posed, grip)), box[1] - box[0]
    matched = box is not thing.part.mesh.bounds
    if not grip.normal.any() or (matched and sides.max() <= EXACT):
        return point
    leeway = np.maximum(sides - EXACT, 0) * (LEEWAY if matched else 1)
    moved = np.clip(
        point + np.clip(easy - point, -leeway, leeway), *np.sort([box[0] + MARGIN, box[1] - MARGIN], axis=0)
    )
    moved = np.where((leeway > 0) & (np.abs(grip.normal) < 0.7), np.clip(moved, *np.sort([point, easy], axis=0)), point)
    if not len(surface := field_of(thing.part).facing(grip.normal).points):
        return moved
    misses = dot(surface - moved, surface - moved) + (not matched) * dot(surface - easy, surface - easy)
    snapped: Floats = surface[misses.argmin()] + grip.normal * max(float(grip.beyond @ grip.normal), 0.0) * (
        not grip.tool
    )
    return snapped


def leading(hand: Hand, grip: Grip) -> Bools:
    """The probes with which the hand comes down on the surface."""
    lead: Bools = hand.digits == PALM if grip.touching[PALM] else grip.touching[hand.digits] & hand.tips
    return lead if lead.any() else np.ones(len(lead), bool)


def opened(grip: Grip) -> Floats:
    """The grip's shape before the fingers wrap round the thing."""
    shape = grip.shape.copy()
    shape[3:] *= OPEN if grip.touching[PALM] else 1
    return shape


def hand_frame(hand: Hand, part: Part, grip: Grip, anchor: Floats) -> Floats:
    """(4, 4): the hand with its anchor there, and then moved along the normal until it just touches."""
    frame = np.eye(4)
    frame[:3, :3], frame[:3, 3] = grip.turn, anchor - grip.turn @ hand.anchor(grip.shape, grip.touching)
    if grip.normal.any():
        lead = leading(hand, grip)
        solid = lead | ((hand.digits != THUMB) & ~grip.touching[PALM])
        centres, radii, _ = hand.balls(opened(grip))
        points = centres[solid] @ grip.turn.T + frame[:3, 3] + APPROACH[:, None, None] * grip.normal
        distances = field_of(part).nearest(points.reshape(-1, 3), 0.04).distance.reshape(points.shape[:2])
        gaps = np.minimum(distances, 0.08) - radii[solid]
        misses = np.abs(gaps[:, lead[solid]].min(axis=1)) - 3 * np.minimum(gaps.min(axis=1), 0) + np.abs(APPROACH) / 20
        frame[:3, 3] += APPROACH[misses.argmin()] * grip.normal
    return frame


def spun(part: Part, grip: Grip) -> Part:
    """A round prop with whatever sticks out of it, such as a handle, turned away from the palm."""
    box = main_box(part)
    (width, depth, _), middle = box[1] - box[0], box.mean(axis=0)
    out = (part.mesh.bounds.mean(axis=0) - middle)[:2]
    if abs(width - depth) > ROUND * width or np.hypot(*out) < 0.004 or np.hypot(*grip.normal[:2]) < 0.7:
        return part
    turn = about_z(np.arctan2(-grip.normal[1], -grip.normal[0]) - np.arctan2(out[1], out[0]))
    return replace(part, mesh=Mesh((part.mesh.vertices - middle) @ turn.T + middle * (0, 0, 1), part.mesh.faces))
