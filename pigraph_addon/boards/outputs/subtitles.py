"""Dialogue as subtitles, drawn into an animatic's pictures."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from PIL import Image

from .fonts import Fonts
from .lines import Line, lines_of, printable
from .panels import Panel

EM = 1 / 28  # of the side of a square as large as the picture
MEASURE, LOWEST = 0.88, 0.97  # of the picture's width and height
LINES = 2  # of one speech at once
LEADING, BASELINE, PADDING = 1.45, 1.08, 0.35  # ems
BAND, OPACITY = (15, 15, 18), 205


class Subtitle(NamedTuple):
    first: int
    last: int
    lines: tuple[Line, ...]


def subtitles_of(panels: Sequence[Panel], size: tuple[int, int]) -> list[Subtitle]:
    """A long speech is shown a little at a time, each piece for its share of the speech's frames."""
    speeches = [(panel, _spoken(panel)) for panel in panels if _spoken(panel)]
    fonts = Fonts(printable(" ".join(text for _, text in speeches)))
    return [
        subtitle
        for panel, text in speeches
        for subtitle in _timed(lines_of(text, fonts, MEASURE * size[0] / _em(size)), panel.first, panel.last)
    ]


def subtitled(picture: Image.Image, subtitles: Sequence[Subtitle]) -> Image.Image:
    lines, em, copy = [line for subtitle in subtitles for line in subtitle.lines], _em(picture.size), picture.copy()
    for number, line in enumerate(lines):
        letters = _drawn(line, em)
        place = (copy.width - letters.width) // 2, round(LOWEST * copy.height) - (len(lines) - number) * letters.height
        copy.paste(BAND, place, Image.new("L", letters.size, OPACITY))
        copy.paste((255, 255, 255), place, letters)
    return copy


def _em(size: tuple[int, int]) -> float:
    return float(EM * np.sqrt(size[0] * size[1]))


def _spoken(panel: Panel) -> str:
    lines = (line.strip() for line in panel.dialogue.splitlines())
    words = " ".join(line for line in lines if not (line.startswith("(") and line.endswith(")"))).strip()
    return f"{panel.speaker}: {words}" if words and panel.speaker else words


def _timed(lines: Sequence[Line], first: int, last: int) -> Iterator[Subtitle]:
    pieces = [tuple(lines[start : start + LINES]) for start in range(0, len(lines), LINES)]
    # Even a last word or two needs a moment to be read.
    reach = np.cumsum([0, *(sum(line.width for line in piece) + 8 for piece in pieces)])
    frames = np.rint(first + (last + 1 - first) * reach / max(reach[-1], 1)).astype(int).tolist()
    for piece, (start, end) in zip(pieces, itertools.pairwise(frames), strict=True):
        yield Subtitle(start, end - 1, piece)


def _drawn(line: Line, em: float) -> Image.Image:
    """How much of each pixel the letters cover."""
    mask, pen = Image.new("L", (round((line.width + 2 * PADDING) * em), round(LEADING * em))), PADDING * em
    for run in line.runs:
        shaped, scale = run.face.shaped(run.text, run.backwards), em / run.face.font.face.upem
        for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
            raster = hb.RasterDraw()
            raster.transform = (
                scale,
                0,
                0,
                -scale,
                pen + scale * place.x_offset,
                BASELINE * em - scale * place.y_offset,
            )
            raster.draw_glyph(run.face.font, glyph.codepoint)
            if (image := raster.render()) and (box := image.extents).width and box.height:
                cover = Image.frombytes("L", (box.width, box.height), bytes(image.buffer), "raw", "L", box.stride)
                mask.paste(255, (box.x_origin, box.y_origin), cover)
            pen += scale * place.x_advance
    return mask
