"""Looking at a model's motion graph, and making an agent of other abilities from it. Only drawing needs Blender."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ...learning.errors import PiGraphError
from ...learning.io.drafts import drafts
from ...learning.locomotion.clip import FPS
from ...learning.locomotion.graph import MotionGraph
from ...learning.model import Model, save_model, with_gaits
from ...learning.starter import gaits_of
from ..model_files import open_model, own_model
from ..outputs import checked_output
from ..results import Graphed


def motion_graph(
    model: Path | str | None = None,
    out: Path | str | None = None,
    without_clips: Iterable[str] = (),
    without_behaviours: Iterable[str] = (),
    cut: Iterable[Sequence[str]] = (),
    cut_above: float | None = None,
    speed: float | None = None,
    picture: Path | str | None = None,
) -> Graphed:
    """Describe a model's motion graph after these edits. `out` is a new model to write, and `picture` a PNG.

    `cut` holds pairs of behaviours or clips, between which transitions are removed, as are those that span more than
    `cut_above` metres. `speed` is how many times as fast as recorded the agent moves.
    """
    path, png = None if out is None else own_model(out), None if picture is None else checked_output(picture, ".png")
    known = None if model is None else open_model(model)
    graph = whole = gaits_of(known)
    clips, behaviours, rows = _names(without_clips), _names(without_behaviours), _rows(whole, cut, cut_above)
    if clips or behaviours or rows or speed is not None:
        graph = whole.edited(clips, rows, speed, behaviours)
    with drafts() as pending:
        if png:
            from ..display.graph_picture import draw_graph

            draw_graph(graph, Path(model).stem if model else "Starter").save(pending.of(png))
        if path:
            save_model(with_gaits(known or Model({}, {}), graph), pending.of(path))
    report = [graph.summary]
    if lost := [name for name in whole.gaits if name not in (*graph.gaits, *behaviours)]:
        report.append(f"No longer possible: {', '.join(lost)}.")
    if known and not known.gaits:
        report.append("The model has no motion graph, so this is the starter's.")
    report += [f"Wrote {each}" for each in pending.files]
    return Graphed(path, _seconds(graph), dict(graph.gaits), tuple(report))


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _rows(graph: MotionGraph, cut: Iterable[Sequence[str]], above: float | None) -> set[int]:
    if above is not None and not above > 0:
        raise PiGraphError(f"The distance above which to cut is {above:g}, and must be more than zero.")
    rows = set(np.flatnonzero(graph.transitions[:, 2] > (above or np.inf)).tolist())
    for pair in cut:
        if isinstance(pair, str) or len(pair) != 2:
            raise PiGraphError(f"{pair!r} is not a pair. Give cuts as in cut=[('walk', 'run')].")
        if not len(joining := graph.between(*pair)):
            raise PiGraphError(f"No transition joins {pair[0]!r} and {pair[1]!r}.")
        rows.update(joining.tolist())
    return rows


def _seconds(graph: MotionGraph) -> dict[str, float]:
    return {clip.name: clip.frames / FPS for clip in graph.clips}
