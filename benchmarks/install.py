"""Installs PiGraph as a user would, each way into a new environment outside the checkout, and stages a snapshot.

python benchmarks/install.py [wheel] [git] [zip] [examples] [--blender 5.2]

`git` installs the last commit, and `zip` what `make extension` left in dist/. `examples` is `zip`, and then every
script of examples/. Some of those need PIGRAPH_TEST_DATA or PIGRAPH_VIDEO_PYTHON, and are named if that is unset.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pigraph.benchmarks.example_runs import FOLDER, RUNS
from pigraph.tools.environment import PYTHONS, ROOT, default_blender, prepare

PLATFORM = {"linux": "linux_x64", "win32": "windows_x64", "darwin": "macos_arm64"}[sys.platform]
STEP_SECONDS = 600  # a step that takes longer has hung

# Each of these runs in the new environment.
INSTALL_ZIP = """
import importlib.util, sys, bpy
found = [name for name in ("pigraph", "scipy", "trimesh", "embreex") if importlib.util.find_spec(name)]
assert not found, f"this Python has its own {found}, so it proves nothing about the zip"
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
assert "bl_ext.user_default.pigraph" in bpy.context.preferences.addons, "the extension was not enabled"
"""
ENABLE = """
import runpy, sys, bpy
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.pigraph")
"""
STAGE = """
from bl_ext.user_default import pigraph
pigraph.snapshot("sit-couch")
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[1])
"""
RUN_SCRIPT = """
import os
runpy.run_path(sys.argv[1], run_name="__main__")
os._exit(0)  # as a module, Blender 4.5 can hang at its exit once Rigify has been enabled
"""
CHECK_SCENE = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
things = bpy.context.scene.objects
assert any(thing.get("pigraph_category") == "couch" for thing in things), "the scene has no couch"
rigs = [thing for thing in things if thing.type == "ARMATURE"]
assert len(rigs) == 1, f"the scene has {len(rigs)} people"
hip, knee = (rigs[0].matrix_world @ rigs[0].pose.bones[name].head for name in ("thigh_l", "calf_l"))
assert abs(hip.z - knee.z) < 0.6 * (hip - knee).length, "the person is not seated"
"""


def from_wheel(blender: str, folder: Path) -> None:
    python = prepare(blender, folder / "venv", ["pip"])
    _run(folder, python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    _stage_by_command(folder, prepare(blender, folder / "venv", [str(next(folder.glob("pigraph-*.whl")))]))


def from_git(blender: str, folder: Path) -> None:
    _run(folder, "git", "clone", "--quiet", ROOT, folder / "the source")
    python = prepare(blender, folder / "venv", [f"git+{(folder / 'the source').as_uri()}"])
    shutil.rmtree(folder / "the source", ignore_errors=True)
    _stage_by_command(folder, python)


def from_zip(blender: str, folder: Path) -> Path:
    zips = sorted((ROOT / "dist").glob(f"pigraph-*-{PLATFORM}.zip"), key=lambda path: path.stat().st_mtime)
    if not zips:
        sys.exit("dist/ has no zip for this platform. Run `make extension`.")
    python = prepare(blender, folder / "venv", ["bpy"])
    _run(folder, python, "-c", INSTALL_ZIP, zips[-1])
    _run(folder, python, "-c", ENABLE + STAGE, folder / "staged.blend")
    _run(folder, python, "-c", CHECK_SCENE, folder / "staged.blend")
    return python


def with_examples(blender: str, folder: Path) -> None:
    python = from_zip(blender, folder)
    for script in sorted(FOLDER.glob("*.py")):
        run, output, start = RUNS[script.name], folder / script.stem, time.perf_counter()
        if unset := run.unset():
            print(f"  {script.name:20} NOT RUN: it needs {' and '.join(unset)}", flush=True)
            continue
        _run(folder, python, "-c", ENABLE + RUN_SCRIPT, script, "--", *run.arguments(output))
        if missing := [name for name in run.leaves if not (output / name).is_file()]:
            raise subprocess.SubprocessError(f"{script.name} did not write {', '.join(missing)}")
        print(f"  {script.name:20} {time.perf_counter() - start:3.0f} s", flush=True)
    if (learned := folder / "learn_and_stage" / "snapshot.blend").exists():
        _run(folder, python, "-c", CHECK_SCENE, learned)


ROUTES: dict[str, Callable[[str, Path], object]] = {
    "wheel": from_wheel,
    "git": from_git,
    "zip": from_zip,
    "examples": with_examples,
}


def _stage_by_command(folder: Path, python: Path) -> None:
    _run(folder, python.with_name("pigraph"), "snapshot", "sit-couch", "--out", folder / "staged.blend")
    _run(folder, python, "-c", CHECK_SCENE, folder / "staged.blend")


def _run(folder: Path, *command: Path | str) -> None:
    """With a Blender profile of its own, and no way back to the checkout. Bytecode is kept, as Blender keeps it."""
    (folder / "profile").mkdir(exist_ok=True)
    own = {"BLENDER_USER_RESOURCES": str(folder / "profile"), "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    environment = os.environ | own
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=STEP_SECONDS, stdout=subprocess.DEVNULL)


def _passes(route: str, blender: str) -> bool:
    start, outcome = time.perf_counter(), None
    with tempfile.TemporaryDirectory(prefix="pigraph install ") as folder:
        try:
            ROUTES[route](blender, Path(folder))
        except subprocess.SubprocessError as error:
            outcome = f"FAILED: {error}"
    seconds = time.perf_counter() - start
    print(f"{route:8}  Blender {blender}  {seconds:4.0f} s  {outcome or 'seated a person on a couch'}", flush=True)
    return outcome is None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("routes", nargs="*", default=["wheel", "git", "examples"])
    parser.add_argument("--blender", choices=PYTHONS, default=default_blender())
    arguments = parser.parse_args()
    if unknown := set(arguments.routes) - set(ROUTES):
        parser.error(f"unknown route {min(unknown)!r}; known: {', '.join(ROUTES)}")
    outcomes = [_passes(route, arguments.blender) for route in arguments.routes]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
