"""Fits the network to sequences of events: Adam, on windows of 10 drawn at random."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats
from ..progress import Progress, Steps
from .coding import SHORTEST, Coding
from .events import History
from .network import HIDDEN, Batch, Weights, initial_weights, loss_and_gradients

WINDOW = 10  # events, as in the paper
MOMENTUM, SQUARES = 0.9, 0.99  # Adam's two rates of forgetting
SINGLE = np.float32


@dataclass(frozen=True)
class Settings:
    """The defaults were chosen by leaving one training video out at a time: `benchmarks.prediction --choose`."""

    shared: bool = True  # parts of events, cues, and durations by their logarithm
    members: int = 4
    updates: int = 300
    windows: int = 32  # in a batch
    rate: float = 0.01  # at the start; it falls to zero
    decay: float = 0.01  # of the weights, as a penalty on their squares
    dropout: float = 0.4  # of the fused features
    trait_dropout: float = 0.2  # of what the GRU reads
    jitter: float = 0.4  # the spread of the noise on the logarithm of a duration, which else gives a video away


# The paper's network, on its 64,000 windows.
PLAIN = Settings(shared=False, members=1, updates=2000, decay=0.0, dropout=0.0, trait_dropout=0.0, jitter=0.0)


def train(coding: Coding, histories: Sequence[History], settings: Settings, rng: np.random.Generator) -> Steps[Weights]:
    weights = initial_weights(coding.widths, coding.parts.shape[1], settings.members, rng)
    weights = {name: each.astype(SINGLE) for name, each in weights.items()}
    means, squares = ({name: np.zeros_like(each) for name, each in weights.items()} for _ in range(2))
    parts = coding.parts.astype(SINGLE)
    for done, batch in enumerate(batches(coding, histories, settings, rng), 1):
        if done % 20 == 1:
            yield Progress(done / settings.updates, "action plots")
        rate = settings.rate * (1 - (done - 1) / settings.updates) * (1 - SQUARES**done) ** 0.5 / (1 - MOMENTUM**done)
        for name, slope in loss_and_gradients(weights, parts, batch, settings.shared)[1].items():
            slope = slope + settings.decay * weights[name]
            means[name] += (1 - MOMENTUM) * (slope - means[name])
            squares[name] += (1 - SQUARES) * (slope**2 - squares[name])
            weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
    # Weights that decay to nothing would be denormal numbers, which are slow.
    return {name: np.where(np.abs(each) < 1e-12, 0, each).astype(float) for name, each in weights.items()}


def batches(
    coding: Coding, histories: Sequence[History], settings: Settings, rng: np.random.Generator
) -> Iterator[Batch]:
    """A window may hang over either end of a plot, where it is cut short, so every event is drawn equally often."""
    rows: list[tuple[Floats, Floats, Bools, int, float]] = []
    spans = []
    for history in histories:
        memory, first, count = coding.blank(), len(rows), len(history) - 1
        for (event, seconds), (following, duration) in pairwise(history):
            memory = coding.remembering(memory, event)
            cues = coding.cues(memory).astype(bool)
            inputs = coding.through(event), coding.beside(event, seconds)
            rows.append((*inputs, cues, coding.index[following], max(duration, SHORTEST)))
        starts = range(1 - WINDOW, count) if count > 0 else ()
        spans += [(first + max(start, 0), first + min(start + WINDOW, count)) for start in starts]
    through, beside, cues, targets, durations = (np.array(column) for column in zip(*rows, strict=True))
    through, beside, durations = (each.astype(SINGLE) for each in (through, beside, durations))
    bounds = np.array(spans)
    for _ in range(settings.updates):
        start, end = np.moveaxis(bounds[rng.integers(len(bounds), size=(settings.members, 1, settings.windows))], -1, 0)
        places = start + np.arange(WINDOW)[:, None]
        real = (places < end).reshape(settings.members, -1)
        places = np.minimum(places, end - 1)
        flat = places.reshape(real.shape)
        shares = (real / real.sum(1, keepdims=True)).astype(SINGLE)
        traits, sides = through[places], beside[flat]
        traits *= _kept(traits.shape, settings.trait_dropout, rng)
        sides[..., -1] += settings.jitter * rng.standard_normal(flat.shape, SINGLE)
        kept = _kept((*flat.shape, HIDDEN), settings.dropout, rng)
        yield Batch(traits, sides, cues[flat].astype(SINGLE), targets[flat], durations[flat], shares, kept)


def _kept(shape: tuple[int, ...], dropout: float, rng: np.random.Generator) -> Floats:
    factors: Floats = (rng.random(shape, SINGLE) >= dropout) / SINGLE(1 - dropout)
    return factors
