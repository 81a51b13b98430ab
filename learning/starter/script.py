"""Reads the scripted demonstrations. docs/starter.md describes the files."""

from __future__ import annotations

import json
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arrays import Floats, unit
from ..beat import Action
from ..body import joints, regions
from ..body.builtin import BODIES
from ..body.limits import RELAXED, both_sides
from ..body.skeleton import FORWARD
from ..geometry.room import FLOOR
from ..pigraphs.handling import FLIP
from ..pigraphs.posture import COMPLIANCE, Bearing, Contact, Posture
from .script_things import OBJECT, Table, with_things

DEMONSTRATIONS = Path(__file__).with_name("demonstrations")
STATISTICS = Path(__file__).with_name("statistics.json")
VARIATION = 0.25  # of each angle's compliance: how much performances of one script differ
HEIGHT_SPREAD = 0.06  # m


@dataclass(frozen=True, eq=False)
class Script:
    name: str
    actions: tuple[Action, ...]  # the file's own first
    posture: Posture
    styles: dict[str, tuple[str, ...]]  # by noun, the starts of the names of those that it suits; none for all
    bodies: tuple[str, ...]
    takes: int


def read_scripts(folder: Path = DEMONSTRATIONS) -> list[Script]:
    files = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.toml"))}
    scripts = []
    for stem, file in files.items():
        for row in file["demonstration"]:
            names = [(name if "." in name else f"{stem}.{name}").split(".") for name in row["pieces"]]
            pieces = [file, *(files[owner]["piece"][name] for owner, name in names), row]
            scripts += [_script("/".join(row["pieces"]), noun, pieces) for noun in row["on"]]
    return scripts


def _script(name: str, noun: str, pieces: list[Table]) -> Script:
    """Later pieces add their angles and lists to those before, and override their other settings."""
    settings = {key: value for piece in pieces for key, value in piece.items()}
    carrier = settings.get("carrier", noun)
    actions = (Action(settings["verb"], noun), *([Action(settings["also"], carrier)] if "also" in settings else []))
    styles = {carrier: tuple(settings.get("carrier_styles", ())), noun: tuple(settings.get("styles", ()))}
    posture = with_things(_posture(pieces, settings, noun, carrier), pieces, noun)
    return Script(name, actions, posture, styles, tuple(settings.get("bodies", BODIES)), settings.get("takes", 6))


def _posture(pieces: list[Table], settings: Table, noun: str, carrier: str) -> Posture:
    angles, spreads = RELAXED.copy(), VARIATION * COMPLIANCE
    if "statistics" in settings:
        angles, spreads = _measured(settings["statistics"], angles, spreads)
    for piece in pieces:
        angles = angles + both_sides({"": (0, 0, 0), **piece.get("angles", {})})
    rests = [rest for piece in pieces for rest in piece.get("rests", ())]
    heading = Bearing(carrier, np.zeros(3), np.radians(settings.get("heading", 0)), np.radians(3) ** -2)
    return Posture(
        1.0,
        angles,
        spreads**-2.0,
        np.ones(joints.COUNT, bool),
        np.ones((2, joints.COUNT)),
        unit(np.array(settings.get("gaze", FORWARD), float)),
        tuple(contact for rest in rests for contact in _contacts(rest, noun, carrier, settings)),
        (heading,) * (carrier != FLOOR),
        settings.get("standing", False),
        manner=tuple(piece["manner"] for piece in pieces if "manner" in piece),
    )


def _measured(name: str, angles: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """With the means of real clips for the arms, and their spreads for every joint that has one."""
    angles, spreads = angles.copy(), spreads.copy()
    for joint, figures in json.loads(STATISTICS.read_text(encoding="utf-8"))[name].items():
        spreads[joints.INDEX[joint]] = np.radians(np.maximum(figures["spread"], 0.5))
        if joint.startswith(("upperarm", "lowerarm")):
            angles[joints.INDEX[joint], 0] = np.radians(figures["mean"][0])
    return angles, spreads


def _contacts(rest: Table, noun: str, carrier: str, settings: Table) -> list[Contact]:
    """A region without a side stands for both. Vectors are written for the left, and mirrored for the right."""
    names = [name for name in regions.NAMES if rest["region"] in (name, regions.kind(name))]
    target = noun if rest.get("on") == OBJECT else rest.get("on", carrier)
    own = any(target in (name, regions.kind(name)) for name in regions.NAMES)
    anchors = rest["region"] == settings["anchor"] and target == carrier
    spot = np.full((2, 3), np.nan)
    if anchors or "spot" in rest:
        spot = np.array([[*rest.get("spot", settings["spot"]), 0.5], [*settings.get("scatter", (0.02, 0.02)), 0]])
    height = np.array([settings.get("height", 0.45), settings.get("height_spread", HEIGHT_SPREAD)])
    contacts = []
    for name in names:
        flip = FLIP if name.endswith("_r") else 1
        sided = f"{target}{name[-2:]}" if own and target not in regions.NAMES else target
        normal = unit(np.array(rest.get("normal", (0, 0, 1)), float)) * flip
        flat = regions.flat_side(name)
        side = np.array(rest["side"], float) * flip if "side" in rest else flat
        point = np.array(rest.get("at", (0, 0, 0)), float) * flip
        contact = Contact(name, sided, own, normal, -FORWARD if side is None else side, point, spot, height)
        if anchors and "piece_spot" in settings:
            contact = replace(contact, piece=settings["on_piece"], piece_spot=np.array([*settings["piece_spot"], 1]))
        contacts.append(contact)
    return contacts
