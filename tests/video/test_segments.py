from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.action_plots.events import Event
from pigraph.learning.action_plots.files import read_plot, write_plot
from pigraph.learning.action_plots.labels import labelled_steps, read_events, write_labels
from pigraph.learning.action_plots.rules import played
from pigraph.learning.video.cues import Attention, cues_of, verb_of
from pigraph.learning.video.ground import from_corners
from pigraph.learning.video.guessing import guessed, with_pourers_as_bottles
from pigraph.learning.video.handling import holdings, with_real_things
from pigraph.learning.video.plotting import plot_from
from pigraph.learning.video.scores import edit_score, frame_accuracy
from pigraph.learning.video.segments import REACHING, RESTING, Deed, called, cleaned
from pigraph.tests.video.sightings import FPS, moving_a_cup, pouring, sighted, thing

GROUND = from_corners(np.array([(0, 360), (640, 360), (640, 0), (0, 0)], float), (0.64, 0.36))  # a pixel is 1 mm


def told(seen):
    segments = cleaned(guessed(seen), FPS)
    return [called(segments, at) for at in range(len(segments))]


def plotted(seen):
    return plot_from(cleaned(guessed(seen), FPS), seen, GROUND)


def test_a_move_has_its_reach_its_release_and_its_places():
    seen = moving_a_cup()
    assert told(seen) == ["idle", "reach", "move cup", "release", "idle"]
    assert np.flatnonzero(holdings(seen)[0])[[0, -1]] / FPS == pytest.approx([2, 3.75], abs=0.2)
    plot = plotted(seen).plot
    assert np.subtract(plot.steps[2].position, plot.items[0].position) == pytest.approx([0.2, 0], abs=0.002)
    assert sum(step.duration for step in plot.steps) == pytest.approx(6, abs=0.01)


def test_a_hand_that_passes_over_a_thing_does_not_take_it():
    seen = sighted(4, {1: (100, 240), 3: (500, 240)}, thing("cup", {0: (300, 260)}, 4))
    assert told(seen) == ["idle", "move hand", "idle"]


def test_a_box_that_shrinks_behind_a_hand_is_no_move():
    cup = thing("cup", {1: (200, 260), 1.5: (212, 260, 16, 50), 2.5: (212, 260, 16, 50), 3: (200, 260)}, 4)
    assert "move cup" not in told(sighted(4, {0: (100, 100), 1.5: (190, 250)}, cup))


def test_a_pour_needs_a_cup_under_it():
    assert told(pouring())[:5] == ["reach", "move bottle", "pour bottle cup", "move bottle", "release"]
    assert "pour bottle cup" not in told(pouring(cup=(520, 270)))


def test_what_pours_is_a_bottle_whatever_the_detector_said():
    seen = pouring()
    odd = replace(seen.things[0], name="phone", noun="phone", sure=False)
    found = with_pourers_as_bottles(with_real_things(replace(seen, things=(odd, seen.things[1]))))
    assert [each.name for each in found.things] == ["bottle", "cup"]


def test_a_doubtful_thing_is_kept_only_if_it_is_carried():
    seen = moving_a_cup(sure=False)
    still = thing("bowl", {0: (550, 300)}, 6, sure=False)
    assert [each.name for each in with_real_things(replace(seen, things=(*seen.things, still))).things] == ["cup"]


def test_a_cup_at_the_mouth_is_drunk_from_and_so_began_full():
    keys = {1: (200, 260), 2: (320, 60), 4: (320, 60), 5: (200, 260)}
    scene = 6, {0: (80, 100)} | keys | {6: (80, 100)}, thing("cup", keys, 6)
    assert "drink cup" not in told(sighted(*scene, mouth=(520, 40)))
    plot, events, _ = plotted(sighted(*scene, mouth=(320, 40)))
    assert plot.items[0].state == 1
    assert [event for event, _ in events if event.action == "use"] == [Event("use", ("cup",), n) for n in (1, 0)]


def test_fruit_goes_into_a_bowl_and_comes_out():
    keys = {1: (150, 280), 2: (400, 270), 4: (400, 270), 5: (250, 300)}
    hand = {0: (80, 100)} | keys | {3: (400, 80), 6: (80, 100)}
    seen = sighted(6, dict(sorted(hand.items())), thing("orange", keys, 6), thing("bowl", {0: (400, 275)}, 6))
    assert [word for word in told(seen) if "orange" in word] == ["move-in orange bowl", "move-out orange bowl"]


def test_a_change_of_state_is_the_action_that_makes_it():
    states = np.repeat([0, -1, 1], [FPS, 2 * FPS, FPS])
    book = thing("book", {0: (300, 270)}, 4, states=states)
    seen = sighted(4, {0.5: (80, 80), 1.2: (300, 260), 2.8: (310, 250), 3.5: (80, 80)}, book)
    assert "open book" in told(seen)
    assert "close book" in told(replace(seen, things=(replace(book, states=states[::-1]),)))


def test_an_impossible_step_stays_in_the_labels_and_the_plot_says_what_it_did(tmp_path):
    plot, events, notes = plotted(pouring(times=2))
    assert sum(event.action == "pour" for event, _ in events) == 4
    assert [step.action for step in plot.steps].count("pour") == 1
    assert "cup is full" in notes[0]
    assert played(plot.items, plot.steps)[1].state == 1
    write_plot(plot, tmp_path / "plot.json")
    assert read_plot(tmp_path / "plot.json") == plot


def test_labels_are_read_back_as_they_were_written(tmp_path):
    events = labelled_steps(plotted(pouring()).plot)
    write_labels(events, path := tmp_path / "labels.csv")
    assert path.read_text().splitlines()[:2] == [
        "frame_num,action_label,hand_state,obj_state",
        "0,move hand,unoccupied,N/A",
    ]
    assert [event for event, _ in read_events(path)] == [event for event, _ in events]
    assert [time for _, time in read_events(path)] == pytest.approx([time for _, time in events], abs=1 / 60)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from([RESTING, REACHING, Deed("move", ("cup",))]), st.integers(1, 9)), min_size=1))
def test_the_clean_up_leaves_no_gap_and_nothing_short(runs):
    deeds = [deed for deed, count in runs for _ in range(count)]
    segments = cleaned(deeds, FPS)
    assert [each.start for each in segments] + [len(deeds)] == [0] + [each.stop for each in segments]
    assert all(each.stop - each.start >= 3 for each in segments[1:-1])
    assert all(one.deed != other.deed for one, other in zip(segments, segments[1:], strict=False))  # noqa: RUF007


def test_verbs_get_the_things_that_fit_and_need_them():
    attention = Attention(seen := pouring())
    assert attention.allows("pour") and not attention.allows("read") and not attention.allows("stack")
    assert set(attention.deeds(["pour"] * len(seen))) == {Deed("pour", ("bottle", "cup"))}
    assert attention.deeds(["read"] * len(seen)) == attention.guess
    assert all(np.isfinite(each).all() and each.shape == (len(seen),) for each in cues_of(attention).values())
    events = Event("use", ("cup",)), Event("use", ("phone",)), Event("stir", ("cup",)), Event("move", ("hand",))
    assert [verb_of(event) for event in events] == ["drink", "use", None, "move hand"]
    assert verb_of(Deed("use", ("phone2",))) == "use"


def test_scores():
    assert frame_accuracy("aabb", "abbb") == 75
    assert edit_score("aabb", "abbb") == 100
    assert edit_score("abab", "aabb") == 50
    assert edit_score("kitten", "sitting") == pytest.approx(50)  # kiten and siting, once runs are joined
