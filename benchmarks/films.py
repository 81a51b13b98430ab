"""Video on synthetic films of tabletop animations, where the truth is known. Every stage runs on real detections.

A model is learned from the labels of some films. Others, with other seeds and cameras, are watched without and with it.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

import pigraph
from pigraph.learning.action_plots.actions import NOUNS, is_hand_move
from pigraph.learning.action_plots.files import read_plot
from pigraph.learning.action_plots.labels import read_events
from pigraph.learning.action_plots.plot import Plot
from pigraph.learning.action_plots.rules import Items, named, played
from pigraph.learning.video.ground import Ground, homography
from pigraph.learning.video.scores import edit_score, events_at, frame_accuracy

from .filming import FPS, MARKS, film

EXAMPLES, STATEFUL = 5, ("cup", "book")  # frames of each state
UNTAUGHT = ("idle", "move", "pour")  # what must be found with no labels


def items_at(plot: Plot, seconds: float) -> Items:
    return played(plot.items, plot.steps[: np.cumsum([s.duration or 0 for s in plot.steps]).searchsorted(seconds)])


def pauses(plot: Plot) -> Iterator[float]:
    """Seconds in the middle of each move of the hand, when everything stands."""
    ends = np.cumsum([step.duration or 0 for step in plot.steps])
    return (end - (step.duration or 0) / 2 for step, end in zip(plot.steps, ends, strict=True) if is_hand_move(step))


def write_examples(films: list[Path], folder: Path) -> None:
    """Whole frames, as a user would take them: one of each state from each film that has one such thing."""
    for path in films:
        plot = read_plot(path.with_suffix(".plot"))
        for item, seconds in ((item, at) for at in pauses(plot) for item in items_at(plot, at)):
            if item.noun in STATEFUL and [each.noun for each in plot.items].count(item.noun) == 1:
                (own := folder / item.noun / NOUNS[item.noun].states[item.state]).mkdir(parents=True, exist_ok=True)
                if not (still := own / f"{path.stem}.png").exists() and len(list(own.iterdir())) < EXAMPLES:
                    command = ["ffmpeg", "-v", "error", "-ss", str(seconds), "-i", str(path), "-frames:v", "1", still]
                    subprocess.run(list(map(str, command)), check=True)


def measure(path: Path, out: Path, model: Path | None, figures: dict[str, list[float]]) -> None:
    marks, truth = json.loads(path.with_suffix(".marks").read_text()), read_plot(path.with_suffix(".plot"))
    with tempfile.TemporaryDirectory() as scratch:  # away from its labels
        Path(scratch, path.name).symlink_to(path)
        (plot,) = pigraph.video(Path(scratch, path.name), out, model, marks["clicked"], np.ptp(MARKS, axis=0)).plots
    tracks = json.loads((out / "tracks.json").read_text())
    files = out / "labels.csv", path.with_suffix(".csv")
    found, true = ([event.label for event in events_at(read_events(each), tracks["frames"], FPS)] for each in files)
    figures["frame accuracy"].append(frame_accuracy(found, true))
    figures["edit score"].append(edit_score(found, true))
    figures["frames of idle, move and pour"] += [
        100 * (one == other) for one, other in zip(found, true, strict=True) if other.startswith(UNTAUGHT)
    ]
    misses = Counter(f"{other} as {one}" for one, other in zip(found, true, strict=True) if one != other)
    print(
        f"  {path.stem}: {figures['frame accuracy'][-1]:.1f}, {figures['edit score'][-1]:.1f};", misses.most_common(3)
    )
    _measure_things(plot, truth, tracks, Ground(homography(MARKS, np.array(marks["true"]))), figures)


def _measure_things(plot: Plot, truth: Plot, tracks: Any, true: Ground, figures: dict[str, list[float]]) -> None:  # noqa: ANN401
    """Positions are compared on the table itself, whichever place on it the plot takes for the person's."""
    own = Ground(np.array(tracks["table_to_pixels"]))

    def miss(found: Items, name: str, items: Items, true_name: str) -> float:
        place, due = named(found, name).position, named(items, true_name).position
        return (
            100 * float(np.linalg.norm(true.on_table(own.in_picture(np.array(place))) - np.array(due)))
            if place
            else 100
        )

    costs = [
        [miss(plot.items, a.name, truth.items, b.name) + 1e3 * (a.noun != b.noun) for a in plot.items]
        for b in truth.items
    ]
    pairs = [(truth.items[r].name, c) for r, c in zip(*linear_sum_assignment(costs), strict=True) if costs[r][c] < 1e3]
    figures["things found"] += [100] * len(pairs) + [0] * (len(truth.items) - len(pairs))
    figures["false things a film"].append(len(plot.items) - len(pairs))
    for true_name, at in pairs:
        places, states = set(), tracks["things"][at].get("states")
        for seconds in pauses(truth):
            item = named(items := items_at(truth, seconds), true_name)
            if item.position not in places:
                places.add(item.position)
                figures["position error, cm"].append(
                    miss(items_at(plot, seconds), plot.items[at].name, items, true_name)
                )
            near = [state for state in (states or ())[max(round(seconds * FPS) - 3, 0) :][:6] if state >= 0]
            figures["states"] += [100 * (state == item.state) for state in near[:1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the films and their detections are kept")
    parser.add_argument("--taught", type=int, default=8, help="films to learn from, with seeds from zero")
    parser.add_argument("--seed", type=int, default=200, help="of the first film that is scored")
    parser.add_argument("--films", type=int, default=4)
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    write_examples([film(seed, folder / "taught") for seed in range(arguments.taught)], folder / "states")
    pigraph.video(folder / "taught", folder / "out", states=folder / "states")
    films = [film(seed, folder / "scored") for seed in range(arguments.seed, arguments.seed + arguments.films)]
    for title, model in (("With no labels", None), ("With the learned model", folder / "out" / "model.pigraph")):
        print(title, flush=True)
        figures: dict[str, list[float]] = defaultdict(list)
        for path in films:
            measure(path, folder / "out" / path.stem, model, figures)
        for name, values in ((name, values) for name, values in figures.items() if values):
            spread = f", median {np.median(values):.1f}, at most {max(values):.1f}" * name.startswith("position")
            print(f"  {name}: mean {np.mean(values):.1f}{spread}, of {len(values)}", flush=True)


if __name__ == "__main__":
    main()
