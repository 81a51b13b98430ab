"""The part of a script that says what stands round the person, what is held, and how the hands meet it."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, unit
from ..body import joints
from ..body.hand import DIGITS
from ..body.limits import both_sides
from ..geometry.room import PERSON
from ..pigraphs.handling import HAND, Grip, Hold
from ..pigraphs.lookup import Knowledge, supported
from ..pigraphs.posture import Bearing, Posture

OBJECT = "object"  # in a script, whichever noun it is performed on
STEADY = np.radians(3) ** -2  # the concentration of a heading
Table = Mapping[str, Any]


@cache
def shared() -> Table:
    """The shapes of the hand, and what things stand or hang on."""
    return tomllib.loads(Path(__file__).with_name("shared.toml").read_text(encoding="utf-8"))


def furnishing() -> Knowledge:
    priors = {noun: {parent: 1 / rank for rank, parent in enumerate(on, 1)} for noun, on in shared()["on"].items()}
    return Knowledge({}, priors, shared()["hung"])


def with_things(posture: Posture, pieces: list[Table], noun: str) -> Posture:
    def rows(key: str) -> list[Table]:
        return [row | {"on": row.get("on", noun)} for piece in pieces for row in piece.get(key, ())]

    holds = tuple(map(_hold, rows("holds")))
    bearings = [*map(_bearing, rows("things")), *(Bearing(h.noun, np.zeros(3), 0, 1, parent=PERSON) for h in holds)]
    watched = next((piece["watches"] for piece in reversed(pieces) if "watches" in piece), "")
    posture = replace(
        posture,
        bearings=(*posture.bearings, *bearings),
        grips=tuple(grip for row in rows("grips") for grip in _grips(row)),
        holds=holds,
        watched=noun if watched == OBJECT else watched,
    )
    for row in rows("things"):
        known = Knowledge({}, {row["on"]: {row["parent"]: 1.0}}) if "parent" in row else furnishing()
        posture = supported(posture, row["on"], known)
    return posture


def _bearing(row: Table) -> Bearing:
    return Bearing(row["on"], np.array([*row["at"], 0.0]), np.radians(row.get("facing", 180)), STEADY)


def _hold(row: Table) -> Hold:
    turn = _axes(row.get("up", (0, 0, 1)), row.get("away", (0, -1, 0)))[:, [2, 1, 0]] * (-1, 1, 1)
    spot, point = np.array(row.get("spot", (0.5, 0.5, 0)), float), np.array(row.get("at", (0, 0, 0)), float)
    return Hold(row["on"], row.get("kind", HAND), turn, spot, point, row.get("level", False))


def _axes(first: Floats, second: Floats) -> Floats:
    """Columns: the first direction, the second made square with it, and their cross product."""
    x = unit(np.array(first, float))
    z = unit(np.cross(x, second))
    return np.column_stack([x, np.cross(z, x), z])


def _grips(row: Table) -> list[Grip]:
    """A grip is written for the right hand."""
    fingers, palm, thumb = _axes(row["fingers"], row["palm"]).T
    shape = shared()["shape"][row["shape"]]
    spot = np.array(row["spot"], float)
    grip = Grip(
        "r",
        row["on"],
        np.column_stack([palm, -thumb, -fingers]),
        both_sides({"": (0, 0, 0), **shape["angles"]})[joints.named(*joints.FINGERS, side="r")],
        np.isin(DIGITS, row.get("touching", shape["touching"])),
        unit(np.array(row.get("normal", -palm), float)),
        spot,
        np.array(row.get("at", (0, 0, 0)), float),
        row.get("piece", ""),
        spot,
        tool=row.get("tool", ""),
    )
    return [grip if side == "r" else grip.mirrored() for side in row.get("side", "r")]
