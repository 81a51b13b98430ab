"""The sentences in gestures/ are model-written and model-labelled. `!word` is a refusal that names the word."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph import PiGraphError
from pigraph.learning.beat import Action
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.language.itinerary import Cue
from pigraph.learning.language.parsing import itineraries, parse
from pigraph.learning.language.signs import Sign
from pigraph.learning.language.vocabulary import default_vocabulary
from pigraph.learning.story.gesture_words import starter_words
from pigraph.learning.story.phrasing import signs_of

SIGNS = signs_of(starter_gestures())
MISSED = ["He counts off three points on his fingers."]


def rows(folder):
    files = sorted(Path(__file__).with_name(folder).glob("*.tsv"))
    return [line.split("\t") for path in files for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def said(text, signs=SIGNS, **options):
    try:
        return " | ".join(map(str, itineraries(text, signs=signs, **options)))
    except PiGraphError as error:
        return f"!{error}"


def test_sentences_with_gestures():
    read = [(text, expected, said(text)) for text, expected in rows("gestures")]
    wrong = [(text, got) for text, own, got in read if not (got == own or (own[0] == "!" and repr(own[1:]) in got))]
    assert [text for text, _ in wrong] == MISSED


def test_sentences_without_gestures_read_as_they_do_with_none_known():
    assert [text for text, own in rows("itineraries") if (got := said(text)) != own and got != said(text, {})] == []


@pytest.mark.parametrize(
    ("text", "deeds"),
    [
        ("She saluted him twice.", "salute-@2*2 | stand-floor"),
        ("She gives a quick salute.", "salute:1.25x"),
        ("He tips his hat as he walks to the desk.", "walk-desk+doff"),
        ("She waves him over.", "summon-@2 | stand-floor"),
        ("He waves her over.", "summon-@2 | stand-floor"),
        ("He holds up two fingers.", "tally*2"),
        ("He presents the couch and the desk.", "present-couch,desk"),
        ("doff*2 > present-bed", "doff*2 > present-bed"),
    ],
)
def test_a_users_gestures_are_read_by_their_names_and_words(text, deeds):
    own = {"salute": Sign(), "doff": Sign(("tip the hat",)), "summon": Sign(("wave over",)), "present": Sign(aims=True)}
    assert said(text, SIGNS | own | {"tally": Sign(("hold up fingers",))}) == deeds


def test_a_verb_that_was_taught_as_a_pose_stays_one():
    known = default_vocabulary().knowing(actions=[Action("point", "tv")])
    assert said("She points at the TV.", vocabulary=known) == said("point-tv", vocabulary=known)
    assert itineraries("She points at the TV.", known, signs=SIGNS)[0].deeds[0].actions == (Action("point", "tv"),)
    assert parse("point-tv", known, SIGNS)[0].actions == ["point-tv"]


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("She waves. Then he nods.", Cue("@1", 1)),
        ("She shrugs and waves at him. He nods.", Cue("@1", 2)),
        ("She talks to him while he nods.", None),
        ("She waves. He nods.", None),
    ],
)
def test_cues(text, cue):
    assert itineraries(text, signs=SIGNS)[1].deeds[0].after == cue


def test_what_a_gesture_does_not_show_is_reported():
    skipped = " ".join(itineraries("She angrily points a pen at him to sit down.", signs=SIGNS)[0].skipped)
    assert all(repr(words) in skipped for words in ("angrily", "a pen", "to sit down"))


@pytest.mark.parametrize(
    "spec", ["point-tv > wave*2", "walk-couch+wave:left > sit-couch > nod*3:2s | shake-head-@1:0.75x", "point-bed,up"]
)
def test_a_spec_reads_back_as_itself(spec):
    assert said(spec) == spec


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wave*0", "'*1' to '*100'"),
        ("wave:sideways", "':sideways'"),
        ("nod > wafe", "'wafe'"),
        ("point-@2", "other person '@2'"),
        ("She nods 500 times.", "from 1 to 100 times"),
    ],
)
def test_refusals_name_the_cause(text, words):
    assert words in said(text)


@pytest.mark.parametrize(
    "text",
    [
        "She waves.",
        "He sits and gives a thumbs up.",
        "He rubs his chin.",
        "She draws a circle.",
        "He talks to her.",
        "He sits and holds up a hand.",
        "point-tv",
        "sit-couch > wave*2",
    ],
)
def test_a_snapshot_asks_for_an_animation(text):
    try:
        notes = " ".join(parse(text, signs=starter_words())[0].skipped)
    except PiGraphError as error:
        notes = str(error)
    assert "is a gesture, which needs `animate`" in notes


def test_a_snapshot_keeps_what_it_can_show():
    (she,) = parse("She sits on the couch, talking.", signs=starter_words())
    assert she.actions == ["sit-couch"]
    assert "needs `animate`" in she.skipped[-1]
    assert not parse("She talks on the phone.", signs=starter_words())[0].skipped
    with pytest.raises(PiGraphError, match="cuoch"):
        parse("She sits on the cuoch, talking.", signs=starter_words())


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(sorted({w for text, _ in rows("gestures") for w in text.split()})), max_size=12))
def test_any_words_are_read_or_refused(words):
    assert said(" ".join(words))
