"""From Beats to a Take of one frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .account import account
from .attempts import best_snapshot
from .beat import Beat, draws
from .body import joints
from .body.character import Character
from .catalog.library import Catalog
from .geometry.room import PERSON, Part, Placed, Room
from .geometry.walls import with_walls_facing_in
from .model import Model
from .pigraphs.choices import free_kinds
from .pigraphs.compose import composed
from .pigraphs.gaze import line_of_sight
from .pigraphs.snapshot import Snapshot
from .recall import recall
from .take import Performance, Take


def stage(cast: Sequence[tuple[Beat, Character]], room: Room, model: Model | None, catalog: Catalog) -> Take:
    """Each person in turn, among the furniture and the people so far. What the model lacks comes from the starter."""
    recalled = [recall(beat, room, model, catalog) for beat, _ in cast]  # so that a bad word is refused before any work
    performances, report, room = [], [], with_walls_facing_in(room)
    for (beat, character), (roles, priors, source) in zip(cast, recalled, strict=True):
        pigraph, notes = composed(beat, roles, free_kinds(room), priors, draws(beat, "composition", beat.take))
        snapshot = best_snapshot(beat, character, pigraph, room, catalog)
        performances.append(_performance(beat, character, snapshot))
        report += [*source, *notes, *account(beat, snapshot, pigraph, room)]
        room = room.having(*performances[-1].added, Placed(Part(beat.actor, snapshot.fit.posed.skin(), PERSON)))
        room = room.having(*line_of_sight(snapshot.fit.posed, snapshot.eyeline))
    return Take(tuple(performances), tuple(dict.fromkeys(report)))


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
