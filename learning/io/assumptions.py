"""A scan's up axis, units and floor in the user's words: what they state, and what is assumed in its place."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError, unknown
from ..geometry.alignment import Alignment
from ..geometry.directions import angle_between, nearest_axis
from ..geometry.units import UNITS, USUAL
from .surfaces import Y_UP_TO_Z_UP

AXES = {
    sign + name: np.eye(3)[index] * float(f"{sign}1") + 0.0 for sign in ("", "-") for index, name in enumerate("xyz")
}
UNIT_NAMES = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches", "ft": "feet"}
SCALES = (1e-9, 1e9)  # metres to the unit, between which coordinates stay finite
FARTHEST_FLOOR = 1e9
_SPELLINGS = {"inch": "in", "foot": "ft"} | {
    spelling: unit
    for unit, name in UNIT_NAMES.items()
    for spelling in (unit, name, name.replace("tres", "tre"), name.replace("tres", "ters"), name.replace("tres", "ter"))
}
_MEASURES = {
    "ceiling": "its ceiling is {} m high",
    "seat": "its seat is {} m high",
    "furniture": "its furniture is about {} m high",
    "length": "it is {} m long",
}


class Stated(NamedTuple):
    up: Floats | None  # in the coordinates that the reader gives
    metres: float | None
    floor: float | None


def stated(path: Path, up: str | None, units: str | float | None, floor: float | None) -> Stated:
    """The user's words, checked."""
    axis = str(up).strip().lower().removeprefix("+")
    if up is not None and axis not in AXES:
        raise unknown("up axis", str(up), AXES)
    metres = None if units is None else UNITS.get(_SPELLINGS.get(str(units).strip().lower(), ""), _number(units))
    if metres is not None and not SCALES[0] <= metres <= SCALES[1]:
        raise PiGraphError(f"The units {units!r} are none of {', '.join(UNITS)}, nor a positive number of metres.")
    if floor is not None and not abs(_number(floor)) < FARTHEST_FLOOR:
        raise PiGraphError(f"The floor {floor!r} is not a height.")
    return Stated(
        None if up is None else _read_as(path) @ AXES[axis], metres, None if floor is None else _number(floor)
    )


def assumed(path: Path, alignment: Alignment) -> dict[str, Any]:
    """Plain values for `inspect`, in the file's own axes and units, as `import_scan` takes them."""
    up = alignment.up @ _read_as(path)
    axis, metres = nearest_axis(up), alignment.scale.metres
    return {
        "up": next(name for name, along in AXES.items() if along @ axis == 1),
        "tilt": round(math.degrees(angle_between(up, axis)), 1),
        "units": next((name for name, length in UNITS.items() if length == metres), metres),
        "floor": round(alignment.floor / metres, 3 + max(0, round(math.log10(metres)))) + 0.0,
        "moved": alignment.moves,
    }


def account(path: Path, alignment: Alignment, given: Stated) -> tuple[str, ...]:
    """What was assumed and done, and how to have it otherwise."""
    values = assumed(path, alignment)
    tilt = f", tilted by {values['tilt']:.0f} degrees" if values["tilt"] else ""
    unit = UNIT_NAMES.get(values["units"]) or f"units of {values['units']:g} m"
    level = "floor" if alignment.has_floor else "lowest point"
    marks = ["" if value is None else " (as given)" for value in given]
    sentences = [
        f"{path.name} is taken to be in {unit}{marks[1]}, with {values['up'].upper()} up{tilt}{marks[0]},"
        f" and its {level} at {values['floor']:.10g}{marks[2]}."
    ]
    if by := alignment.scale.by:
        sentences.append(f"No usual unit fits it, so it is scaled until {_MEASURES[by].format(USUAL[by])}.")
    if not alignment.is_sure:
        sentences.append("Its shape leaves the way up in doubt.")
    sentences.append(
        f"It now stands upright in metres, with its {level} at z = 0." if alignment.moves else "It is left where it is."
    )
    if alignment.origin[:2].any():
        x, y = -alignment.origin[:2] + 0.0
        sentences.append(f"It lay far from the origin, and is moved by {x:.0f} m along X and {y:.0f} m along Y.")
    if open_ := [name for name, value in zip(("up", "units", "floor"), given, strict=True) if value is None]:
        options = " or ".join(filter(None, [", ".join(open_[:-1]), open_[-1]]))
        sentences.append(f"If that is wrong, import it again and set {options}.")
    return (" ".join(sentences[:-1]), sentences[-1]) if open_ else (" ".join(sentences),)


def _number(value: str | float) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _read_as(path: Path) -> Floats:
    """The turn (3, 3) that the reader gives a file."""
    return Y_UP_TO_Z_UP[:3, :3] if path.suffix.lower() == ".glb" else np.eye(3)
