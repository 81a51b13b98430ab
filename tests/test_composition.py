"""Actions that were never seen together, objects that nobody named, and several people."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pigraph.learning.beat import Action, Beat, spec_of
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.transforms import to_local, upright
from pigraph.learning.pigraphs.frames import Frames
from pigraph.learning.staging import stage
from pigraph.learning.starter import starter_model
from pigraph.tests.staged import height_over, joint, piece, seat_gap, skin, take_of
from pigraph.tests.test_handling import gap, staged, surface


def faces(performance, point):
    line = point - joint(performance, "head")
    return Frames.of(performance.character, performance.motion).gazes[0] @ line / np.linalg.norm(line) > 0.85


def test_a_keyboard_brings_its_desk_a_chair_and_a_monitor():
    typist, added = staged("type-keyboard")
    assert set(added) == {"keyboard", "desk", "chair", "monitor"}
    for noun in ("keyboard", "monitor"):
        assert abs(height_over(added[noun].transform[None, :3, 3], added["desk"])) < 0.003
    for side in "lr":
        assert gap(skin(typist, "hand", side=side), surface(added["keyboard"], "keys")) < 0.01


def test_legs_hands_and_hips_each_do_their_own_action_though_never_seen_together():
    assert "read-book+restfeet-stool+sit-chair" not in starter_model().pigraphs
    person, added = staged("sit-chair+read-book+restfeet-stool", body="woman")
    assert -0.03 < seat_gap(person, added["chair"]) < 0.01
    assert -0.02 < height_over(skin(person, "heel", "calf"), added["stool"]) < 0.01
    assert gap(skin(person, "hand"), surface(added["book"])) < 0.005
    assert faces(person, person.eyeline)


def test_two_props_go_to_two_hands_and_a_second_stool_takes_the_feet():
    assert sorted(staged("grasp-cup+call-phone")[0].held.values()) == ["hand_l", "hand_r"]
    person = staged("sit-stool+restfeet-stool")[0]
    seat, rest = person.added
    assert -0.03 < seat_gap(person, seat) < 0.01
    assert -0.02 < height_over(skin(person, "heel", "calf"), rest) < 0.01


def test_a_laptop_goes_on_the_desk_that_is_there_and_on_the_lap_on_a_couch():
    desk, chair = piece("desk", at=(1, 1, 0)), piece("chair", "slat_back", at=(1, 0.3, 0), heading=np.pi)
    typist, added = staged("type-laptop", desk, chair)
    assert set(added) == {"laptop"}
    assert added["laptop"].support == desk.part.name
    assert not typist.held
    typist, added = staged("sit-couch+type-laptop")
    assert set(added) == {"couch", "laptop"}
    assert gap(skin(typist, "thigh", "hips"), surface(added["laptop"])) < 0.01


def test_a_verb_on_a_new_noun_brings_that_nouns_own_support():
    take = take_of("touch-microwave")
    added = {thing.part.category: thing for thing in take.performances[0].added}
    assert "never observed" in take.report[0]
    assert set(added) == {"microwave", "counter"}
    assert gap(skin(take.performances[0], "hand"), surface(added["microwave"])) < 0.012


def test_two_people_watch_one_tv_and_a_third_keeps_out_of_their_view():
    first, second, third = take_of("sit-couch+look-tv | sit-couch+look-tv | stand-floor").performances
    assert {thing.part.category for thing in first.added} == {"couch", "tv", "tvstand"}
    assert second.added == ()
    tv = next(thing for thing in first.added if thing.part.category == "tv")
    for viewer in (first, second):
        assert faces(viewer, viewer.eyeline)
        assert to_local(tv.transform, joint(viewer, "head"))[1] < -1
        assert gap(np.linspace(joint(viewer, "head"), viewer.eyeline, 60), skin(third)) > 0.1


def test_a_prop_in_someones_hand_serves_no_one_else():
    one, other = take_of("grasp-cup | touch-cup").performances
    assert {thing.part.category for thing in other.added} == {"cup", "table"}
    assert one.added[0].part.name not in other.used


@pytest.mark.parametrize(("manner", "upwards"), [("supine", 1), ("prone", -1)])
def test_a_word_for_the_manner_chooses_the_posture(manner, upwards):
    for seed in range(2):
        beat = Beat("beat", "Woman", (Action("lie", "floor"),), seed, manner=(manner,))
        (person,) = stage([(beat, builtin("woman"))], Room(), None, Catalog()).performances
        assert upwards * -Frames.of(person.character, person.motion).turns[0, 0, 2, 1] > 0.8


def test_another_take_keeps_the_furniture_and_props_and_changes_the_pose():
    beat = Beat("beat", "Man", (Action("sit", "couch"), Action("drink", "cup")))
    takes = [
        stage([(replace(beat, take=n), builtin("man"))], Room(), None, Catalog()).performances[0] for n in range(3)
    ]
    assert len({take.added[0].part.key for take in takes}) == 1
    assert len({len(take.added[1].part.mesh.vertices) for take in takes}) == 1
    assert max(np.linalg.norm(skin(takes[0]) - skin(take), axis=1).max() for take in takes) > 0.15


def test_the_result_does_not_depend_on_what_the_verbs_are_called():
    graphs = [
        replace(graph, actions=tuple(Action(f"x{verb}", noun) for verb, noun in graph.actions))
        for graph in starter_model().pigraphs.values()
    ]
    renamed = replace(starter_model(), pigraphs={spec_of(graph.actions): graph for graph in graphs})
    for text, alias in (("call-phone+lean-wall", "xcall-phone+xlean-wall"), ("write-poster", "xwrite-poster")):
        np.testing.assert_array_equal(skin(staged(text)[0]), skin(staged(alias, model=renamed)[0]))


@pytest.mark.parametrize("text", ["write-notebook+read-notebook", "read-notebook+write-notebook"])
def test_of_two_actions_on_one_object_the_one_that_asks_more_is_done_and_the_report_says_so(text):
    take = take_of(text)
    assert "pen" in {thing.part.category for thing in take.performances[0].added}
    assert "read-notebook is shown as part of write-notebook." in take.report


def test_the_mouse_stays_in_the_right_hand_while_the_left_types():
    for seed in range(2):
        person, added = staged("type-keyboard+use-mouse", seed=seed)
        assert gap(skin(person, "hand", side="r"), surface(added["mouse"])) < 0.01
        assert gap(skin(person, "hand", side="l"), surface(added["keyboard"])) < 0.01


@pytest.mark.parametrize("middle", [(0, 3), (0, -3), (3, 0), (-3, 0)])
def test_a_plain_slab_of_a_wall_is_leant_on_from_inside_the_room(middle):
    def slab(category, size, at):
        box = trimesh.creation.box(size)
        return Placed(
            Part(category, Mesh(np.array(box.vertices), np.array(box.faces)), category), upright(np.array(at), 0)
        )

    wall = slab("wall", (0.1, 6, 2.6) if middle[0] else (6, 0.1, 2.6), (*middle, 1.3))
    person, added = staged("lean-wall", wall, slab("floor", (6, 6, 0.02), (0, 0, -0.01)))
    assert not added
    assert 2.5 < joint(person, "pelvis")[:2] @ middle / 3 < 2.9


def test_someone_with_their_back_to_a_wall_looks_at_a_poster_on_another():
    person = staged("lean-wall+look-poster", seed=1)[0]
    assert sorted(thing.part.category for thing in person.added) == ["poster", "wall", "wall"]
    assert faces(person, person.eyeline)
