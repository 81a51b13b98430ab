"""How often a walk or a run to a random place and heading ends there, and passes the judge.

Starts and goals are at least 2 m apart, anywhere that the floor plan leaves a walker comfortable room.
"""

from __future__ import annotations

import argparse
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

import pigraph
from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.transforms import wrapped
from pigraph.learning.io.scans import read_scan
from pigraph.learning.locomotion.floor_plan import plan_of
from pigraph.learning.locomotion.stance import Stance, heading_along
from pigraph.learning.progress import Steps
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.pigraph_addon.results import Acted
from pigraph.pigraph_addon.walks.stories import animating

from .furnished import as_a_scan, furnish
from .judged import Tally, empty_scene, faults, quiet
from .outside import outside_folder
from .scanned import open_scan
from .steering import errand

ROOMS = ("living_room", "meeting_room", "generated")
BODIES = ("woman", "man", "girl", "old_man", "boy", "old_woman")
NEAR, SQUARE = 0.05, 10.0  # m and degrees
ONE_ROOM = 5  # goals in each generated room


class Trial(NamedTuple):
    room: str
    gait: str
    seed: int

    @property
    def body(self) -> str:
        return BODIES[self.seed % len(BODIES)]


def trials(rooms: list[str], goals: int, first: int) -> Iterator[Trial]:
    """Every fifth is a run."""
    for number in range(goals):
        room = rooms[number * len(rooms) // goals]
        yield Trial(room, "run" if number % 5 == 4 else "walk", first + number)


def open_room(trial: Trial) -> None:
    if trial.room == "open":
        empty_scene()
    elif trial.room == "generated":
        rng = np.random.default_rng(trial.seed // ONE_ROOM)
        open_scan(as_a_scan(furnish(str(rng.choice(["couch", "bed"])), rng)), False, 0)
    else:
        open_scan(read_scan(outside_folder("PIGRAPH_TEST_DATA") / "rooms" / f"{trial.room}.ply").mesh, False, 0)


def run(trial: Trial, model: Path | None, judged: bool) -> tuple[list[str], list[float]]:
    """The faults; and the miss in cm and degrees, the bend, the stretch, the stops, and two times for 10 s."""
    with quiet():
        open_room(trial)
    start, goal = errand(plan_of(read_set().room, builtin(trial.body)), np.random.default_rng(trial.seed))
    began, ends = time.process_time(), [(*each.place, each.heading) for each in (start, goal)]
    try:
        acted, moving = _timed(animating(trial.gait, trial.seed, model, body=trial.body, start=ends[0], goal=ends[1]))
    except pigraph.PiGraphError as error:
        return [f"refused: {error}"], [np.nan] * 7
    scene: Any = bpy.context.scene
    costs = np.array([moving, time.process_time() - began]) * 10 * scene.render.fps / scene.frame_end
    scene.frame_set(scene.frame_end)
    end, scores = _stance(acted.people[0]), acted.scores[0]
    miss, turn = float(np.linalg.norm(end.place - goal.place)), abs(np.degrees(wrapped(end.heading - goal.heading)))
    found = [f"ends {100 * miss:.1f} cm and {turn:.0f} degrees off"] * bool(miss > NEAR or turn > SQUARE)
    found += faults("", trial.room != "open", frames=12, fast=trial.gait == "run") if judged else []
    return found, [
        100 * miss,
        float(turn),
        np.degrees(scores["bend"]),
        100 * scores["stretch"],
        scores["stops"],
        *costs,
    ]


def _timed(steps: Steps[Acted]) -> tuple[Acted, float]:
    """With the CPU seconds from when the scene has been read to when only the keys and the camera are left."""
    times = list[float]()
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value, times[-1] - times[0]
        times.append(time.process_time())


def _stance(person: Any) -> Stance:  # noqa: ANN401 (an armature)
    """As Blender has the bones."""
    hips, left, right = (
        np.array(person.matrix_world @ person.pose.bones[n].head) for n in ("pelvis", "thigh_l", "thigh_r")
    )
    return Stance(hips[:2], float(heading_along(left - right)) - np.pi / 2)


def learned(pattern: str, scratch: Path) -> Path:
    """A model from those files of mocap/ that match, with the skeletons and the index that lie beside them."""
    mocap, folder = outside_folder("PIGRAPH_TEST_DATA") / "mocap", scratch / "clips"
    folder.mkdir()
    for path in [*mocap.glob(pattern), *mocap.glob("*/*.asf"), *mocap.glob("*.csv")]:
        (folder / path.name).write_bytes(path.read_bytes())
    return pigraph.learn(folder, scratch / "model.pigraph").path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--mocap", metavar="PATTERN", help="learn from these, such as 'accad/*'; by default the starter"
    )
    parser.add_argument("--rooms", nargs="+", default=list(ROOMS), choices=(*ROOMS, "open"))
    parser.add_argument("--goals", type=int, default=50, help="in all, shared among the rooms")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", metavar="PATTERN", help="for 'ROOM GAIT SEED'")
    parser.add_argument("--unjudged", action="store_true", help="only the ends and the times, which is much quicker")
    arguments, tally, rows = parser.parse_args(), Tally(), []
    with tempfile.TemporaryDirectory() as scratch:
        model = learned(arguments.mocap, Path(scratch)) if arguments.mocap else None
        for trial in trials(arguments.rooms, arguments.goals, arguments.seed):
            if re.search(arguments.only, " ".join(map(str, trial))):
                found, figures = run(trial, model, not arguments.unjudged)
                tally.add(f"{trial.room}, {trial.gait}", f"{trial.body} {trial.seed}", found)
                rows.append(figures)
    tally.show()
    names = (
        "cm off",
        "degrees off",
        "bend, degrees a second",
        "stretch, %",
        "stops",
        "CPU s for 10 s of motion",
        "CPU s for 10 s, scene and keys too",
    )
    for name, column in zip(names, np.transpose(rows), strict=True):
        print(f"{name:40} median {np.nanmedian(column):5.1f}   most {np.nanmax(column):5.1f}")


if __name__ == "__main__":
    main()
