"""The temporal model (the paper's 5.3): an LSTM over each frame's cues and appearance gives its verb."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from ...arrays import Floats, cheapest_way
from ...errors import PiGraphError
from ...progress import Progress, Steps
from ..cues import VERBS, Attention, cues_of
from ..watcher import Segmenter

CELLS, LOOKS, MEMBERS = 16, 12, 3  # the paper's 16 cells, each way; components of the appearance; networks
UPDATES, BATCH, WINDOW = 300, 16, 72  # the window is in frames
RATE, DECAY, DROPOUT, BLIND = 0.01, 0.05, 0.15, 0.5  # BLIND: the share of windows that are shown no appearance
TRUST = 2.0  # added to the score of the verb that is guessed, so that a few labels only have to correct the guess
SWITCH = 2.5  # nats for a change of verb
UNLABELLED = -100


class Lesson(NamedTuple):
    cues: Mapping[str, Floats]
    looks: Floats  # (T, D + 1)
    verbs: Sequence[str | None]


class _Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.drop, self.fuse = torch.nn.Dropout(DROPOUT), torch.nn.Linear(inputs, 2 * CELLS)
        self.memory = torch.nn.LSTM(2 * CELLS, CELLS, batch_first=True, bidirectional=True)
        self.scores = torch.nn.Linear(4 * CELLS, outputs)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """The first inputs are the guess, one for each output."""
        fused = torch.relu(self.fuse(self.drop(inputs)))
        scores = self.scores(self.drop(torch.cat([fused, self.memory(fused)[0]], dim=-1)))
        return scores + TRUST * inputs[..., : scores.shape[-1]]


def learn_segmenter(lessons: Sequence[Lesson]) -> Steps[Segmenter]:
    names, onto = tuple(dict.fromkeys(name for each in lessons for name in each.cues)), _components(lessons)
    inputs = [_inputs(names, each.cues, each.looks @ onto) for each in lessons]
    targets = [np.array([VERBS.index(verb) if verb else UNLABELLED for verb in each.verbs]) for each in lessons]
    members, rng, lengths = [], np.random.default_rng(0), np.array([len(each) for each in targets])
    for member in range(MEMBERS):
        torch.manual_seed(member)
        network = _Network(inputs[0].shape[1], len(VERBS))
        optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY)
        for update in range(UPDATES):
            yield Progress((member + update / UPDATES) / MEMBERS, "Learning to segment")
            batch, due = np.zeros((BATCH, WINDOW, inputs[0].shape[1]), np.float32), np.full((BATCH, WINDOW), UNLABELLED)
            for row, at in enumerate(rng.choice(len(lessons), BATCH, p=lengths / lengths.sum())):
                frames = (
                    rng.uniform(-WINDOW / 2, lengths[at] - WINDOW / 2) + np.arange(WINDOW) * rng.uniform(0.7, 1.3)
                ).astype(int)
                frames = frames[(frames >= 0) & (frames < lengths[at])]
                batch[row, : len(frames)], due[row, : len(frames)] = inputs[at][frames], targets[at][frames]
                batch[row, :, len(names) :] *= rng.random() > BLIND
            scores = network(torch.from_numpy(batch)).transpose(1, 2)
            optimiser.zero_grad()
            (torch.nn.functional.cross_entropy(scores, torch.from_numpy(due), reduction="sum") / due.size).backward()
            optimiser.step()
        members.append({name: weights.numpy() for name, weights in network.state_dict().items()})
    return Segmenter(VERBS, names, onto, tuple(members))


def verbs_by(segmenter: Segmenter, attention: Attention, looks: Floats) -> list[str]:
    """`looks` (T, K) are already projected. A verb whose things were not found is never chosen."""
    inputs, costs = torch.from_numpy(_inputs(segmenter.cues, cues_of(attention), looks))[None], []
    for weights in segmenter.members:
        network = _Network(inputs.shape[-1], len(segmenter.verbs)).eval()
        try:
            network.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
        except RuntimeError as error:
            raise PiGraphError("The model is damaged: its segmenter does not fit its own inputs.") from error
        with torch.inference_mode():
            costs.append(-network(inputs)[0].log_softmax(-1).numpy())
    barred = np.array([0 if verb in VERBS and attention.allows(verb) else np.inf for verb in segmenter.verbs])
    way = cheapest_way(np.mean(costs, axis=0) + barred, SWITCH * (1 - np.eye(len(barred))))
    return [segmenter.verbs[at] for at in way]


def _inputs(names: Sequence[str], cues: Mapping[str, Floats], looks: Floats) -> Floats:
    return np.column_stack([*(cues.get(name, np.zeros(len(looks))) for name in names), looks]).astype(np.float32)


def _components(lessons: Sequence[Lesson]) -> Floats:
    """The ways in which the appearance varies most within a video, and not from one person or room to the next."""
    varied = np.vstack([each.looks[:, :-1] - each.looks[:, :-1].mean(axis=0) for each in lessons])
    spreads, axes = np.linalg.eigh(varied.T @ varied / len(varied))
    onto = axes[:, -LOOKS:] / (2 * np.sqrt(spreads[-LOOKS:].clip(1e-6)))
    return np.vstack([onto, -np.mean([each.looks[:, :-1].mean(axis=0) for each in lessons], axis=0) @ onto])
