"""The camera that follows an animation from a text, and whose its keys are."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view

import pigraph
from pigraph.pigraph_addon.writing.belongings import is_untouched
from pigraph.pigraph_addon.writing.keys import action_of, curves_of
from pigraph.tests.scenes import reopen


def cross():
    return pigraph.animate("walk", start=(-3, 0), goal=(3, 0))


def pictured(person, frame):
    """(2, 2): the head and a foot, as shares of the picture."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    points = (person.matrix_world @ person.pose.bones[bone].head for bone in ("head", "ball_l"))
    return np.array([world_to_camera_view(scene, scene.camera, point)[:2] for point in points])


def test_the_sitter_is_large_and_central_and_the_camera_moves_smoothly(scene):
    done = pigraph.animate("She walks to the couch, sits down, then gets up and runs to the table")
    (person,), views, turns = done.people, [], []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        views.append(pictured(person, frame))
        turns.append(scene.camera.rotation_euler[:])
    assert 0.05 < np.min(views) < np.max(views) < 0.95
    head, foot = pictured(person, done.deeds[0][1][1])
    assert head[1] - foot[1] > 0.4
    assert abs(head[0] - 0.5) < 0.15
    assert np.degrees(np.abs(np.diff(turns, 2, axis=0)).max()) * scene.render.fps**2 < 25


def test_redoing_and_removing_leave_no_keys_and_a_camera_that_is_still_pigraphs(scene, tmp_path):
    cross()
    count = len(bpy.data.actions)
    reopen(tmp_path)
    cross()
    camera = bpy.context.scene.camera
    assert action_of(camera).name == "Camera pan (PiGraph)"
    assert len(bpy.data.actions) == count
    bpy.context.scene.frame_set(40)
    pigraph.remove_animation()
    assert not bpy.data.actions
    assert is_untouched(camera)


def test_the_artists_camera_is_not_keyed(scene):
    scene.camera = bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine"))
    scene.collection.objects.link(scene.camera)
    cross()
    assert not scene.camera.animation_data
    assert not scene.camera.data.animation_data


def test_keys_that_the_artist_has_edited_stay(scene):
    cross()
    curves_of(scene.camera)[0].keyframe_points[1].co.y = 1.25
    cross()
    pigraph.remove_animation()
    assert curves_of(scene.camera)[0].keyframe_points[1].co.y == 1.25


@pytest.mark.parametrize("moved", [False, True])
def test_staging_someone_ends_the_pan_unless_the_camera_was_moved(scene, moved):
    cross()
    scene.camera.location.z += moved
    pigraph.snapshot("stand-floor")
    assert bool(action_of(scene.camera)) == moved
    assert is_untouched(scene.camera) != moved
    assert all(action.users for action in bpy.data.actions)


def test_the_camera_stands_still_for_someone_who_stays(scene):
    pigraph.animate("She waves")
    assert not scene.camera.animation_data
