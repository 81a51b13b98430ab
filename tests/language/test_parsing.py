"""The files in sentences/ are model-written and model-labelled."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from pigraph.benchmarks.parsing import misses
from pigraph.learning.beat import Action
from pigraph.learning.errors import PiGraphError
from pigraph.learning.language.parsing import parse
from pigraph.learning.language.spec import LONGEST_TEXT
from pigraph.learning.language.vocabulary import default_vocabulary

BATCHES = sorted(Path(__file__).with_name("sentences").glob("*.tsv"))
SENTENCES = [row.split("\t")[0] for path in BATCHES for row in path.read_text(encoding="utf-8").splitlines()[1:]]
KNOWN_MISSES = {
    "Her eyes never leave the monitor.",
    "Idris stands. Carys sits on the bed. He looks at the poster.",
    "She hops up onto the desk and sits there.",
    "The man in the armchair watches the woman on the stool.",
}
TAUGHT = default_vocabulary().knowing([Action("kneel", "chair"), Action("kneel", "bed"), Action("play", "guitar")])


@pytest.mark.parametrize("path", BATCHES, ids=lambda path: path.stem)
def test_our_sentences_give_their_pairs(path):
    assert {miss.splitlines()[0] for miss in misses(path)[0]} <= KNOWN_MISSES


def test_the_outside_sentences_give_their_pairs(data):
    wrong, count = misses(data / "text/sentences.tsv")
    assert len(wrong) <= 0.05 * count, wrong


@pytest.mark.parametrize(
    ("text", "name", "body"),
    [
        ("She sits.", "", "woman"),
        ("Someone sits.", "", None),
        ("His hand grips a cup.", "", "man"),
        ("The lecturer stands.", "Lecturer", None),
        ("The falconer stands, his arms folded.", "Falconer", "man"),
        ("HELEN (70s) reads.", "Helen", "old_woman"),
        ("Oscar, 9, reads.", "Oscar", "boy"),
        ("Oscar, 35, reads.", "Oscar", "man"),
        ("A kid sits.", "Kid", "boy"),
        ("A kid sits. She reads.", "Kid", "girl"),
        ("A little old lady sits.", "Lady", "old_woman"),
        ("Her little brother sits.", "Brother", "boy"),
        ("A twenty-five-year-old girl sits.", "Girl", "woman"),
        ("A man in his late sixties sits.", "Man", "old_man"),
        ("Grandpa dozes.", "Grandpa", "old_man"),
        ("Mrs. Okafor sits.", "Mrs. Okafor", "woman"),
        ("Dr. Anna Weiss sits. Anna reads. Dr. Weiss drinks.", "Dr. Anna Weiss", "woman"),
        ("Crestfallen, Mara, a nurse, sits. The nurse reads.", "Mara", "woman"),
        ("Zbigniew sits. He reads.", "Zbigniew", "man"),
        ("JO (F, 40) sits.", "Jo", "woman"),
        ("A barmaid stands.", "Barmaid", "woman"),
        ("A fisherman stands.", "Fisherman", "man"),
        ("A human stands.", "Human", None),
        ("Her young son sits.", "Son", "boy"),
        ("A young nurse sits.", "Nurse", None),
        ("His baby sister sits.", "Sister", "girl"),
        ("A bearded teacher sits.", "Teacher", "man"),
        ("The teacher seats herself.", "Teacher", "woman"),
        ("A girl of about seven sits.", "Girl", "girl"),
        ("SLOW PUSH IN on Greta lying in bed.", "Greta", "woman"),
        ("An equation is being written on the whiteboard by the tutor.", "Tutor", None),
    ],
)
def test_the_words_for_someone_give_a_name_and_a_body(text, name, body):
    (person,) = parse(text)
    assert (person.name, person.body) == (name, body)


@pytest.mark.parametrize(
    ("text", "manner"),
    [
        ("She sits on the couch.", ()),
        ("She perches on a stool, bolt upright.", ("edge", "upright")),
        ("She sits on the edge of the bed with her legs crossed.", ("edge", "crossed")),
        ("He leans back in the chair and folds his arms.", ("slouched", "folded")),
        ("He sits, elbows on his knees.", ("forward",)),
        ("He sits on the couch, slumped.", ("slouched",)),
        ("He lies flat on his back on the floor.", ("supine",)),
        ("She lies on her side.", ("side",)),
        ("She lies on her side of the bed.", ()),
        ("She lies face-down on the sofa.", ("prone",)),
        ("She sits and doesn't cross her legs.", ()),
    ],
)
def test_manner_is_read_where_it_is_said(text, manner):
    (person,) = parse(text)
    assert person.manner == manner
    assert len(person.pairs) == 1


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("She holds a cup.", False),
        ("She holds a cup in her left hand.", True),
        ("Mug in his left hand, he sits.", True),
        ("Her left hand rests on the table.", True),
        ("She writes with her left hand on the whiteboard.", True),
        ("A left-handed student writes.", True),
        ("He holds a cup in his right hand and uses the mouse with his left.", False),
        ("He holds a cup and uses the mouse with his right hand.", True),
        ("He holds a cup, his left foot on a stool.", False),
        ("He holds the left cup.", False),
    ],
)
def test_the_first_task_says_which_hand(text, left):
    assert parse(text)[0].left_handed is left


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("She sits on the stool by the window.", ["by the window"]),
        ("She sits and does not read.", ["does not read"]),
        ("A gloomy man sits awkwardly on a velvet sofa, frowning.", ["gloomy", "velvet", "awkwardly", "frowning"]),
        ("She stands and looks at Omar.", ["looks at Omar", "Omar does nothing"]),
        ("The phone rings. She reads a magazine.", ["phone rings", "'magazine' is staged as a book"]),
        ("An old woman is sitting on the couch, and she reads a book.", []),
    ],
)
def test_what_is_not_staged_is_reported(text, left_out):
    (person,) = parse(text)
    assert len(person.skipped) == len(left_out)
    assert all(words in " ".join(person.skipped) for words in left_out)


def test_each_person_keeps_their_own_words():
    people = parse("Ida stands while Hugo sits on the bed. She holds a cup.")
    assert [person.source for person in people] == ["Ida stands ... She holds a cup", "Hugo sits on the bed"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("She sits on the CUOCH.", "Unknown object 'CUOCH'. The nearest known word is 'couch'."),
        ("He Raeds a book.", "Unknown action 'Raeds'. The nearest known word is 'reads'."),
        ("He holds a phone charger.", "Unknown object 'phone charger'. The nearest known word is 'phone'."),
        ("500 men stand.", "The text has more than 20 people, which is the limit."),
    ],
)
def test_a_refusal_names_the_word_as_typed(text, message):
    with pytest.raises(PiGraphError) as refusal:
        parse(text)
    assert str(refusal.value) == message


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("She sits on the kouch.", "couch"),
        ("She is lieing on the bed.", "lie"),
        ("She sits on a bench.", "couch"),
        ("He holds a tablet.", "phone"),
        ("He kneels.", "sit"),
        ("He eats from a bowl.", "drink"),
        ("She lies on a surfboard.", "bed"),
        ("He mops the floor.", "touch"),
    ],
)
def test_a_refusal_offers_a_word_that_would_do(text, nearest):
    with pytest.raises(PiGraphError, match=f"The nearest known word is '{nearest}'"):
        parse(text)


def test_a_couple_is_a_man_and_a_woman():
    assert [person.body for person in parse("An elderly couple sit on the sofa.")] == ["old_man", "old_woman"]


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("He watches TV from the sofa.", ["look-tv", "sit-couch"]),
        ("She rises from the chair.", ["stand-floor"]),
        ("She takes books from the chair.", ["grasp-book"]),
    ],
)
def test_only_a_pastime_is_done_from_a_seat(text, actions):
    assert list(parse(text)[0].actions) == actions


def check_people_or_refusal(text, vocabulary=None):
    try:
        people = parse(text, vocabulary)
    except PiGraphError as error:
        assert len(str(error).splitlines()) == 1
        assert len(str(error)) < 250
    else:
        assert people
        assert all(person.pairs and all(map(all, person.pairs)) for person in people)


WORDS = st.sampled_from(sorted({word for sentence in SENTENCES for word in sentence.split()}))
KNOWN = st.sampled_from(sorted(TAUGHT.lexicon.words))
HALVES = st.builds(lambda a, b, cut: a[:cut] + b[cut:], *[st.sampled_from(SENTENCES)] * 2, st.integers(0, 40))


@seed(0)
@settings(max_examples=1500, deadline=None, database=None)
@given(st.text() | HALVES | st.lists(WORDS | KNOWN, max_size=14).map(" ".join))
def test_any_text_gives_people_or_a_refusal(text):
    check_people_or_refusal(text, TAUGHT)


@pytest.mark.parametrize(
    "piece",
    ["a", "9", "a-", "a ", "a.", "( ", "of the edge ", "Mara's ", "sits, ", "tall, ", "INT. ", "Ann and ", "-x+"],
)
def test_the_longest_text_gives_people_or_a_refusal(piece):
    check_people_or_refusal((piece * LONGEST_TEXT)[:LONGEST_TEXT])


def test_parsing_loads_no_array_library(tmp_path):
    script = "import sys; from pigraph.learning.language.parsing import parse; parse('She sits.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"numpy", "scipy", "bpy"} & set(loaded.stdout.split())
