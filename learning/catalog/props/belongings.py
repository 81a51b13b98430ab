"""Everyday things that a script puts into a hand. Each is rigid, lies as it would on a table, and can be gripped."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ..blocks import blocks, panel, prism
from ..curves import arc, circle, level
from ..palette import BINDING, CASING, DYED, GLAZE, LEATHER, LINEN, METAL, PAPER, PLASTIC, WOOD, Swatches
from ..pieces import Piece, Style
from ..shapes import box, hoop, lathe, pillow, tube
from ..solid import Solid, joined
from .sundries import FOLIAGE

STEEL = METAL.named("Steel")
BAKED = Swatches("crust", {"Golden": 0xC8934F, "Crumb": 0xE8D9B5, "Cocoa": 0x5C3A26}, 0.8)


def ball_profile(radius: float) -> Floats:
    return arc(radius, -80, 80, 9)


def _lying(profile: list[tuple[float, float]]) -> Solid:
    """Turned on a lathe, and laid along Y."""
    return lathe(profile, 14).turned(x=-np.pi / 2)


def keys(rng: np.random.Generator) -> Iterator[Piece]:
    key = joined(lathe([(0.012, 0), (0.012, 0.003)], 10).at(y=0.022), blocks((0.008, 0.04, 0.003), (0, 0.05, 0.0015)))
    yield Piece("body", box((0.032, 0.06, 0.016), 0.006).at(0, -0.04, 0.008), LEATHER.draw(rng))
    yield Piece(
        "key", joined(hoop(level(circle(0.014, 12), 0.003), 0.0015, 5), key.turned(z=0.4), key.turned(z=-0.3)), STEEL
    )


def bag(rng: np.random.Generator) -> Iterator[Piece]:
    leather = LEATHER.draw(rng)
    yield Piece("body", box((0.3, 0.08, 0.21), 0.02).at(z=0.105), leather)
    yield Piece("handle", tube(np.insert(arc(0.075, 0, 180, 9, (0, 0.205)), 1, 0, axis=1), 0.008, 8), leather)


def parcel(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", panel((0.09, 0.18, 0.09)), PAPER.named("Kraft"))
    yield Piece("trim", blocks([(0.015, 0.181, 0.091), (0.091, 0.015, 0.0905)]), BINDING.draw(rng))


def _cutlery(head: Solid, rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", box((0.018, 0.11, 0.014), 0.005).at(0, -0.05, 0.007), WOOD.draw(rng))
    yield Piece("tip", head.at(z=0.005), STEEL)


def knife(rng: np.random.Generator) -> Iterator[Piece]:
    return _cutlery(prism(np.array([(-0.018, 0), (0.008, 0), (0.008, 0.14), (-0.018, 0.09)]), 0, 0.002), rng)


def fork(rng: np.random.Generator) -> Iterator[Piece]:
    tines = blocks((0.004, 0.045, 0.002), [(x, 0.065, 0) for x in (-0.01, 0, 0.01)])
    return _cutlery(
        joined(blocks([(0.007, 0.04, 0.002), (0.024, 0.015, 0.002)], [(0, 0.02, 0), (0, 0.04, 0)]), tines), rng
    )


def spoon(rng: np.random.Generator) -> Iterator[Piece]:
    scoop = prism(circle(0.019, 14) * (1, 1.45) + (0, 0.055), -0.002, 0.003)
    return _cutlery(joined(blocks((0.007, 0.035, 0.002), (0, 0.017, 0)), scoop), rng)


def flowers(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", _lying([(0.015, -0.18), (0.02, -0.06), (0.06, 0.12)]), PAPER.named("Kraft"))
    heads = [head.at(z=0.14).turned(x=-np.pi / 2) for head in lathe(ball_profile(0.025), 8).at(0.034).around(5)]
    yield Piece("bloom", joined(*heads), GLAZE.named(rng.choice(["Coral", "Cream"])))


def umbrella(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", _lying([(0.026, -0.08), (0.028, 0), (0.018, 0.17)]), DYED.draw(rng))
    yield Piece("handle", _lying([(0.017, -0.14), (0.017, -0.08)]), PLASTIC.draw(rng))


def torch(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", _lying([(0.018, -0.09), (0.018, 0.04), (0.026, 0.06), (0.026, 0.09)]), CASING.draw(rng))


def gun(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", box((0.11, 0.04, 0.028)).turned(z=0.25).at(0.045, -0.06), PLASTIC.draw(rng))
    yield Piece("barrel", box((0.03, 0.18, 0.026)), METAL.named("Black"))


def candle(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", lathe([(0.028, 0), (0.028, 0.12)], 16), LINEN.draw(rng))
    yield Piece("tip", lathe([(0.0015, 0.12), (0.001, 0.135)], 5), PLASTIC.draw(rng))


def sandwich(rng: np.random.Generator) -> Iterator[Piece]:
    half = np.array([(-0.04, -0.07), (0.04, 0), (-0.04, 0.07)]) * rng.uniform(0.95, 1.1)
    yield Piece("body", joined(prism(half, 0, 0.012), prism(half, 0.02, 0.032)), BAKED.named("Crumb"))
    yield Piece("filling", prism(1.04 * half, 0.012, 0.02), FOLIAGE.draw(rng))


def cake(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", lathe([(0.028, 0), (0.036, 0.04)], 14), BAKED.named("Cocoa"))
    yield Piece("icing", lathe([(0.038, 0.04), (0.03, 0.058), (0.006, 0.075)], 14), GLAZE.draw(rng))


def toy(rng: np.random.Generator) -> Iterator[Piece]:
    """A bear that sits."""
    balls = [
        (0.045, 0, 0, 0.044),
        (0.035, 0, 0, 0.112),
        (0.013, 0.027, 0, 0.142),
        (0.017, 0.042, -0.02, 0.065),
        (0.02, 0.03, -0.045, 0.02),
    ]
    limbs = [
        each
        for radius, *place in balls
        for each in lathe(ball_profile(radius), 12).at(*place).pair()[: 1 + bool(place[0])]
    ]
    yield Piece("body", joined(*limbs), DYED.draw(rng))


def tray(rng: np.random.Generator) -> Iterator[Piece]:
    rims = [
        *panel((0.34, 0.01, 0.03)).at(0, 0.115, 0.015).around(2),
        *panel((0.01, 0.24, 0.03)).at(0.165, 0, 0.015).pair(),
    ]
    yield Piece("body", joined(blocks((0.33, 0.23, 0.006), (0, 0, 0.003)), *rims), WOOD.draw(rng))


def _plain(solid: Solid, swatches: Swatches) -> Style:
    return lambda rng: [Piece("body", solid, swatches.draw(rng))]


MAKERS: dict[str, Style] = {
    **{make.__name__: make for make in (keys, bag, knife, fork, spoon, flowers, umbrella, torch, gun, candle)},
    **{make.__name__: make for make in (sandwich, cake, toy, tray)},
    "box": parcel,
    "wallet": _plain(box((0.085, 0.11, 0.02), 0.007), LEATHER),
    "money": _plain(blocks((0.068, 0.15, 0.008)), FOLIAGE),
    "card": _plain(blocks((0.07, 0.11, 0.004)), PAPER),
    "towel": _plain(box((0.09, 0.22, 0.035), 0.014), LINEN),
    "blanket": _plain(box((0.3, 0.24, 0.07), 0.03), DYED),
    "pillow": _plain(pillow((0.32, 0.3, 0.09)), DYED),
    "bread": _plain(box((0.085, 0.2, 0.075), 0.03), BAKED),
    "biscuit": _plain(lathe([(0.032, 0), (0.032, 0.01)], 16), BAKED),
    "cigarette": _plain(_lying([(0.004, 0), (0.004, 0.085)]), LINEN),
    "ball": _plain(lathe(ball_profile(0.036), 16), BINDING),
}
