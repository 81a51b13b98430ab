import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from pigraph.learning.catalog.generate import STYLES, generate
from pigraph.learning.errors import PiGraphError
from pigraph.tests.catalog.models import SEEDS, hits, model, solids, styles, surface

OVERLAPPING = ("chair", "armchair", "stool", "couch", "bed", "table")  # in which every two that meet overlap


def back_at(back, middle, height):
    """The foremost point of the back at or a little above a height, as a spine finds it among slats and buttons."""
    patch = [(middle + x, -2, height + z) for x in np.linspace(-0.07, 0.07, 15) for z in np.linspace(0, 0.08, 5)]
    return min(hits(back, patch, (0, 1, 0)), key=lambda point: point[1])


@styles(*STYLES)
def test_a_model_is_grounded_labelled_and_made_of_closed_solids(category, style):
    part = model(category, style, 0)
    low, high = part.mesh.bounds
    assert [*(low + high)[:2], low[2]] == pytest.approx([0, 0, 0], abs=1e-9)
    assert (part.name, part.category) == (category.capitalize(), category)
    assert len(part.mesh.faces) == len(part.look.face_materials) <= 15_000
    assert set(part.look.face_materials) == set(range(len(part.look.materials)))
    assert all(name.startswith(f"{category}:") for name in part.labels.names)
    assert all(solid.is_volume and solid.area_faces.min() > 0 for solid in solids(part))


@styles(*OVERLAPPING)
def test_every_piece_is_joined_to_the_rest_and_it_stands_steady(category, style):
    for seed in SEEDS[:2]:
        parts = solids(model(category, style, seed))
        joined = np.zeros((len(parts), len(parts)), bool)
        for i, one in enumerate(parts):
            starts, ends = one.vertices[one.edges_unique].transpose(1, 0, 2)
            for j, other in enumerate(parts):
                near = (np.maximum(starts, ends) > other.bounds[0]) & (np.minimum(starts, ends) < other.bounds[1])
                if i != j and not joined[j, i] and (near := near.all(axis=1)).any():
                    steps = (ends - starts)[near]
                    points, rays, _ = other.ray.intersects_location(starts[near], steps, multiple_hits=False)
                    reached = np.linalg.norm(points.reshape(-1, 3) - starts[near][rays], axis=1)
                    joined[i, j] = (reached <= np.linalg.norm(steps[rays], axis=1)).any()
        assert connected_components(joined, directed=False)[0] == 1
        vertices = model(category, style, seed).mesh.vertices
        footprint = vertices[vertices[:, 2] < 0.001, :2]
        assert (footprint.min(axis=0) < -0.08).all()
        assert (footprint.max(axis=0) > 0.08).all()


@styles("chair", "armchair", "couch")
def test_a_seat_fits_a_person(category, style):
    for seed in SEEDS:
        part = model(category, style, seed)
        cushion, back = solids(part, "seat")[0], surface(part, "back")
        middle, front = cushion.bounds[:, 0].mean(), cushion.bounds[0, 1]
        height = hits(cushion, (middle, front + 0.25, 2), (0, 0, -1))[0, 2]
        assert 0.40 <= height <= 0.47
        least, most = (0.40, 0.45) if category == "chair" else (0.48, 0.56)
        low, high = back_at(back, middle, height + 0.12), back_at(back, middle, height + 0.3)
        rake = np.arctan2(*(high - low)[1:])
        assert 8 <= np.degrees(rake) <= 18
        assert least <= low[1] - (low[2] - height) * np.tan(rake) - front <= most
        for arm in solids(part, "arm"):
            tops = hits(arm, [(x, front + 0.18, 2) for x in np.linspace(*arm.bounds[:, 0], 30)], (0, 0, -1))
            assert 0.17 <= tops[:, 2].max() - height <= 0.24


@styles("stool")
def test_a_stool_gives_the_feet_somewhere_to_rest(category, style):
    for seed in SEEDS:
        part = model(category, style, seed)
        footrest = max([0, *(rung.bounds[1, 2] for rung in solids(part, "rung"))])
        assert 0.40 <= surface(part, "seat").bounds[1, 2] - footrest <= 0.47


@styles("bed")
def test_a_bed_is_long_and_level_with_pillows_at_its_head(category, style):
    for seed in SEEDS:
        part = model(category, style, seed)
        tops = hits(surface(part, "mattress"), [(0.2, y, 2) for y in np.linspace(-0.88, 0.9, 20)], (0, 0, -1))[:, 2]
        assert len(tops) == 20
        assert tops.min() > 0.42
        assert np.ptp(tops) < 0.05
        for pillow in solids(part, "pillow"):
            assert 0.10 <= pillow.extents[2] <= 0.125
            assert 0.4 < pillow.centroid[1] < surface(part, "headboard").bounds[0, 1]


@styles("table")
def test_a_table_has_room_for_knees(category, style):
    for seed in SEEDS:
        part = model(category, style, seed)
        (_, front, _), (_, _, height) = surface(part, "top").bounds
        assert 0.72 <= height <= 0.77
        knees = [(x, front + y, 0.3) for x in (-0.15, 0.15) for y in np.linspace(0.05, 0.3, 26)]
        assert hits(surface(part), knees, (0, 0, 1))[:, 2].min() >= 0.63


@pytest.mark.parametrize("category", STYLES)
def test_the_seed_alone_decides_the_model(category):
    first, again, other = (generate(category, np.random.default_rng(seed)) for seed in (5, 5, 6))
    assert (first.key, first.look.materials) == (again.key, again.look.materials)
    assert (first.key, first.look.materials) != (other.key, other.look.materials)


@pytest.mark.parametrize("category", STYLES)
def test_there_are_three_styles_or_more_and_they_differ_under_one_seed(category):
    assert len({model(category, style, 0).key for style in STYLES[category]}) == len(STYLES[category]) >= 3


def test_unknown_names_are_answered_with_the_known():
    with pytest.raises(PiGraphError, match=r"'coach'. Did you mean 'couch'"):
        generate("coach", np.random.default_rng(0))
    with pytest.raises(PiGraphError, match=r"stool style 'throne'.*pouf"):
        generate("stool", np.random.default_rng(0), "throne")
