"""A script for a second Blender, which lists or reads library files and writes its answers into a folder.

It imports nothing of PiGraph, which that Blender has not installed. `loader.py` starts it.
"""

from __future__ import annotations

import json
import os
import struct
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bpy
import numpy as np

Block = Any  # the stubs know no kinds of object, node or socket
GREY = (0.6, 0.6, 0.6)
SOLID = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def main(scratch: Path) -> None:
    for number, job in json.loads((scratch / "jobs").read_text("ascii")):
        (scratch / f"{number}.begun").touch()
        try:
            if job["task"] == "list":
                answer: dict[str, Any] = {"assets": list(_assets(Path(job["path"]), job["most"]))}
            else:
                answer, arrays = _model(Path(job["path"]), job["member"], Path(job["root"]).resolve(), job["most"])
                np.savez(scratch / f"{number}.npz", **arrays)
        except Exception as error:  # importers have no error type of their own
            cause = (str(error).strip().splitlines() or [type(error).__name__])[-1].replace(job["path"], "it")
            answer = {"error": f"cannot be read ({cause.rstrip('.')[:120]})"}
        (scratch / "answer").write_text(json.dumps(answer), "ascii")
        (scratch / "answer").replace(scratch / f"{number}.json")


def _assets(path: Path, most: int) -> Iterator[list[object]]:
    """As the fields of `Asset`."""
    whole = _open(path, path.parent, most)
    kinds: dict[str, Block] = {"Object": bpy.data.objects, "Collection": bpy.data.collections}
    for kind, blocks in kinds.items():
        for block in (block for block in blocks if block.library is None):
            member, category = f"{kind}/{block.name}", str(block.get("pigraph_category", ""))
            if about := block.asset_data:
                yield [member, True, category, about.tags.keys(), about.catalog_id, about.author, about.license]
            elif block in whole and block.parent is None and block.type in (*SOLID, "EMPTY"):
                yield [member, False, category, [], "", "", ""]


@lru_cache(maxsize=1)
def _open(path: Path, root: Path, most: int) -> set[Block]:
    """Loads the file in place of the last, and gives the objects that it shows."""
    bpy.ops.wm.read_homefile(use_empty=True)
    if path.suffix.lower() == ".blend":
        return _append(path)
    if path.suffix.lower() == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), use_anim=False, use_image_search=False)
    else:
        _check_gltf(path, root, most)
        bpy.ops.import_scene.gltf(filepath=str(path), import_pack_images=False, disable_bone_shape=True)
    return set(bpy.data.objects)


def _append(path: Path) -> set[Block]:
    """Appended and not opened, so that no script is registered; drivers are gone before anything is evaluated."""
    data: Block = bpy.data
    with data.libraries.load(str(path), link=False) as (there, here):
        here.objects, here.collections, here.scenes = list(there.objects), list(there.collections), there.scenes[:1]
    for block in data.user_map():
        for owner in (block, getattr(block, "node_tree", None)):
            animation: Block = getattr(owner, "animation_data", None)
            for driver in list(animation.drivers) if animation else ():
                animation.drivers.remove(driver)
    if not (scene := next(filter(None, here.scenes), None)) or not scene.objects:
        return set(bpy.data.objects)
    return set(_shown(scene.collection))


def _shown(collection: Block) -> Iterator[Block]:
    yield from collection.objects
    for child in collection.children:
        yield from () if child.hide_render else _shown(child)


def _check_gltf(path: Path, root: Path, most: int) -> None:
    with path.open("rb") as file:
        head = file.read(20)
        text = file.read(struct.unpack_from("<I", head, 12)[0]) if head[:4] == b"glTF" else head + file.read()
    described = json.loads(text)
    for accessor in described.get("accessors", ()):  # the importer takes whatever memory one claims
        if accessor["count"] > most * (3 if accessor["type"] == "SCALAR" else 1):
            raise ValueError(f"it has more than {most:,} points or faces")
    for buffer in described.get("buffers", ()):
        uri = buffer.get("uri", "data:")
        if not uri.startswith("data:") and not _inside(path.parent / unquote(uri).replace("\\", "/"), root):
            raise ValueError(f"{uri!r} is missing, or leads out of the library")


