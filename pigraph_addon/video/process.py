"""The process that watches video: starting it, and following its progress."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from ...learning.errors import PiGraphError
from ...learning.progress import Progress, Steps
from ...learning.video.job import ANSWERED, PROGRESS, Answer, Job, receive, send
from .environment import SET_UP, VARIABLE, video_python
from .worker import LACKING

WORKER = Path(__file__).with_name("worker.py")
POLL = 0.05  # s between two looks at it


def answering(job: Job, scratch: Path, python: Path | str | None) -> Steps[Answer]:
    """Closing the steps ends the process."""
    if (program := video_python(python)) is None:
        raise _lacking("Video needs the extra `video`, which is not installed.")
    send(job, scratch)
    log, progress = scratch / "log.txt", Progress(0, "Starting")
    # Blender may have set these for its own Python.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    try:
        with log.open("wb") as file:
            command = [str(program), "-P", str(WORKER), str(scratch)]
            worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=file, stderr=file, env=environment)
    except OSError as error:
        raise PiGraphError(f"{program}: cannot be run: {error.strerror or error}.") from error
    with worker:
        try:
            while worker.poll() is None:
                yield progress
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(POLL)
                with suppress(OSError, ValueError):  # it is not there yet, or is half written
                    share, doing = (scratch / PROGRESS).read_text("utf-8").split(" ", 1)
                    progress = Progress(float(share), doing.strip())
        finally:
            worker.kill()
    if not (scratch / ANSWERED).exists():
        last = "".join(log.read_text("utf-8", "replace").strip().splitlines()[-1:]).rstrip(".")
        if worker.returncode == LACKING or progress.doing == "Starting":
            raise _lacking(f"{program}: cannot watch video: {last or 'it gave no answer'}.")
        raise PiGraphError(f"Watching failed at '{progress.doing}' with code {worker.returncode}: {last[:300]}.")
    if (answer := receive(Answer, scratch)).refusal:
        raise PiGraphError(answer.refusal)
    return answer


def _lacking(cause: str) -> PiGraphError:
    return PiGraphError(
        f"{cause} Run `{'` and `'.join(SET_UP)}`, and give that folder as its Python, or in {VARIABLE}."
    )
