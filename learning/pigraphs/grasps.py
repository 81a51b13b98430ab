"""Reads from one frame what the hands work on, what is held, and what is looked at."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, unit
from ..body import joints, regions
from ..body.goals.aim import EYES
from ..body.hand import DIGITS, PALM, THUMB, hand_of
from ..body.pose import Posed
from ..body.probes import skin_regions
from ..body.skeleton import FORWARD
from ..geometry.field import field_of
from ..geometry.room import FLOOR, PERSON, Placed, Room
from ..geometry.scenery import world_bounds
from ..geometry.transforms import about_z, to_local, to_world
from .hand_place import learned_point
from .handling import HAND, HEAD, HOLD_JOINTS, LAP, Grip, Hold
from .spots import DECORATION, at_spots, main_box, main_piece, piece_box, spots_of
from .supports import UPRIGHT, support_of

CLOSE = 0.6  # of the touching distance: by how much a digit's gap may exceed the nearest one's, and still touch
WRAPPED = 1.8  # of that distance
EXACT = 0.35  # of the gap to its support that a scanned object is allowed
ON_THE_PIECE = 0.04  # m from the anchor
PORTABLE = 1.3  # m; nothing longer is carried
HANDY = 0.45  # m, of length, width and height together: a hand goes round a smaller thing from any side
FROM_ABOVE = 0.3  # the upward share of a surface's normal, past which a hand on it does not bear it
OPPOSED = 0.55  # the length of the mean of the fingers' normals, below which they pinch
IN_VIEW = np.radians(24)  # between the face's direction and the nearest part of what is looked at
BOX = np.stack(np.meshgrid(*[np.linspace(0.05, 0.95, 7)] * 3), axis=-1).reshape(-1, 3)


class Handling(NamedTuple):
    grips: tuple[Grip, ...] = ()
    holds: tuple[Hold, ...] = ()
    watched: str = ""
    things: tuple[int, ...] = ()  # all that have a part in it


@dataclass(frozen=True, eq=False)
class Moment:
    posed: Posed
    room: Room
    nouns: Mapping[int, str]  # of the things that have a frame of their own and do not carry the person
    named: Collection[str]
    touching: float  # m
    leant_on: Collection[int] = ()  # a hand that hangs or lies against one of these is not at work on it


def read_handling(moment: Moment) -> Handling:
    room, posed = moment.room, moment.posed
    near = [n for n in moment.nouns if _within(room.things[n], posed.positions, 0.3)]
    loose = [n for n in near if _is_loose(room, n)]
    grips = {
        (side, n): grip
        for n in near
        if n in loose or moment.nouns[n] in moment.named
        for side in joints.SIDES
        if (grip := _grip(moment, side, n)) and (n in loose or n not in moment.leant_on or grip.normal[2] > FROM_ABOVE)
    }
    tips = {}
    for side, tool, target, tip, normal in list(_tool_tips(moment, grips, loose, near)):
        grips[side, target] = _placed_grip(moment, side, target, grips[side, tool].touching, tip, normal, tool)
        tips[tool] = tip
    holds = {}
    for n in loose:
        own = [grip for (_, thing), grip in grips.items() if thing == n and not grip.tool]
        if (own or moment.nouns[n] in moment.named) and (hold := _hold(moment, n, own, tips.get(n))):
            holds[n] = hold
    watched = _watched(moment, [n for _, n in grips], holds)
    things = {*(n for _, n in grips), *holds, *([] if watched is None else [watched])}
    seen = "" if watched is None else moment.nouns[watched]
    return Handling(tuple(grips.values()), tuple(holds.values()), seen, tuple(sorted(things)))


def _within(thing: Placed, points: Floats, distance: float) -> bool:
    low, high = world_bounds(thing)
    return bool(((points > low - distance) & (points < high + distance)).all(axis=1).any())


def _is_loose(room: Room, number: int) -> bool:
    """Whether only a person can be holding it up."""
    return np.ptp(room.things[number].part.mesh.bounds, axis=0).max() < PORTABLE and not support_of(room, number, EXACT)


def _gaps(thing: Placed, points: Floats) -> tuple[Floats, Floats]:
    """The distances of world points from a thing, and its normals in its own frame."""
    return field_of(thing.part).nearest(to_local(thing.transform, points), 0.1)


def _grip(moment: Moment, side: str, number: int) -> Grip | None:
    posed, hand = moment.posed, hand_of(moment.posed.character, side)
    balls = posed.balls(hand.probes)
    distances, normals = _gaps(moment.room.things[number], balls.centres)
    gaps = distances - balls.radii
    if gaps.min() > moment.touching:
        return None
    close = gaps < max(gaps.min(), 0) + CLOSE * moment.touching
    touching = np.bincount(hand.digits[close], minlength=len(DIGITS)) > 0
    if touching[PALM]:  # fingers that nearly close round it are meant to
        touching |= np.bincount(hand.digits[gaps < WRAPPED * moment.touching], minlength=len(DIGITS)) > 0
    lead = close & (hand.digits == PALM if touching[PALM] else True)
    means = [unit(normals[lead & (hand.digits == digit)].mean(axis=0)) for digit in np.unique(hand.digits[lead])]
    opposed = not touching[PALM] and touching[THUMB] and len(means) > 1 and means[0] @ np.sum(means[1:], axis=0) < 0
    normal = np.mean(means, axis=0)
    normal = np.zeros(3) if opposed or np.linalg.norm(normal) < OPPOSED else unit(normal)
    anchor = posed.point(hand.joint, hand.anchor(posed.pose.angles[hand.fingers], touching))
    return _placed_grip(moment, side, number, touching, anchor, normal)


def _placed_grip(
    moment: Moment, side: str, number: int, touching: Bools, anchor: Floats, normal: Floats, tool: int | None = None
) -> Grip:
    posed, thing, hand = moment.posed, moment.room.things[number], hand_of(moment.posed.character, side)
    local = to_local(thing.transform, anchor)
    pressed = (thing.transform[:3, :3] @ normal)[2] > FROM_ABOVE and _bulk(thing) > HANDY
    in_hand = _is_loose(moment.room, number) and not pressed and tool is None
    piece = main_piece(thing.part) if in_hand else _piece_at(thing, local)
    box = piece_box(thing.part, piece, local)
    if box is None or np.linalg.norm(local - np.clip(local, *box)) > ON_THE_PIECE:
        piece, box = "", thing.part.mesh.bounds
    reach = (anchor - posed.positions[joints.INDEX[f"upperarm_{side}"]]) @ about_z(posed.pose.heading)
    return Grip(
        side,
        moment.nouns[number],
        thing.transform[:3, :3].T @ posed.turns[hand.joint],
        posed.pose.angles[hand.fingers],
        touching,
        normal,
        np.clip(spots_of(thing, anchor), 0, 1),
        reach / posed.character.skeleton.leg_length,
        piece,
        np.clip(spots_of(thing, anchor, box), 0, 1),
        local - np.clip(local, *box),
        "" if tool is None else moment.nouns[tool],
    )


def _piece_at(thing: Placed, local: Floats) -> str:
    """The label of the nearest piece. A small one that is as good as touched wins, as a button does over its plate."""
    if (labels := thing.part.labels) is None:
        return ""
    surfels, faces = field_of(thing.part).surfels, thing.part.mesh.faces
    pieces = labels.vertex_pieces[faces[surfels.sources, 0] if len(faces) else surfels.sources]
    plain = np.array([*(name.partition(":")[2] not in DECORATION for name in labels.names), False])[pieces]
    distances = np.linalg.norm(surfels.points[plain] - local, axis=1)
    pieces = pieces[plain][distances < distances.min(initial=np.inf) + 0.006]
    sizes = {p: np.ptp(thing.part.mesh.vertices[labels.vertex_pieces == p], axis=0).sum() for p in set(pieces)}
    return labels.names[min(sizes, key=lambda p: sizes[p])].partition(":")[2] if sizes else ""


def _tool_tips(
    moment: Moment, grips: Mapping[tuple[str, int], Grip], loose: list[int], near: list[int]
) -> Iterator[tuple[str, int, int, Floats, Floats]]:
    """Each hand whose prop touches a larger, named thing: the side, the two things, the point and the normal."""
    things = moment.room.things
    for side, tool in (key for key in grips if key[1] in loose):
        points = to_world(things[tool].transform, field_of(things[tool].part).surfels.points[::4])
        for target in (n for n in near if moment.nouns[n] in moment.named and _bulk(things[n]) > _bulk(things[tool])):
            distances, normals = _gaps(things[target], points)
            if distances.min() < moment.touching:
                yield side, tool, target, points[distances.argmin()], normals[distances.argmin()]
                break


def _bulk(thing: Placed) -> float:
    return float(np.ptp(thing.part.mesh.bounds, axis=0).sum())


def _hold(moment: Moment, number: int, grips: list[Grip], tip: Floats | None) -> Hold | None:
    posed, thing = moment.posed, moment.room.things[number]
    skin, owners = posed.skin().vertices, skin_regions(posed.character)
    gaps = _gaps(thing, skin)[0]
    head = np.where(regions.named("head")[owners], gaps, np.inf)
    lap = regions.named("thigh", "hips", "waist", "chest")[owners] & (gaps < moment.touching)
    borne = any((thing.transform[:3, :3] @ grip.normal)[2] < FROM_ABOVE for grip in grips)
    if grips and head.min() < moment.touching:
        kind, point = HEAD, skin[head < head.min() + 0.003].mean(axis=0)
    elif lap.any() and not borne:
        kind, point = LAP, at_spots(thing, np.array([0.5, 0, 0]))
    elif grips:
        anchors = np.mean([learned_point(thing.part, grip)[0] for grip in grips], axis=0)
        kind, point = HAND, to_world(thing.transform, anchors) if tip is None else tip
    else:
        return None
    joint, level = joints.INDEX[HOLD_JOINTS[kind]], kind == LAP or (kind == HAND and thing.transform[2, 2] > UPRIGHT)
    turn = (about_z(posed.pose.heading) if level else posed.turns[joint]).T @ thing.transform[:3, :3]
    frame = about_z(posed.pose.heading) if kind == LAP else posed.turns[joint]
    offset = (point - posed.positions[joint]) @ frame / hold_scale(posed, kind)
    spot = np.clip(spots_of(thing, point, main_box(thing.part) if kind == HEAD else None), 0, 1)
    return Hold(moment.nouns[number], kind, turn, spot, offset, bool(level))


def hold_scale(posed: Posed, kind: str) -> float:
    """The length in which a Hold's point is measured."""
    skeleton = posed.character.skeleton
    return float(np.linalg.norm(skeleton.bones[joints.INDEX["head"]])) if kind == HEAD else skeleton.leg_length


def _watched(moment: Moment, gripped: list[int], holds: Mapping[int, Hold]) -> int | None:
    """A named thing in view; or one that stands with what is handled, as a monitor does with its keyboard."""
    room, head = moment.room, joints.INDEX["head"]
    eyes, face = moment.posed.point(head, EYES), moment.posed.turns[head] @ FORWARD
    tables = {support.parent for n in gripped if n not in holds and (support := support_of(room, n, EXACT))} - {-1}
    angles = {}
    for number, noun in moment.nouns.items():
        beside = bool(tables and (support := support_of(room, number, EXACT)) and support.parent in tables)
        at_the_head = number in holds and holds[number].kind == HEAD
        if (noun in moment.named or beside) and noun not in (FLOOR, PERSON) and not at_the_head:
            cosine = (unit(at_spots(room.things[number], BOX) - eyes) @ face).max()
            if (angle := np.arccos(min(cosine, 1))) < IN_VIEW:
                angles[number] = (noun not in moment.named, angle)
    return min(angles, key=lambda number: angles[number], default=None)
