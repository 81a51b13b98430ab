"""What the user is told about a snapshot."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .beat import Beat, spec_of
from .geometry.free_space import is_outside
from .geometry.room import FLOOR, PERSON, Placed, Room
from .pigraphs.choices import free_kinds, is_sure, unsuitable
from .pigraphs.pigraph import PiGraph
from .pigraphs.roles import kind_of
from .pigraphs.setting import Setting
from .pigraphs.snapshot import Snapshot
from .pigraphs.spots import middle_of
from .stand_ins import replaced_by

HOPELESS = 0.04  # m of penetration or of gap; a pose that is further off is not shown


def account(beat: Beat, snapshot: Snapshot, pigraph: PiGraph, room: Room) -> list[str]:
    setting = snapshot.setting
    objects = [f"{'added' if t in setting.added else 'used'} {t.part.name}" for t in setting.things.values()]
    lines = [f"{beat.actor}: {', '.join([spec_of(beat.actions), *objects])}."]
    lines += [line for noun in setting.things for line in _origin(noun, setting, room)]
    if unknown_words := [word for word in beat.manner if word not in snapshot.posture.manner]:
        lines.append(f"No posture that fits here is {' and '.join(map(repr, unknown_words))}.")
    doubts = [
        f"{thing.part.name} is of an unusual height for it" for thing in unsuitable(setting.things, pigraph, room)
    ]
    doubts += [f"in the recordings no {noun} was touched or looked at" for noun in pigraph.unseen]
    doubts += _beyond_the_floor(snapshot, room)
    whose = f" for {beat.actor}" * any(thing.part.category == PERSON for thing in room.things)
    return lines + [f"Doubtful{whose}: {doubt}." for doubt in doubts + [fault(snapshot)] * (not snapshot.sound)]


def outside_doubts(added: Placed, room: Room) -> list[str]:
    """One, if a new piece of furniture is off the room's own floor."""
    if added.support != FLOOR or not is_outside(room, middle_of(added)) or replaced_by(added, room):
        return []
    width, depth, _ = np.ptp(added.part.mesh.bounds, axis=0)
    cause = f"it is {width:.1f} by {depth:.1f} m, and the free floor has no place in which it could be used"
    return [f"{added.part.name} stands outside the room: {cause}"]


def _beyond_the_floor(snapshot: Snapshot, room: Room) -> list[str]:
    """What stands round someone who is outside only follows them. A scan's own seat may hide the floor under it."""
    setting = snapshot.setting
    carrier = setting.things.get(snapshot.posture.carrier)
    on_the_scan = carrier is not None and (carrier.part.scanned or replaced_by(carrier, room) is not None)
    if carrier and carrier in setting.added and (doubts := outside_doubts(carrier, room)):
        return doubts
    if not on_the_scan and is_outside(room, snapshot.fit.posed.pose.root):
        return ["there was no space on the room's own floor, so this is outside it"]
    standing = (thing for noun, thing in setting.things.items() if thing in setting.added and noun not in setting.held)
    return [doubt for thing in standing for doubt in outside_doubts(thing, room)]


def _origin(noun: str, setting: Setting, room: Room) -> Iterator[str]:
    """Where an object came from, unless that is plain."""
    thing = setting.things[noun]
    part = thing.part
    if thing not in setting.added:
        if part.guesses:
            doubt = "" if is_sure(thing) else ", though it is not much like one"
            yield f"{part.name} is taken for the {kind_of(noun)} by its shape{doubt}."
        return
    if noun in setting.held:
        yield from [f"The room's own {noun} stays where it is, and another is held."] * (noun in free_kinds(room))
    elif scanned := replaced_by(thing, room):
        yield f"{part.name} is a model fitted over {scanned.part.name}, which is still there."
    elif noun in free_kinds(room):
        yield f"No {noun} in the room had a place free."
    elif noun in setting.named and any(other.part.scanned for other in room.things):
        where = "" if is_outside(room, middle_of(thing)) else " in free space"
        yield f"No {noun} was found in the scan, so one is added{where}."
    if credit := ", ".join(filter(None, map(part.credit.get, ("name", "author", "licence")))):
        yield f"{part.name} is from the library: {credit}."


def fault(snapshot: Snapshot) -> str:
    if snapshot.sound:
        return "the body is contorted"
    if snapshot.missed and max(snapshot.penetration, snapshot.gap) < HOPELESS:
        return f"the {' and the '.join(snapshot.missed)} cannot be reached or seen"
    if snapshot.penetration >= snapshot.gap:
        return f"the body is {snapshot.penetration * 100:.0f} cm inside something"
    return f"the body is {min(snapshot.gap, 1) * 100:.0f} cm off its support"
