"""What enabling the add-on adds to Blender's start: fresh processes, with it and without it in turn."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from ..tools.environment import ROOT

MOST = 100.0  # ms

# Prints the CPU seconds of the whole start, and of its last step. It enables an extension as Blender does at its start.
START = """
import sys, time, bpy, addon_utils
ready = time.process_time()
for module in sys.argv[1:]:
    assert addon_utils.enable(module, default_set=False, refresh_handled=True)
print(time.process_time(), time.process_time() - ready)
"""
EXTENSION = "bl_ext.user_default.pigraph"


def started(folder: Path, *modules: str) -> tuple[float, float]:
    """Milliseconds of CPU. Python keeps its bytecode, as Blender's does, but outside the checkout."""
    own = {"BLENDER_USER_RESOURCES": str(folder), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment = os.environ | own | {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", START, *modules]
    printed = subprocess.check_output(command, cwd=folder, env=environment, text=True, timeout=120)
    whole, enabling = map(float, printed.split()[-2:])
    return 1000 * whole, 1000 * enabling


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "extensions" / "user_default").mkdir(parents=True)
        (folder / "extensions" / "user_default" / "pigraph").symlink_to(ROOT)
        started(folder)
        first = started(folder, EXTENSION)[1]
        pairs = [(started(folder)[0], *started(folder, EXTENSION)) for _ in range(runs)]
    without, with_it, enabling = zip(*pairs, strict=True)
    print(f"Median CPU of {runs} starts: {median(without):.0f} ms without the add-on, {median(with_it):.0f} ms with it")
    print(f"Enabling alone: median {median(enabling):.0f} ms, longest {max(enabling):.0f} ms")
    print(f"The first time, with no bytecode yet: {first:.0f} ms")
    sys.exit(int(median(enabling) >= MOST))


if __name__ == "__main__":
    main()
