import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse.csgraph import breadth_first_order

from pigraph.learning.body import joints
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.transforms import about_z
from pigraph.learning.io.archive import write_archive
from pigraph.learning.io.values import flatten
from pigraph.learning.locomotion import transitions
from pigraph.learning.locomotion.building import ADDED, learn_graph
from pigraph.learning.locomotion.clip import Clip, reference
from pigraph.learning.locomotion.joining import cut
from pigraph.learning.locomotion.library import read_clip
from pigraph.learning.locomotion.transitions import POINTS, WEIGHTS, WINDOW, find_transitions, windows_of
from pigraph.learning.model import Model, load_model, save_model
from pigraph.learning.progress import finish
from pigraph.tests.locomotion.clips import clip, small_graph


def places(graph):
    return graph.played(np.arange(len(graph.owners))).joints(reference().skeleton)[0]


def windows(points, owners):
    return windows_of(points, owners, np.ones((len(points), 2), bool), np.zeros(len(points)))


def labels_of(graph, name, mirrored=False):
    number = [each.name for each in graph.clips].index(name) + mirrored * len(graph.clips)
    return [graph.behaviours[int(label)] for label in graph.labels[graph.owners == number]]


def mostly(labels):
    return Counter(labels).most_common(1)[0][0]


@pytest.mark.parametrize("seed", range(3))
def test_the_closed_form_is_the_least_distance_over_all_turns_and_shifts(seed):
    points = np.random.default_rng(seed).normal(size=(30, len(POINTS), 3)) + np.array([5, -3, 0])
    weights = np.tile([WEIGHTS[joints.NAMES[point].split("_")[0]] for point in POINTS], (len(WINDOW), 1))

    def distance(move):
        moved = points[20 + WINDOW] @ about_z(move[0]).T + (*move[1:], 0)
        return np.average(((points[7 + WINDOW] - moved) ** 2).sum(axis=2), weights=weights)

    least = np.sqrt(min(minimize(distance, (turn, 0, 0)).fun for turn in (0, 2, 4)))
    found, pair = windows(points, np.zeros(30, int)), (np.array([7]), np.array([20]))
    assert found.distances(*pair) == pytest.approx(least, rel=1e-4)
    assert found.against(pair[0])(pair[1]) == pytest.approx(least, rel=1e-4)


def test_a_turned_and_shifted_copy_is_no_distance_away_but_a_raised_one_is():
    points = clip("bend").motion.joints(reference().skeleton)[0][:20, POINTS]
    copies = [points, points @ about_z(2.0).T + (4, 9, 0), points + np.array([0, 0, 0.1])]
    found = windows(np.concatenate(copies), np.repeat(np.arange(3), 20))
    assert found.distances(np.array([10, 10]), np.array([30, 50])) == pytest.approx((0, 0.1), abs=1e-3)


def test_transitions_are_local_minima_under_the_threshold_and_away_from_the_ends():
    graph = small_graph()
    found = windows(places(graph)[:, POINTS], graph.owners)
    rows = finish(find_transitions(found))
    one, other = rows[:, :2].T.astype(int)
    assert len(rows) > 50
    assert found.distances(one, other) == pytest.approx(rows[:, 2], abs=2e-3)
    assert rows[:, 2].max() < transitions.THRESHOLD
    assert all((graph.owners[one + step] == graph.owners[one]).all() for step in WINDOW)
    for a, b in itertools.product((-1, 0, 1), repeat=2):
        whole = (found.limits[one + a] * found.limits[other + b]) > 0
        assert (found.distances(one + a, other + b) > rows[:, 2] - 2e-3)[whole].all()


def test_a_walk_loops_after_whole_strides_only():
    graph = small_graph()
    one, other = graph.transitions[:, :2].T.astype(int)
    walking = graph.showing("walk")[one] & graph.showing("walk")[other]
    motion = graph.played(np.arange(len(graph.owners)))
    swing = motion.rotations[:, joints.INDEX["thigh_l"], 1] - motion.rotations[:, joints.INDEX["thigh_r"], 1]
    assert np.corrcoef(swing[one[walking]], swing[other[walking]])[0, 1] > 0.95


