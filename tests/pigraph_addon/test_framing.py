"""Shots built by hand, checked with Blender's own rays and projection."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.limits import both_sides
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.rotations import from_angles, to_quaternions
from pigraph.learning.catalog.generate import generate
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import about_z, upright
from pigraph.pigraph_addon.camera.framing import best_view
from pigraph.pigraph_addon.camera.lighting import aim_lamp
from pigraph.pigraph_addon.camera.studio import add_studio
from pigraph.pigraph_addon.camera.subjects import read_subject
from pigraph.pigraph_addon.characters.people import add_person
from pigraph.pigraph_addon.characters.posing import Rig, pose
from pigraph.pigraph_addon.scene import in_units
from pigraph.pigraph_addon.writing.meshes import build_mesh
from pigraph.pigraph_addon.writing.writer import add_part
from pigraph.tests.scenes import add, box, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig

ARMS_DOWN = {"upperarm": (0, -10, 0)}
FOREARMS_OUT = {"upperarm": (-25, -4, 0), "lowerarm": (-72, 0, 0)}
SEATED = {"thigh": (-88, -4, 0), "calf": (85, 0, 0)}
FURNITURE = ("chair", "couch", "counter", "desk", "tvstand")  # which may run out of the picture


class Set:
    """Lays a shot out round someone who faces -Y at the origin, then turns the whole of it."""

    def __init__(self, facing=0.0):
        self.facing, self.people, self.things = facing, [], {}
        self.scene = bpy.context.scene
        self.scene.render.resolution_x, self.scene.render.resolution_y = 1280, 960

    def person(self, angles, hips=0.96, body="man", x=0.0, y=0.0, turn=0.0):
        rig = Rig(add_person(body, builtin(body), self.scene.collection), builtin(body), np.eye(4))
        rig.armature.matrix_world = in_units(np.eye(4))
        rotations = from_angles(both_sides(angles))
        rotations[0] = about_z(self.facing + turn) @ rotations[0]
        pose(rig, Motion((about_z(self.facing) @ (x, y, hips))[None], to_quaternions(rotations)[None]))
        self.people.append(rig.armature)

    def put(self, noun, x=0.0, y=0.0, z=0.0, turn=0.0):
        """Returns the height of its top."""
        part = generate(noun, np.random.default_rng(1))
        place = upright(about_z(self.facing) @ (x, y, z), self.facing + turn)
        self.things[noun] = add_part(Placed(part, place), self.scene.collection)
        return z + part.mesh.bounds[1, 2]

    def shoot(self):
        add_studio(self.scene.collection, [*self.people, *self.things.values()], self.facing)
        bpy.context.view_layer.update()
        return self.scene.camera


def at_a_whiteboard(shot):
    shot.person(ARMS_DOWN | {"upperarm": (-70, -10, 0), "lowerarm": (-50, 0, 0)})
    shot.put("wall", y=-0.68, turn=np.pi)
    shot.put("whiteboard", y=-0.59, z=0.95, turn=np.pi)


def against_a_wall(shot):
    shot.person(ARMS_DOWN)
    shot.put("wall", y=0.22)


def beside_a_wall(shot):
    shot.person(FOREARMS_OUT)
    shot.put("cup", 0.16, -0.46, 1.1)
    shot.put("wall", x=0.42, y=-0.5, turn=-np.pi / 2)


def at_a_desk(shot):
    shot.person(SEATED | FOREARMS_OUT | {"lowerarm": (-62, 0, -80)}, 0.58)
    shot.put("chair", y=-0.05)
    top = shot.put("desk", y=-0.66, turn=np.pi)
    shot.put("keyboard", y=-0.47, z=top, turn=np.pi)
    shot.put("monitor", y=-0.82, z=top, turn=np.pi)


def at_a_desk_in_a_corner(shot):
    at_a_desk(shot)
    shot.put("wall", x=1.0, turn=-np.pi / 2)
    shot.things["side"] = shot.things["wall"]
    shot.put("wall", x=-0.4, y=-1.1, turn=np.pi)


def watching_tv(shot):
    shot.person(SEATED | FOREARMS_OUT, 0.56, x=0.3)
    shot.person(SEATED | FOREARMS_OUT | {"lowerarm": (-40, 0, 0)}, 0.54, "woman", x=-0.35)
    shot.put("couch", y=-0.05)
    shot.put("tv", y=-2.5, z=shot.put("tvstand", y=-2.5, turn=np.pi), turn=np.pi)


def before_a_deep_tv(shot):
    shot.person(ARMS_DOWN)
    shot.things["tv"] = box("Set", (0.9, 0.5, 0.6), location=about_z(shot.facing) @ (0, -2.2, 0.7))
    shot.things["tv"].rotation_euler.z = shot.facing + np.pi


def at_a_microwave(shot):
    shot.person(FOREARMS_OUT | {"head": (25, 0, 0)})
    shot.put("microwave", y=-0.7, z=shot.put("counter", y=-0.7, turn=np.pi), turn=np.pi)


def before_a_poster(shot):
    shot.person(ARMS_DOWN)
    shot.put("wall", y=-1.6, turn=np.pi)
    shot.put("poster", y=-1.52, z=1.2, turn=np.pi)


def at_a_light_switch(shot):
    shot.person(FOREARMS_OUT | {"head": (25, 0, 0)})
    shot.put("wall", y=-0.66, turn=np.pi)
    shot.put("lightswitch", -0.2, -0.58, 1.15, turn=np.pi)


def face_to_face(shot):
    shot.person(ARMS_DOWN)
    shot.person(FOREARMS_OUT, 0.9, "woman", y=-1.1, turn=np.pi)


def behind_a_bookcase(shot):
    shot.person(FOREARMS_OUT | {"head": (25, 0, 0)})
    shot.put("book", y=-0.42, z=1.16)
    shot.put("bookcase", 0.7, -1.0, turn=0.6)
    del shot.things["bookcase"]


SHOTS = [
    *(at_a_whiteboard, against_a_wall, beside_a_wall, at_a_desk, at_a_desk_in_a_corner),
    *(watching_tv, face_to_face, behind_a_bookcase, at_a_microwave, before_a_poster, at_a_light_switch),
]


def bone(rig, name):
    return rig.matrix_world @ rig.pose.bones[name].head


def eyes(rig):
    return (bone(rig, "eye_l") + bone(rig, "eye_r")) / 2


def off_face(rig, place):
    ahead = rig.matrix_world.to_3x3() @ rig.pose.bones["eye_l"].vector
    return np.degrees(ahead.angle(place - eyes(rig)))


def reaches(place, point, within=0.06):
    depsgraph, line = bpy.context.evaluated_depsgraph_get(), point - place
    return not bpy.context.scene.ray_cast(depsgraph, place, line.normalized(), distance=line.length - within)[0]


def in_picture(scene, source):
    points = surface(source) / scene.unit_settings.scale_length
    return np.array([world_to_camera_view(scene, scene.camera, Vector(p)) for p in points[:: len(points) // 300 + 1]])


@pytest.mark.parametrize("facing", [0, 2.0])
@pytest.mark.parametrize("build", SHOTS)
def test_faces_and_hands_are_seen_and_lit_from_the_open_side(scene, build, facing):
    build(shot := Set(facing))
    camera, key = shot.shoot().location, scene.objects["Key"].location
    for rig in shot.people:
        assert any(reaches(camera, bone(rig, f"eye_{side}")) for side in "lr")
        assert 15 < off_face(rig, camera) < 115
        assert any(reaches(camera, bone(rig, f"hand_{side}")) for side in "lr")
        assert any(reaches(key, bone(rig, f"eye_{side}")) for side in "lr")
        assert off_face(rig, key) < 115
    walls = [thing for thing in shot.things.values() if thing["pigraph_category"] == "wall"]
    for wall in walls:
        assert all((wall.matrix_world.inverted() @ o.location).y < -0.3 for o in scene.objects if o.type == "LIGHT")
        assert (wall.matrix_world.inverted() @ camera).y < -0.5
    used = [thing for noun, thing in shot.things.items() if noun not in FURNITURE and thing not in walls]
    seen = np.vstack([in_picture(scene, o) for o in (*shot.people, *used)])[:, :2]
    assert 0.04 < seen.min() < seen.max() < 0.96
    assert np.ptp(seen, axis=0).max() > 0.7


@pytest.mark.parametrize(
    ("build", "noun"), [(beside_a_wall, "cup"), (at_a_desk, "keyboard"), (behind_a_bookcase, "book")]
)
def test_what_is_handled_is_seen(build, noun):
    build(shot := Set())
    camera, points = shot.shoot().location, surface(shot.things[noun])
    depsgraph, lines = bpy.context.evaluated_depsgraph_get(), points[:: len(points) // 40] - camera
    met = [shot.scene.ray_cast(depsgraph, camera, Vector(line))[4] for line in lines]
    assert met.count(shot.things[noun]) > len(met) / 2


@pytest.mark.parametrize(
    ("build", "noun"),
    [
        *((at_a_whiteboard, "whiteboard"), (watching_tv, "tv"), (before_a_deep_tv, "tv"), (at_a_desk, "monitor")),
        *((at_a_microwave, "microwave"), (before_a_poster, "poster"), (at_a_light_switch, "lightswitch")),
    ],
)
def test_what_is_watched_shows_its_front_beside_the_face(build, noun):
    build(shot := Set(1.0))
    camera = shot.shoot().location
    assert np.degrees((shot.things[noun].matrix_world.inverted() @ camera).angle(Vector((0, -1, 0)))) < 75
    assert off_face(shot.people[0], camera) < 115


def test_a_lamp_has_no_front_to_turn_the_camera_from_the_face():
    (shot := Set()).person(FOREARMS_OUT)
    shot.put("floorlamp", -0.2, -0.55)
    assert off_face(shot.people[0], shot.shoot().location) < 70


def test_hands_on_a_page_are_seen_from_above():
    (shot := Set()).person(SEATED | FOREARMS_OUT | {"lowerarm": (-62, 0, -80)}, 0.58)
    bpy.context.view_layer.update()
    hand = bone(shot.people[0], "middle_01_r")
    shot.put("notebook", hand.x, hand.y, hand.z - 0.04)
    assert np.degrees((shot.shoot().location - hand).angle(Vector((0, 0, 1)))) < 70


def test_a_bowed_face_is_not_lost_under_its_crown():
    (shot := Set()).person(FOREARMS_OUT | {"neck_01": (25, 0, 0), "head": (30, 0, 0)})
    rig, camera = shot.people[0], shot.shoot().location
    assert np.degrees(rig.pose.bones["head"].vector.angle(camera - eyes(rig))) > 45


def test_long_furniture_does_not_make_its_sitter_small(scene):
    (shot := Set()).person(SEATED | FOREARMS_OUT, 0.56)
    shot.things["bench"] = box("Bench", (3.4, 0.5, 0.45), location=(1.3, 0, 0))
    shot.shoot()
    assert np.ptp(in_picture(scene, shot.people[0])[:, 1]) > 0.7


def test_lamps_are_aimed_again_when_a_wall_comes_between(scene):
    (shot := Set()).person(ARMS_DOWN)
    shot.shoot()
    shot.put("wall", y=-0.6, turn=np.pi)
    assert scene.objects["Key"].location.y < -0.6
    subject = read_subject(shot.people)
    view = best_view(subject, 0, 4 / 3)
    for source in scene.objects:
        aim_lamp(source, subject, view)
    assert min(o.location.y for o in scene.objects if o.type == "LIGHT") > -0.6
    assert shot.things["wall"].location.y == pytest.approx(-0.6)


def test_a_room_that_is_used_is_not_framed_whole(scene):
    (shot := Set()).person(ARMS_DOWN)
    shot.things["scan"] = box("Scan", (9, 9, 3), location=(0, 0, -0.05))
    camera = shot.shoot()
    assert np.ptp(in_picture(scene, shot.people[0])[:, 1]) > 0.75
    assert all(max(map(abs, o.location.xy)) < 4.5 for o in scene.objects if o.type == "LIGHT" or o == camera)


def test_the_shot_is_the_same_in_any_unit():
    places = []
    for unit in (1, 0.01):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.unit_settings.scale_length = unit
        at_a_whiteboard(shot := Set())
        places.append(unit * np.array([shot.shoot().location, shot.scene.objects["Key"].location]))
    np.testing.assert_allclose(*places, atol=0.01)


def test_an_artists_rig_is_seen_from_where_its_head_turns(scene):
    rig = build_mixamo_rig()
    rig.pose.bones["mixamorig:Head"].rotation_mode = "XYZ"
    for turn in (1, -1):
        rig.pose.bones["mixamorig:Head"].rotation_euler.y = 1.2 * turn
        added = add_studio(scene.collection, [rig], 0)
        assert turn * scene.camera.location.x > 1
        bpy.data.batch_remove([*added, scene.world])


def test_the_camera_and_lamps_stay_inside_a_room_that_is_only_points(scene):
    (shot := Set()).person(ARMS_DOWN)
    points = np.random.default_rng(0).uniform(-1, 1, (60_000, 3))
    points = points / np.abs(points).max(axis=1, keepdims=True) * (2, 2, 1.3) + (0, 0, 1.25)
    add("Cloud", build_mesh("Cloud", Mesh(points, np.zeros((0, 3), int)), None))
    camera = shot.shoot()
    places = np.array([o.location for o in scene.objects if o.type == "LIGHT" or o == camera])
    assert (places < (2, 2, 2.55)).all()
    assert (places > (-2, -2, 0)).all()
