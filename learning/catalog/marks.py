"""Print, handwriting and drawing, as films of ink on z = 0 that are read from -Y."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, unit
from .blocks import blocks, prism
from .curves import circle, level, rectangle
from .shapes import loft
from .solid import Points, Solid, shells

FILM = 0.00012  # m: each layer of ink lies this far above the last, which a viewport's depth buffer can tell apart
_TETRAHEDRON = np.array([(0, 1, 2), (0, 2, 3), (1, 0, 3), (1, 3, 2)])


def _films(corners: Floats, layer: int) -> Solid:
    """Convex, anticlockwise quadrilaterals (N, 4, 2). Each is a flat tetrahedron, the cheapest closed shape.

    Only for what is narrow: a ray cannot tell the top from the bottom near the edge of a wide one.
    """
    heights = np.broadcast_to(FILM * (layer - np.array([0, 0.5, 0, 0.5]))[:, None], (len(corners), 4, 1))
    return shells(np.concatenate([corners, heights], axis=2), _TETRAHEDRON)


def dashes(places: Points, layer: int = 1) -> Solid:
    """Narrow rectangles, from rows of x, y, width and height."""
    rows = np.asarray(places, float)[:, None]
    return _films(rows[..., :2] + rows[..., 2:] * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2, layer)


def bars(places: Points, layer: int = 1) -> Solid:
    """Rectangles of any size, from the same rows."""
    rows = np.asarray(places, float)
    return blocks(level(rows[:, 2:], FILM * (layer + 1)), level(rows[:, :2], FILM * (layer - 1) / 2))


def patch(outline: Floats, layer: int = 1) -> Solid:
    """A convex shape (N, 2), filled."""
    return prism(outline, -FILM, FILM * layer)


def skyline(x: Floats, y: Floats, foot: float, layer: int = 1) -> Solid:
    """All that lies between a curve and the level `foot`."""
    rings = np.empty((len(x), 4, 3))
    rings[..., 0], rings[..., 2] = x[:, None], FILM * np.array([-1, -1, layer, layer])
    rings[..., 1] = np.where([False, True, True, False], y[:, None], foot)
    return loft(rings)


def card(x: float, y: float, width: float, height: float, reach: float, layer: int = 1) -> Solid:
    """A rectangle with rounded corners."""
    return patch(rectangle(width, height, reach, 4), layer).at(x, y)


def disc(x: float, y: float, radius: float, layer: int = 1, sides: int = 24) -> Solid:
    return patch(circle(radius, sides), layer).at(x, y)


def strokes(paths: Points, width: float, layer: int = 1) -> Solid:
    """Lines through one path (n, 2) or several (N, n, 2)."""
    points = np.asarray(paths, float)
    starts, ends = points[..., :-1, :].reshape(-1, 2), points[..., 1:, :].reshape(-1, 2)
    along = unit(ends - starts) * width / 2
    left = along[:, ::-1] * (-1, 1)
    starts, ends = starts - along / 2, ends + along / 2  # which closes the gap at a bend
    return _films(np.stack([starts - left, ends - left, ends + left, starts + left], axis=1), layer)


def _words(rng: np.random.Generator, width: float, height: float, pitch: float) -> Floats:
    """Rows of x, y, width and height: the words of justified paragraphs that fill a centred rectangle."""
    lines, count = max(1, round(height / pitch)), max(2, round(width / (2.1 * pitch)))
    shares = rng.uniform(0.35, 1.4, (lines, count))
    space = 0.3 * pitch
    spans = shares / shares.sum(axis=1, keepdims=True) * (width + space)
    x = np.cumsum(spans, axis=1) - spans / 2 - (width + space) / 2
    y = np.broadcast_to(pitch * ((lines - 1) / 2 - np.arange(lines))[:, None], x.shape)
    last = rng.random(lines) < 0.16
    last[-1] = True
    kept = np.arange(count) < np.where(last, rng.integers(1, count, lines), count)[:, None]
    return np.column_stack([x[kept], y[kept], np.maximum(spans[kept] - space, space), np.full(kept.sum(), 0.3 * pitch)])


def text(rng: np.random.Generator, width: float, height: float, pitch: float, layer: int = 1) -> Solid:
    """Lines of print `pitch` apart, with a bar for each word."""
    return dashes(_words(rng, width, height, pitch), layer)


def title(rng: np.random.Generator, width: float, height: float, layer: int = 1) -> Solid:
    """One centred line of three bold words."""
    spans = rng.uniform(0.4, 1, 3)
    spans *= width / spans.sum()
    middles = np.cumsum(spans) - spans / 2 - width / 2
    return bars([(x, 0, span - 0.5 * height, height) for x, span in zip(middles, spans, strict=True)], layer)


def handwriting(rng: np.random.Generator, width: float, height: float, pitch: float, layer: int = 1) -> Solid:
    """Lines `pitch` apart, with a slanting scribble for each word."""
    places, count = _words(rng, width, height, pitch), 12
    heights = rng.choice([0.16, 0.22, 0.28, 0.55], (len(places), count)) * (np.arange(count) % 2)
    rise = pitch * (heights + rng.uniform(-0.04, 0.04, heights.shape) - 0.25)
    x = places[:, :1] + places[:, 2:3] * np.linspace(-0.46, 0.46, count) + 0.35 * rise
    return strokes(np.stack([x, places[:, 1:2] + rise], axis=2), 0.06 * pitch, layer)
