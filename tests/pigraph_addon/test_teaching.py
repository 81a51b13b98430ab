import bpy
import numpy as np
import pytest

import pigraph
from pigraph.benchmarks.by_hand import ALIKE, POSES, posed, set_up, unlikeness
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.generate import generate
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import upright
from pigraph.learning.language.vocabulary import default_vocabulary
from pigraph.learning.model import load_model
from pigraph.learning.starter import STARTER_FILE
from pigraph.pigraph_addon import cli
from pigraph.pigraph_addon.characters.animation import read_pose
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.training.lessons import read_lesson
from pigraph.pigraph_addon.writing.writer import add_part
from pigraph.tests.scenes import box, furniture, state
from pigraph.tools.mixamo_rig import build_mixamo_rig

HEADING = 1.0


@pytest.fixture
def model(tmp_path):
    return tmp_path / "mine.pigraph"


def on_another_chair(text, verb, model, body="woman"):
    """How unlike the taught pose the staged one is, and its scores."""
    bpy.ops.wm.read_homefile(use_empty=True)
    chair = Placed(generate("chair", np.random.default_rng(5), "upholstered"), upright(np.array([2.0, 1, 0]), HEADING))
    add_part(chair, bpy.context.scene.collection)
    staged = pigraph.snapshot(text, model=model, body=body)
    assert staged.objects == ()
    rig, man = read_rig(staged.people[0]), builtin("man")
    return unlikeness(man, posed(verb, man), rig.character, read_pose(rig), HEADING), staged.scores[0]


@pytest.mark.parametrize("verb", POSES)
def test_one_rough_pose_transfers_to_another_chair_and_body_in_a_sentence(model, verb):
    set_up(verb, pigraph.add_figure())
    assert pigraph.teach(verb, model).actions == (f"{verb}-chair",)
    angle, scores = on_another_chair(f"A woman {verb}s on the chair", verb, model)
    assert max(scores["penetration"], scores["gap"]) < 0.015
    assert angle < ALIKE < on_another_chair("sit-chair", verb, model)[0]


def test_an_artists_rig_teaches_with_a_pose_that_is_not_keyed(model):
    rig = build_mixamo_rig(t_pose=True)
    set_up("swivel", rig)
    for bone in rig.pose.bones:
        kept = bone.matrix_basis.copy()
        bone.matrix_basis = np.eye(4).tolist()
        bone.keyframe_insert("rotation_quaternion")
        bone.matrix_basis = kept
    before = state()
    pigraph.teach("swivel-chair", model)
    assert state() == before
    assert on_another_chair("swivel-chair", "swivel", model)[0] < ALIKE


def test_examples_add_up_and_one_action_can_be_forgotten(model):
    for verb, name in (("swivel", "use"), ("kneel", "kneel"), ("straddle", "use")):
        bpy.ops.wm.read_homefile(use_empty=True)
        set_up(verb, pigraph.add_figure())
        first = load_model(model).pigraphs["use-chair"].postures[0] if model.exists() else None
        pigraph.teach(name, model)
    postures = load_model(model).pigraphs["use-chair"].postures
    assert [posture.weight for posture in postures] == [0.5, 0.5]
    np.testing.assert_array_equal(postures[0].angles, first.angles)
    assert pigraph.forget("use-chair", model).actions == ("kneel-chair",)
    with pytest.raises(pigraph.PiGraphError, match=r"mine\.pigraph.*'kneel-chair'"):
        pigraph.forget("kneel-chiar", model)
    assert pigraph.forget("kneel-chair", model).actions == ()
    assert pigraph.snapshot("stand-floor", model=model).people


@pytest.mark.parametrize("options", [{"action": "swivel", "noun": "Chair"}, {"action": "swivel-chair"}])
def test_a_nameless_object_is_asked_about_and_then_known_whichever_way_it_was_modelled(model, options):
    seat = set_up("swivel", pigraph.add_figure(), name="Cube.014")
    seat.data.transform(upright(np.zeros(3), np.pi / 2).tolist())
    seat.rotation_euler.z = np.pi / 2
    with pytest.raises(pigraph.PiGraphError, match=r"What is 'Cube\.014'"):
        pigraph.teach("swivel", model)
    pigraph.teach(model=model, **options)
    assert seat["pigraph_category"] == "chair"
    assert on_another_chair("swivel-chair", "swivel", model)[0] < ALIKE


