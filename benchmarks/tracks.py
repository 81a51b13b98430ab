"""Figures of docs/tracks.md: `python -m pigraph.benchmarks.tracks DATA`, where DATA holds i3db/ and kinect/."""

from __future__ import annotations

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from ..learning.body.joints import INDEX, SIDES
from ..learning.body.retarget import capture
from ..learning.io import kinect
from ..learning.io.interactions import read_ranges
from ..learning.io.tracks import read_captures, read_tracks

FILES, FRAMES = 63, 1588  # the size of the PiGraphs data set


def fit_to_video_tracks(data: Path) -> None:
    """Median distances from the tracked joints, and the median forward lean in ranges labelled `walk`."""
    for path in sorted((data / "i3db/recordings").glob("*.csv")):
        (track,) = read_tracks(path)
        person, points = capture(track), track.points()
        positions, turns = person.motion.joints(person.character.skeleton)
        walks = [span for span in read_ranges(path.with_suffix(".interactions.txt")) if span.actions[0].verb == "walk"]
        walking = np.any([(track.times >= span.start) & (track.times <= span.end) for span in walks], axis=0)
        figures = []
        for name in ("thigh", "calf", "foot", "hand"):
            misses = [positions[:, INDEX[f"{name}_{side}"]] - points[f"{name}_{side}"] for side in SIDES]
            figures.append(f"{name} {100 * np.median(np.linalg.norm(misses, axis=-1)):.1f} cm")
        for name in ("spine_03", "head"):
            figures.append(f"{name} {np.degrees(np.median(np.arcsin(turns[walking, INDEX[name], 2, 1]))):.0f} deg")
        print(path.stem, f"noise {100 * person.noise:.1f} cm", *figures, sep=", ")


def speed(data: Path) -> None:
    """A real Kinect clip, looped to the length of a PiGraphs recording, read as many times as there are of those."""
    (track,) = read_tracks(data / "kinect/Ges01_wavehand.csv")
    frames = track.positions[np.arange(FRAMES) % len(track.times)].round(6)
    extras = {"jointConfidences": [1] * 25, "jointOrientations": [[0.123456, -0.234567, 0.345678, 0.9]] * 25}
    skeletons = [{"timestamp": n * 333333, "jointPositions": row.tolist(), **extras} for n, row in enumerate(frames)]
    header = ",".join(["time", *(f"{name}_{axis}" for name in kinect.JOINTS for axis in "xyz")])
    with tempfile.TemporaryDirectory() as folder:
        table, document = Path(folder, "a.csv"), Path(folder, "a.json")
        rows = np.column_stack([np.arange(FRAMES) / 30, frames.reshape(FRAMES, -1)])
        np.savetxt(table, rows, "%.6f", ",", header=header, comments="")
        document.write_text(json.dumps({"skeletons": skeletons}))
        for path in (table, document):
            start = time.process_time()
            total = sum(len(people[0].motion) for people in [read_captures(path) for _ in range(FILES)])
            print(f"{total} frames of {path.suffix}: {time.process_time() - start:.1f} s of CPU")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory, keeping every Capture: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


if __name__ == "__main__":
    for measure in (fit_to_video_tracks, speed):
        measure(Path(sys.argv[1]))
