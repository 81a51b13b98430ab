"""Tabletop animations, judged over their whole length. Slip is measured on the keys, as Blender plays them.

The sheet has a close-up of the working hand for every step but a reach or a rest, midway through its thing's move.
"""

from __future__ import annotations

import re
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Vector
from scipy import ndimage

import pigraph
from pigraph.learning.action_plots.actions import text_of
from pigraph.learning.arrays import Bools, Floats

from .judged import Tally, empty_scene, faults, quiet
from .shots import Shot, Shots, options

LOOSE = ("bottle", "bowl", "cup", "laptop", "book", "phone", "orange", "banana")
SLIP, STIRS, FRAMES = 0.002, 0.0002, 20  # m relative to the palm; m a frame from which a thing moves; frames judged
LEAD = 1.5  # s in which the hands may go to rest before a drive
BODIES = ("woman", "man", "old_woman", "old_man", "girl", "boy")
MARKS = np.vstack([np.zeros(3), 0.05 * np.eye(3)])
CASES: dict[str, dict[str, Any]] = {
    "pour and drink": {"plot": "pour bottle cup; sip cup; drink cup; turn bottle"},
    "book": {"plot": "move book; open book; read book; close book; turn book"},
    "laptop": {"plot": "open laptop; use laptop; close laptop; move laptop"},
    "phone": {"plot": "turn-on phone; use phone; turn-off phone; move phone; turn phone"},
    "fruit": {
        "plot": "move-in orange bowl; move-in banana bowl; move bowl; move-out banana bowl; move-out orange bowl"
    },
    "stack": {"plot": "stack cup cup2; move cup; move cup2"},
    "microwave": {"plot": "open microwave; close microwave"},
    "light switch": {"plot": "turn-on lightswitch; turn-off lightswitch"},
    "standing": {"steps": 12, "at": "counter"},
    "left-handed": {"steps": 12, "hand": "left"},
    "two bottles, five cups": {"steps": 12, "objects": {"bottle": 2, "cup": 5}},
    "robot cup": {"steps": 16, "robot": True},
}


class Outcome(NamedTuple):
    faults: list[str]
    seconds: float = np.nan
    slip: float = np.nan
    actions: tuple[str, ...] = ()


def _loose() -> list[bpy.types.Object]:
    return [each for each in bpy.data.objects if each.get("pigraph_category") in LOOSE]


def _played(person: str) -> tuple[Floats, Floats]:
    """The world matrices of both hands (T, 2, 4, 4), and of the loose things (T, N, 4, 4)."""
    scene: Any = bpy.context.scene
    rig, hands, things = scene.objects[person], [], []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        hands.append([np.array(rig.matrix_world @ rig.pose.bones[f"hand_{side}"].matrix) for side in "lr"])
        things.append([np.array(each.matrix_world) for each in _loose()])
    return np.array(hands), np.array(things).reshape(len(hands), -1, 4, 4)


def slip_of(hands: Floats, things: Floats, driven: Bools) -> float:
    """The furthest that a moving thing gets from where it first was in the palm that keeps it best."""
    worst, marks = 0.0, np.c_[MARKS, np.ones(len(MARKS))].T
    for track, own_power in zip((things @ marks).swapaxes(0, 1), driven.T, strict=True):
        moves = (np.abs(np.diff(track, axis=0)).max(axis=(1, 2)) > STIRS) & ~own_power[1:]
        for (run,) in ndimage.find_objects(ndimage.label(moves)[0]):
            own = np.linalg.inv(hands[run.start : run.stop + 1]) @ track[run.start : run.stop + 1, None]
            worst = max(worst, float(np.linalg.norm(own - own[0], axis=2).max(axis=(0, 2)).min()))
    return worst


def _close_up(person: str, frame: int, hands: Floats, behind: bool) -> None:
    scene: Any = bpy.context.scene
    scene.frame_set(frame)
    at = hands[frame - scene.frame_start]
    side = int(np.linalg.norm(at - hands[0], axis=(1, 2)).argmax())
    palm = Vector((at[side] @ (0, 0.09, 0, 1))[:3])
    rig = scene.objects[person]
    head = rig.matrix_world @ rig.pose.bones["head"].matrix
    ahead = rig.matrix_world.to_3x3() @ Vector(
        (0.75 * (1 if side else -1), 0.3 if behind else -0.75, 0.15 if palm.z > head[2][3] - 0.2 else 0.6)
    )
    scene.camera.location, scene.camera.data.lens = palm + 0.55 * ahead.normalized(), 45
    scene.camera.rotation_mode, scene.camera.data.shift_x, scene.camera.data.shift_y = "QUATERNION", 0, 0
    scene.camera.rotation_quaternion = ahead.to_track_quat("Z", "Y")


