"""Biovision hierarchies."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..body.track import Rig, Space, Track
from ..errors import PiGraphError
from .text import MAX_NESTING, read_text
from .track_file import HEADER_BYTES, MAX_COORDINATE, TrackFile, check_rate, check_size, numbers

FORMAT = "BVH"
END_SITE = " (end site)"
START = re.compile(r"^[ \t]*HIERARCHY\s+ROOT\b", re.IGNORECASE | re.MULTILINE)
_MOTION = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d{1,100})\s+Frame\s*Time\s*:\s*(\S+)", re.IGNORECASE)
_CHANNELS = tuple(f"{axis}{kind}" for kind in ("position", "rotation") for axis in "xyz")
_JOINT = re.compile(r"^[ \t]*(?:ROOT|JOINT)\s", re.IGNORECASE | re.MULTILINE)


@dataclass
class _Node:
    name: str
    parent: int
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: list[int] = field(default_factory=list)  # into _CHANNELS


def read_bvh(path: Path) -> TrackFile:
    """One track for each ROOT, in the file's units and axes. End sites are joints called `PARENT (end site)`."""
    claim = _MOTION.search(head := read_text(path, HEADER_BYTES))
    check_size(path, int(claim[1]) if claim else 0, len(_JOINT.findall(head, 0, claim.start() if claim else len(head))))
    text = read_text(path)
    motion = _MOTION.search(text)
    if motion is None:
        raise PiGraphError(f"{path}: has no MOTION section that starts with `Frames:` and `Frame Time:`.")
    nodes, frames = _hierarchy(path, text[: motion.start()]), int(motion[1])
    check_size(path, frames)
    step = numbers(path, [motion[2]], "Frame Time")[0]
    if step <= 0:
        raise PiGraphError(f"{path}: its Frame Time is {motion[2]}, and must be more than zero.")
    fps = _rate(step)
    check_rate(path, fps)
    values = _values(path, text[motion.end() :], frames, sum(len(node.channels) for node in nodes))
    positions, rig = _posed(nodes, values)
    roots = [index for index, node in enumerate(nodes) if node.parent < 0]
    times, tracks = np.arange(frames) / fps, []
    for first, last in zip(roots, [*roots[1:], len(nodes)], strict=True):
        names = tuple(node.name for node in nodes[first:last])
        parents = tuple(max(parent - first, -1) for parent in rig.parents[first:last])
        own = Rig(parents, rig.rest[first:last], rig.turns[:, first:last])
        tracks.append(Track(str(path), names, times, positions[:, first:last], fps, times[-1], Space.STAGE, rig=own))
    return TrackFile(FORMAT, frames, fps, tuple(tracks))


def _rate(step: float) -> float:
    """Frame times are written with few digits: 0.008333 means 120 a second, and 0.008342 does not."""
    rate = min(1 / step, MAX_COORDINATE)
    return float(round(rate)) if abs(round(rate) - rate) < 2e-4 * rate else rate


