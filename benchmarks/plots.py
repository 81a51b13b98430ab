"""Generates plots on random synthetic tables, has an independent checker read them, and times the generation."""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..learning.action_plots.actions import facts_of, things_of
from ..learning.action_plots.casting import noun_in
from ..learning.action_plots.documents import plot_to_json
from ..learning.action_plots.events import history_of
from ..learning.action_plots.generation import generate
from ..learning.action_plots.model import PlotModel
from ..learning.action_plots.placing import draw, lay_out
from ..learning.action_plots.plot import Item, Plot
from ..learning.action_plots.rules import Items, phrases_of
from ..learning.action_plots.sampling import deed_of
from ..learning.action_plots.table import CELLS, Opened, Table
from ..learning.errors import PiGraphError
from ..learning.model import load_model
from ..learning.starter import plots_of
from .plot_checker import Box, faults

SIDE = 1.4  # m
TOP: Box = [[-0.7, 0.0], [0.7, 0.77]]
CLUTTER: list[Box] = [[[0.28, 0.42], [0.49, 0.56]], [[-0.56, 0.07], [-0.42, 0.28]]]
BOXES = {  # m; a microwave's has the room for its door
    "bottle": [[-0.035, -0.035, 0], [0.035, 0.035, 0.25]],
    "cup": [[-0.04, -0.04, 0], [0.06, 0.04, 0.1]],
    "bowl": [[-0.1, -0.1, 0], [0.1, 0.1, 0.07]],
    "orange": [[-0.035, -0.035, 0], [0.035, 0.035, 0.07]],
    "banana": [[-0.09, -0.03, 0], [0.09, 0.03, 0.04]],
    "book": [[-0.075, -0.105, 0], [0.075, 0.105, 0.03]],
    "laptop": [[-0.155, -0.11, 0], [0.155, 0.11, 0.02]],
    "phone": [[-0.035, -0.075, 0], [0.035, 0.075, 0.01]],
    "microwave": [[-0.22, -0.4, 0], [0.22, 0.16, 0.26]],
}
OPENED = {"book": [[-0.22, -0.105, 0], [0.075, 0.105, 0.03]], "laptop": [[-0.155, -0.11, 0], [0.155, 0.17, 0.22]]}
SCENES = (
    "bottle cup bowl laptop book phone orange banana",
    "bottle bottle2 cup cup2 cup3 cup4 cup5",
    "bottle cup cup2 book phone",
    "bowl bowl2 orange orange2 orange3 orange4 banana banana2",
    "microwave lightswitch cup bottle phone",
    "book laptop cup",
    "book",
)


def scene(names: str, clutter: Sequence[Box] = ()) -> tuple[Items, Table]:
    """Things named after their nouns, with no places yet, and a table for them."""
    items = tuple(Item(name, noun_in(name), facts_of(noun_in(name)).start) for name in names.split())
    blank = np.ones((CELLS, CELLS), bool)
    places = Table(SIDE, blank, blank, {}).places
    on, *under = (((places > box[0]) & (places < box[1])).all(-1) for box in (TOP, *clutter))
    reach = np.hypot(np.abs(places[..., 0]) - 0.17, places[..., 1] + 0.1) < 0.62
    boxes = {item.name: np.array(BOXES[item.noun]) for item in items if item.noun in BOXES}
    opened = {i.name: Opened(np.array(OPENED[i.noun]), np.zeros(blank.shape)) for i in items if i.noun in OPENED}
    return items, Table(SIDE, on & ~np.any([~blank, *under], 0), reach, boxes, opened=opened)


def checked(plot: Plot, table: Table, clutter: Sequence[Box] = ()) -> list[str]:
    boxes = {name: [box.tolist()] for name, box in table.boxes.items()}
    for name, opened in table.opened.items():
        boxes[name].append(opened.box.tolist())
    return faults(json.loads(json.dumps(plot_to_json(plot))), boxes, TOP, list(clutter))


def survey(model: PlotModel, count: int, steps: int) -> None:
    deeds, wrong, refused, undone, orders = Counter[str](), 0, 0, 0, set()
    for seed in range(count):
        clutter = CLUTTER[: seed % 3]
        items, table = scene(SCENES[seed % len(SCENES)], clutter)
        robot = "cup" if seed % 5 == 0 and "cup" in table.boxes else None
        try:
            plot = generate(model, items, table, np.random.default_rng(seed), steps, robot=robot)
        except PiGraphError as error:
            refused += 1
            print(f"seed {seed}: refused: {error}")
            continue
        for fault in checked(plot, table, clutter) + [f"{len(plot.steps)} steps"] * (len(plot.steps) != steps):
            wrong += 1
            print(f"seed {seed}: {fault}")
        undone += not things_of(plot.steps[-1])
        deeds.update(deed_of(phrase)[0] for phrase in phrases_of(plot.steps))
        orders.add(tuple((step.action, step.objects) for step in plot.steps))
    print(f"{count} plots of {steps} steps: {wrong} with an impossible step, {refused} refused, {len(orders)} distinct")
    print(f"{undone} end in a rest or a move of the hand")
    print("Phrases:", ", ".join(f"{action} {n / deeds.total():.1%}" for action, n in deeds.most_common()))


def speed(model: PlotModel) -> None:
    items, table = scene(SCENES[0])
    bare, whole = [], []
    for seed in range(30):
        rng, forecast, start = np.random.default_rng(seed), model.start(), time.process_time()
        for _ in range(100):
            number = draw(forecast.chances, rng)
            forecast = forecast.then([(model.events[number], forecast.durations[number])])
        bare.append(time.process_time() - start)
        laid, start = lay_out(model, items, table, rng), time.process_time()
        plot = generate(model, laid, table, rng, 80)
        whole.append((time.process_time() - start) * 100 / len(history_of(plot)))
    for name, times in (("drawn from the network", bare), ("bound to 8 things and placed", whole)):
        print(f"100 events {name}: median {np.median(times) * 1e3:.1f} ms of CPU, longest {max(times) * 1e3:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="by default the starter")
    parser.add_argument("--plots", type=int, default=1000)
    arguments = parser.parse_args()
    model = plots_of(arguments.model and load_model(arguments.model))
    speed(model)
    if arguments.plots:
        survey(model, arguments.plots, 30)


if __name__ == "__main__":
    main()
