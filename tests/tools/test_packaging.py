import subprocess
import sys
import tomllib

import pytest

from pigraph.tools import build_extension
from pigraph.tools.environment import PYTHONS, ROOT, find_python

MANIFEST = (ROOT / "blender_manifest.toml").read_text()


def test_the_manifest_agrees_with_the_package():
    manifest, project = tomllib.loads(MANIFEST), tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (manifest["id"], manifest["version"]) == (project["name"], project["version"])
    assert manifest["license"] == [f"SPDX:{project['license']}"]
    assert manifest["platforms"] == list(build_extension.WHEEL_TAGS)


def test_a_zip_names_its_own_platform_and_wheels():
    manifest = tomllib.loads(build_extension.manifest_for(MANIFEST, "windows-x64", ["a.whl", "b.whl"]))
    wheels = ["./wheels/a.whl", "./wheels/b.whl"]
    assert manifest == {**tomllib.loads(MANIFEST), "platforms": ["windows-x64"], "wheels": wheels}


@pytest.mark.parametrize("python", build_extension.PYTHONS)
def test_what_blender_lacks_is_bundled_at_a_pinned_version(python):
    names = [requirement.partition("==")[0] for requirement in build_extension.bundled(python)]
    printing = {"brotli", "fonttools", "fpdf2", "pillow", "uharfbuzz"}
    assert sorted(names) == sorted({"embreex", "scipy", "threadpoolctl", "trimesh", *printing})


def test_only_the_product_ships():
    files = build_extension.shipped_files()
    folders = {"learning", "operators", "panels", "pigraph_addon"}
    assert {file.parts[0] for file in files} == {"__init__.py", "__main__.py", "LICENSE", *folders}
    assert "learning/body/bodies.npz" in {file.as_posix() for file in files}
    assert not [file for file in files if file.suffix == ".pyc"]


def test_a_python_is_found_by_its_real_version():
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    assert version in PYTHONS.values()
    found = subprocess.run([find_python(version), "--version"], capture_output=True, text=True, check=True)
    assert found.stdout.startswith(f"Python {version}.")
    assert find_python("3.99") is None
