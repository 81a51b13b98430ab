"""People in synthetic rooms, which are furnished at random with real models and then made into one unlabelled scan.

The room has a couch or a bed against a wall, a coffee table before it, a table with chairs, and things in its corners.
"""

from __future__ import annotations

import csv
from functools import cache

import numpy as np
import trimesh

import pigraph
from pigraph.learning.geometry.mesh import Mesh, joined
from pigraph.learning.geometry.room import Part, Placed
from pigraph.learning.geometry.transforms import to_local, to_world, upright
from pigraph.learning.io.scans import read_scan

from .judged import Tally, quiet
from .outside import outside_folder
from .scanned import hips_of, judge_scan, open_scan
from .shots import Shots, options

HALF, HIGH = np.array([2.8, 2.9]), 2.6  # m
CHAIRS = ("chair", "armchair")
PULLED_OUT = (0.0, 0.35)  # m between a chair and its table
KNOWN = ("couch", "bed", "table", "coffeetable", "stool", "bench", *CHAIRS)


@cache
def _models() -> list[Part]:
    folder = outside_folder("PIGRAPH_TEST_DATA") / "furniture"
    with (folder / "index.csv").open(encoding="utf-8") as file:
        return [
            Part(row["file"], read_scan(folder / row["file"]).mesh, row["category"]) for row in csv.DictReader(file)
        ]


def furnish(large: str, rng: np.random.Generator) -> list[Placed]:
    def one(*nouns: str) -> Part:
        fitting = [part for part in _models() if (part.category in nouns if nouns else part.category not in KNOWN)]
        return fitting[rng.integers(len(fitting))]

    def put(part: Part, x: float, y: float, heading: float = 0.0) -> Placed:
        return Placed(part, upright(np.array([x, y, 0]), heading))

    seat, low, table, chair = one(large), one("coffeetable"), one("table"), one("chair")
    back = HALF[1] - seat.mesh.bounds[1, 1] - rng.uniform(0.01, 0.1)
    things = [put(seat, -0.6, back), put(table, 0.8, -1.4)]
    things += [put(low, -0.6, back + seat.mesh.bounds[0, 1] - 0.45 - low.mesh.bounds[1, 1])] * (large == "couch")
    for side in (1, -1):
        out = table.mesh.bounds[1, 1] - chair.mesh.bounds[0, 1] + rng.uniform(*PULLED_OUT)
        things.append(put(chair, 0.8, -1.4 + side * out, (side < 0) * np.pi + rng.uniform(-0.3, 0.3)))
    for y, other in ((-2.0, one()), (-0.6, one())):
        things.append(put(other, -HALF[0] + other.mesh.bounds[1, 1] + 0.02, y, np.pi / 2))
    return things


def as_a_scan(things: list[Placed]) -> Mesh:
    shell = trimesh.creation.box(bounds=[(*-HALF, 0), (*HALF, HIGH)]).subdivide_to_size(0.3)
    meshes = [Mesh(to_world(thing.transform, thing.part.mesh.vertices), thing.part.mesh.faces) for thing in things]
    return joined([Mesh(np.array(shell.vertices), np.array(shell.faces)), *meshes])


def run(shots: Shots, spec: str, cloud: bool, seed: int) -> list[str]:
    noun = spec.partition("-")[2]
    things = furnish("bed" if noun == "bed" else "couch", np.random.default_rng(seed))
    scan, mesh, move = open_scan(as_a_scan(things), cloud, seed)
    shot, seats = shots.add(spec, seed), [thing for thing in things if thing.part.category == noun]
    if shot.seconds is not None:
        hips = to_local(move, hips_of(pigraph.beats()[0].person))
        places = [(to_local(seat.transform, hips), *seat.part.mesh.bounds) for seat in seats]
        on_it = any(((low < point) & (point < high))[:2].all() for point, low, high in places)
        elsewhere = f"{'another was added' if shot.objects else 'on something else'}, not on {seats[0].part.name}"
        shot.faults.extend([elsewhere] * (not on_it) + judge_scan(spec, scan, mesh))
    shots.show(f"{spec} (seed {seed})", shot)
    return shot.faults


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    arguments, tally = parser.parse_args(), Tally()
    shots = Shots(arguments.model, arguments.sheet)
    for spec in (spec for spec in ("sit-couch", "sit-chair", "lie-bed") if arguments.only in spec):
        for seed in range(arguments.seed, arguments.seed + arguments.seeds):
            with quiet():
                found = run(shots, spec, cloud := seed % 2 == 1, seed)
            tally.add(f"{spec}, {'cloud' if cloud else 'mesh'}", f"seed {seed}", found)
    tally.show()
    shots.save()


if __name__ == "__main__":
    main()
