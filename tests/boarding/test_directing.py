from functools import cache

import numpy as np
import pytest
from scipy.spatial import cKDTree

from pigraph.learning.boarding.directing import directing
from pigraph.learning.boarding.key_poses import only_at, steps_of
from pigraph.learning.boarding.opening import with_props_in_hand
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX, named
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.transforms import to_world
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.progress import finish
from pigraph.learning.screenplay.reading import script_of
from pigraph.learning.sets.dressing import dress
from pigraph.learning.story.phrasing import signs_of

FPS = 24
SUPPER = """INT. KITCHEN - DAY

ADA (30s) pours a bottle into a cup. BEN (40s) nods.

She gives him the cup. He drinks. They shake hands.

ADA
Good. Now do it again without making that face.

Ben picks up the phone and makes a call.
"""


class Scene:
    def __init__(self, text):
        script = with_props_in_hand(script_of(text, signs=signs_of(starter_gestures())).scenes[0])
        cast = {role.name: builtin(role.body) for role in script.cast}
        setting = dress(script, Room(), Catalog(), None, 0)
        self.done = finish(directing(script, setting, cast, None, Catalog(), 0, FPS))
        self.beats = {beat.verb: beat for beat in script.beats}
        self.moments = {beat.verb: moment for beat, moment in zip(script.beats, self.done.moments, strict=True)}
        self.bones = {p.beat.actor: p.motion.joints(p.character.skeleton) for p in self.done.take.performances}

    def part(self, noun):
        return next(each.part for each in self.done.take.performances[0].added if each.part.category == noun)

    def track(self, noun):
        return next(track.transforms for track in self.done.take.tracks if track.name == self.part(noun).name)

    def joint(self, actor, name):
        return self.bones[actor][0][:, INDEX[name]]

    def gap(self, actor, noun, frame, joints=("index_03", "middle_03", "thumb_03")):
        points = to_world(self.track(noun)[frame], self.part(noun).mesh.vertices)
        return cKDTree(points).query(self.bones[actor][0][frame, named(*joints)])[0].min()

    def implied(self, verb):
        return " ".join(self.done.implied.get(self.beats[verb].id, ()))


played = cache(Scene)


@pytest.fixture
def supper():
    return played(SUPPER)


def test_heights_rise_and_lie_within_their_beats(supper):
    moments = supper.done.moments
    assert all(m.first <= m.height <= m.last for m in moments)
    assert np.diff([m.height for m in moments]).min() > 0


def test_a_bottle_is_picked_up_before_it_is_tipped_over_the_cup(supper):
    frame = supper.moments["pour"].height
    mouth = to_world(supper.track("bottle")[frame], supper.part("bottle").mesh.bounds[1] * (0, 0, 1))
    assert "picks up the bottle" in supper.implied("pour")
    assert supper.track("bottle")[frame, 2, 2] < 0.3
    assert np.linalg.norm((mouth - supper.track("cup")[frame, :3, 3])[:2]) < 0.04


def test_a_cup_passes_from_hand_to_hand_and_is_drunk_from(supper):
    given, drunk = supper.moments["give"], supper.moments["drink"].height
    assert max(supper.gap(actor, "cup", given.height) for actor in ("ADA", "BEN")) < 0.04
    assert supper.gap("BEN", "cup", given.last) < 0.04 < 0.15 < supper.gap("ADA", "cup", drunk)
    assert supper.gap("BEN", "cup", drunk, ["head"]) < 0.16


@pytest.mark.parametrize("noun", ["cup", "bottle", "phone"])
def test_a_prop_never_jumps_and_moves_only_in_a_hand(supper, noun):
    places = supper.track(noun)[:, :3, 3]
    assert np.linalg.norm(np.diff(places, 2, axis=0), axis=1).max() * FPS**2 < 60
    moving = np.flatnonzero(np.linalg.norm(np.diff(places, axis=0), axis=1) > 1e-6)[::7]
    assert max(min(supper.gap(actor, noun, frame) for actor in supper.bones) for frame in moving) < 0.05


