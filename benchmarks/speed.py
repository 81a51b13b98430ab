"""How long a snapshot takes: as a call once everything is loaded, and as a command without rendering.

Each call stages into an empty scene, so it includes generating furniture, building its field and writing to Blender.
Processor time is given beside the clock's, since other jobs disturb it less.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence

import numpy as np

import pigraph

from ..learning.body.builtin import BODIES
from .judged import empty_scene

COMMANDS = 5
ONE_OBJECT = ("sit-chair", "sit-couch", "sit-armchair", "lie-bed", "lie-couch", "stand-chair", "drink-cup", "lean-wall")
THREE_OBJECTS = (
    "look-monitor+sit-chair+type-keyboard",
    "look-tv+restfeet-stool+sit-chair",
    "read-book+restfeet-stool+sit-chair",
    "look-tv+sit-couch",
    "read-book+restfeet-coffeetable+sit-couch",
    "stand-floor+write-whiteboard",
    "type-laptop",
)


def summary(name: str, seconds: Sequence[float], processor: Sequence[float] = ()) -> str:
    median, high, longest = np.percentile(seconds, [50, 95, 100])
    line = f"{name:38} {len(seconds):4} runs   median {median:.2f} s   95 % {high:.2f} s   longest {longest:.2f} s"
    return f"{line}   median {np.median(processor):.2f} s of CPU" if processor else line


def call(spec: str, seed: int, body: str) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    empty_scene()
    start, used = time.perf_counter(), time.process_time()
    pigraph.snapshot(spec, seed=seed, body=body)
    return time.perf_counter() - start, time.process_time() - used


def command(seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["snapshot", "sit-couch", "--seed", str(seed), "--out", f"{folder}/shot.blend"]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "pigraph", *arguments], check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    print(summary("first, each body", *zip(*(call("sit-chair", 1000, body) for body in BODIES), strict=True)))
    for title, specs in (("one object", ONE_OBJECT), ("three objects", THREE_OBJECTS)):
        every = []
        for number, spec in enumerate(specs):
            seconds = [call(spec, 100 * number + seed, body) for seed, body in enumerate(2 * BODIES)]
            print(summary(spec, *zip(*seconds, strict=True)), flush=True)
            every += seconds
        print(summary(title, *zip(*every, strict=True)), end="\n\n")
    print(summary("the command", [command(seed) for seed in range(COMMANDS)]))


if __name__ == "__main__":
    main()
