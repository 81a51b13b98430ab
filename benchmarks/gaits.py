"""The starter's walk and run beside real cycles from the clips that were left out of its fit.

The starter's cycles are cut from straight walks that its motion graph synthesized, and the real ones in the same way.
The spread of a figure is its least and its greatest value among the real steady cycles; that of a curve is so at
each of 40 phases.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from pigraph.learning.arrays import Floats
from pigraph.learning.body.joints import INDEX, PARENTS
from pigraph.learning.body.rotations import from_angles
from pigraph.learning.locomotion.clip import reference
from pigraph.learning.locomotion.library import read_clip
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing
from pigraph.learning.locomotion.synthesis import Walker, travel
from pigraph.learning.starter import starter_gaits
from pigraph.tools.fit_gaits import by_gait, files_in
from pigraph.tools.gait_cycles import PHASES, Cycle, cycles_of

from .outside import outside_folder

CURVES = {"hip": "thigh_l", "knee": "calf_l", "shoulder": "upperarm_l", "elbow": "lowerarm_l"}
FAR = 16.0  # m
PLOT, FIGURE, SHOWN = (300, 200), 100, 10  # pixels of a plot, pixels to a metre, and poses of a cycle


def synthesized(gait: str) -> list[Cycle]:
    walker, start = Walker(starter_gaits(), reference()), standing(reference(), Stance(np.zeros(2), 0.0))
    line = np.array([(0, 0), (0, -FAR)])
    walks = (travel(walker, gait, start, line, 0.0, np.random.default_rng(seed)) for seed in range(3))
    return [cycle for walk in walks for cycle in cycles_of(walk.motion) if cycle.steady]


def curves_of(cycles: list[Cycle]) -> dict[str, Floats]:
    """(C, N) degrees of flexion."""
    return {name: np.degrees([cycle.angles[:, INDEX[joint], 0] for cycle in cycles]) for name, joint in CURVES.items()}


def figures_of(cycles: list[Cycle]) -> dict[str, Floats]:
    rows = [(cycle.speed, 120 / cycle.seconds, 100 * np.ptp(cycle.offsets[:, 2])) for cycle in cycles]
    return dict(zip(("speed, m/s", "cadence, steps a minute", "pelvis bob, cm"), np.transpose(rows), strict=True))


def compare(own: list[Cycle], real: list[Cycle]) -> None:
    for (name, ours), theirs in zip(figures_of(own).items(), figures_of(real).values(), strict=True):
        verdict = "within" if theirs.min() <= ours.mean() <= theirs.max() else "OUTSIDE"
        print(f"  {name:26} {ours.mean():6.1f}   real {theirs.min():.1f} to {theirs.max():.1f}   {verdict}")
    for (name, ours), theirs in zip(curves_of(own).items(), curves_of(real).values(), strict=True):
        mean, usual = ours.mean(axis=0), theirs.mean(axis=0)
        excess = np.abs(mean - mean.clip(theirs.min(axis=0), theirs.max(axis=0)))
        off, spread = np.sqrt(np.mean((mean - usual) ** 2)), np.sqrt(np.mean((theirs - usual) ** 2))
        inside = f"within at {np.mean(excess == 0):4.0%} of phases, at most {excess.max():.1f} degrees outside"
        print(f"  {name:26} {inside}; {off:.1f} from the real mean, and a real cycle {spread:.1f}")


def picture(own: list[Cycle], real: list[Cycle]) -> Image.Image:
    """The curves over the real ones; then a cycle of the starter's over the real one that is nearest in speed."""
    image = Image.new("RGB", (len(CURVES) * PLOT[0], PLOT[1] + 4 * FIGURE), "white")
    draw = ImageDraw.Draw(image)
    for number, ((name, ours), theirs) in enumerate(zip(curves_of(own).items(), curves_of(real).values(), strict=True)):
        x, low, high = (number + 0.9 * PHASES) * PLOT[0], theirs.min() - 5, theirs.max() + 5
        for curve, colour, width in [*((each, "silver", 1) for each in theirs), (ours.mean(axis=0), "red", 3)]:
            draw.line(list(zip(x, PLOT[1] * (high - curve) / (high - low), strict=True)), colour, width)
        draw.text((x[0] + 2, 2), name, "black")
    ours_cycle = sorted(own, key=lambda cycle: cycle.speed)[len(own) // 2]
    nearest = min(real, key=lambda cycle: abs(cycle.speed - ours_cycle.speed))
    for row, (cycle, colour) in enumerate(((ours_cycle, "red"), (nearest, "gray"))):
        poses = reference().skeleton.forward(cycle.offsets, from_angles(cycle.angles))[0][:: len(PHASES) // SHOWN]
        for column, pose in enumerate(poses):
            flat = FIGURE * (np.array([1.2 * column + 0.6, 2 * row + 1.9]) - pose[:, 1:]) + (0, PLOT[1])
            for joint in range(1, len(pose)):
                draw.line([*flat[PARENTS[joint]], *flat[joint]], colour, 2)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="where to save walk.png and run.png")
    arguments, left_out = parser.parse_args(), files_in(outside_folder("PIGRAPH_TEST_DATA") / "mocap")[1]
    for gait, rows in by_gait({path.stem: read_clip(path).motion for path in left_out}).items():
        own, real = synthesized(gait), [cycle for _, cycle in rows if cycle.steady]
        print(f"{gait}: {len(real)} real cycles of {len({actor for actor, cycle in rows if cycle.steady})} actors")
        compare(own, real)
        if arguments.pictures:
            picture(own, real).save(arguments.pictures / f"{gait}.png")


if __name__ == "__main__":
    main()
