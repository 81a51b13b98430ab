"""Fits the starter's gaits: `python -m pigraph.tools.fit_gaits FOLDER`, with accad/, cmu_amc/ and cmu_bvh/ in it."""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..learning.arrays import Floats
from ..learning.body import joints
from ..learning.body.limits import MIRROR
from ..learning.body.motion import Motion
from ..learning.body.rotations import from_angles, from_quaternions, to_angles, to_quaternions
from ..learning.errors import PiGraphError
from ..learning.geometry.transforms import about_z
from ..learning.locomotion.behaviours import RUN, SNEAK, WALK, path_of
from ..learning.locomotion.library import read_clip
from ..learning.locomotion.stance import headings_of
from ..learning.starter.gait_figures import AXES, FILE, NAMES, PLACE, TIMING, UNITS, waves
from .gait_cycles import PHASES, Cycle, cycles_of

CREDIT = (
    "Fitted to motion capture by ACCAD, The Ohio State University (CC BY 3.0), and to the CMU Graphics Lab Motion"
    " Capture Database, which was made with funding from NSF EIA-0196217."
)
SHARED = (
    "accad/*_B[1239]_*", "accad/*_B1[0-6]_*", "accad/*_C0[1-5]_*", "accad/*_C1[1-8]_*", "cmu_amc/16_*.amc",
)  # fmt: skip
FITTED = ("cmu_amc/17_03.amc", "cmu_amc/86_09.amc", "cmu_bvh/131_01.bvh")
STRANGERS = ("cmu_bvh/06_01.bvh", "cmu_bvh/12_01.bvh")  # actors of whom the fit sees nothing
EVERY = 3  # of the shared clips, so many'th is left out
SNEAKING = "17_03"
CHANGES = {
    WALK: {"start": ("B1_", "B16_", "131_01"), "stop": ("B2_", "16_33", "16_34", "131_01")},
    RUN: {"start": ("C01_",), "stop": ("C02_", "16_08", "16_57")},
}
FLYING, QUICKEST_WALK = 0.47, 2.0  # the share of a cycle on each foot under which it is a run; m/s
SLIGHT = 0.25  # degrees or centimetres: a last harmonic that is smaller is dropped
RIDGE = 0.01  # (m/s)^2 added to the variance of the speeds, so that a narrow range gives no wild slope
LEAST = 4  # cycles

Row = tuple[str, Cycle]  # with its actor


def files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """Those that are fitted, and those that are left out."""
    shared = sorted(path for pattern in SHARED for path in folder.glob(pattern))
    out = shared[1::EVERY]
    if not out:
        raise PiGraphError(f"{folder}: has none of the clips, such as accad/Male1_B3_Walk.bvh.")
    return [p for p in shared if p not in out] + [folder / name for name in FITTED], out + [
        folder / n for n in STRANGERS
    ]


def by_gait(motions: Mapping[str, Motion]) -> dict[str, list[Row]]:
    gaits: dict[str, list[Row]] = {WALK: [], RUN: []}
    for name, motion in motions.items():
        for cycle in cycles_of(motion):
            runs = cycle.bearing.mean() < FLYING and cycle.speed > QUICKEST_WALK
            if name != SNEAKING and (runs or cycle.speed < QUICKEST_WALK):
                gaits[RUN if runs else WALK].append((name.split("_")[0], cycle))
    return gaits


def _slope(causes: Floats, effects: Floats, actors: Sequence[str], ridge: float = 1e-9) -> Floats:
    """Of effects (N, ...) within each actor, so that a quick actor's habits do not pass for those of speed."""
    own = np.equal.outer(actors, actors)
    causes = causes - own @ causes / own.sum(axis=1)
    return np.asarray(np.tensordot(causes, effects, 1) / (causes @ causes + ridge * len(causes)))


def _footfall(cycle: Cycle) -> tuple[float, float, float]:
    """TIMING. The foot is in the air at phase 0, and bears round 0.45."""
    middle = round(0.45 * len(PHASES))
    before, after = cycle.bearing[:middle].sum() - 0.5, cycle.bearing[middle:].sum() + 0.5
    return 1 / cycle.seconds, (middle - 1 - before) / len(PHASES), (middle - 1 + after) / len(PHASES)


