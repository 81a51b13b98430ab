"""Whether the open scene shows a beat of `beats.tsv` at its frame: by the judge's rule, or else by its geometry.

It imports nothing of PiGraph, and reads the meshes and bones through the judge's own reader.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Check = tuple[str, float, float]  # what, its value, and the most that it may be
Untyped = Any
TOUCH, BY, POINTED = 1.5, 150.0, 8.0  # cm of a hand from a thing, and of the hips; degrees of a finger
WHILE = 0.5  # s before and after, over which a change is measured


class Frame:
    def __init__(self, name: str, frame: float) -> None:
        scene: Untyped = bpy.context.scene
        scene.frame_set(int(np.clip(frame, scene.frame_start, scene.frame_end)))
        people, self.things = importlib.import_module("stage").read()
        self.people = {person.name.partition(".0")[0]: person for person in people}
        self.person, self.judge = self.people[name], importlib.import_module("still")

    def of(self, noun: str) -> list[Untyped]:
        return [thing for thing in self.things if thing.category in {noun, *self.judge.KIN.get(noun, ())}]

    def nearest(self, noun: str) -> Untyped:
        """To a hand."""
        return min(
            self.of(noun), key=lambda thing: np.linalg.norm(self.person.hand()[::20] - middle(thing), axis=1).min()
        )

    def touches(self, noun: str, person: Untyped = None) -> Check:
        return f"hand from the {noun}, cm", self.judge.gap(self.of(noun), (person or self.person).hand()), TOUCH

    def hips(self) -> NDArray[np.float64]:
        return np.asarray(self.person.joint["pelvis"])


def middle(thing: Untyped) -> NDArray[np.float64]:
    return np.asarray(thing.shape.box.mean(axis=0))


def _length(line: NDArray[np.float64]) -> float:
    return float(np.linalg.norm(line))


def faults(name: str, verb: str, noun: str, frame: int, scan: bool) -> list[str]:
    return [
        f"{what} {value:.1f} > {most:g}"
        for what, value, most in _checks(name, verb, noun, frame, scan)
        if not value <= most
    ]


def _checks(name: str, verb: str, noun: str, frame: int, scan: bool) -> Iterator[Check]:
    span = WHILE * bpy.context.scene.render.fps  # type: ignore[union-attr]
    now, (noun, _, second) = Frame(name, frame), noun.partition(">")
    if verb in now.judge.VERBS - {"stand"} and noun not in now.people:
        yield from now.judge.action(now.person, verb, noun, now.things, scan)
    elif verb in ("pickup", "putdown", "putinto", "pour", "open", "close", "give", "hangup"):
        yield from _handled(now, Frame(name, frame + span * (1 if verb == "putdown" else -2)), verb, noun, second)
    elif verb == "handshake":
        other = now.people.get(noun) or next(p for p in now.people.values() if p is not now.person)
        yield "right hands apart, cm", 100 * other.part("hand", side="_r").gap(now.person.hand("_r")), TOUCH
    elif verb in ("enter", "exit", "walk", "run", "sneak"):
        other = Frame(name, frame + span * (1 if verb == "enter" else -1))
        yield "short of 0.3 m/s", 0.3 - float(np.linalg.norm(other.hips() - now.hips())) / WHILE, 0
        if noun in now.people or now.of(noun):
            points = (
                now.people[noun].shape.vertices
                if noun in now.people
                else np.vstack([t.shape.vertices for t in now.of(noun)])
            )
            yield (
                f"from the {noun}, cm",
                100 * np.linalg.norm((points - now.hips())[:, :2], axis=1).min(),
                BY + 50 * (noun in now.people),
            )
    elif verb in ("standup", "stand"):
        yield from now.judge.action(now.person, "stand", "floor", now.things, scan)
    elif verb in ("look", "turn"):
        if noun in now.people:
            line = now.people[noun].joint["head"] - now.person.joint["head"]
            yield "head turned away, degrees", now.judge.angle(now.person.facing("head"), line), 30
    elif verb != "wait":
        yield from _gestured(now, [Frame(name, frame + span * share) for share in (-2, -0.5, 0.5)], verb, noun)


def _handled(now: Frame, other: Frame, verb: str, noun: str, second: str) -> Iterator[Check]:
    if not now.of(noun):
        yield f"the {noun} is missing", 1, 0
        return
    thing = now.nearest(noun)
    then = next(each for each in other.things if each.name == thing.name)
    moved = 100 * float(np.abs(thing.shape.box - then.shape.box).max())
    yield now.touches("bottle" if verb == "pour" else noun)
    if verb == "pour":
        bottle: Untyped = bpy.data.objects[now.nearest("bottle").name]
        axis = np.array(bottle.matrix_world.col[2].xyz.normalized())
        vertices = now.nearest("bottle").shape.vertices
        mouth = vertices[vertices @ axis > (vertices @ axis).max() - 0.01].mean(axis=0)
        yield "short of a tilt of 60 degrees", 60 - now.judge.angle(axis, np.array([0, 0, 1])), 0
        yield "mouth beside the cup, cm", 100 * min(_length((mouth - middle(t))[:2]) for t in now.of(noun)), 5
    elif verb == "putdown":
        yield "it moves on, cm", moved, 0.3
    elif verb == "putinto":
        yield (
            f"beside the {second}, cm",
            100 * min(_length(middle(thing) - middle(t)) for t in now.of(second)),
            10,
        )
    elif verb == "give":
        yield now.touches(noun, now.people.get(second))
    else:
        yield "short of having moved 1 cm", 1 - moved, 0


def _gestured(now: Frame, others: list[Frame], verb: str, noun: str) -> Iterator[Check]:
    person, angle = now.person, now.judge.angle
    rises = [person.joint[f"hand{side}"][2] - person.joint[f"lowerarm{side}"][2] for side in ("_l", "_r")]
    if verb == "point" and (now.of(noun) or noun in now.people):
        aims = [middle(thing) for thing in now.of(noun)] or [now.people[noun].joint["head"]]
        fingers = [(person.joint[f"index_01{side}"], person.tip[f"index_03{side}"]) for side in ("_l", "_r")]
        yield "finger off, degrees", min(angle(tip - base, aim - tip) for base, tip in fingers for aim in aims), POINTED
    elif verb in ("nod", "shake-head"):
        yield (
            "short of 4 degrees of the head",
            4 - max(angle(person.facing("head"), o.person.facing("head")) for o in others),
            0,
        )
    elif verb == "shrug":
        lifts = [
            max(p.joint[f"upperarm{s}"][2] for s in ("_l", "_r")) - p.joint["neck_01"][2]
            for p in (person, others[0].person)
        ]
        yield "short of 1 cm of a shoulder's rise", 1 - 100 * (lifts[0] - lifts[1]), 0
    else:
        yield "forearm hangs, cm", -100 * max(rises), -10 if verb == "wave" else 10
