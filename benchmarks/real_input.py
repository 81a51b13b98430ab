"""How often a model learned from the i3DB recordings alone seats a person, by the judge.

Then the same with `sit` renamed in the label files, and with the scans' labels taken away. A run in which the starter
helps counts as a failure.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

import pigraph

from ..learning.body.builtin import BODIES
from .judged import Tally, empty_scene, faults
from .outside import outside_folder

MADE_UP = "florp"


def recordings(folder: Path, verb: str, labelled: bool) -> Path:
    """A copy of i3DB that calls sitting by this verb."""
    ignored = None if labelled else shutil.ignore_patterns("*.segs.json")
    shutil.copytree(outside_folder("PIGRAPH_TEST_DATA") / "i3db", folder, ignore=ignored, copy_function=shutil.copyfile)
    for labels in folder.rglob("*.interactions.txt"):
        labels.write_text(labels.read_text().replace("sit:", f"{verb}:"))
    return folder


def staged(model: Path, verb: str, noun: str, seed: int, body: str | None) -> list[str]:
    empty_scene()
    try:
        report = pigraph.snapshot(f"{verb}-{noun}", seed=seed, model=model, body=body).report
    except pigraph.PiGraphError as error:
        return [str(error)]
    return [line for line in report if "starter" in line] or faults(f"sit-{noun}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds, tally = range(parser.parse_args().seeds), Tally()
    with tempfile.TemporaryDirectory() as scratch:
        for name, verb, labelled in (
            ("as given", "sit", True),
            ("renamed", MADE_UP, True),
            ("no labels", "sit", False),
        ):
            model = Path(scratch, f"{name}.pigraph")
            pigraph.learn(recordings(Path(scratch, name), verb, labelled), out=model)
            for noun in ("couch", "chair"):
                for seed in seeds:
                    tally.add(f"{verb}-{noun}, {name}", f"seed {seed}", staged(model, verb, noun, seed, None))
                for seed, body in ((seed, body) for seed in seeds for body in BODIES if name == "as given"):
                    found = staged(model, verb, noun, 100 + seed, body)
                    tally.add(f"{verb}-{noun}, all six bodies", f"seed {100 + seed}, {body}", found)
    tally.show()


if __name__ == "__main__":
    main()
