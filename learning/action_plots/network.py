"""The Action Plot RNN (the paper's Figure 3 and equations 1 to 3), with its gradients.

Every array has a leading axis of members: networks that start from different weights and are run side by side.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Ints

Weights = dict[str, Floats]  # by layer (M, inputs, outputs), and by `LAYER bias` (M, 1, outputs)
LATENT = 16  # the GRU's state, as in the paper
EMBEDDED, EMBEDDED_BESIDE, HIDDEN = 16, 8, 32
LEAST_DURATION = 1e-3  # s, added to the softplus, so that its logarithm is finite


class Batch(NamedTuple):
    """T steps of B windows. N is T times B, by step and then by window."""

    through: Floats  # (M, T, B, traits)
    beside: Floats  # (M, N, states + 1)
    cues: Floats  # (M, N, cues, V)
    targets: Ints  # (M, N): the next event
    durations: Floats  # (M, N): its duration in s
    shares: Floats  # (M, N): of the loss; zero past the end of a plot
    kept: Floats  # (M, N, HIDDEN): dropout's factors


def initial_weights(widths: tuple[int, int, int], parts: int, members: int, rng: np.random.Generator) -> Weights:
    shapes = {
        "embed": (widths[0], EMBEDDED),
        "embed beside": (widths[1], EMBEDDED_BESIDE),
        "gru input": (EMBEDDED, 3 * LATENT),
        "gru state": (LATENT, 3 * LATENT),
        "f1 in": (LATENT + EMBEDDED_BESIDE, HIDDEN),
        "f1 out": (HIDDEN, HIDDEN),
        "f2 in": (HIDDEN, HIDDEN),
        "f2 out": (HIDDEN, parts + widths[2]),
        "f3 in": (HIDDEN, HIDDEN),
        "f3 out": (HIDDEN, parts),
    }
    weights: Weights = {}
    for name, shape in shapes.items():
        weights[name] = rng.normal(0, np.sqrt(2 / sum(shape)), (members, *shape))
        weights[f"{name} bias"] = np.zeros((members, 1, shape[1]))
    return weights


def loss_and_gradients(weights: Weights, parts: Floats, batch: Batch, log_durations: bool) -> tuple[float, Weights]:
    """Cross-entropy plus the squared error of the true event's duration or its logarithm, summed over members."""
    members, steps, windows, _ = batch.through.shape
    through = batch.through.reshape(members, steps * windows, -1)
    embedded = dense(weights, "embed", through)
    driven = dense(weights, "gru input", embedded).reshape(members, steps, windows, -1)
    latents: list[Floats] = [np.zeros((members, windows, LATENT), driven.dtype)]
    gates = []
    for step in range(steps):
        latent, gate = gru(weights, latents[-1], driven[:, step])
        latents.append(latent)
        gates.append(gate)
    joined = np.concatenate([np.concatenate(latents[1:], 1), dense(weights, "embed beside", batch.beside)], -1)
    context, hidden1 = _two_layers(weights, "f1", joined)
    context = context * batch.kept
    (outputs, hidden2), (timing, hidden3) = (_two_layers(weights, name, context) for name in ("f2", "f3"))
    chances, true_parts = _softmax(_scores(outputs, parts, batch.cues)), parts[batch.targets]
    true = (*np.indices(batch.targets.shape), batch.targets)
    raw = (timing * true_parts).sum(-1)
    seconds = np.logaddexp(0, raw) + LEAST_DURATION
    error = np.log(seconds / batch.durations) if log_durations else seconds - batch.durations
    loss = float((batch.shares * (error**2 - np.log(np.maximum(chances[true], 1e-30)))).sum())

    found: Weights = {}

    def back(name: str, inputs: Floats, slope: Floats) -> Floats:
        found[name], found[f"{name} bias"] = inputs.swapaxes(1, 2) @ slope, slope.sum(1, keepdims=True)
        return slope @ weights[name].swapaxes(1, 2)

    def back_two(name: str, inputs: Floats, hidden: Floats, slope: Floats) -> Floats:
        return back(f"{name} in", inputs, back(f"{name} out", hidden, slope) * (hidden > 0))

    chances[true] -= 1
    by_score = chances * batch.shares[..., None]
    by_output = np.concatenate([by_score @ parts, (batch.cues @ by_score[..., None])[..., 0]], -1)
    by_raw = 2 * batch.shares * error * expit(raw) / (seconds if log_durations else 1)
    by_context = back_two("f2", context, hidden2, by_output)
    by_context += back_two("f3", context, hidden3, by_raw[..., None] * true_parts)
    by_joined = back_two("f1", joined, hidden1, by_context * batch.kept)
    back("embed beside", batch.beside, by_joined[..., LATENT:])
    by_driven, by_echo = _back_in_time(weights, latents, gates, by_joined[..., :LATENT])
    back("gru state", np.concatenate(latents[:-1], 1), by_echo)
    back("embed", through, back("gru input", embedded, by_driven))
    return loss, found


def dense(weights: Weights, name: str, inputs: Floats) -> Floats:
    return inputs @ weights[name] + weights[f"{name} bias"]


def _two_layers(weights: Weights, name: str, inputs: Floats) -> tuple[Floats, Floats]:
    hidden = np.maximum(dense(weights, f"{name} in", inputs), 0)
    return dense(weights, f"{name} out", hidden), hidden


def _scores(outputs: Floats, parts: Floats, cues: Floats) -> Floats:
    count = parts.shape[1]
    scores: Floats = outputs[..., :count] @ parts.T + (outputs[..., None, count:] @ cues)[..., 0, :]
    return scores


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    raised /= raised.sum(-1, keepdims=True)
    return raised


def gru(weights: Weights, latent: Floats, driven: Floats) -> tuple[Floats, tuple[Floats, ...]]:
    """Equation 1, with the reset gate applied after the product, as PyTorch has it."""
    echo = dense(weights, "gru state", latent)
    both = 0.5 + 0.5 * np.tanh(0.5 * (driven[..., : 2 * LATENT] + echo[..., : 2 * LATENT]))
    reset, update, echo = both[..., :LATENT], both[..., LATENT:], echo[..., 2 * LATENT :]
    new = np.tanh(driven[..., 2 * LATENT :] + reset * echo)
    return new + update * (latent - new), (reset, update, new, echo)


def _back_in_time(
    weights: Weights, latents: list[Floats], gates: list[tuple[Floats, ...]], by_latents: Floats
) -> tuple[Floats, Floats]:
    """The slopes (M, N, 3 LATENT) at the outputs of the GRU's two layers."""
    by_driven, by_echo, carried = [], [], np.zeros_like(latents[0])
    for step, direct in reversed(list(enumerate(np.split(by_latents, len(gates), 1)))):
        (reset, update, new, echo), slope = gates[step], direct + carried
        by_new = slope * (1 - update) * (1 - new**2)
        by_gates = [by_new * echo * reset * (1 - reset), slope * (latents[step] - new) * update * (1 - update)]
        by_driven.append(np.concatenate([*by_gates, by_new], -1))
        by_echo.append(np.concatenate([*by_gates, by_new * reset], -1))
        carried = slope * update + by_echo[-1] @ weights["gru state"].swapaxes(1, 2)
    return np.concatenate(by_driven[::-1], 1), np.concatenate(by_echo[::-1], 1)
