"""How often people sit and lie well on real furniture that is unlabelled, and turned and moved at random."""

from __future__ import annotations

import argparse
import csv
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

import pigraph
from pigraph.learning import staging
from pigraph.learning.arrays import Floats
from pigraph.learning.attempts import best_snapshot
from pigraph.learning.geometry.room import Part
from pigraph.learning.geometry.transforms import upright
from pigraph.learning.io.scans import read_scan
from pigraph.learning.pigraphs.snapshot import Snapshot
from pigraph.pigraph_addon.writing.meshes import build_mesh

from .judged import Tally, empty_scene, faults
from .outside import outside_folder
from .recognition import show_recognition
from .sitting import Sitter
from .sweet_home import sweet_home_models, sweet_home_seats

SEATS = ("chair", "stool", "armchair", "couch", "bench", "bed")
SEAT, TABLE = "Cube.014", "Cube.027"
FORMAL = {"forward", "edge", "upright"}  # a posture of any other manner is relaxed
MOVED = 3.0  # m, at most, along each axis
DRAWN_UP = (-0.12, 0.08)  # m from a chair's front to the edge of a table; negative under it
Untyped = Any
FIFTHS = np.linspace(0, 1, 6)


@dataclass(frozen=True)
class Case:
    verb: str
    piece: Part
    body: str
    seed: int
    table: Part | None = None  # stands before the seat, and is not named in the text

    def __str__(self) -> str:
        at = f" at {self.table.name}" if self.table else ""
        return f"{self.verb} {self.piece.name}{at} {self.body} {self.seed}"


@dataclass(frozen=True)
class Outcome:
    faults: list[str]
    seconds: float = np.nan
    habits: dict[str, bool | None] = field(default_factory=dict)  # None where the question does not arise
    along: float = np.nan


