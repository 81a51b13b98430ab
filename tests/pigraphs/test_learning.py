from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from pigraph.learning.body import joints
from pigraph.learning.body.motion import Motion
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scenery import Scenery
from pigraph.learning.pigraphs import von_mises
from pigraph.learning.pigraphs.activation import GAZE, NODES, contacts, gazes
from pigraph.learning.pigraphs.frames import Frames
from pigraph.learning.pigraphs.histograms import histogram, likelihood
from pigraph.learning.pigraphs.igraph import FEATURES, extract
from pigraph.learning.pigraphs.similarity import in_volume, to_pigraph
from pigraph.learning.pigraphs.supports import likeliest_parent, priors_of, supports_in
from pigraph.learning.pigraphs.views import curves, interaction_volume, joint_weights
from pigraph.learning.recording import ActionRange
from pigraph.learning.starter import starter_model
from pigraph.tests.staged import bare, learned, piece, seated, sitting_down, take_of

HIPS = NODES.index("hips")


def frames_of(performance):
    return Frames.of(performance.character, performance.motion)


def graph_of(text):
    performance = take_of(text, seed=0).performances[0]
    return extract(frames_of(performance), Scenery(Room(performance.added)))


@pytest.fixture(scope="module")
def perch():
    return learned(sitting_down()).pigraphs["perch-chair"]


@pytest.mark.parametrize("concentration", [0.8, 6, 200])
def test_a_von_mises_fit_recovers_its_distribution_across_the_seam(concentration):
    angles = np.random.default_rng(0).vonmises(3.1, concentration, 20_000)
    mean, fitted = von_mises.fit(angles, np.ones(len(angles)))
    assert np.cos(mean - 3.1) > 0.999
    assert fitted == pytest.approx(concentration, rel=0.05)
    circle = np.linspace(-np.pi, np.pi, 2000, endpoint=False)
    assert np.exp(von_mises.log_density(circle, mean, fitted)).mean() * 2 * np.pi == pytest.approx(1)


def test_contact_features_are_measured_from_the_floor_and_the_centre_of_mass():
    sitter, chair = seated()
    frames = frames_of(sitter)
    graph = extract(frames, Scenery(Room((chair,))))
    row = next(n for n, label in enumerate(graph.labels) if label == "chair:seat" and graph.links.node[n] == HIPS)
    features = dict(zip(FEATURES, graph.features[row], strict=True))
    seats = [n for n, name in enumerate(chair.part.labels.names) if name == "chair:seat"]
    top = chair.part.mesh.vertices[np.isin(chair.part.labels.vertex_pieces, seats), 2].max()
    assert features["contact height"] == pytest.approx(top, abs=0.02)
    assert features["vertical displacement"] == pytest.approx(top - frames.centres[0, 2], abs=0.02)
    assert abs(features["azimuth"]) > np.pi / 2  # the hips are behind the centre of mass
    assert features["upness"] > 0.99
    assert 0.12 < features["horizontal area"] < 0.3
    assert graph.heights[0, 0] == pytest.approx(sitter.motion.root[0, 2])


def test_the_more_noise_the_further_a_contact_reaches():
    sitter, chair = seated()
    hovering = replace(frames_of(sitter), root=sitter.motion.root + np.array([0, -0.1, 0.07]))
    scenery = Scenery(Room((chair,)))
    assert HIPS not in contacts(hovering, scenery).node
    assert HIPS in contacts(replace(hovering, noise=0.035), scenery).node


def test_gaze_finds_at_most_three_segments_in_front_and_none_behind_or_far():
    frames = frames_of(seated()[0])
    ahead = frames.positions[0, joints.INDEX["head"]] + frames.gazes[0] * np.array([[1.2], [-1.2], [3.0]])
    chairs = tuple(piece("chair", "slat_back", at=at - (0, 0, 0.5)) for at in ahead)
    found = gazes(frames, Scenery(Room(chairs, floor=-5)))
    assert found.thing.tolist() == [0, 0, 0]
    assert len(set(found.segment)) == 3
    assert (found.node == GAZE).all()


def test_only_the_settled_frames_are_learned_even_if_most_of_the_range_is_standing(perch):
    (posture,) = perch.postures
    assert not posture.standing
    assert perch.frames <= 12
    np.testing.assert_allclose(posture.angles, frames_of(seated()[0]).angles[0], atol=0.03)
    assert [(contact.region, contact.target, contact.piece) for contact in posture.supports] == [
        ("hips", "chair", "seat")
    ]


def test_joint_weights_say_which_regions_meet_the_verbs_object(perch):
    weights = joint_weights(perch)
    assert weights["hips"] == pytest.approx(1)
    assert weights["head"] == weights["toes_l"] == 0
    assert max(perch.nouns["floor"][NODES.index(f"toes_{side}")] for side in "lr") == pytest.approx(1)


def test_histograms_and_the_volume_put_the_seat_under_the_hips(perch):
    curve = next(curve for curve in curves(perch, "contact height") if curve[:2] == ("hips", "chair:seat"))
    assert curve.shares.sum() == pytest.approx(1)
    assert 0.35 < curve.edges[curve.shares.argmax()] < 0.5
    voxels = interaction_volume(perch)
    assert np.linalg.norm(voxels.centres[voxels.nodes == HIPS] - (0, 0, -0.1), axis=1).min() < 0.15


