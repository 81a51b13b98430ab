"""A motion graph as a picture: a bar for each clip, coloured by behaviour, and an arc for each pair that is joined."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from ...learning.arrays import Bools, Floats, Ints
from ...learning.locomotion.clip import FPS
from ...learning.locomotion.graph import MotionGraph
from .canvas import INK, Canvas
from .histograms import GREY, PALE
from .palette import behaviour_colour

MARGIN, NAMES, BARS, ARCS = 24, 250, 420, 360  # pixels across
KEY, KEY_ROW, TITLE = 175, 22, 84  # pixels: across and down for each colour of the legend, and above it
ROW, TALLEST, LEGIBLE = 20, 3200, 9  # pixels down: a clip's at most, all clips', and the least that gets a name
UNCONNECTED = (0.8, 0.8, 0.82)
MOST_ARCS = 4000  # the pairs with most transitions; more would only blacken the picture
FEW = 16  # arcs that are drawn at full strength; more are fainter


def draw_graph(graph: MotionGraph, title: str) -> Canvas:
    """A clip and its mirror image share a bar."""
    count, width = len(graph.clips), 2 * MARGIN + NAMES + BARS + ARCS
    connected = graph.core.reshape(2, -1).any(axis=0)
    colours = np.array([behaviour_colour(name) for name in graph.behaviours])[
        graph.labels[: len(connected)].astype(int)
    ]
    colours[~connected] = UNCONNECTED
    across = (width - 2 * MARGIN) // KEY
    row, top = min(ROW, TALLEST / count), TITLE + KEY_ROW * (len(graph.behaviours) // across + 2)
    height = round(count * row)
    canvas = Canvas(width, top + height + 2 * MARGIN)
    canvas.write(title, MARGIN, 42, 26, room=width / 2)
    facts = f"{count} clips and their mirror images, {len(graph.transitions):,} transitions"
    canvas.write(f"{facts}, {graph.core.mean():.0%} connected, speed {graph.speed:g}", MARGIN, 66, 15, GREY)
    _legend(canvas, graph, across)
    _bars(canvas, graph, colours, top, row)
    if len(graph.transitions):
        canvas.paste(MARGIN + NAMES + BARS, top, _arcs(graph, colours, connected, row, height))
    return canvas


def _legend(canvas: Canvas, graph: MotionGraph, across: int) -> None:
    """With the connected seconds of each behaviour."""
    keys = [
        (f"{name}  {(graph.showing(name) & graph.core).sum() / FPS:.0f} s", behaviour_colour(name))
        for name in graph.behaviours
    ]
    for number, (text, colour) in enumerate([*keys, ("not connected", UNCONNECTED)]):
        left, top = MARGIN + number % across * KEY, TITLE + number // across * KEY_ROW
        canvas.box(left, top, left + 22, top + 14, colour)
        canvas.write(text, left + 28, top + 12, 14, room=KEY - 34)


def _bars(canvas: Canvas, graph: MotionGraph, colours: Floats, top: int, row: float) -> None:
    """Under each bar, a tick marks where transitions leave."""
    left, longest = MARGIN + NAMES, max(clip.frames for clip in graph.clips)
    scale, thickness = (BARS - 8) / longest, max(round(0.55 * row), 1)
    leaving = np.bincount(graph.transitions[:, 0].astype(int) % len(colours), minlength=len(colours)) > 0
    first = 0
    for number, clip in enumerate(graph.clips):
        y = top + round(number * row + 0.2 * row)
        frames = first + (np.arange(max(int(clip.frames * scale), 1)) / scale).astype(int)
        canvas.box(left, y + thickness // 2, left + BARS, y + thickness // 2 + 1, PALE)
        canvas.paste(left, y, np.tile(colours[frames], (thickness, 1, 1)))
        if row >= LEGIBLE:
            canvas.write(clip.name, left - 8, y + thickness, min(13, row - 1), anchor=1, room=NAMES - 10)
            for x in np.unique((np.flatnonzero(leaving[first : first + clip.frames]) * scale).astype(int)).tolist():
                canvas.box(left + x, y + thickness, left + x + 1, y + thickness + 2, INK)
        first += clip.frames
    bottom = top + len(graph.clips) * row + 20
    canvas.write("0", left, bottom, 13, GREY)
    canvas.write(f"{longest / FPS:.1f} s", left + BARS - 8, bottom, 13, GREY, anchor=1)


def _arcs(graph: MotionGraph, colours: Floats, connected: Bools, row: float, height: int) -> Floats:
    """(height, ARCS, 3). An arc has the colour of its closest transition, and is darker for more of them."""
    ends = graph.transitions[:, :2].astype(int) % len(colours)
    usable = connected[ends].all(axis=1)
    order = np.lexsort((graph.transitions[:, 2], ~usable))
    ends, usable = ends[order], usable[order]
    pairs, firsts, counts = np.unique(np.sort(graph.owners[ends]), axis=0, return_index=True, return_counts=True)
    tints = np.where(usable[firsts, None], colours[ends[firsts, 0]], UNCONNECTED)
    weights = np.sqrt(counts) / np.sqrt(counts).mean() * min(1, (FEW / len(counts)) ** 0.4)
    sums = np.zeros((height, ARCS, 4))
    for pair in np.argsort(-counts, kind="stable")[:MOST_ARCS]:
        top, bottom = (pairs[pair] + 0.5) * row
        sums[_arc(top, bottom, row, height)] += weights[pair] * np.append(tints[pair], 1)
    sums = ndimage.gaussian_filter(sums, (0.6, 0.6, 0))
    cover = 1 - np.exp(-2 * sums[..., 3:])
    picture: Floats = 1 - cover * (1 - sums[..., :3] / np.maximum(sums[..., 3:], 1e-9))
    return picture


def _arc(top: float, bottom: float, row: float, height: int) -> tuple[Ints, Ints]:
    """The rows and columns of half an ellipse. From a clip to itself it is a small loop."""
    radius = max((bottom - top) / 2, row / 5)
    reach = (ARCS - 2) * (2 * radius / height) ** 0.7
    angles = np.linspace(0, np.pi, round(np.pi * max(radius, reach)) + 2)
    rows = ((top + bottom) / 2 - radius * np.cos(angles)).clip(0, height - 1)
    return rows.astype(int), (reach * np.sin(angles)).astype(int)
