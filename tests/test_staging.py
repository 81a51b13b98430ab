from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import cKDTree

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.transforms import to_local, upright
from pigraph.learning.io.folder import find_recordings, read_recording
from pigraph.learning.pigraphs.frames import Frames
from pigraph.learning.staging import stage
from pigraph.tests.staged import height_over, joint, learned, piece, seat_gap, seated, sitting_down, skin, take_of


def only(take):
    (performance,) = take.performances
    return performance


def assert_seated(performance, seat):
    assert -0.04 < seat_gap(performance, seat) < 0.01
    assert joint(performance, "head")[2] - joint(performance, "pelvis")[2] > 0.3
    assert skin(performance)[:, 2].min() > -0.012


@pytest.mark.parametrize(
    ("noun", "body"), [("couch", "woman"), ("chair", "old_man"), ("armchair", "girl"), ("stool", "boy")]
)
def test_a_person_sits_on_the_furniture_that_is_there_wherever_it_stands(noun, body):
    seat = piece(noun, at=(2, -1, 0), heading=2.0)
    sitter = only(take_of(f"sit-{noun}", seat, body=body))
    assert_seated(sitter, seat)
    assert sitter.added == ()
    assert Frames.of(sitter.character, sitter.motion).headings[0] == pytest.approx(2.0, abs=0.25)


def test_a_mans_feet_are_on_the_floor_and_a_childs_hang_from_a_table():
    assert abs(skin(seated()[0], "heel", "toes")[:, 2].min()) < 0.008
    child = only(take_of("sit-table", body="girl"))
    assert skin(child)[:, 2].min() > 0.2
    assert "toes_l" not in child.motion.contacts


def test_a_lying_head_is_on_a_pillow():
    bed = piece("bed", "double")
    sleeper = only(take_of("lie-bed", bed, body="woman"))
    pillows = [n for n, name in enumerate(bed.part.labels.names) if name == "bed:pillow"]
    middles = np.array([bed.part.mesh.vertices[bed.part.labels.vertex_pieces == n].mean(axis=0) for n in pillows])
    assert np.linalg.norm((middles - skin(sleeper, "head").mean(axis=0))[:, :2], axis=1).min() < 0.22
    assert -0.04 < height_over(skin(sleeper, "head"), bed) < 0.015


def test_both_feet_of_someone_standing_on_a_chair_are_on_its_seat():
    chair = piece("chair", "slat_back")
    climber = only(take_of("stand-chair", chair))
    for side in "lr":
        assert abs(height_over(skin(climber, "heel", "toes", side=side), chair)) < 0.01


def test_a_seed_repeats_its_take_and_another_seed_differs():
    couch = piece("couch", "boxy")
    first, again, *others = (skin(only(take_of("sit-couch", couch, seed=seed))) for seed in (0, 0, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert all(np.linalg.norm(first - other, axis=1).max() > 0.1 for other in others)


def test_two_people_share_a_couch_without_touching_and_get_a_chair_each():
    one, other = take_of("sit-couch | sit-couch", piece("couch", "boxy")).performances
    assert other.added == ()
    assert np.linalg.norm(joint(one, "pelvis") - joint(other, "pelvis")) > 0.35
    assert cKDTree(skin(one, "hips", "waist", "chest")).query(skin(other, "hips", "waist", "chest"))[0].min() > 0.01
    for seed in range(4):
        one, other = take_of("sit-chair | sit-chair", seed=seed).performances
        assert len(one.added) == len(other.added) == 1
        assert_seated(other, other.added[0])


def test_a_couch_that_was_modelled_backwards_is_sat_on_from_its_open_side():
    part = piece("couch", "boxy").part
    backwards = Placed(Part("Couch", Mesh(part.mesh.vertices * (-1, -1, 1), part.mesh.faces), "couch"))
    sitter = only(take_of("sit-couch", backwards))
    assert joint(sitter, "calf_l")[1] > joint(sitter, "pelvis")[1] + 0.25
    assert joint(sitter, "pelvis")[2] < 0.65


def test_a_taught_verb_carries_over_to_another_body_and_object():
    model, stool = learned(sitting_down()), piece("stool", "square")
    take = take_of("perch-stool", stool, body="woman", model=model)
    assert_seated(only(take), stool)
    assert "adapted from the model's" in take.report[0]


def test_what_a_model_lacks_comes_from_the_starter_and_the_report_says_so():
    model = learned(sitting_down())
    assert "starter" in take_of("stand-floor", model=model).report[0]
    assert "starter" not in " ".join(take_of("perch-chair", model=model).report)


def test_a_second_object_is_put_where_it_was_seen_and_on_its_support():
    sitter, chair = seated()
    gaze = Frames.of(sitter.character, sitter.motion).gazes[0]
    table = piece("table", "dining", at=np.append(1.4 * gaze[:2], 0))
    top = table.part.mesh.bounds[1, 2]
    stool = replace(piece("stool", "pouf"), transform=upright(table.transform[:3, 3] + (0, 0, top), 0))
    model = learned(sitting_down("perch-chair+admire-stool", things=(chair, table, stool)))
    admirer = only(take_of("perch-chair+admire-stool", model=model, seed=3))
    added = {thing.part.category: thing for thing in admirer.added}
    assert set(added) == {"chair", "table", "stool"}
    assert added["stool"].support == added["table"].part.name
    assert abs(height_over(added["stool"].transform[None, :3, 3], added["table"])) < 0.005
    x, y, _ = to_local(added["chair"].transform, added["stool"].transform[:3, 3])
    np.testing.assert_allclose((abs(x), y), (abs(1.4 * gaze[0]), 1.4 * gaze[1]), atol=0.2)  # a take may be mirrored
    line = added["stool"].transform[:3, 3] + (0, 0, 0.2) - joint(admirer, "head")
    assert Frames.of(admirer.character, admirer.motion).gazes[0] @ line / np.linalg.norm(line) > np.cos(np.radians(15))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sitt-couch", "action 'sitt'. Did you mean 'sit'"),
        ("sit-cuoch", "'cuoch'. Did you mean 'couch'"),
        ("sit-chair+lie-bed", "each takes their weight"),
        ("look-tv+look-poster", "each takes their eyes"),
        ("grasp-cup+grasp-bottle+call-phone", "more than two hands"),
        ("touch-floor", "adapted to the floor"),
    ],
)
def test_an_unknown_word_or_an_impossible_set_of_actions_is_refused_with_the_cause(text, cause):
    with pytest.raises(PiGraphError, match=cause):
        take_of(text)