def data_furniture(every: bool = False) -> list[Part]:
    """The seats and tables, or every model."""
    folder = outside_folder("PIGRAPH_TEST_DATA") / "furniture"
    with (folder / "index.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if every or row["category"] in (*SEATS, "table")]
    return [Part(Path(row["file"]).stem, read_scan(folder / row["file"]).mesh, row["category"]) for row in rows]


def cases(listed: list[Part], bodies: list[str], seeds: range, tables: bool) -> Iterator[Case]:
    """Each piece and body has seeds of its own, or every chair would get the same few postures."""
    tops = [piece for piece in data_furniture() if piece.category == "table"]
    for piece in (piece for piece in listed if piece.category in (SEATS[:1] if tables else SEATS)):
        for verb in ("sit", "lie")[: 1 + (piece.category == "bed")]:
            for body, seed in ((body, seed) for body in bodies for seed in seeds):
                own = zlib.crc32(f"{piece.name} {body} {seed}".encode()) % 10_000
                yield Case(verb, piece, body, own, tops[own % len(tops)] if tables else None)


def set_up(case: Case, labelled: bool) -> list[tuple[Object, str, Floats]]:
    """In a new scene. Each object comes with its category and its place."""
    empty_scene()
    rng, noun = np.random.default_rng(case.seed), case.piece.category or ""
    place = upright(np.append(rng.uniform(-MOVED, MOVED, 2), 0), rng.uniform(-np.pi, np.pi))
    things = [(_add(SEAT, case.piece), noun, place)]
    if case.table:
        table = _add(TABLE, case.table)
        step = things[0][0].bound_box[0][1] + table.bound_box[0][1] - rng.uniform(*DRAWN_UP)
        things.append((table, case.table.category or "", place @ upright(np.array([0, step, 0]), np.pi)))
    for thing in things:
        _tag(*thing) if labelled else _bake(thing[0], thing[2])
    return things


def reveal(things: list[tuple[Object, str, Floats]]) -> None:
    """Tags what was unlabelled, for the judge."""
    for thing in things:
        _bake(thing[0], np.linalg.inv(thing[2]))
        _tag(*thing)


def run(case: Case, labelled: bool) -> Outcome:
    """Leaves the scene open, with its furniture tagged."""
    things, noun, snapshots = set_up(case, labelled), case.piece.category or "", []

    def watched(*arguments: Untyped) -> Snapshot:
        snapshots.append(best_snapshot(*arguments))
        return snapshots[-1]

    start = time.perf_counter()
    try:
        with mock.patch.object(staging, "best_snapshot", watched):  # only to learn which posture was drawn
            staged = pigraph.snapshot(f"{case.verb}-{noun}", seed=case.seed, body=case.body)
    except pigraph.PiGraphError as error:
        return Outcome([f"refused: {error}"])
    except Exception as error:  # one crash is one failure, and must not cost the rest of a long run
        return Outcome([f"CRASHED: {error!r}"])
    seconds = time.perf_counter() - start
    if any(added.get("pigraph_category") in SEATS for added in staged.objects):
        return Outcome(["another seat was added"], seconds)
    reveal([] if labelled else things)
    found = faults(f"{case.verb}-{noun}")
    if case.verb != "sit":
        return Outcome(found, seconds)
    sitter = Sitter.read(SEAT, TABLE)
    return Outcome(
        found, seconds, _habits(sitter, FORMAL.isdisjoint(snapshots[-1].posture.manner), case), sitter.along()
    )


def _add(name: str, part: Part) -> Object:
    added = bpy.data.objects.new(name, build_mesh(name, part.mesh, None))
    context: Untyped = bpy.context
    context.scene.collection.objects.link(added)
    context.view_layer.update()
    return added


def _bake(thing: Untyped, place: Floats) -> None:
    """Into its vertices, so that its axes give nothing away."""
    thing.data.transform(Matrix(place.tolist()))


def _tag(thing: Object, category: str, place: Floats) -> None:
    thing["pigraph_category"], thing.matrix_world = category, Matrix(place.tolist())


def _habits(sitter: Sitter, relaxed: bool, case: Case) -> dict[str, bool | None]:
    noun, who = case.piece.category, "children" if case.body in ("boy", "girl") else "adults"
    leans = sitter.leans_back() if noun != "bed" else None
    return {
        "square to a chair": sitter.is_square() if noun in ("chair", "armchair") else None,
        "a relaxed posture was drawn": None if leans is None else relaxed,
        "relaxed: back on the backrest": leans if relaxed else None,
        f"relaxed: back on the backrest, {who}": leans if relaxed else None,
        "armrest in reach: used": sitter.uses_armrest() if noun != "bed" else None,
        "feet off the floor, rung in reach: used": sitter.uses_rung(),
        "tabletop in reach: used": sitter.uses_table(),
    }


def show(outcomes: dict[Case, Outcome]) -> None:
    habits = defaultdict[str, list[bool]](list)
    for name, holds in (habit for outcome in outcomes.values() for habit in outcome.habits.items()):
        habits[name] += [] if holds is None else [holds]
    for name, each in sorted((name, each) for name, each in habits.items() if each):
        print(f"{name:40} {sum(each):4} of {len(each)}  {100 * np.mean(each):.1f} %")
    if along := [
        outcome.along for case, outcome in outcomes.items() if case.piece.category == "couch" and outcome.habits
    ]:
        print(f"{'sitters in each fifth of a couch':40}", *np.histogram(along, FIFTHS)[0])
    seconds = [outcome.seconds for outcome in outcomes.values()]
    print(f"{'a snapshot':40} median {np.nanmedian(seconds):.2f} s   longest {np.nanmax(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sweet-home", action="store_true", help="the seats of Debian's sweethome3d-furniture")
    parser.add_argument("--labelled", action="store_true", help="give each piece its category and front beforehand")
    parser.add_argument("--tables", action="store_true", help="only chairs, each drawn up to a table")
    parser.add_argument("--recognition", action="store_true", help="stage no one: which models are taken for seats")
    parser.add_argument("--bodies", nargs="+", default=["man", "woman", "girl"], metavar="BODY")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1, help="how many for each piece and body")
    parser.add_argument("--only", type=re.compile, default="", metavar="PATTERN", help="of the pieces' names")
    arguments, tally, outcomes = parser.parse_args(), Tally(), {}
    seeds = range(arguments.seed, arguments.seed + arguments.seeds)
    if arguments.recognition:
        models = sweet_home_models() if arguments.sweet_home else data_furniture(every=True)
        show_recognition((model for model in models if arguments.only.search(model.name)), seeds)
        return
    listed = sweet_home_seats() if arguments.sweet_home else data_furniture()
    listed = [piece for piece in listed if arguments.only.search(piece.name)]
    for case in cases(listed, arguments.bodies, seeds, arguments.tables):
        outcomes[case] = run(case, arguments.labelled)
        tally.add(f"{case.verb}-{case.piece.category}", str(case), outcomes[case].faults)
    if not outcomes:
        parser.error("nothing to run: no seat matches --only, or there are no seeds")
    tally.show()
    show(outcomes)


if __name__ == "__main__":
    main()
