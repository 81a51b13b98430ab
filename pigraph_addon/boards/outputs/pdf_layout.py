"""Where pictures and their captions go on a page, in millimetres from the top left."""

from __future__ import annotations

from typing import NamedTuple

from ....learning.errors import PiGraphError, unknown

_PORTRAIT = {"a4": (210, 297), "letter": (215.9, 279.4), "a3": (297, 420), "legal": (215.9, 355.6)}
_PORTRAIT["tabloid"] = (279.4, 431.8)
PAPERS = _PORTRAIT | {f"{name}-landscape": (height, width) for name, (width, height) in _PORTRAIT.items()}
PER_PAGE = (1, 2, 3, 4, 6, 9, 12)
GUTTER, GAP = 6.0, 1.6  # between cells; between a picture and its words
SPARE = 3.0  # of the gutter below, which a long caption may use
LEAST_CAPTION, CAPTION_SHARE = 20.0, 0.2  # of a cell's height, for the words under a picture
LEAST_MEASURE, SIDE_SHARE = 38.0, 0.33  # of its width, for words beside one


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def under(self, height: float) -> Box:
        """What is left below so much of it."""
        return self._replace(top=self.top + height, height=self.height - height)


class Cell(NamedTuple):
    whole: Box
    picture: Box
    caption: Box


def paper_size(paper: str) -> tuple[float, float]:
    if (name := str(paper).strip().lower()) not in PAPERS:
        raise unknown("paper", str(paper), PAPERS)
    return PAPERS[name]


def check_per_page(per_page: int) -> None:
    if type(per_page) is not int or per_page not in PER_PAGE:
        raise PiGraphError(f"A page cannot have {per_page!r} panels. Choose {', '.join(map(str, PER_PAGE))}.")


def cells_of(area: Box, count: int, aspect: float) -> list[Cell]:
    """In reading order: the grid, with the words under or beside each picture, that has the largest pictures."""
    grids = [(columns, count // columns) for columns in range(1, count + 1) if not count % columns]
    layouts = [_cells(area, *grid, aspect, beside) for grid in grids for beside in (False, True)]
    return max(layouts, key=lambda cells: (cells[0].caption.width >= LEAST_MEASURE, cells[0].picture.width))


def _cells(area: Box, columns: int, rows: int, aspect: float, beside: bool) -> list[Cell]:
    width, height = (area.width + GUTTER) / columns - GUTTER, (area.height + GUTTER) / rows - GUTTER
    if beside:
        wide = min(width - max(LEAST_MEASURE, SIDE_SHARE * width) - 2 * GAP - 0.01, height * aspect)
    else:
        wide = min(width, (height - max(LEAST_CAPTION, CAPTION_SHARE * height)) * aspect)
    cells = []
    for number in range(columns * rows):
        row, column = divmod(number, columns)
        whole = Box(area.left + column * (width + GUTTER), area.top + row * (height + GUTTER), width, height)
        side = whole._replace(left=whole.left + wide + 2 * GAP, width=width - wide - 2 * GAP)
        picture = whole._replace(width=wide, height=wide / aspect)
        caption = side if beside else whole.under(picture.height + GAP)
        cells.append(Cell(whole, picture, caption._replace(height=caption.height + SPARE)))
    return cells