def test_two_ways_of_doing_an_action_stay_two_postures():
    one = sitting_down(wait=0)
    person = one.people[0]
    rotations = person.motion.rotations.copy()
    rotations[:, joints.INDEX["upperarm_l"]] = np.cos(1.2), -np.sin(1.2), 0, 0
    waving = replace(one, people=(replace(person, motion=Motion(person.motion.root, rotations, person.motion.fps)),))
    postures = learned(one, one, waving).pigraphs["perch-chair"].postures
    assert [posture.weight for posture in postures] == pytest.approx([2 / 3, 1 / 3])
    assert postures[1].angles[joints.INDEX["upperarm_l"], 0] == pytest.approx(-2.4, abs=0.01)


def test_a_range_in_which_the_person_never_arrives_is_left_out():
    whole = sitting_down()
    model = learned(whole, whole, replace(whole, ranges=(whole.ranges[0]._replace(end=2.0),)))
    assert model.pigraphs["perch-chair"].ranges == 2
    assert "2 of 3" in model.notes[0]


@pytest.mark.parametrize("room", ["unlabelled", "another name", "none"])
def test_the_noun_goes_to_what_bears_the_person_whatever_the_scan_calls_it(room):
    chair = seated()[1]
    things = {"unlabelled": (bare(chair),), "another name": (chair,), "none": ()}[room]
    (posture,) = learned(sitting_down("perch-throne", things=things)).pigraphs["perch-throne"].postures
    assert [(contact.region, contact.target) for contact in posture.supports] == [("hips", "throne")]
    assert posture.supports[0].height[0] == pytest.approx(0.44, abs=0.04)


def test_a_range_outside_the_track_is_named():
    recording = sitting_down()
    late = replace(recording, ranges=(ActionRange(90, 95, recording.ranges[0].actions),))
    assert "no one is tracked, legs and all, from 90 to 95 s" in learned(recording, late).notes[0]
    with pytest.raises(PiGraphError, match="synthetic: no one is tracked"):
        learned(late)


def test_support_priors_come_from_what_stands_on_what():
    table = piece("table", "dining")
    on_top = piece("stool", at=(0, 0, table.part.mesh.bounds[1, 2]))
    room = Room((table, on_top, on_top, piece("stool", at=(3, 0, 0))))
    priors = priors_of(Counter((child, parent) for child, parent, _ in supports_in(room)))
    assert priors == {"stool": {"floor": pytest.approx(1 / 3), "table": pytest.approx(2 / 3)}, "table": {"floor": 1}}
    assert likeliest_parent("stool", priors) == "table"


def test_what_hangs_is_counted_with_its_wall_and_its_height():
    starter = starter_model()
    assert starter.supports["poster"] == {"wall": 1}
    assert starter.hung["lightswitch"] == pytest.approx(1.15, abs=0.01)
    assert "tv" not in starter.hung


def test_like_interactions_are_more_similar_than_unlike_ones():
    sitting, lying = graph_of("sit-chair"), graph_of("lie-floor")
    sit, lie = (starter_model().pigraphs[spec] for spec in ("sit-chair", "lie-floor"))
    for measure in (to_pigraph, in_volume):
        assert measure(sitting, sit) > 2 * measure(sitting, lie)
        assert measure(lying, lie) > 1.4 * measure(lying, sit)


def test_a_prop_that_the_scan_lacks_is_not_taken_for_the_seat():
    model = learned(sitting_down("read-book", wait=0))
    assert model.pigraphs["read-book"].postures[0].supports[0].target == "chair"
    assert "No book was touched" in model.notes[0]


def test_a_seat_that_the_scan_lacks_is_assumed_and_the_notes_say_so():
    model = learned(sitting_down(things=(piece("table", at=(3, 0, 0)),)))
    assert model.pigraphs["perch-chair"].postures[0].supports[0].region == "hips"
    assert "a level one was assumed" in model.notes[0]


def test_lying_with_no_scan_is_on_the_noun_though_the_feet_set_the_floor():
    sleeper, recording = take_of("lie-floor").performances[0], sitting_down("nap-bed", things=())
    person = replace(recording.people[0], motion=sleeper.motion, present=np.ones(1, bool))
    (posture,) = learned(replace(recording, people=(person,))).pigraphs["nap-bed"].postures
    assert {contact.target for contact in posture.supports} == {"bed"}


def test_a_track_without_legs_does_not_teach_sitting():
    recording = sitting_down()
    legless = replace(recording.people[0], measured=~joints.named("thigh", "calf"))
    with pytest.raises(PiGraphError, match="legs and all"):
        learned(replace(recording, people=(legless,)))


def test_the_azimuth_has_no_seam_behind_the_body():
    counts = histogram(np.array([[3.14]]), np.array([[-np.pi, np.pi]]), np.ones(1))
    assert likelihood(counts, np.array([[-3.14]]), np.array([[-np.pi, np.pi]])) > 0.5
