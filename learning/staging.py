"""From Beats to a Take of one frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .beat import Beat, spec_of
from .body import joints
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError
from .geometry.free_space import is_outside
from .geometry.room import PERSON, Part, Placed, Room
from .geometry.walls import with_walls_facing_in
from .model import Model
from .pigraphs.choices import free_kinds, unsuitable
from .pigraphs.compose import composed
from .pigraphs.gaze import line_of_sight
from .pigraphs.pigraph import PiGraph
from .pigraphs.snapshot import Snapshot, generate
from .recall import recall
from .requests import draws, requests
from .take import Performance, Take

CONTORTED = 600.0  # the solver's cost of a pose that is not shown; a third of it, if the pose also misses its object
HOPELESS = 0.04  # m of penetration or of gap; a pose that is further off is not shown


def stage(cast: Sequence[tuple[Beat, Character]], room: Room, model: Model | None, catalog: Catalog) -> Take:
    """Each person in turn, among the furniture and the people so far. What the model lacks comes from the starter."""
    recalled = [recall(beat, room, model, catalog) for beat, _ in cast]  # so that a bad word is refused before any work
    performances, report, room = [], [], with_walls_facing_in(room)
    for (beat, character), (roles, priors, source) in zip(cast, recalled, strict=True):
        pigraph, notes = composed(beat, roles, free_kinds(room), priors, draws(beat, "composition", beat.take))
        snapshot = _snapshot(beat, character, pigraph, room, catalog)
        performances.append(_performance(beat, character, snapshot))
        report += [*source, *notes, *_account(beat, snapshot, pigraph, room)]
        room = room.having(*performances[-1].added, Placed(Part(beat.actor, snapshot.fit.posed.skin(), PERSON)))
        room = room.having(*line_of_sight(snapshot.fit.posed, snapshot.eyeline))
    return Take(tuple(performances), tuple(report))


def _snapshot(beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog) -> Snapshot:
    tried = []
    for request, thorough in requests(beat, character, pigraph, room, catalog):
        if snapshot := generate(request, draws(beat, "pose", beat.take), thorough):
            if snapshot.sound and snapshot.fit.cost < CONTORTED:
                return snapshot
            tried.append(snapshot)
    best = min(tried, key=lambda snapshot: snapshot.cost, default=None)
    if (
        best is None
        or max(best.penetration, best.gap) > HOPELESS
        or best.fit.cost > CONTORTED / (1 + 2 * bool(best.missed))
    ):
        cause = (
            "what would carry them has no upper side, or what they need has no room"
            if best is None
            else f"at best {_fault(best)}"
        )
        raise PiGraphError(f"No place fits {spec_of(beat.actions)} for {beat.actor}: {cause}.")
    return best


def _fault(snapshot: Snapshot) -> str:
    if snapshot.sound:
        return "the body is contorted"
    if snapshot.missed and max(snapshot.penetration, snapshot.gap) < HOPELESS:
        return f"the {' and the '.join(snapshot.missed)} cannot be reached or seen"
    if snapshot.penetration >= snapshot.gap:
        return f"the body is {snapshot.penetration * 100:.0f} cm inside something"
    return f"the body is {min(snapshot.gap, 1) * 100:.0f} cm off its support"


def _performance(beat: Beat, character: Character, snapshot: Snapshot) -> Performance:
    motion = snapshot.fit.posed.pose.motion()
    touching = [
        *(contact.region for contact in snapshot.fit.made),
        *(f"hand_{s}" for s in sorted(snapshot.posture.busy)),
    ]
    motion.contacts.update({region: np.ones(1, bool) for region in touching})
    fit = {
        "total": snapshot.scores.total,
        "strain": snapshot.fit.cost,
        "penetration": snapshot.penetration,
        "gap": snapshot.gap,
    }
    setting = snapshot.setting
    used = tuple(thing.part.name for thing in setting.things.values())
    held = {setting.things[noun].part.name: joints.NAMES[joint] for noun, joint in setting.held.items()}
    added = tuple(replace(thing, support=beat.actor) if thing.part.name in held else thing for thing in setting.added)
    return Performance(beat, character, motion, added, used, snapshot.scores._asdict() | fit, held, snapshot.eyeline)


def _account(beat: Beat, snapshot: Snapshot, pigraph: PiGraph, room: Room) -> list[str]:
    setting = snapshot.setting
    objects = [f"{'added' if t in setting.added else 'used'} {t.part.name}" for t in setting.things.values()]
    lines = [f"{beat.actor}: {', '.join([spec_of(beat.actions), *objects])}."]
    for noun in (noun for noun, thing in setting.things.items() if thing in setting.added and noun in free_kinds(room)):
        lines.append(
            f"The room's own {noun} stays where it is, and another is held."
            if noun in setting.held
            else f"No {noun} in the room had a place free."
        )
    if unknown_words := [word for word in beat.manner if word not in snapshot.posture.manner]:
        lines.append(f"No posture that fits here is {' and '.join(map(repr, unknown_words))}.")
    doubts = [
        f"{thing.part.name} is of an unusual height for it" for thing in unsuitable(setting.things, pigraph, room)
    ]
    doubts += [f"in the recordings no {noun} was touched or looked at" for noun in pigraph.unseen]
    if is_outside(room, snapshot.fit.posed.pose.root):
        doubts.append("there was no space on the room's own floor, so this is outside it")
    return lines + [f"Doubtful: {doubt}." for doubt in doubts + [_fault(snapshot)] * (not snapshot.sound)]
