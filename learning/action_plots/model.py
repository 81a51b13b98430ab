"""What is learned about action plots, and how it is asked what comes next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from ..progress import Steps
from . import network
from .coding import Coding, Memory, coding_of
from .events import Event, History, allowed_events, history_of
from .folded import Folded
from .plot import Plot
from .positions import PositionModel, learn_positions
from .training import WINDOW, Settings, train

MOST_EVENTS = 500  # kinds of event; the paper has 34


@dataclass(frozen=True, eq=False)
class PlotModel:
    events: tuple[Event, ...]  # what it can predict
    counts: tuple[int, ...]  # how often it has seen each
    weights: dict[str, Floats]
    positions: PositionModel = field(default_factory=PositionModel)
    shared: bool = True  # false for the paper's plain network

    def __post_init__(self) -> None:
        """A model file may hold anything."""
        if not 0 < len(self.events) <= MOST_EVENTS:
            raise ValueError(f"{len(self.events):,} kinds of event")
        members = len(self.weights["embed"])
        due = network.initial_weights(self.coding.widths, self.coding.parts.shape[1], 1, np.random.default_rng(0))
        shapes = {name: (members, *each.shape[1:]) for name, each in due.items()}
        if len(self.counts) != len(self.events) or shapes != {name: w.shape for name, w in self.weights.items()}:
            raise ValueError("the action plot network does not fit its events")
        if not members or sum(self.counts) <= 0 or not all(np.isfinite(w).all() for w in self.weights.values()):
            raise ValueError("the action plot network is empty, or holds what is not a number")

    @cached_property
    def coding(self) -> Coding:
        return coding_of(self.events, self.shared)

    @cached_property
    def actions(self) -> frozenset[str]:
        """Those that it has seen."""
        return frozenset(event.action for event, count in zip(self.events, self.counts, strict=True) if count)

    @cached_property
    def folded(self) -> Folded:
        return Folded(self.weights, self.coding)

    def start(self) -> Forecast:
        """Before any event, the chances are how common each is."""
        latents, memory = np.zeros((len(self.weights["embed"]), WINDOW, network.LATENT)), self.coding.blank()
        durations = self.folded.outputs(latents, np.zeros(self.coding.widths[1]), self.coding.cues(memory))[1]
        return Forecast(self, memory, latents, np.divide(self.counts, sum(self.counts)), durations)


class Forecast(NamedTuple):
    """The model after some events. It never changes, so going back to an earlier one costs nothing."""

    model: PlotModel
    memory: Memory
    latents: Floats  # (M, WINDOW, LATENT): the GRU after the last 10 events, the last 9, and so on
    chances: Floats  # (V,): of each event being the next
    durations: Floats  # (V,): of each event in s, should it be the next

    def then(self, history: History) -> Forecast:
        if not history:
            return self
        model, memory, latents, coding = self.model, self.memory, self.latents, self.model.coding
        for event, _ in history:
            latents, memory = model.folded.advanced(latents, event), coding.remembering(memory, event)
        outputs = model.folded.outputs(latents, coding.beside(*history[-1]), coding.cues(memory))
        return Forecast(model, memory, latents, *outputs)


def learn_plots(
    plots: Sequence[Plot] = (),
    labelled: Sequence[History] = (),
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    seed: int = 0,
    also: Sequence[Event] = (),
) -> Steps[PlotModel]:
    """From plots, and from the events of label files, which have no positions. It can predict those in `also` too."""
    rng, histories = np.random.default_rng(seed), [*map(history_of, plots), *labelled]
    if all(len(history) < 2 for history in histories):
        raise PiGraphError("Nothing to learn from: no plot has two events.")
    seen = [event for history in histories for event, _ in history]
    events = tuple(sorted({*seen, *also, *(allowed_events() if settings.shared else ())}))
    if len(events) > MOST_EVENTS:
        raise PiGraphError(f"The plots hold {len(set(seen)):,} kinds of event, and a model takes {MOST_EVENTS} in all.")
    weights = yield from train(coding_of(events, settings.shared), histories, settings, rng)
    return PlotModel(events, tuple(map(seen.count, events)), weights, learn_positions(plots, rng), settings.shared)
