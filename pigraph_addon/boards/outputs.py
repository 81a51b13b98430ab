"""A storyboard's files: panels, PDF, shot list, animatic and glTF. They take their places together, or not at all."""

from __future__ import annotations

import ctypes
import importlib.util
import itertools
import os
import re
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

from ...learning.errors import PiGraphError
from ...learning.progress import Progress, Steps, within
from ..outputs import checked_output, drafts, unused_path
from .panels import Board, Panel
from .pdf_layout import check_per_page, paper_size

PDF, SHOT_LIST, ANIMATIC, GLTF, PANELS = "boards.pdf", "shots.csv", "animatic.mp4", "scene.glb", "panels"
NEEDED = {"PIL": "pillow", "fpdf": "fpdf2", "uharfbuzz": "uharfbuzz", "fontTools": "fonttools", "brotli": "brotli"}
MAKER = (
    "PiGraph panel"  # each panel's `Software`, with its name: a copy that the artist made or painted on has not both
)
WORK = {PANELS: 8.0, PDF: 2.0, ANIMATIC: 60.0, GLTF: 10.0}  # about the seconds that each takes for a page of script


def check_outputs(
    folder: Path | str, paper: str = "a4", per_page: int = 6, animatic: bool = False, gltf: bool = False
) -> None:
    """Refuse, before any work, what `writing_outputs` would."""
    paper_size(paper)
    check_per_page(per_page)
    for name in (PDF, SHOT_LIST, f"{PANELS}/001.png", *[ANIMATIC] * animatic, *[GLTF] * gltf):
        checked_output(Path(folder, name), Path(name).suffix)
    if lacking := [package for module, package in NEEDED.items() if not importlib.util.find_spec(module)]:
        raise PiGraphError(f"A storyboard needs {', '.join(lacking)}. Install PiGraph again.")


def writing_outputs(
    board: Board, folder: Path, paper: str = "a4", per_page: int = 6, animatic: bool = False, gltf: bool = False
) -> Steps[tuple[Path, ...]]:
    """Returns the files, with the panels last. The scenes are left as they were."""
    check_outputs(folder, paper, per_page, animatic, gltf)
    _load_harfbuzz()
    # Here, since they take half a second to load, and must come after that.
    from .animatic import writing_animatic
    from .gltf import writing_gltf
    from .pdf import writing_pdf
    from .shot_list import write_shot_list

    if not board.panels:
        raise PiGraphError("The storyboard has no panels: nothing in the script is acted out.")
    folder, names, tints = Path(folder).absolute(), _picture_names(board.panels), dict[str, int]()
    scenes = _gltf_names(board) if gltf else {}
    for name in (*(f"{PANELS}/{name}" for name in names), *scenes.values()):
        checked_output(folder / name, ".png", ".glb")
    work = [WORK[PANELS], WORK[PDF], WORK[ANIMATIC] * animatic, WORK[GLTF] * gltf]
    drawn, printed, filmed, _ = (done / sum(work) for done in itertools.accumulate(work))
    try:
        with drafts() as pending:
            pdf, shots = pending.of(folder / PDF), pending.of(folder / SHOT_LIST)
            pictures = [pending.of(folder / PANELS / name) for name in names]
            yield from within(_drawing(board.panels, pictures, tints), 0, drawn)
            write_shot_list(board, names, shots)
            yield from within(writing_pdf(board, pictures, pdf, paper, per_page), drawn, printed)
            if animatic:
                yield from within(writing_animatic(board, pending.of(folder / ANIMATIC), tints), printed, filmed)
            if gltf:
                files = {scene: pending.of(folder / name) for scene, name in scenes.items()}
                yield from within(writing_gltf(files), filmed, 1)
            earlier = {path: _is_as_drawn(path) for path in (folder / PANELS).glob("*.png")}
            for edited in (path for path, ours in earlier.items() if path.name in names and not ours):
                edited.rename(unused_path(edited.parent, f"{edited.stem} edited", edited.suffix))
        for stale in (path for path, ours in earlier.items() if ours and path.name not in names):
            stale.unlink()
    except OSError as error:
        raise PiGraphError(f"{folder}: cannot be written: {error.strerror or error}.") from error
    return tuple(sorted(pending.files, key=lambda path: path.suffix == ".png"))


def _load_harfbuzz() -> None:
    """A Linux distribution's Blender has another HarfBuzz, which would answer half of this one's calls to itself."""
    if sys.platform == "linux" and hasattr(os, "RTLD_DEEPBIND") and hasattr(ctypes.CDLL(None), "hb_shape"):
        flags = sys.getdlopenflags()
        sys.setdlopenflags(flags | os.RTLD_DEEPBIND)
        try:
            importlib.import_module("uharfbuzz")
        finally:
            sys.setdlopenflags(flags)


def _drawing(panels: Sequence[Panel], paths: Sequence[Path], tints: dict[str, int]) -> Steps[None]:
    from PIL.PngImagePlugin import PngInfo

    from .drawing import Easel, camera_called, frame_kept, in_scene, picture_size

    for name, some in itertools.groupby(enumerate(panels), lambda each: each[1].scene):
        easel = Easel(tints)
        with frame_kept(name):
            for number, panel in some:
                yield Progress(number / len(panels), f"Drawing panel {number + 1} of {len(panels)}")
                with in_scene(name) as scene:
                    scene.frame_set(panel.frame)
                    picture = easel.draw(camera_called(panel.camera), picture_size(scene))
                notes = PngInfo()
                notes.add_text("Software", _mark(picture.tobytes(), _picture_name(panel, number, len(panels))))
                picture.save(paths[number], pnginfo=notes, compress_level=2)


def _mark(pixels: bytes, name: str) -> str:
    return f"{MAKER} {zlib.crc32(pixels, zlib.crc32(name.encode())):08x}"


def _is_as_drawn(path: Path) -> bool:
    """Whether it is a panel of an earlier run that was neither renamed nor drawn on."""
    from PIL import Image

    try:
        with Image.open(path) as picture:
            mark = str(picture.info.get("Software"))
            return mark.startswith(MAKER) and mark == _mark(picture.tobytes(), path.name)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False


def _picture_names(panels: Sequence[Panel]) -> list[str]:
    return [_picture_name(panel, number, len(panels)) for number, panel in enumerate(panels)]


def _picture_name(panel: Panel, number: int, count: int) -> str:
    return f"{number + 1:0{max(len(str(count)), 3)}}_scene-{_plain(panel.number)}_shot-{_plain(panel.shot)}.png"


def _gltf_names(board: Board) -> dict[str, str]:
    """By Blender's scene. They are counted, since two scenes of a script may have one number."""
    scenes = list(dict.fromkeys(panel.scene for panel in board.panels))
    return {scene: f"scene_{n:02}.glb" if scenes[1:] else GLTF for n, scene in enumerate(scenes, 1)}


def _plain(text: str) -> str:
    return re.sub(r"[^0-9A-Za-z]+", "-", text).strip("-")[:12]
