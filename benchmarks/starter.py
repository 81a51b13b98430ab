"""How often the starter's sit, lie and stand pass the judge, on every style of furniture with every body."""

from __future__ import annotations

import argparse
import re
import zlib

import numpy as np

import pigraph

from ..learning.body.builtin import BODIES
from ..learning.catalog.generate import STYLES, generate
from ..learning.geometry.room import FLOOR, Placed
from ..learning.geometry.transforms import upright
from ..learning.starter import starter_model
from ..pigraph_addon.scene import new_collection
from ..pigraph_addon.writing.writer import add_part
from .judged import Tally, empty_scene, faults


def furnish(noun: str, style: str, seed: int) -> None:
    """A new scene with one piece in it, of proportions that the starter has not seen, moved and turned at random."""
    empty_scene()
    if noun != FLOOR:
        rng = np.random.default_rng(seed)
        place = upright(np.append(rng.uniform(-2, 2, 2), 0), rng.uniform(-np.pi, np.pi))
        add_part(Placed(generate(noun, rng, style), place), new_collection("Set"))


def staged(spec: str, body: str, seed: int) -> list[str]:
    try:
        pigraph.snapshot(spec, seed=seed, body=body)
    except pigraph.PiGraphError as error:
        return [str(error)]
    return faults(spec)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other proportions and poses")
    parser.add_argument("--only", default="", help="a pattern for the specs to run")
    arguments, tally = parser.parse_args(), Tally()
    for spec in (
        spec
        for spec in starter_model().pigraphs
        if re.search(arguments.only, spec) and re.fullmatch(r"(sit|lie|stand)-\w+", spec)
    ):
        noun = spec.partition("-")[2]
        for style, body in ((style, body) for style in STYLES[noun] for body in BODIES):
            seed = zlib.crc32(f"{arguments.seed} {spec} {style} {body}".encode())
            furnish(noun, style, seed)
            tally.add(spec, f"{style}, {body}, seed {seed}", staged(spec, body, seed))
    tally.show()


if __name__ == "__main__":
    main()
