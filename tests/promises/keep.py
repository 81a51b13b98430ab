"""Writes tests/released/VERSION, for the version in pyproject.toml. It needs PyTorch, for the segmenter."""

import json
import os
import shutil
import tempfile
import tomllib
from pathlib import Path

import pigraph
from pigraph.tests.promises.kept import RELEASED, inspected
from pigraph.tests.promises.sample_blend import write_blend
from pigraph.tests.promises.sample_files import write_files
from pigraph.tests.promises.surface import surface


def main():
    version = tomllib.loads((RELEASED.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    if (kept := RELEASED / version).exists():
        raise SystemExit(f"{kept} exists. Delete it first, but only if {version} has not been released.")
    with tempfile.TemporaryDirectory() as name:
        scratch, os.environ["BLENDER_USER_RESOURCES"] = Path(name), name
        (folder := scratch / "kept").mkdir()
        pigraph.register()
        (folder / "surface.txt").write_text("".join(f"{line}\n" for line in surface()))
        told = write_blend(folder, scratch)
        write_files(folder, scratch)
        (folder / "told.json").write_text(json.dumps({"files": inspected(folder), "blend": told}, indent=1) + "\n")
        shutil.copytree(folder, kept)


if __name__ == "__main__":
    main()
