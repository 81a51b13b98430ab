"""Action lines. Those in lines.tsv are model-written and model-labelled."""

from pathlib import Path

import pytest

from pigraph.learning.beat import Action
from pigraph.learning.errors import PiGraphError
from pigraph.learning.language.itinerary import Gesture, Shift
from pigraph.learning.language.vocabulary import default_vocabulary
from pigraph.learning.screenplay.reading import reread, script_of
from pigraph.learning.screenplay.script import Framing

OPENING = "INT. ROOM - DAY\n\nBEN\nHm.\n\nANNA\nHm.\n\n"


def scene(text, **options):
    return script_of(OPENING + text, **options).scenes[0]


def told(beats):
    done = (beat for beat in beats if not beat.speech)
    return "; ".join(" ".join(filter(None, (beat.actor, beat.verb, beat.object, beat.second))) for beat in done)


def test_each_line_gives_its_beats(signs):
    rows = [row.split("\t") for row in Path(__file__).with_name("lines.tsv").read_text("utf-8").splitlines()[1:]]
    scenes = script_of("\n\n".join(OPENING + line for line, _ in rows), signs=signs).scenes
    assert [[line, told(each.beats) or "-"] for (line, _), each in zip(rows, scenes, strict=True)] == rows


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("KIT (8) enters. She sits.", "girl"),
        ("KIT, 70s, enters.\n\nINT. HALL\n\nKit takes off his hat.", "old_man"),
        ("KIT, a woman in her sixties, enters.", "old_woman"),
        ("A little boy, KIT, enters.", "boy"),
        ("Her grandmother, KIT, enters.", "old_woman"),
        ("KIT (F, mid-30s) enters.", "woman"),
        ("KIT (seven) enters. Kit pours himself a drink.", "boy"),
        ("KIT (40s, her son's coat) enters. She sits.", "woman"),
    ],
)
def test_a_body_comes_from_the_whole_script(text, body):
    assert {role.body for each in script_of(text).scenes for role in each.cast if role.name == "KIT"} == {body}


def test_who_is_there_as_the_scene_opens():
    text = "ANNA sits. A BANG. The KETTLE screams.\n\nMUM (O.S.)\nAnna?\n\nBEN (O.S.)\nHi.\n\nBen enters."
    cast = script_of(text).scenes[0].cast
    assert [(role.name, role.present) for role in cast] == [("ANNA", True), ("MUM", False), ("BEN", False)]


def test_someone_who_is_only_spoken_of_is_not_in_the_scene():
    assert [role.name for role in script_of("Anna sits. She thinks of Ben. Ben left.").scenes[0].cast] == ["ANNA"]


@pytest.mark.parametrize(
    ("text", "brings"),
    [
        ("Carl enters with a mug and a book.", ("cup", "book")),
        ("Carl, mug in hand, enters.", ("cup",)),
        ("Carl sits. He takes out his phone.", ("phone",)),
        ("Carl enters. He gives Anna a banana.", ("banana",)),
        ("A mug waits. Carl enters. He drinks from the mug.", ()),
        ("Carl enters. He picks up a mug.", ()),
    ],
)
def test_what_someone_brings(text, brings):
    assert next(role.brings for role in scene(text).cast if role.name == "CARL") == brings


@pytest.mark.parametrize(
    ("direction", "framing"),
    [
        ("CLOSE ON ANNA", Framing("close", "ANNA")),
        (".Close on Anna's face", Framing("close", "ANNA")),
        ("CLOSE ON the mug.", Framing("close", "cup")),
        ("CLOSE-UP: BEN", Framing("close", "BEN")),
        ("ECU ON THE LAPTOP SCREEN", Framing("close", "laptop")),
        ("INSERT - THE PHONE", Framing("insert", "phone")),
        ("WIDE SHOT - THE WHOLE ROOM", Framing("wide")),
        ("TWO SHOT", Framing("medium")),
        ("MEDIUM ON BEN", Framing("medium", "BEN")),
        ("ANGLE ON THE DOOR", Framing("", "door")),
        ("OVER BEN'S SHOULDER", Framing("over", "", "BEN")),
        ("OVER THE SHOULDER - ANNA", Framing("over", "ANNA")),
        ("ANNA'S POV - THE WINDOW", Framing("over", "window", "ANNA")),
    ],
)
def test_a_shot_direction_goes_on_the_next_beat(direction, framing):
    (only,) = script_of(f"{OPENING}{direction}\n\nBen sits. Ben leaves.").scenes
    assert [beat.framing for beat in only.beats] == [None, None, framing, None]


