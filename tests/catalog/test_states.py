"""Props that open, light up and hold a drink, and how those states are shown."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pigraph.learning.body.rotations import from_vectors
from pigraph.learning.catalog import liquid
from pigraph.learning.catalog.showing import shown
from pigraph.learning.catalog.states import NOUNS, VESSELS, standing_prop, working
from pigraph.learning.catalog.wheels import wheeled
from pigraph.learning.catalog.working import PropMotion
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.tests.catalog.models import bounds, hits, model, solids, styles, surface


def made(noun, style=None, seed=0):
    return working(noun, np.random.default_rng(seed), style)


def opened(prop, part, share=1.0):
    vertices = to_world(prop.hinge.swung(np.array([share]))[0], part.mesh.vertices)
    return replace(part, mesh=Mesh(vertices, part.mesh.faces))


def tipping(prop, states, degrees, stream=0.0):
    transforms = np.tile(upright(np.array([1.0, 2, 1]), 0.7), (len(states), 1, 1))
    transforms[:, :3, :3] = from_vectors(np.outer(np.radians(degrees), (0.6, 0.8, 0))) @ transforms[:, :3, :3]
    return PropMotion(prop, transforms, np.asarray(states, float), stream * np.ones(len(states)))


@pytest.mark.parametrize("noun", NOUNS)
def test_a_prop_stands_on_the_ground_and_only_its_body_has_a_category(noun):
    prop = made(noun)
    assert prop.part.category == noun
    assert prop.part.mesh.bounds[0, 2] == pytest.approx(0, abs=1e-9)
    for part in filter(None, (prop.part, prop.leaf, prop.light)):
        assert (part.category is None) == (part is not prop.part)
        assert all(solid.is_volume for solid in solids(part))
    assert made(noun).part.key == prop.part.key != made(noun, seed=1).part.key


def test_unknown_names_are_answered_with_the_known():
    with pytest.raises(PiGraphError, match="Did you mean 'bottle'"):
        made("botle")


@styles("laptop")
def test_a_lid_clears_the_keys_and_opens_to_face_the_front(category, style):
    prop = made(category, style)
    assert 0 < prop.light.mesh.bounds[0, 2] - bounds(prop.part, "keys", "print")[1, 2] < 0.001
    np.testing.assert_allclose(bounds(prop.leaf, "lid")[:, :2], bounds(prop.part, "base")[:, :2], atol=1e-6)
    assert 105 < np.degrees(prop.hinge.angle) < 115
    lid, screen = (opened(prop, part) for part in (prop.leaf, prop.light))
    assert hits(surface(screen), (0, -1, 0.1), (0, 1, 0))[0, 1] < hits(surface(lid), (0, -1, 0.1), (0, 1, 0))[0, 1]
    assert min(opened(prop, prop.leaf, share).mesh.bounds[0, 2] for share in np.linspace(0, 1, 9)) > 0


@pytest.mark.parametrize("style", ["hardback", "paperback", "leather"])
def test_a_book_opens_onto_the_table_with_print_on_both_pages(style):
    prop = made("book", style)
    cover = opened(prop, prop.leaf)
    assert cover.mesh.bounds[0, 2] == pytest.approx(0, abs=1e-6)
    assert cover.mesh.bounds[1, 0] == pytest.approx(prop.part.mesh.bounds[0, 0], abs=1e-6)
    assert bounds(prop.part, "print")[1, 2] < bounds(prop.leaf, "print")[0, 2]
    for half in (cover, prop.part):
        assert bounds(half, "print")[1, 2] > bounds(half, "page")[1, 2]


@styles("microwave")
def test_a_microwave_is_hollow_behind_its_door(category, style):
    prop = made(category, style)
    eye = bounds(prop.leaf, "door").mean(axis=0) - (0, 0.01, 0)
    assert hits(surface(prop.part), eye, (0, 1, 0))[0, 1] - eye[1] > 0.25
    assert bounds(opened(prop, prop.leaf), "handle")[1, 1] < eye[1] - 0.25


@pytest.mark.parametrize("noun", ["phone", "lightswitch"])
def test_a_button_is_on_the_surface(noun):
    prop = made(noun)
    point, normal = prop.button
    found = hits(surface(prop.leaf or prop.light), point + 0.1 * normal, -normal)[0]
    np.testing.assert_allclose(found, point, atol=5e-4)


@styles(*VESSELS)
def test_a_cavity_is_the_inner_wall_and_is_found_again_on_a_bare_mesh(category, style):
    prop = made(category, style)
    radii, heights = prop.cavity.T
    levels = np.linspace(heights[0] + 0.004, heights[-1] - 0.004, 9)
    walls = hits(surface(prop.part), np.outer(levels, (0, 0, 1)), (0.6, 0.8, 0))
    np.testing.assert_allclose(np.hypot(*walls[:, :2].T), np.interp(walls[:, 2], heights, radii), atol=1e-3)
    assert heights[-1] == pytest.approx(prop.part.mesh.bounds[1, 2], abs=3e-4)

    shifted = Mesh(prop.part.mesh.vertices + np.array([0.02, -0.01, 0]), prop.part.mesh.faces)
    placed = Placed(replace(prop.part, mesh=shifted, labels=None), upright(np.ones(3), 1.0))
    found, transform = standing_prop(placed)
    np.testing.assert_allclose(found.part.mesh.vertices, prop.part.mesh.vertices, atol=5e-4)
    np.testing.assert_allclose(
        to_world(transform, found.part.mesh.vertices), to_world(placed.transform, shifted.vertices)
    )
    np.testing.assert_allclose(found.cavity[1:-1, 0], np.interp(found.cavity[1:-1, 1], heights, radii), atol=1.5e-3)


def test_a_solid_bottle_is_given_a_cavity():
    part = model("bottle", "wine", 0)
    radii, heights = standing_prop(Placed(part))[0].cavity.T
    assert heights[0] < 0.01
    assert 0.002 < part.mesh.bounds[1, 0] - radii.max() < 0.005


@styles("cup", "bottle")
def test_a_drink_stays_level_and_inside_at_any_tilt(category, style):
    prop = made(category, style)
    motion = tipping(prop, np.linspace(1, 0.3, 60), np.linspace(0, 70 if category == "cup" else 130, 60))
    (piece,), (_, track) = shown("It", motion)
    assert (piece.part.category, track.parent) == (None, "It")
    shapes, faces = track.morph.shapes, piece.part.mesh.faces
    blends = (shapes[1:] + shapes[:-1]) / 2
    points = np.concatenate([blends.reshape(-1, 3), blends[:, faces].mean(axis=2).reshape(-1, 3)])
    assert (
        np.hypot(*points[:, :2].T) - np.interp(points[:, 2], *prop.cavity.T[::-1])
    ).max() < 0.002  # the wall is 3 mm
    assert prop.cavity[0, 1] < points[:, 2].min() < points[:, 2].max() < prop.cavity[-1, 1]
    for frame, shape in zip(track.morph.frames, shapes, strict=True):
        solid = trimesh.Trimesh(to_world(motion.transforms[frame], shape), faces, process=False)
        top = solid.triangles[..., 2].min(axis=1) > solid.bounds[1, 2] - 0.002
        shadow = (solid.area_faces * solid.face_normals[:, 2]).clip(0)
        assert shadow[top].sum() > 0.05 * shadow.sum()
        if category == "bottle":
            z = np.linspace(*prop.cavity[[0, -1], 1], 999)
            whole = np.pi * np.mean(np.interp(z, *prop.cavity.T[::-1]) ** 2) * np.ptp(z)
            assert solid.volume / whole == pytest.approx(liquid.FULL * motion.states[frame], abs=0.06)


def test_what_is_off_or_empty_is_scaled_to_nothing_and_a_stream_falls_from_the_lip():
    _, (_, lid, screen) = shown("It", tipping(made("laptop"), [0, 0.4, 0.6, 1], [0] * 4))
    assert not screen.transforms[:2, :3, :3].any()
    np.testing.assert_allclose(screen.transforms[2:], lid.transforms[2:])
    assert shown("It", tipping(made("cup"), [0, 0], [0, 9]))[0] == ()

    motion = tipping(made("bottle"), [1, 0.5, 0], [0, 100, 100], np.array([0, 0.12, 0]))
    (_, piece), (own, drink, stream) = shown("It", motion)
    assert not drink.transforms[2, :3, :3].any()
    assert not stream.transforms[[0, 2], :3, :3].any()
    falling = to_world(own.transforms[1] @ stream.transforms[1], piece.part.mesh.vertices)
    np.testing.assert_allclose(np.ptp(falling, axis=0), (0.007, 0.007, 0.12), atol=0.001)
    mouth = to_world(own.transforms[1], np.array([0, 0, motion.prop.cavity[-1, 1]]))
    assert 0.003 < mouth[2] - falling[:, 2].max() < motion.prop.cavity[-1, 0]


def test_a_wheeled_cup_stands_on_its_wheels():
    cup = made("cup")
    robot = wheeled(cup)
    assert bounds(robot.part, "wheel")[0, 2] == pytest.approx(0, abs=1e-9)
    assert robot.cavity[-1, 1] - cup.cavity[-1, 1] == pytest.approx(bounds(robot.part, "body")[0, 2])
    assert len(robot.part.look.face_materials) == len(robot.part.mesh.faces)
