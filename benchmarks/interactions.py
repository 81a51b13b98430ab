"""How often the paper's 30 test interactions pass the judge in an empty scene, and how long each snapshot takes."""

from __future__ import annotations

import csv
import re

import numpy as np

from .judged import Tally
from .outside import outside_folder
from .shots import Shot, Shots, options

APART = ("sit_stool-sit_chair", "look_tv-look_whiteboard")  # no one can do both, so a refusal may be right
MANY = 3  # objects


def interactions() -> dict[str, str]:
    """The spec of each distinct row, by its id. Where the paper writes `sit_chair-read_book`, `_` joins a pair."""
    with (outside_folder("PIGRAPH_TEST_DATA") / "pigraphs" / "test-isets.csv").open(encoding="utf-8") as file:
        return {row["id"]: row["id"].replace("-", "+").replace("_", "-") for row in csv.DictReader(file)}


def _matches(pattern: str, *texts: str) -> bool:
    return any(re.search(pattern, text) for text in texts)


def timing(name: str, shots: list[Shot]) -> str:
    seconds = [shot.seconds for shot in shots if shot.seconds is not None]
    figures = f"median {np.median(seconds):.2f} s   longest {max(seconds):.2f} s" if seconds else ""
    return f"{name:40} {len(seconds):4} staged   {figures}"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="how many for each interaction")
    arguments, tally = parser.parse_args(), Tally()
    rows = {name: spec for name, spec in interactions().items() if _matches(arguments.only, name, spec)}
    if not rows or arguments.seeds < 1:
        parser.error("nothing to run: no interaction matches --only, or there are no seeds")
    shots, seeds = Shots(arguments.model, arguments.sheet), range(arguments.seed, arguments.seed + arguments.seeds)
    for seed in (0, 1):
        shots.stage("sit-chair", 1000 + seed)  # loads the model and both default bodies
    counted: dict[str, list[Shot]] = {}
    for spec in (spec for name, spec in rows.items() if name not in APART):
        for seed in seeds:
            counted.setdefault(spec, []).append(shot := shots.judge(spec, spec, seed))
            tally.add(spec, f"seed {seed}", shot.faults)
    if counted:
        tally.show()
        every = [shot for some in counted.values() for shot in some]
        print("", *(timing(spec, some) for spec, some in counted.items()), timing("all", every), sep="\n")
        print(timing(f"with {MANY} or more objects", [shot for shot in every if shot.objects >= MANY]), end="\n\n")
    for spec in (spec for name, spec in rows.items() if name in APART):
        for seed in seeds:
            shot = shots.judge(spec, spec, seed)
            print(f"apart  {spec}, seed {seed}: {'; '.join(shot.faults) or 'passes'}", *shot.report)
    shots.save()


if __name__ == "__main__":
    main()
