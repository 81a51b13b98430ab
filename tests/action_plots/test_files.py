import json

import numpy as np
import pytest

import pigraph
from pigraph.benchmarks.plots import SCENES, checked, scene
from pigraph.learning.action_plots.actions import text_of
from pigraph.learning.action_plots.events import Event
from pigraph.learning.action_plots.files import read_plot, steps_from_text, write_plot
from pigraph.learning.action_plots.generation import generate
from pigraph.learning.action_plots.labels import read_events
from pigraph.learning.action_plots.rules import played
from pigraph.learning.io.archive import read_archive, write_archive
from pigraph.learning.model import Model, load_model
from pigraph.learning.starter import STARTER_FILE, plots_of, starter_plots
from pigraph.learning.starter.plots import scripted_plot
from pigraph.pigraph_addon.cli import run

RUNS = [
    ("move hand", "N/A", 30),
    ("move bottle", "0", 60),
    ("pour bottle cup", "0", 45),
    ("pour bottle cup", "1", 75),
    ("move hand", "N/A", 30),
    ("pour bottle cup", "0", 30),
    ("pour bottle cup", "1", 30),
]
FRAMES = [(label, state) for label, state, count in RUNS for _ in range(count)]
LABELS = "frame_num,action_label,hand_state,obj_state\n" + "".join(
    f"{frame},{label},unoccupied,{state}\n" for frame, (label, state) in enumerate(FRAMES)
)


def written(path, text, encoding="utf-8"):
    path.write_text(text, encoding)
    return path


def test_a_plot_comes_back_from_its_file(tmp_path):
    plot = scripted_plot(np.random.default_rng(0))
    write_plot(plot, tmp_path / "new" / "plot.json")
    assert read_plot(tmp_path / "new" / "plot.json") == plot
    assert pigraph.inspect(tmp_path / "new" / "plot.json")["steps"] == list(map(text_of, plot.steps))


def test_a_file_need_not_give_nouns_or_count_what_a_bowl_holds(tmp_path):
    items = [{"name": "Bowl.001"}, {"name": "apple", "inside": "Bowl.001"}]
    plot = read_plot(written(tmp_path / "a.json", json.dumps({"items": items, "steps": [{"action": " Idle"}]})))
    assert [(item.noun, item.state) for item in plot.items] == [("bowl", 1), ("apple", 0)]
    assert plot.steps == steps_from_text("idle")


def test_inspect_names_the_mistake_of_a_text_plot_and_takes_no_note_for_one(tmp_path):
    with pytest.raises(pigraph.PiGraphError, match="Unknown action 'puor'"):
        pigraph.inspect(written(tmp_path / "steps.txt", "puor bottle cup\ndrink cup"))
    with pytest.raises(pigraph.PiGraphError, match="is not a track"):
        pigraph.inspect(written(tmp_path / "notes.txt", "Recorded on Monday.\nThe light was poor."))


def test_steps_are_read_as_people_type_them(tmp_path):
    text = "# Breakfast\r\n1. Pour the bottle into the cup.\r\n\r\n- turn on phone; move HAND, move out orange bowl"
    plot = read_plot(written(tmp_path / "steps.txt", text, "utf-16"))
    assert plot.steps == steps_from_text("pour bottle cup; turn-on phone; move hand; move-out orange bowl")
    assert [item.name for item in plot.items] == ["bottle", "cup", "phone", "orange", "bowl"]


@pytest.mark.parametrize(
    ("text", "encoding"), [(LABELS, "utf-8"), ("Take 1\n" + LABELS.replace(",", ";").upper(), "utf-16")]
)
def test_labels_are_runs_of_events_and_a_second_pour_needs_a_second_cup(tmp_path, text, encoding):
    path = written(tmp_path / "labels.csv", text, encoding)
    assert read_events(path)[2] == (Event("pour", ("bottle", "cup"), 0), 0.75)
    steps = [(text_of(step), step.duration) for step in read_plot(path).steps]
    assert steps[2:] == [("pour bottle cup", 2), ("move hand", 0.5), ("pour bottle cup2", 1)]


