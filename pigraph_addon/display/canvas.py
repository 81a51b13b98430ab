"""A picture of boxes and words, set in Blender's own fonts. Pixels count from the top left."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import bpy  # isort: skip  # the two below exist only once it is loaded
import blf
import imbuf
import numpy as np

from ...learning.arrays import Floats
from ...learning.errors import PiGraphError
from ...learning.io.drafts import draft_of
from .palette import Colour

INK: Colour = (0.1, 0.1, 0.12)
_FONT = 0


class _Words(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    colour: Colour
    anchor: float
    room: float


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._pixels = np.ones((height, width, 4), np.float32)
        self._words: list[_Words] = []

    def box(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        self._pixels[round(top) : round(bottom), round(left) : round(right), :3] = colour

    def paste(self, left: int, top: int, picture: Floats) -> None:
        """Rows of sRGB colours (H, W, 3)."""
        self._pixels[top : top + picture.shape[0], left : left + picture.shape[1], :3] = picture

    def write(
        self, text: str, x: float, y: float, size: float, colour: Colour = INK, anchor: float = 0, room: float = np.inf
    ) -> None:
        """`y` is the baseline. An anchor of 0, 0.5 or 1 puts its start, middle or end at `x`. It shrinks to `room`."""
        self._words.append(_Words(text, x, y, size, colour, anchor, room))

    def save(self, path: Path) -> None:
        """As a PNG, whole or not at all."""
        with draft_of(path) as draft:
            try:
                self._draw_into(draft)
            except (RuntimeError, ValueError) as error:
                raise PiGraphError(f"{path}: cannot be written: {' '.join(str(error).split())}") from error

    def _draw_into(self, path: Path) -> None:
        """Only an Image takes pixels and only an ImBuf takes text, so it passes through both."""
        height, width = self._pixels.shape[:2]
        image: Any = bpy.data.images.new("Canvas", width, height)
        try:
            image.pixels.foreach_set(self._pixels[::-1].ravel())
            image.file_format = "PNG"
            image.save(filepath=str(path))
        finally:
            bpy.data.images.remove(image)
        buffer = imbuf.load(str(path))
        with blf.bind_imbuf(_FONT, buffer):  # type: ignore[attr-defined, func-returns-value]
            for words in self._words:
                _draw(words, height)
        imbuf.write(buffer, filepath=str(path))


def _draw(words: _Words, height: int) -> None:
    blf.size(_FONT, words.size)
    blf.size(_FONT, words.size * min(1, words.room / max(blf.dimensions(_FONT, words.text)[0], 1)))
    blf.color(_FONT, *words.colour, 1)
    blf.position(_FONT, words.x - words.anchor * blf.dimensions(_FONT, words.text)[0], height - words.y, 0)
    blf.draw_buffer(_FONT, words.text)
