"""What is learned about seeing: how to segment a video, and how to tell the states of things."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..arrays import Floats

DETECTOR, FEATURES = "facebook/detr-resnet-50", "facebook/dinov2-small"


@dataclass(frozen=True, eq=False)
class Segmenter:
    verbs: tuple[str, ...]  # its outputs
    cues: tuple[str, ...]  # its inputs from the tracks, by name
    looks: Floats  # (D + 1, K): from the pretrained features, and a one, to the rest of its inputs
    members: tuple[dict[str, Floats], ...]  # the weights of each network


@dataclass(frozen=True, eq=False)
class Watcher:
    features: str = FEATURES  # the pretrained network that both were learned on
    segmenter: Segmenter | None = None
    states: dict[str, Floats] = field(default_factory=dict)  # by noun, (D + 1,): above zero for state 1
