"""Where a pose is put down, as it is, before it is solved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.pose import Pose, Posed
from ..body.skeleton import FORWARD
from ..geometry.room import FLOOR
from ..geometry.transforms import about_z, to_world, upright, wrapped
from .look import Look
from .pins import Pin
from .situation import Situation
from .ties import Tie, carrier_of

FORWARDS = (0.1, 0.2, 0.3)  # m by which to sit further forward, on a seat that has grown too deep for the thighs
RIGID = 0.01  # the change of scale that is none
GLANCE = np.radians(35)  # the head turns this much further to something; for more, someone standing turns round
AT_HAND = 0.2  # of a person's height: how far before the shoulder a hand is at ease


def carries(
    was: Situation, ties: list[Tie], moves: Mapping[str, Floats], floor: float, pins: Sequence[Pin], look: Look | None
) -> Iterator[Floats]:
    """Upright transforms (4, 4) of the whole pose, the most faithful first."""
    pose, rise = was.posed.pose, upright(np.array([0, 0, floor - was.room.floor]), 0)
    held_on = [tie for tie in ties if tie.thing in was.used and tie.thing != FLOOR]
    if carrier := carrier_of(ties, was.used):
        move = moves.get(carrier.thing, np.eye(4))
        yield (carry := following(move, carrier.point, pose.heading))
        ahead = carry[:3, :3] @ about_z(pose.heading) @ FORWARD
        yield from (upright(step * ahead, 0) @ carry for step in FORWARDS if not is_rigid(move))
    elif held_on:
        for tie in {tie.thing: tie for tie in held_on if tie.thing in moves}.values():
            carry = following(moves[tie.thing], tie.point, pose.heading)
            carry[2, 3] = rise[2, 3]
            yield carry
        yield rise
    else:
        turn = _turn_to(was, look)
        yield rise @ about(pose.root, turn)
        yield from (rise @ _step_to(was.posed, pin, turn) for pin in pins)


def following(move: Floats, pivot: Floats, heading: float) -> Floats:
    """The upright transform that takes a point and a heading where a move does, which may tilt and scale."""
    turn = _heading_of(move[:3, :3] @ about_z(heading) @ FORWARD) - heading
    return upright(to_world(move, pivot) - pivot, 0) @ about(pivot, turn)


def about(pivot: Floats, turn: float) -> Floats:
    return upright(pivot - about_z(turn) @ pivot, turn)


def carried(pose: Pose, carry: Floats) -> Pose:
    turn = float(np.arctan2(carry[1, 0], carry[0, 0]))
    return replace(pose, root=to_world(carry, pose.root), heading=pose.heading + turn)


def is_rigid(move: Floats) -> bool:
    return bool(np.abs(move[:3, :3].T @ move[:3, :3] - np.eye(3)).max() < RIGID and np.linalg.det(move) > 0)


def _heading_of(direction: Floats) -> float:
    return float(np.arctan2(direction[0], -direction[1]))


def _turn_to(was: Situation, look: Look | None) -> float:
    if look is None or look.joint is not None:
        return 0.0
    pose = was.posed.pose
    turn = float(wrapped(_heading_of(look.target - pose.root) - pose.heading))
    return turn if abs(turn) > GLANCE and look.excess(was.posed) > GLANCE / 2 else 0.0


def _step_to(posed: Posed, pin: Pin, turn: float) -> Floats:
    """To where a pin is within easy reach."""
    pose, easy = posed.pose, pin.point(posed)
    if pin.is_hand:
        shoulder = posed.positions[joints.INDEX[f"upperarm_{pin.side}"]]
        turn = turn or float(wrapped(_heading_of(pin.target - shoulder) - pose.heading))
        easy = shoulder + AT_HAND * posed.character.height * about_z(pose.heading) @ FORWARD
    return upright((pin.target - easy) * (1, 1, 0), 0) @ about(easy, turn)
