"""Runs the outside judge on the open scene."""

from __future__ import annotations

import importlib
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from .outside import outside_folder


def empty_scene() -> None:
    with quiet():
        bpy.ops.wm.read_homefile(use_empty=True)


def faults(spec: str, scan: bool = False, frames: int = 0, fast: bool = False) -> list[str]:
    """The checks that the open scene fails, once it has been saved and opened again."""
    if (folder := str(outside_folder("PIGRAPH_JUDGE"))) not in sys.path:
        sys.path.append(folder)
    judge = importlib.import_module("judge")
    with tempfile.TemporaryDirectory() as scratch, quiet():
        bpy.ops.wm.save_as_mainfile(filepath=f"{scratch}/shot.blend")
        return list(judge.faults(judge.judge(Path(scratch, "shot.blend"), spec, scan=scan, frames=frames, fast=fast)))


@contextmanager
def quiet() -> Iterator[None]:
    """Keeps Blender's own messages out of the results."""
    sys.stdout.flush()
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(kept, 1)
            os.close(kept)


class Tally:
    """Passes by group. Each failure is printed as it comes."""

    def __init__(self) -> None:
        self.passed: Counter[str] = Counter()
        self.tried: Counter[str] = Counter()

    def add(self, group: str, case: str, found: list[str]) -> None:
        self.tried[group] += 1
        self.passed[group] += not found
        if found:
            print(f"fails  {group}, {case}: {'; '.join(found)}", flush=True)

    def show(self) -> None:
        for group, tried in self.tried.items():
            print(f"{group:40} {self.passed[group]:4} of {tried}")
        passed, tried = self.passed.total(), self.tried.total()
        print(f"{'all':40} {passed:4} of {tried}  {100 * passed / tried:.1f} %")
