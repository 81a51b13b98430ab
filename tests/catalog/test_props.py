"""What hands and placement rely on: the sizes and the named pieces of props, fittings and casework."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from pigraph.learning.catalog.generate import STYLES
from pigraph.tests.catalog.models import bounds, hits, model, models, solids, styles, surface

ANY = (0, np.inf)
# Each category's pieces, as often as they occur, and its range of width, depth and height in cm.
PROMISES = {
    "cup": ("body drink", ANY, (6.5, 8.5), (8, 12)),
    "bottle": ("body label", (6, 7.5), (6, 7.5), (20, 28)),
    "bowl": ("body", (13, 18), (13, 18), (5.5, 8)),
    "orange": ("body stalk", (6.5, 7.5), (6.5, 7.5), (6, 7.6)),
    "banana": ("body tip stalk", (3, 7.5), (15, 19), (2.8, 3.6)),
    "book": ("cover", ANY, (19, 23), ANY),
    "notebook": ("page cover", (15, 21), (21, 28), (0.9, 1.4)),
    "phone": ("body screen", (6.8, 7.6), (14, 15.8), (0.8, 1)),
    "pen": ("body tip", (0.9, 1.1), ANY, (13.5, 14.5)),
    "marker": ("body tip", (1.6, 1.8), (1.6, 1.8), (13.5, 14.5)),
    "keyboard": ("body keys", (29, 33), (10, 15), (1, 3.5)),
    "mouse": ("body", (5, 7.5), (10, 13), (2, 4.5)),
    "laptop": ("base keys trackpad lid screen", (30, 35), ANY, ANY),
    "monitor": ("screen body stand switch", (50, 75), ANY, ANY),
    "tv": ("screen body stand switch", (90, 130), ANY, ANY),
    "microwave": ("body door handle switch", (45, 55), ANY, (26, 32)),
    "floorlamp": ("base stem shade switch", ANY, ANY, (145, 170)),
    "desklamp": ("base stem shade switch", ANY, ANY, (35, 50)),
    "whiteboard": ("board frame tray", (120, 180), (0, 6), (90, 120)),
    "poster": ("sheet", (50, 70), (0.3, 2), (70, 100)),
    "lightswitch": ("plate switch", (6, 9), ANY, (8, 12)),
    "wall": ("face skirting", (280, 340), (10, 12), (250, 270)),
    "floor": ("top", (600, 600), (600, 600), (2, 2)),
    "desk": ("top", (120, 180), (65, 80), (72, 76)),
    "coffeetable": ("top", ANY, ANY, (38, 45)),
    "nightstand": ("top", ANY, ANY, (50, 60)),
    "tvstand": ("top", (140, 180), (42, 50), (42, 55)),
    "counter": ("top", (120, 180), (60, 61), (90, 90)),
    "bookcase": ("side side shelf books", ANY, ANY, (160, 200)),
}
HUNG = ("whiteboard", "poster", "lightswitch")
CASEWORK = ("desk", "coffeetable", "nightstand", "tvstand", "counter")
PROPS = [category for category in PROMISES if category not in (*CASEWORK, "bookcase", "wall")]
DOWN, BACK, FRONT = (0, 0, -1), (0, 1, 0), (0, -1, 0)


def grid(xs, ys, zs):
    return np.stack(np.meshgrid(xs, ys, zs), axis=-1).reshape(-1, 3)


@styles(*PROMISES)
def test_a_model_has_its_real_size_and_its_named_pieces(category, style):
    labels, *ranges = PROMISES[category]
    for part in models(category, style):
        for size, (least, most) in zip(100 * np.ptp(part.mesh.bounds, axis=0), ranges, strict=True):
            assert least <= round(size, 4) <= most
        for label in labels.split():
            assert part.labels.names.count(f"{category}:{label}") == labels.split().count(label)
        assert len(part.mesh.faces) <= (4_500 if category in PROPS else 15_000)


@styles(*PROMISES)
def test_no_shell_hangs_in_the_air(category, style):
    mesh = model(category, style, 0).mesh
    shells = surface(model(category, style, 0))
    owners = connected_components(shells.edges_sparse, directed=False)[1]
    assert len(owners) == len(mesh.vertices)
    low, high = (
        np.array([end(shells.vertices[owners == i], 0) for i in np.unique(owners)]) for end in (np.min, np.max)
    )
    touching = (low[:, None] < high + 0.001).all(axis=2)
    assert connected_components(touching & touching.T)[0] == 1


@styles(*(category for category in PROMISES if category not in (*HUNG, "pen", "marker", "phone")))
def test_a_model_stands_over_its_feet(category, style):
    for part in models(category, style):
        feet = part.mesh.vertices[part.mesh.vertices[:, 2] < 0.001, :2]
        # The middle of a banana's box is beside it.
        middle = surface(part).center_mass[:2] if category == "banana" else 0
        assert (feet.min(axis=0) < middle).all()
        assert (feet.max(axis=0) > middle).all()


@styles("cup", "bowl", "bottle")
def test_a_vessel_is_open_on_its_axis(category, style):
    for part in models(category, style):
        low, high = bounds(part, "body")
        x, y, _ = (low + high) / 2
        assert hits(surface(part), (x, y, 1), DOWN)[0, 2] < high[2] - 0.01
        if category == "cup":
            assert high[2] / 2 < bounds(part, "drink")[1, 2] < high[2]
            inner = hits(surface(part, "body"), (x, y, 0.7 * high[2]), FRONT)[0, 1]
            assert 0.003 <= inner - hits(surface(part, "body"), (x, -1, 0.7 * high[2]), BACK)[0, 1] <= 0.004
            assert all(handle.bounds[0, 0] > x for handle in solids(part, "handle"))


@styles("book")
def test_a_book_is_as_open_as_its_name_says(category, style):
    assert 2 * sum(name.startswith("open_") for name in STYLES["book"]) == len(STYLES["book"])
    for part in models(category, style):
        width, _, height = np.ptp(part.mesh.bounds, axis=0)
        if style.startswith("closed_"):
            assert 0.13 <= width <= 0.16
            assert 0.02 <= height <= 0.032
            assert hits(surface(part, "cover"), (1, 0, height / 2), (-1, 0, 0))[0, 0] < 0.02 - width / 2
            continue
        assert 0.26 <= width <= 0.32
        for page in solids(part, "page"):
            side = np.sign(page.centroid[0])
            near, far = (hits(page, (side * x, 0, 1), DOWN)[0, 2] for x in (0.05, 0.11))
            assert np.degrees(np.arctan2(far - near, 0.06)) == pytest.approx(12, abs=1)
            assert 0.01 <= near - hits(surface(part), (side * 0.05, 0, -1), (0, 0, 1))[0, 2] <= 0.018
        assert sorted(np.sign(page.centroid[0]) for page in solids(part, "page")) == [-1, 1]


@styles("pen", "marker")
def test_a_pen_stands_on_its_tip_and_is_bare_where_it_is_held(category, style):
    for part in models(category, style):
        low, high = bounds(part, "body")
        assert bounds(part, "tip")[0, 2] == 0 < low[2]
        held = part.mesh.vertices[part.mesh.vertices[:, 2] < 0.073]
        assert (np.ptp(held, axis=0)[:2] < (high - low)[:2] + 0.001).all()


@styles("keyboard", "laptop")
def test_the_keys_are_centred_and_stand_proud(category, style):
    for part in models(category, style):
        low, high = bounds(part, "keys")
        assert low[0] == pytest.approx(-high[0])
        space = [(x, low[1] + 0.008, 1) for x in np.linspace(-0.05, 0.035, 40)]
        bar, under = (hits(surface(part, *labels), space, DOWN) for labels in (["keys"], ["body", "base"]))
        assert len(bar) == len(space)
        assert bar[:, 2].min() > under[:, 2].max() + 0.001


@styles("laptop")
def test_a_laptop_is_open_towards_the_front(category, style):
    for part in models(category, style):
        _, depth, height = np.ptp(bounds(part, "screen"), axis=0)
        assert 105 <= 90 + np.degrees(np.arctan2(depth, height)) <= 115
        assert bounds(part, "trackpad")[1, 1] < bounds(part, "keys")[0, 1]
        assert bounds(part, "keys")[1, 1] < bounds(part, "screen")[0, 1]


@styles("monitor", "tv", "microwave", "floorlamp", "desklamp", "lightswitch")
def test_a_hand_can_reach_the_switch_from_the_front(category, style):
    heights = {"floorlamp": (1.0, 1.15), "desklamp": (0.06, 0.12), "lightswitch": ANY}.get(category, (0.05, 0.25))
    for part in models(category, style):
        low, high = bounds(part, "switch")
        x, _, z = (low + high) / 2
        assert heights[0] <= z <= heights[1]
        reach = hits(surface(part), grid(x + np.linspace(-0.03, 0.03, 9), -2, z + np.linspace(-0.04, 0.1, 15)), BACK)
        assert reach[:, 1].min() >= low[1] - 0.012
        if category in ("monitor", "tv", "microwave"):
            assert x > part.mesh.bounds[1, 0] / 2
        if category == "floorlamp":
            assert np.ptp(bounds(part, "base")[:, 0]) <= 0.32
            assert bounds(part, "shade")[0, 2] > z + 0.2


@styles(*HUNG, "wall")
def test_what_meets_a_wall_is_flat(category, style):
    for part in models(category, style):
        (_, _, _), (x, back, z) = part.mesh.bounds
        spots = grid(np.linspace(-0.8, 0.8, 23) * x, 0, np.linspace(0.1, 0.9, 23) * z)
        behind = hits(surface(part), spots + np.array(BACK), FRONT)[:, 1]
        assert behind == pytest.approx(np.full(len(spots), back), abs=1e-6)
        if category == "wall":
            face = bounds(part, "face")[0, 1]
            assert face - hits(surface(part), spots + np.array(FRONT), BACK)[:, 1].min() < 0.003
            assert face - part.mesh.bounds[0, 1] <= 0.012


@styles(*CASEWORK, "floor")
def test_a_top_is_flat_and_bare(category, style):
    for part in models(category, style):
        x, y, height = part.mesh.bounds[1]
        spots = grid(np.linspace(-0.7, 0.7, 15) * x, np.linspace(-0.7, 0.7, 15) * y, 2)
        for mesh in (surface(part), surface(part, "top")):
            assert hits(mesh, spots, DOWN)[:, 2] == pytest.approx(np.full(len(spots), height), abs=0.001)


@styles("desk")
def test_a_desk_has_room_for_knees(category, style):
    for part in models(category, style):
        opening = grid(np.linspace(-0.35, 0.35, 36), -2, np.linspace(0.001, 0.66, 67))
        assert (hits(surface(part), opening, BACK).reshape(-1, 3)[:, 1] >= bounds(part, "top")[0, 1] + 0.5).all()


@styles("bookcase")
def test_a_bookcase_has_flat_sides_with_its_books_between_them(category, style):
    for part in models(category, style):
        x, y, z = bounds(part, "side")[1]
        spots = grid(2, y - np.linspace(0.02, 0.25, 6), np.linspace(0.05, 0.95, 20) * z)
        assert hits(surface(part), spots, (-1, 0, 0))[:, 0] == pytest.approx(np.full(len(spots), x), abs=1e-6)
        assert np.abs(bounds(part, "books")[:, 0]).max() < x
        assert bounds(part, "books")[0, 1] > bounds(part, "side")[0, 1]
