import pytest

from pigraph.learning.beat import Action
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.scan import SYNONYMS
from pigraph.learning.language.parsing import parse
from pigraph.learning.language.vocabulary import default_vocabulary
from pigraph.learning.language.word_files import read_words, write_words

TAUGHT = [
    "kneel-chair",
    "play-guitar",
    "perch-counter",
    "warmhands-stove",
    "polish-table",
    "polish-mirror",
    "sit-hammock",
]
KNOWING = default_vocabulary().knowing(
    [Action(*pair.split("-")) for pair in TAUGHT],
    nouns=["filecabinet", "bench"],
    words={"Chesterfield": "sofa", "lounge about": "sit", "take a gander at": "look", "axe": "guitar", "strum": "play"},
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She kneels on the chair.", "kneel-chair"),
        ("She knelt down.", "kneel-chair"),
        ("She is kneeling beside a chair, reading.", "kneel-chair+read-book"),
        ("She kneels on the bed.", "kneel-bed"),
        ("She kneels by the window.", "kneel-chair"),
        ("He has been playing.", "play-guitar"),
        ("The guitar is played by a boy.", "play-guitar"),
        ("He sits on the bed strumming his axe.", "play-guitar+sit-bed"),
        ("He plays guitar on the couch.", "play-guitar+sit-couch"),
        ("He holds the guitar but doesn't play.", "grasp-guitar"),
        ("She perches on the counter.", "perch-counter"),
        ("perch-stool+strum-axe", "perch-stool+play-guitar"),
        ("She warms her hands at the stove.", "warmhands-stove"),
        ("He polished the mirrors.", "polish-mirror"),
        ("She lies in the hammock.", "lie-hammock"),
        ("She leans on the file cabinet.", "lean-filecabinet"),
        ("She sits on a park bench.", "sit-bench"),
        ("He was lounging about on the chesterfields.", "sit-couch"),
        ("He took a gander at the poster.", "look-poster"),
    ],
)
def test_added_words_are_read_in_any_form(text, expected):
    assert ["+".join(person.actions) for person in parse(text, KNOWING)] == [expected]


def test_adding_words_leaves_the_first_vocabulary_alone():
    assert parse("She perches on the counter.")[0].actions == ["sit-counter"]
    with pytest.raises(PiGraphError, match="kneels"):
        parse("She kneels on the chair.")


@pytest.mark.parametrize(("text", "cause"), [("He polishes.", "table or mirror"), ("He plays the tuba.", "'tuba'")])
def test_a_taught_verb_does_not_guess_its_object(text, cause):
    with pytest.raises(PiGraphError, match=cause):
        parse(text, KNOWING)


@pytest.mark.parametrize(
    ("words", "cause"), [({"divan": "cuoch"}, "'cuoch'.*'couch'"), ({"the": "couch"}, "'the'"), ({"": "sit"}, "''")]
)
def test_a_word_that_cannot_be_added_is_refused(words, cause):
    with pytest.raises(PiGraphError, match=cause):
        default_vocabulary().knowing(words=words)


def test_the_data_names_only_known_verbs_and_nouns():
    lexicon = default_vocabulary().lexicon
    senses = [
        *(sense for senses in lexicon.senses.values() for sense in senses),
        *lexicon.deeds.values(),
        *lexicon.bare,
    ]
    assert {sense.means for sense in senses} == set(lexicon.verbs)
    assert {noun for sense in senses for noun in (*sense.only, sense.usual) if noun} <= lexicon.nouns
    assert {noun for verb in lexicon.verbs.values() for noun in verb.usual} <= lexicon.nouns


def test_every_word_for_a_thing_can_be_an_object():
    for word, tags in default_vocabulary().lexicon.words.items():
        if "thing" in tags:
            assert parse(f"She touches the {word}.")[0].actions == [f"touch-{tags['thing']}"], word


def test_scans_and_text_agree_on_synonyms():
    for label, noun in SYNONYMS.items():
        assert parse(f"touch-{label}")[0].actions == [f"touch-{noun}"]


def test_words_survive_a_file(tmp_path):
    words = {"chesterfield": "couch", "lounge about": "sit", "canapé": "couch"}
    write_words(tmp_path / "new/words.txt", words)
    assert read_words(tmp_path / "new/words.txt") == words


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_words_file_is_read_as_people_type_it(tmp_path, encoding):
    text = 'Word;Meaning\r\n\r\n# mine\r\nCanapé=Couch\r\n "lounge  about" , sit,\r\npew\tchair # old\r\ntelly -> tv'
    (tmp_path / "words.txt").write_bytes(text.encode(encoding))
    assert read_words(tmp_path / "words.txt") == {
        "canapé": "couch",
        "lounge about": "sit",
        "pew": "chair",
        "telly": "tv",
    }


def test_a_header_says_which_columns_to_read(tmp_path):
    (tmp_path / "words.csv").write_text("Meaning,Note,Word\nchair,,pew\n")
    assert read_words(tmp_path / "words.csv") == {"pew": "chair"}


@pytest.mark.parametrize("line", ["settle", "pew = couch", "a = b = c"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "words.txt").write_text(f"pew = chair\n{line}\n")
    with pytest.raises(PiGraphError, match=r"words\.txt: line 2"):
        read_words(tmp_path / "words.txt")


def test_a_refused_word_leaves_the_file_as_it_was(tmp_path):
    write_words(tmp_path / "words.txt", {"pew": "chair"})
    with pytest.raises(PiGraphError, match="a=b"):
        write_words(tmp_path / "words.txt", {"a=b": "chair"})
    assert [read_words(path) for path in tmp_path.iterdir()] == [{"pew": "chair"}]
