"""The paper's comparison (section 8.3) on its test interactions, by the judge; and how much the takes differ.

Variety is the mean distance between the same joint in two takes by one body, each seen from its own pelvis.
"""

from __future__ import annotations

import argparse
import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..learning.arrays import Floats
from ..learning.beat import Beat, draws
from ..learning.body import joints
from ..learning.body.builtin import builtin
from ..learning.body.character import Character
from ..learning.body.pose import Posed
from ..learning.catalog.library import Catalog
from ..learning.errors import PiGraphError
from ..learning.geometry.room import Placed, Room
from ..learning.geometry.transforms import upright
from ..learning.language.spec import parse
from ..learning.pigraphs.candidates import Request, arranged, drawn, placed, varied
from ..learning.pigraphs.compose import composed
from ..learning.pigraphs.fit_props import learned_transform
from ..learning.pigraphs.frames import Frames
from ..learning.pigraphs.posture import Posture
from ..learning.pigraphs.scores import score
from ..learning.pigraphs.setting import Setting
from ..learning.pigraphs.spots import at_spots
from ..learning.recall import recall
from ..learning.requests import requests
from ..learning.staging import stage
from ..learning.take import Performance, Take
from ..pigraph_addon.writing.writer import write_take
from .interactions import APART, interactions
from .judged import empty_scene, faults

SAMPLES = 6  # poses that are drawn and scored, in the paper's full method
AROUND = 1.2  # m from the person, within which an object is put at random
DISTINCT = 0.15  # m by which some joint must differ for two takes to count as two poses
BODY = ~joints.named(*joints.FINGERS)
Unsolved = tuple[Posed, Setting]


def request_of(beat: Beat, character: Character) -> Request:
    roles, priors, _ = recall(beat, Room(), None, Catalog())
    pigraph = composed(beat, roles, (), priors, draws(beat, "composition"))[0]
    return next(requests(beat, character, pigraph, Room(), Catalog()))[0]


def unsolved(request: Request, posture: Posture, rng: np.random.Generator, by_pose: bool = True) -> Unsolved:
    """The person on their carrier; the other objects at their learned places, or anywhere on their supports."""
    candidate = placed(request.character, posture, request.setting, request.supply, rng)
    if candidate is None:
        raise PiGraphError("no place")
    posed = Posed(request.character, replace(candidate.placement.pose, angles=posture.angles))
    candidate = arranged(request.character, candidate) if by_pose else candidate
    setting = candidate.setting
    for noun, part in candidate.props.items():
        bearing, hold = posture.bearing(noun), posture.hold(noun)
        if by_pose and hold:
            transform = learned_transform(posed, part, hold, posture)
        elif bearing and (parent := setting.things.get(bearing.parent)):
            spot = (rng.uniform(0.3, 0.7), 0, 0.4) if bearing.hung else (*rng.uniform(0.3, 0.7, 2), 1)
            transform = upright(at_spots(parent, np.array(spot)), parent.heading)
        else:
            transform = upright(np.append(posed.pose.root[:2] + rng.uniform(-AROUND, AROUND, 2), 0), rng.uniform(0, 7))
        setting = setting.adding(noun, Placed(part, transform))
    return posed, setting


def mean_pose(beat: Beat, character: Character, by_pose: bool = True) -> Performance:
    """The mean of the heaviest posture that bodies of about this size showed."""
    request = request_of(beat, character)
    sizes = [abs(posture.leg_length - character.skeleton.leg_length) for posture in request.pigraph.postures]
    posture = max(zip(request.pigraph.postures, sizes, strict=True), key=lambda p: np.log(p[0].weight) - 30 * p[1])[0]
    return performance(beat, *unsolved(request, posture, draws(beat, "pose"), by_pose))


def sampled_pose(beat: Beat, character: Character) -> Performance:
    request, rng = request_of(beat, character), draws(beat, "pose")
    learned, scored = drawn(request, rng)[0], []
    for posture in (varied(request, learned, rng) for _ in range(SAMPLES)):
        posed, setting = unsolved(request, posture, rng)
        scored.append((score(posed, learned, request.pigraph, setting).total, posed, setting))
    return performance(beat, *max(scored, key=lambda each: each[0])[1:])


def performance(beat: Beat, posed: Posed, setting: Setting) -> Performance:
    return Performance(beat, posed.character, posed.pose.motion(), setting.added)


CONDITIONS: dict[str, Callable[[Beat, Character], Performance]] = {
    "objects without regard to the pose": lambda beat, character: mean_pose(beat, character, by_pose=False),
    "mean pose": mean_pose,
    "sampled pose": sampled_pose,
    "sampled pose and solver": lambda *cast: stage([cast], Room(), None, Catalog()).performances[0],
}


def shape_of(played: Performance) -> Floats:
    frames = Frames.of(played.character, played.motion)
    return frames.seen(np.zeros(BODY.sum(), int), frames.positions[0, BODY])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="how many for each interaction; at least two")
    seeds, specs = parser.parse_args().seeds, [spec for name, spec in interactions().items() if name not in APART]
    for condition, play in CONDITIONS.items():
        passed, shapes = 0, defaultdict(list)
        for (number, spec), seed in itertools.product(enumerate(specs), range(seeds)):
            try:
                played = play(Beat("beat", "Person", parse(spec)[0].pairs, seed), builtin(("man", "woman")[number % 2]))
            except PiGraphError:
                continue
            empty_scene()
            write_take(Take((played,)))
            passed += not faults(spec)
            shapes[spec].append(shape_of(played))
        gaps = np.array(
            [np.linalg.norm(a - b, axis=1) for s in shapes.values() for a, b in itertools.combinations(s, 2)]
        )
        rate = f"{passed:4} of {len(specs) * seeds}  {100 * passed / len(specs) / seeds:5.1f} %"
        variety = (
            f"variety {100 * gaps.mean():.1f} cm, {100 * (gaps.max(axis=1) > DISTINCT).mean():.0f} % of pairs distinct"
        )
        print(f"{condition:36} {rate}   {variety}", flush=True)


if __name__ == "__main__":
    main()