def test_right_hands_are_freed_and_meet(supper):
    frame = supper.moments["handshake"].height
    assert "puts down" in supper.implied("handshake")
    assert np.linalg.norm(supper.joint("ADA", "middle_01_r")[frame] - supper.joint("BEN", "middle_01_r")[frame]) < 0.12


def test_a_speech_takes_its_time_with_a_gesture_and_a_listener(supper):
    said = supper.moments["say"]
    line = (supper.joint("ADA", "head") - supper.joint("BEN", "head"))[said.height]
    assert (said.last - said.first) / FPS == pytest.approx(supper.beats["say"].speech.seconds, abs=0.1)
    assert -supper.bones["BEN"][1][said.height, INDEX["head"], :, 1] @ line / np.linalg.norm(line) > np.cos(
        np.radians(25)
    )
    assert max(np.ptp(supper.joint("ADA", f"hand_{s}")[said.first : said.last, 2]) for s in "lr") > 0.1


def test_a_phone_stays_at_the_ear(supper):
    frames = supper.moments["call"].height, len(supper.track("phone")) - 1
    assert max(supper.gap("BEN", "phone", frame, ["head"]) for frame in frames) < 0.13


def test_people_keep_apart(supper):
    assert np.linalg.norm((supper.joint("ADA", "pelvis") - supper.joint("BEN", "pelvis"))[:, :2], axis=1).min() > 0.45


def test_key_poses_are_the_heights_in_a_row(supper):
    heights = np.array([moment.height for moment in supper.done.moments])
    keys, count = only_at(supper.done.take, heights), len(supper.track("cup"))
    assert np.array_equal(keys.performances[1].motion.root, supper.joint("BEN", "pelvis")[heights])
    assert np.diff([*steps_of(supper.done.moments, count, FPS), count]).min() >= FPS / 2


def test_a_beat_that_cannot_be_played_is_flagged_and_the_scene_goes_on():
    scene = played("INT. KITCHEN - DAY\n\nADA (30s) opens the microwave. She opens the microwave again. She waves.\n")
    assert [list(doubts) for name, doubts in scene.done.doubts.items() if name in scene.done.failed] == [
        ["The microwave is open already."]
    ]
    frame = scene.moments["wave"].height
    assert scene.joint("ADA", "hand_r")[frame, 2] > scene.joint("ADA", "lowerarm_r")[frame, 2] + 0.1


def test_someone_found_reading_has_the_book_and_gets_up_to_leave():
    scene = played("INT. LIVING ROOM - DAY\n\nADA (30s) sits on the couch, reading a book. She exits.\n")
    hips = scene.joint("ADA", "pelvis")
    assert scene.gap("ADA", "book", 0) < 0.06
    assert hips[0, 2] < 0.65 < 0.8 < hips[-1, 2]
    assert scene.gap("ADA", "book", len(hips) - 1) < 0.06


def test_a_book_is_handed_down_with_a_bow_and_taken_from_its_near_side():
    scene = played(
        "INT. LIVING ROOM - DAY\n\nBEN (40s) sits on the couch. ADA (30s) enters with a book and gives it to Ben.\n"
    )
    given = scene.moments["give"]
    book, chests = scene.track("book")[given.height, :3, 3], scene.joint("ADA", "neck_01")
    assert chests[given.height, 2] < chests[given.first, 2] - 0.02
    assert book[2] < scene.joint("BEN", "neck_01")[given.height, 2]
    for side in "lr":
        wrist, knuckle = (scene.joint("BEN", f"{name}_{side}")[given.height] for name in ("hand", "middle_01"))
        assert (knuckle - wrist)[:2] @ (chests[given.height] - wrist)[:2] > 0


@pytest.mark.parametrize(
    ("action", "stands"), [("sits down.", True), ("takes a seat.", True), ("sits, and puts down her mug.", False)]
)
def test_only_someone_who_sits_down_is_first_seen_standing(action, stands):
    heights = Scene(f"INT. KITCHEN - DAY\n\nADA (30s) {action}\n").joint("ADA", "pelvis")[:, 2]
    assert (heights[0] > 0.75) == stands
