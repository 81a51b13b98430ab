"""Figures of docs/screenplays.md: `python -m pigraph.benchmarks.screenplays [FOLDER ...]`.

A folder holds scripts, each beside its `NAME.beats.tsv`. With none it reads scripts/ in PIGRAPH_TEST_DATA.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from ..learning.gestures.library import starter_gestures
from ..learning.io.text import read_text
from ..learning.language.signs import Signs
from ..learning.screenplay.reading import MOST_BYTES, read_script, script_of
from ..learning.screenplay.table import beat_rows
from ..learning.story.phrasing import signs_of
from .outside import outside_folder

Row = tuple[str, ...]
PAGES = (1, 20, 200)


def scripts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".fountain", ".txt"))


def written_rows(script: Path) -> list[Row]:
    return [tuple(line.split("\t")) for line in read_text(script.with_suffix(".beats.tsv")).splitlines()[1:]]


def read_rows(script: Path, signs: Signs) -> list[Row]:
    return [row for scene in read_script(script, signs=signs).scenes for _, row in beat_rows(scene)]


def differences(written: Sequence[Row], read: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The rows of each that are outside their longest common subsequence: the missed, and the invented."""
    longest = [[0] * (len(read) + 1) for _ in range(len(written) + 1)]
    for i in reversed(range(len(written))):
        for j in reversed(range(len(read))):
            same = written[i] == read[j]
            longest[i][j] = longest[i + 1][j + 1] + 1 if same else max(longest[i + 1][j], longest[i][j + 1])
    missed, invented, i, j = [], [], 0, 0
    while i < len(written) and j < len(read):
        if written[i] == read[j]:
            i, j = i + 1, j + 1
        elif longest[i + 1][j] >= longest[i][j + 1]:
            missed.append(written[i])
            i += 1
        else:
            invented.append(read[j])
            j += 1
    return [*missed, *written[i:]], [*invented, *read[j:]]


def main(folders: Sequence[Path]) -> None:
    signs = signs_of(starter_gestures())
    for folder in folders:
        total = found = extra = 0
        for script in scripts_in(folder):
            written = written_rows(script)
            missed, invented = differences(written, read_rows(script, signs))
            total, found, extra = total + len(written), found + len(written) - len(missed), extra + len(invented)
            for kind, rows in (("missed", missed), ("invented", invented)):
                for row in rows:
                    print(f"  {script.name}: {kind} {' '.join(row)}")
        print(f"{folder.name}: {found} of {total} beats in order, {extra} invented")
    page = read_text(scripts_in(folders[0])[0]) + "\n"
    for count in (*PAGES, MOST_BYTES // len(page.encode())):
        start = time.process_time()
        script_of(page * count, signs=signs)
        spent = time.process_time() - start
        print(f"{count} pages, {count * len(page.split())} words, {count * len(page) // 1000} KB: {spent:.2f} s of CPU")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [outside_folder("PIGRAPH_TEST_DATA") / "scripts"])
