"""Smoothed n-grams over events: the baselines for the action plot network."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..learning.action_plots.events import Event, History
from ..learning.arrays import Floats

DISCOUNTS = (0.3, 0.5, 0.75, 0.9)  # Kneser-Ney's; None stands for Witten-Bell


def ngram_forecasts(
    train: Sequence[History], test: Sequence[History], events: Sequence[Event], order: int, discount: float | None
) -> Iterator[tuple[Floats, int | None]]:
    """Interpolated, down to an even chance for each of the events."""
    index = {event: number for number, event in enumerate(events)}
    counts: dict[tuple[Event, ...], Floats] = defaultdict(lambda: np.zeros(len(events)))
    for history in train:
        said = [event for event, _ in history]
        for at, event in enumerate(said):
            for length in range(min(order - 1, at) + 1):
                counts[tuple(said[at - length : at])][index[event]] += 1
    if discount is not None:  # lower orders count the contexts that an event has followed, not its occurrences
        continued: dict[tuple[Event, ...], Floats] = defaultdict(lambda: np.zeros(len(events)))
        for context, seen in counts.items():
            if context:
                continued[context[1:]] += seen > 0
        counts.update(continued)
    for history in test:
        said = [event for event, _ in history]
        for at in range(1, len(said)):
            chances: Floats = np.full(len(events), 1 / len(events))
            for length in range(min(order - 1, at) + 1):
                if (context := tuple(said[at - length : at])) in counts:
                    seen, kinds = counts[context], np.count_nonzero(counts[context])
                    if discount is None:
                        chances = (seen + kinds * chances) / (seen.sum() + kinds)
                    else:
                        chances = (np.maximum(seen - discount, 0) + discount * kinds * chances) / seen.sum()
            yield chances, index.get(said[at])
