"""One model's file read as a Part, still in the file's own units and axes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np

from ...errors import PiGraphError
from ...geometry.mesh import Mesh
from ...geometry.room import Part
from ...io.obj import check_obj
from ...io.scan_labels import label_files
from ...io.scans import read_scan
from ...io.text import read_text
from .entry import Entry, Loader
from .looks import Mapped, coloured
from .sweet_home import read_sweet_home
from .wavefront import read_wavefront

BLENDER_SUFFIXES = (".glb", ".gltf", ".fbx", ".blend")  # a GLB is also read without Blender, less its materials
SUFFIXES = (".ply", ".obj", *BLENDER_SUFFIXES, ".sh3f")
FARTHEST = 1e9  # units from the origin, past which a number is damage
MOST_FETCHED = 2**28  # bytes of one material or picture file


def read_models(entries: Sequence[Entry], root: Path, loader: Loader | None) -> Iterator[Part | PiGraphError]:
    """In their order. Nothing that a model names is read from outside `root`."""
    foreign = [entry for entry in entries if loader and entry.path.suffix.lower() in BLENDER_SUFFIXES]
    loaded = iter(loader.models(foreign, root) if loader and foreign else ())
    for entry in entries:
        try:
            part = next(loaded) if entry in foreign else _read(entry, root)
            yield part if isinstance(part, PiGraphError) else _sound(entry, part)
        except PiGraphError as error:
            yield error


def _read(entry: Entry, root: Path) -> Part:
    path, suffix = entry.path, entry.path.suffix.lower()
    if suffix == ".sh3f":
        return read_sweet_home(entry)
    if suffix == ".obj" and not label_files(path.parent, path.stem):
        check_obj(path)
        return read_wavefront(path, read_text(path), partial(_fetch, root, path.parent))
    scan = read_scan(path)
    if not len(scan.mesh.faces):
        raise PiGraphError(f"{path}: has only points, and a model needs faces.")
    look = None if scan.colours is None else coloured(path.stem, scan.colours[scan.mesh.faces].mean(axis=1))
    return Part(path.stem, scan.mesh, labels=scan.labels, look=look)


def _fetch(root: Path, folder: Path, name: str) -> bytes:
    """Exporters write paths of the author's machine, so the bare name is looked for too, in any case."""
    stated = PureWindowsPath(name)
    with suppress(OSError, ValueError, RuntimeError):
        near = [path for path in sorted(folder.iterdir()) if path.name.casefold() == stated.name.casefold()]
        for path in [*([] if stated.anchor else [folder.joinpath(*stated.parts)]), *near]:
            if path.resolve().is_relative_to(root.resolve()) and path.is_file() and path.stat().st_size < MOST_FETCHED:
                return path.read_bytes()
    return b""


def _sound(entry: Entry, part: Part) -> Part:
    """Without faces that are nowhere, unused materials, and stray vertices, which would lift it off the floor."""
    kept = (np.abs(part.mesh.vertices) < FARTHEST).all(axis=1)[part.mesh.faces].all(axis=1)
    used, faces = np.unique(part.mesh.faces[kept], return_inverse=True)
    mesh = Mesh(part.mesh.vertices[used].astype(float), faces.reshape(-1, 3))
    if not kept.any() or not mesh.face_vectors.any():
        raise PiGraphError(f"{entry.where}: has no faces with any area.")
    if look := part.look:
        shown, slots = np.unique(look.face_materials[kept], return_inverse=True)
        look = replace(look, materials=tuple(look.materials[slot] for slot in shown), face_materials=slots)
    if isinstance(look, Mapped) and look.uvs is not None:
        look = replace(look, uvs=np.nan_to_num(look.uvs[kept], posinf=0, neginf=0))
    labels = part.labels and replace(part.labels, vertex_pieces=part.labels.vertex_pieces[used])
    return replace(part, mesh=mesh, labels=labels, look=look)
