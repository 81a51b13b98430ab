"""A storyboard on paper. No word is ever cut off: what does not fit under its picture goes on in the next cell."""

from __future__ import annotations

import itertools
import string
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fpdf import FPDF
from PIL import Image

from ....learning.progress import Progress, Steps
from .fonts import Face, Fonts
from .lines import Line, lines_of, printable
from .panels import Board, Panel
from .pdf_layout import SPARE, Box, Cell, cells_of, paper_size
from .shot_list import SIZE_NAMES

POINT = 25.4 / 72  # mm
MARGIN = 12.0  # mm
LEADING, BASELINE = 1.3, 0.98  # ems from one line to the next, and from a line's top to its baseline
TITLE, HEADING, NOTE, FOOT = 18.0, 10.5, 9.0, 7.5  # points
SMALLEST, LARGEST, POINTS_A_MM = 7.0, 12.0, 0.1  # points of a caption, and how they grow with its width
MOST_HEAD_LINES = 2  # a longer title or heading is set in the cells, where it can flow
SPEECH_INDENT, PARAGRAPH_GAP = 1.0, 0.3  # ems
BLACK, GREY = 20, 95
SKIPPED, CONTINUED = "Not acted out", "continued"


class Paragraph(NamedTuple):
    text: str
    bold: bool = False
    grey: int = BLACK
    indent: float = 0.0  # ems
    gap: float = 0.0  # ems above it


class Row(NamedTuple):
    line: Line
    style: Paragraph
    size: float  # points
    gap: float

    @property
    def height(self) -> float:
        return (LEADING + self.gap) * self.size * POINT


def writing_pdf(board: Board, pictures: Sequence[Path], path: Path, paper: str, per_page: int) -> Steps[None]:
    """`pictures` has one for each panel. Each scene begins a page."""
    yield Progress(0, "Setting the PDF")
    captions = [_caption(panel, before) for before, panel in itertools.pairwise((None, *board.panels)) if panel]
    texts = [board.title, *board.skipped, *map(_heading, board.panels), *(p.text for each in captions for p in each)]
    with tempfile.TemporaryDirectory(prefix="pigraph-") as scratch:
        pages = _Pages(board.title, paper, Fonts(printable(" ".join([*texts, string.printable]))), Path(scratch))
        scenes = itertools.groupby(enumerate(board.panels), lambda each: (each[1].scene, _heading(each[1])))
        for (_, heading), some in scenes:
            numbers = [number for number, _ in some]
            with Image.open(pictures[numbers[0]]) as first:
                cells = pages.cells(heading, per_page, first.width / first.height)
            for number in numbers:
                yield Progress(number / len(pictures), "Setting the PDF")
                pages.panel(cells, pictures[number], captions[number], board.panels[number].shot)
        if board.skipped or not board.panels:
            pages.notes(SKIPPED, board.skipped)
        path.write_bytes(pages.pdf.output())


def _heading(panel: Panel) -> str:
    return " · ".join(filter(None, (panel.number and f"Scene {panel.number}", panel.heading)))


def _caption(panel: Panel, before: Panel | None) -> list[Paragraph]:
    held = before is not None and (before.scene, before.number, before.shot) == (panel.scene, panel.number, panel.shot)
    size = SIZE_NAMES.get(panel.size, panel.size).upper()
    label = (f"Shot {panel.shot}" + " cont." * held, size, f"{panel.lens:.0f} mm", "" if held else panel.subject)
    caption = [Paragraph(" · ".join(filter(None, label)), bold=True, grey=GREY if held else BLACK)]
    caption.append(Paragraph(panel.action, gap=PARAGRAPH_GAP))
    speaker = panel.speaker.replace(".)", ".\u200e)")  # or after an Arabic name the last stop of O.S. goes first
    caption.append(Paragraph(speaker, bold=True, indent=SPEECH_INDENT, gap=PARAGRAPH_GAP))
    for line in panel.dialogue.splitlines():
        aside = line.strip().startswith("(") and line.strip().endswith(")")
        caption.append(Paragraph(line, grey=GREY if aside else BLACK, indent=SPEECH_INDENT))
    return caption


