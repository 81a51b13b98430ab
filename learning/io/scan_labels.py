"""The label files beside a scan: PiGraphs' `segs.json`, or ScanNet's with its `aggregation.json`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints
from ..errors import PiGraphError
from ..geometry.room import Labels
from ..geometry.scan import noun_of, plain_label
from .text import read_json

_NO_LABEL = ("", "none", "unknown", "unlabeled", "unlabelled", "unannotated")


class Annotation(NamedTuple):
    path: Path
    vertex_count: int
    labels: Labels | None  # None if the file cuts the scan but names nothing
    piece_objects: tuple[int, ...]


def label_files(folder: Path, stem: str) -> list[Path]:
    """The segment files for a mesh of that stem. ScanNet puts the segmenter's threshold in their names."""
    return _named(folder, re.escape(stem.removesuffix(".labels")) + r"(\.\d+\.\d+)?\.segs\.json")


def read_annotation(path: Path) -> Annotation:
    content = read_json(path)
    segments = _whole_numbers(path, content, "segIndices")
    source = path
    if not content.get("segGroups") and (aggregation := _aggregation(path)):
        source, content = aggregation, read_json(aggregation)
    groups = [group for group in _groups(source, content) if noun_of(group["label"]) not in _NO_LABEL]
    ids, vertex_ids = np.unique(segments, return_inverse=True)
    id_pieces = np.full(len(ids), -1)
    # Where groups overlap the first keeps the segment: ScanNet has files that list every object twice.
    for piece, group in reversed(list(enumerate(groups))):
        id_pieces[np.isin(ids, _whole_numbers(source, group, "segments"))] = piece
    used = np.unique(id_pieces[id_pieces >= 0])
    if not len(used):
        return Annotation(path, len(segments), None, ())
    pieces = np.where(id_pieces < 0, -1, np.searchsorted(used, id_pieces))[vertex_ids]
    labels = Labels(tuple(plain_label(groups[piece]["label"]) for piece in used), pieces)
    return Annotation(path, len(segments), labels, _objects([groups[piece] for piece in used]))


def _named(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.iterdir() if re.fullmatch(pattern, path.name, re.IGNORECASE))


def _aggregation(segs: Path) -> Path | None:
    stem = re.sub(r"(?i)(\.\d+\.\d+)?\.segs\.json$", "", segs.name)
    for name in (stem, re.sub(r"(?i)_vh_clean(_2)?$", "", stem)):
        if found := _named(segs.parent, re.escape(name) + r"\.aggregation\.json"):
            return found[0]
    return None


def _groups(path: Path, content: object) -> list[dict[str, Any]]:
    groups = (content.get("segGroups") or []) if isinstance(content, dict) else None
    if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
        raise PiGraphError(f"{path}: `segGroups` is not a list of groups.")
    if not all(isinstance(group.get("label"), str | None) for group in groups):
        raise PiGraphError(f"{path}: a group's `label` is not text.")
    return [group for group in groups if group.get("label")]


def _whole_numbers(path: Path, holder: object, key: str) -> Ints:
    values = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(values, list):
        raise PiGraphError(f"{path}: has no list called `{key}`.")
    try:
        numbers = np.array(values, float)
        if numbers.ndim != 1 or not (np.abs(numbers) < 2**53).all() or (numbers % 1).any():
            raise ValueError(key)
    except (ValueError, TypeError, OverflowError) as error:
        raise PiGraphError(f"{path}: `{key}` holds something other than whole numbers.") from error
    return numbers.astype(np.int64)


def _objects(groups: list[dict[str, Any]]) -> tuple[int, ...]:
    """Each group's object id. A group that has none is an object of its own."""
    stated = [re.fullmatch(r"(\d{1,18})(\.0)?", str(group.get("objectId"))) for group in groups]
    free = max((int(found[1]) for found in stated if found), default=-1) + 1
    return tuple(int(found[1]) if found else free + index for index, found in enumerate(stated))
