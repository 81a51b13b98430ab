"""Has the built-in bodies perform the scripts on generated furniture. The recordings that result are synthetic."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

import numpy as np

from ..beat import spec_of
from ..body import joints, regions
from ..body.builtin import builtin
from ..catalog.generate import STYLES, generate
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.transforms import upright
from ..pigraphs.candidates import arranged, placed
from ..pigraphs.fit_body import fit_body
from ..pigraphs.setting import Setting
from ..pigraphs.snapshot import CLUTTERED, EACH_TASK, STRAINED, Snapshot, finish
from ..pigraphs.supply import Supply
from ..recording import ActionRange, Capture, Recording
from .script import Script
from .script_things import shared

ROUGH = 3.0  # times the cost that a task may add: a script's arms are only a hint of where the hand takes them


def perform(script: Script, take: int) -> Snapshot | None:
    """One take of a script. The bodies take turns; the furniture and the small differences of pose are random."""
    rng = np.random.default_rng([take, zlib.crc32(f"{script.name} {script.actions[0].noun}".encode())])
    character = builtin(script.bodies[take % len(script.bodies)])

    def draw(noun: str) -> Part:
        styles = [style for style in STYLES[noun] if style.startswith(script.styles.get(noun, ()))]
        return generate(noun, rng, str(rng.choice(styles or STYLES[noun])))

    setting = Setting(Room(), named=tuple(action.noun for action in script.actions if action.noun != FLOOR))
    posture = script.posture.sampled(rng)
    if (candidate := placed(character, posture, setting, Supply(draw), rng)) is None:
        return None
    candidate = arranged(character, candidate)
    if candidate.clutter > CLUTTERED:
        return None
    return finish(fit_body(character, candidate.placement.pose, posture, candidate.setting), candidate, None)


def came_out_well(script: Script, snapshot: Snapshot) -> bool:
    """A take in which this body cannot do this on this furniture teaches nothing."""
    tasks = script.actions[0].noun != script.posture.carrier
    return snapshot.sound and snapshot.fit.cost < STRAINED + ROUGH * EACH_TASK * tasks and _as_written(script, snapshot)


def recordings(script: Script) -> Iterator[Recording]:
    for take in range(script.takes):
        if (snapshot := perform(script, take)) is not None and came_out_well(script, snapshot):
            posed = snapshot.fit.posed
            person = Capture(posed.character, posed.pose.motion(), np.ones(1, bool), np.ones(joints.COUNT, bool))
            span = ActionRange(0, 0, script.actions, script.posture.manner)
            yield Recording(f"{spec_of(script.actions)} {script.name}", (person,), snapshot.setting.room, (span,))


def furnished_rooms() -> Iterator[Recording]:
    """Rooms with no one in them, which show what stands or hangs on what. The likelier a support, the more rooms."""
    rng = np.random.default_rng(0)
    for noun, parents in shared()["on"].items():
        for parent in [*parents, *parents[:1] * 3]:
            part, under = generate(noun, rng), () if parent == FLOOR else (Placed(generate(parent, rng)),)
            (_, front, _), (_, _, top) = under[0].part.mesh.bounds if under else np.zeros((2, 3))
            _, back, height = part.mesh.bounds[1]
            hung = shared()["hung"].get(noun)
            origin = np.array([0, 0, top] if hung is None else [0, front - back, hung - height / 2])
            yield Recording(f"{noun} on {parent}", (), Room((*under, Placed(part, upright(origin, 0.0)))), ())


def _as_written(script: Script, snapshot: Snapshot) -> bool:
    """Whether each idle arm that the script rests has made one of its rests."""
    posture = script.posture
    arms = (c for c in posture.contacts if regions.kind(c.region) in regions.ARM and c.region[-1] not in posture.busy)
    asked = {(contact.region, contact.target) for contact in arms}
    made = asked & {(contact.region, contact.target) for contact in snapshot.fit.made}
    return {region[-1] for region, _ in asked} == {region[-1] for region, _ in made}
