"""The lists of a whole batch: COCO's two files, and an index with a line for each sample."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from ..arrays import Bools
from ..errors import PiGraphError
from ..geometry.room import PERSON
from ..io.text import read_json
from .folder import RECORD, Folder
from .job import VERSION
from .keypoints import COCO

UNKNOWN = "unknown"
INDEXED = ("id", "sentence", "room", "library", "body", "seed", "quality")
_ENDS = "16-14 14-12 17-15 15-13 12-13 6-12 7-13 6-7 6-8 7-9 8-10 9-11 2-3 1-2 1-3 2-4 3-5 4-6 5-7"
SKELETON = [list(map(int, pair.split("-"))) for pair in _ENDS.split()]  # COCO's, counted from one


def described(mask: Bools) -> dict[str, Any]:
    """The area, box and run lengths of a mask (H, W), as COCO has them."""
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() or [0, -1] for axis in (1, 0))
    box = [columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]]
    changes = np.flatnonzero(np.diff(mask.ravel("F"), prepend=False))
    runs = np.diff(np.r_[0, changes, mask.size])
    runs[3:] = runs[3:] - runs[1:-2]
    counts = "".join(map(_letters, runs.tolist()))
    return {"area": int(mask.sum()), "bbox": box, "segmentation": {"size": list(mask.shape), "counts": counts}}


def _letters(number: int) -> str:
    """Five bits to a letter, the lowest first, in two's complement. A sixth says that another follows."""
    length = (number if number >= 0 else ~number).bit_length() // 5 + 1
    return "".join(chr(48 + (number >> 5 * n & 31) + 32 * (n < length - 1)) for n in range(length))


def write_lists(folder: Folder, index: TextIO, keypoints: TextIO, instances: TextIO) -> int:
    """Of all the samples that are there, which are counted. Only their names are held in memory."""
    paths, nouns, both = list(folder.samples()), set[str](), (keypoints, instances)
    for file in both:
        file.write('{"info": {"description": "Synthetic, by PiGraph"}, "licenses": [], "images": [')
    for number, path, record in _records(paths):
        place, camera = path.relative_to(folder.root).as_posix(), record["camera"]
        line = {"image_id": number, "folder": place} | {name: record[name] for name in INDEXED}
        index.write(json.dumps(line) + "\n")
        image = {"id": number, "file_name": f"{place}/image.png", "width": camera["width"], "height": camera["height"]}
        for file in both:
            file.write("," * (number > 1) + "\n" + json.dumps(image | {"quality": record["quality"]}))
        nouns.update(each["category"] or UNKNOWN for each in record["objects"] if each["area"])
    categories = {noun: number for number, noun in enumerate([PERSON, *sorted(nouns - {PERSON})], 1)}
    person = {"id": 1, "name": PERSON, "supercategory": PERSON, "keypoints": COCO, "skeleton": SKELETON}
    every = [{"id": number, "name": noun, "supercategory": noun} for noun, number in categories.items()]
    for file, listed in zip(both, ([person], every), strict=True):
        file.write(f'\n], "categories": {json.dumps(listed)}, "annotations": [')
    numbers = {file: count(1) for file in both}

    def annotate(file: TextIO, annotation: dict[str, Any]) -> None:
        number = next(numbers[file])
        file.write("," * (number > 1) + "\n" + json.dumps({"id": number, **annotation}))

    for number, _, record in _records(paths):
        points = {each["object"]: each["keypoints"] for each in record["people"]}
        for shown in (each for each in record["objects"] if each["area"]):
            annotation = {"image_id": number, "category_id": categories[shown["category"] or UNKNOWN], "iscrowd": 0}
            annotation |= {name: shown[name] for name in ("area", "bbox", "segmentation")}
            annotate(instances, annotation)
            if shown["category"] == PERSON:
                own = points.get(shown["id"], [0] * 3 * len(COCO))
                annotate(keypoints, annotation | {"keypoints": own, "num_keypoints": sum(v > 0 for v in own[2::3])})
    for file in both:
        file.write("\n]}\n")
    return len(paths)


def _records(paths: list[Path]) -> Iterator[tuple[int, Path, dict[str, Any]]]:
    for number, path in enumerate(paths, 1):
        try:
            record = read_json(path / RECORD)
        except PiGraphError as error:
            raise PiGraphError(f"{error} Delete that sample's folder, and run the job again.") from error
        if record["version"] > VERSION:
            raise PiGraphError(f"{path / RECORD}: was written by a newer PiGraph.")
        yield number, path, record
