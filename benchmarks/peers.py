"""One table of CPU time: each job beside its peer in the same run, and again at ten times the size."""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pigraph

from ..learning.body.builtin import builtin
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.surface_graph import surface_graph
from . import bvh, prediction, reaching, reaching_blender, surfaces
from .judged import empty_scene, quiet
from .outside import outside_folder

TIMES = (1, 10)
PROBLEMS = 200  # of reaching
EVERY = 10  # one in so many of the BVH files is read
HEADINGS = ("Job", "Size", "PiGraph", "Peer", "Its time", "PiGraph is", "Outcome")


class Row(NamedTuple):
    job: str
    size: str
    ours: float  # seconds of CPU
    peer: str
    theirs: float
    outcome: str = ""

    def cells(self) -> tuple[str, ...]:
        ratio = self.theirs / self.ours
        verdict = f"{ratio:.1f} times as fast" if ratio >= 1 else f"{1 / ratio:.1f} times as slow"
        verdict = "level" if verdict.startswith("1.0 ") else verdict
        return self.job, self.size, _duration(self.ours), self.peer, _duration(self.theirs), verdict, self.outcome


def solver_rows() -> Iterator[Row]:
    from . import reaching_mink

    solvers = {"PiGraph": reaching.SETTINGS, "mink": reaching_mink.SETTINGS, "Blender's IK": reaching_blender.SETTINGS}
    for size, names in (("1 target", reaching.ONE), ("10 targets", reaching.TEN)):
        task, chosen = reaching.Task(builtin("man"), names), {}
        for name, settings in solvers.items():
            chosen[name] = reaching.tuned(settings, task, np.random.default_rng(0))
            print(f"  {size}, {name}: {chosen[name]}", file=sys.stderr)
        empty_scene()
        rng = np.random.default_rng(1)
        problems = [task.targets(rng) for _ in range(PROBLEMS)]
        ours, *peers = reaching.outcomes([solvers[name][chosen[name]](task) for name in solvers], problems)
        for peer, theirs in zip(list(solvers)[1:], peers, strict=True):
            misses = f"{ours.misses} and {theirs.misses} misses of {PROBLEMS}"
            yield Row("Reach to 1 mm", size, ours.seconds, peer, theirs.seconds, misses)


def surface_rows() -> Iterator[Row]:
    for times in TIMES:
        points, seconds = surfaces.synthetic_cloud(times * surfaces.POINTS), []
        for _ in range(3):
            graph, _, ours = surfaces.timed(partial(surface_graph, Mesh(points, surfaces.NO_FACES)))
            patches, _, theirs = surfaces.timed(partial(surfaces.planar_patches, points, graph.voxels.size))
            seconds.append((ours, theirs))
        ours, theirs = np.min(seconds, axis=0)
        found = f"{len(graph.areas)} and {len(patches)} surfaces"
        yield Row("Contact surfaces", f"{len(points):,} points", ours, "Open3D", theirs, found)


def bvh_rows() -> Iterator[Row]:
    sources = sorted((outside_folder("PIGRAPH_TEST_DATA") / "mocap").rglob("*.bvh"))[::EVERY]
    bvh.compared(sources[0]), _import_seconds(sources[0])  # so that nobody is charged for loading modules
    for times in TIMES:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, source.name) for source in sources]
            frames = sum(looped(source, times, path) for source, path in zip(sources, paths, strict=True))
            read, theirs, misses, whole = np.array([(*bvh.compared(path), _import_seconds(path)) for path in paths]).T
        size, peer = f"{frames:,} frames", "Blender's importer"
        yield Row("BVH to joints", size, read.sum(), peer, theirs.sum(), f"{1000 * misses.max():.3f} mm apart")
        yield Row("BVH to a keyed body", size, whole.sum(), peer, theirs.sum())


def gru_rows() -> Iterator[Row]:
    videos = prediction.labelled("train")
    prediction.training_seconds(videos, replace(prediction.OURS, updates=2))  # warm
    for times in TIMES:
        settings = replace(prediction.OURS, windows=times * prediction.OURS.windows)
        ours, theirs = prediction.training_seconds(videos, settings)
        yield Row("Training the GRU", f"{settings.windows} windows a batch", ours, "PyTorch", theirs)


JOBS: dict[str, Callable[[], Iterator[Row]]] = {
    "solver": solver_rows,
    "surfaces": surface_rows,
    "bvh": bvh_rows,
    "gru": gru_rows,
}


def looped(source: Path, times: int, path: Path) -> int:
    """Writes a BVH file with its frames so many times over, and returns how many that makes."""
    hierarchy, interval, motion = re.split(r"Frames:\s*\d+\s+(Frame Time:.*\n)", source.read_text())
    frames = motion.strip().splitlines() * times
    path.write_text(f"{hierarchy}Frames: {len(frames)}\n{interval}" + "".join(f"{frame}\n" for frame in frames))
    return len(frames)


def table(rows: list[Row]) -> str:
    """In Markdown."""
    lines = [HEADINGS, *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _import_seconds(path: Path) -> float:
    empty_scene()
    return surfaces.timed(partial(pigraph.import_track, path))[2]


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.2f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=f"some of: {', '.join(JOBS)}")
    jobs, rows, failures = parser.parse_args().jobs, list[Row](), []
    if unknown := set(jobs) - set(JOBS):
        parser.error(f"unknown job {min(unknown)!r}; known: {', '.join(JOBS)}")
    for job in jobs:
        print(f"Timing {job}", file=sys.stderr)
        try:
            with quiet():
                rows += JOBS[job]()
        except (ImportError, SystemExit) as error:  # a peer that does not load, or no data: the rest still stands
            failures.append(f"No rows for {job}: {error}")
    print(table(rows))
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
