"""Finds and reads scans, with the labels that lie beside them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PiGraphError
from ..geometry.alignment import Alignment, find_alignment
from ..geometry.directions import Z
from ..geometry.floor import bottom, find_floor, floor_height
from ..geometry.mesh import Mesh
from ..geometry.room import FLOOR, Labels
from ..geometry.scan import Scan, noun_of
from ..geometry.upright import LEFT_SLOPE
from .assumptions import account, assumed, stated
from .obj import read_obj
from .pcd import read_pcd
from .ply import read_ply
from .ply_header import read_header
from .scan_labels import Annotation, label_files, read_annotation
from .surfaces import Surface
from .text import read_json
from .xyz import read_xyz

FARTHEST = 1e9  # metres from the origin: a point beyond is a scanner's mark for "nothing here"
SHORTEST_LEGS = 0.04  # metres: more than a scanned floor is rough


def _read_glb(path: Path) -> Surface:
    from .glb import read_glb  # trimesh takes a good part of a second to load

    return read_glb(path)


_READERS: dict[str, Callable[[Path], Surface]] = {
    ".ply": read_ply,
    ".obj": read_obj,
    ".glb": _read_glb,
    ".pcd": read_pcd,
    ".xyz": read_xyz,
    ".pts": read_xyz,
}
SCAN_SUFFIXES = tuple(_READERS)


def is_scan(path: Path | str) -> bool:
    """Judged by the name alone."""
    return Path(path).suffix.lower() in _READERS


def read_scan(path: Path | str) -> Scan:
    """A scan in its file's coordinates, taken to be metres with Z up. Only a GLB is turned, from Y up."""
    scan = _read(Path(path))
    floor = find_floor(scan.mesh)
    if floor and floor.tilt > LEFT_SLOPE:
        degrees = np.degrees(floor.tilt)
        return _noting(scan, f"The floor of {Path(path).name} slopes by {degrees:.0f} degrees; it is taken as level.")
    return scan


def read_registered(path: Path) -> Scan:
    """A scan that tracks are registered to. It stays in its file's coordinates; a thing on legs stands on them."""
    scan = read_scan(path)
    level = floor_height(scan.mesh)
    if level is None or level - bottom(scan.mesh) <= SHORTEST_LEGS:
        return scan
    return replace(scan, floor=_under_its_legs(scan.mesh, find_alignment(scan, Z, 1.0)))


def read_aligned(
    path: Path, up: str | None = None, units: str | float | None = None, floor: float | None = None
) -> tuple[Scan, dict[str, Any]]:
    """The scan, whose notes say what was assumed, and the same as plain values. What is None is found."""
    given = stated(path, up, units, floor)
    scan = _read(path)
    alignment = find_alignment(scan, *given)
    notes = (*account(path, alignment, given), *scan.notes)
    mesh = alignment.moved(scan.mesh)
    known = _under_its_legs(mesh, alignment) if floor is None else 0.0
    return replace(scan, mesh=mesh, notes=notes, floor=known), assumed(path, alignment)


def _under_its_legs(mesh: Mesh, alignment: Alignment) -> float | None:
    """Where a thing with no floor stands, if its underside would pass for a floor, as a couch's or a bed's does."""
    if alignment.has_floor or not (level := find_floor(mesh)):
        return None
    feet = alignment.floor - float(alignment.origin[2])
    slope = np.tan(level.tilt) * np.linalg.norm(np.ptp(mesh.bounds, axis=0)[:2]) / 2
    return feet if level.height - feet > SHORTEST_LEGS + slope else None


def describe_scan(path: Path | str) -> dict[str, Any]:
    """Plain values for `inspect`. `faces` counts triangles; `size` and `floor` are metres, as imported."""
    scan, assumptions = read_aligned(Path(path))
    names = scan.labels.names if scan.labels else ()
    objects = {(noun_of(name), owner) for name, owner in zip(names, scan.piece_objects, strict=True)}
    floor = floor_height(scan.mesh) if scan.floor is None else None
    return {
        "kind": "scan",
        "vertices": len(scan.mesh.vertices),
        "faces": len(scan.mesh.faces),
        "size": np.ptp(scan.mesh.bounds, axis=0).round(3).tolist(),
        "floor": None if floor is None else round(floor, 3) + 0.0,
        "assumed": assumptions,
        "colours": scan.colours is not None,
        "labels": sorted(set(names)),
        "objects": sum(noun != FLOOR for noun, _ in objects),
        "notes": list(scan.notes),
    }


def _read(path: Path) -> Scan:
    surface = _read_surface(path)
    scan = Scan(path.stem, Mesh(surface.vertices, surface.faces), colours=surface.colours, notes=surface.notes)
    return _without_lost_points(path, _labelled(path, scan))