def test_a_direction_may_have_action_in_it():
    (beat,) = scene("CLOSE ON ANNA as she sits.").beats[2:]
    assert (beat.actor, beat.verb, beat.framing) == ("ANNA", "sit", Framing("close", "ANNA"))


def test_the_details_of_a_beat(signs):
    text = "Carl runs in. He takes two steps back, waves twice with his left hand, and waits for 3 seconds."
    enter, back, wave, wait = scene(text, signs=signs).beats[2:]
    assert (enter.gait, back.by, wait.seconds) == ("run", Shift(-1.2), 3)
    assert wave.gesture == Gesture("wave", count=2, hand="left")
    sit, read = scene("Anna perches on the bed, legs crossed, reading.").beats[2:]
    assert (sit.manner, sit.together, read.together) == (("edge", "crossed"), False, True)


def test_whom_a_speech_is_for():
    text = "Carl sits.\n\nCARL\n(to Ben)\nNo.\n\nBEN\nWell, Anna?\n\nANNA\nYes.\n\nCARL\n(into phone)\nHi."
    assert [beat.object for beat in scene(text).beats[3:]] == ["BEN", "ANNA", "BEN", ""]


def test_what_cannot_be_read_is_listed_and_the_rest_is_kept():
    script = script_of("Ben sits on the coutch and stands up.\nAnna wlaks to the desk, then leaves.")
    assert told(script.scenes[0].beats) == "BEN standup; ANNA exit"
    assert [(each.line, each.reason) for each in script.skipped] == [
        (1, "Unknown object 'coutch'. The nearest known word is 'couch'."),
        (2, "Unknown action 'wlaks'. The nearest known word is 'walks'."),
    ]


def test_a_gait_that_the_model_lacks_is_reported():
    assert told(scene("Ben dances to the table.", behaviours=("walk", "dance")).beats) == "BEN dance table"
    assert "no motion for 'dance'" in script_of(OPENING + "Ben dances to the table.").skipped[0].reason


def test_taught_words_are_read():
    known = default_vocabulary().knowing([Action("play", "piano")], ["fridge"], {"chesterfield": "couch"})
    beats = scene("Ben plays the piano. Anna sits on the chesterfield.", vocabulary=known).beats
    assert told(beats) == "BEN play piano; ANNA sit couch"


def test_ids_outlast_an_edit_elsewhere():
    before, after = scene("Ben sits. Anna leaves."), scene("Rain.\n\nAnna waits. Ben sits. Anna leaves.")
    assert {beat.id for beat in before.beats} < {beat.id for beat in after.beats}


def test_an_edited_beat_is_read_as_at_its_place():
    whole = scene("Ben picks up a mug.\n\nWIDE\n\nAnna sits. She picks up a book.")
    beats = reread(whole, 3, "She takes it from him and drinks.")
    assert told(beats) == "ANNA pickup cup BEN; ANNA drink cup"
    assert (beats[0].id, beats[0].framing) == (whole.beats[3].id, Framing("wide"))
    assert beats[1].id not in {beat.id for beat in whole.beats}
    for words in ("lies on the bed", "Lie on the bed.", "ANNA lay down on the bed"):
        assert told(reread(whole, 3, words)) == "ANNA lie bed"


def test_an_edited_speech_is_timed_again():
    whole = scene("")
    (beat,) = reread(whole, 0, "She sits down, and that is all there is to it.")
    assert beat.verb == "say"
    assert beat.speech.seconds > whole.beats[0].speech.seconds


@pytest.mark.parametrize(
    ("words", "cause"), [("She sits on the coutch.", "'couch'"), ("Carl sits.", "CARL is not"), (" ", "words")]
)
def test_an_edit_that_cannot_be_staged_is_refused(words, cause):
    with pytest.raises(PiGraphError, match=cause):
        reread(scene("Anna sits."), 2, words)


def test_of_three_the_two_who_have_just_met_shake_hands():
    assert told(scene("IDA (70s) enters. Anna walks to Ida. They shake hands.").beats).endswith(
        "ANNA walk IDA; ANNA handshake IDA"
    )
