"""The test interactions again, from a model learned anew with every verb of the demonstrations given another name.

The judge is told the true verbs. The new names sort in another order, so the takes are not the starter's.
"""

from __future__ import annotations

import argparse
import codecs
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from ..learning.beat import Action
from ..learning.model import save_model
from ..learning.starter.script import read_scripts
from ..tools.build_starter import learned_from
from .interactions import APART, interactions
from .judged import Tally, quiet
from .shots import Shots


def alias(verb: str) -> str:
    return f"{codecs.encode(verb[::-1], 'rot13')}o"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first of five")
    first, tally = parser.parse_args().seed, Tally()
    scripts = [replace(s, actions=tuple(Action(alias(a.verb), a.noun) for a in s.actions)) for s in read_scripts()]
    with tempfile.TemporaryDirectory() as folder:
        with quiet():
            save_model(learned_from(scripts), path := Path(folder, "renamed.pigraph"))
        shots = Shots(path, None)
        for spec in (spec for name, spec in interactions().items() if name not in APART):
            text = re.sub(r"\w+(?=-)", lambda verb: alias(verb[0]), spec)
            for seed in range(first, first + 5):
                shot = shots.judge(text, spec, seed)
                tally.add(text, f"seed {seed}", shot.faults + [line for line in shot.report if "starter" in line])
    tally.show()


if __name__ == "__main__":
    main()
