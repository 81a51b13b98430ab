"""The six dressed people that come with PiGraph. tools/build_body.py makes their file."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PiGraphError, unknown
from ..geometry.mesh import Look, Material, Mesh
from .character import Character, Eyes, Skin
from .skeleton import Skeleton

WEIGHT_STEPS = 128  # Blender takes one weight a call, so few distinct ones are written several times as fast
BODIES: tuple[str, ...] = ("man", "woman", "boy", "girl", "old_man", "old_woman")
FILE = Path(__file__).with_name("bodies.npz")
_REMEDY = "run `python tools/build_body.py` in the checkout, or install PiGraph again"


@cache
def builtin(name: str) -> Character:
    """One of BODIES. Every caller gets the same object, so leave its arrays as they are."""
    return read_body(FILE, name)


def read_body(path: Path, name: str) -> Character:
    """One of BODIES, from a file that the build wrote."""
    if name not in BODIES:
        raise unknown("body", name, BODIES)
    if not path.is_file():
        raise PiGraphError(f"{path}: the bodies have not been built; {_REMEDY}.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            own = {key.removeprefix(f"{name}."): arrays[key] for key in arrays.files if key.startswith(f"{name}.")}
        return _character(name, own)
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise PiGraphError(f"{path}: the file of bodies is damaged or out of date; {_REMEDY}.") from error


def _character(name: str, arrays: Mapping[str, Any]) -> Character:
    weights = arrays["weights"].astype(float)
    mesh = Mesh(arrays["vertices"].astype(float), arrays["faces"].astype(int))
    weights = np.round(weights / weights.sum(axis=1, keepdims=True) * WEIGHT_STEPS) / WEIGHT_STEPS
    weights[:, 0] += 1 - weights.sum(axis=1)
    weights = -np.sort(-weights, axis=1)
    skin = Skin(mesh, arrays["joints"].astype(int), weights)
    rows = json.loads(str(arrays["materials"]))
    materials = tuple(Material(**row | {"colour": tuple(row["colour"])}) for row in rows)
    look = Look(materials, arrays["face_materials"].astype(int), float(arrays["crease"]))
    eyes = None
    if "eye_centres" in arrays:
        eyes = Eyes(arrays["eye_centres"], np.floor(arrays["eye_shares"].astype(float) * WEIGHT_STEPS) / WEIGHT_STEPS)
    return Character(name, Skeleton(arrays["heads"], arrays["tails"]), skin, look=look, eyes=eyes)
