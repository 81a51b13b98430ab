"""The process that holds a batch's Blender. It answers each order on its standard input, until that is closed."""

from __future__ import annotations

import os
import pickle
import signal
import sys
from contextlib import suppress


def main(threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # whoever started it decides when it stops
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Blender talks on standard output
    from .scenes import fulfilled

    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(fulfilled(pickle.load(sys.stdin.buffer), threads), answers)
            answers.flush()
    os._exit(0)  # Blender's module can hang as it shuts down


if __name__ == "__main__":
    main(int(sys.argv[1]))
