"""The Kinect v2 skeleton, and the headerless table that Microsoft's KinectReader writes of it."""

from __future__ import annotations

from pathlib import Path

from ..body.track import Space
from ..errors import PiGraphError
from .table import find_table
from .text import read_text
from .track_file import Sightings, TrackFile, by_body, check_rows, check_size

FORMAT = "Kinect CSV"
TICK = 1e-7  # seconds
JOINTS = (
    *("SpineBase", "SpineMid", "Neck", "Head"),
    *(f"{joint}{side}" for side in ("Left", "Right") for joint in ("Shoulder", "Elbow", "Wrist", "Hand")),
    *(f"{joint}{side}" for side in ("Left", "Right") for joint in ("Hip", "Knee", "Ankle", "Foot")),
    *("SpineShoulder", "HandTipLeft", "ThumbLeft", "HandTipRight", "ThumbRight"),
)
TRACKED = 2  # the state of a joint that was seen; 1 is inferred and 0 lost
COLUMNS = 1 + 4 * len(JOINTS)


def is_row(cells: list[str]) -> bool:
    """Most of the states must be right, not all: a damaged first row is to be refused, not skipped as a title."""
    states = sum(cell.partition(".")[0].partition(",")[0] in ("0", "1", "2") for cell in cells[4:COLUMNS:4])
    return len(cells) >= COLUMNS and not any(cells[COLUMNS:]) and states > len(JOINTS) / 2


def read_kinect_csv(path: Path) -> TrackFile:
    check_rows(path)
    table = find_table(path, read_text(path), is_row, header=False)
    if table is None:
        raise PiGraphError(f"{path}: has no row of {COLUMNS} numbers: a time, then x, y, z and state for each joint.")
    check_size(path, len(table.lines))
    values = table.numbers(range(COLUMNS))
    joints = values[:, 1:].reshape(len(values), -1, 4)
    seen = Sightings(JOINTS, values[:, 0] * TICK, joints[..., :3], confidence=joints[..., 3] / TRACKED)
    return by_body(path, FORMAT, seen, Space.SENSOR)
