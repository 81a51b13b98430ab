"""How often snapshots with a library pass the judge, with models chosen by fit and at random; and the index's time."""

from __future__ import annotations

import argparse
import os
import re
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from .. import PiGraphError, snapshot
from ..learning import retrieval
from ..learning.catalog.generate import STYLES
from ..learning.catalog.libraries.stock import Stock
from ..learning.catalog.library import Misfit
from ..pigraph_addon.library.opening import CACHE_VARIABLE
from .judged import Tally, empty_scene, faults
from .outside import outside_folder

SPECS = (
    *("sit-chair", "sit-armchair", "sit-stool", "sit-couch+look-tv", "lie-couch", "lie-bed", "sit-bed"),
    *("sit-chair+type-laptop", "sit-armchair+read-book", "sit-couch+restfeet-coffeetable", "drink-cup", "call-phone"),
)
BODIES = ("man", "woman", "girl")


def index_times(title: str, library: Path, cache: Path) -> None:
    """Each line opens the library anew."""
    for name, categories in (("chairs", ["chair"]), ("every generated category", STYLES)):
        for run in ("first", "cached"):
            start, stock = time.process_time(), Stock(library, None, cache)
            count = sum(len(stock.measured(category).models) for category in categories)
            print(f"{title}: {run} index of {name}, {count} models: {time.process_time() - start:.2f} s of CPU")


def judge(spec: str, body: str, seed: int, library: Path) -> tuple[list[str], list[str]]:
    """The faults, and the library's models that were used."""
    empty_scene()
    try:
        staged = snapshot(spec, seed=seed, library=library, body=body)
    except PiGraphError as error:
        return [str(error)], []
    sources = [Path(thing["pigraph_source"]).stem for thing in staged.objects if thing.get("pigraph_source")]
    return faults(spec), sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1, help="how many for each action and body")
    parser.add_argument("--only", default="", metavar="REGEX", help="of cases such as 'furniture by fit sit-chair'")
    arguments, tally = parser.parse_args(), Tally()
    libraries = {"sh3f": outside_folder("PIGRAPH_SH3D"), "furniture": outside_folder("PIGRAPH_TEST_DATA") / "furniture"}
    with tempfile.TemporaryDirectory() as cache:
        os.environ[CACHE_VARIABLE] = cache
        for name, library in libraries.items():
            index_times(name, library, Path(cache, "libraries"))
            for choice in ("by fit", "at random"):
                group, furnished = f"{name} {choice}", 0
                cases = [(s, b) for s in SPECS for b in BODIES if re.search(arguments.only, f"{group} {s} {b}")]
                with patch.object(retrieval, "misfit", lambda *_: Misfit(0.0)) if "random" in choice else nullcontext():
                    for seed, (spec, body) in enumerate(cases * arguments.seeds, arguments.seed):
                        found, sources = judge(spec, body, seed, library)
                        tally.add(group, f"{spec}, {body}, seed {seed}, {' '.join(sources)}", found)
                        furnished += bool(sources)
                if cases:
                    print(f"{group}: {furnished} of {tally.tried[group]} show a model of the library", flush=True)
    if tally.tried:
        tally.show()


if __name__ == "__main__":
    main()