def run(shots: Shots, label: str, seed: int, given: dict[str, Any], judged: bool) -> Outcome:
    empty_scene()
    start = time.process_time()
    try:
        animated = pigraph.tabletop(seed=seed, model=shots.model, **given)
    except pigraph.PiGraphError as error:
        return Outcome([f"refused: {error}"])
    seconds, person, scene = time.process_time() - start, animated.people[0].name, bpy.context.scene
    assert scene
    first, fps = scene.frame_start, scene.render.fps  # the judge opens the file again, and this scene goes
    steps = list(zip(animated.plot.steps, animated.starts, [*animated.starts[1:], scene.frame_end], strict=True))
    found, (hands, things) = faults("", frames=FRAMES) if judged else [], _played(person)
    driven = np.zeros(things.shape[:2], bool)
    for step, low, high in (each for each in steps if each[0].action == "drive"):
        end = max(high, low + round(((step.duration or 0) + LEAD) * fps))
        driven[low - first : end + 1 - first, [each.name.lower() for each in _loose()].index(step.objects[0])] = True
    slip, stirred = slip_of(hands, things, driven), (np.abs(np.diff(things, axis=0)) > STIRS).any(axis=(1, 2, 3))
    for step, low, high in steps if shots.sheet else ():
        if step.objects not in ((), ("hand",)):
            moving = np.flatnonzero(stirred[low - first : high - first])
            _close_up(
                person,
                low + int(moving[len(moving) // 2]) if len(moving) else round(0.45 * low + 0.55 * high),
                hands,
                step.objects[0] in ("laptop", "lightswitch", "microwave"),
            )
            shots.show(f"{label}, seed {seed}: {text_of(step)}", Shot([], seconds))
    found += [f"a thing slips {slip * 1000:.1f} mm"] * (slip >= SLIP)
    return Outcome(found, seconds, slip, tuple(step.action for step in animated.plot.steps))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--body", choices=BODIES, help="for every seed")
    parser.add_argument("--cases", action="store_true", help="each kind of action and option, with each body in turn")
    parser.add_argument("--labels", type=Path, metavar="FOLDER", help="perform each label file under this folder")
    parser.add_argument("--unjudged", action="store_true", help="only the time and the slip, which is much quicker")
    arguments, tally, outcomes = parser.parse_args(), Tally(), []
    shots = Shots(arguments.model, arguments.sheet)
    cases = CASES if arguments.cases else {"20 steps": {"steps": 20}}
    if arguments.labels:
        cases = {path.stem: {"plot": path} for path in sorted(arguments.labels.rglob("*.csv"))}
    if not cases:
        parser.error(f"{arguments.labels} has no label files")
    for label, given in cases.items():
        for seed in range(arguments.seed, arguments.seed + arguments.seeds) if re.search(arguments.only, label) else ():
            body = {"body": BODIES[seed % len(BODIES)]} if arguments.cases else {}
            body |= {"body": arguments.body} if arguments.body else {}
            with quiet():
                outcomes.append(run(shots, label, seed, given | body, not arguments.unjudged))
            tally.add(label, f"seed {seed} {body.get('body', '')}", outcomes[-1].faults)
    tally.show()
    seconds = [outcome.seconds for outcome in outcomes]
    print(f"{'pigraph.tabletop':40} median {np.nanmedian(seconds):.1f} s of CPU   longest {np.nanmax(seconds):.1f} s")
    print(f"{'the worst slip':40} {1000 * np.nanmax([outcome.slip for outcome in outcomes]):.2f} mm")
    print(
        *(f"{action} {count}" for action, count in Counter(a for o in outcomes for a in o.actions).most_common()),
        sep=", ",
    )
    shots.save()


if __name__ == "__main__":
    main()
