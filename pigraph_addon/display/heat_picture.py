"""A heat map and the predicted labels, side by side on two plans of the room."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from ...learning.analysis.heat import HeatMap
from ...learning.analysis.labels import Predicted
from ...learning.arrays import Floats
from ...learning.geometry.transforms import about_z
from ..reading.scans import label_colour
from .canvas import INK, Canvas
from .heat_overlay import heat_colour

SIDE, NARROWEST = 760, 440  # pixels of a plan's longer side, and of a panel
MARGIN, HEAD, FOOT = 24, 56, 64  # pixels
EDGE = 0.12  # m of a step that is drawn as a dark line
POINTER = 0.3  # m


def draw_picture(heat: HeatMap, labels: Predicted, title: str) -> Canvas:
    """+X is to the right and +Y up."""
    relief = heat.space.relief
    scale = SIDE / max(relief.heights.shape)
    width, height = (round(cells * scale) for cells in relief.heights.shape)
    panel = max(width, NARROWEST) + MARGIN
    canvas, plan = Canvas(2 * panel + MARGIN, HEAD + height + FOOT), _plan(heat)
    strength = np.minimum(3 * heat.heat, 1)[..., None]
    colours = np.reshape([label_colour(noun) for noun in labels.nouns], (-1, 3)) ** (1 / 2.2)
    tints = np.ones_like(plan)
    tints[relief.cells_of(labels.points)] = colours[labels.labels]
    tints = np.where((tints == 1) & (relief.heights > 0)[..., None], ndimage.grey_opening(tints, (2, 2, 1)), tints)
    warm = plan * (1 - strength) + strength * heat_colour(heat.heat)
    for left, cells, name in ((MARGIN, warm, f"Where: {title}"), (MARGIN + panel, plan * tints, "Predicted labels")):
        x, y = (
            (np.arange(count) / scale).astype(int).clip(0, most - 1)
            for count, most in zip((width, height), cells.shape, strict=False)
        )
        canvas.paste(left, HEAD, cells[x[None, :], y[::-1, None]])
        canvas.write(name, left, HEAD - 16, 24, room=panel - MARGIN)
    for number, place in enumerate(heat.places, 1):
        line = place.position - np.outer(np.linspace(0, POINTER, 60), about_z(place.heading)[:, 1])
        pixels = (line[:, :2] - relief.origin) / relief.cell * scale * (1, -1) + (MARGIN, HEAD + height)
        for size, (x, y) in zip([10, *[1.5] * 59], pixels.clip(10), strict=True):
            canvas.box(x - size, y - size, x + size, y + size, INK)
        canvas.write(str(number), pixels[0, 0], pixels[0, 1] + 5, 14, (1, 1, 1), anchor=0.5)
    _legend(canvas, labels.nouns, colours, MARGIN + panel, HEAD + height + 14, panel - MARGIN)
    canvas.paste(MARGIN, HEAD + height + 14, heat_colour(np.tile(np.linspace(0, 1, 160), (14, 1))))
    canvas.write("0 to 1", MARGIN + 168, HEAD + height + 27, 15)
    canvas.box(MARGIN, HEAD + height + 46, MARGIN + scale / relief.cell, HEAD + height + 49, INK)
    canvas.write("1 m", MARGIN + scale / relief.cell + 8, HEAD + height + 53, 15)
    return canvas


def _plan(heat: HeatMap) -> Floats:
    """(X, Y, 3): darker with height, and outlined where it steps."""
    heights = heat.space.relief.heights
    steps = np.minimum((heights - ndimage.minimum_filter(heights, 3)) / EDGE, 1)
    grey = np.where(heat.space.ground, (0.93 - 0.22 * heights) * (1 - 0.3 * steps), 1.0)
    return np.repeat(grey[..., None], 3, axis=2)


def _legend(canvas: Canvas, nouns: tuple[str, ...], colours: Floats, left: float, top: float, width: float) -> None:
    columns = max((len(nouns) + 1) // 2, 3)
    for number, (noun, (red, green, blue)) in enumerate(zip(nouns, colours, strict=True)):
        x, y = left + number % columns * width / columns, top + number // columns * 24
        canvas.box(x, y, x + 14, y + 14, (red, green, blue))
        canvas.write(noun, x + 20, y + 13, 15, room=width / columns - 26)
