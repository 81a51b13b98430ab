"""How well the action plot network foresees the next event of the authors' labels, beside n-grams."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..learning.action_plots.events import Event, History
from ..learning.action_plots.files import find_plots, read_examples
from ..learning.action_plots.model import learn_plots
from ..learning.action_plots.network import initial_weights
from ..learning.action_plots.prediction import accuracy, forecasts
from ..learning.action_plots.training import PLAIN, Settings, batches
from ..learning.arrays import Floats
from ..learning.progress import finish
from .ngrams import DISCOUNTS, ngram_forecasts
from .outside import outside_folder

Forecasts = Iterable[tuple[Floats, int | None]]
SEEDS, ORDERS = 5, (2, 3, 4, 5)
OURS = Settings()
NETWORKS = {"PiGraph": OURS, "the paper's plain network": PLAIN}
ONE = replace(OURS, members=1)
CHOICES = {
    "one member": ONE,
    "  150 updates": replace(ONE, updates=150),
    "  decay 0.003": replace(ONE, decay=0.003),
    "  decay 0.03": replace(ONE, decay=0.03),
    "  no dropout": replace(ONE, dropout=0.0, trait_dropout=0.0),
    "  no jitter": replace(ONE, jitter=0.0),
    "plain, stopped after 400 updates": replace(PLAIN, updates=400),
    "plain, stopped after 200 updates": replace(PLAIN, updates=200),
}


def labelled(split: str) -> list[History]:
    return read_examples(find_plots(outside_folder("PIGRAPH_TEST_DATA") / "action_labels" / split))[1]


def events_in(videos: Sequence[History]) -> list[Event]:
    return sorted({event for video in videos for event, _ in video})


def network(train: list[History], test: list[History], events: list[Event], settings: Settings, seed: int) -> Forecasts:
    return forecasts(finish(learn_plots((), train, settings, seed, events)), test)


def left_out(videos: list[History], method: Callable[..., Forecasts]) -> tuple[float, str]:
    """Each video from the others. Every method is told which events there are, so that no loss is infinite."""
    folds = (method(videos[:n] + videos[n + 1 :], [videos[n]], events_in(videos)) for n in range(len(videos)))
    found = [each for fold in folds for each in fold]
    loss, scores = -float(np.mean([np.log(chances[true]) for chances, true in found])), accuracy(found)
    return loss, f"log loss {loss:.3f}, top-1 {scores['top1']:.1%}, top-5 {scores['top5']:.1%} of {len(found)}"


def cross_validate(videos: list[History], networks: dict[str, Settings]) -> None:
    for order in ORDERS:
        tried = {d: left_out(videos, partial(ngram_forecasts, order=order, discount=d)) for d in (None, *DISCOUNTS)}
        best = min(tried, key=lambda discount: tried[discount])
        print(f"{order}-gram, {f'Kneser-Ney {best}' if best else 'Witten-Bell'}: {tried[best][1]}")
    for name, settings in networks.items():
        print(f"{name}: {left_out(videos, partial(network, settings=settings, seed=0))[1]}", flush=True)


def held_out(train: list[History], test: list[History]) -> None:
    for order in ORDERS:
        print(f"{order}-gram, Kneser-Ney 0.75:", accuracy(ngram_forecasts(train, test, events_in(train), order, 0.75)))
    for name, settings in NETWORKS.items():
        runs = [accuracy(network(train, test, [], settings, seed)) for seed in range(SEEDS)]
        for key in ("top1", "top5"):
            shares = [run[key] for run in runs]
            print(f"{name}, {key} of {runs[0]['count']}: mean {np.mean(shares):.1%}, by seed {shares}", flush=True)


def training_seconds(train: list[History], settings: Settings) -> tuple[float, float]:
    """Of CPU: ours, and PyTorch's from the same kind of weights and batches."""
    from .torch_twin import train_twins

    start = time.process_time()
    coding = finish(learn_plots((), train, settings)).coding
    ours, rng = time.process_time() - start, np.random.default_rng(0)
    weights = initial_weights(coding.widths, coding.parts.shape[1], settings.members, rng)
    train_twins(weights, coding.parts, batches(coding, train, replace(settings, updates=2), rng), settings)  # warm
    start = time.process_time()
    train_twins(weights, coding.parts, batches(coding, train, settings, rng), settings)
    return ours, time.process_time() - start


def timed(train: list[History]) -> None:
    for name, settings in NETWORKS.items():
        ours, theirs = training_seconds(train, settings)
        print(f"{name}: numpy {ours:.1f} s of CPU, PyTorch {theirs:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--choose", action="store_true", help="compare settings, on the training videos alone")
    what.add_argument("--test", action="store_true", help="train with 5 seeds, and score the test videos")
    what.add_argument("--time", action="store_true", help="time the training, beside PyTorch")
    arguments, train = parser.parse_args(), labelled("train")
    if arguments.test:
        held_out(train, labelled("test"))
    elif arguments.time:
        timed(train)
    else:
        cross_validate(train, CHOICES if arguments.choose else NETWORKS)


if __name__ == "__main__":
    main()
