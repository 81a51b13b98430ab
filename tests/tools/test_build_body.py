import subprocess
import sys

import numpy as np
import pytest
import trimesh

from pigraph.learning.body.builtin import BODIES, builtin, read_body
from pigraph.learning.errors import PiGraphError
from pigraph.tools import build_body
from pigraph.tools.bodies.cast import CAST
from pigraph.tools.bodies.seams import opening, sewn
from pigraph.tools.bodies.surface import Surface
from pigraph.tools.bodies.thinning import thinned
from pigraph.tools.bodies.wheel import VARIABLE, find_wheel

# As setuptools loads it: by path, under its dotted name, and here with every runtime dependency but numpy barred.
ISOLATED_BUILD = """
import importlib.util, pathlib, sys
sys.modules.update(dict.fromkeys(["scipy", "trimesh", "embreex", "bpy"]))
spec = importlib.util.spec_from_file_location("pigraph.tools.build_body", sys.argv[1])
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
module.build(pathlib.Path(sys.argv[2]), ["girl"])
"""


def ball(radius=1.0):
    mesh = trimesh.creation.icosphere(3, radius)
    vertices = np.array(mesh.vertices)
    return Surface(
        vertices, np.array(mesh.faces), np.ones((len(vertices), 1)), vertices, np.full(len(mesh.faces), "skin")
    )


def as_trimesh(surface):
    return trimesh.Trimesh(surface.vertices, surface.faces, process=False)


def test_the_cast_is_the_built_in_bodies():
    assert tuple(CAST) == BODIES


def test_builds_with_numpy_alone(tmp_path):
    output = tmp_path / "bodies.npz"
    subprocess.run([sys.executable, "-c", ISOLATED_BUILD, build_body.__file__, output], check=True)
    fresh, installed = read_body(output, "girl"), builtin("girl")
    assert list(tmp_path.iterdir()) == [output]
    assert np.allclose(fresh.skeleton.heads, installed.skeleton.heads)
    assert np.allclose(fresh.skin.mesh.bounds, installed.skin.mesh.bounds, atol=1e-3)
    assert fresh.look.materials == installed.look.materials


@pytest.mark.parametrize(("content", "cause"), [(b"another file", "SHA-256"), (None, "no such file")])
def test_a_wrong_wheel_is_refused_and_the_old_bodies_stay(tmp_path, monkeypatch, content, cause):
    wheel, output = tmp_path / "local.whl", tmp_path / "bodies.npz"
    output.write_bytes(b"old")
    if content:
        wheel.write_bytes(content)
    monkeypatch.setenv(VARIABLE, str(wheel))
    with pytest.raises(PiGraphError, match=rf"local\.whl.*{cause}"):
        build_body.build(output)
    assert output.read_bytes() == b"old"


def test_a_named_wheel_needs_no_cache(tmp_path, monkeypatch):
    wheel = find_wheel()
    monkeypatch.setenv(VARIABLE, str(wheel))
    assert find_wheel(tmp_path / "cache") == wheel
    assert not (tmp_path / "cache").exists()


def test_a_raised_patch_has_the_area_asked_for_and_leaves_no_hole():
    patched = ball().raised("patch", 1e-4, lambda s: s.vertices[:, 2] - 0.3, lambda s: s.vertices[:, 0] - 0.001)
    mesh = as_trimesh(patched)
    assert mesh.is_volume
    assert mesh.area_faces[patched.paint == "patch"].sum() == pytest.approx(np.pi * 0.7, rel=0.02)


def test_unequal_openings_are_sewn_shut():
    upper, lower = ball().trimmed(lambda s: s.vertices[:, 2] - 0.1), ball().trimmed(lambda s: -0.2 - s.vertices[:, 2])
    assert len(opening(upper, np.zeros(3))) != len(opening(lower, np.zeros(3)))
    mesh = as_trimesh(sewn(upper, lower, "seam", np.zeros(3)))
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(4 / 3 * np.pi, rel=0.03)


def test_thinning_keeps_the_shape_and_the_colour_border():
    fine = ball(0.02).stained("cap", lambda s: s.vertices[:, 2] - 0.007)
    coarse = thinned(fine, 500)
    assert len(coarse.vertices) == 500
    assert as_trimesh(coarse).is_volume
    assert as_trimesh(coarse).volume == pytest.approx(as_trimesh(fine).volume, rel=0.02)
    assert coarse.vertices[coarse.faces[coarse.paint == "cap"], 2].min() == pytest.approx(0.007, abs=2e-4)