def test_the_core_is_all_that_can_be_reached_and_left_again():
    graph = small_graph()
    start = int(graph.core.argmax())
    out, back = (breadth_first_order(links, start)[0] for links in (graph.links, graph.links.T))
    assert set(out) & set(back) == set(np.flatnonzero(graph.core))
    assert not graph.core[np.flatnonzero(np.diff(graph.owners))].any()  # a clip's last frame is a dead end
    assert set(graph.gaits) == {"walk", "run"}


def test_a_gait_that_is_like_nothing_else_is_not_connected_and_the_notes_say_so():
    walk = clip("bend").motion
    hovering = Clip("limp", replace(walk, root=walk.root + np.array([0, 0, 0.5])))
    graph = finish(learn_graph([clip("out and halt"), clip("jog"), hovering]))
    assert graph.showing("limp").any()
    assert not graph.core[graph.showing("limp")].any()
    assert graph.notes[-1] == "Not connected, so never played: limp."


def test_a_gait_with_no_start_is_joined_to_standing():
    graph = finish(learn_graph([clip("bend"), Clip("blink", cut(clip("bend").motion, slice(5)))]))
    assert [each.name for each in graph.clips] == ["bend", ADDED]
    assert graph.showing("stand")[graph.core].any()
    assert graph.notes[1:] == ("blink is too short.", "No clip starts or stops 'walk', so that is a blend.")


def test_clips_that_go_nowhere_are_refused():
    with pytest.raises(PiGraphError, match="no clip travels"):
        finish(learn_graph([Clip("wait", cut(clip("out and halt").motion, np.zeros(60, int)))]))


def test_the_second_half_is_the_mirror_image():
    graph = small_graph()
    own, image = np.split(places(graph), 2)
    assert image == pytest.approx(own[:, joints.MIRRORED] * (-1, 1, 1), abs=0.002)
    contacts = graph.played(np.arange(len(graph.owners))).contacts
    assert (np.roll(contacts["foot_l"], len(own)) == contacts["foot_r"]).all()
    pairs = {(a, b) for a, b in graph.transitions[:, :2].astype(int).tolist()}
    assert pairs == {((a + len(own)) % (2 * len(own)), (b + len(own)) % (2 * len(own))) for a, b in pairs}


def test_labels_come_from_the_motion_and_then_from_the_words():
    walk = clip("out and halt").motion
    others = [Clip("rewound", cut(walk, slice(None, None, -1))), Clip("SlowSneaking2", walk), Clip("boxing", walk)]
    graph = finish(learn_graph([clip("bend"), clip("jog"), Clip("07", walk, "carry a box"), *others]))
    assert set(labels_of(graph, "bend")) == {"walk"}
    expected = {"rewound": "back", "SlowSneaking2": "sneak", "07": "carry", "boxing": "walk"}
    assert {name: mostly(labels_of(graph, name)) for name in expected} == expected
    assert [name for name, _ in itertools.groupby(labels_of(graph, "jog"))].count("run") == 1
    assert labels_of(graph, "SlowSneaking2")[0] == labels_of(graph, "jog")[-1] == "stand"


def test_edits_keep_the_transitions_between_the_same_poses():
    graph = small_graph()
    left = graph.edited(clips=["out and halt"], speed=2)
    kept = graph.owners % len(graph.clips) > 0
    rows = graph.transitions[kept[graph.transitions[:, :2].astype(int)].all(axis=1)]
    assert places(left)[left.transitions[:, :2].astype(int)] == pytest.approx(places(graph)[rows[:, :2].astype(int)])
    assert labels_of(left, "jog", mirrored=True) == labels_of(graph, "jog", mirrored=True)
    assert (left.speed, left.notes[0].count("2 clip(s)")) == (2, 1)