class _Pages:
    def __init__(self, title: str, paper: str, fonts: Fonts, scratch: Path) -> None:
        self.pdf = FPDF(unit="mm", format=paper_size(paper))
        self.pdf.set_auto_page_break(False)
        self.pdf.alias_nb_pages(None)  # type: ignore[arg-type]
        self.pdf.set_title(printable(title))
        self.pdf.set_creator("PiGraph")
        self.pdf.c_margin = 0
        self._title, self._fonts, self._scratch, self._added = title, fonts, scratch, set[Face]()
        self._area = Box(MARGIN, MARGIN, self.pdf.w - 2 * MARGIN, self.pdf.h - 2 * MARGIN - 1)

    def cells(self, heading: str, count: int, aspect: float) -> Iterator[Cell]:
        """Without end. A page is begun when its first cell is asked for."""
        for number in itertools.count():
            area, overlong = self._new_page(heading, first=not number)
            cells = cells_of(area, count, aspect)
            if overlong:
                further = itertools.chain(cells, self.cells("", count, aspect))
                self._flow(self._rows(overlong, cells[0].whole.width, NOTE), (cell.whole for cell in further))
                yield from further
            yield from cells

    def panel(self, cells: Iterator[Cell], picture: Path, caption: Sequence[Paragraph], shot: str) -> None:
        cell = next(cells)
        self.pdf.image(picture, *cell.picture)
        self.pdf.set_line_width(0.3)
        self.pdf.rect(*cell.picture)
        usual = min(max(round(POINTS_A_MM * cell.caption.width), SMALLEST + 0.5), LARGEST)
        for halves in range(int(2 * (usual - SMALLEST)) + 1):
            rows = self._rows(caption, cell.caption.width, usual - halves / 2)
            if sum(row.height for row in rows) <= cell.caption.height:
                break
        else:
            rows = self._rows(caption, cell.caption.width, usual)
        label = self._rows([Paragraph(f"Shot {shot}, {CONTINUED}", True, GREY)], cell.caption.width, usual)[:1]
        further = (self._set(label, each.whole._replace(width=cell.caption.width)) for each in cells)
        self._flow(rows, itertools.chain([cell.caption], further))

    def notes(self, heading: str, notes: Sequence[str]) -> None:
        rows = self._rows([Paragraph(note, gap=2 * PARAGRAPH_GAP) for note in notes], self._area.width, NOTE)
        first = self._new_page(heading, first=True)[0]
        self._flow(rows, itertools.chain([first], (self._new_page(heading, first=False)[0] for _ in rows)))

    def _new_page(self, heading: str, first: bool) -> tuple[Box, list[Paragraph]]:
        """The room that is left, and what was too long for the head of the page."""
        self.pdf.add_page()
        area, overlong, opening = self._area, [], self.pdf.page == 1
        for text, size, new in ((self._title * opening, TITLE, True), (heading, HEADING, first)):
            rows = self._rows([Paragraph(text, bold=True)], area.width, size)
            if len(rows) <= MOST_HEAD_LINES:
                area = self._set(rows, area)
            elif new:
                overlong.append(Paragraph(text, bold=True))
        if first and heading:
            self.pdf.start_section(" ".join(printable(heading).split()))
        self.pdf.set_line_width(0.2)
        self.pdf.line(area.left, area.top + 1, area.left + area.width, area.top + 1)
        foot = self._area.under(self._area.height + SPARE + 1)
        title = self._rows([Paragraph(" ".join(self._title.split()), grey=GREY)], foot.width - 15, FOOT)
        self._set(title if len(title) == 1 else [], foot._replace(width=foot.width - 15))
        (page,) = self._rows([Paragraph(str(self.pdf.page), grey=GREY)], foot.width, FOOT)
        self._set([page._replace(line=page.line._replace(backwards=True))], foot)
        return area.under(4), overlong

    def _rows(self, paragraphs: Sequence[Paragraph], width: float, size: float) -> list[Row]:
        return [
            Row(line, style, size, 0 if number else style.gap)
            for style in paragraphs
            for number, line in enumerate(
                lines_of(style.text, self._fonts, width / size / POINT - style.indent, style.bold)
            )
        ]

    def _flow(self, rows: Sequence[Row], boxes: Iterator[Box]) -> None:
        while rows:
            box = next(boxes)
            count = max(sum(depth <= box.height for depth in itertools.accumulate(row.height for row in rows)), 1)
            self._set(rows[:count], box)
            rows = rows[count:]

    def _set(self, rows: Sequence[Row], box: Box) -> Box:
        """Returns what is left of the box."""
        for row in rows:
            em = row.size * POINT
            left = box.left + row.style.indent * em
            if row.line.backwards:
                left = box.left + box.width - (row.style.indent + row.line.width) * em
            self.pdf.set_text_color(row.style.grey)
            for run in row.line.runs:
                self._use(run.face, row.size)
                self.pdf.set_text_shaping(True, direction="rtl" if run.backwards else "ltr")
                self.pdf.set_xy(left, box.top + (row.gap + BASELINE - 0.8) * em)  # a cell's baseline is at 0.8
                self.pdf.cell(run.width * em or None, em, run.text)
                left += run.width * em
            box = box.under(row.height)
        return box

    def _use(self, face: Face, size: float) -> None:
        if face not in self._added:
            self._added.add(face)
            (file := self._scratch / f"{face.name}.otf").write_bytes(face.data)
            self.pdf.add_font(face.name, fname=file)
        self.pdf.set_font(face.name, size=size)
