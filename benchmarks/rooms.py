"""People in real room scans that have no labels: as meshes, as noisy point clouds, and with models fitted over them.

Each seed but 0 turns and moves the room, so that nothing is cached. A cloud is judged against the mesh that it was
drawn from. The judge lets any geometry stand for a noun, so the place is checked here.
"""

from __future__ import annotations

import json
import re
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

import pigraph
from pigraph.learning.arrays import Floats
from pigraph.learning.geometry.transforms import to_local
from pigraph.learning.io.scans import read_scan

from .judged import Tally, empty_scene, quiet
from .outside import outside_folder
from .scanned import hips_of, judge_scan, open_scan
from .shots import Shot, Shots, options

FORMS = ("mesh", "cloud", "fitted")
COUCH = [((2.51, 0.22), (1.03, 1.98))]  # the middle and the size of each place, in the file's frame
GATES = [((-1.95, -4.85), (1.5, 0.9))]
CHAIRS = [((0.07, -0.2), (0.7, 0.7)), ((-0.7, -1.0), (0.7, 0.7))]
Places = list[tuple[tuple[float, float], tuple[float, float]]]


class Case(NamedTuple):
    room: str
    spec: str
    places: Places | None = None  # where everyone's hips must be
    told: str = ""  # a pattern that the report must match


SEATS = [
    Case("living_room", "sit-couch", COUCH),
    Case("gates381", "sit-couch", GATES),
    Case("office_small", "sit-chair", CHAIRS),
    Case("meeting_room", "sit-chair", told="No chair .* added|fitted over"),
]
MORE = [
    Case("living_room", "sit-couch+read-book | sit-couch+drink-cup", COUCH),
    Case("living_room", "sit-couch+look-tv", COUCH),
    Case("living_room", "lie-couch", COUCH),
    Case("living_room", "sit-chair"),
    Case("living_room", "lean-wall | stand-floor+call-phone"),
    Case("gates381", "sit-couch+use-laptop", GATES),
    Case("gates381", "stand-floor"),
    Case("office_small", "sit-chair+read-book | sit-chair", CHAIRS),
    Case("office_small", "sit-chair+type-keyboard"),
    Case("meeting_room", "sit-chair+type-laptop"),
    Case("meeting_room", "stand-floor+write-whiteboard | sit-chair"),
]


def misplaced(case: Case, move: Floats, shot: Shot) -> list[str]:
    hips = to_local(move, np.array([hips_of(beat.person) for beat in pigraph.beats()]))
    found = ["not on the seat" for hip in hips if case.places and not _is_in(hip, case.places)]
    boxes = json.loads(path.read_text("utf-8")) if (path := _file(case.room, ".boxes.json")).exists() else []
    for box in (box for box in boxes if box["label"] == "TABLE"):
        local, half = (hips - box["centre"]) @ np.transpose(box["axes"]), np.divide(box["size"], 2)
        over = (np.abs(local[:, :2]) < half[:2]).all(axis=1) & (local[:, 2] > half[2])
        found += ["on a table"] * bool(over.any() and "sit" in case.spec)
    found += ["outside the room"] * any("outside" in line for line in shot.report)
    return found + ["the report does not say so"] * (not re.search(case.told, " ".join(shot.report)))


def _is_in(point: Floats, places: Places) -> bool:
    return any((np.abs(point[:2] - middle) < np.divide(size, 2)).all() for middle, size in places)


def _file(room: str, suffix: str) -> Path:
    return outside_folder("PIGRAPH_TEST_DATA") / "rooms" / f"{room}{suffix}"


def run(shots: Shots, case: Case, form: str, seed: int) -> tuple[Shot, Shot]:
    """The first snapshot in the room, which is judged, and a later one in its place."""
    scan, mesh, move = open_scan(read_scan(_file(case.room, ".ply")).mesh, form == "cloud", seed)
    first = shots.add(case.spec, seed, fitted=form == "fitted")
    later = first
    if first.seconds is not None:
        wrong = misplaced(case, move, first)
        with tempfile.TemporaryDirectory() as scratch:
            bpy.ops.wm.save_as_mainfile(filepath=f"{scratch}/first.blend", copy=True)
            for beat in pigraph.beats():
                pigraph.remove(beat.person)
            later = shots.add(case.spec, seed + 1, fitted=form == "fitted")
            bpy.ops.wm.open_mainfile(filepath=f"{scratch}/first.blend")
        first = replace(first, faults=wrong + judge_scan(case.spec, scan, mesh))
    shots.show(f"{case.room}, {form}: {case.spec} (seed {seed})", first)
    return first, later


def on_the_plant(shots: Shots, noun: str, seed: int) -> list[str]:
    empty_scene()
    pigraph.import_scan(outside_folder("PIGRAPH_TEST_DATA") / "point_clouds" / "redwood_plant.ply")
    shot = shots.add(f"sit-{noun}", seed)
    return shot.faults or ["no seat was added"] * (f"added {noun}" not in " ".join(shot.report).lower())


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    parser.add_argument("--more", action="store_true", help="other actions, and several people")
    arguments, tally, times = parser.parse_args(), Tally(), defaultdict[str, list[float]](list)
    shots, seeds = Shots(arguments.model, arguments.sheet), range(arguments.seed, arguments.seed + arguments.seeds)
    for case in (c for c in (MORE if arguments.more else SEATS) if re.search(arguments.only, f"{c.room} {c.spec}")):
        for form, seed in ((form, seed) for form in arguments.forms for seed in seeds):
            with quiet():
                first, later = run(shots, case, form, seed)
            tally.add(form if arguments.more else f"{case.room}, {form}", f"{case[:2]} {seed}", first.faults)
            for name, shot in (("first", first), ("later", later)):
                times[f"{name} snapshot, {form}"] += [shot.seconds] if shot.seconds else []
    for noun in ("chair", "stool", "couch") if re.search(arguments.only, "plant") and not arguments.more else ():
        tally.add("beside the plant, not on it", noun, on_the_plant(shots, noun, arguments.seed))
    tally.show()
    for name, each in sorted(times.items()):
        print(f"{name:40} median {np.median(each):.2f} s   longest {np.max(each):.2f} s")
    shots.save()


if __name__ == "__main__":
    main()
