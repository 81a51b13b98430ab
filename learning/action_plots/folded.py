"""The trained network, for one event at a time. Linear layers in a row are multiplied out, which halves the calls.

The GRU runs in 32 bits, as a model file holds it: numpy's `tanh` is many times quicker on those.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.linalg import block_diag

from ..arrays import Floats
from .coding import Coding
from .events import Event
from .network import LATENT, LEAST_DURATION, Weights, dense, gru
from .training import WINDOW

Layer = tuple[Floats, Floats]  # (M, inputs, outputs) and (M, 1, outputs)
SINGLE = np.float32


class Folded:
    def __init__(self, weights: Weights, coding: Coding) -> None:
        self.weights, self.coding = weights, coding
        first, count = weights["f1 in"], coding.parts.shape[1]
        self._latent = first[:, :LATENT].copy()
        self._beside = _then(self._layer("embed beside"), (first[:, LATENT:], weights["f1 in bias"]))
        heads = [np.concatenate(each, -1) for each in zip(self._layer("f2 in"), self._layer("f3 in"), strict=True)]
        self._hidden = _then(self._layer("f1 out"), (heads[0], heads[1]))
        both = np.array([block_diag(*each) for each in zip(weights["f2 out"], weights["f3 out"], strict=True)])
        bias = np.concatenate([weights["f2 out bias"], weights["f3 out bias"]], -1)
        by_event = block_diag(coding.parts.T, np.eye(weights["f2 out"].shape[-1] - count), coding.parts.T)
        self._output = both @ by_event, bias @ by_event  # each event's score, each cue's weight, each event's duration
        self._recurrent = {name: weights[name].astype(SINGLE) for name in ("gru state", "gru state bias")}
        self._driven = cache(self._driven_by)

    def advanced(self, latents: Floats, event: Event) -> Floats:
        """(M, windows, LATENT) after an event. The oldest window is dropped, and a new one begins."""
        younger = np.zeros(latents.shape, SINGLE)
        younger[:, :-1] = latents[:, 1:]
        return gru(self._recurrent, younger, self._driven(event))[0]

    def outputs(self, latents: Floats, beside: Floats, cues: Floats) -> tuple[Floats, Floats]:
        """(V,) each: equations 2 and 3 from the oldest window, as means over the members."""
        count = len(self.coding.events)
        hidden = np.maximum(latents[:, :1] @ self._latent + (beside[None] @ self._beside[0] + self._beside[1]), 0)
        hidden = np.maximum(hidden @ self._hidden[0] + self._hidden[1], 0)
        output = (hidden @ self._output[0] + self._output[1])[:, 0]
        scores = output[:, :count] + output[:, count:-count] @ cues
        raised = np.exp(scores - scores.max(1, keepdims=True))
        seconds = np.logaddexp(0, output[:, -count:]).sum(0) / len(output) + LEAST_DURATION
        return (1 / len(output) / raised.sum(1)) @ raised, seconds

    def _layer(self, name: str) -> Layer:
        return self.weights[name], self.weights[f"{name} bias"]

    def _driven_by(self, event: Event) -> Floats:
        embedded = dense(self.weights, "embed", self.coding.through(event)[None])
        driven: Floats = dense(self.weights, "gru input", embedded).astype(SINGLE).repeat(WINDOW, 1)
        return driven


def _then(first: Layer, second: Layer) -> Layer:
    return first[0] @ second[0], first[1] @ second[0] + second[1]
