"""Has the built-in bodies perform the scripts on generated furniture. The recordings that result are synthetic."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

import numpy as np

from ..body import joints, regions
from ..body.builtin import builtin
from ..body.character import Character
from ..catalog.generate import STYLES, generate
from ..geometry.room import FLOOR, Room
from ..pigraphs.arrangement import add_support
from ..pigraphs.fit_arms import fit_arms
from ..pigraphs.fit_body import Fit, fit_body
from ..pigraphs.placement import place
from ..pigraphs.scores import penetration
from ..pigraphs.setting import Setting
from ..pigraphs.snapshot import DEEP, STRAINED
from ..recording import ActionRange, Capture, Recording
from .script import Script


def perform(script: Script, take: int) -> tuple[Fit, Setting] | None:
    """One take of a script. The bodies take turns; the furniture and the small differences of pose are random."""
    rng = np.random.default_rng([take, zlib.crc32(f"{script.name} {script.action.noun}".encode())])
    character, noun, setting = builtin(script.bodies[take % len(script.bodies)]), script.action.noun, Setting(Room())
    if noun != FLOOR:
        setting = add_support(setting, noun, generate(noun, rng, str(rng.choice(script.styles or STYLES[noun]))))
    posture = script.posture.sampled(rng)
    if (placement := place(character, posture, setting, rng)) is None:
        return None
    return fit_arms(fit_body(character, placement.pose, posture, setting), posture, setting), setting


def recordings(script: Script) -> Iterator[Recording]:
    """The takes that came out well. One in which this body cannot do this on this furniture teaches nothing."""
    for take in range(script.takes):
        if (performed := perform(script, take)) is not None:
            fit, setting = performed
            if fit.cost < STRAINED and _arms_as_written(script, fit) and penetration(fit.posed, setting) < DEEP:
                person = _capture(fit.posed.character, fit)
                yield Recording(script.name, (person,), setting.room, (ActionRange(0, 0, (script.action,)),))


def _arms_as_written(script: Script, fit: Fit) -> bool:
    """Whether each arm that the script rests has made one of its rests."""
    asked = {(c.region, c.target) for c in script.posture.contacts if regions.kind(c.region) in regions.ARM}
    made = asked & {(contact.region, contact.target) for contact in fit.made}
    return {region[-1] for region, _ in asked} == {region[-1] for region, _ in made}


def _capture(character: Character, fit: Fit) -> Capture:
    return Capture(character, fit.posed.pose.motion(), np.ones(1, bool), np.ones(joints.COUNT, bool))