@pytest.mark.parametrize("nameless", [False, True])
def test_a_held_prop_is_taught_with_the_seat(model, nameless):
    _, book = pigraph.snapshot("sit-chair+read-book").objects
    if nameless:
        book.name = "Cube.014"
        del book["pigraph_category"]
    learned = pigraph.teach("perch-chair+peruse-book", model, on=book if nameless else None)
    assert "holds the book" in " ".join(learned.report)
    bpy.ops.wm.read_homefile(use_empty=True)
    staged = pigraph.snapshot("perch-chair+peruse-book", model=model, body="girl")
    assert [o.parent for o in staged.objects if o["pigraph_category"] == "book"] == list(staged.people)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        (" Kneel", "kneel"),
        ("perching", "perch"),
        ("lean back", "leanback"),
        ("kneel on the sofa", "kneel-couch"),
        ("kneels on coffee table", "kneel-coffeetable"),
        ("straddle a misericord", "straddle-misericord"),
        ("perch-stool + sip-mug", "perch-stool+sip-cup"),
    ],
)
def test_the_name_of_an_action_is_read_as_people_type_it(name, meant):
    verb, pairs = read_lesson(name, default_vocabulary())
    assert (verb or "+".join(map(str, pairs))) == meant


def test_a_pose_that_hovers_is_taught_as_borne_by_the_seat(model):
    set_up("swivel", pigraph.add_figure(), off=0.06)
    pigraph.teach("swivel", model)
    assert load_model(model).pigraphs["swivel-chair"].postures[0].supports[0].region == "hips"


def test_what_is_only_looked_at_is_taught_when_it_is_picked(model):
    pigraph.add_figure()
    add_part(Placed(furniture("bookcase"), upright(np.array([0, -2.6, 0]), np.pi)), bpy.context.scene.collection)
    assert "eyes on the bookcase" in " ".join(pigraph.teach("admire", model, on="Bookcase").report)
    bpy.ops.wm.read_homefile(use_empty=True)
    staged = pigraph.snapshot("A boy admires the bookcase", model=model)
    (boy,), (case,) = staged.people, staged.objects
    assert (case.location - boy.location).angle(-boy.matrix_world.col[1].xyz) < 0.5


def far_crate(figure):
    box("Cube.014", (0.4, 0.4, 0.4), location=(-2, 0, 0))


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (far_crate, {"on": "Cube.014", "noun": "crate"}, r"neither touches nor faces 'Cube\.014': it is 1\d\d cm"),
        (lambda figure: setattr(figure.location, "z", 0.6), {"action": "swivel-chair"}, r"'Chair': it is \d+ cm"),
        (lambda figure: setattr(figure.location, "z", 2), {}, r"floor: it is 19\d cm"),
        (lambda figure: pigraph.add_figure(), {}, "Choose whose"),
        (None, {"action": "swivel-chair+read-book"}, "no book"),
        (None, {"action": "sit and read"}, "is a sentence"),
        (None, {"action": " "}, "Name the action"),
        (None, {"action": "sit-chair | sit-chair"}, "2 people"),
        (None, {"on": "Chiar"}, "Did you mean 'Chair'"),
        (None, {"on": "Figure"}, "not an object to pose on"),
        (None, {"model": STARTER_FILE}, "is the starter"),
        (None, {"model": "mine.blend"}, r"end in \.pigraph"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_neither_scene_nor_file(model, change, options, cause):
    figure = pigraph.add_figure()
    set_up("swivel", figure)
    pigraph.teach("earlier", model)
    if change:
        change(figure)
    before = state(), model.read_bytes()
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.teach(**{"action": "swivel", "model": model} | options)
    assert (state(), model.read_bytes()) == before


def test_a_damaged_model_is_not_overwritten(model):
    set_up("swivel", pigraph.add_figure())
    model.write_bytes(b"half a model")
    with pytest.raises(pigraph.PiGraphError, match="damaged"):
        pigraph.teach("swivel", model)
    assert model.read_bytes() == b"half a model"


def test_the_commands_teach_parse_and_forget(model, tmp_path, capsys):
    set_up("kneel", pigraph.add_figure(), name="Cube.014")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "pose.blend"))
    to_model = ["--model", str(model)]
    assert (
        cli.run(["teach", "genuflect", "--scene", str(tmp_path / "pose.blend"), "--noun", "misericord", *to_model]) == 0
    )
    bpy.ops.wm.read_homefile(use_empty=True)
    assert cli.run(["parse", "She is genuflecting on a misericord", *to_model]) == 0
    assert capsys.readouterr().out.endswith("genuflect-misericord\n")
    assert cli.run(["forget", "genuflect-misericord", *to_model]) == 0
    assert cli.run(["parse", "She is genuflecting on a misericord", *to_model]) == 2
