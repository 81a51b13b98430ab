"""The `.skeleton` files of the NTU RGB+D data set."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ..body.track import DEFAULT_FPS, Space
from ..errors import PiGraphError
from .kinect import JOINTS, TRACKED
from .text import read_text
from .track_file import Sightings, TrackFile, by_body, check_size

FORMAT = "NTU skeleton"
START = re.compile(r"\s*\d+[ \t]*\n\s*(\d+[ \t]*\n\s*)+\d+([ \t]+\S+){9}[ \t]*\n")
_CLAIM, START_BYTES = re.compile(r"\s*([0-9]{1,100})\s"), 4096
BODY_FIELDS, JOINT_FIELDS = 10, 12

Lines = Iterator[tuple[int, str]]


def read_ntu(path: Path) -> TrackFile:
    if claim := _CLAIM.match(read_text(path, START_BYTES)):
        check_size(path, int(claim[1]))
    lines = ((count, line) for count, line in enumerate(read_text(path).split("\n"), 1) if line.strip())
    frames = _count(path, lines, "the number of frames")
    check_size(path, frames)
    shown, bodies, rows = [], [], []
    for frame in range(frames):
        where = f"frame {frame + 1} of the {frames} that it declares"
        for _ in range(_count(path, lines, where)):
            bodies.append(_fields(path, lines, 1, BODY_FIELDS, where)[0][0])
            if (count := _count(path, lines, where)) != len(JOINTS):
                check_size(path, joints=count)
                raise PiGraphError(f"{path}: frame {frame + 1} has a body of {count} joints, not {len(JOINTS)}.")
            try:
                rows.append(
                    np.array([(*row[:3], row[-1]) for row in _fields(path, lines, count, JOINT_FIELDS, where)], float)
                )
            except ValueError as error:
                raise PiGraphError(f"{path}: frame {frame + 1}: {error}.") from error
            shown.append(frame)
    values = np.array(rows).reshape(-1, len(JOINTS), 4)
    seen = Sightings(JOINTS, np.array(shown) / DEFAULT_FPS, values[..., :3], bodies, values[..., 3] / TRACKED)
    return by_body(path, FORMAT, seen, Space.SENSOR, np.arange(frames) / DEFAULT_FPS)


def _fields(path: Path, lines: Lines, count: int, width: int, where: str) -> list[list[str]]:
    rows = []
    for number, line in islice(lines, count):
        rows.append(line.replace(",", ".").split())
        if len(rows[-1]) != width:
            raise PiGraphError(f"{path}: line {number} has {len(rows[-1])} values, and should have {width}.")
    if len(rows) < count:
        raise PiGraphError(f"{path}: ends before {where}.")
    return rows


def _count(path: Path, lines: Lines, where: str) -> int:
    word = _fields(path, lines, 1, 1, where)[0][0]
    if not (word.isascii() and word.isdigit()):
        raise PiGraphError(f"{path}: has {word[:40]!r} in place of a count, at {where}.")
    return int(word[:100])
