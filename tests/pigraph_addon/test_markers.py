import pytest

from pigraph import PiGraphError
from pigraph.pigraph_addon.training.markers import MarkedRange, actions_in, add_ranges, read_ranges


def mark(scene, *markers):
    for name, frame in markers:
        scene.timeline_markers.new(name, frame=frame)


def test_markers_pair_up_however_they_are_typed_and_others_are_ignored(scene):
    mark(scene, ("sit-couch end", 9), ("Sit:Couch  START", 9), ("sit-couch start", 2), ("sit-couch end", 20))
    mark(scene, ("F_01", 1), ("Scene start", 1), ("read-book start @Anna B", 3), ("read-book end@Anna B", 3))
    sit, read = actions_in("sit-couch"), actions_in("read-book")
    assert read_ranges() == [(2, 9, sit, ""), (3, 3, read, "Anna B"), (9, 20, sit, "")]


def test_more_actions_than_a_name_holds_survive():
    spec = "look-whiteboard+read-notebook+restfeet-coffeetable+sit-armchair"
    add_ranges([span := MarkedRange(1, 5, actions_in(spec))])
    assert read_ranges() == [span]


@pytest.mark.parametrize(
    ("markers", "cause"),
    [
        ([("start", 4)], "start' at frame 4 has no"),
        ([("end", 4)], "end' at frame 4 has no"),
        ([("end", 4), ("start", 6)], "end' at frame 4 has no"),
        ([("start", 1), ("start", 5), ("end", 9)], "start' at frame 1 has no"),
        ([("start", 1), ("end", 5), ("end", 9)], "end' at frame 9 has no"),
        ([("+read start", 1)], "at frame 1: 'read' is not a verb-noun pair"),
    ],
)
def test_a_stray_marker_is_named(scene, markers, cause):
    mark(scene, *((f"sit-couch {edge}", frame) for edge, frame in markers))
    with pytest.raises(PiGraphError, match=cause):
        read_ranges()
