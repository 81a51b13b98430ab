"""A change to what a rig does, keyed on its bones or, if it is Rigify's, on its controls."""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Floats
from ...learning.body.joints import INDEX
from ...learning.body.motion import Motion
from ..characters.posing import Rig, bases_of
from ..characters.rigify import ROOT, TORSO, Controls, switches_of
from ..scene import bones_of
from .bodies import UNTURNED, further_turns, matrices_at
from .keys import Draft, Under


def key_change(draft: Draft, rig: Rig, before: Motion, after: Motion, frames: Floats, slight: bool = False) -> Under:
    """Make the one motion the other, whichever way the artist has posed it. Returns the keys that were there.

    Of a Rigify rig, the spine, the shoulders and the fingers are moved on from where they are. A limb or a head that
    moves is switched to FK for these frames, and its IK controls go along. A `slight` change, such as a breath,
    switches nothing, and its frames need not be evenly spaced.
    """
    if rig.controls is None:
        return draft.turn(further_turns(rig, before, after), frames, thin=not slight)
    world, root = matrices_at(rig.armature, frames), np.tile(np.eye(4), (len(frames), 1, 1))
    if bone := bones_of(rig.armature).get(ROOT):
        rest = np.array(bone.matrix_local, float)
        root = rest @ draft.bases_at(ROOT, frames) @ np.linalg.inv(rest)
    old, new = (bases_of(rig, motion, world, root) for motion in (before, after))
    changed = {name for name in new if np.abs(new[name] - old[name]).max() > UNTURNED}
    bases = {
        name: draft.bases_at(name, frames) @ np.linalg.inv(old[name]) @ new[name]
        for name in changed & {TORSO, *rig.controls.forward}
    }
    under: Under = {}
    skeleton = rig.character.skeleton
    turned = np.abs(after.joints(skeleton)[1] - before.joints(skeleton)[1]).max(axis=(0, 2, 3)) > UNTURNED
    for own, settings, names in () if slight else _switched(rig.controls):
        if turned[list(own)].any():
            bases |= {name: new[name] for name in names}
            for path, value in switches_of(rig.armature, settings).items():
                # IK hands over a frame later, when FK has the pose too, or motion blur would show the way there.
                under |= draft.switch(path, value, frames[1:-1] if "IK_FK" in path and len(frames) > 4 else frames)
    return under | draft.place(bases, frames, thin=not slight)


def _switched(controls: Controls) -> list[tuple[tuple[int, ...], list[str], list[str]]]:
    """For each limb and for the head: its joints, the bones that hold its switches, and its controls."""

    def forward(own: tuple[int, ...]) -> list[str]:
        return [name for name, joint in controls.forward.items() if joint in own]

    head: tuple[int, ...] = INDEX["neck_01"], INDEX["head"]
    parts = [(head, [TORSO, *forward(head)], forward(head))]
    for limb in controls.limbs:
        inverse = [*filter(None, (limb.upper, limb.pole)), *limb.ends]
        parts.append((limb.joints, [limb.settings] if limb.settings else [], [*forward(limb.joints), *inverse]))
    return parts
