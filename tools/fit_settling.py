"""Fits how people sit down, lie down and get up: `python -m pigraph.tools.fit_settling FOLDER`, as for fit_gaits."""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks, peak_widths

from ..learning.arrays import Floats
from ..learning.body.motion import Motion
from ..learning.errors import PiGraphError
from ..learning.locomotion.clip import FPS, reference
from ..learning.locomotion.library import read_clip
from ..learning.settling.figures import FILE
from ..learning.settling.poses import NECK, poses_of
from .fit_gaits import CREDIT

SITTING = ("cmu_amc/14_27.amc", "cmu_amc/14_30.amc", "cmu_amc/14_31.amc", "cmu_amc/86_09.amc")
LYING = {"down": "accad/Male1_A8_CrouchToLie.bvh", "up": "accad/Male1_A10_LieToCrouch.bvh"}
BOW, FOOT = np.radians(12), 0.93  # the least that counts, and how far down from its peak one begins and ends
LEAST, LOW = 0.04, 0.2  # m that the hips come down to any seat, and to a low one
BEGUN = 0.04  # of a whole change, by which it has begun


def bouts(motion: Motion) -> Iterator[tuple[str, str, dict[str, float]]]:
    """Each bow of the trunk across which the hips change their height. Getting up is measured backwards."""
    skeleton = reference().skeleton
    hips = poses_of(skeleton, motion).hips
    trunk = motion.joints(skeleton)[0][:, NECK] - hips
    tilts = gaussian_filter1d(np.arccos(trunk[:, 2] / np.linalg.norm(trunk, axis=1)), 1.0)
    peaks = find_peaks(tilts, prominence=BOW, wlen=4 * FPS)[0]
    for peak, first, last in zip(peaks, *peak_widths(tilts, peaks, FOOT, wlen=4 * FPS)[2:], strict=True):
        span = slice(int(first), int(last) + 2)
        drop, share = hips[span, 2][0] - hips[span, 2][-1], (peak - first) / (last - first)
        if abs(drop) > LEAST:
            heights = hips[span, 2][:: 1 if drop > 0 else -1]
            begins, ends = _ends((heights[0] - heights) / abs(drop)) / (len(heights) - 1)
            figures = {"seconds": (last - first) / FPS, "begins": begins, "ends": ends}
            figures |= {"bow": np.degrees(tilts[peak] - tilts[span][[0, -1]].mean())}
            yield (
                "down" if drop > 0 else "up",
                "low" if abs(drop) > LOW else "high",
                figures | {"deepest": share if drop > 0 else 1 - share},
            )


def _ends(done: Floats) -> Floats:
    """The frames at which a change from 0 to 1 begins and ends."""
    last = int((done > 1 - BEGUN).argmax())
    return np.array([np.flatnonzero(done[:last] < BEGUN)[-1], last], float)


def reclining(motion: Motion) -> float:
    """The seconds in which the joints cover nearly all of their way."""
    steps = np.linalg.norm(
        np.diff(gaussian_filter1d(motion.joints(reference().skeleton)[0], 2, axis=0), axis=0), axis=2
    )
    covered = np.cumsum(steps.mean(axis=1) - np.median(steps[: round(FPS)].mean(axis=1)))
    return float(np.ptp(_ends(covered / covered[-1])) / FPS)


def fit(folder: Path) -> dict[str, object]:
    found = defaultdict[tuple[str, str], list[dict[str, float]]](list)
    for name in SITTING:
        for direction, seat, figures in bouts(read_clip(folder / name).motion):
            found[direction, seat].append(figures)
    manners: dict[str, dict[str, object]] = {
        direction: {"reclining": round(reclining(read_clip(folder / name).motion), 2)}
        for direction, name in LYING.items()
    }
    for (direction, seat), rows in sorted(found.items()):
        means = {name: round(float(np.mean([row[name] for row in rows])), 2) for name in rows[0]}
        manners[direction][seat] = {"count": len(rows), **means}
    return {"credit": CREDIT, **manners}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=FILE)
    options = parser.parse_args()
    try:
        options.out.write_text(json.dumps(fit(options.folder), indent=1) + "\n")
    except PiGraphError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
