"""Files that a second Blender makes. A render or an export cannot be stepped through, and leaves traces in the file."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ....learning.errors import PiGraphError
from ....learning.progress import Progress, Steps
from ...second_blender import start_worker

WORKER = Path(__file__).with_name("worker.py")
POLL = 0.1  # s between two looks at it


def making(job: Mapping[str, object], scratch: Path, path: Path, progress: Progress) -> Steps[None]:
    """Closing the steps ends that Blender."""
    made, answer = scratch / f"made{path.suffix}", scratch / "answer.txt"
    (scratch / "job.json").write_text(json.dumps({**job, "made": made.name}), "ascii")
    answer.unlink(missing_ok=True)
    if worker := start_worker(WORKER, scratch):
        try:
            while worker.poll() is None:
                yield progress
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(POLL)
        finally:
            worker.kill()
            worker.wait()
    failure = answer.read_text("utf-8") if answer.is_file() else "a second Blender crashed or did not start"
    if failure or not made.is_file():
        raise PiGraphError(f"{progress.doing} failed: {failure.rstrip('.') or 'nothing was written'}.")
    shutil.move(made, path)