def test_a_gait_goes_with_its_name_or_with_the_transitions_that_lead_to_it():
    graph = small_graph()
    assert list(graph.edited(behaviours=["run"]).gaits) == ["walk"]
    rows = {row for name in ("jog", "bend", "out and halt") for row in graph.between(name, "clip jog").tolist()}
    assert list(graph.edited(transitions=rows).gaits) == ["walk"]
    ends = graph.owners[graph.transitions[graph.between("bend", "out and halt"), :2].astype(int)] % 3
    assert set(map(tuple, ends.tolist())) == {(0, 1), (1, 0)}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"clips": ["jgo"]}, "Did you mean 'jog'"),
        ({"behaviours": ["fly"]}, "Unknown behaviour 'fly'"),
        ({"transitions": [10**6]}, "no transition 1000000"),
        ({"speed": float("nan")}, "not between"),
        ({"clips": ["jog", "bend", "out and halt"]}, "No clip would be left"),
        ({"behaviours": ["walk", "run"]}, "No gait would be left"),
        ({"clips": ["jog", "out and halt"]}, "No gait could start from standing"),
    ],
)
def test_impossible_edits_are_refused(edit, cause):
    with pytest.raises(PiGraphError, match=cause):
        small_graph().edited(**edit)


def test_the_file_keeps_the_graph_exactly_in_half_the_room_of_its_floats(tmp_path):
    graph, path = small_graph(), tmp_path / "m.pigraph"
    save_model(Model({}, {}, gaits=graph), path)
    loaded = load_model(path).gaits
    for name in ("rotations", "bearing", "labels", "core"):
        assert (getattr(loaded, name) == getattr(graph, name)).all()
    assert loaded.root == pytest.approx(graph.root, abs=1e-5)
    assert loaded.transitions == pytest.approx(graph.transitions)
    assert (loaded.clips, loaded.behaviours, loaded.notes) == (graph.clips, graph.behaviours, graph.notes)
    assert path.stat().st_size < 4 * graph.rotations.size / 2


@pytest.mark.parametrize("damage", ["clips", "behaviours", "transitions", "root", "rotations"])
def test_a_damaged_graph_is_refused(tmp_path, damage):
    document, arrays = flatten(Model({}, {}, gaits=small_graph()))
    entry = document["gaits"][damage]
    if isinstance(entry, list):
        entry.pop()
    elif "steps" in entry:
        arrays[entry["steps"]] *= 0
    else:
        arrays["pool"][entry["at"]] = 10**6 if damage == "transitions" else np.nan
    write_archive(tmp_path / "m.pigraph", document, arrays)
    with pytest.raises(PiGraphError, match=r"m\.pigraph: is damaged"):
        load_model(tmp_path / "m.pigraph")


def test_real_clips_are_labelled_as_their_authors_named_them(data):
    names = {
        "B3_Walk": "walk",
        "C03_Run": "run",
        "B6_WalkBackwards": "back",
        "A1_Stand": "stand",
        "A7_Crouch": "crouch",
    }
    files = [*names, "B22_SideStepLeft", "B1_StandToWalk", "B2_WalkToStand"]
    clips = [read_clip(data / f"mocap/accad/Male1_{name}.bvh") for name in files]
    graph = finish(learn_graph([Clip(str(number), each.motion) for number, each in enumerate(clips)]))
    assert [mostly(labels_of(graph, str(number))) for number in range(len(names))] == list(names.values())
    assert set(labels_of(graph, "5")) - {"stand", "turn"} == {"side-step left"}
    assert set(labels_of(graph, "5", mirrored=True)) - {"stand", "turn"} == {"side-step right"}
    assert {"walk", "back"} <= set(graph.gaits)


def test_no_walk_begins_where_a_real_actor_sits(data):
    graph = finish(learn_graph([read_clip(data / "mocap/cmu_amc/86_09.amc")]))
    knees = places(graph)[:, joints.INDEX["calf_l"]] - places(graph)[:, joints.INDEX["thigh_l"]]
    seated = np.linalg.norm(knees[:, :2], axis=1) > -knees[:, 2]
    assert seated.sum() > 100
    assert not graph.showing("stand")[seated].any()
