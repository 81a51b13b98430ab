"""Run as a script by the Python that has the extra `video`, with a scratch folder as its argument.

That Python need not have PiGraph: the package is loaded from beside this file.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import threading
import time
from pathlib import Path

LACKING = 3  # the exit code when a package is missing
EVERY = 0.1  # s between two reports of progress


def main(scratch: Path) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    spec = importlib.util.spec_from_file_location("pigraph", Path(__file__).parents[2] / "__init__.py")
    assert spec and spec.loader
    sys.modules["pigraph"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    try:
        files = importlib.import_module("pigraph.learning.video.job")
        watching = importlib.import_module("pigraph.learning.video.vision.watching")
    except ImportError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(LACKING)
    steps, due = watching.Watching(files.receive(files.Job, scratch), scratch).steps(), 0.0
    try:
        while True:
            share, doing = next(steps)
            if time.monotonic() > due or doing.startswith("Loading"):
                (scratch / files.PROGRESS).write_text(f"{share:.3f} {doing}\n", "utf-8")
                due = time.monotonic() + EVERY
    except StopIteration as end:
        files.send(end.value, scratch)
    except package.PiGraphError as error:
        files.send(files.Answer(str(error)), scratch)


def _end_with_parent() -> None:
    """Its input is a pipe that is never written to, and closes when Blender is killed."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
