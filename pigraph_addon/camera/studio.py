"""A floor, a camera and soft light for a scene that lacks them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...learning.geometry.mesh import Look, Material, Mesh
from ...learning.geometry.room import FLOOR
from ..scene import metres_per_unit, new_object
from ..scene import scene as open_scene
from ..tags import CATEGORY
from ..writing.materials import node_tree
from ..writing.meshes import build_mesh
from .framing import SENSOR_HEIGHT, View, best_view
from .lighting import LAMPS, new_lamp
from .subjects import Subject, read_subject

STUDIO = "pigraph_studio"  # the custom property of each camera, lamp and world made here
SIZE = (1280, 960)
FLOOR_REACH = 150.0  # m from the middle: past the top of the picture
FLOOR_MATERIAL = Material("Studio floor", (0.56, 0.54, 0.51), roughness=0.85)
SKY = (0.56, 0.57, 0.59)  # linear RGB of the world
HORIZON = (0.335, 0.33, 0.325)  # of the far floor under that sky, measured in a render
BRIGHT_WORLD = 0.25  # a plain world this bright lights a scene by itself; Blender's default is 0.05


def add_floor(collection: bpy.types.Collection, height: float) -> bpy.types.Object:
    """A neutral, level floor that reaches out of sight, where a generated one would show its edge."""
    corners = FLOOR_REACH * np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    mesh = Mesh(corners, np.array([(0, 1, 2), (0, 2, 3)]))
    floor = new_object("Floor", build_mesh("Floor", mesh, Look((FLOOR_MATERIAL,), np.zeros(2, int))), collection)
    floor.location.z = height
    floor[CATEGORY] = FLOOR
    return floor


def add_studio(
    collection: bpy.types.Collection,
    subjects: Sequence[bpy.types.Object],
    facing: float,
    aspect: float = SIZE[0] / SIZE[1],
) -> list[bpy.types.Object]:
    """Add a camera if the scene has none, and lamps if it has no light, with a world if it has none of those either.

    `facing` is the people's heading about Z; zero is -Y. The subjects fit a picture as wide as `aspect`, or as the
    scene's own if that is narrower. Returns the objects added.
    """
    scene = open_scene()
    needs_camera, needs_light = camera_of(scene) is None, not _is_lit(scene)
    if not (needs_camera or needs_light):
        return []
    subject = read_subject(subjects)
    view = best_view(subject, facing, min(aspect, scene.render.resolution_x / scene.render.resolution_y))
    added = [new_lamp(lamp, subject, view) for lamp in LAMPS if needs_light]
    if needs_light and scene.world is None:
        scene.world = new_world()
    if needs_camera:
        scene.camera = new_camera(subject, view)
        added.append(scene.camera)
    for obj in added:
        obj[STUDIO] = True
        collection.objects.link(obj)
    return added


def camera_of(scene: bpy.types.Scene) -> bpy.types.Object | None:
    return scene.camera or next((obj for obj in scene.objects if obj.type == "CAMERA"), None)


def _is_lit(scene: bpy.types.Scene) -> bool:
    """Whether it has a lamp, or a world that is a sky, a picture or plainly bright."""
    if any(obj.type == "LIGHT" and not obj.hide_render for obj in scene.objects):
        return True
    if scene.world is None:
        return False
    if scene.world.node_tree is None:
        return max(scene.world.color[:]) >= BRIGHT_WORLD
    nodes: Any = scene.world.node_tree.nodes
    return any(
        colour.is_linked or max(colour.default_value[:3]) * strength.default_value >= BRIGHT_WORLD
        for colour, strength in (node.inputs[:2] for node in nodes if node.type == "BACKGROUND")
    )


def new_camera(subject: Subject, view: View) -> bpy.types.Object:
    data = bpy.data.cameras.new("Camera")
    data.lens, data.sensor_fit, data.sensor_height = view.lens, "VERTICAL", SENSOR_HEIGHT
    data.clip_start, data.clip_end = np.array([0.05, 1000]) * subject.radius / metres_per_unit()
    camera = bpy.data.objects.new("Camera", data)
    camera.matrix_world = Matrix(view.transform.tolist())
    return camera


def new_world() -> bpy.types.World:
    """It lights the scene evenly, and shows the camera the shade of the far floor, so that there is no horizon."""
    world = bpy.data.worlds.new("Studio")
    world[STUDIO], world.color = True, HORIZON
    tree: Any = node_tree(world)
    background = next(node for node in tree.nodes if node.type == "BACKGROUND")
    path, choice = tree.nodes.new("ShaderNodeLightPath"), tree.nodes.new("ShaderNodeMixRGB")
    path.location, choice.location = (-500, 300), (-250, 300)
    choice.inputs[1].default_value, choice.inputs[2].default_value = (*SKY, 1.0), (*HORIZON, 1.0)
    tree.links.new(path.outputs["Is Camera Ray"], choice.inputs[0])
    tree.links.new(choice.outputs[0], background.inputs["Color"])
    return world
