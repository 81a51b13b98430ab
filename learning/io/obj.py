"""OBJ scans. trimesh is not used: it renumbers vertices by material and texture, and labels count on their order."""

from __future__ import annotations

from array import array
from pathlib import Path

import numpy as np

from ..errors import PiGraphError
from .surfaces import Surface, check_lines, triangles, unit_colours
from .text import read_text


def check_obj(path: Path) -> None:
    """Refuses a file past the limits without holding it."""
    check_lines(path, rb"\n[ \t]{0,9}v[ \t]", "points")
    check_lines(path, rb"\n[ \t]{0,9}f[ \t]", "faces")


def read_obj(path: Path) -> Surface:
    check_obj(path)
    text = read_text(path).replace("\\\n", " ").replace(",", ".")
    points, colours, corners, lengths = array("d"), array("d"), array("q"), array("q")
    for line in text.split("\n"):
        try:
            match line.partition("#")[0].split():
                case ["v", *numbers]:
                    x, y, z, *colour = map(float, numbers)
                    points.extend((x, y, z))
                    colours.extend(colour[:3] if len(colour) >= 3 else ())
                case ["f", *words]:
                    stated = [int(word.partition("/")[0]) for word in words]
                    corners.extend(index - 1 if index >= 0 else len(points) // 3 + index for index in stated)
                    lengths.append(len(stated))
        except (ValueError, OverflowError) as error:
            raise PiGraphError(f"{path}: cannot understand the line {line.strip()[:80]!r}.") from error
    return Surface(
        np.array(points).reshape(-1, 3),
        triangles(path, np.array(corners, np.intp), np.array(lengths, np.intp)),
        unit_colours(np.array(colours).reshape(-1, 3)) if len(colours) == len(points) else None,
    )
