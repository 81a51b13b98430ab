"""Teaches each action by one rough pose of the man on one chair, and stages it for every body on every other style.

python -m pigraph.benchmarks.teaching [SHEET.png]

The judge has no rule for a taught verb, so it checks what holds for any: nothing cuts, floats or is broken.
"""

from __future__ import annotations

import itertools
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

import pigraph

from ..learning.body.builtin import BODIES, builtin
from ..learning.catalog.generate import STYLES, generate
from ..learning.geometry.room import Placed
from ..learning.geometry.transforms import upright
from ..pigraph_addon.camera.stills import render_still
from ..pigraph_addon.characters.animation import read_pose
from ..pigraph_addon.characters.rigs import read_rig
from ..pigraph_addon.scene import new_collection
from ..pigraph_addon.writing.writer import add_part
from .by_hand import ALIKE, POSES, posed, set_up, unlikeness
from .judged import Tally, empty_scene, faults, quiet

TILE = 240  # pixels


def taught(verb: str, model: Path) -> None:
    empty_scene()
    set_up(verb, pigraph.add_figure("man"))
    print(*pigraph.teach(verb, model).report)


def staged(verb: str, model: Path, style: str, body: str, seed: int) -> tuple[list[bpy.types.Object], float]:
    """The person and the chair, and how unlike the taught pose it is."""
    empty_scene()
    rng = np.random.default_rng(seed)
    placed = Placed(generate("chair", rng, style), upright(np.array([*rng.uniform(-2, 2, 2), 0]), rng.uniform(-3, 3)))
    chair = add_part(placed, new_collection("Set"))
    (person,) = pigraph.snapshot(f"{verb}-chair", seed, model, body=body).people
    rig, man = read_rig(person), builtin("man")
    return [person, chair], unlikeness(man, posed(verb, man), rig.character, read_pose(rig), placed.heading)


def main() -> None:
    tally, angles = Tally(), defaultdict(list)
    cases = list(itertools.product(POSES, STYLES["chair"], BODIES))
    sheet = Image.new("RGB", (TILE * len(BODIES), TILE * len(cases) // len(BODIES)))
    with tempfile.TemporaryDirectory() as folder:
        model, tile = Path(folder, "taught.pigraph"), Path(folder, "tile.png")
        for verb in POSES:
            taught(verb, model)
        for seed, (verb, style, body) in enumerate(cases):
            try:
                subjects, angle = staged(verb, model, style, body, seed)
            except pigraph.PiGraphError as error:
                tally.add(verb, f"{style}, {body}, seed {seed}", [str(error)])
                continue
            if sys.argv[1:]:
                with quiet():
                    render_still(tile, subjects, 0.0, (TILE, TILE), samples=2)
                sheet.paste(Image.open(tile), (seed % len(BODIES) * TILE, seed // len(BODIES) * TILE))
            angles[verb].append(angle)
            unlike = [f"limbs {angle:.0f} degrees from the taught pose"] * (angle > ALIKE)
            tally.add(verb, f"{style}, {body}, seed {seed}", faults("") + unlike)
    tally.show()
    for verb, found in angles.items():
        print(f"{verb}: the limbs are a median {np.median(found):.0f} degrees from the pose, at worst {max(found):.0f}")
    if sys.argv[1:]:
        sheet.save(sys.argv[1])


if __name__ == "__main__":
    main()
