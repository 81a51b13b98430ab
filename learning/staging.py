"""From Beats to a Take of one frame."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np

from .beat import Beat, spec_of
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError, unknown
from .geometry.free_space import is_outside
from .geometry.room import PERSON, Part, Placed, Room
from .model import Model
from .pigraphs.choices import choices, serving, unsuitable
from .pigraphs.links import involved
from .pigraphs.lookup import refusal, retargeted
from .pigraphs.pigraph import PiGraph
from .pigraphs.setting import Setting
from .pigraphs.snapshot import Request, Snapshot, generate
from .pigraphs.supports import Priors
from .starter import starter_model
from .take import Performance, Take

REDRAWS = 2  # further models retrieved when one does not suit: a loveseat is too short to lie on
HOPELESS = 0.04  # m of penetration or of gap; a pose that is further off is not shown


def stage(cast: Sequence[tuple[Beat, Character]], room: Room, model: Model | None, catalog: Catalog) -> Take:
    """Each person in turn, among the furniture and the people so far. What the model lacks comes from the starter."""
    knowledge = [_knowledge(beat, model) for beat, _ in cast]  # so that a bad word is refused before any work
    performances, report = [], []
    for (beat, character), (pigraph, supports, source) in zip(cast, knowledge, strict=True):
        snapshot = _snapshot(beat, character, pigraph, supports, room, catalog)
        performances.append(_performance(beat, character, snapshot))
        report += [*source, *_account(beat, snapshot, pigraph, room)]
        room = snapshot.setting.room.having(Placed(Part(beat.actor, snapshot.fit.posed.skin(), PERSON)))
    return Take(tuple(performances), tuple(report))


def _knowledge(beat: Beat, model: Model | None) -> tuple[PiGraph, Priors, list[str]]:
    """The PiGraph, the support priors, and what to tell the user about where they came from."""
    spec = spec_of(beat.actions)
    if model is not None and spec in model.pigraphs:
        return model.pigraphs[spec], model.supports, []
    starter = starter_model()
    if spec in starter.pigraphs:
        return (
            starter.pigraphs[spec],
            starter.supports,
            [f"The model lacks {spec}; the starter's is used."] * bool(model),
        )
    for name, source in (("model", model), ("starter", starter)):
        if source is not None and (pigraph := retargeted(beat.actions, source.pigraphs)):
            return (
                pigraph,
                source.supports,
                [f"{spec} was never observed; it is adapted from the {name}'s other objects."],
            )
    raise refusal(beat.actions, starter.pigraphs | (model.pigraphs if model else {}))


def _snapshot(
    beat: Beat, character: Character, pigraph: PiGraph, supports: Priors, room: Room, catalog: Catalog
) -> Snapshot:
    """With the room's own objects if the person fits them; with new ones if those are all taken."""
    named, implied, watched = involved(pigraph, supports)
    nouns = [*(noun for noun in implied if noun in catalog.categories), *named]
    there = {noun: serving(noun, room, _rng(beat, noun)) for noun in nouns}
    for noun in named:
        if not there[noun] and noun not in catalog.categories:
            if noun in pigraph.nouns and pigraph.ranges:
                raise PiGraphError(
                    f"The scene has no {noun}, and none can be generated. Name or tag an object so, or give a library."
                )
            raise unknown("object", noun, {*catalog.categories, *filter(None, (t.part.category for t in room.things))})
    ways, tried = choices(there, pigraph, room), []
    if not any(there.values()) or any(thing.part.category == PERSON for thing in room.things):
        ways += [{}] * REDRAWS * (bool(named) and all(noun in catalog.categories for noun in named))
    draws = {noun: _rng(beat, noun) for noun in nouns if noun in catalog.categories}
    for number, things in enumerate(ways, 1):
        missing = {noun: catalog.retrieve(noun, rng) for noun, rng in draws.items() if noun not in things}
        request = Request(character, pigraph, Setting(room, things, watched=watched), missing, supports)
        if snapshot := generate(request, _rng(beat, "pose"), thorough=bool(things) or number == len(ways)):
            if snapshot.sound:
                return snapshot
            tried.append(snapshot)
    best = min(tried, key=lambda snapshot: snapshot.cost, default=None)
    if best is None or max(best.penetration, best.gap) > HOPELESS:
        cause = "what would carry them has no upper side" if best is None else f"at best {_fault(best)}"
        raise PiGraphError(f"No place fits {spec_of(beat.actions)} for {beat.actor}: {cause}.")
    return best


def _rng(beat: Beat, purpose: str) -> np.random.Generator:
    """Furniture and pose draw separately, so that one does not change with the other."""
    return np.random.default_rng([beat.seed % 2**63, zlib.crc32(purpose.encode()), beat.take * (purpose == "pose")])


def _fault(snapshot: Snapshot) -> str:
    if snapshot.missed and max(snapshot.penetration, snapshot.gap) < HOPELESS:
        return f"the {' and the '.join(snapshot.missed)} cannot be reached"
    if snapshot.penetration >= snapshot.gap:
        return f"the body is {snapshot.penetration * 100:.0f} cm inside something"
    return f"the body is {min(snapshot.gap, 1) * 100:.0f} cm off its support"


def _performance(beat: Beat, character: Character, snapshot: Snapshot) -> Performance:
    motion = snapshot.fit.posed.pose.motion()
    motion.contacts.update({contact.region: np.ones(1, bool) for contact in snapshot.fit.made})
    fit = {
        "total": snapshot.scores.total,
        "strain": snapshot.fit.cost,
        "penetration": snapshot.penetration,
        "gap": snapshot.gap,
    }
    used = tuple(thing.part.name for thing in snapshot.setting.things.values())
    return Performance(beat, character, motion, snapshot.setting.added, used, snapshot.scores._asdict() | fit)


def _account(beat: Beat, snapshot: Snapshot, pigraph: PiGraph, room: Room) -> list[str]:
    setting = snapshot.setting
    objects = [f"{'added' if t in setting.added else 'used'} {t.part.name}" for t in setting.things.values()]
    lines = [f"{beat.actor}: {', '.join([spec_of(beat.actions), *objects])}."]
    kinds = {thing.part.category for thing in room.things if len(thing.part.mesh.vertices)}
    lines += [f"No {t.part.category} in the room had a place free." for t in setting.added if t.part.category in kinds]
    doubts = [
        f"{thing.part.name} is of an unusual height for it" for thing in unsuitable(setting.things, pigraph, room)
    ]
    unseen = sorted({action.noun for action in beat.actions} - set(pigraph.nouns))
    doubts += [f"in the recordings no {noun} was touched or looked at" for noun in unseen]
    if is_outside(room, snapshot.fit.posed.pose.root) and set(setting.things.values()) <= set(setting.added):
        doubts.append("there was no space on the room's own floor, so this is outside it")
    return lines + [f"Doubtful: {doubt}." for doubt in doubts + [_fault(snapshot)] * (not snapshot.sound)]
