"""People on furniture that has no named pieces. The blocks are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pigraph.learning.beat import Beat
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.limits import both_sides
from pigraph.learning.body.pose import Pose, Posed
from pigraph.learning.body.probes import skin_regions
from pigraph.learning.body.regions import INDEX
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.mesh import Mesh, joined
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.scenery import UP, Scenery
from pigraph.learning.geometry.transforms import to_local, to_world, upright
from pigraph.learning.language.spec import parse
from pigraph.learning.pigraphs.posture import Contact
from pigraph.learning.pigraphs.rails import pierced
from pigraph.learning.pigraphs.rests import gap_of, patch
from pigraph.learning.pigraphs.setting import Setting
from pigraph.learning.pigraphs.tops import bearing_points
from pigraph.learning.staging import stage
from pigraph.tests.staged import height_over, joint, seat_gap, skin

PLACE = upright(np.array([1.5, -2.0, 0]), 0.7)
BACKREST = ((0, 0.32), (0.6, 0.92), (0.6, 0.32))  # y and z of a wedge


def blocks(category, *boxes):
    """Each box is x0, x1, y0, y1, z0, z1."""
    solid = trimesh.util.concatenate([trimesh.creation.box(bounds=np.reshape(box, (3, 2)).T) for box in boxes])
    return Placed(Part(category or "Cube", Mesh(np.array(solid.vertices), np.array(solid.faces)), category), PLACE)


def seat(category, half, depth, height, *more):
    posts = [(x, x + 0.03, y, y + 0.03, 0, height) for x in (-half, half - 0.03) for y in (0, depth)]
    top, back = (-half, half, 0, depth, height - 0.04, height), (-half, half, depth, depth + 0.1, 0.3, height + 0.45)
    return blocks(category, top, back, *posts, *more)


def posed(text, *things, body="man", seed=0, near=None, manner=()):
    near = near and tuple(to_world(PLACE, np.array([*near, 0.0])))
    beat = replace(Beat("beat", "P", parse(text)[0].pairs, seed), near=near, manner=manner)
    return stage([(beat, builtin(body))], Room(things), None, Catalog()).performances[0]


def at(performance, name="pelvis"):
    return to_local(PLACE, joint(performance, name))


def lies_on(points, thing, height):
    points = points[np.abs(points[:, 2] - height) < 0.03]
    try:
        return bool(len(points)) and abs(height_over(points, thing)) < 0.015
    except ValueError:  # nothing is under them
        return False


def test_a_child_puts_a_foot_on_the_rung_of_a_chair_from_which_a_man_reaches_the_floor():
    chair, plain = seat("chair", 0.21, 0.34, 0.52, (-0.2, 0.2, 0, 0.03, 0.2, 0.23)), seat("chair", 0.21, 0.34, 0.52)
    assert lies_on(skin(posed("sit-chair", chair, body="girl"), "toes", "heel"), chair, 0.23)
    assert skin(posed("sit-chair", chair))[:, 2].min() < 0.01
    assert not {"toes_l", "toes_r"} & set(posed("sit-chair", plain, body="girl").motion.contacts)


def test_idle_arms_lie_on_a_table_that_nobody_named_in_some_takes_and_not_in_all():
    chair, table = seat("chair", 0.21, 0.42, 0.44), blocks(None, (-0.6, 0.6, -0.6, 0.1, 0.7, 0.73))
    sitters = [posed("sit-chair", chair, table, seed=seed) for seed in range(7)]
    assert 2 <= sum(lies_on(skin(sitter, "hand", "forearm"), table, 0.73) for sitter in sitters) < 7


def test_an_arm_lies_on_the_armrest_of_a_stool_though_no_stool_was_seen_with_one():
    stool = seat("stool", 0.3, 0.42, 0.44, *((x, x + 0.07, 0, 0.42, 0.64, 0.67) for x in (-0.33, 0.26)))
    sitters = (posed("sit-stool", stool, seed=seed, manner=("upright",)) for seed in range(3))
    assert any(lies_on(skin(sitter, "forearm"), stool, 0.67) for sitter in sitters)


@pytest.mark.parametrize(("body", "depth"), [("girl", 0.6), ("man", 1.3)])
def test_on_a_seat_too_deep_for_the_knees_the_legs_go_up_and_the_back_rests(body, depth):
    couch = seat("couch", 0.9, depth, 0.46)
    sitter = posed("sit-couch", couch, body=body, manner=("slouched",))
    assert to_local(PLACE, skin(sitter, "waist", "chest"))[:, 1].max() > depth - 0.015
    assert at(sitter, "foot_l")[2] > 0.3
    assert -0.04 < seat_gap(sitter, couch) < 0.01


def test_seeds_spread_people_over_a_long_couch_and_a_point_says_where():
    couch = seat("couch", 1.5, 0.5, 0.43)
    along = np.array([at(posed("sit-couch", couch, seed=seed))[0] for seed in range(7)])
    assert set(np.digitize(along, (-0.6, 0.6))) == {0, 1, 2}
    for x, expected in ((-0.7, -0.7), (4, 1.26)):
        assert at(posed("sit-couch", couch, near=(x, -0.3)))[0] == pytest.approx(expected, abs=0.12)


def test_a_point_says_which_side_of_a_bed_is_sat_on():
    bed = blocks("bed", (-0.8, 0.8, -1, 1, 0, 0.46))
    for x in (-1.0, 1.0):
        np.testing.assert_allclose(
            at(posed("sit-bed", bed, near=(x, 0.4), manner=("edge",)))[:2], (0.6 * x, 0.4), atol=0.16
        )


def test_a_day_bed_is_lain_along_with_the_head_on_its_pillow():
    bed = blocks("bed", (-1, 1, -0.45, 0.45, 0, 0.46), (0.58, 0.95, -0.3, 0.3, 0.46, 0.54))
    assert at(posed("lie-bed", bed, manner=("supine",)), "head")[0] > 0.55


def test_slats_bear_as_one_and_rails_and_the_desk_under_a_loft_bed_do_not():
    slats = [(-0.7, 0.7, y, y + 0.05, 0.4, 0.43) for y in np.arange(0, 0.4, 0.08)]
    points = bearing_points(blocks("couch", *slats, (-0.7, 0.7, 0.5, 0.56, 0.4, 0.8)).part, 0.2)
    assert np.ptp(points[:, 1]) > 0.33
    np.testing.assert_allclose(points[:, 2], 0.43, atol=0.015)
    loft = blocks("bed", (-0.5, 0.5, -1, 1, 1.5, 1.7), (-0.5, 0.05, -1, 1, 0.7, 0.74)).part
    assert bearing_points(loft, 0.35)[:, 2].min() > 1.6


def test_a_lounger_is_lain_back_on_with_the_legs_up():
    lounger = blocks("chair", (-0.33, 0.33, -1.3, 0, 0, 0.32))
    back = trimesh.convex.convex_hull(np.array([(x, y, z) for x in (-0.33, 0.33) for y, z in BACKREST]))
    mesh = joined([lounger.part.mesh, Mesh(np.array(back.vertices), np.array(back.faces))])
    sitters = [posed("sit-chair", replace(lounger, part=Part("chair", mesh, "chair")), seed=seed) for seed in range(4)]
    far_back = [sitter for sitter in sitters if abs(at(sitter)[1]) < 0.25]  # someone may sit up on its end
    assert len(far_back) > 2
    for sitter in far_back:
        _, behind, above = at(sitter, "neck_01") - at(sitter)
        assert 30 < np.degrees(np.arctan2(behind, above)) < 55
        assert at(sitter, "foot_l")[2] > 0.32


def test_a_bench_whose_model_faces_along_it_is_sat_on_from_its_long_side():
    bench = blocks("bench", (-0.2, 0.2, -1, 1, 0, 0.44))
    for seed in range(2):
        sitter = posed("sit-bench", bench, seed=seed)
        aside, along, _ = np.abs(at(sitter, "calf_l") + at(sitter, "calf_r") - 2 * at(sitter))
        assert aside > 3 * along


def test_no_one_faces_the_back_of_a_bench_with_their_legs_under_it():
    slats = [(-1, 1, 0.33 + 0.015 * n, 0.36 + 0.015 * n, z, z + 0.08) for n, z in enumerate((0.48, 0.58, 0.68))]
    posts = [(x, x + 0.06, y, y + 0.06, 0, top) for x in (-0.9, 0.84) for y, top in ((0, 0.33), (0.38, 0.76))]
    bench = blocks("bench", (-1, 1, 0, 0.33, 0.3, 0.34), *slats, *posts)
    for seed in range(3, 7):
        sitter = posed("sit-bench", bench, body="girl", seed=seed, manner=("edge",))
        assert at(sitter, "calf_l")[1] < at(sitter)[1]


def seated_in_the_air():
    """In the frame of the blocks, with the pelvis 0.6 m over their origin."""
    angles = both_sides({"thigh": (-90, 0, 0), "calf": (90, 0, 0)})
    return Posed(builtin("man"), Pose(to_world(PLACE, np.array([0, 0, 0.6])), 0.7, angles))


def test_a_ledge_behind_the_hips_does_not_carry_them():
    sitter, hips = seated_in_the_air(), Contact("hips", "bench", False, UP, -UP)
    centres, radii, _ = sitter.balls(patch(sitter, "hips", UP))
    centres = to_local(PLACE, centres)
    back, bottom = (centres[:, 1] + radii).argmax(), (centres[:, 2] - radii).min()
    _, y, z = centres[back] + (0, radii[back], 0)

    def gap(clearance):
        top = bottom - clearance
        bench = blocks("bench", (-1, 1, -0.2, 0.1, top - 0.04, top), (-1, 1, y + 0.015, y + 0.06, z - 0.04, z))
        return gap_of(sitter, hips, Setting(Room((bench,)), {"bench": bench}))

    assert gap(0) < 0.012
    assert gap(0.06) > 0.04


def test_the_ironwork_of_a_bed_is_hard_and_its_mattress_is_not():
    sitter, mattress = seated_in_the_air(), (-0.7, 0.7, -0.1, 1.9, 0, 0.54)
    assert to_local(PLACE, sitter.skin().vertices[skin_regions(sitter.character) == INDEX["hips"]])[:, 2].min() < 0.52

    def depth(*boxes):
        return pierced(Scenery(Room((blocks("bed", *boxes),))), sitter)[1].max(initial=0)

    assert depth(mattress) == 0
    assert depth(mattress, (-0.7, 0.7, -0.26, -0.25, 0.58, 0.59)) > 0.011
