import bpy
import numpy as np
import pytest
import trimesh

import pigraph
from pigraph.learning.catalog.generate import generate
from pigraph.pigraph_addon.reading.clouds import SHADES
from pigraph.pigraph_addon.reading.scans import scan_of
from pigraph.pigraph_addon.reading.shapes import shown_shapes

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


@pytest.fixture(scope="module")
def points():
    """A synthetic couch and table on a floor."""
    rng = np.random.default_rng(0)
    parts = [np.c_[rng.uniform(-2, 2, (6000, 2)), np.zeros(6000)]]
    for category, y in (("couch", 1), ("table", -1)):
        mesh = generate(category, rng).mesh
        parts.append(
            trimesh.sample.sample_surface(trimesh.Trimesh(mesh.vertices, mesh.faces), 2500, seed=0)[0] + [0, y, 0]
        )
    return np.concatenate(parts)


def saved(path, *columns):
    np.savetxt(path, np.column_stack(columns), "%.6f")
    return path


def test_what_is_assumed_is_done_said_and_inspected(tmp_path, points):
    path = saved(tmp_path / "den.xyz", (points + np.array([0, 0, 1.5])) @ Y_UP.T * 100)
    imported = pigraph.import_scan(path)
    np.testing.assert_allclose(scan_of(imported.objects[0]).mesh.vertices, points, atol=1e-3)
    assert "in centimetres, with Y up, and its floor at 150." in imported.report[1]
    assert "set up, units or floor" in imported.report[2]
    assert pigraph.inspect(path)["assumed"] == {"up": "y", "tilt": 0, "units": "cm", "floor": 150, "moved": True}
    assert scan_of(imported.objects[0]).floor is None


def test_what_is_given_is_obeyed_and_the_floor_follows_the_object(tmp_path, points):
    bpy.context.scene.unit_settings.scale_length = 0.5
    imported = pigraph.import_scan(saved(tmp_path / "den.xyz", points), up="-Z", units=2, floor=-0.25)
    (scan,) = imported.objects
    np.testing.assert_allclose(scan_of(scan).mesh.vertices, points * [2, -2, -2] + [0, 0, 0.5], atol=1e-5)
    assert (scan["pigraph_floor"], scan_of(scan).floor, imported.report[1].count("(as given)")) == (0, 0, 3)
    scan.location.z = 3
    assert scan_of(scan).floor == pytest.approx(1.5)
    scan.rotation_euler.x = np.pi
    assert scan_of(scan).floor is None


def test_survey_coordinates_keep_their_precision(tmp_path, points):
    imported = pigraph.import_scan(saved(tmp_path / "den.xyz", points + np.array([512_345, 5_412_345, 321.5])))
    np.testing.assert_allclose(scan_of(imported.objects[0]).mesh.vertices, points, atol=1e-4)
    assert "-512345 m along X and -5412345 m along Y" in imported.report[1]


def test_the_axes_of_a_glb_are_its_own(tmp_path):
    trimesh.creation.box((1, 2, 3)).export(tmp_path / "a.glb")
    for up, height in (("y", 2), ("z", 3), ("-x", 1)):
        imported = pigraph.import_scan(tmp_path / "a.glb", up=up, units="m")
        assert np.ptp(scan_of(imported.objects[0]).mesh.vertices[:, 2]) == pytest.approx(height)
        assert f"with {up.upper()} up" in imported.report[1]


@pytest.mark.parametrize(
    "option", [{"up": "w"}, {"units": "cubits"}, {"units": 0}, {"units": float("nan")}, {"floor": float("inf")}]
)
def test_a_bad_option_is_named_and_adds_nothing(tmp_path, points, option):
    before = bpy.data.objects.keys()
    with pytest.raises(pigraph.PiGraphError, match=str(*option.values())):
        pigraph.import_scan(saved(tmp_path / "den.xyz", points[:9]), **option)
    assert bpy.data.objects.keys() == before


def test_a_cloud_shows_as_coloured_points_and_reads_back_bare(tmp_path, points):
    colours = np.where(
        points[:, 2:] > 0.1, [255, 0, 0], np.random.default_rng(0).integers(0, [1, 256, 256], points.shape)
    )
    (scan,) = pigraph.import_scan(saved(tmp_path / "den.xyz", points, colours)).objects
    shown = [
        (len(instance.object.data.points), instance.object.data.materials[-1].diffuse_color[:3])
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.object.type == "POINTCLOUD"
    ]
    assert (len(shown), sum(count for count, _ in shown)) == (SHADES, len(points))
    assert (np.count_nonzero(points[:, 2] > 0.1), pytest.approx((1, 0, 0), abs=1e-3)) in shown
    (shape,) = shown_shapes(lambda host: host == scan)
    for mesh in (shape.mesh, scan_of(scan).mesh):
        np.testing.assert_allclose(mesh.vertices, points, atol=1e-5)
        assert not len(mesh.faces)
