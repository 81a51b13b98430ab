"""The sentences in itineraries/ are model-written and model-labelled. `!word` is a refusal that names the word."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph import PiGraphError
from pigraph.learning.language.gaits import STARTER
from pigraph.learning.language.itinerary import Cue, Shift
from pigraph.learning.language.parsing import itineraries

FILES = sorted(Path(__file__).with_name("itineraries").glob("*.tsv"))
ROWS = [line.split("\t") for path in FILES for line in path.read_text(encoding="utf-8").splitlines()[1:]]
MISSED = ("joins Max on", "turns to", "throws herself", "stretches,", "the sleeping woman", "with a cup of tea")
WORDS = sorted({word for text, _ in ROWS for word in text.split()} | {">", "|", "wait-2", "walk-@2"})


def said(text, **options):
    return " | ".join(map(str, itineraries(text, **options)))


def deeds(text, person=0):
    return itineraries(text)[person].deeds


def is_right(text, expected):
    try:
        return said(text) == expected
    except PiGraphError as error:
        return expected.startswith("!") and repr(expected[1:]) in str(error)


def test_sentences_of_a_storyboard():
    wrong = [text for text, expected in ROWS if not is_right(text, expected)]
    assert [text for text in wrong if not any(words in text for words in MISSED)] == []
    assert len(ROWS) - len(wrong) >= 125


@pytest.mark.parametrize(
    ("text", "shift"),
    [
        ("He takes two steps back.", Shift(-1.2)),
        ("She walks 10 feet forward.", Shift(3.048)),
        ("She steps to the right.", Shift(0, -0.7)),
        ("He runs four metres to the left.", Shift(0, 4, math.pi / 2)),
        ("He turns right.", Shift(turn=-math.pi / 2)),
    ],
)
def test_lengths_and_directions(text, shift):
    assert deeds(text)[0].by == pytest.approx(shift)


def test_verbs_and_adverbs_give_the_pace():
    paces = [deeds(f"She {how} to the bed.")[0].pace for how in ("strolls slowly", "strolls", "walks", "hurries")]
    assert paces == sorted(set(paces))
    assert paces[2] == 1


def test_then_makes_one_person_wait_for_another_and_while_does_not():
    assert deeds("Ann walks to the couch and sits. Then Ben runs to the desk.", 1)[0].after == Cue("@1", 1)
    assert deeds("Ann walks to the desk. He waits for her, then sits.", 1)[0].after == Cue("@1", 1)
    assert deeds("Ann walks to the couch while Ben runs to the desk.", 1)[0].after is None
    ben = itineraries("Ann sits. Then Ben walks to her.")[1]
    (going,) = ben.among({"@1": "Ann", "@2": "Ben"})
    assert (ben.name, ben.body, going.to, going.after) == ("Ben", "man", "Ann", Cue("Ann", 1))


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("A man runs to a woman. She turns and walks to the couch.", [Cue("@1", 1), None]),
        ("A man walks to the desk, runs to a woman, and leaves. She sits down.", [Cue("@1", 2)]),
        ("A man runs to a woman, who turns.", [Cue("@1", 1)]),
        ("Meanwhile a man runs to a woman and she turns.", [Cue("@1", 1)]),
        ("Ben brings a cup to Ann. Ann walks to the desk.", [Cue("@1", 2)]),
        ("A man runs to a woman. She gets up from the couch.", [None, Cue("@1", 1)]),
        ("A man runs to a woman. She is sitting on the couch. She gets up.", [None, Cue("@1", 1)]),
        ("A man runs to a woman. A boy walks to her. She turns.", [Cue("@1", 1), Cue("@3", 1)]),
        ("Ben and Ann walk towards each other. Ann turns.", [None, Cue("@1", 1)]),
        ("A man runs to a woman while she turns and walks to the couch.", [None, None]),
        ("As a man runs to a woman, she turns and walks to the couch.", [None, None]),
        ("A man runs to a woman. Meanwhile she walks to the couch. She turns.", [None, Cue("@1", 1)]),
        ("A man chases a woman. She runs to the couch.", [None]),
        ("A man runs to the desk. A woman walks to the couch.", [None]),
    ],
)
def test_someone_who_is_gone_to_waits_for_the_arrival(text, cues):
    assert [deed.after for deed in deeds(text, 1)] == cues


def test_nothing_that_is_said_later_puts_off_a_cue():
    assert [str(deed) for deed in deeds("A man runs to a woman. She turns. He waits 9 seconds.")] == [
        "run-@2",
        "wait-9",
    ]
    assert len(deeds("Ann walks to the couch. Then Ben turns. She sits down.")) == 2


def test_what_is_not_staged_is_reported():
    skipped = " ".join(itineraries("He storms past the bed to the desk, sighing.")[0].skipped)
    assert all(repr(words) in skipped for words in ("storms", "past the bed", "sighing"))
    assert not itineraries("She carries a cup to the desk.")[0].skipped


def test_a_models_own_behaviours_are_verbs():
    assert said("He crawled to the bed, and limps off.", behaviours=(*STARTER, "crawl", "limp")) == "crawl-bed > limp"
    assert said("He limps off.") == "walk"


def test_a_going_verb_may_still_only_help_another():
    assert said("She sits on the couch and continues to read.") == "read-book+sit-couch"


@pytest.mark.parametrize(
    "spec", ["walk-couch > read-book+sit-couch > wait-3 > stand-floor > run-table", "at-desk > turn | sneak-@1"]
)
def test_a_spec_reads_back_as_itself(spec):
    assert said(spec) == spec


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty|Nothing"),
        ("She doesn't walk.", "Nothing to animate.*negated"),
        ("She walks to the cuoch.", "'cuoch'.*'couch'"),
        ("He waits for 900 minutes.", "at most 600 s"),
        ("walk-couch >", "nothing on one side"),
        ("walk-couch > wait-0", "more than 0 seconds"),
        ("walk-@2", "other person '@2'"),
        ("The dog runs to the couch.", "no body for 'dog'"),
    ],
)
def test_refusals_name_the_cause(text, words):
    with pytest.raises(PiGraphError, match=words):
        itineraries(text)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
def test_any_words_are_read_or_refused(text):
    try:
        people = itineraries(text)
    except PiGraphError:
        return
    names = {person.key: person.key for person in people}
    assert all(person.among(names) == person.deeds != () for person in people)
    done = dict.fromkeys(names, 0)
    for person in people * sum(len(person.deeds) for person in people):
        for deed in person.deeds[done[person.key] :][:1]:
            done[person.key] += not deed.after or done[deed.after.actor] >= deed.after.done
    assert list(done.values()) == [len(person.deeds) for person in people], "each waits for the other"
