"""A floor, a camera and soft light for a scene that lacks them, and a still picture of it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...learning.errors import PiGraphError
from ...learning.geometry.mesh import Look, Material, Mesh
from ...learning.geometry.room import FLOOR
from ...learning.io.drafts import drafts
from ..outputs import checked_output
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
SAMPLES = 6  # a pixel; enough for the denoiser under lamps this large
FLOOR_REACH = 150.0  # m from the middle: past the top of the picture
FLOOR_MATERIAL = Material("Studio floor", (0.56, 0.54, 0.51), roughness=0.85)
SKY = (0.56, 0.57, 0.59)  # linear RGB of the world
HORIZON = (0.335, 0.33, 0.325)  # of the far floor under that sky, measured in a render
BRIGHT_WORLD = 0.25  # a plain world this bright lights a scene by itself; Blender's default is 0.05
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}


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
    needs_camera, needs_light = _camera(scene) is None, not _is_lit(scene)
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


def render_still(
    path: Path,
    subjects: Sequence[bpy.types.Object],
    facing: float,
    size: tuple[int, int] = SIZE,
    samples: int = SAMPLES,
) -> None:
    """Render the current frame with Cycles on the CPU. The scene is left as it was.

    A camera or light that the scene lacks is there for this picture only: call `add_studio` first to keep it.
    """
    path = checked_output(path, *FORMATS)
    if min(size) < 4 or samples < 1:
        raise PiGraphError(f"{path}: a picture needs at least 4 x 4 pixels and one sample.")
    scene = open_scene()
    with drafts() as pending, ExitStack() as undo:
        _override(undo, scene.render, resolution_x=size[0], resolution_y=size[1], resolution_percentage=100)
        _borrow_studio(undo, scene, subjects, facing, size[0] / size[1])
        _set_up_render(undo, samples, FORMATS[path.suffix.lower()])
        try:
            bpy.ops.render.render()
            result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
            result.save_render(str(pending.of(path)))
        except RuntimeError as error:
            raise PiGraphError(f"{path}: cannot be rendered: {' '.join(str(error).split())}") from error


def _camera(scene: bpy.types.Scene) -> bpy.types.Object | None:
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


def _borrow_studio(
    undo: ExitStack, scene: bpy.types.Scene, subjects: Sequence[bpy.types.Object], facing: float, aspect: float
) -> None:
    world = scene.world
    _override(undo, scene, camera=_camera(scene))
    borrowed: list[Any] = add_studio(scene.collection, subjects, facing, aspect)
    borrowed += [obj.data for obj in borrowed]
    if scene.world != world:
        borrowed.append(scene.world)
    undo.callback(bpy.data.batch_remove, borrowed)


def _set_up_render(undo: ExitStack, samples: int, file_format: str) -> None:
    scene: Any = open_scene()
    _override(undo, scene.render, engine="CYCLES", use_border=False, use_sequencer=False)
    _override(undo, scene.cycles, device="CPU", samples=samples, use_adaptive_sampling=False, time_limit=0)
    _override(undo, scene.cycles, use_denoising=True, denoiser="OPENIMAGEDENOISE")
    _override(undo, scene.cycles, denoising_prefilter="FAST", denoising_quality="BALANCED")
    _override(undo, scene.cycles, diffuse_bounces=2, glossy_bounces=2, use_light_tree=False)
    image = scene.render.image_settings
    # Blender changes these by itself when the format does, so all are put back, the format first.
    _override(undo, image, color_mode=image.color_mode, color_depth=image.color_depth)
    _override(undo, image, file_format=image.file_format)
    if hasattr(image, "media_type"):
        _override(undo, image, media_type="IMAGE")
    image.file_format = file_format
    lamps = [obj for obj in scene.objects if obj.type == "LIGHT"]
    if lamps and all(STUDIO in lamp for lamp in lamps):
        # Under our own light no one has chosen a view transform, and this one keeps the colours of cloth and skin.
        _override(undo, scene.view_settings, look="None")
        _override(undo, scene.view_settings, view_transform="Standard")


def _override(undo: ExitStack, owner: object, **values: object) -> None:
    """Set properties until `undo` closes."""
    for name, value in values.items():
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)
