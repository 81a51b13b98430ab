"""Binary glTF scans, through trimesh."""

from __future__ import annotations

import io
import struct
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from ..arrays import Floats
from ..errors import PiGraphError
from ..geometry.transforms import to_world
from .surfaces import Y_UP_TO_Z_UP, Surface, check_count
from .text import json_in, read_bytes

_HEAD = struct.Struct("<4sIII4s")  # magic, version, file length, and the first chunk's length and type
_COMPRESSIONS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")


def read_glb(path: Path) -> Surface:
    """Every mesh where its node puts it, end to end in the file's order of meshes."""
    try:
        _check(path, _description(path))
        # Given a stream, trimesh opens no other file that this one names.
        scene = trimesh.load_scene(io.BytesIO(read_bytes(path)), file_type="glb", process=False, skip_materials=True)
        return _joined(scene)
    except (PiGraphError, MemoryError):
        raise
    except Exception as error:  # trimesh has no error type of its own
        cause = " ".join(f"{type(error).__name__} {error}".split())[:120]
        raise PiGraphError(f"{path}: is a damaged GLB file ({cause}).") from error


def _description(path: Path) -> dict[str, Any]:
    head = read_bytes(path, _HEAD.size)
    if len(head) < _HEAD.size or not head.startswith(b"glTF"):
        raise PiGraphError(f"{path}: is not a GLB file.")
    _, version, length, json_length, _ = _HEAD.unpack(head)
    if version != 2:
        raise PiGraphError(f"{path}: is glTF version {version}; only 2 is read.")
    if max(length, json_length) > (size := path.stat().st_size):
        raise PiGraphError(f"{path}: is cut short: it declares {max(length, json_length):,} bytes and holds {size:,}.")
    return dict(json_in(path, read_bytes(path, _HEAD.size + json_length)[_HEAD.size :].decode()))


def _check(path: Path, description: dict[str, Any]) -> None:
    """The limits count a mesh once for each node that shows it."""
    if compressed := set(_COMPRESSIONS) & set(description.get("extensionsRequired", ())):
        raise PiGraphError(f"{path}: is compressed with {min(compressed)}. Export it without compression.")
    if any(not buffer.get("uri", "data:").startswith("data:") for buffer in description.get("buffers", ())):
        raise PiGraphError(f"{path}: keeps its geometry in another file. Export it as one GLB.")
    counts = [int(accessor["count"]) for accessor in description.get("accessors", ())]
    shown = [description["meshes"][node["mesh"]] for node in description.get("nodes", ()) if "mesh" in node]
    primitives = [primitive for mesh in shown for primitive in mesh["primitives"]]
    check_count(path, sum(counts[primitive["attributes"]["POSITION"]] for primitive in primitives), "points")
    check_count(
        path, sum(counts[primitive["indices"]] for primitive in primitives if "indices" in primitive) // 3, "faces"
    )
    check_count(path, max(counts, default=0) // 3, "faces")


def _joined(scene: trimesh.Scene) -> Surface:
    vertices, faces, colours, count = [np.zeros((0, 3))], [np.zeros((0, 3), np.intp)], [], 0
    for name, geometry in scene.geometry.items():
        if not isinstance(geometry, trimesh.Trimesh | trimesh.PointCloud):
            continue
        for node in scene.graph.geometry_nodes.get(name, ()):
            vertices.append(to_world(Y_UP_TO_Z_UP @ scene.graph[node][0], np.asarray(geometry.vertices)))
            if isinstance(geometry, trimesh.Trimesh):
                faces.append(np.asarray(geometry.faces, np.intp) + count)
            colours.append(_colours(geometry))
            count += len(geometry.vertices)
    known = [colour for colour in colours if colour is not None]
    whole = known and len(known) == len(colours)
    return Surface(np.concatenate(vertices), np.concatenate(faces), np.concatenate(known) if whole else None)


def _colours(geometry: trimesh.Trimesh | trimesh.PointCloud) -> Floats | None:
    """glTF's vertex colours are linear."""
    visual: Any = geometry.visual
    if visual.kind != "vertex" or len(visual.vertex_colors) != len(geometry.vertices):
        return None
    linear = np.asarray(visual.vertex_colors)[:, :3] / 255
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