def test_furniture_that_cannot_hold_the_pose_is_refused_with_the_cause():
    wall = Mesh(np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1.0)]), np.array([(0, 1, 2), (0, 2, 3)]))
    with pytest.raises(PiGraphError, match=r"No place fits sit-chair.*no upper side"):
        take_of("sit-chair", Placed(Part("Chair", wall, "chair")))


def test_real_recordings_alone_teach_sitting(data):
    folder = data / "i3db"
    model = learned(*(read_recording(path, folder) for path in find_recordings(folder)))
    for noun in ("couch", "chair"):
        assert not any(posture.standing for posture in model.pigraphs[f"sit-{noun}"].postures)
        take = take_of(f"sit-{noun}", model=model)
        assert_seated(only(take), only(take).added[0])
        assert skin(only(take), "heel", "toes")[:, 2].min() < 0.01
        assert "starter" not in " ".join(take.report)


def test_a_missing_seat_goes_to_the_table_that_is_there():
    table = piece("table", "dining", at=(0, -1.4, 0))
    model = learned(sitting_down("perch-chair+admire-table", things=(seated()[1], table)))
    moved = piece("table", "dining", at=(4, 3, 0), heading=np.pi / 2)
    (chair,) = only(take_of("perch-chair+admire-table", moved, model=model)).added
    np.testing.assert_allclose(to_local(moved.transform, chair.transform[:3, 3]), (0, 1.4, 0), atol=0.15)


def test_a_dolls_chair_is_a_last_resort_and_is_doubted():
    real = piece("chair", "slat_back", at=(3, 0, 0))
    toy = Placed(Part("Toy", Mesh(real.part.mesh.vertices * 0.1, real.part.mesh.faces), "chair"))
    assert all(only(take_of("sit-chair", toy, real, seed=seed)).used == ("Chair",) for seed in range(3))
    low = Placed(Part("Toy", Mesh(real.part.mesh.vertices * 0.3, real.part.mesh.faces), "chair"))
    assert "Doubtful: Toy is of an unusual height for it." in take_of("sit-chair", low).report


def test_meshes_without_area_or_vertices_are_harmless():
    line = Mesh(np.array([(0.5, 0, 0.3), (0.6, 0, 0.3), (0.7, 0, 0.3)]), np.array([(0, 1, 2)]))
    nothing = Mesh(np.zeros((0, 3)), np.zeros((0, 3), int))
    chair = piece("chair", "slat_back")
    things = Placed(Part("Line", line)), Placed(Part("Empty", nothing)), Placed(Part("Ghost", nothing, "chair"))
    assert_seated(only(take_of("sit-chair", chair, *things)), chair)


@pytest.mark.parametrize("seed", range(8))
def test_a_rig_with_no_skin_on_its_waist_or_hands_is_seated(seed):
    man, chair = builtin("man"), piece("chair", "slat_back")
    carriers = np.arange(joints.COUNT)
    carriers[joints.named("spine_01", "spine_02")] = 0
    for side in "lr":
        carriers[joints.named("hand", *joints.FINGERS, side=side)] = joints.INDEX[f"lowerarm_{side}"]
    plain = replace(man, skin=replace(man.skin, joints=carriers[man.skin.joints]))
    sitter = only(stage([(replace(seated()[0].beat, seed=seed), plain)], Room((chair,)), None, Catalog()))
    assert_seated(sitter, chair)


def test_a_learned_noun_that_nothing_can_supply_is_refused_with_the_remedy():
    with pytest.raises(PiGraphError, match="no throne, and none can be generated"):
        take_of("perch-throne", model=learned(sitting_down("perch-throne")))


def test_people_sit_in_the_middle_of_a_chair():
    chair = piece("chair", "slat_back")
    assert max(abs(joint(only(take_of("sit-chair", chair, seed=seed)), "pelvis")[0]) for seed in range(6)) < 0.05
