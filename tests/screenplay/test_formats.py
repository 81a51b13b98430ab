import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.errors import PiGraphError
from pigraph.learning.screenplay.elements import ACTION, DIALOGUE, HEADING, SHOT
from pigraph.learning.screenplay.fountain import read_pages
from pigraph.learning.screenplay.markup import unmarked
from pigraph.learning.screenplay.reading import read_script, script_of
from pigraph.learning.screenplay.speaking import seconds_of
from pigraph.learning.screenplay.table import beat_rows


def elements(text):
    return [(each.kind, each.line, each.label, each.text) for each in read_pages(text).elements]


@pytest.mark.parametrize(
    ("line", "heading", "number"),
    [
        ("INT. HALL - DAY", "INT. HALL - DAY", ""),
        ("ext. yard - night #1-A#", "ext. yard - night", "1-A"),
        ("INT./EXT. CAR", "INT./EXT. CAR", ""),
        ("I/E VAN", "I/E VAN", ""),
        (".THE VOID #7#", "THE VOID", "7"),
        ("12A   INT. HALL - DAY   12A", "INT. HALL - DAY", "12A"),
        ("**INT. HALL**", "INT. HALL", ""),
        (".КУХНЯ", "КУХНЯ", ""),
    ],
)
def test_headings(line, heading, number):
    assert elements(f"{line}\n\nRain.") == [(HEADING, 1, number, heading), (ACTION, 3, "", "Rain.")]


@pytest.mark.parametrize("line", ["...and so on.", "Interior doubts remain.", "!INT. NO HEADING", "Estelle waits."])
def test_what_only_looks_like_a_heading_is_action(line):
    assert [each[0] for each in elements(line)] == [ACTION]


@pytest.mark.parametrize(
    ("cue", "name", "extension"),
    [
        ("ANNA (O.S.) (cont'd)", "ANNA", "O.S., cont'd"),
        ("@McCoy", "McCoy", ""),
        ("@bell", "bell", ""),
        ("R2D2", "R2D2", ""),
        ("COP #2", "COP #2", ""),
        ("DR. O'NEIL", "DR. O'NEIL", ""),
        ("ΕΛΕΝΗ", "ΕΛΕΝΗ", ""),
        ("太郎", "太郎", ""),
        ("ANNA V.O.", "ANNA", "V.O."),
        ("MS. LONG", "MS. LONG", ""),
        ("MASTER CHIEF", "MASTER CHIEF", ""),
    ],
)
def test_cues(cue, name, extension):
    (speech,) = read_pages(f"{cue}\nHello.").elements
    assert (speech.kind, speech.label, speech.extension) == (DIALOGUE, name, extension)


@pytest.mark.parametrize("line", ["BANG!", "!SILENCE", "23", "THE DOOR SLAMS."])
def test_what_only_looks_like_a_cue_is_action(line):
    assert [each[0] for each in elements(f"{line}\nShe jumps.")] == [ACTION]


def test_a_shot_is_neither_a_cue_nor_a_scene():
    assert [each[0] for each in elements("CLOSE ON ANNA\nShe nods.\n\n.WIDE\n\nRain.")] == [SHOT, ACTION] * 2


def test_notes_and_cut_text_keep_the_lines_of_what_follows():
    text = "One [[a\nb]] two.\n\n/* x\n\nINT. GONE\n*/\n\nANNA\n[[why]]\nHi /* there */ you."
    assert elements(text) == [(ACTION, 1, "", "One two."), (DIALOGUE, 9, "ANNA", "Hi you.")]
    assert [each.line for each in read_pages(text).skipped] == [1, 4, 10, 11]


def test_an_unclosed_note_is_text_and_an_unclosed_boneyard_is_reported():
    assert elements("One [[ two.\n\nThree ]].")[0][3] == "One [[ two."
    assert "has no '*/'" in read_pages("One.\n\n/* Two.\n\nThree.").skipped[0].reason


def test_what_is_not_acted_is_listed():
    pages = read_pages("# Act\n\n= Plot\n\n~La la\n\n> Sign <\n\n===\n\nCUT TO:\n\n> Burn out.\n\nSUPER: 1999")
    assert not pages.elements
    assert [each.line for each in pages.skipped] == [1, 3, 5, 7, 11, 13, 15]


