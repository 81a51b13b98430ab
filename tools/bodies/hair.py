"""Hair as one shell, whose mesh runs like strands from the hairline to a crown or a knot."""

from __future__ import annotations

import itertools

import numpy as np

from ...learning.arrays import Bools, Floats, unit
from .hairstyles import Hairline, Hairstyle
from .seams import LEFT, evened, extended, joined, opening, rings_along, solid, tube
from .surface import Field, Surface, ramp

STRANDS = 132
STEPS = np.array([0, 0.012, 0.04, 0.09, 0.16, 0.25, 0.35, 0.46, 0.58, 0.7, 0.82, 0.92, 0.98])  # along a strand
CURLED = 90, np.r_[0, 0.015, np.linspace(0.05, 0.97, 18)]  # curls need a mesh that is as fine both ways
SKULL_CENTRE = np.array([0.0, 65.0, 25.0])  # on the chart
MM_PER_DEGREE = 1.35  # round the head


def with_hair(head: Surface, style: Hairstyle, weights: Floats) -> Surface:
    """The head with hair in place of its scalp. `weights` (B,) are those of the skull."""
    centre, skull = _fitted_skull(head)
    below = _below(style.hairline)
    for _ in range(2):
        head = head.refined((np.abs(below(head)) < 5) & ~_ears(head))
    head = head.trimmed(below)
    head = head.only(head.reached(np.array([0.0, -40.0, -35.0]))[head.faces].all(axis=1))
    loop = opening(head, centre)
    count, steps = CURLED if style.curls else (STRANDS, STEPS)
    roots, root_weights = evened(head, loop, count, 0)
    directions = _strands(unit(roots - centre), style, steps)
    radii = _terms(directions) @ skull
    radii += (np.linalg.norm(roots - centre, axis=1) - radii[0]) * ramp(steps, 0.35, 0)[:, None]
    scalp = centre + directions * radii[..., None]
    inland = np.linalg.norm(scalp[:, :, None] - roots, axis=-1).min(axis=-1)
    swell = np.sqrt(1 - (1 - np.minimum(inland / style.edge, 1)) ** 2)
    relief, shade = _curls(directions, style) if style.curls else _locks(steps, style)
    shell = scalp + directions * (0.001 + swell * (_thickness(directions, style) + relief))[..., None]
    if style.fall:
        shell += swell[..., None] * _fall(shell, scalp, centre, relief, style)
    held = ramp(inland, 0, 0.03)[..., None]
    hair = tube(shell, root_weights + held * (weights - root_weights), np.where(shade, "hair shade", "hair").tolist())
    head = extended(head, loop, hair, count, close=True)
    return joined(head, *_knot(shell[-1].mean(axis=0), unit(np.array(style.pole)), style.knot, weights))


def _ears(head: Surface) -> Bools:
    x, y, z = head.chart.T
    return np.asarray((np.abs(x) > 55) & (np.hypot((y - 74) / 20, (z + 19) / 29) < 1))


def _below(hairline: Hairline) -> Field:
    """Chart millimetres below a hairline."""
    bearings, heights = np.array(hairline, float).T
    dense = np.linspace(0, 180, 361)
    line = np.c_[
        dense * MM_PER_DEGREE,
        np.convolve(np.pad(np.interp(dense, bearings, heights), 4, "edge"), np.ones(9) / 9, "valid"),
    ]

    def field(head: Surface) -> Floats:
        x, y, z = head.chart.T
        around = np.degrees(np.arctan2(np.abs(x), SKULL_CENTRE[1] - y)) * MM_PER_DEGREE
        distance = np.hypot(around[:, None] - line[:, 0], z[:, None] - line[:, 1]).min(axis=1)
        return np.asarray(np.copysign(distance, np.interp(around, *line.T) - z))

    return field


def _fitted_skull(head: Surface) -> tuple[Floats, Floats]:
    """The middle of the skull, and a polynomial for its radius in each direction: smooth, and without ears."""
    _, y, z = head.chart.T
    bone = ((z > 25) | ((y > 30) & (z > -85) & (np.abs(head.chart[:, 0]) + y > 90))) & ~_ears(head)
    points = head.vertices[bone]
    affine = np.linalg.lstsq(np.c_[head.chart[bone], np.ones(len(points))], points, rcond=None)[0]
    centre = np.append(SKULL_CENTRE, 1) @ affine * (0, 1, 1)
    return centre, np.linalg.lstsq(_terms(unit(points - centre)), np.linalg.norm(points - centre, axis=1), rcond=1e-4)[
        0
    ]


def _terms(directions: Floats) -> Floats:
    x, y, z = np.moveaxis(directions, -1, 0)
    return np.stack(
        [x**i * y**j * z**k for i, j, k in itertools.product((0, 2), range(5), range(5)) if i + j + k <= 4], axis=-1
    )


