"""Acclaim skeletons, which give an AMC motion its bones."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats, unit
from ..errors import PiGraphError
from .text import MAX_NESTING, read_text
from .track_file import check_size, numbers

SUFFIX = ".asf"
ROOT = "root"
CHANNELS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")
MAX_BYTES = 1 << 22  # several times what the most bones allowed would take
_SECTION = re.compile(r"^[^\S\n]*:(\w+)", re.MULTILINE)
Fields = dict[str, list[str]]  # the words after each line's keyword


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: int
    vector: Floats  # (3,): from its start to its end, at rest. The root's is where it rests
    axes: Floats  # (3, 3): those that its channels turn about
    channels: tuple[str, ...]  # in the order of a motion's values, which is the order that they are applied in


@dataclass(frozen=True, eq=False)
class Acclaim:
    path: Path
    bones: tuple[Bone, ...]  # parents come first
    radians: bool


def skeleton_of(motion: Path) -> Path:
    """The ASF beside an AMC: of the same stem, of the longest stem that starts it (the subject), or the only one."""
    found = sorted(p for p in motion.parent.iterdir() if p.suffix.lower() == SUFFIX and not p.name.startswith("."))
    stem = motion.stem.lower()
    fitting = [path for path in found if re.match(rf"{re.escape(path.stem.lower())}($|[\W_])", stem)]
    if fitting or len(found) == 1:
        return max(fitting or found, key=lambda path: len(path.stem))
    names = " or ".join(dict.fromkeys(f"{each}{SUFFIX}" for each in (motion.stem.partition("_")[0], motion.stem)))
    doubt = f" It could be any of {', '.join(path.name for path in found[:6])}." if found else ""
    raise PiGraphError(f"{motion}: needs its skeleton beside it, as {names}.{doubt}")


def read_asf(path: Path) -> Acclaim:
    """In the file's own unit of length."""
    text = read_text(path, MAX_BYTES)
    parts = _SECTION.split(re.sub(r"#.*", "", text))
    sections = dict(zip(map(str.lower, parts[1::2]), parts[2::2], strict=True))
    blocks = re.split(r"(?im)^[^\S\n]*begin[^\S\n]*$", sections.get("bonedata", ""))[1:]
    check_size(path, joints=len(blocks) + 1)
    if missing := [name for name in ("bonedata", "hierarchy") if name not in sections]:
        raise PiGraphError(f"{path}: is not a whole ASF skeleton: it has no :{missing[0]} section.")
    radians = "".join(_fields(sections.get("units", "")).get("angle", [])).lower().startswith("rad")
    described = {" ".join(fields.get("name", ())).lower(): fields for fields in map(_fields, blocks)}
    if len(described) < len(blocks) or "" in described:
        raise PiGraphError(f"{path}: each of its bones must have a name of its own.")
    bones = [_root(path, _fields(sections.get(ROOT, "")), radians)]
    for name, parent in _hierarchy(path, sections["hierarchy"], list(described)):
        bones.append(_bone(path, described[name], parent, radians))
    return Acclaim(path, tuple(bones), radians)


def turned(axes: str, angles: Floats) -> Floats:
    """(..., 3, 3) from radians (..., len(axes)), about the fixed axes `x`, `y` and `z` in the order given."""
    turn = np.tile(np.eye(3), (*angles.shape[:-1], 1, 1))
    for axis, angle in zip(axes, np.moveaxis(angles, -1, 0), strict=True):
        a, b = (("xyz".index(axis) + step) % 3 for step in (1, 2))
        cos, sin, first, second = np.cos(angle)[..., None], np.sin(angle)[..., None], turn[..., a, :], turn[..., b, :]
        turn[..., a, :], turn[..., b, :] = cos * first - sin * second, sin * first + cos * second
    return turn


def _fields(block: str) -> Fields:
    return {words[0].lower(): words[1:] for words in map(str.split, block.split("\n")) if words}


def _root(path: Path, fields: Fields, radians: bool) -> Bone:
    place = _values(path, ROOT, "position", fields.get("position", ["0"] * 3), 3)
    axes = _axes(path, ROOT, [*fields.get("orientation", ["0"] * 3), *fields.get("axis", [])], radians)
    return Bone(ROOT, -1, place, axes, _channels(path, ROOT, fields.get("order", list(CHANNELS[:6]))))


def _bone(path: Path, fields: Fields, parent: int, radians: bool) -> Bone:
    name = " ".join(fields["name"])
    direction = _values(path, name, "direction", fields.get("direction", []), 3)
    length = _values(path, name, "length", fields.get("length", []), 1)
    axes = _axes(path, name, fields.get("axis", ["0"] * 3), radians)
    return Bone(name, parent, unit(direction) * length, axes, _channels(path, name, fields.get("dof", [])))


def _values(path: Path, bone: str, what: str, words: list[str], count: int) -> Floats:
    if len(words) != count:
        raise PiGraphError(f"{path}: the {what} of {bone} must be {'a number' if count == 1 else 'three numbers'}.")
    return np.array(numbers(path, words, f"the {what} of {bone}"))


def _axes(path: Path, bone: str, words: list[str], radians: bool) -> Floats:
    """From the angles about X, Y and Z, and the order that they are applied in."""
    angles, order = _values(path, bone, "axis", words[:3], 3), "".join(words[3:]).lower() or "xyz"
    if sorted(order) != list("xyz"):
        raise PiGraphError(f"{path}: the axis of {bone} must end in an order such as XYZ.")
    return turned(order, (angles if radians else np.radians(angles))[["xyz".index(axis) for axis in order]])


def _channels(path: Path, bone: str, words: list[str]) -> tuple[str, ...]:
    channels = tuple(map(str.lower, words))
    if not set(channels) <= set(CHANNELS) or len(set(channels)) < len(channels):
        raise PiGraphError(f"{path}: the channels of {bone} must be among {', '.join(CHANNELS)}, each once.")
    return channels


def _hierarchy(path: Path, text: str, names: list[str]) -> list[tuple[str, int]]:
    """Each bone below the root, after its parent, with that parent's place in such a list that the root starts."""
    children: Fields = {}
    for parent, *own in (words for words in map(str.split, text.lower().split("\n")) if len(words) > 1):
        children.setdefault(parent, []).extend(own)
    left, found = set(names), [(ROOT, -1, 1)]
    for index, (parent, _, depth) in enumerate(found):
        if depth > MAX_NESTING:
            raise PiGraphError(f"{path}: its bones are nested more than {MAX_NESTING} deep.")
        for child in children.get(parent, ()):
            if child not in left:
                fault = "more than once" if child in (ROOT, *names) else "but its bonedata does not"
                raise PiGraphError(f"{path}: its hierarchy has {child[:60]} {fault}.")
            left.remove(child)
            found.append((child, index, depth + 1))
    if left:
        raise PiGraphError(f"{path}: its hierarchy does not join {min(left)[:60]} to the root.")
    return [(name, parent) for name, parent, _ in found[1:]]