def test_emphasis_and_escapes():
    assert unmarked(r"_a **b** c_ ***d*** \*9\* 2 * 3 snake_case_name") == "a b c d *9* 2 * 3 snake_case_name"


def test_the_title_page():
    assert read_pages("Title:\n\t**BIG**\n\tsmall\nX-Ray: 1\nAuthor: Me\n\nRain.").title == "BIG"
    assert elements("Title: Big\nRevision: Blue\n\nRain.") == [(ACTION, 4, "", "Rain.")]


def test_a_speech_keeps_its_parentheticals_and_goes_on_past_two_spaces():
    (beat,) = script_of("ANNA\n(low)\nOne\ntwo.\n  \nShe sits.\n(a long\nbeat)\n~Three.").scenes[0].beats
    assert beat.speech.text == "(low)\nOne two. She sits.\n(a long beat)\nThree."


def test_a_speech_cut_by_a_page_is_one():
    (beat,) = script_of("ANNA\nOne and\n(MORE)\n\n2.\n\nANNA (CONT'D)\ntwo.").scenes[0].beats
    assert beat.speech.text == "One and two."


def test_dual_dialogue_is_together():
    beats = script_of("ANNA\nGo.\n\nBEN ^\nStay.").scenes[0].beats
    assert [(beat.actor, beat.together) for beat in beats] == [("ANNA", False), ("BEN", True)]


@pytest.mark.parametrize(
    "text",
    [
        "INT. HALL\nAnna sits.\n          BEN\n     She stands\n     up.\nBen leaves.",
        "INT. HALL\n\nAnna sits.\n\n\t\t\t\tBEN\n\n\t\tShe stands\n\n\t\tup.\n\nBen leaves.",
        "INT. HALL\nAnna sits.\nBEN\nShe stands\nup.\nBen leaves.",
        "Anna sits.\nBEN: She stands up.\nBen leaves.",
        "Anna\nsits.\n\n\f      2.\n\nBEN\nShe stands up.\n\nBen leaves.",
    ],
)
def test_plain_layouts(text):
    beats = script_of(text).scenes[0].beats
    assert [(beat.actor, beat.verb) for beat in beats] == [("ANNA", "sit"), ("BEN", "say"), ("BEN", "exit")]
    assert beats[1].speech.text == "She stands up."


def test_speech_is_timed_by_its_writing_system():
    assert 3.0 < seconds_of("The quick brown fox jumps over the lazy dog again.") < 4.5
    assert seconds_of("会" * 20) > seconds_of("あ" * 20) > seconds_of("ب" * 20) > seconds_of("я" * 20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "My script é.FOUNTAIN"
    path.write_bytes("INT. CAFÉ\r\n\r\nZOË (9) sits. Zoë doesn\u2019t leave.\r\n".encode(encoding))
    script = read_script(path)
    assert script.title == "My script é"
    assert [row for _, row in beat_rows(script.scenes[0])] == [("ZOË", "sit", "chair")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "No one does"), (b"Time passes.", "Line 1"), (b"%PDF-1.7", "PDF"), (b"\x01\0\0\0\xff", "not a text")],
)
def test_a_file_with_nothing_to_stage_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "a.fountain").write_bytes(content)
    with pytest.raises(PiGraphError, match=rf"a\.fountain.*{cause}"):
        read_script(tmp_path / "a.fountain")


MARKS = ["\n", "\n\n", "\n  \n", "\n          ", "\r", "[[", "]]", "/*", "*/", "INT.", "(MORE)", "CLOSE ON", "POV"]
WORDS = """ANNA Ben she he they it her his 's and then to the a cup door couch sits enters gives pours walks nods is not
puts in on out with of who as while another own each other two steps takes shakes hand looks at says 8 40s 太郎"""
PIECES = st.sampled_from([*MARKS, *WORDS.split(), *'.,:()"@!#=~><^*_\\-'])


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.text() | st.lists(PIECES, max_size=120).map(" ".join))
def test_any_text_is_read_or_refused(signs, text):
    try:
        script = script_of(text, signs=signs)
    except PiGraphError as error:
        assert "\n" not in str(error)
        return
    for scene in script.scenes:
        assert {beat.actor for beat in scene.beats} <= {role.name for role in scene.cast}
        assert all(beat.line >= 1 and "?" not in (beat.object, beat.second) for beat in scene.beats)