def _inside(path: Path, root: Path) -> bool:
    return path.resolve().is_relative_to(root) and path.is_file()


def _model(path: Path, member: str, root: Path, most: int) -> tuple[dict[str, Any], dict[str, Any]]:
    pieces: list[dict[str, Any]] = []
    materials: dict[Block, int] = {}
    chosen, count = _chosen(_open(path, root, most), member), 0
    scene: Block = bpy.context.scene
    for source in set(scene.collection.objects) - chosen:
        scene.collection.objects.unlink(source)
    for source in sorted(chosen - set(scene.objects), key=lambda source: source.name):
        scene.collection.objects.link(source)
        source.hide_viewport = False  # or it is not evaluated
    evaluated: Block = bpy.context.evaluated_depsgraph_get()
    for instance in evaluated.object_instances:
        owner = instance.parent if instance.is_instance else instance.object
        if instance.object.type == "MESH" and owner.original in chosen and not instance.object.hide_render:
            pieces.append(_piece(instance.object, np.array(instance.matrix_world, float), materials))
            if (count := count + len(pieces[-1]["faces"])) > most:
                raise ValueError(f"it has more than {most:,} faces")
    pieces = _without_ground([piece for piece in pieces if len(piece["faces"])])
    if not pieces:
        raise ValueError("it shows no faces")
    starts = np.cumsum([0, *(len(piece["vertices"]) for piece in pieces)])
    pieces = [piece | {"faces": piece["faces"] + start} for piece, start in zip(pieces, starts, strict=False)]
    arrays = {key: np.concatenate([piece[key] for piece in pieces]) for key in pieces[0]}
    if member.startswith("Object/"):
        arrays["vertices"] = _squared(arrays["vertices"], bpy.data.objects[member.partition("/")[2]])
    looks = [_look(material, root) for material in materials]
    if len(arrays["colours"]) != len(arrays["faces"]) or any(picture for _, picture in looks):
        arrays["colours"] = arrays["colours"][:0]
    arrays |= {f"picture{number}": np.frombuffer(picture, np.uint8) for number, (_, picture) in enumerate(looks)}
    return {"materials": [fields for fields, _ in looks]}, arrays


def _chosen(whole: set[Block], member: str) -> set[Block]:
    kind, _, name = member.partition("/")
    if kind == "Collection":
        return set(_shown(bpy.data.collections[name]))
    return {bpy.data.objects[name], *bpy.data.objects[name].children_recursive} if kind else whole


def _squared(vertices: Any, source: Block) -> Any:  # noqa: ANN401
    """An object that stands askew in its file goes to the nearest quarter turn, if its box is then the smaller."""
    angle = (source.matrix_world.to_euler("XYZ").z + np.pi / 4) % (np.pi / 2) - np.pi / 4
    cos, sin = np.cos(angle), np.sin(angle)
    turned = vertices @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    return min(vertices, turned, key=lambda each: float(np.ptp(each[:, :2], axis=0).prod()))