def find_scan(folder: Path | str, scan_id: str) -> Path | None:
    """The scan of that id at any depth. Of several meshes of it, the one that its labels were made for."""
    files = sorted(Path(folder).rglob("*"), key=lambda path: (len(path.parts), path))
    scans = [path for path in files if is_scan(path) and path.is_file()]
    stems = [scan_id, f"{scan_id}d"]
    for index in (path for path in files if path.name.lower() == "scenes.json"):
        stems = [*_indexed_stems(index, scan_id), *stems]
    found = [path for stem in dict.fromkeys(stems) for path in scans if path.stem.casefold() == stem.casefold()]
    # A ScanNet id has an underscore of its own, at which a recording's name is cut.
    found = found or [path for path in scans if path.stem.casefold().startswith(f"{scan_id.casefold()}_")]
    if len(found) > 1:
        labelled = [path for path in found if _annotations(path)]
        found = [path for path in labelled if _fits(path, _annotations(path))] or labelled or found
    return found[0] if found else None


def _indexed_stems(index: Path, scan_id: str) -> list[str]:
    """Only the names in an index are used, so that it cannot lead out of the folder."""
    content = read_json(index)
    scenes = content.get("scenes") if isinstance(content, dict) else None
    entries = [entry for entry in scenes if isinstance(entry, dict)] if isinstance(scenes, list) else []
    return [
        Path(entry[key].replace("\\", "/")).stem
        for entry in entries
        for key in ("mesh", "mesh-debug")
        if str(entry.get("id")).casefold() == scan_id.casefold() and isinstance(entry.get(key), str)
    ]


def _read_surface(path: Path) -> Surface:
    if not is_scan(path):
        raise PiGraphError(f"{path}: is not a scan. Scans are {', '.join(SCAN_SUFFIXES)} files.")
    surface = _READERS[path.suffix.lower()](path)
    count = len(surface.vertices)
    if not count:
        raise PiGraphError(f"{path}: holds no points.")
    if (wrong := (surface.faces < 0) | (surface.faces >= count)).any():
        raise PiGraphError(f"{path}: a face uses vertex {surface.faces[wrong][0]:,}, but there are 0 to {count - 1:,}.")
    return surface


def _twin_stem(path: Path) -> str:
    """A PiGraphs scan comes as ID.ply and a coarser IDd.ply, and labels under either name may be for the other."""
    return path.stem[:-1] if path.stem[-1:] in ("d", "D") else f"{path.stem}d"


def _annotations(path: Path) -> list[Annotation]:
    stems = dict.fromkeys([path.stem, f"{path.stem}d", _twin_stem(path)])
    return [read_annotation(file) for stem in stems for file in label_files(path.parent, stem)]


def _fits(path: Path, annotations: list[Annotation]) -> bool:
    count = read_header(path).vertex_count if path.suffix.lower() == ".ply" else len(_read_surface(path).vertices)
    return any(annotation.vertex_count == count for annotation in annotations)


def _labelled(path: Path, scan: Scan) -> Scan:
    annotations, count = _annotations(path), len(scan.mesh.vertices)
    if not annotations:
        return scan
    for annotation in annotations:
        if annotation.vertex_count == count:
            if annotation.labels is None:
                return _noting(scan, f"{annotation.path.name} names no object, so the scan has no labels.")
            return replace(scan, labels=annotation.labels, piece_objects=annotation.piece_objects)
    first = annotations[0]
    stems = {stem.casefold() for stem in (path.stem, f"{path.stem}d", _twin_stem(path))}
    for other in sorted(path.parent.iterdir()):
        if is_scan(other) and other.stem.casefold() in stems and _fits(other, [first]):
            return _noting(scan, f"{path.name} has no labels: those in {first.path.name} are for {other.name}.")
    raise PiGraphError(f"{first.path}: labels {first.vertex_count:,} vertices, but {path.name} has {count:,}.")


def _without_lost_points(path: Path, scan: Scan) -> Scan:
    """Depth cameras write NaN where they saw nothing. The other vertices keep their order."""
    kept = (np.abs(scan.mesh.vertices) < FARTHEST).all(axis=1)
    if kept.all():
        return scan
    if not kept.any():
        raise PiGraphError(f"{path}: none of its points has a finite position.")
    faces = scan.mesh.faces[kept[scan.mesh.faces].all(axis=1)]
    scan = replace(
        scan,
        mesh=Mesh(scan.mesh.vertices[kept], (np.cumsum(kept) - 1)[faces]),
        labels=scan.labels and Labels(scan.labels.names, scan.labels.vertex_pieces[kept]),
        colours=None if scan.colours is None else scan.colours[kept],
    )
    return _noting(scan, f"{np.count_nonzero(~kept):,} points of {path.name} have no finite position and are left out.")


def _noting(scan: Scan, note: str) -> Scan:
    return replace(scan, notes=(*scan.notes, note))
