"""How often someone walks to a real seat, sits or lies down on it, and gets up again, all without a fault.

The judge sees the whole animation at `--frames` moments, and the pose itself once they are in it.
"""

from __future__ import annotations

import argparse
import re
import time
from typing import Any

import bpy
import numpy as np

import pigraph

from .furniture import SEATS, Case, cases, data_furniture, set_up
from .judged import Tally, faults


def run(case: Case, frames: int) -> tuple[list[str], float]:
    """The faults, and the CPU seconds for each 10 s of motion."""
    set_up(case, labelled=True)
    spec, began = f"{case.verb}-{case.piece.category}", time.process_time()
    try:
        acted = pigraph.animate(f"walk > {spec} > stand-floor", seed=case.seed, body=case.body)
    except pigraph.PiGraphError as error:
        return [f"refused: {error}"], np.nan
    scene: Any = bpy.context.scene
    cost = (time.process_time() - began) * 10 * scene.render.fps / scene.frame_end
    if any(added.get("pigraph_category") in SEATS for added in acted.objects):
        return ["another seat was added"], cost
    found, scene = faults("stand-floor", frames=frames), bpy.context.scene
    scene.frame_set(acted.deeds[0][-1][1])
    return found + faults(spec), cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", action="store_true", help="only chairs, each drawn up to a table")
    parser.add_argument("--bodies", nargs="+", default=["man", "woman", "girl"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--frames", type=int, default=12)
    parser.add_argument("--only", default="", metavar="PATTERN")
    arguments, tally, costs = parser.parse_args(), Tally(), []
    for case in cases(data_furniture(), arguments.bodies, range(arguments.seed, arguments.seed + 1), arguments.tables):
        if re.search(arguments.only, str(case)):
            found, cost = run(case, arguments.frames)
            tally.add(f"{case.verb}-{case.piece.category}", str(case), found)
            costs.append(cost)
    tally.show()
    print(f"CPU for 10 s of motion, poses and keys included: median {np.nanmedian(costs):.1f} s")


if __name__ == "__main__":
    main()