def _without_ground(pieces: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A model is often saved on a plane, which is level, lowest, and far wider than the rest."""
    sizes = [np.ptp(piece["vertices"], axis=0) for piece in pieces]
    solid = [piece["vertices"] for piece, size in zip(pieces, sizes, strict=True) if size[2] > 1e-4 * size.max()]
    widest = np.ptp(np.vstack(solid), axis=0).max() if solid else np.inf
    return [
        p for p, size in zip(pieces, sizes, strict=True) if size[2] > 1e-4 * size.max() or size.max() < 1.5 * widest
    ]


def _piece(source: Block, world: Any, materials: dict[Block, int]) -> dict[str, Any]:  # noqa: ANN401
    mesh = source.data
    mesh.calc_loop_triangles()
    loops = _values(mesh.loop_triangles, "loops", 3, np.int32)[:, :: 1 if np.linalg.det(world) > 0 else -1]
    faces = _values(mesh.loops, "vertex_index", 1, np.int32)[loops, 0]
    own = [slot.material and slot.material.original for slot in source.material_slots] or [None]
    numbers = np.array([materials.setdefault(material, len(materials)) for material in own])
    slots = numbers.take(_values(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0], mode="clip")
    layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
    uvs = _values(layer.uv, "vector", 2)[loops] if layer else np.zeros((len(loops), 3, 2))
    colours = np.zeros((0, 3))
    if mesh.color_attributes and all(map(_shows_vertex_colours, own)):
        paint = mesh.color_attributes[0]
        colours = _values(paint.data, "color_srgb", 4)[faces if paint.domain == "POINT" else loops, :3].mean(axis=1)
    vertices = _values(mesh.vertices, "co", 3) @ world[:3, :3].T + world[:3, 3]
    return {"vertices": vertices, "faces": faces, "slots": slots, "uvs": uvs, "colours": colours}


def _values(items: Block, name: str, width: int, kind: type = np.float32) -> Any:  # noqa: ANN401
    array: Any = np.empty(len(items) * width, kind)
    items.foreach_get(name, array)
    return array.reshape(-1, width)


def _shows_vertex_colours(material: Block) -> bool:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return material is None or any(node.type == "VERTEX_COLOR" for node in nodes)


def _look(material: Block, root: Path) -> tuple[list[object], bytes]:
    """Name, colour, roughness, metal and opacity; and the picture that gives the colour, if there is one."""
    if material is None:
        return ["", GREY, 0.6, 0.0, 1.0], b""
    nodes = material.node_tree.nodes if material.node_tree else ()
    shaders = [node for node in nodes if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE") and node.outputs[0].is_linked]
    if not shaders:
        return [material.name, material.diffuse_color[:3], material.roughness, material.metallic, 1.0], b""
    inputs = shaders[0].inputs
    colour, picture = _colour(inputs[0], root)
    roughness, metal, opacity = (
        inputs[name].default_value if name in inputs and not inputs[name].is_linked else default
        for name, default in (("Roughness", 0.6), ("Metallic", 0.0), ("Alpha", 1.0))
    )
    return [material.name, colour, roughness, metal, opacity], picture


def _colour(socket: Block, root: Path, depth: int = 6) -> tuple[list[float], bytes]:
    """The first picture upstream, and what it is multiplied by. Of other nodes, a mean of the colours that they mix."""
    node = socket.links[0].from_node if socket.is_linked and depth else None
    if node and node.type == "TEX_IMAGE" and (picture := _picture(node.image, root)):
        return [1.0, 1.0, 1.0], picture
    if node and node.type in ("RGB", "VALTORGB"):
        stops = [node.outputs[0].default_value] if node.type == "RGB" else [s.color for s in node.color_ramp.elements]
        return np.mean([stop[:3] for stop in stops], axis=0).tolist(), b""
    mixed = [
        _colour(each, root, depth - 1) for each in (node.inputs if node else ()) if each.enabled and each.type == "RGBA"
    ]
    if not mixed:
        return list(socket.default_value[:3]), b""
    picture, colours = next((own for _, own in mixed if own), b""), [colour for colour, _ in mixed]
    if getattr(node, "blend_type", "") == "MULTIPLY":
        return np.prod(colours, axis=0).tolist(), picture
    return [1.0, 1.0, 1.0] if picture else np.mean(colours, axis=0).tolist(), picture


def _picture(image: Block, root: Path) -> bytes:
    if image is None or image.packed_file:
        return bytes(image.packed_file.data) if image else b""
    path = Path(bpy.path.abspath(image.filepath, library=image.library).replace("\\", "/"))
    return path.read_bytes() if _inside(path, root) else b""


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
    os._exit(0)  # Blender's module can hang as it shuts down
