"""OBJ models with their MTL materials, from a folder or an archive."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ...arrays import Floats, Ints
from ...errors import PiGraphError
from ...geometry.mesh import Look, Mesh
from ...geometry.room import Part
from ...io.surfaces import check_count, unit_colours
from ...io.text import decoded
from ..palette import linear
from .looks import Mapped, Painted, coloured
from .polygons import cut

Fetch: TypeAlias = Callable[[str], bytes]  # the file that a model names, by its path from the model; empty if none

GREY = 0.6  # of faces whose material is not described
_MAP_OPTIONS = re.compile(r"^(-\w+(\s+(on|off|[-+.\d]+(?=\s)))+\s+)+")


def read_wavefront(path: Path, text: str, fetch: Fetch, srgb: bool = False) -> Part:
    """The model in the file's own axes and units. `srgb` says that its colours are as shown, and not linear."""
    check_count(path, max(text.count("\nv "), text.count("\nf ")), "points or faces")
    rows: dict[str, list[str]] = {"v": [], "vt": [], "mtllib": []}
    polygons, states, slots, slot = [], [], {"": 0}, 0
    for line in text.replace("\\\n", " ").split("\n"):
        if len(words := line.split(None, 1)) < 2:
            continue
        key, rest = words
        if key == "f":
            polygons.append(rest.partition("#")[0].split())
            states.append((len(rows["v"]), len(rows["vt"]), slot))
        elif key in rows:
            rows[key].append(rest)
        elif key == "usemtl":
            slot = slots.setdefault(rest.strip(), len(slots))
    lengths = np.array([len(polygon) for polygon in polygons], np.intp)
    if not (lengths > 2).any():
        raise PiGraphError(f"{path}: has only points, and a model needs faces." if rows["v"] else f"{path}: is empty.")
    try:
        points, places = _numbers(rows["v"], 3), _numbers(rows["vt"], 2)
        state = np.repeat(states, lengths, axis=0)
        stated = _corners([corner for polygon in polygons for corner in polygon])
        corners = np.where(stated < 0, state[:, :2] + stated, stated - 1)
    except (ValueError, OverflowError) as error:
        raise PiGraphError(f"{path}: is a damaged OBJ file ({str(error)[:80]}).") from error
    if corners[:, 0].min() < 0 or corners[:, 0].max() >= len(points):
        raise PiGraphError(f"{path}: a face uses a vertex that is not among its {len(points):,}.")
    faces = cut(path, np.nan_to_num(points[corners[:, 0], :3], posinf=0, neginf=0), lengths)
    mesh = Mesh(points[:, :3], corners[faces, 0])
    described = dict(pair for line in rows["mtllib"] for pair in _materials(line.strip(), fetch, srgb))
    look: Look | None = None
    if points.shape[1] >= 6:
        look = coloured(path.stem, unit_colours(points[:, 3:6])[mesh.faces].mean(axis=1))
    elif described.keys() & slots:
        materials = tuple(described.get(name, Painted(name or path.stem, (GREY, GREY, GREY))) for name in slots)
        uvs = np.vstack([places[:, :2], np.zeros(2)])[np.clip(corners[faces, 1], -1, len(places))]
        look = Mapped(materials, state[faces[:, 0], 2], uvs=uvs)
    return Part(path.stem, mesh, look=look)


def _numbers(lines: list[str], least: int) -> Floats:
    """The columns that all the lines have."""
    with suppress(ValueError):
        if lines and (table := np.loadtxt(lines, ndmin=2)).shape[0] == len(lines) and table.shape[1] >= least:
            return table
    rows = [line.partition("#")[0].replace(",", ".").split() for line in lines]
    width = min(map(len, rows), default=least)
    if width < least == 3:
        raise ValueError("a vertex has fewer than three numbers")
    numbers = np.array([float(word) for row in rows for word in row[:width]]).reshape(-1, max(width, 1))
    return np.pad(numbers, ((0, 0), (0, max(least - width, 0))))


def _corners(words: list[str]) -> Ints:
    """(N, 2): the stated vertex and texture vertex of each corner; 0 for none."""
    with suppress(ValueError):  # nearly every file writes all its corners alike
        table = np.loadtxt("\n".join(words).replace("//", "/0/").split("\n"), int, delimiter="/", ndmin=2)
        return np.pad(table, ((0, 0), (0, 1)))[:, :2]
    parts = [word.partition("/") for word in words]
    return np.array([[int(part[0]) for part in parts], [int(part[2].partition("/")[0] or 0) for part in parts]], int).T


def _materials(line: str, fetch: Fetch, srgb: bool) -> Iterator[tuple[str, Painted]]:
    """A line may name one file with spaces in its name, or several files."""
    for file in [line] if fetch(line) else dict.fromkeys(line.split()):
        folder = posixpath.dirname(file.replace("\\", "/"))
        for block in re.split(r"(?m)^[ \t]*newmtl[ \t]+", decoded(fetch(file)))[1:]:
            name, *lines = (line.strip() for line in block.split("\n"))
            said = {words[0].lower(): words[1] for line in lines if len(words := line.split(None, 1)) == 2}
            image = _MAP_OPTIONS.sub("", said.get("map_kd", "")).strip('"')
            yield name, _material(name, said, fetch(posixpath.join(folder, image)) if image else b"", srgb)


def _material(name: str, said: dict[str, str], picture: bytes, srgb: bool) -> Painted:
    def numbers(key: str, default: float, most: float = 1.0) -> Floats:
        with suppress(ValueError):
            values = np.array(said.get(key, "").replace(",", ".").split()[:3], float)
            if len(values) and np.isfinite(values).all():
                return np.resize(np.clip(values, 0, most), 3)
        return np.full(3, default)

    colour = np.ones(3) if picture else numbers("kd", GREY)
    red, green, blue = linear(colour) if srgb else colour.tolist()
    roughness = numbers("pr", 1 - np.sqrt(numbers("ns", 160, 1000)[0] / 1000))[0]  # as Blender's importer has it
    opacity = numbers("d", 1 - numbers("tr", 0)[0])[0] or 1.0  # some programs mean 0 for opaque
    return Painted(name, (red, green, blue), float(roughness), float(numbers("pm", 0)[0]), "plain", picture, opacity)
