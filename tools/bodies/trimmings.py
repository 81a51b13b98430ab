"""What tells one top from another: stripes, an open front, buttons and a shirt collar."""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Floats, unit
from .cast import Outfit
from .drape import ARM
from .figure import Figure
from .seams import UP, evened, opening, rings_along, solid
from .surface import Field, Surface, ramp

FORWARD = np.array([0.0, -1.0, 0.0])

# Metres on a man.
V_DEPTH = 0.17  # from the shoulders down to where a cardigan closes
BAND = 0.022  # the width of a cardigan's edge
STRIPE = 0.034
BUTTON_RADIUS = 0.0075


def with_front(top: Surface, figure: Figure, outfit: Outfit) -> Surface:
    if outfit.front == "stripes":
        return _striped(top, figure)
    return _cardigan(top, figure) if outfit.front == "cardigan" else top


def trimmings(top: Surface, figure: Figure, outfit: Outfit) -> list[Surface]:
    """Small closed pieces that lie on the top."""
    collar = [_collar(top, figure, outfit.neck == "round")] if outfit.neck in ("shirt", "round") else []
    return collar + (_buttons(top, figure) if outfit.front == "cardigan" else [])


def _striped(top: Surface, figure: Figure) -> Surface:
    def stripe(middle: float) -> tuple[Field, ...]:
        return (
            lambda s: s.vertices[:, 2] - middle + STRIPE * figure.size / 2,
            lambda s: middle + STRIPE * figure.size / 2 - s.vertices[:, 2],
            lambda s: 0.5 - s.carried_by(*ARM),
        )

    for number in range(4):
        top = top.stained("shirt", *stripe(figure.at("upperarm_l")[2] - (0.135 + 2 * STRIPE * number) * figure.size))
    return top


def _cardigan(top: Surface, figure: Figure) -> Surface:
    point = figure.at("upperarm_l")[2] - V_DEPTH * figure.size

    def in_front(surface: Surface) -> Floats:
        return np.asarray(figure.at("neck_01")[1] + 0.01 - surface.vertices[:, 1])

    def vee(margin: float) -> list[Field]:
        def edge(sign: int) -> Field:
            return lambda s: 0.27 * (s.vertices[:, 2] - point) + margin + sign * s.vertices[:, 0]

        return [edge(1), edge(-1), in_front]

    half = BAND * figure.size / 2
    top = top.stained("rib", lambda s: half - s.vertices[:, 0], lambda s: half + s.vertices[:, 0], in_front)
    return top.stained("rib", *vee(2 * half)).raised("shirt", -0.003, *vee(0))


def _buttons(top: Surface, figure: Figure) -> list[Surface]:
    heights = np.linspace(
        figure.at("upperarm_l")[2] - (V_DEPTH + 0.035) * figure.size, top.vertices[:, 2].min() + 0.065, 4
    )
    places, normals, weights = top.hit(np.outer(heights, UP), np.tile(FORWARD, (len(heights), 1)))
    radii = BUTTON_RADIUS * figure.size * np.array([1, 1, 0.7])
    return [
        solid(
            rings_along(place + np.outer((-0.001, 0.002, 0.003), normal), radii, 10, UP),
            carriers,
            "button",
        )
        for place, normal, carriers in zip(places, normals, weights, strict=True)
    ]


def _collar(top: Surface, figure: Figure, rounded: bool) -> Surface:
    """A strip that stands round the neck and falls onto the shoulders, parted at the throat."""
    ring, weights = (values[1:] for values in evened(top, opening(top, figure.at("neck_01")), 48, 6))
    centre = ring.mean(axis=0)
    outwards = unit((ring - centre) * (1, 1, 0))
    from_throat = np.minimum(np.arange(len(ring)), np.arange(len(ring))[::-1])[:, None] / 24
    front = ramp(from_throat, 0.45, 0.0)
    width = (
        0.034 * (0.45 + 0.55 * np.sqrt(np.minimum(from_throat * 8, 1))) + 0.008 * front
        if rounded
        else 0.008 + 0.026 * front
    )
    spread = np.sign(outwards[:, :1]) * front**2 * (0.004 if rounded else 0.02) * (1, 0, 0)
    aim = ring + figure.size * (width * unit(outwards * (1 - 0.6 * front) - UP * (0.6 + front)) + spread)
    inside = centre - 0.12 * figure.size * UP
    edge, normals, lower = top.hit(inside, unit(aim - inside))
    lift = 0.005 * figure.size * normals
    stand = (0.016 if rounded else 0.024 - 0.012 * front**2) * figure.size
    fold = ring + stand * UP - 0.006 * figure.size * outwards
    section = [
        ring - 0.01 * outwards,
        fold - 0.004 * outwards,
        fold + 0.001 * UP,
        (fold + edge + lift) / 2 + lift / 2,
        edge + lift,
        edge - lift / 2,
    ]
    carriers = [weights] * 3 + [(weights + lower) / 2] + [lower] * 2
    return solid(np.stack(section, axis=1), np.stack(carriers, axis=1), "shirt")
