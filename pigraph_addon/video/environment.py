"""Which Python has the extra `video`, and how to make one. The sidebar asks as it draws, so nothing heavy is loaded."""

from __future__ import annotations

import importlib.util
import os
import shutil
import sys
from pathlib import Path

from ...learning.errors import PiGraphError

VARIABLE = "PIGRAPH_VIDEO_PYTHON"
PACKAGES = ("mediapipe==0.10.14", "opencv-contrib-python<5", "av", "matplotlib", "scipy", "torch", "transformers")
_BIN = "Scripts" if os.name == "nt" else "bin"
SET_UP = (
    f"{'py -3.11' if os.name == 'nt' else 'python3.11'} -m venv pigraph-video",
    f"{Path('pigraph-video', _BIN, 'pip')} install " + " ".join(f'"{name}"' for name in PACKAGES),
)


def video_python(given: Path | str | None = None) -> Path | None:
    """A program or an environment's folder; or else that in the variable, or this Python if it has the extra."""
    if not (chosen := given or os.environ.get(VARIABLE)):
        return Path(sys.executable) if importlib.util.find_spec("mediapipe") else None
    program = shutil.which("python", path=Path(chosen, _BIN)) if Path(chosen).is_dir() else shutil.which(chosen)
    if program is None:
        raise PiGraphError(f"{chosen}: is neither a Python nor the folder of an environment.")
    return Path(program).absolute()
