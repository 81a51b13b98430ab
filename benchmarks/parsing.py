"""Figures of docs/text.md: `python -m pigraph.benchmarks.parsing [FILE.tsv ...]`.

With no file it reads text/sentences.tsv in PIGRAPH_TEST_DATA.
"""

from __future__ import annotations

import sys
from pathlib import Path

from ..learning.errors import PiGraphError
from ..learning.language.parsing import parse
from .outside import outside_folder


def misses(path: Path) -> tuple[list[str], int]:
    """A line for each sentence that is not parsed exactly, and the number of sentences.

    A row is a sentence, a tab, and its pairs; or `ERROR word`, for a refusal that names the word.
    """
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    wrong = []
    for sentence, expected in rows:
        try:
            found = " | ".join("+".join(person.actions) for person in parse(sentence))
            right = found == expected
        except PiGraphError as error:
            found = str(error)
            named = found.partition(". The nearest")[0].casefold()
            right = expected.startswith("ERROR ") and expected.removeprefix("ERROR ").casefold() in named
        if not right:
            wrong.append(f"{sentence}\n    expected {expected}; found {found}")
    return wrong, len(rows)


def main() -> None:
    for path in [Path(name) for name in sys.argv[1:]] or [outside_folder("PIGRAPH_TEST_DATA") / "text/sentences.tsv"]:
        wrong, count = misses(path)
        print(*wrong, f"{path.name}: {count - len(wrong)} of {count} exact, {1 - len(wrong) / count:.1%}", sep="\n")


if __name__ == "__main__":
    main()
