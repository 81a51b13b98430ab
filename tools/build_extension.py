"""Builds the extension into dist/: one zip a platform, with the wheels that Blender lacks inside."""

from __future__ import annotations

import argparse
import importlib.metadata
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
MANIFEST = "blender_manifest.toml"

PYTHONS = ("3.11", "3.13", "3.14")  # of Blender 4.5 and 5.0; of 5.1 and 5.2; of Linux distributions' own builds
WHEEL_TAGS = {  # pip takes a wheel for an older macOS too, but not for an older glibc
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_13_0_arm64",),
}
PURE = ("fonttools",)  # one wheel in plain Python serves for all, in place of three large ones
IN_BLENDER = ("bpy", "numpy")
BUILT = {"learning/body/bodies.npz": "python tools/build_body.py", "learning/starter/*.pigraph": "make starter"}


def shipped_files() -> list[Path]:
    """What the pip package holds, and the licence. Paths are relative to the root."""
    patterns = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]["pigraph"]
    found = [path for pattern in patterns for path in ROOT.glob(f"{pattern}/*") if path.is_file()]
    files = [path.relative_to(ROOT) for path in [*ROOT.glob("*.py"), ROOT / "LICENSE", *found]]
    return sorted(path for path in files if not any(part.startswith((".", "__pycache__")) for part in path.parts))


def bundled(python: str) -> list[str]:
    """The pinned requirements that a Blender with this Python needs."""
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lines = [line.partition("#")[0] for line in (ROOT / "constraints.txt").read_text().splitlines()]
    pins = [Requirement(line) for line in lines if line.strip()]
    versions = {p.name: p.specifier for p in pins if not p.marker or p.marker.evaluate({"python_version": python})}
    return [f"{name}{versions[name]}" for name in (Requirement(r).name for r in needed) if name not in IN_BLENDER]


def build(platform: str, output: Path) -> Path:
    """One platform's zip, packed and checked by Blender's own tool."""
    for pattern, command in BUILT.items():
        if not any(ROOT.glob(pattern)):
            sys.exit(f"{pattern} is missing. Run `{command}`.")
    manifest = (ROOT / MANIFEST).read_text()
    target = output / f"pigraph-{tomllib.loads(manifest)['version']}-{platform.replace('-', '_')}.zip"
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary)
        for file in shipped_files():
            (source / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, source / file)
        wheels = _download(platform, source / "wheels")
        (source / MANIFEST).write_text(manifest_for(manifest, platform, wheels))
        _blender_tool("build", "--source-dir", str(source), "--output-filepath", str(target))
    _blender_tool("validate", str(target))
    return target


def manifest_for(manifest: str, platform: str, wheels: Sequence[str]) -> str:
    """The manifest for one platform alone, with its wheels listed."""
    own = f"platforms = {json.dumps([platform])}\nwheels = {json.dumps([f'./wheels/{w}' for w in wheels], indent=2)}"
    lines = [line for line in manifest.splitlines() if not line.startswith("#")]
    return "\n".join(own if line.startswith("platforms =") else line for line in lines) + "\n"


def _download(platform: str, folder: Path) -> list[str]:
    """Fails if any requirement has no wheel for one of the Pythons."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", f"--dest={folder}"]
    tags = [f"--platform={tag}" for tag in WHEEL_TAGS[platform]]
    for python in PYTHONS:
        pure = [pin for pin in bundled(python) if pin.partition("==")[0] in PURE]
        for own, pins in ((tags, [pin for pin in bundled(python) if pin not in pure]), (["--platform=any"], pure)):
            subprocess.run([*pip, *own, f"--python-version={python}", *pins], check=True)
    return sorted(wheel.name for wheel in folder.glob("*.whl"))


def _blender_tool(*arguments: str) -> None:
    """What `blender --command extension` runs. The bpy wheel has it as a plain script."""
    script = next(file for file in importlib.metadata.files("bpy") or () if file.name == "blender_ext.py")
    subprocess.run([sys.executable, str(script.locate()), *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", help=f"any of {', '.join(WHEEL_TAGS)}; all by default")
    platforms = parser.parse_args().platforms or list(WHEEL_TAGS)
    if unknown := set(platforms) - set(WHEEL_TAGS):
        parser.error(f"unknown platform {min(unknown)!r}; known: {', '.join(WHEEL_TAGS)}")
    try:
        for platform in platforms:
            build(platform, ROOT / "dist")
    except subprocess.CalledProcessError as error:
        sys.exit(f"The build failed at: {' '.join(error.cmd)}")


if __name__ == "__main__":
    main()
