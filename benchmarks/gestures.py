"""Random schemas through `pigraph.gesture`, on people who stand, sit and walk. Misses are read from Blender's bones.

A touch must be met within a frame of the time that its segment's start and the schema give. An aim is measured midway
through its hold. `--starter` plays the starter's gestures instead.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

import pigraph
from pigraph.learning.arrays import Floats, unit
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.gestures.places import AXES, HEAD, Body
from pigraph.pigraph_addon.characters.animation import read_pose
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.pigraph_addon.results import Gestured

from .judged import Tally, empty_scene, faults, quiet
from .random_schemas import Draw, Json

WALK = "walk"
BASES = (
    ("stand-floor", "man"), ("sit-chair", "woman"), (WALK, "old_woman"), ("stand-floor", "girl"),
    ("sit-couch", "old_man"), ("stand-floor", "woman"), ("sit-armchair", "man"), (WALK, "boy"),
    ("sit-stool", "girl"), ("stand-floor", "old_man"),
)  # fmt: skip
NEAR, TRUE, FRAMES = 0.01, 3.0, 8  # m of a touch, degrees of an aim, and frames judged
Untyped = Any


def set_up(base: str, body: str, seed: int) -> str:
    """The person's name."""
    empty_scene()
    with quiet():
        if base == WALK:
            return pigraph.animate(WALK, seed, body=body, start=(0, 0, 0), goal=(0, -5, 0)).people[0].name
        return pigraph.snapshot(base, seed, body=body).people[0].name


def posed(person: Untyped, frame: int) -> Body:
    scene: Untyped = bpy.context.scene
    scene.frame_set(frame)
    return Body((rig := read_rig(person)).character, read_pose(rig), np.zeros(1, int))


def finger(person: Untyped, side: str) -> tuple[Floats, Floats]:
    """The forefinger's knuckle and tip."""
    first, last = (person.pose.bones[f"index_0{number}_{side}"] for number in (1, 3))
    return np.array(person.matrix_world @ first.head), np.array(person.matrix_world @ last.tail)


def outside(touch: Json, body: Body, tip: Floats, mirrored: bool) -> float:
    """m from a fingertip to a touch's zone, or to its place."""
    place, zone = touch["place"], touch.get("zone", {})
    head = (tip - body.positions[0, HEAD]) @ body.turns[0, HEAD] @ AXES
    own = {"world": tip, "chest": body.local(tip[None])[0], "head": head}[place["frame"]]
    line = own * (-1 if mirrored else 1, 1, 1) - place["at"]
    half = np.abs(zone["line"][0]) if "line" in zone else zone.get("cube", 0) / 2
    return max(float(np.linalg.norm(line - line.clip(-half, half))) - float(zone.get("sphere", 0)), 0)


def misses(schema: Json, made: Gestured) -> Iterator[tuple[str, float]]:
    """Metres of each touch and degrees of each aim. A place on the body is only as the product reports it."""
    scene: Untyped = bpy.context.scene
    for segment, (_, first, last) in zip(schema["segments"], made.segments, strict=True):
        path, hand = segment["path"], segment["hand"]
        for side, touch in ((s, t) for t in path.get("touches", ()) for s in ("rl" if hand == "both" else hand[0])):
            due = first + round(touch.get("offset", path["duration"]) * scene.render.fps)
            if "place" in touch:
                found = [(posed(made.person, f), finger(made.person, side)[1]) for f in range(due - 1, due + 2)]
                yield "touch", min(outside(touch, *each, hand == "both" and side == "l") for each in found)
            else:
                yield "touch", min((met.miss for met in made.touches if abs(met.frame - due) <= 1), default=np.inf)
        if aim := path.get("orientation", {}).get("end", {}).get("aim"):
            scene.frame_set(last - round(path["hold"] * scene.render.fps / 2))
            knuckle, tip = finger(made.person, hand[0])
            yield "aim", float(np.degrees(np.arccos(np.minimum(unit(tip - knuckle) @ unit(aim["at"] - tip), 1))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--starter", action="store_true")
    parser.add_argument("--unjudged", action="store_true", help="only the misses and the time, which is much quicker")
    arguments, tally, names = parser.parse_args(), Tally(), list(starter_gestures())
    found, times, each = {"touch": list[float](), "aim": list[float]()}, [], -(-arguments.count // len(BASES))
    for number in range(arguments.count):
        (base, body), seed = BASES[number // each], arguments.seed + number
        if number % each == 0:
            name = set_up(base, body, seed)
        person, wrong = bpy.data.objects[name], list[str]()
        room = read_set(keep=lambda owner, _, person=person: owner != person).room  # type: ignore[misc]
        schema = Draw(posed(person, 1), np.random.default_rng(seed), room, base == WALK).schema()
        began = time.process_time()
        made = pigraph.gesture(names[seed % len(names)] if arguments.starter else schema, person, frame=1)
        times.append((time.process_time() - began, len(made.frames)))
        for kind, miss in () if arguments.starter else misses(schema, made):
            found[kind].append(miss)
            wrong += [f"{kind} off by {miss:.3f}"] * (miss > {"touch": NEAR, "aim": TRUE}[kind])
        wrong += [] if arguments.unjudged else faults("", frames=FRAMES)
        tally.add(f"{base}, {body}", names[seed % len(names)] if arguments.starter else str(seed), wrong)
        pigraph.remove_gesture(name)
    tally.show()
    for kind, unit_name, scale in (("touch", "mm", 1000), ("aim", "degrees", 1)):
        if own := found[kind]:
            print(f"{len(own)} of {kind}: median {scale * np.median(own):.2f} {unit_name}, most {scale * max(own):.2f}")
    seconds, frames = np.transpose(times)
    median, most, longest = np.percentile(seconds, (50, 90, 100))
    print(f"CPU s for {np.median(frames):.0f} frames: median {median:.2f}, 9 in 10 {most:.2f}, most {longest:.2f}")


if __name__ == "__main__":
    main()
