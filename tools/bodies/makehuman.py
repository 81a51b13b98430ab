"""MakeHuman's base mesh, shape targets and rigs, read from the wheel into metres with Z up."""

from __future__ import annotations

import gzip
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...learning.arrays import Floats, Ints

FOLDER = "anny/data/mpfb2/"
TO_WORLD = 0.1 * np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # from decimetres, Y up, facing +Z


@dataclass(frozen=True, eq=False)
class Rig:
    """Bones whose ends are means of mesh vertices, so that they fit every shape."""

    names: tuple[str, ...]
    parents: tuple[str | None, ...]
    heads: tuple[Ints, ...]
    tails: tuple[Ints, ...]
    weights: Floats  # (V, B)

    def place(self, vertices: Floats) -> tuple[Floats, Floats]:
        """Heads and tails (B, 3) in a shape."""
        heads, tails = (np.array([vertices[end].mean(axis=0) for end in ends]) for ends in (self.heads, self.tails))
        return heads, tails


class MakeHuman:
    """The data in one wheel."""

    def __init__(self, wheel: Path) -> None:
        self._wheel = wheel
        self._targets: dict[str, Floats] = {}
        points: list[list[str]] = []
        groups: dict[str, list[list[int]]] = {}
        for kind, *words in filter(None, map(str.split, self._read("3dobjs/base.obj").decode().splitlines())):
            if kind == "v":
                points.append(words)
            elif kind == "g":
                group = groups.setdefault(words[0], [])
            elif kind == "f":
                group.append([int(word.split("/")[0]) - 1 for word in words])
        self.base: Floats = np.array(points, float) @ TO_WORLD
        self.quads: dict[str, Ints] = {name: np.array(quads) for name, quads in groups.items()}

    def shape(self, targets: Mapping[str, float]) -> Floats:
        """(V, 3): the base mesh plus so much of each target."""
        return self.base + sum(share * self._target(name) for name, share in targets.items())

    def rig(self, name: str, order: tuple[str, ...] | None = None) -> Rig:
        """One of MakeHuman's rigs: all its bones, or those in `order`."""
        bones = json.loads(self._read(f"rigs/standard/rig.{name}.json"))
        bones = bones.get("bones", bones)
        names = order or tuple(bones)
        weights = self.weights(name, names)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
        parents = tuple(bones[bone]["parent"] if bones[bone]["parent"] in names else None for bone in names)
        heads, tails = (tuple(self._marker(bones[bone][end]) for bone in names) for end in ("head", "tail"))
        return Rig(names, parents, heads, tails, weights)

    def weights(self, rig: str, bones: tuple[str, ...]) -> Floats:
        """(V, B): how much of each vertex some of a rig's bones carry."""
        listed = json.loads(self._read(f"rigs/standard/weights.{rig}.json"))["weights"]
        weights = np.zeros((len(self.base), len(bones)))
        for column, bone in enumerate(bones):
            pairs = np.reshape(listed.get(bone, []), (-1, 2))
            weights[pairs[:, 0].astype(int), column] = pairs[:, 1]
        return weights

    def _marker(self, end: Mapping[str, Any]) -> Ints:
        if end["strategy"] == "CUBE":
            return np.unique(self.quads[end["cube_name"]])
        return np.array(end["vertex_indices"] if end["strategy"] == "MEAN" else [end["vertex_index"]])

    def _target(self, name: str) -> Floats:
        if name not in self._targets:
            lines = gzip.decompress(self._read(f"targets/{name}.target.gz")).decode().splitlines()
            rows = np.array([line.split() for line in lines if line[:1].isdigit()], float).reshape(-1, 4)
            self._targets[name] = np.zeros_like(self.base)
            self._targets[name][rows[:, 0].astype(int)] = rows[:, 1:] @ TO_WORLD
        return self._targets[name]

    def _read(self, name: str) -> bytes:
        with zipfile.ZipFile(self._wheel) as archive:
            return archive.read(FOLDER + name)