def test_the_authors_use_of_a_cup_is_a_sip_until_it_leaves_the_cup_empty(tmp_path):
    rows = ["use cup,1", "move hand,N/A", "use cup,1", "use cup,0", "move hand,N/A", "use phone,1"]
    plot = read_plot(written(tmp_path / "a.csv", "\n".join(["action_label,obj_state", *rows, ""])))
    assert [text_of(step) for step in plot.steps[::2]] == ["sip cup", "drink cup", "use phone"]
    done = generate(starter_plots(), plot.items, scene("cup phone")[1], np.random.default_rng(0), 0, plot.steps)
    assert [step.states for step in done.steps[::2]] == [(1,), (0,), (1,)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "no steps"),
        ("a.txt", "idle\nporr bottle cup", "Step 2 .* Did you mean 'pour'"),
        ("a.txt", "pour bottle", "takes 2"),
        ("a.txt", "move piano", "Unknown object 'piano'"),
        ("a.json", [], "not an action plot"),
        ("a.json", {"version": 2, "steps": []}, "newer"),
        ("a.json", {"steps": [{"action": "idle", "duration": -1}]}, 'Step 1: "duration"'),
        ("a.json", {"steps": [{"action": "idle", "duraton": 1}]}, "Did you mean 'duration'"),
        ("a.json", {"steps": [], "items": [{"name": "cup", "position": [float("nan"), 0]}]}, 'Item 1: "position"'),
        ("a.csv", "time,x\n1,2", "no header"),
        ("a.csv", LABELS + "300,idle,unoccupied,full", "line 302: 'full'"),
        ("a.csv", LABELS + "0,idle,unoccupied,N/A", "frame 0 has two labels"),
        ("a.csv", LABELS + "300,pour bot", "middle of a row"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(pigraph.PiGraphError, match=f"{name}: .*{cause}"):
        read_plot(written(tmp_path / name, content if isinstance(content, str) else json.dumps(content)))


def test_a_folder_of_plots_and_labels_is_learned_described_predicted_and_generated_from(tmp_path, capsys):
    written(tmp_path / "labels.csv", LABELS)
    write_plot(generate(starter_plots(), *scene("book"), np.random.default_rng(0), 12), tmp_path / "book.json")
    model = pigraph.learn(tmp_path, out=tmp_path / "m.pigraph").path
    assert {"pour", "open"} <= set(pigraph.inspect(model)["plot_actions"])
    assert run(["predict", str(tmp_path / "labels.csv"), "--model", str(model), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["count"], found["top5"]) == (6, 1)
    own, (items, table) = plots_of(load_model(model)), scene(SCENES[0])
    plot = generate(own, items, table, np.random.default_rng(0), 30)
    assert checked(plot, table) == []
    assert {step.action for step in plot.steps} <= own.actions | {"idle"}
    assert "cup" in own.positions.places
    assert plots_of(Model({}, {})) is starter_plots()


def test_there_is_nothing_to_learn_or_predict_in_one_event(tmp_path):
    written(tmp_path / "labels.csv", "".join(LABELS.splitlines(True)[:5]))
    with pytest.raises(pigraph.PiGraphError, match="Nothing to learn"):
        pigraph.learn(tmp_path, out=tmp_path / "m.pigraph")
    with pytest.raises(pigraph.PiGraphError, match="nothing to predict"):
        pigraph.predict(tmp_path)


def test_a_network_that_does_not_fit_its_events_is_a_damaged_file(tmp_path):
    document, arrays = read_archive(STARTER_FILE)
    del document["plots"]["events"][-1]
    write_archive(tmp_path / "m.pigraph", document | {"pigraphs": {}}, arrays)
    with pytest.raises(pigraph.PiGraphError, match="damaged"):
        load_model(tmp_path / "m.pigraph")


def test_each_of_the_authors_training_videos_is_a_possible_plot(data):
    paths = sorted((data / "action_labels" / "train").glob("*.csv"))
    assert sum(len(read_events(path)) for path in paths) == 324
    for plot in map(read_plot, paths):
        played(plot.items, plot.steps)
