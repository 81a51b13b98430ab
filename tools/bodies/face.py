"""Eyes, brows, lips and glasses. Features are drawn on the chart, in millimetres, and so fit every head."""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Floats
from .cast import Face
from .figure import Figure
from .seams import LEFT, UP, capped, opening, rings_along, solid
from .surface import Field, Surface, ramp

BACK_OF_MOUTH = np.array([0.0, 66.0, -60.0])
LIDS = ("orbicularis03.L", "orbicularis03.R", "orbicularis04.L", "orbicularis04.R")  # MakeHuman's upper and lower

# Rings of an eyeball, in degrees from where it looks, and what lies behind each.
EYE = ((5, "pupil"), (10.5, "iris"), (22.5, "pupil"), (25, "eye"), (36, "eye"), (55, "eye"), (80, "eye"), (125, "eye"))

# Outlines of the left half: distances from the middle, and heights there.
UPPER_LIP = ((0, 5, 12, 19, 25.5), (-60.2, -59.0, -60.8, -64.0, -67.3))
LOWER_LIP = ((0, 8, 15, 21, 25.5), (-77.6, -77.2, -75.0, -71.3, -67.3))
BROW = ((10, 14, 26, 40, 48, 56), (16.0, 17.0, 19.0, 19.0, 16.5, 12.0))
BROW_WIDTH = (0.5, 1.0, 1.0, 0.85, 0.6, 0.1)
MOUSTACHE_TOP = ((0, 8, 18, 29), (-49.5, -49, -53, -64))
MOUSTACHE_BOTTOM = ((0, 8, 18, 29), (-60, -61, -63.5, -66))


def with_features(head: Surface, figure: Figure, face: Face) -> Surface:
    head = _mouth_closed(head).stained("lips", *_between(LOWER_LIP, UPPER_LIP))
    for eye in figure.eyes:
        head = _lashes(head, eye, figure.eye_radius + face.lashes)
    if face.moustache:
        head = head.raised("brow", 0.002, *_between(MOUSTACHE_BOTTOM, MOUSTACHE_TOP))
    half = face.brow * np.array(BROW_WIDTH) / 2
    x, y, z = head.chart.T
    head = head.refined((np.abs(z - np.interp(np.abs(x), *BROW)) < 4) & (np.abs(np.abs(x) - 33) < 25) & (y < 20))
    return head.raised("brow", 0.0005, *_between((BROW[0], BROW[1] - half), (BROW[0], BROW[1] + half)))


def eyeballs(figure: Figure, weights: Floats) -> list[Surface]:
    angles = np.radians([angle for angle, _ in EYE])
    path = np.outer(np.cos(angles), (0, -figure.eye_radius, 0))
    rings = rings_along(path, figure.eye_radius * np.sin(angles), 16, UP)
    return [solid(eye + rings, weights, [paint for _, paint in EYE[:-1]]) for eye in figure.eyes]


def eye_shares(body: Surface, lids: Floats) -> Floats:
    """(V, 6): the weights of the two eyeballs and the four lids, from the finished body's weights for LIDS."""
    balls = np.zeros((len(body.vertices), 2))
    painted = np.unique(body.faces[np.isin(body.paint, [paint for _, paint in EYE])])
    balls[painted, (body.vertices[painted, 0] < 0).astype(int)] = 1
    # Each rim moves as one, or the uneven mesh that thinning has left there would come down ragged.
    return np.hstack([balls, ramp(lids, 0.0, 0.8)])


def glasses(head: Surface, figure: Figure, weights: Floats) -> list[Surface]:
    """Wire rims, a bridge, and arms that end behind the ears."""
    x, _, z = figure.eyes[0]
    bridge, temple, ear = (_at(head, point) for point in ((0, -27, 2), (69, 28, 6), (72, 70, 10)))
    y, angles = bridge[1] - 0.003, np.linspace(0, 2 * np.pi, 21)
    rim = np.c_[
        x + 0.002 + 0.0235 * np.cos(angles), y + 0.004 * (1 + np.cos(angles)), z - 0.002 + 0.018 * np.sin(angles)
    ]
    arm = np.array([rim[1], (temple[0] + 0.002, y + 0.013, rim[1, 2]), temple + 0.004 * LEFT, ear + 0.002 * LEFT])
    arch = np.array([rim[9], (0, y - 0.001, z + 0.006), rim[9] * (-1, 1, 1)])
    wires = [
        (path * (sign, 1, 1), across) for path, across in ((rim, np.array([0, 1.0, 0])), (arm, UP)) for sign in (1, -1)
    ]
    return [
        solid(rings_along(np.asarray(path), 0.0012, 5, across), weights, "glasses")
        for path, across in [*wires, (arch, UP)]
    ]


def _at(head: Surface, point: tuple[float, float, float]) -> Floats:
    return np.asarray(head.vertices[np.linalg.norm(head.chart - point, axis=1).argmin()])


def _mouth_closed(head: Surface) -> Surface:
    """Without the bag inside the mouth, which would be a hollow in the head."""
    bag = head.reached(BACK_OF_MOUTH, head.chart[:, 1] > -10)
    head = head.only(~bag[head.faces].any(axis=1))
    return capped(head, opening(head, _at(head, (0, -20, -67))), "lips")


def _lashes(head: Surface, eye: Floats, radius: float) -> Surface:
    """A dark rim on the upper lid."""
    return head.stained(
        "lashes",
        lambda s: radius - np.linalg.norm(s.vertices - eye, axis=1),
        lambda s: s.chart[:, 2] + 0.5,
        lambda s: 6.5 - s.chart[:, 2],
        lambda s: -6 - s.chart[:, 1],
    )


def _between(lower: tuple[object, object], upper: tuple[object, object]) -> tuple[Field, ...]:
    """The front of the face between two outlines, on both sides."""
    (widths, low), (_, high) = np.array(lower), np.array(upper)
    return (
        lambda s: s.chart[:, 2] - np.interp(np.abs(s.chart[:, 0]), widths, low),
        lambda s: np.interp(np.abs(s.chart[:, 0]), widths, high) - s.chart[:, 2],
        lambda s: widths[-1] - np.abs(s.chart[:, 0]),
        lambda s: np.abs(s.chart[:, 0]) - widths[0] + (widths[0] == 0),
        lambda s: 25 - s.chart[:, 1],
    )
