import bpy
import pytest

import pigraph
from pigraph.learning.gestures.files import read_schema
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.gestures.schema import Place
from pigraph.operators.gestures.segment_list import listed_schema
from pigraph.pigraph_addon.gestures.boundaries import boundary_markers
from pigraph.pigraph_addon.gestures.records import gestures_on
from pigraph.tests.operators.test_operators import settings
from pigraph.tests.pigraph_addon.test_gesture_learning import clip, write
from pigraph.tests.scenes import box, state

__all__ = ["settings"]
ops = bpy.ops.pigraph


def told(person):
    return [(each.name, each.frame, each.last) for each in gestures_on(person)]


def test_the_list_holds_every_starter_gesture_without_loss(settings):
    for name, schema in starter_gestures().items():
        settings.gesture.kind = name
        assert listed_schema(bpy.context) == schema


def test_an_edit_changes_its_field_and_keeps_what_is_not_shown(settings, tmp_path):
    given, marks = settings.gesture, starter_gestures()["marks"]
    given.kind = "marks"
    first, second = given.segments
    first.type, first.pose, first.look.kind = "straight", "fist", "none"
    second.end.kind, second.end.object, second.hold = "object", box("Cup"), 0.7
    ops.move_segment(by=1)
    ops.save_gesture(filepath=str(tmp_path / "mine.json"))
    saved = read_schema(tmp_path / "mine.json")
    back, mark = saved.segments
    assert (mark.path.type, mark.hand_motion.fingers[0].pose, mark.head) == ("straight", "fist", None)
    own = marks.segments[0].path
    assert (mark.path.touches, mark.path.orientation, saved.targets) == (own.touches, own.orientation, marks.targets)
    assert (back.path.end, back.path.hold, back.path.part) == (Place(object="Cup"), 0.7, "index")
    given.kind = "nod"
    ops.load_gesture(filepath=str(tmp_path / "mine.json"))
    assert listed_schema(bpy.context) == saved


def test_a_played_gesture_follows_edits_with_its_path(scene, settings):
    given, person = settings.gesture, pigraph.add_figure()
    assert not any(each.poll() for each in (ops.remove_gesture, ops.next_gesture, ops.add_target, ops.mark_gesture))
    given.kind = "point"
    ops.gesture()
    ((_, _, last),) = told(person)
    given.frame = 100
    assert told(person) == [("point", 100, pytest.approx(last + 99, abs=1))]
    reach = scene.objects["Right hand path"].dimensions.x
    scene.cursor.location = (-3, 0, 1.5)
    ops.add_target()
    assert scene.objects["Right hand path"].dimensions.x > reach + 0.1
    before = told(person)
    given.segments[0].end.location = "nowhere"
    assert ("nowhere" in given.problem, told(person)) == (True, before)
    ops.next_gesture()
    given.kind = "nod"
    ops.gesture()
    ops.edit_gesture(index=0)
    assert (given.kind, len(given.targets), given.problem) == ("point", 1, "")
    ops.remove_gesture(index=0)
    assert [name for name, *_ in told(person)] == ["nod"]


def test_the_viewport_shows_the_chosen_segment(scene, settings):
    given, person = settings.gesture, pigraph.add_figure()
    given.kind, scene.frame_current = "count", 40
    ops.gesture_from_here()
    ops.gesture()
    assert told(person)[0][1] == 40
    assert given.segments[0].frame < scene.frame_current < given.segments[1].frame
    given.index = 2
    assert given.segments[2].frame < scene.frame_current < given.segments[3].frame


def test_the_only_person_is_not_their_own_target(scene, settings):
    person, lamp = pigraph.add_figure(), box("Lamp")
    lamp.location = (2, -2, 1)
    person.select_set(True)
    lamp.select_set(True)
    settings.gesture.kind = "point"
    ops.add_target()
    ops.gesture()
    assert ([row.object for row in settings.gesture.targets], settings.gesture.played) == ([lamp], person)


def test_gesture_is_one_undo_step(settings):
    pigraph.add_figure()
    bpy.ops.ed.undo_push()
    before = state()
    assert ops.gesture("EXEC_DEFAULT", True) == {"FINISHED"}
    assert state() != before
    bpy.ops.ed.undo()
    assert state() == before


def test_from_capture_marks_writes_and_lists(scene, settings, tmp_path):
    pigraph.import_track(write(tmp_path / "loop.bvh", clip()))
    ops.mark_gesture()
    count, scene.frame_current = len(boundary_markers()), boundary_markers()[1][1].frame
    ops.toggle_boundary(side="r")
    assert len(boundary_markers()) == count - 1
    ops.learn_gesture(filepath=str(tmp_path / "m.pigraph"), called="round")
    assert (settings.gesture.kind, settings.gesture.segments[0].type) == ("round", "data")
    ops.clear_boundaries()
    assert not scene.timeline_markers
    assert "Right hand trail" not in scene.objects
