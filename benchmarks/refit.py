"""How often a refit, and a take with a pin, pass the judge."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import bpy
import numpy as np
from bpy.types import Object

import pigraph

from ..learning.refit.aims import point_now
from ..learning.refit.situation import posed_as
from ..pigraph_addon.characters.animation import read_pose
from ..pigraph_addon.characters.rigs import read_rig
from ..pigraph_addon.results import Staged
from ..pigraph_addon.staging.pin_objects import pin_points
from .judged import Tally, empty_scene, faults, quiet
from .shots import Shot, Shots, options

BODIES = ("man", "woman", "girl")
FURNISHED = {
    "sit-chair": "Chair",
    "sit-couch+read-book": "Couch",
    "sit-couch+look-tv": "Couch",
    "sit-stool+drink-cup": "Stool",
    "lie-bed": "Bed",
    "sit-chair+type-keyboard": "Desk",
}
PINNED = {
    "sit-chair": ("right_hand", "left_foot", "eyes"),
    "sit-couch+read-book": ("left_hand", "right_foot"),
    "stand-floor": ("left_hand", "right_foot", "eyes"),
}
Case = tuple[str, str, Callable[[np.random.Generator], Staged]]


def moved(name: str, rng: np.random.Generator) -> Staged:
    thing, reach = bpy.data.objects[name], 0.3 if "Tv" in bpy.data.objects else 1.0  # so that it stays in view
    thing.location.x += rng.uniform(-reach, reach)
    thing.location.y += rng.uniform(-reach, reach)
    thing.rotation_euler.z += rng.uniform(-1, 1) * reach**2 * np.pi
    return pigraph.refit()


def rescaled(name: str, rng: np.random.Generator) -> Staged:
    bpy.data.objects[name].scale = rng.uniform(0.85, 1.2, 3).tolist()
    return pigraph.refit()


def retaken(part: str, rng: np.random.Generator) -> Staged:
    pigraph.pin(None, part)
    return pigraph.another_take()


def dragged(part: str, rng: np.random.Generator) -> Staged:
    """Up to 20 cm forwards; but for a foot, up too; and for the eyes up to 60 cm aside."""
    staged = pigraph.pin(None, part)
    aside, ahead, up = rng.uniform(0.05, 0.2, 3)
    shift = np.array(staged.people[0].matrix_world)[:3, :3] @ (
        3 * aside * (part == "eyes"),
        -ahead,
        up * ("foot" not in part),
    )
    staged.objects[0].location = np.array(staged.objects[0].location) + shift
    return pigraph.refit()


def cases() -> Iterator[Case]:
    for spec, name in FURNISHED.items():
        yield "furniture moved and turned", spec, partial(moved, name)
        yield "furniture rescaled", spec, partial(rescaled, name)
    for spec, parts in PINNED.items():
        for part in parts:
            yield "pinned, another take", spec, partial(retaken, part)
            yield "pin moved", spec, partial(dragged, part)


def pin_miss(person: Object) -> float:
    rig = read_rig(person)
    posed, pins = posed_as(rig.character, read_pose(rig)), pin_points(person)
    misses = (np.linalg.norm(point_now(posed, part, None) - point) for part, point in pins.items() if part != "eyes")
    return float(max(misses, default=0))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    arguments, tally, anew, misses = parser.parse_args(), Tally(), 0, []
    seconds = defaultdict[str, list[float]](list)
    shots = Shots(arguments.model, arguments.sheet)
    for seed in range(arguments.seed, arguments.seed + arguments.seeds):
        for number, (group, spec, change) in enumerate(cases()):
            body = BODIES[(seed + number // 2) % len(BODIES)]
            if not re.search(arguments.only, f"{group} {spec} {body}"):
                continue
            empty_scene()
            try:
                with quiet():
                    pigraph.snapshot(spec, seed, arguments.model, body=body)
                    start, staged = time.process_time(), change(np.random.default_rng([seed, number]))
            except pigraph.PiGraphError as error:
                shot = Shot([str(error)])
            else:
                seconds[group].append(time.process_time() - start)
                anew += any("a new one" in line for line in staged.report)
                misses.append(pin_miss(staged.people[0]))
                shot = Shot(faults(spec), seconds[group][-1])
            tally.add(group, f"{spec} {body} {seed}", shot.faults)
            shots.show(f"{group}: {spec} (seed {seed})", shot)
    if seconds:
        tally.show()
        print(f"{anew} posed anew; worst pin {1000 * max(misses):.1f} mm off")
        for group, each in seconds.items():
            print(f"{group:40} median {np.median(each):.2f} s of CPU   longest {max(each):.2f} s")
    shots.save()


if __name__ == "__main__":
    main()
