"""A .blend with all that the add-on saves, and no body's mesh: those are MakeHuman's, and are put back on opening."""

import json
import lzma

import bpy
import numpy as np
import trimesh

import pigraph
from pigraph.learning.body.builtin import builtin
from pigraph.pigraph_addon import tags
from pigraph.pigraph_addon.characters.people import add_person
from pigraph.pigraph_addon.writing.belongings import body_of, stamp
from pigraph.tests.promises.kept import BLEND, enter, told_of_the_blend
from pigraph.tests.scenes import box, save_recording

ops = bpy.ops.pigraph
FPS = 4
OWN = "girl"  # the body that stands for an artist's rig
SCRIPT = "INT. HALL - DAY\n\nADA (30s) waves and nods.\n\nADA\nHello.\n"


def write_blend(folder, scratch):
    """Returns what the public functions tell of it. The plot, the grasps and the bone map are written beside it."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    first = bpy.context.scene
    for fill in (_storyboard, _snapshots, _tabletop, _walk, _gesture, _capture):
        bpy.data.scenes.new(name := fill.__name__[1:].title()).render.fps = FPS
        fill(enter(name), folder, scratch)
    bpy.data.scenes.remove(first)
    told = told_of_the_blend()
    for body in _bodies():
        body.data = bpy.data.meshes.new("No body")
    # Without the windows, which hold the folders that were last browsed.
    bpy.data.libraries.write(str(scratch / "scenes.blend"), {*bpy.data.scenes}, compress=False)
    content = (scratch / "scenes.blend").read_bytes()
    (folder / BLEND).write_bytes(lzma.compress(content, preset=9 | lzma.PRESET_EXTREME))
    return told


def open_blend(folder, scratch, with_bodies=True):
    (scratch / "scenes.blend").write_bytes(lzma.decompress((folder / BLEND).read_bytes()))
    bpy.ops.wm.open_mainfile(filepath=str(scratch / "scenes.blend"))
    for body in _bodies() if with_bodies else ():
        lender = add_person("Lender", builtin(body.parent.data.get(tags.BODY, OWN)), bpy.context.scene.collection)
        body.data = lender.children[0].data
        bpy.data.batch_remove([lender, lender.data, *lender.children])
        if tags.has(body, tags.ADDED):
            stamp(body)


def _bodies():
    people = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    return [child for person in people for child in person.children if child.vertex_groups or child in body_of(person)]


def _block(name, noun, size, **properties):
    (block := box(name, size, **properties))[tags.CATEGORY] = noun
    return block


def _storyboard(scene, folder, scratch):
    _block("Floor of the hall", "floor", (6, 6, 0.02), location=(0, 0, -0.02))
    _block("Bench", "stool", (0.4, 0.4, 0.45), location=(2, 2, 0))
    (text := bpy.data.texts.new("Hall")).write(SCRIPT)
    given = scene.pigraph.storyboard
    given.source, given.text, given.motion, given.aspect, given.seed = "TEXT", text, "keys", "4:3", 2
    given.cast["ADA"].body, given.paper, given.per_page = "old_woman", "letter", "4"
    ops.storyboard()
    pigraph.revise_beat(2, seconds=3)
    pigraph.lock_beat(1)
    given.index = 2
    ops.reword_beat(text="Good evening.")  # which waits to be applied


def _snapshots(scene, folder, scratch):
    given = scene.pigraph
    given.on = _block("Crate", "stool", (0.4, 0.4, 0.45))
    given.text, given.body, given.seed, given.source = "sit-stool+drink-cup", "woman", 5, "FOLDER"
    ops.stage()
    person = pigraph.another_take().people[0]
    pigraph.pin(person, "left_foot")
    pigraph.lock(person)
    given.costs.reach, given.costs.rival.behaviour, given.graph.speed = 3.0, "run", 1.5


def _tabletop(scene, folder, scratch):
    _block("Board", "table", (1.2, 0.8, 0.04), location=(0, 0, 0.7))
    _block("Seat", "chair", (0.4, 0.4, 0.45), location=(0, -0.65, 0), rotation_euler=(0, 0, np.pi))
    made = pigraph.tabletop(plot="move cup", seed=1, hand="right")
    pigraph.save_plot(folder / "plot.json")
    scene.frame_set((made.starts[0] + scene.frame_end) // 2)
    pigraph.save_grasp(folder / "grasps.json")
    ops.show_steps()


def _walk(scene, folder, scratch):
    _block("Goal", "stool", (0.4, 0.4, 0.45), location=(0, -2, 0))
    given = scene.pigraph.animation
    given.text, given.seed, given.steering = "A boy walks to the stool", 4, "robot"
    ops.animate()


def _gesture(scene, folder, scratch):
    person = pigraph.add_figure(OWN)
    del person.data[tags.BODY]
    pigraph.map_bones(person, {"head": "head", "index_03_l": None}, save=folder / "bones.json")
    given = scene.pigraph.gesture
    given.person, given.kind, given.hand = person, "wave", "left"
    ops.gesture()
    given.segments[0].hold = 0.5


def _capture(scene, folder, scratch):
    scan, track = save_recording(scratch / "recording")
    seat = trimesh.creation.box((0.45, 0.45, 0.45)).apply_translation((0, 0, 0.225))  # far smaller than its chair
    seat.export(scan)
    groups = [{"label": "chair:seat", "segments": [1]}]
    scan.with_suffix(".segs.json").write_text(json.dumps({"segIndices": [1] * 8, "segGroups": groups}))
    pigraph.import_scan(scan, up="z", units="m", floor=0)
    pigraph.import_track(track)
