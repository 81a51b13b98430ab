"""Builds the six dressed bodies: `python tools/build_body.py`, or as a step of `pip install`."""

from __future__ import annotations

import dataclasses
import importlib.machinery
import importlib.util
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
OUTPUT = ROOT / "learning" / "body" / "bodies.npz"

if "pigraph" not in sys.modules:
    # Run as a script, or loaded by setuptools from its path. The checkout is the package, whatever its folder is
    # called, and its own __init__ is skipped because a build has none of the runtime's dependencies.
    _spec = importlib.machinery.ModuleSpec("pigraph", None, is_package=True)
    _spec.submodule_search_locations = [str(ROOT)]
    sys.modules["pigraph"] = importlib.util.module_from_spec(_spec)

from pigraph.learning.errors import PiGraphError  # noqa: E402
from pigraph.tools.bodies.cast import CAST  # noqa: E402
from pigraph.tools.bodies.dress import Body, dressed  # noqa: E402
from pigraph.tools.bodies.makehuman import MakeHuman  # noqa: E402
from pigraph.tools.bodies.wheel import find_wheel  # noqa: E402


def build(output: Path = OUTPUT, names: Iterable[str] = tuple(CAST)) -> None:
    """Write the bodies to one file. A reader sees the old file or the new, never half of one."""
    source = MakeHuman(find_wheel())
    arrays = {f"{name}.{key}": array for name in names for key, array in _arrays(dressed(name, source)).items()}
    partial = output.with_name(f".{output.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            np.savez_compressed(file, **arrays)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def _arrays(body: Body) -> dict[str, Any]:
    return {
        "heads": body.heads,
        "tails": body.tails,
        "vertices": body.mesh.vertices.astype(np.float32),
        "faces": body.mesh.faces.astype(np.uint16),
        "joints": body.joints.astype(np.uint8),
        "weights": body.weights.astype(np.float16),
        "face_materials": body.look.face_materials.astype(np.uint8),
        "materials": np.array(json.dumps([dataclasses.asdict(material) for material in body.look.materials])),
        "crease": np.array(body.look.crease),
        "eye_centres": body.eye_centres,
        "eye_shares": body.eye_shares.astype(np.float16),
    }


if importlib.util.find_spec("setuptools"):  # a build has it; a bare environment need not
    from setuptools.command.build_py import build_py

    class BuildWithBody(build_py):  # type: ignore[misc, unused-ignore]
        """setuptools' build step, with the bodies built first."""

        def run(self) -> None:
            build()
            super().run()


if __name__ == "__main__":
    try:
        build()
    except PiGraphError as error:
        sys.exit(str(error))
    print(f"Wrote {OUTPUT}")
