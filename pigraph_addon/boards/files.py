"""The folder of a storyboard: the .blend and the list of beats, beside the panels and what is made of them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ...learning.errors import PiGraphError
from ...learning.io.drafts import drafts
from ...learning.io.quoting import write_table
from ...learning.progress import Progress, Steps, finish, within
from ...learning.screenplay.script import SAY
from ...learning.screenplay.table import COLUMNS
from ..outputs import checked_output
from ..results import Boarded
from ..saving import save_blend
from .outputs.folder import check_outputs, writing_outputs
from .records import boarded_scenes
from .views import board_beats, board_of, boarded

BLEND, BEATS = "scene.blend", "beats.tsv"


class Printing(NamedTuple):
    folder: Path
    paper: str = "a4"
    per_page: int = 6
    animatic: bool = False
    gltf: bool = False


def save_storyboard(
    out: Path | str, paper: str = "a4", per_page: int = 6, animatic: bool = False, gltf: bool = False
) -> Boarded:
    """Write the storyboard into a folder as it now stands, with whatever you have changed by hand."""
    return boarded((), finish(printing(Printing(Path(out), paper, per_page, animatic, gltf))))


def check_printing(files: Printing) -> None:
    check_outputs(*files)
    for name in (BLEND, BEATS):
        checked_output(files.folder / name, Path(name).suffix)


def printing(files: Printing) -> Steps[tuple[Path, ...]]:
    if not boarded_scenes():
        raise PiGraphError("The file has no storyboard.")
    check_printing(files)
    paths = yield from within(writing_outputs(board_of(), *files), 0, 0.95)
    yield Progress(0.95, "Saving")
    with drafts() as pending:
        _write_beats(pending.of(files.folder.absolute() / BEATS))
        save_blend(pending, files.folder.absolute() / BLEND)
    return (*pending.files, *paths)


def _write_beats(path: Path) -> None:
    """With a column for the scene, if there are several."""
    scenes = boarded_scenes()
    beats, width = (
        [b for each in scenes for b in board_beats(each) if b.action != SAY],
        len(COLUMNS) + min(len(scenes), 2),
    )
    rows = [(*COLUMNS, "frame", "scene"), *((b.character, b.action, b.object, b.frame, b.scene) for b in beats)]
    write_table(path, (row[:width] for row in rows), "\t")
