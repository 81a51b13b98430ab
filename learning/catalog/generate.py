"""Generated models, by category and style."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..errors import unknown
from ..geometry.room import Part
from .fittings import hung, lightswitch, surfaces
from .furniture import armchair, bed, bookcase, cabinet, chair, coffeetable, couch, counter, desk, lamp, stool, table
from .pieces import Style, assemble
from .props import book, bottle, crockery, display, fruit, keyboard, laptop, microwave, mouse, notebook, pen, phone

_MAKERS: dict[str, dict[str, Style]] = {
    "chair": chair.STYLES,
    "armchair": armchair.STYLES,
    "stool": stool.STYLES,
    "couch": couch.STYLES,
    "bed": bed.STYLES,
    "table": table.STYLES,
    "desk": desk.STYLES,
    "coffeetable": coffeetable.STYLES,
    "nightstand": cabinet.NIGHTSTANDS,
    "tvstand": cabinet.TV_STANDS,
    "counter": counter.STYLES,
    "bookcase": bookcase.STYLES,
    "floorlamp": lamp.FLOOR_LAMPS,
    "desklamp": lamp.DESK_LAMPS,
    "cup": crockery.CUPS,
    "bowl": crockery.BOWLS,
    "bottle": bottle.STYLES,
    "orange": fruit.ORANGES,
    "banana": fruit.BANANAS,
    "book": book.STYLES,
    "notebook": notebook.STYLES,
    "phone": phone.STYLES,
    "pen": pen.PENS,
    "marker": pen.MARKERS,
    "keyboard": keyboard.STYLES,
    "mouse": mouse.STYLES,
    "laptop": laptop.STYLES,
    "monitor": display.MONITORS,
    "tv": display.TELEVISIONS,
    "microwave": microwave.STYLES,
    "whiteboard": hung.WHITEBOARDS,
    "poster": hung.POSTERS,
    "lightswitch": lightswitch.STYLES,
    "wall": surfaces.WALLS,
    "floor": surfaces.FLOORS,
}
STYLES: dict[str, tuple[str, ...]] = {category: tuple(styles) for category, styles in _MAKERS.items()}


def generate(category: str, rng: np.random.Generator, style: str | None = None) -> Part:
    """A new model with proportions and colours drawn from `rng`, as is its style if none is given.

    It stands on z = 0, is centred in x and y, and faces -Y. Pieces are made of closed shells, which overlap.
    """
    if category not in STYLES:
        raise unknown("category", category, STYLES)
    return assemble(category, _MAKERS[category][style_of(category, STYLES[category], rng, style)](rng))


def style_of(noun: str, styles: Sequence[str], rng: np.random.Generator, style: str | None) -> str:
    """The one that is asked for, or else one that is drawn."""
    if style is None:
        return styles[rng.integers(len(styles))]
    if style not in styles:
        raise unknown(f"{noun} style", style, styles)
    return style
