from dataclasses import replace

from pigraph.learning.boarding.merging import merged, numbered, paired
from pigraph.learning.screenplay.reading import script_of


def scene(action):
    return script_of(f"INT. HALL - DAY\n\n{action}\n").scenes[0]


def verbs(of):
    return [f"{beat.verb} {beat.object}".strip() for beat in of.beats]


OLD = scene("ADA (30s) enters. She sits on the chair. She drinks from a cup. She exits.")


def with_beats(*beats):
    return replace(OLD, beats=beats)


def test_edits_outlast_a_change_elsewhere():
    enter, sit, drink, leave = OLD.beats
    edited = with_beats(enter, replace(drink, take=2, seconds=4.0), sit)
    new = scene("ADA (30s) enters. She opens the microwave. She sits on the chair. She drinks from a cup. She exits.")
    read, result, notes = merged(OLD, edited, new)
    assert verbs(result) == ["enter", "open microwave", "drink cup", "sit chair"]
    assert (result.beats[2].take, result.beats[2].seconds, notes) == (2, 4.0, [])
    assert read.beats[-1].id == leave.id


def test_a_changed_beat_keeps_its_id_and_a_locked_one_its_words():
    enter, sit, drink, leave = OLD.beats
    new = scene("ADA (30s) enters. She sits on the couch. She exits.")
    followed = merged(OLD, OLD, new)[1]
    assert (verbs(followed), followed.beats[1].id) == (["enter", "sit couch", "exit"], sit.id)
    _, kept, notes = merged(OLD, with_beats(enter, replace(sit, locked=True), replace(drink, locked=True), leave), new)
    assert verbs(kept) == verbs(OLD)
    assert ["changed" in notes[0], "cut" in notes[1]] == [True, True]


def test_scenes_are_followed_when_one_is_put_before_them():
    other = script_of("EXT. PARK - DAY\n\nBEN (40s) runs.\n").scenes[0]
    assert paired([OLD], [other, OLD]) == [None, 0]
    assert paired([OLD], [other]) == [0]


def test_shots_keep_their_numbers_and_none_is_given_twice():
    earlier = {"1": ["a"], "2": ["b", "c"], "3": ["d"], "1A": ["gone"]}
    assert numbered([["a"], ["b"]], {}, {}) == ["1", "2"]
    assert numbered([["z"], ["a"], ["x"], ["b"], ["c"], ["y"]], earlier, {}) == ["0A", "1", "1B", "2", "4", "5"]
    assert numbered([["b"], ["c"]], earlier, {1: "2"}) == ["0A", "2"]
