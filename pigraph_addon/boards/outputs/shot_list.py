"""The shot list, for a spreadsheet."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

from ....learning.io.quoting import write_table
from .named import scene_called
from .panels import Board, Panel

SIZE_NAMES = {"over": "over the shoulder"}
COLUMNS = ("scene", "heading", "shot", "size", "lens_mm", "subject", "camera", "first_frame", "last_frame", "seconds")
COLUMNS_OF_WORDS = ("panels", "action", "dialogue")


def write_shot_list(board: Board, pictures: Sequence[str], path: Path) -> None:
    """One row a shot."""
    shots = itertools.groupby(zip(board.panels, pictures, strict=True), lambda each: _shot(each[0]))
    rows = (_row(*zip(*some, strict=True)) for _, some in shots)
    write_table(path, [COLUMNS + COLUMNS_OF_WORDS, *rows], for_excel=True)


def _shot(panel: Panel) -> tuple[str, str, str]:
    return panel.scene, panel.number, panel.shot


def _row(panels: Sequence[Panel], pictures: Sequence[str]) -> list[str | float]:
    """A shot lasts from its marker to the next one."""
    first, scene = panels[0], scene_called(panels[0].scene)
    cuts = [marker.frame for marker in scene.timeline_markers if marker.camera]
    start = max((cut for cut in cuts if cut <= first.frame), default=first.first)
    end = min((cut - 1 for cut in cuts if cut > panels[-1].frame), default=scene.frame_end) if cuts else panels[-1].last
    seconds = round((end - start + 1) * scene.render.fps_base / scene.render.fps, 2)
    action = _lines(panel.action for panel in panels)
    dialogue = "\n".join(
        ": ".join(filter(None, (p.speaker, " ".join(p.dialogue.split())))) for p in panels if p.dialogue
    )
    camera = SIZE_NAMES.get(first.size, first.size), round(first.lens), first.subject, first.camera
    return [first.number, first.heading, first.shot, *camera, start, end, seconds, " ".join(pictures), action, dialogue]


def _lines(texts: Iterable[str]) -> str:
    """Several beats in a row may come of one sentence."""
    return "\n".join(text for text, _ in itertools.groupby(filter(None, texts)))
