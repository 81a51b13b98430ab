"""Video on the real clips of the test data: its scores, its speed and its memory.

The labels below are model-labelled, from sheets of frames. The method was written while looking at these clips.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import pigraph
from pigraph.learning.action_plots.labels import read_events
from pigraph.learning.video.scores import edit_score, events_at, frame_accuracy

from .outside import outside_folder

# The second at which each begins. COCO has no word for a tin or a shaker, so the noun of a move is not scored.
LABELS: dict[str, dict[float, str]] = {
    "ms_gpt4v_sample": {0: "idle", 0.55: "move hand", 0.8: "idle", 1.4: "move hand", 1.65: "move", 4.85: "move hand"},
    "sam2_04_coffee": {0: "move", 1.5: "pour bottle cup"},
    "opencv_cup": {0: "move"},
    "sam2_02_cups": {},  # two hands work at once
}
# The three cups from left to right, at each pause in the shell game. The ball goes under A, and is found under it.
CUPS = {1.4: "ABC", 2.75: "ABC", 4.05: "CBA", 5.4: "CAB", 6.75: "ACB", 7.95: "BAC", 9.0: "BCA"}


def watch(path: Path, out: Path) -> None:
    began = time.perf_counter()
    watched = pigraph.video(path, out)
    seconds, tracks = time.perf_counter() - began, json.loads((out / "tracks.json").read_text())
    frames, fps, peak = tracks["frames"], tracks["fps"], resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
    print(
        f"{path.stem}: {frames} frames in {seconds:.0f} s, {frames / seconds:.1f} a second; peak so far {peak:.0f} MB"
    )
    print(*(f"  {line}" for line in watched.report), sep="\n", flush=True)
    if labels := LABELS.get(path.stem):
        true = [labels[max(at for at in labels if at <= (frame + 0.5) / fps)] for frame in range(frames)]
        events = events_at(read_events(out / "labels.csv"), frames, fps)
        found = ["move" if e.action == "move" and e.label != "move hand" else e.label for e in events]
        print(f"  frame accuracy {frame_accuracy(found, true):.1f}, edit score {edit_score(found, true):.1f}")
    if path.stem == "sam2_02_cups":
        lefts = np.array([thing["boxes"] for thing in tracks["things"] if thing["noun"] == "cup"])[..., 0]
        orders = ["".join(chr(ord("A") + cup) for cup in lefts[:, round(at * fps)].argsort()) for at in CUPS]
        print(f"  {sum(a == b for a, b in zip(orders, CUPS.values(), strict=True))} of {len(CUPS)} orders:", *orders)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--loops", type=int, help="watch the first clip, and then so many of it in a row (needs ffmpeg)"
    )
    arguments, folder = parser.parse_args(), outside_folder("PIGRAPH_TEST_DATA") / "video"
    paths = [folder / f"{name}.mp4" for name in LABELS]
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.loops:
            paths = [paths[0], Path(scratch, "looped.mp4")]
            command = [
                "ffmpeg",
                "-v",
                "error",
                "-stream_loop",
                arguments.loops - 1,
                "-i",
                paths[0],
                "-c",
                "copy",
                paths[1],
            ]
            subprocess.run(list(map(str, command)), check=True)
        for path in paths:
            watch(path, Path(scratch, path.stem))


if __name__ == "__main__":
    main()
