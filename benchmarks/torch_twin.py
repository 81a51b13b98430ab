"""The action plot network again, from PyTorch's own layers: a check on the gradients, and a time to compare with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch.nn import functional

from ..learning.action_plots.network import EMBEDDED, LATENT, LEAST_DURATION, Batch, Weights
from ..learning.action_plots.training import MOMENTUM, SQUARES, Settings
from ..learning.arrays import Floats

Tensor = Any
GRU_NAMES = {
    "gru input": "weight_ih_l0",
    "gru state": "weight_hh_l0",
    "gru input bias": "bias_ih_l0",
    "gru state bias": "bias_hh_l0",
}


class Twin:
    """One member. Its parameters have the names of ours, and PyTorch's shapes."""

    def __init__(self, weights: Weights, member: int, parts: Floats) -> None:
        self.member = member
        self.parameters = {
            name: torch.nn.Parameter(torch.tensor((w[member, 0] if "bias" in name else w[member].T).copy()))
            for name, w in weights.items()
        }
        self.parts = torch.tensor(parts).to(self.parameters["embed"].dtype)
        self.gru = torch.nn.GRU(EMBEDDED, LATENT)
        for ours, theirs in GRU_NAMES.items():
            setattr(self.gru, theirs, self.parameters[ours])

    def loss(self, batch: Batch, log_durations: bool) -> Tensor:
        through, beside, cues, targets, durations, shares, kept = (torch.as_tensor(x[self.member]) for x in batch)
        latents = self.gru(self._dense("embed", through))[0].flatten(0, 1)
        context = self._two_layers("f1", torch.cat([latents, self._dense("embed beside", beside)], 1)) * kept
        by_part, by_cue = self._two_layers("f2", context).tensor_split([self.parts.shape[1]], 1)
        scores = by_part @ self.parts.T + torch.einsum("nc,ncv->nv", by_cue, cues)
        seconds = functional.softplus((self._two_layers("f3", context) * self.parts[targets]).sum(1)) + LEAST_DURATION
        error = seconds.log() - durations.log() if log_durations else seconds - durations
        return (shares * (functional.cross_entropy(scores, targets, reduction="none") + error**2)).sum()

    def _dense(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.parameters[name], self.parameters[f"{name} bias"])

    def _two_layers(self, name: str, inputs: Tensor) -> Tensor:
        return self._dense(f"{name} out", self._dense(f"{name} in", inputs).relu())


def train_twins(weights: Weights, parts: Floats, batches: Iterable[Batch], settings: Settings) -> float:
    """Trains as `training.train` does, on one thread as it does. Returns the last batch's loss."""
    torch.set_num_threads(1)
    twins = [Twin({n: w.astype("float32") for n, w in weights.items()}, m, parts) for m in range(settings.members)]
    parameters = [each for twin in twins for each in twin.parameters.values()]
    adam = torch.optim.Adam(parameters, settings.rate, (MOMENTUM, SQUARES), weight_decay=settings.decay, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(adam, 1.0, 0.0, settings.updates)
    for batch in batches:
        adam.zero_grad()
        loss: Tensor = sum(twin.loss(batch, settings.shared) for twin in twins)
        loss.backward()
        adam.step()
        schedule.step()
    return float(loss.detach())
