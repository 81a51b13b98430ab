"""Makes a virtual environment in which bpy runs. It uses only the standard library, and runs on any Python from 3.8."""

from __future__ import annotations

import argparse
import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = {"4.5": "3.11", "5.2": "3.13"}  # each bpy wheel is built for one Python only

# What bpy loads on Linux, and the Debian package of each. Without EGL, a render aborts the process.
LIBRARIES = {
    "libX11.so.6": "libx11-6",
    "libXrender.so.1": "libxrender1",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libSM.so.6": "libsm6",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
}
SOFTWARE_RENDERER = "libgl1-mesa-dri"


def prepare(blender: str, folder: Path, requirements: Sequence[str]) -> Path:
    """The Python of an environment in `folder` that has pip's `requirements`, at the pinned versions."""
    if sys.platform == "linux":
        provide_libraries()
    python = folder.absolute() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not _is_python(python, PYTHONS[blender], "pip"):
        base = find_python(PYTHONS[blender]) or _fetch_python(PYTHONS[blender])
        subprocess.run([base, "-m", "venv", folder], check=True)
    print(f"Installing {' '.join(requirements)} for Blender {blender} into {folder}", flush=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    subprocess.run([python, *pip, *requirements], check=True, cwd=ROOT)
    return python


def default_blender() -> str:
    """The Blender that is already set up, or else the first whose Python this machine has."""
    ready = (blender for blender in PYTHONS if (ROOT / f".venv-{blender}").is_dir())
    possible = (blender for blender, version in PYTHONS.items() if find_python(version))
    return next(ready, None) or next(possible, max(PYTHONS))


def find_python(version: str) -> Path | None:
    return next((python for python in _candidates(version) if _is_python(python, version, "ensurepip")), None)


def provide_libraries() -> None:
    """Installs missing system libraries where that needs no password, and names them where it does."""
    if _missing_libraries() and os.geteuid() == 0 and shutil.which("apt-get"):
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        install = ["apt-get", "install", "-qq", "--no-install-recommends", *LIBRARIES.values(), SOFTWARE_RENDERER]
        subprocess.run(install, check=False, env=quiet)
    if missing := _missing_libraries():
        packages = " ".join([*(LIBRARIES[name] for name in missing), SOFTWARE_RENDERER])
        sys.exit(
            f"Blender needs system libraries that are missing: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt-get install {packages}"
        )


def _missing_libraries() -> list[str]:
    missing = []
    for name in LIBRARIES:
        try:
            ctypes.CDLL(name)
        except OSError:
            missing.append(name)
    return missing


def _candidates(version: str) -> Iterator[Path]:
    """This Python, those on the path, and those that pyenv, uv or an earlier run installed."""
    yield Path(sys.executable)
    yield from (Path(folder, f"python{version}") for folder in os.get_exec_path())
    yield from Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")).glob(f"versions/{version}.*/bin/python")
    yield from Path.home().glob(f".local/share/uv/python/cpython-{version}.*/bin/python")
    yield _fetched(version)


def _is_python(python: Path, version: str, module: str) -> bool:
    """It is run to find out, since pyenv leaves stand-ins on the path and Debian ships `ensurepip` apart."""
    probe = f"import sys, {module}; print('%d.%d' % sys.version_info[:2])"
    try:
        return subprocess.run([python, "-c", probe], capture_output=True, text=True).stdout.strip() == version
    except OSError:
        return False


def _fetched(version: str) -> Path:
    return ROOT / ".cache" / f"python{version}" / "bin" / "python"


def _fetch_python(version: str) -> Path:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        sys.exit(
            f"This Blender needs Python {version} with its venv module, and none was found.\n"
            f"Install it and try again: `uv python install {version}`, `pyenv install {version}`, "
            f"`brew install python@{version}` or `sudo apt-get install python{version}-venv`."
        )
    print(f"Fetching Python {version} from conda-forge", flush=True)
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    subprocess.run(
        [conda, "create", *options, "--prefix", _fetched(version).parents[1], f"python={version}"], check=True
    )
    return _fetched(version)


def main() -> None:
    if sys.argv[1:] == ["--choose"]:
        print(default_blender())
        return
    parser = argparse.ArgumentParser(description=__doc__, epilog="With --choose alone, prints the default Blender.")
    parser.add_argument("blender", choices=PYTHONS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("requirements", nargs="+", help="pip's arguments, after --")
    arguments = parser.parse_args()
    try:
        prepare(arguments.blender, arguments.folder, arguments.requirements)
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up failed at: {' '.join(map(str, error.cmd))}")


if __name__ == "__main__":
    main()