def _strands(roots: Floats, style: Hairstyle, steps: Floats) -> Floats:
    """(steps, strands, 3): directions from the middle of the skull, along arcs from the roots to the pole."""
    pole, share = unit(np.array(style.pole)), steps[:, None, None]
    # Strands that start opposite the pole must still go over the top, so the arcs are drawn as seen from the throat.
    eye = unit(np.array([0.0, -0.55, -0.85]))
    flat_roots, flat_pole = ((point - eye) / (1 - point @ eye)[..., None] for point in (roots, pole))
    dense = np.linspace(0, 1, 60)[:, None, None]
    flat = flat_roots + dense * (flat_pole - flat_roots)
    arcs = eye + 2 * flat / (flat**2).sum(axis=-1, keepdims=True)
    gone = np.cumsum(np.linalg.norm(np.diff(arcs, axis=0, prepend=arcs[:1]), axis=-1), axis=0)
    even = [
        [np.interp(steps, along / along[-1], axis) for axis in arc.T]
        for along, arc in zip(gone.T, arcs.swapaxes(0, 1), strict=True)
    ]
    sweep = style.sweep * np.sin(np.pi * share**0.7) * ramp(roots[:, 1:2], 0.1, -0.7) * LEFT
    return unit(np.array(even).transpose(2, 0, 1) + sweep)


def _thickness(directions: Floats, style: Hairstyle) -> Floats:
    x, y, z = np.moveaxis(directions, -1, 0)
    thickness = style.side + (style.top - style.side) * ramp(z - 0.35 * y, 0.1, 0.85)
    thickness += style.quiff * ramp(y, 0.1, -0.65) * ramp(z, 0.2, 0.55) * ramp(x, 0.6, 0.1)
    if style.parting is not None:
        strand = np.where(y[0] < 0, np.abs(x[0] - style.parting), np.inf).argmin()
        away = np.linalg.norm(directions - directions[:, strand, None], axis=-1)
        thickness *= 1 - 0.55 * np.exp(-away / 0.06) * ramp(STEPS, 0.95, 0.5)[:, None]
    return np.asarray(thickness)


def _locks(steps: Floats, style: Hairstyle) -> tuple[Floats, Floats]:
    """Ridges of uneven width and height along the strands, and which quads lie in their shade."""
    random = np.random.RandomState(2)  # its stream is frozen, so every numpy builds the same hair
    widths = random.randint(3, 6, STRANDS)
    lock = np.repeat(np.arange(STRANDS), widths)[:STRANDS]
    across = (np.arange(STRANDS) - (np.cumsum(widths) - widths)[lock]) / widths[lock]
    height = 1 + 0.6 * np.sin(5 * steps[:, None] + random.uniform(0, 7, STRANDS)[lock])
    relief = style.locks * np.sin(np.pi * across) * height * ramp(steps, 1.05, 0.6)[:, None]
    return relief, np.tile(random.rand(STRANDS) < 0.35, (len(steps) - 1, 1))


def _curls(directions: Floats, style: Hairstyle) -> tuple[Floats, Floats]:
    turns = np.arange(300) + 0.5
    z = 1 - 2 * turns / len(turns)
    centres = np.c_[np.sqrt(1 - z**2) * np.cos(2.4 * turns), np.sqrt(1 - z**2) * np.sin(2.4 * turns), z]
    centres = unit(centres + np.random.RandomState(2).normal(0, 0.025, centres.shape))
    away = np.arccos(np.minimum((directions @ centres.T).max(axis=-1), 1))
    return style.curls * (1 - np.minimum(away / 0.13, 1) ** 2), np.zeros(away[1:].shape, bool)


def _fall(shell: Floats, scalp: Floats, centre: Floats, relief: Floats, style: Hairstyle) -> Floats:
    """How long hair leaves the skull: straight down from its widest place, and on past the hairline."""
    level = (shell - centre) * (1, 1, 0)
    radius = np.linalg.norm(level, axis=-1) - relief
    widest = np.maximum.accumulate(radius[::-1], axis=0)[::-1]
    low = ramp(scalp[..., 2] - centre[2], -0.01, -0.1)
    outwards = (0.85 * (widest - radius) + 0.004 * low) * ramp(scalp[..., 2] - centre[2], 0.02, -0.02)
    return np.asarray(unit(level) * outwards[..., None] - (style.fall * low)[..., None] * (0, 0, 1))


def _knot(place: Floats, outwards: Floats, kind: str | None, weights: Floats) -> list[Surface]:
    """A bun or a ponytail. Both stay low and close, so that the head can rest on things."""
    if kind is None:
        return []
    share = np.linspace(0, 1, 12)
    if kind == "bun":
        path = place + np.outer(0.006 - 0.024 * np.cos(np.pi * (0.2 + 0.75 * share)), outwards)
        radii = 0.037 * np.sin(np.pi * (0.2 + 0.75 * share)) ** 0.8
    else:
        path = (
            place
            + np.outer(-0.008 + 0.03 * (1 - (1 - share) ** 6), outwards)
            - np.outer(0.11 * share**1.5, (0, -0.05, 1))
        )
        radii = np.interp(share, (0, 0.1, 0.2, 0.45, 0.75, 1), (0.018, 0.012, 0.015, 0.022, 0.016, 0.003))
    rings = rings_along(path, radii, 24, LEFT)
    ridges = 1 + 0.07 * np.sin(np.arange(24) * np.pi / 2 + 5 * share[:, None])
    paint = np.tile(np.where(np.arange(24) % 4 == 0, "hair shade", "hair"), (len(share) - 1, 1))
    return [solid(path[:, None] + (rings - path[:, None]) * ridges[..., None], weights, paint.tolist())]
