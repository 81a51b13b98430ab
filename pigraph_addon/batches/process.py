"""Has an order fulfilled by a Blender in a process of its own.

Blender works only on a process's main thread, which a Dask worker keeps for itself. And so a scene that crashes it or
never ends costs no more than that scene.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from ...learning.batches.orders import Delivery, Failure, Order, failed

SHIFT = 100  # scenes, after which a Blender is replaced: its caches are bounded, but its heap frays
DYING = 5  # s that are waited for its own exit code
LAST_WORDS = 2000  # bytes
_idle: list[_Blender] = []


class _Blender:
    def __init__(self, threads: int) -> None:
        self.threads, self.late, self.log = threads, False, tempfile.TemporaryFile()  # noqa: SIM115 (closed by `end`)
        self.scenes = 0
        # One thread for the arithmetic, so that sums are made in one order on every machine.
        environment = os.environ | dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        if (root := Path(__file__).parents[2]).name == "pigraph":  # it may have been found without being installed
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, (str(root.parent), os.environ.get("PYTHONPATH"))))
        command, pipe = [sys.executable, "-P", "-m", f"{__package__}.worker", str(threads)], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self.log, env=environment)

    def fulfil(self, order: Order) -> Delivery | None:
        """None if it has died, or was ended for being late."""
        assert self.process.stdin and self.process.stdout
        alarm = threading.Timer(order.job.timeout * len(order.cameras), self._give_up)
        alarm.daemon = True
        alarm.start()
        self.log.seek(0)
        self.log.truncate()
        try:
            pickle.dump(order, self.process.stdin)
            self.process.stdin.flush()
            delivery: Delivery = pickle.load(self.process.stdout)
            return delivery
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(DYING)
            return None
        finally:
            alarm.cancel()

    def _give_up(self) -> None:
        self.late = True
        self.process.kill()

    def end(self) -> str:
        """Returns the last that it said."""
        self.process.kill()
        with suppress(OSError):
            self.process.communicate()
        with self.log:
            self.log.seek(max(self.log.seek(0, os.SEEK_END) - LAST_WORDS, 0))
            return self.log.read().decode(errors="replace")


def fulfil(order: Order, threads: int = 1) -> Delivery:
    """After a crash it is tried once more, since the process may have been killed from outside."""
    for _ in range(2):
        blender = _hired(threads)
        try:
            delivery = blender.fulfil(order)
        except BaseException:
            blender.end()
            raise
        blender.scenes += 1
        if delivery and blender.scenes < SHIFT:
            _idle.append(blender)
            return delivery
        last_words = blender.end()
        if delivery:
            return delivery
        if blender.late:
            return failed(order, Failure(f"It took longer than the timeout of {order.job.timeout:g} s a picture."))
    return failed(order, Failure(f"Blender ended twice, with code {blender.process.returncode}.", trace=last_words))


def dismiss() -> None:
    """End the Blenders that wait for work."""
    with suppress(IndexError):
        while True:
            _idle.pop().end()


def _hired(threads: int) -> _Blender:
    with suppress(IndexError):  # several threads may ask at once
        while True:
            if (blender := _idle.pop()).threads == threads and blender.process.poll() is None:
                return blender
            blender.end()
    return _Blender(threads)
