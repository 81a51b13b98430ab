"""Making and measuring Blender scenes, and a synthetic recording of someone on a chair."""

import json
from functools import cache

import bpy
import numpy as np
import pytest
import trimesh

from pigraph.learning.beat import Action, Beat
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import COUNT
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.rotations import from_vectors, to_quaternions
from pigraph.learning.catalog.generate import generate
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Placed, Room
from pigraph.learning.geometry.transforms import to_world
from pigraph.learning.staging import stage
from pigraph.pigraph_addon.writing.meshes import build_mesh
from pigraph.tests.synthetic_tracks import COCO, joint_csv, pick

SIT = Beat("beat", "Sitter", (Action("sit", "chair"),))
FRAMES, FPS = 20, 10


@pytest.fixture(autouse=True)
def scene():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def add(name, data=None, collection=None, **properties):
    added = bpy.data.objects.new(name, data)
    (collection or bpy.context.scene.collection).objects.link(added)
    for key, value in properties.items():
        setattr(added, key, value)
    bpy.context.view_layer.update()
    return added


def box(name, size=(1, 1, 1), **properties):
    """Standing on its origin."""
    solid = trimesh.creation.box(size).apply_translation((0, 0, size[2] / 2))
    return add(name, build_mesh(name, solid, None), **properties)


@cache
def furniture(category):
    return generate(category, np.random.default_rng(0))


def own(name, category, **properties):
    """Furniture as an artist has it: no labels, and no category but its name."""
    return add(name, build_mesh(name, furniture(category).mesh, None), **properties)


def surface(source):
    """Evaluated vertices in the world, in metres: of a mesh, or of the one that an armature deforms."""
    source = next(child for child in source.children if child.modifiers) if source.type == "ARMATURE" else source
    evaluated = source.evaluated_get(bpy.context.evaluated_depsgraph_get())
    vertices = np.empty(3 * len(evaluated.data.vertices), np.float32)
    evaluated.data.vertices.foreach_get("co", vertices)
    world = to_world(np.array(evaluated.matrix_world), vertices.reshape(-1, 3))
    return world * bpy.context.scene.unit_settings.scale_length


def expected_surface(character, motion, frame=0):
    positions, turns = motion.joints(character.skeleton)
    return character.surface(positions[frame], turns[frame]).vertices


def random_motion(frames=1, fps=24, still=()):
    rng = np.random.default_rng(frames)
    turns = rng.normal(0, 0.4, (frames, COUNT, 3))
    turns[:, still] = 0
    return Motion(rng.normal(size=(frames, 3)), to_quaternions(from_vectors(turns)), fps)


def reopen(tmp_path):
    for _ in range(2):  # Blender drops what has no user only when it saves
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))


def state():
    """All that a refusal must leave alone."""
    bpy.context.view_layer.update()
    scene, kinds = bpy.context.scene, ("meshes", "armatures", "actions", "materials", "collections", "images")
    objects = {
        o.name: (
            np.round([o.matrix_world, *(bone.matrix for bone in (o.pose.bones if o.pose else ()))], 5).tolist()
            if o.users_scene  # Blender does not evaluate the rest
            else None,
            {
                key: str(sorted(value) if hasattr(value, "to_dict") else getattr(value, "name", value))
                for key, value in o.items()
            },
            o.select_get(),
            o.mode,
        )
        for o in bpy.data.objects
    }
    markers = [(marker.name, marker.frame) for marker in scene.timeline_markers]
    return objects, [getattr(bpy.data, kind).keys() for kind in kinds], markers, scene.frame_current, scene.frame_end


@cache
def _seated():
    man = builtin("man")
    take = stage([(SIT, man)], Room((Placed(furniture("chair")),)), None, Catalog())
    return take.performances[0].motion.joints(man.skeleton)[0]


def save_recording(folder, room="den", noun="chair", verb="perch", x=0.0):
    """A scan of a labelled seat on a floor, and a track of two seconds on it. Returns both paths."""
    folder.mkdir(exist_ok=True)
    seat, floor = furniture("chair").mesh, trimesh.creation.box((4, 4, 0.01)).apply_translation((0, 0, -0.005))
    vertices = np.r_[seat.vertices + np.array([x, 0, 0]), floor.vertices]
    scan, track = folder / f"{room}.ply", folder / f"{room}_take1.csv"
    trimesh.Trimesh(vertices, np.r_[seat.faces, floor.faces + len(seat.vertices)], process=False).export(scan)
    groups = [{"label": f"{noun}:seat", "segments": [1]}, {"label": "floor", "segments": [2]}]
    segments = [1] * len(seat.vertices) + [2] * len(floor.vertices)
    scan.with_suffix(".segs.json").write_text(json.dumps({"segIndices": segments, "segGroups": groups}))
    points = pick(_seated(), COCO.values()) + np.random.default_rng(0).normal((x, 0, 0), 0.003, (FRAMES, len(COCO), 3))
    track.write_text(joint_csv(points, np.arange(FRAMES) / FPS))
    track.with_suffix(".interactions.txt").write_text(f"0.33-1.77,{verb}:{noun}\n")
    return scan, track
