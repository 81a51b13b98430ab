"""Fits the figures of quiet standing: `python -m pigraph.tools.fit_statistics FOLDER`, with ACCAD's BVH clips."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.ndimage import binary_erosion

from ..learning.arrays import Bools, Floats
from ..learning.body import joints
from ..learning.body.limits import MIRROR
from ..learning.body.rotations import to_angles, to_quaternions
from ..learning.errors import PiGraphError
from ..learning.geometry.transforms import about_z
from ..learning.io.tracks import read_captures
from ..learning.recording import Capture

OUTPUT = Path(__file__).resolve().parents[1] / "learning" / "starter" / "statistics.json"
CREDIT = "Fitted to motion capture by ACCAD, The Ohio State University (CC BY 3.0): one male actor."
STILL = 0.25  # metres a second, of the fastest joint
STRAIGHT_KNEE, HANGING_ELBOW = np.radians(25), np.radians(50)
UPRIGHT = np.cos(np.radians(20))
MARGIN = 0.1  # seconds left out at each end of a quiet spell


def quiet_frames(person: Capture) -> Bools:
    """(T,): upright on straight legs, arms down, and nothing moving."""
    motion = person.motion
    positions, turns = motion.joints(person.character.skeleton)
    bends = np.abs(to_angles(motion.rotations)[..., 0])
    quiet = person.present & (np.linalg.norm(np.gradient(positions, axis=0), axis=-1).max(axis=1) * motion.fps < STILL)
    quiet &= (turns[:, joints.named("pelvis", "spine", "thigh"), 2, 2] > UPRIGHT).all(axis=1)
    quiet &= (turns[:, joints.named("upperarm"), 2, 2] > np.cos(HANGING_ELBOW)).all(axis=1)
    quiet &= (bends[:, joints.named("calf")] < STRAIGHT_KNEE).all(axis=1)
    quiet &= (bends[:, joints.named("lowerarm")] < HANGING_ELBOW).all(axis=1)
    return np.asarray(binary_erosion(quiet, iterations=max(1, round(MARGIN * motion.fps)), border_value=1))


def standing_angles(person: Capture) -> Floats:
    """(frames, J, 3) degrees in the quiet frames, with the person turned to face -Y."""
    quiet = quiet_frames(person)
    rotations = person.motion.rotations[quiet]
    if len(rotations):
        pelvis = person.motion.joints(person.character.skeleton)[1][quiet, 0]
        rotations[:, 0] = to_quaternions(about_z(-to_angles(rotations[:, 0])[:, 2]) @ pelvis)
    return np.asarray(np.degrees(to_angles(rotations)))


def fit(people: list[Capture]) -> dict[str, dict[str, list[float]]]:
    """Mean and standard deviation by measured joint. Each clip counts once, and so does its mirror image."""
    clips = [angles for person in people if len(angles := standing_angles(person))]
    if not clips:
        raise PiGraphError(f"None of the {len(people)} clips shows quiet standing.")
    clips += [angles[:, joints.MIRRORED] * MIRROR for angles in clips]
    mean = np.mean([angles.mean(axis=0) for angles in clips], axis=0)
    spread = np.sqrt(np.mean([((angles - mean) ** 2).mean(axis=0) for angles in clips], axis=0))
    print(f"{sum(map(len, clips)) // 2} quiet frames in {len(clips) // 2} of {len(people)} clips")
    measured = np.all([person.measured for person in people], axis=0)
    return {
        joints.NAMES[joint]: {"mean": (mean[joint].round(1) + 0.0).tolist(), "spread": spread[joint].round(1).tolist()}
        for joint in np.flatnonzero(measured)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=OUTPUT)
    options = parser.parse_args()
    try:
        standing = fit([person for path in sorted(options.folder.glob("*.bvh")) for person in read_captures(path)])
    except PiGraphError as error:
        parser.error(str(error))
    rows = ",\n".join(f"    {json.dumps(name)}: {json.dumps(figures)}" for name, figures in standing.items())
    options.out.write_text(f'{{\n  "credit": {json.dumps(CREDIT)},\n  "standing": {{\n{rows}\n  }}\n}}\n')


if __name__ == "__main__":
    main()
