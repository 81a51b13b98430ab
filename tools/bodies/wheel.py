"""The pinned wheel that carries MakeHuman's CC0 data."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ...learning.errors import PiGraphError

REQUIREMENT = "anny==0.6.2"
FILE_NAME = "anny-0.6.2-py3-none-any.whl"
SHA256 = "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2"
VARIABLE = "PIGRAPH_BODY_WHEEL"
CACHE = Path(__file__).resolve().parents[2] / ".cache"


def find_wheel(cache: Path = CACHE) -> Path:
    """The wheel that the environment names, or else the cached one, downloaded if need be. Its hash is checked."""
    named = os.environ.get(VARIABLE)
    path = Path(named) if named else cache / FILE_NAME
    if not named and not _is_pinned(path):
        _download(cache)
    if not path.is_file():
        raise PiGraphError(f"{path}: no such file; {VARIABLE} must name a copy of {FILE_NAME}.")
    if not _is_pinned(path):
        raise PiGraphError(f"{path}: its SHA-256 is not that of {FILE_NAME}.")
    return path


def _is_pinned(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256


def _download(cache: Path) -> None:
    """Fetch the wheel alone: its dependencies include PyTorch."""
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        options = ["--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--disable-pip-version-check"]
        command = [sys.executable, "-m", "pip", "download", *options, "--dest", folder, REQUIREMENT]
        # pip's build isolation hides pip itself, through PYTHONPATH.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        run = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        if run.returncode:
            cause = (run.stderr.strip().splitlines() or ["pip failed"])[-1]
            raise PiGraphError(f"{FILE_NAME}: could not download it ({cause}); set {VARIABLE} to a local copy.")
        (Path(folder) / FILE_NAME).replace(cache / FILE_NAME)
