"""A storyboard's files: panels, PDF, shot list, animatic and glTF. They take their places together, or not at all."""

from __future__ import annotations

import ctypes
import importlib.util
import itertools
import os
import sys
from pathlib import Path

from ....learning.errors import PiGraphError
from ....learning.io.drafts import drafts
from ....learning.progress import Steps, within
from ...outputs import checked_output, unused_path
from .panels import Board
from .pdf_layout import check_per_page, paper_size
from .pictures import is_as_drawn, picture_names, writing_pictures

PDF, SHOT_LIST, ANIMATIC, GLTF, PANELS = "boards.pdf", "shots.csv", "animatic.mp4", "scene.glb", "panels"
NEEDED = {"PIL": "pillow", "fpdf": "fpdf2", "uharfbuzz": "uharfbuzz", "fontTools": "fonttools", "brotli": "brotli"}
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
    folder, names, tints = Path(folder).absolute(), picture_names(board.panels), dict[str, int]()
    scenes = _gltf_names(board) if gltf else {}
    for name in (*(f"{PANELS}/{name}" for name in names), *scenes.values()):
        checked_output(folder / name, ".png", ".glb")
    work = [WORK[PANELS], WORK[PDF], WORK[ANIMATIC] * animatic, WORK[GLTF] * gltf]
    drawn, printed, filmed, _ = (done / sum(work) for done in itertools.accumulate(work))
    try:
        with drafts() as pending:
            pdf, shots = pending.of(folder / PDF), pending.of(folder / SHOT_LIST)
            pictures = [pending.of(folder / PANELS / name) for name in names]
            yield from within(writing_pictures(board.panels, pictures, tints), 0, drawn)
            write_shot_list(board, names, shots)
            yield from within(writing_pdf(board, pictures, pdf, paper, per_page), drawn, printed)
            if animatic:
                yield from within(writing_animatic(board, pending.of(folder / ANIMATIC), tints), printed, filmed)
            if gltf:
                files = {scene: pending.of(folder / name) for scene, name in scenes.items()}
                yield from within(writing_gltf(files), filmed, 1)
            earlier = {path: is_as_drawn(path) for path in (folder / PANELS).glob("*.png")}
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


def _gltf_names(board: Board) -> dict[str, str]:
    """By Blender's scene. They are counted, since two scenes of a script may have one number."""
    scenes = list(dict.fromkeys(panel.scene for panel in board.panels))
    return {scene: f"scene_{n:02}.glb" if scenes[1:] else GLTF for n, scene in enumerate(scenes, 1)}
