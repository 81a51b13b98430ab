import math

import bpy
import pytest

import pigraph
from pigraph.pigraph_addon.scene import select_only
from pigraph.pigraph_addon.staging.uses import pelvis_of
from pigraph.tests.scenes import add, box, own, reopen, state


@pytest.fixture
def stools():
    return [own("Stool", "stool", location=(x, 0, 0)) for x in (0, 2, 4)]


def place(staged):
    return round(staged.people[0].location.x)


def test_on_beats_the_selection_which_beats_chance_and_an_edit_moves_them(stools):
    select_only([stools[2]], stools[2])
    assert place(pigraph.snapshot("sit-stool", on=stools[1].name)) == 2
    assert place(pigraph.snapshot("sit-stool")) == 4
    assert place(pigraph.edit_beat(on=stools[0])) == place(pigraph.another_take()) == 0


def test_the_cursor_is_in_the_scenes_units(scene, stools):
    scene.unit_settings.scale_length = 0.5
    for stool in stools:
        stool.scale *= 2
    scene.cursor.location = (4.3, 0, 0)
    assert place(pigraph.snapshot("sit-stool", near="cursor")) == 4


def test_a_chosen_box_stays_the_chair_through_renaming_and_reopening(tmp_path):
    own("Chair", "chair")
    crate = box("Cube.014", (0.45, 0.45, 0.45), location=(3, 0, 0))
    assert place(pigraph.snapshot("sit-chair", on=crate)) == 3
    crate.name = "Crate"
    box("Cube.014", (0.45, 0.45, 0.45), location=(-3, 0, 0))
    reopen(tmp_path)
    assert place(pigraph.edit_beat(actions=["sit-chair", "drink-cup"])) == 3
    select_only([bpy.data.objects["Crate"]], None)
    bpy.ops.object.delete()
    assert place(pigraph.another_take()) != 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"on": "Stol"}, "Did you mean 'Stool'"),
        ({"on": "Marker"}, "'Marker' cannot serve"),
        ({"on": "Stool/couch"}, "'Stool/couch' cannot serve"),
        ({"on": 3}, "not an object"),
        ({"near": "here"}, "three numbers"),
    ],
)
def test_what_cannot_be_meant_is_refused(stools, options, cause):
    add("Marker")
    before = state()
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.snapshot("sit-stool", **options)
    assert state() == before


def test_unnamed_furniture_keeps_its_sitter_through_takes_and_a_move():
    chairs = [own(f"Cube.00{x}", "chair", location=(x, 0, 0)) for x in (0, 2, 4)]
    first = place(pigraph.snapshot("sit-chair"))
    assert [place(pigraph.another_take()) for _ in range(3)] == [first] * 3
    chairs[first // 2].location.x = 7
    assert place(pigraph.refit()) == place(pigraph.another_take()) == 7


@pytest.mark.parametrize("seat", [(0.07, -0.2), (-0.7, -1.0)])
def test_a_chair_of_a_scan_is_pointed_at_and_kept_through_takes_and_a_move(data, seat):
    (scan,) = pigraph.import_scan(data / "rooms" / "office_small.ply").objects

    def miss(staged):
        return math.dist(pelvis_of(staged.people[0])[:2] - scan.location[:2], seat)

    assert miss(pigraph.snapshot("sit-chair", near=(*seat, 0.5))) < 0.3
    assert miss(pigraph.another_take()) < 0.3
    scan.location.x += 0.8
    assert miss(pigraph.refit()) < 0.3
    assert miss(pigraph.another_take()) < 0.3
