import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.io import assumptions
from pigraph.operators.training import importing
from pigraph.pigraph_addon.reading.scans import scan_of


@pytest.fixture
def enabled():
    pigraph.register()
    yield
    pigraph.unregister()


def test_the_choices_agree_with_the_library():
    assert (importing.UP_AXES, set(importing.UNIT_NAMES)) == (tuple(assumptions.AXES), set(assumptions.UNIT_NAMES))


@pytest.mark.parametrize(
    ("options", "point", "floor"),
    [
        ({}, (1, 2, 3), None),
        ({"up": "y", "units": "cm", "floor": 1}, (0.01, -0.03, 0.01), 0),
        ({"units": "OTHER", "metres": 2, "use_floor": False, "floor": 1}, (2, 4, 0), None),
    ],
)
def test_the_options_reach_the_import(enabled, tmp_path, options, point, floor):
    (tmp_path / "a.xyz").write_text("1 2 3\n")
    assert bpy.ops.pigraph.import_scan(filepath=str(tmp_path / "a.xyz"), **options) == {"FINISHED"}
    scan = scan_of(bpy.data.objects["a"])
    np.testing.assert_allclose(scan.mesh.vertices, [point], atol=1e-6)
    assert scan.floor == floor
