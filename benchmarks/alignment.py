"""How often import finds the way up, the unit and the floor of a scan that is turned, moved and in other units.

Up is right within 3 degrees for a room and 6 for a thing, and the floor within 5 cm. The synthetic rooms come from the
generator that the network was fitted on, under other seeds; the rest it has never seen, though the rules round it
were set while looking at them. Labels are hidden.
"""

from __future__ import annotations

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ..learning.arrays import Floats
from ..learning.geometry.alignment import find_alignment
from ..learning.geometry.directions import angle_between, turn_to_z
from ..learning.geometry.floor import floor_height
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.scan import Scan
from ..learning.geometry.transforms import about_z
from ..learning.geometry.units import UNITS
from ..learning.io.assumptions import AXES
from ..learning.io.scans import read_aligned, read_scan
from ..tools import synthetic_scans as synthetic
from .outside import outside_folder

ROOM_ANGLE, THING_ANGLE = np.radians(3), np.radians(6)
FLOOR_ERROR = 0.05  # metres
SMALLEST = 0.45  # metres: smaller things are not furniture, and nothing in their shape tells their unit
FIRST_SEED = 1_000_000  # past those of the fit


class Case(NamedTuple):
    group: str
    name: str
    mesh: Mesh  # metres, Z up
    floor: float
    angle: float


def cases(rooms: int) -> Iterator[Case]:
    data = outside_folder("PIGRAPH_TEST_DATA")
    for group, pattern in (("rooms", "rooms/*.ply"), ("laser scan", "*/*.pcd"), ("i3DB", "i3db/scans/*.ply")):
        for path in sorted(data.glob(pattern)):
            mesh = read_scan(path).mesh
            yield Case(group, path.stem, mesh, floor_height(mesh) or 0.0, ROOM_ANGLE)
    for seed in range(rooms):
        yield Case(
            "synthetic rooms", str(seed), synthetic.room(np.random.default_rng(FIRST_SEED + seed)), 0, ROOM_ANGLE
        )
    for path in sorted(data.glob("furniture/*.ply")):
        if np.ptp((mesh := read_scan(path).mesh).bounds, axis=0).max() > SMALLEST:
            yield Case("furniture", path.stem, mesh, 0, THING_ANGLE)


def random_turn(rng: np.random.Generator, tilted: bool) -> Floats:
    """Takes Z to any axis, or if tilted to at least 8 degrees from it, after any heading."""
    lean = Rotation.from_euler("x", rng.uniform(8, 45) * tilted, degrees=True).as_matrix()
    headings = about_z(rng.uniform(0, 2 * np.pi, 2))
    return np.asarray(turn_to_z(list(AXES.values())[rng.integers(6)]).T @ headings[0] @ lean @ headings[1])


def trial(case: Case, mesh: Mesh, rng: np.random.Generator, tilted: bool) -> tuple[bool, bool, bool]:
    """Whether up, the unit, and those two with the floor, are right."""
    turn, metres = random_turn(rng, tilted), float(rng.choice(list(UNITS.values())))
    shift = rng.uniform(-5, 5, 3)
    found = find_alignment(Scan(case.name, Mesh((mesh.vertices + shift) @ turn.T / metres, mesh.faces)))
    up, unit = angle_between(found.up, turn[:, 2]) < case.angle, found.scale.metres == metres
    on_floor = turn @ (np.append(case.mesh.vertices[:, :2].mean(axis=0), case.floor) + shift)
    return up, unit, up and unit and bool(abs(on_floor @ found.up - found.floor) < FLOOR_ERROR)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=3, help="of each real room in each form; others have one")
    parser.add_argument("--rooms", type=int, default=20, help="synthetic ones")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    results: dict[tuple[str, str], list[tuple[bool, bool, bool]]] = defaultdict(list)
    unmoved, start = defaultdict(list), time.process_time()
    for case in cases(arguments.rooms):
        for form, mesh in (("as it is", case.mesh), ("noisy cloud", synthetic.spoiled(case.mesh, rng, 40_000))):
            unmoved[case.group, form].append(not find_alignment(Scan(case.name, mesh)).moves)
            repeats = 1 if case.group in ("furniture", "synthetic rooms") else arguments.trials
            found = [trial(case, mesh, rng, tilted) for tilted in (False, True) * repeats]
            results[case.group, form] += found
            if not (np.all(found) and unmoved[case.group, form][-1]):
                right = f"{np.sum(found, axis=0)} of {len(found)} right"
                print(
                    f"  {case.name}, {form}: {right}{'' if unmoved[case.group, form][-1] else '; moved when upright'}"
                )
    print("| Scans | Form | Left alone when upright | Trials | Up | Unit | Both, and the floor |\n|" + "---|" * 7)
    for key, found in results.items():
        shares = " | ".join(f"{share:.0%}" for share in np.mean(found, axis=0))
        print(f"| {' | '.join(key)} | {sum(unmoved[key])} of {len(unmoved[key])} | {len(found)} | {shares} |")
    count = sum(map(len, results.values())) + sum(map(len, unmoved.values()))
    print(f"{(time.process_time() - start) / count:.2f} s of processor time a scan")
    for path in sorted(outside_folder("PIGRAPH_TEST_DATA").glob("point_clouds/redwood*")):
        print(read_aligned(path)[0].notes[0])


if __name__ == "__main__":
    main()
