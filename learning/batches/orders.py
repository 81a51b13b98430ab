"""What a worker is asked for, and what it gives back. It writes nothing itself, so it needs no shared disk for that."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from .job import Job, Plan, Scene


@dataclass(frozen=True)
class Order:
    scene: Scene
    cameras: tuple[int, ...]  # those that are not yet done
    job: Job
    home: Path


@dataclass(frozen=True)
class Failure:
    cause: str
    refused: bool = False  # by PiGraph, and would be again; or else something broke, and is worth another try
    trace: str = ""


@dataclass(frozen=True)
class Delivery:
    """By camera, each sample's files by name, or why there are none."""

    scene: Scene
    samples: dict[int, dict[str, bytes] | Failure] = field(default_factory=dict)
    blend: bytes = b""


def order_of(plan: Plan, scene: Scene, cameras: tuple[int, ...]) -> Order:
    """Without the job's lists, which may be long."""
    return Order(
        scene, cameras, replace(plan.job, sentences="", rooms=scene.room, libraries="", seeds=(scene.seed,)), plan.home
    )


def failed(order: Order, failure: Failure) -> Delivery:
    return Delivery(order.scene, dict.fromkeys(order.cameras, failure))
