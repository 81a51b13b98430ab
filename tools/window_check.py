"""Installs the extension into a real Blender, clicks through the sidebar, and saves screenshots.

xvfb-run -a -s "-screen 0 1440x900x24" python tools/window_check.py ZIP RECORDINGS [--blender PATH] [--chroot ROOT]

RECORDINGS is a folder with `recordings/` and `scans/`. Blender gets a profile of its own, and runs window_steps.py.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import ImageGrab

SECONDS = 1500  # a run that takes longer has hung


def check(arguments: argparse.Namespace, folder: Path) -> bool:
    """`folder` is a new one that Blender can see."""
    seen = Path("/", folder.relative_to(arguments.chroot)) if arguments.chroot else folder
    shutil.copy(arguments.zip, folder / "pigraph.zip")
    for script in Path(__file__).parent.glob("window_*.py"):
        shutil.copy(script, folder)
    shutil.copy(Path(__file__).parents[1] / "examples" / "tea.fountain", folder)
    shutil.copytree(arguments.recordings, folder / "data")
    if arguments.video:
        shutil.copyfile(arguments.video, folder / "clip.mp4")
        (folder / "video_python.txt").write_text(arguments.video_python, "utf-8")
    (folder / "profile").mkdir()
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(seen / "profile")}
    environment.pop("PIGRAPH_VIDEO_PYTHON", None)  # it is chosen in the panel
    if authority := os.environ.get("XAUTHORITY"):
        shutil.copy(authority, folder / "xauthority")
        environment["XAUTHORITY"] = str(seen / "xauthority")
    blender = ["timeout", str(SECONDS), *(["chroot", arguments.chroot] if arguments.chroot else []), arguments.blender]
    install = ["--command", "extension", "install-file", "-r", "user_default", "-e", str(seen / "pigraph.zip")]
    subprocess.run([*blender, *install], env=environment, check=True, stdout=subprocess.DEVNULL)
    window = ["--enable-event-simulate", "-p", "0", "0", *map(str, ImageGrab.grab().size)]
    command = [*blender, *window, "--python", seen / "window_steps.py", "--", *arguments.only]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        lines = [_answer(line.rstrip(), folder, arguments.out) for line in run.stdout or ()]
    # An error in drawing a panel is only printed.
    return run.returncode == 0 and "PASSED" in lines and not any("Traceback" in line for line in lines)


def _answer(line: str, folder: Path, out: Path) -> str:
    """Blender's own screenshots are black without a GPU, so it asks for each and waits."""
    print(line, flush=True)
    if line.startswith("SHOT "):
        name = line.removeprefix("SHOT ")
        ImageGrab.grab().save(out / f"{name}.png", optimize=True)
        (folder / f"{name}.taken").touch()
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("zip", type=Path)
    parser.add_argument("recordings", type=Path)
    parser.add_argument("--blender", default="blender")
    parser.add_argument("--chroot", type=Path, help="the root of a system that has Blender; needs root")
    parser.add_argument("--out", type=Path, default=Path("out/window"), help="where the screenshots go")
    parser.add_argument("--only", nargs="+", default=[], metavar="PART", help="of the tour, such as at_the_table")
    parser.add_argument("--video", type=Path, help="a clip of a hand that moves a cup; without one, no from_video")
    parser.add_argument("--video-python", default="", help="the environment with the extra, as Blender sees it")
    arguments = parser.parse_args()
    if bool(arguments.video) != bool(arguments.video_python):
        parser.error("--video and --video-python go together")
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.chroot and arguments.chroot / "tmp") as folder:
        sys.exit(0 if check(arguments, Path(folder)) else 1)


if __name__ == "__main__":
    main()
