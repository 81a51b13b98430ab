"""The time and memory that `pigraph learn` takes for the motion graph of ACCAD's clips, from start to file."""

from __future__ import annotations

import argparse
import re
import tempfile
from pathlib import Path

import numpy as np

from ..learning.model import load_model
from .learning import measure_learning
from .outside import outside_folder

TEMPO = 0.1  # the share by which a copy is slower or faster, at most


def write_copies(source: Path, folder: Path, copies: int) -> None:
    """Each is at a tempo of its own, so that no two have the same frames."""
    for path in source.glob("*.bvh"):
        head, step, rest = re.split(r"(?<=Frame Time:)\s*(\S+)", path.read_text(), maxsplit=1)
        for number, share in enumerate(np.linspace(-TEMPO, TEMPO, copies)):
            (folder / f"{path.stem}_{number}.bvh").write_text(f"{head} {float(step) * (1 + share):.7f}{rest}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=1, help="of each clip")
    copies, source = parser.parse_args().copies, outside_folder("PIGRAPH_TEST_DATA") / "mocap/accad"
    with tempfile.TemporaryDirectory() as folder:
        if copies > 1:
            write_copies(source, Path(folder), copies)
        out = Path(folder, "m.pigraph")
        print(measure_learning(Path(folder) if copies > 1 else source, out))
        graph = load_model(out).gaits
        assert graph is not None
        print(f"{len(graph.root):,} frames in a file of {out.stat().st_size / 2**20:.1f} MB")


if __name__ == "__main__":
    main()
