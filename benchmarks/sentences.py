"""How often an English sentence, staged in an empty scene, passes the judge for the actions that it states."""

from __future__ import annotations

import csv
import re

from .judged import Tally
from .outside import outside_folder
from .shots import Shots, options


def stageable() -> list[tuple[str, str]]:
    """Each sentence with its expected spec, but for those that should be refused."""
    with (outside_folder("PIGRAPH_TEST_DATA") / "text" / "sentences.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [(row["sentence"], row["expected"]) for row in rows if not row["expected"].startswith("ERROR")]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="how many for each sentence")
    arguments, tally = parser.parse_args(), Tally()
    rows = [row for row in stageable() if any(re.search(arguments.only, column) for column in row)]
    if not rows or arguments.seeds < 1:
        parser.error("nothing to run: no sentence matches --only, or there are no seeds")
    shots = Shots(arguments.model, arguments.sheet)
    for sentence, spec in rows:
        group = "several people" if "|" in spec else "several actions" if "+" in spec else "one action"
        for seed in range(arguments.seed, arguments.seed + arguments.seeds):
            tally.add(group, f"{sentence!r} as {spec}, seed {seed}", shots.judge(sentence, spec, seed).faults)
    tally.show()
    shots.save()


if __name__ == "__main__":
    main()
