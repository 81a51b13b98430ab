"""From Beats to a Take of one frame."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .beat import Beat, spec_of
from .body import joints
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError
from .geometry.free_space import is_outside
from .geometry.room import FLOOR, PERSON, Part, Placed, Room
from .model import Model
from .pigraphs.candidates import Request
from .pigraphs.choices import choices, free_kinds, serving, unsuitable
from .pigraphs.compose import composed
from .pigraphs.pigraph import PiGraph
from .pigraphs.roles import another, kind_of, needs
from .pigraphs.setting import Setting
from .pigraphs.snapshot import Snapshot, generate
from .pigraphs.supply import Supply
from .recall import recall
from .take import Performance, Take

REDRAWS = 2  # further models retrieved when one does not suit: a loveseat is too short to lie on
UNLIKELY = 1e-4  # of the likeliest posture's weight
HOPELESS = 0.04  # m of penetration or of gap; a pose that is further off is not shown


def stage(cast: Sequence[tuple[Beat, Character]], room: Room, model: Model | None, catalog: Catalog) -> Take:
    """Each person in turn, among the furniture and the people so far. What the model lacks comes from the starter."""
    recalled = [recall(beat, room, model, catalog) for beat, _ in cast]  # so that a bad word is refused before any work
    performances, report = [], []
    for (beat, character), (roles, priors, source) in zip(cast, recalled, strict=True):
        pigraph = composed(beat, roles, free_kinds(room), priors, _rng(beat, "composition"))
        snapshot = _snapshot(beat, character, pigraph, room, catalog)
        performances.append(_performance(beat, character, snapshot))
        report += [*source, *_account(beat, snapshot, pigraph, room)]
        room = room.having(*performances[-1].added, Placed(Part(beat.actor, snapshot.fit.posed.skin(), PERSON)))
    return Take(tuple(performances), tuple(report))


def _snapshot(beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog) -> Snapshot:
    tried = []
    for request, thorough in requests(beat, character, pigraph, room, catalog):
        if snapshot := generate(request, _rng(beat, "pose"), thorough):
            if snapshot.sound:
                return snapshot
            tried.append(snapshot)
    best = min(tried, key=lambda snapshot: snapshot.cost, default=None)
    if best is None or max(best.penetration, best.gap) > HOPELESS:
        cause = "they, or something that they need, would have no room" if best is None else f"at best {_fault(best)}"
        raise PiGraphError(f"No place fits {spec_of(beat.actions)} for {beat.actor}: {cause}.")
    return best


def requests(
    beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog
) -> Iterator[tuple[Request, bool]]:
    """With the room's own objects first; then with new ones in place of those that nobody named, or that are taken.

    Each comes with whether it is worth a thorough search, as furniture that can be exchanged is not.
    """
    named = tuple(dict.fromkeys(action.noun for action in beat.actions if action.noun != FLOOR))
    named += tuple(second for second in map(another, named) if any(p.bearing(second) for p in pigraph.postures))
    likely = [posture for posture in pigraph.postures if posture.weight > UNLIKELY]
    nouns = dict.fromkeys(noun for posture in likely for noun in needs(posture, named))
    there = {noun: serving(noun, room, _rng(beat, noun)) for noun in nouns}
    ways = choices(there, pigraph, room)
    if ways[0].keys() - set(named):
        ways += [{noun: thing for noun, thing in ways[0].items() if noun in named}]
    if not ways[-1] or any(thing.part.category == PERSON for thing in room.things):
        ways += [{}] * REDRAWS * (bool(named) and all(kind_of(noun) in catalog.categories for noun in named))
    draws = {noun: _rng(beat, noun) for noun in catalog.categories}
    for number, things in enumerate(ways, 1):
        supply = Supply(lambda noun: catalog.retrieve(kind, draws[kind]) if (kind := kind_of(noun)) in draws else None)
        yield (
            Request(character, pigraph, Setting(room, things, named=named), supply),
            bool(things) or number == len(ways),
        )


def _rng(beat: Beat, purpose: str) -> np.random.Generator:
    """Furniture and pose draw separately, so that one does not change with the other."""
    return np.random.default_rng(
        [beat.seed % 2**63, zlib.crc32(purpose.encode()), beat.take * (purpose in ("pose", "composition"))]
    )


def _fault(snapshot: Snapshot) -> str:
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
            f"The room's own {noun} stays where it is."
            if noun in setting.held
            else f"No {noun} in the room had a place free."
        )
    if unknown_words := [word for word in beat.manner if word not in snapshot.posture.manner]:
        lines.append(f"No posture that fits here is {' and '.join(map(repr, unknown_words))}.")
    doubts = [
        f"{thing.part.name} is of an unusual height for it" for thing in unsuitable(setting.things, pigraph, room)
    ]
    doubts += [f"in the recordings no {noun} was touched or looked at" for noun in pigraph.unseen]
    if is_outside(room, snapshot.fit.posed.pose.root) and set(setting.things.values()) <= set(setting.added):
        doubts.append("there was no space on the room's own floor, so this is outside it")
    return lines + [f"Doubtful: {doubt}." for doubt in doubts + [_fault(snapshot)] * (not snapshot.sound)]
