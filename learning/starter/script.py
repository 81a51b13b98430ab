"""Reads the scripted demonstrations. docs/starter.md describes the files."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, unit
from ..beat import Action
from ..body import joints, regions
from ..body.builtin import BODIES
from ..body.limits import RELAXED, both_sides
from ..body.skeleton import FORWARD
from ..geometry.room import FLOOR
from ..pigraphs.posture import COMPLIANCE, FLIP, Bearing, Contact, Posture

DEMONSTRATIONS = Path(__file__).with_name("demonstrations")
STATISTICS = Path(__file__).with_name("statistics.json")
OBJECT = "object"  # in a script, whichever noun it is performed on
VARIATION = 0.25  # of each angle's compliance: how much performances of one script differ
HEIGHT_SPREAD = 0.06  # m
Table = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Script:
    name: str
    action: Action
    posture: Posture
    styles: tuple[str, ...]  # of furniture that it suits; none for all
    bodies: tuple[str, ...]
    takes: int


def read_scripts(folder: Path = DEMONSTRATIONS) -> list[Script]:
    scripts = []
    for path in sorted(folder.glob("*.toml")):
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        for row in file["demonstration"]:
            pieces = [*(file["piece"][name] for name in row["pieces"]), row]
            for noun in row["on"]:
                name, styles = "/".join(row["pieces"]), tuple(row.get("styles", ()))
                bodies, takes = tuple(row.get("bodies", BODIES)), row.get("takes", len(BODIES))
                scripts.append(Script(name, Action(file["verb"], noun), _posture(pieces, noun), styles, bodies, takes))
    return scripts


def _posture(pieces: list[Table], noun: str) -> Posture:
    """Later pieces add their angles and rests to those before, and override their other settings."""
    settings = {key: value for piece in pieces for key, value in piece.items()}
    angles, spreads = RELAXED.copy(), VARIATION * COMPLIANCE
    if "statistics" in settings:
        angles, spreads = _measured(settings["statistics"], angles, spreads)
    for piece in pieces:
        angles = angles + both_sides({"": (0, 0, 0), **piece.get("angles", {})})
    rests = [rest for piece in pieces for rest in piece.get("rests", ())]
    heading = Bearing(noun, np.zeros(3), np.radians(settings.get("heading", 0)), np.radians(3) ** -2)
    return Posture(
        1.0,
        angles,
        spreads**-2.0,
        np.ones(joints.COUNT, bool),
        np.ones((2, joints.COUNT)),
        unit(np.array(settings.get("gaze", FORWARD), float)),
        tuple(contact for rest in rests for contact in _contacts(rest, noun, settings)),
        (heading,),
        settings.get("standing", False),
    )


def _measured(name: str, angles: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """With the means of real clips for the arms, and their spreads for every joint that has one."""
    angles, spreads = angles.copy(), spreads.copy()
    for joint, figures in json.loads(STATISTICS.read_text(encoding="utf-8"))[name].items():
        spreads[joints.INDEX[joint]] = np.radians(np.maximum(figures["spread"], 0.5))
        if joint.startswith(("upperarm", "lowerarm")):
            angles[joints.INDEX[joint], 0] = np.radians(figures["mean"][0])
    return angles, spreads


def _contacts(rest: Table, noun: str, settings: Table) -> list[Contact]:
    """A region without a side stands for both. Vectors are written for the left, and mirrored for the right."""
    names = [name for name in regions.NAMES if rest["region"] in (name, regions.kind(name))]
    target = rest.get("on", OBJECT)
    own = target not in (OBJECT, FLOOR)
    spot = np.full((2, 3), np.nan)
    if rest["region"] == settings["anchor"]:
        spot = np.array([[*settings["spot"], 0.5], [*settings.get("scatter", (0.02, 0.02)), 0]])
    height = np.array([settings.get("height", 0.45), settings.get("height_spread", HEIGHT_SPREAD)])
    contacts = []
    for name in names:
        flip = FLIP if name.endswith("_r") else 1
        sided = f"{target}{name[-2:]}" if own and target not in regions.NAMES else target
        normal = unit(np.array(rest.get("normal", (0, 0, 1)), float)) * flip
        flat = regions.flat_side(name)
        side = np.array(rest["side"], float) * flip if "side" in rest else flat
        point = np.array(rest.get("at", (0, 0, 0)), float) * flip
        target_name = noun if target == OBJECT else sided
        contact = Contact(name, target_name, own, normal, -FORWARD if side is None else side, point, spot, height)
        if rest["region"] == settings["anchor"] and "piece" in settings:
            contact = replace(contact, piece=settings["piece"], piece_spot=np.array([*settings["piece_spot"], 1]))
        contacts.append(contact)
    return contacts
