"""Writes a synthetic library in Blender's formats. It runs by itself, as the exporters hang bpy when it exits."""

import json
import os
import sys
from pathlib import Path

import bpy

from pigraph.pigraph_addon.writing.meshes import build_mesh
from pigraph.tests.libraries import model, png

CATALOG_ID = "0b9f2d0e-1c1e-4a55-9c1f-6f3f0d1c2a11"


def add(name, category, picture=None):
    thing = bpy.data.objects.new(name, build_mesh(name, model(category), None))
    bpy.context.scene.collection.objects.link(thing)
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    colour = material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    colour.default_value = (0.1, 0.2, 0.7, 1)
    if picture:
        texture = material.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.load(str(picture))
        material.node_tree.links.new(texture.outputs[0], colour)
        thing.data.uv_layers.new()
    thing.data.materials.append(material)
    return thing


def write_library(folder):
    (folder / "cloth.png").write_bytes(png((255, 128, 0)))
    (folder / "blender_assets.cats.txt").write_text(f"# Catalogs\nVERSION 1\n\n{CATALOG_ID}:Home/Sofas:Home-Sofas\n")
    bpy.ops.wm.read_homefile(use_empty=True)
    add("Seat", "chair", folder / "cloth.png")
    bpy.ops.export_scene.gltf(filepath=str(folder / "chair 1.glb"))
    bpy.ops.export_scene.gltf(filepath=str(folder / "chair 2.gltf"), export_format="GLTF_SEPARATE")
    bpy.ops.export_scene.fbx(filepath=str(folder / "chair 3.fbx"))
    bpy.ops.mesh.primitive_plane_add(size=10)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "chair 4.blend"))
    gltf = json.loads((folder / "chair 2.gltf").read_text())
    gltf["buffers"][0]["uri"] = "../outside.bin"
    (folder.parent / "outside.bin").write_bytes((folder / "chair 2.bin").read_bytes())
    (folder / "chair 5.gltf").write_text(json.dumps(gltf))
    (folder / "chair 6.fbx").write_text("nothing")
    (folder / "broken.blend").write_text("nothing")

    bpy.ops.wm.read_homefile(use_empty=True)
    stool, couch = add("Odd", "stool"), add("Body", "couch")
    stool.modifiers.new("Twice", "ARRAY")
    stool.driver_add("scale", 2).driver.expression = "2"
    stool.driver_add("scale", 1).driver.expression = f"open({str(folder / 'ran')!r}, 'w') and 1"
    script = bpy.data.texts.new("start.py")
    script.from_string(f"open({str(folder / 'ran')!r}, 'w')")
    script.use_module, stool["script"] = True, script
    stool.asset_mark()
    stool.asset_data.tags.new("Stool")
    stool.asset_data.author, stool.asset_data.license = "Ann", "CC0"
    group = bpy.data.collections.new("Malmo")
    group.objects.link(couch)
    group.asset_mark()
    group.asset_data.catalog_id = CATALOG_ID
    bpy.data.libraries.write(str(folder / "set.blend"), {stool, group})

    bpy.ops.wm.read_homefile(use_empty=True)
    add("Bed.001", "bed").rotation_euler.z = 0.5
    add("Cube", "desk")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "room.blend"))


if __name__ == "__main__":
    write_library(Path(sys.argv[1]))
    os._exit(0)