def _hierarchy(path: Path, text: str) -> list[_Node]:
    nodes: list[_Node] = []
    inside: list[int] = []
    count = 0
    for line in text.replace("{", "\n{\n").replace("}", "\n}\n").split("\n"):
        keyword, *words = line.split() or [""]
        keyword = keyword.upper()
        if keyword in ("ROOT", "JOINT", "END"):
            if (keyword == "ROOT") == bool(inside):
                raise PiGraphError(f"{path}: the braces round {line.strip()[:60]!r} do not match.")
            name = nodes[inside[-1]].name + END_SITE if keyword == "END" else " ".join(words)
            nodes.append(_Node(name, inside[-1] if inside else -1))
            count += keyword != "END"
            check_size(path, joints=max(count, len(nodes) // 2))
        elif keyword == "{" and nodes:
            inside.append(len(nodes) - 1)
            if len(inside) > MAX_NESTING:
                raise PiGraphError(f"{path}: its joints are nested more than {MAX_NESTING} deep.")
        elif keyword == "}" and inside:
            inside.pop()
        elif keyword in ("OFFSET", "CHANNELS") and inside:
            _describe(path, nodes[inside[-1]], [keyword, *words])
        elif keyword and nodes and not keyword.startswith(("#", "//")):
            raise PiGraphError(f"{path}: {line.strip()[:60]!r} does not belong in a hierarchy.")
    if inside or not nodes:
        raise PiGraphError(f"{path}: its hierarchy {'lacks a closing brace' if nodes else 'has no ROOT'}.")
    return nodes


def _describe(path: Path, node: _Node, words: list[str]) -> None:
    """Take an OFFSET or a CHANNELS statement, and any that follows it on the line."""
    end = next((at for at, word in enumerate(words) if at and word.upper() in ("OFFSET", "CHANNELS")), len(words))
    if words[0].upper() == "OFFSET":
        if end != 4:
            raise PiGraphError(f"{path}: the OFFSET of {node.name} must be three numbers.")
        node.offset = numbers(path, words[1:4], f"the OFFSET of {node.name}")
    else:
        names = [word.lower() for word in words[2:end]]
        if words[1:2] != [str(len(names))] or not set(names) <= set(_CHANNELS):
            raise PiGraphError(
                f"{path}: the CHANNELS of {node.name} must be a count, then as many positions and rotations."
            )
        node.channels = [_CHANNELS.index(name) for name in names]
    if end < len(words) <= 12:
        _describe(path, node, words[end:])


def _values(path: Path, text: str, frames: int, width: int) -> Floats:
    """(frames, width). Rows past the declared count are left out."""
    lines = [line for line in text.replace(",", ".").split("\n") if line and not line.isspace()]
    if not frames or not width:
        raise PiGraphError(f"{path}: has no {'channels' if frames else 'frames'}.")
    if len(lines) < frames or (len(lines) == frames and len(lines[-1].split()) < width == len(lines[0].split())):
        whole = len(lines) - (bool(lines) and len(lines[-1].split()) < width)
        raise PiGraphError(
            f"{path}: has {whole} of the {frames} frames that it declares; {frames - whole} are missing."
        )
    try:
        values = np.loadtxt(lines[:frames], ndmin=2, comments=None)
        if values.shape == (frames, width) and (np.abs(values) < MAX_COORDINATE).all():
            return values
    except ValueError:
        pass  # read again below, to name the frame
    rows = []
    for frame, line in enumerate(lines[:frames], 1):
        if len(words := line.split()) != width:
            raise PiGraphError(f"{path}: frame {frame} has {len(words)} values for {width} channels.")
        rows.append([numbers(path, [word], f"frame {frame}")[0] for word in words])
    return np.array(rows)


def _posed(nodes: list[_Node], values: Floats) -> tuple[Floats, Rig]:
    """Forward kinematics. Frames are the last axis while working, so that every operation is on whole rows."""
    frames, columns = len(values), iter(np.ascontiguousarray(values.T))
    positions, turns = np.zeros((len(nodes) + 1, 3, frames)), np.empty((len(nodes) + 1, 3, 3, frames))
    turns[-1], rest = np.eye(3)[..., None], np.zeros((len(nodes) + 1, 3))  # the last is the world: a root's parent
    for index, node in enumerate(nodes):
        offset, turn = np.repeat(np.array(node.offset)[:, None], frames, axis=1), turns[index]
        turn[:] = turns[node.parent]
        for channel in node.channels:
            if channel < 3:
                offset[channel] = next(columns)  # in place of the offset, not on top of it
                continue
            angle, a, b = np.radians(next(columns)), (channel + 1) % 3, (channel + 2) % 3
            cos, sin = np.cos(angle), np.sin(angle)
            turn[:, a], turn[:, b] = cos * turn[:, a] + sin * turn[:, b], cos * turn[:, b] - sin * turn[:, a]
        positions[index] = positions[node.parent] + np.einsum("abt,bt->at", turns[node.parent], offset)
        rest[index] = rest[node.parent] + offset[:, frames // 2]
    rig = Rig(tuple(node.parent for node in nodes), rest[:-1], turns[:-1].transpose(3, 0, 1, 2))
    return positions[:-1].transpose(2, 0, 1), rig
