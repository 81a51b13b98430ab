"""Time and memory of `pigraph learn` on a data set of the paper's size: 100,000 frames, 63 recordings, 30 scans.

The set is synthetic: the five i3DB recordings looped, and their scans subdivided to 110,000 to 420,000 vertices and
shifted, so that no two are alike. A process of its own makes it, so that the peak memory is that of learning.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import trimesh

from ..learning.io.interactions import read_ranges
from .outside import outside_folder

SCANS, RECORDINGS, FRAMES = 30, 63, 1588


def write_scan(source: Path, target: Path, shift: float, labelled: bool) -> None:
    coarse = trimesh.load_mesh(source, process=False)
    labels = json.loads(source.with_suffix(".segs.json").read_text())
    fine = coarse.subdivide().subdivide()
    segments = np.zeros(len(fine.vertices), int)
    for corner in fine.faces.T:  # each face becomes four in its place, and no face spans two segments
        segments[corner] = np.repeat(np.array(labels["segIndices"])[coarse.faces[:, 0]], 16)
    fine.vertices[:, 2] += shift
    fine.export(target)
    if labelled:
        target.with_suffix(".segs.json").write_text(json.dumps(labels | {"segIndices": segments.tolist()}))


def write_recording(source: Path, target: Path) -> None:
    rows = np.loadtxt(source, delimiter=",", skiprows=1)
    step = float(np.median(np.diff(rows[:, 0])))
    period = rows[-1, 0] + step
    looped = np.concatenate(
        [rows + np.eye(rows.shape[1])[0] * period * turn for turn in range(FRAMES // len(rows) + 1)]
    )
    np.savetxt(target, looped[:FRAMES], "%.4f", ",", header=source.read_text().partition("\n")[0], comments="")
    lines = [
        f"{span.start + start:.1f}-{span.end + start:.1f},{span.actions[0].verb}:{span.actions[0].noun}\n"
        for start in np.arange(0, looped[FRAMES - 1, 0], period)
        for span in read_ranges(source.with_suffix(".interactions.txt"))
        if span.end + start <= looped[FRAMES - 1, 0]
    ]
    target.with_suffix(".interactions.txt").write_text("".join(lines))


def write_data_set(folder: Path, labelled: bool) -> int:
    """Returns how many action ranges it has."""
    source = outside_folder("PIGRAPH_TEST_DATA") / "i3db"
    scans, tracks = sorted(source.glob("scans/*.ply")), sorted(source.glob("recordings/*.csv"))
    for number in range(SCANS):
        write_scan(scans[number % len(scans)], folder / f"room{number}.ply", 1e-4 * number, labelled)
    for number in range(RECORDINGS):
        write_recording(tracks[number % SCANS % len(tracks)], folder / f"room{number % SCANS}_take{number}.csv")
    return sum(len(read_ranges(path)) for path in folder.glob("*.interactions.txt"))


def measure_learning(folder: Path, out: Path) -> str:
    """The time and memory of the command, in a process of its own."""
    start = time.perf_counter()
    command = subprocess.Popen([sys.executable, "-m", "pigraph", "learn", folder, "--out", out])
    _, status, usage = os.wait4(command.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("Learning failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{seconds:.0f} s ({usage.ru_utime + usage.ru_stime:.0f} s of CPU), peak memory {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--unlabelled", action="store_true", help="leave out the labels, so that the scans are segmented"
    )
    labelled = not parser.parse_args().unlabelled
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as pool:
            ranges = pool.submit(write_data_set, Path(folder), labelled).result()
        print(measure_learning(Path(folder), Path(folder, "m.pigraph")))
    print(f"{RECORDINGS * FRAMES:,} frames, {ranges:,} ranges, {SCANS} scans")


if __name__ == "__main__":
    main()
