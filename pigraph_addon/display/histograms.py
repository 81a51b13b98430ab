"""A PiGraph's histograms as a picture: a row for each common link, a column for each feature (Figure 7)."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...learning.body.regions import kind
from ...learning.pigraphs.activation import NODES
from ...learning.pigraphs.igraph import FEATURES
from ...learning.pigraphs.pigraph import PiGraph
from ...learning.pigraphs.views import Curve, curves
from .canvas import Canvas
from .palette import node_colour, node_name

MOST_ROWS = 12
MARGIN, NAMES, HEADING = 30, 230, 130  # pixels: round the edge, left of the plots, above them
PLOT, GUTTER = (120, 46), (26, 16)  # pixels across and down
KEY = 76  # pixels across, for each colour of the legend
GREY, PALE = (0.42, 0.42, 0.45), (0.94, 0.94, 0.95)
_UNITS = {"azimuth": "degrees", "normal towards contact": "cosine", "horizontal area": "m²", "upness": "cosine"}


def save_histograms(pigraph: PiGraph, path: Path) -> None:
    draw_histograms(pigraph).save(path)


def draw_histograms(pigraph: PiGraph) -> Canvas:
    columns = {feature: curves(pigraph, feature) for feature in FEATURES}
    links = next(iter(columns.values()))
    rows = min(len(links), MOST_ROWS)
    bottom = HEADING + max(rows, 1) * (PLOT[1] + GUTTER[1])
    width = 2 * MARGIN + NAMES + len(columns) * (PLOT[0] + GUTTER[0]) - GUTTER[0]
    canvas = Canvas(width, bottom + MARGIN + 10)
    canvas.write(pigraph.spec, MARGIN, 48, 28, room=width / 3)
    counts = f"{pigraph.frames:,} settled frames in {pigraph.ranges} range(s)"
    canvas.write(f"The {rows} commonest of {len(links)} links, from {counts}", MARGIN, 74, 15, GREY)
    _legend(canvas, width - MARGIN)
    for row, link in enumerate(links[:rows]):
        top = HEADING + row * (PLOT[1] + GUTTER[1])
        canvas.write(f"{node_name(link.node)} → {link.label or 'unlabelled'}", MARGIN, top + 21, 16, room=NAMES - 14)
        canvas.write(f"in {link.frequency:.0%} of frames", MARGIN, top + 40, 13, GREY)
    for column, (feature, shown) in enumerate(columns.items()):
        left = MARGIN + NAMES + column * (PLOT[0] + GUTTER[0])
        _label_column(canvas, feature, left, bottom)
        for row, curve in enumerate(shown[:rows]):
            _plot(canvas, curve, left, HEADING + row * (PLOT[1] + GUTTER[1]))
    return canvas


def _legend(canvas: Canvas, right: int) -> None:
    """The colours of the bars, and of the interaction volume's cubes."""
    for number, name in enumerate(reversed(dict.fromkeys(map(kind, NODES)))):
        left = right - (number + 1) * KEY
        canvas.box(left + 4, 30, left + KEY - 4, 48, node_colour(name))
        canvas.write(name, left + KEY / 2, 68, 14, anchor=0.5)


def _label_column(canvas: Canvas, feature: str, left: int, bottom: int) -> None:
    unit, middle = _UNITS.get(feature, "m"), left + PLOT[0] / 2
    canvas.write(feature, middle, HEADING - 12, 14, anchor=0.5, room=PLOT[0] + GUTTER[0] - 8)
    ends = np.degrees(FEATURES[feature]) if unit == "degrees" else FEATURES[feature]
    for share, value in zip((0, 0.5, 1), np.linspace(ends[0], ends[1], 3), strict=True):
        canvas.write(f"{value:g}", left + share * PLOT[0], bottom + 2, 12, GREY, anchor=share)
    canvas.write(unit, middle, bottom + 20, 12, GREY, anchor=0.5)


def _plot(canvas: Canvas, curve: Curve, left: int, top: int) -> None:
    """Each is scaled to its own tallest bar."""
    bottom, width = top + PLOT[1], PLOT[0] / len(curve.shares)
    canvas.box(left, top, left + PLOT[0], bottom, PALE)
    for number, height in enumerate((PLOT[1] - 3) * curve.shares / max(float(curve.shares.max()), 1e-12)):
        canvas.box(
            left + number * width, bottom - height, left + (number + 1) * width - 1, bottom, node_colour(curve.node)
        )
    canvas.box(left, bottom, left + PLOT[0], bottom + 1, GREY)
