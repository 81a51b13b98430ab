"""A real Dask scheduler and its workers, as their own commands start them, on this machine's loopback."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE = 600  # s


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen[bytes]
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def cluster(workers: int) -> Iterator[Cluster]:
    started: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "scheduler.json")

        def start(*words: str) -> None:
            command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", str(file)]
            started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=scratch))

        try:
            start("scheduler", "--port", "0")
            wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
            for _ in range(workers):
                start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", scratch)
            yield Cluster(json.loads(file.read_text())["address"], started[0], started[1:])
        finally:
            for process in started:
                kill(process)


def start_batch(job: Path, out: Path, *flags: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "pigraph", "batch", str(job), "--out", str(out), *flags]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        head = psutil.Process(process.pid)
        return [head, *head.children(recursive=True)]
    return []


def kill(process: subprocess.Popen[bytes]) -> None:
    """With all that it started, as when a machine is switched off."""
    for each in family(process) if process.poll() is None else ():
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.communicate()


def wait_for(condition: Callable[[], object]) -> None:
    end = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(0.05)


def samples_in(out: Path) -> dict[str, int]:
    """By name, when each was written."""
    return {path.name: (path / "image.png").stat().st_mtime_ns for path in out.glob("samples/*/*")}


def differences(one: Path, other: Path) -> list[str]:
    """The files of the samples and of the lists that are not the same, byte for byte."""
    patterns = "samples/*/*/*", "*.json", "*.jsonl"
    names = {path.relative_to(root) for root in (one, other) for each in patterns for path in root.glob(each)}
    return sorted(str(name) for name in names if _content(one / name) != _content(other / name))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
