"""Whole scripts against their beats. Those in scripts/ are model-written and model-labelled."""

from pathlib import Path

import pytest

from pigraph.benchmarks.screenplays import differences, read_rows, scripts_in, written_rows
from pigraph.learning.screenplay.reading import read_script
from pigraph.learning.screenplay.script import Framing, Role

OWN = scripts_in(Path(__file__).with_name("scripts"))


@pytest.mark.parametrize("script", OWN, ids=lambda path: path.stem)
def test_each_written_beat_is_read_in_order_and_no_other(script, signs):
    assert read_rows(script, signs) == written_rows(script)


def test_the_shared_scripts_are_read_exactly(data, signs):
    for script in scripts_in(data / "scripts"):
        assert read_rows(script, signs) == written_rows(script)


def test_the_kitchen_has_its_cast_and_its_shots(data, signs):
    (scene,) = read_script(data / "scripts" / "kitchen.fountain", signs=signs).scenes
    assert scene.cast == (Role("MARA", "woman", False), Role("THEO", "man", False, ("orange",)))
    assert [beat.framing for beat in scene.beats if beat.framing] == [Framing("close", "MARA"), Framing("wide")]


@pytest.mark.parametrize("script", OWN, ids=lambda path: path.stem)
def test_every_line_of_a_beat_is_where_its_sentence_starts(script, signs):
    lines = script.read_text(encoding="utf-8").split("\n")
    for scene in read_script(script, signs=signs).scenes:
        assert len({beat.id for beat in scene.beats}) == len(scene.beats)
        for beat in (beat for beat in scene.beats if not beat.speech):
            assert beat.source.split()[0] in lines[beat.line - 1]


def test_differences_are_what_is_out_of_order():
    assert differences(["a", "b", "c"], ["b", "x", "c"]) == (["a"], ["x"])