def _symmetric(cycle: Cycle) -> Floats:
    """(N, J + 1, 3): the mean of it and of its mirror image half a cycle later."""
    own = np.concatenate([cycle.angles, cycle.offsets[:, None]], axis=1)
    other = np.concatenate([cycle.angles[:, joints.MIRRORED] * MIRROR, cycle.offsets[:, None] * (-1, 1, 1)], axis=1)
    return np.asarray((own + np.roll(other, len(PHASES) // 2, axis=0)) / 2)


def fit_gait(rows: Sequence[Row]) -> dict[str, Any]:
    """From the steady cycles. An actor counts by the root of how many they have."""
    steady = [(actor, cycle) for actor, cycle in rows if cycle.steady]
    if len(steady) < LEAST:
        raise PiGraphError(f"A gait has {len(steady)} steady cycles, and needs {LEAST}.")
    actors, speeds = [actor for actor, _ in steady], np.array([cycle.speed for _, cycle in steady])
    counts = Counter(actors)
    weights = np.array([counts[actor] ** -0.5 for actor in actors])

    def line(values: Floats) -> Floats:
        return np.stack([np.average(values, axis=0, weights=weights), _slope(speeds, values, actors, RIDGE)])

    harmonics = np.einsum("hn,cnja->chja", np.linalg.pinv(waves(PHASES)), [_symmetric(cycle) for _, cycle in steady])
    curves, timings = line(harmonics) / UNITS, line(np.array([_footfall(cycle) for _, cycle in steady]))
    kept = [name for name in NAMES if not name.endswith("_r") and not name.startswith(joints.FINGERS)]
    listed = {
        f"{name} {axis}": [_pruned(row) for row in curves[:, :, NAMES.index(name), n]]
        for name in kept
        for n, axis in enumerate(AXES)
    }
    return {
        "cycles": len(steady),
        "actors": len(counts),
        "speeds": np.round(
            [np.percentile(speeds, 3), np.average(speeds, weights=weights), np.percentile(speeds, 97)], 2
        ).tolist(),
        **dict(zip(TIMING, timings.T.round(3).tolist(), strict=True)),
        **_leans(rows),
        "curves": {key: rows for key, rows in listed.items() if any(rows) or key.startswith(PLACE)},
    }


def _pruned(row: Floats) -> list[float]:
    sizes = np.append(abs(row[0]), np.hypot(row[1::2], row[2::2]))
    large = np.flatnonzero(sizes >= SLIGHT)
    return [round(float(value), 1) + 0.0 for value in row[: 2 * large[-1] + 1]] if len(large) else []


def _leans(rows: Sequence[Row]) -> dict[str, float]:
    """From every cycle: degrees for each m/s^2, and the seconds by which the head leads."""
    actors, cycles = [actor for actor, _ in rows], [cycle for _, cycle in rows]
    turns = np.array([from_angles(cycle.angles[:, :6]) for cycle in cycles])
    for joint in range(1, 6):
        turns[:, :, joint] = turns[:, :, joint - 1] @ turns[:, :, joint]
    axis = turns[:, :, :4, :, 2].mean(axis=(1, 2))
    yaws = to_angles(to_quaternions(turns[:, :, [0, 5]]))[..., 2].mean(axis=1)
    rates, speeds, gains = np.transpose([(c.turn / c.seconds, c.speed, 2 * c.gain / c.seconds) for c in cycles])
    return {
        "banking": round(float(np.degrees(_slope(rates * speeds, np.arcsin(axis[:, 0]), actors))), 2),
        "pitching": round(float(np.degrees(_slope(gains, np.arcsin(-axis[:, 1]), actors))), 2),
        "looking": round(float(_slope(rates, yaws[:, 1] - yaws[:, 0], actors)), 2),
    }


def fit_sneak(motion: Motion) -> dict[str, Any]:
    """There is one cycle of it, too few for harmonics: only its mean posture, the pelvis's height and its speed."""
    angles = np.degrees(to_angles(motion.rotations))
    pelvis = from_quaternions(motion.rotations[:, 0])
    angles[:, 0] = np.degrees(to_angles(to_quaternions(about_z(-headings_of(pelvis)) @ pelvis)))
    mean = (angles + angles[:, joints.MIRRORED] * MIRROR).mean(axis=0) / 2
    upper = joints.named("pelvis", "spine", "neck", "head") | joints.named(
        "clavicle", "upperarm", "lowerarm", "hand", side="l"
    )
    return {
        "speed": round(float(np.linalg.norm((motion.root[-1] - motion.root[0])[:2])) * motion.fps / len(motion), 2),
        "height": round(float(motion.root[:, 2].mean()), 2),
        "bob": round(float(motion.root[:, 2].std() * np.sqrt(2)), 3),
        "posture": {joints.NAMES[joint]: (mean[joint].round() + 0.0).tolist() for joint in np.flatnonzero(upper)},
    }


def seconds_to_speed(motion: Motion, stopping: bool) -> float:
    """Between a tenth and four fifths of its greatest speed."""
    speeds = np.linalg.norm(np.gradient(path_of(motion.root), axis=0), axis=1)[:: -1 if stopping else 1]
    quick = int((speeds > 0.8 * speeds.max()).argmax())
    slow = np.flatnonzero(speeds[:quick] < 0.1 * speeds.max())
    return (quick - slow[-1]) / motion.fps if len(slow) else np.nan


def fit(motions: Mapping[str, Motion]) -> dict[str, Any]:
    figures = {name: fit_gait(rows) for name, rows in by_gait(motions).items()}
    for gait, changes in CHANGES.items():
        for change, words in changes.items():
            own = [motion for name, motion in motions.items() if any(word in name for word in words)]
            figures[gait][change] = round(float(np.nanmean([seconds_to_speed(m, change == "stop") for m in own])), 2)
    return {"credit": CREDIT, **figures, SNEAK: fit_sneak(motions[SNEAKING])}


def written(figures: Mapping[str, Any]) -> str:
    """JSON with each curve on a line."""
    return re.sub(r"\[[^\"}]*\]", lambda row: json.dumps(json.loads(row[0])), json.dumps(figures, indent=1)) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=FILE)
    options = parser.parse_args()
    try:
        figures = fit({path.stem: read_clip(path).motion for path in files_in(options.folder)[0]})
    except PiGraphError as error:
        parser.error(str(error))
    options.out.write_text(written(figures))
    for name in (WALK, RUN):
        print(name, {key: value for key, value in figures[name].items() if key != "curves"})


if __name__ == "__main__":
    main()
