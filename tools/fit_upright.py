"""Fits the network that tells which way up a scan is, on synthetic scans: `python -m pigraph.tools.fit_upright`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from ..learning.arrays import Bools, Floats
from ..learning.geometry.directions import CONE, possible_ups
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.profile import Profile, cues
from ..learning.geometry.sketch import sketch_of
from ..learning.geometry.upright import WEIGHTS, Network
from . import synthetic_scans as synthetic

EXAMPLES = 2_000
HIDDEN = 48
STEPS, BATCH, RATE = 3_000, 64, 0.005
NOISE = 0.6  # standard deviations
DECAY = 0.002


class Example(NamedTuple):
    cues: Floats  # (K, C), for each way up
    right: Bools  # (K,)
    is_place: bool


def example(seed: int) -> Example | None:
    rng = np.random.default_rng(seed)
    make = (synthetic.room, synthetic.suite, synthetic.thing, synthetic.on_a_patch)[
        rng.choice(4, p=[0.46, 0.1, 0.4, 0.04])
    ]
    mesh = make(rng)
    if rng.random() < 0.55 and make is not synthetic.suite:
        mesh = synthetic.scanned(mesh, rng, from_inside=make is synthetic.room)
    if rng.random() < 0.6:
        mesh = synthetic.spoiled(mesh, rng)
    turn = synthetic.any_turn(rng) if rng.random() < 0.6 else np.eye(3)[rng.permutation(3)]
    sketch = sketch_of(Mesh(mesh.vertices @ turn.T, mesh.faces))
    if sketch is None:
        return None
    ups = np.r_[possible_ups(sketch), synthetic.any_turn(rng)[:1]]
    right = ups @ turn[:, 2] > np.cos(1.2 * CONE)
    found = np.array([cues(Profile(sketch, up)) for up in ups])
    return Example(found, right, make is not synthetic.thing) if right.any() else None


def fit(examples: list[Example]) -> Network:
    """Adam on the softmax over each example's ways up, with noise on the cues so that no one of them is relied on."""
    rng = np.random.default_rng(0)
    most = max(len(found.right) for found in examples)
    figures = np.array([np.pad(found.cues, ((0, most - len(found.cues)), (0, 0))) for found in examples])
    right = np.array([np.pad(found.right, (0, most - len(found.right))) for found in examples])
    present = np.arange(most) < np.array([[len(found.right)] for found in examples])
    places = np.array([found.is_place for found in examples])
    mean, spread = figures[present].mean(axis=0), figures[present].std(axis=0) + 0.03
    figures = (figures - mean) / spread
    shapes = ((len(mean), HIDDEN), (HIDDEN,), (HIDDEN, 2), (2,))
    weights = [rng.normal(0, 0.05, shape) for shape in shapes]
    speeds, squares = ([np.zeros(shape) for shape in shapes] for _ in range(2))
    for step in range(STEPS):
        batch = rng.integers(len(examples), size=BATCH)
        noisy = figures[batch] + rng.normal(0, NOISE, figures[batch].shape)
        slopes = _slopes(Network(*weights), noisy, right[batch], present[batch], places[batch])
        for weight, speed, square, slope in zip(weights, speeds, squares, slopes, strict=True):
            slope = slope + DECAY * weight
            speed += 0.1 * (slope - speed)
            square += 0.01 * (slope**2 - square)
            weight -= RATE * (1 - step / STEPS) * speed / (np.sqrt(square) + 1e-8)
    hidden, bias, out, out_bias = weights
    return Network(hidden / spread[:, None], bias - (mean / spread) @ hidden, out, out_bias)


def _slopes(network: Network, figures: Floats, right: Bools, present: Bools, places: Bools) -> list[Floats]:
    """Of the loss, by each of the network's arrays. Place or thing is asked only of the right way up."""
    active = np.maximum(figures @ network.hidden + network.bias, 0)
    odds, place = np.moveaxis(active @ network.out + network.out_bias, -1, 0)
    wrong = softmax(np.where(present, odds, -np.inf), axis=1) - softmax(np.where(right, odds, -np.inf), axis=1)
    errors = np.stack([wrong, right * (expit(place) - places[:, None])], axis=-1).reshape(-1, 2) / len(figures)
    active = active.reshape(len(errors), -1)
    back = (errors @ network.out.T) * (active > 0)
    return [figures.reshape(len(errors), -1).T @ back, back.sum(axis=0), active.T @ errors, errors.sum(axis=0)]


def save(network: Network) -> None:
    np.savez(WEIGHTS, **{name: a.astype(np.float32) for name, a in network._asdict().items()})


if __name__ == "__main__":
    save(fit([found for seed in range(EXAMPLES) if (found := example(seed))]))
