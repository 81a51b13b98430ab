import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image

from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.shapes import box
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.mesh import Look, Material
from pigraph.pigraph_addon.camera.stills import render_still
from pigraph.pigraph_addon.camera.studio import add_floor, add_studio
from pigraph.pigraph_addon.characters.people import add_person
from pigraph.pigraph_addon.scene import new_object
from pigraph.pigraph_addon.writing.meshes import build_mesh

SMALL = (64, 48)


@pytest.fixture
def stage():
    bpy.ops.wm.read_homefile(use_empty=True)
    add_floor(bpy.context.scene.collection, 0)
    return bpy.context.scene


def add_box(stage, size, colour=(0.6, 0.02, 0.02), x=0.0, y=0.0, z=0.0, finish="plain"):
    solid = box(size).at(x, y, z + size[2] / 2)
    look = Look((Material("Paint", colour, finish=finish),), np.zeros(len(solid.faces), int))
    return new_object("Box", build_mesh("Box", solid, look), stage.collection)


def settings(stage):
    """Every plain property that a render might change, and how many blocks of each kind the file holds."""
    owners = (stage.render, stage.render.image_settings, stage.cycles, stage.view_settings)
    plain = [
        (p.identifier, getattr(owner, p.identifier))
        for owner in owners
        for p in owner.bl_rna.properties
        if p.type in ("BOOLEAN", "INT", "FLOAT", "ENUM", "STRING") and not getattr(p, "is_array", False)
    ]
    counts = [len(getattr(bpy.data, kind)) for kind in ("objects", "cameras", "lights", "worlds")]
    return plain, counts, stage.camera, stage.world


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), float)


def test_the_floor_is_level_and_tagged(stage):
    floor = add_floor(stage.collection, -1.5)
    bpy.context.view_layer.update()
    assert floor["pigraph_category"] == "floor"
    assert {(floor.matrix_world @ vertex.co).z for vertex in floor.data.vertices} == {-1.5}


@pytest.mark.parametrize("facing", [0, 2.0])
@pytest.mark.parametrize("lying", [False, True])
def test_the_camera_frames_the_posed_person_from_the_front(stage, facing, lying):
    rig = add_person("Ann", builtin("woman"), stage.collection)
    rig.location, rig.rotation_euler = (5, -3, 0.4), (-np.pi / 2 * lying, 0, facing)
    rig.pose.bones["pelvis"].location.y = 0.5
    stage.render.resolution_x, stage.render.resolution_y = 1280, 960
    add_studio(stage.collection, [rig, stage.objects["Floor"]], facing)
    body = rig.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [body.matrix_world @ vertex.co for vertex in body.data.vertices[:][::20]]
    seen = np.array([world_to_camera_view(stage, stage.camera, point) for point in points])[:, :2]
    assert 0.05 < seen.min() < seen.max() < 0.95
    assert np.ptp(seen, axis=0).max() > 0.75
    towards = stage.camera.matrix_world.col[2].xyz
    assert 25 < np.degrees(towards.xy.angle(Vector((np.sin(facing), -np.cos(facing))))) < (90 if lying else 55)
    assert (np.degrees(np.arcsin(towards.z)) > 20) == lying


def test_the_users_camera_lamp_and_world_are_left_alone(stage):
    subject = add_box(stage, (1, 1, 1))
    new_object("Mine", bpy.data.cameras.new("Mine"), stage.collection)
    lamp = new_object("Sun", bpy.data.lights.new("Sun", "SUN"), stage.collection)
    before = settings(stage)
    assert add_studio(stage.collection, [subject], 0) == []
    assert settings(stage) == before
    bpy.data.objects.remove(lamp)
    stage.world = dim = bpy.data.worlds.new("Dim")
    assert {obj.type for obj in add_studio(stage.collection, [subject], 0)} == {"LIGHT"}
    assert stage.world == dim
    assert add_studio(stage.collection, [subject], 0) == []


@pytest.mark.parametrize("indoors", [False, True])
def test_a_still_shows_the_subject_well_lit(stage, tmp_path, indoors):
    subject = add_box(stage, (0.6, 0.6, 1.3))
    if indoors:
        add_box(stage, (4.5, 4.5, 2.6), colour=(0.6, 0.6, 0.6), z=-0.1)
    render_still(tmp_path / "new" / "take #1.png", [subject], 0, SMALL)
    pixels = picture(tmp_path / "new" / "take #1.png")
    assert pixels.shape == (48, 64, 3)
    assert pixels[24, 32, 0] > max(120, 2 * pixels[24, 32, 1])
    assert 90 < pixels[40, 4].min() <= pixels[40, 4].max() < 245


def test_a_lit_finish_glows_in_the_dark(stage, tmp_path):
    lamp = new_object("Lamp", bpy.data.lights.new("Lamp", "POINT"), stage.collection)
    lamp.data.energy = 0
    middles = []
    for finish in ("plain", "lit"):
        subject = add_box(stage, (1, 1, 1), finish=finish)
        render_still(tmp_path / "dark.png", [subject], 0, SMALL)
        middles.append(picture(tmp_path / "dark.png")[24, 32, 0])
        bpy.data.objects.remove(subject)
    assert middles[0] < 10
    assert 100 < middles[1] < 240


def test_a_still_leaves_the_scene_as_it_was(stage, tmp_path):
    subject = add_box(stage, (1, 1, 1))
    if hasattr(stage.render.image_settings, "media_type"):
        stage.render.image_settings.media_type = "VIDEO"
    stage.render.image_settings.file_format = "FFMPEG"
    stage.view_settings.look = "AgX - Punchy"
    before = settings(stage)
    render_still(tmp_path / "still.png", [subject], 0, SMALL)
    assert settings(stage) == before
    assert [path.name for path in tmp_path.iterdir()] == ["still.png"]
    assert (tmp_path / "still.png").read_bytes().startswith(b"\x89PNG")


def test_refusals_leave_no_trace(stage, tmp_path):
    subject, empty = add_box(stage, (1, 1, 1)), new_object("Marker", None, stage.collection)
    before = settings(stage)
    with pytest.raises(PiGraphError, match=r"still\.blend.*\.png"):
        render_still(tmp_path / "still.blend", [subject], 0, SMALL)
    with pytest.raises(PiGraphError, match="'Marker': has no visible surface"):
        render_still(tmp_path / "still.png", [empty], 0, SMALL)
    assert settings(stage) == before
    assert not list(tmp_path.iterdir())
