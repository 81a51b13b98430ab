"""What was done when: the `.interactions.txt` file beside a track."""

from __future__ import annotations

import re
from pathlib import Path

from ..beat import Action, plain_word
from ..errors import PiGraphError
from ..geometry.scan import noun_of
from ..recording import ActionRange
from .table import number
from .text import read_text

SUFFIX = ".interactions.txt"
_TIME = r"(\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?|\.\d+)"
_RANGE = re.compile(rf"{_TIME}\s*[-\u2010-\u2015\u2212]\s*{_TIME}\s*[,;\t]\s*([^,;\t]*)")
_ACTIONS_FIRST = re.compile(r"^([^,;\t:#]+:[^,;\t]+)[,;\t]\s*([\d.,]+\s*-\s*[\d.,]+)$")
_LIKE_RANGE = re.compile(r"[-\d.][^,;\t]*[,;\t].*:")


def ranges_path(track_path: str | Path) -> Path | None:
    """The file of a track's action ranges, in any letter case, if there is one."""
    track = Path(track_path)
    exact = track.parent / (track.stem + SUFFIX)
    try:
        if exact.is_file():
            return exact
        return next((path for path in sorted(track.parent.iterdir()) if path.name.lower() == exact.name.lower()), None)
    except OSError:
        return None


def parse_actions(text: str) -> tuple[Action, ...]:
    """The set of actions in `sit:couch|read:book`, in the order written."""
    actions = []
    for pair in filter(str.strip, text.split("|")):
        words = [plain_word(word) for word in pair.split(":")]
        if len(words) != 2 or not all(words):
            raise PiGraphError(f"{pair.strip()[:60]!r} is not a verb:noun pair, such as sit:couch.")
        actions.append(Action(words[0], noun_of(words[1])))
    return tuple(dict.fromkeys(actions))


def read_ranges(path: str | Path) -> tuple[ActionRange, ...]:
    """The lines such as `3.5-12,sit:couch|read:book`. Titles, notes and ranges without an action are skipped."""
    ranges = []
    for count, line in enumerate(read_text(path).split("\n"), 1):
        try:
            found = _range(line.replace('"', "").strip())
        except PiGraphError as error:
            raise PiGraphError(f"{path}: line {count}: {error}") from error
        if found and found.actions:
            ranges.append(found)
    return tuple(ranges)


def _range(line: str) -> ActionRange | None:
    found = _RANGE.match(_ACTIONS_FIRST.sub(r"\2,\1", line))
    if found is None:
        if _LIKE_RANGE.match(line):
            raise PiGraphError(f"{line[:60]!r} should read like 3.5-12,sit:couch, in seconds.")
        return None
    if found[3].isdigit() and found.end() == len(line):  # a bare range whose end has a decimal comma
        return None
    start, end = number(found[1]), number(found[2])
    if not start <= end < float("inf"):
        raise PiGraphError(f"the range from {found[1]} to {found[2]} does not run forwards.")
    return ActionRange(start, end, parse_actions(found[3]))
