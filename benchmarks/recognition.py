"""Which unlabelled models are taken for seats, each alone on the floor, and turned and moved at random."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ..learning.geometry.mesh import Mesh
from ..learning.geometry.room import Part, Placed
from ..learning.geometry.transforms import to_world, upright, wrapped
from ..learning.pigraphs.choices import KIN
from ..learning.recognition.objects import recognised
from ..learning.recognition.shapes import is_seat
from .sitting import SQUARE

MOVED = 3.0  # m, at most, along each axis
FRONTED = ("chair", "armchair", "couch")


def show_recognition(models: Iterable[Part], seeds: range) -> None:
    """Each mistake is printed as it comes."""
    counts = defaultdict[str, list[bool]](list)
    for model, seed in ((model, seed) for model in models for seed in seeds):
        rng = np.random.default_rng(zlib.crc32(f"{model.name} {seed}".encode()))
        place = upright(np.append(rng.uniform(-MOVED, MOVED, 2), 0), heading := rng.uniform(-np.pi, np.pi))
        bare = Placed(Part("Cube", Mesh(to_world(place, model.mesh.vertices), model.mesh.faces)))
        things = [known.thing for known in recognised([bare], 0.0)]
        answers = _answers(model.category or "", heading, things)
        for question, answer in answers.items():
            counts[question].append(answer)
        if not all(answers.values()):
            print(f"wrong  {model.name} ({model.category}):", *{noun: 0 for t in things for noun in t.part.guesses})
    for question, each in sorted(counts.items()):
        print(f"{question:50} {sum(each):4} of {len(each)}  {100 * np.mean(each):.1f} %")


def _answers(noun: str, heading: float, things: list[Placed]) -> dict[str, bool]:
    if not is_seat(noun):
        return {
            "no seat: its likeliest noun is none": not any(is_seat(thing.part.category) for thing in things),
            "no seat: none of its nouns is one": not any(is_seat(n) for thing in things for n in thing.part.guesses),
        }
    serving = [thing for thing in things if thing.part.guesses.keys() & {noun, *KIN.get(noun, ())}]
    answers = {"seat: serves as its noun": bool(serving)}
    if serving and noun in FRONTED:
        answers["seat: its front is found"] = bool(abs(wrapped(serving[0].heading - heading)) < np.radians(SQUARE))
    return answers
