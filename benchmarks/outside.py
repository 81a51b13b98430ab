"""Finds the judge and the real data, which are not part of the project."""

from __future__ import annotations

import os
import sys
from pathlib import Path


def outside_folder(variable: str) -> Path:
    if not os.environ.get(variable):
        sys.exit(f"Set {variable}; docs/benchmarks.md says to what.")
    return Path(os.environ[variable]).resolve()
