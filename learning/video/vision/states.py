"""Whether a thing is open, on or full: a linear classifier on pretrained features, from a few examples of each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter

from ...action_plots.actions import NOUNS as FACTS
from ...action_plots.actions import kind_of
from ...arrays import Floats, Ints
from ...errors import PiGraphError, unknown
from ...progress import Progress, Steps
from .. import boxes
from ..handling import carries_in
from ..job import PICTURES, VIDEOS, files_in
from ..sightings import NOUNS, UNKNOWN, Sightings, Thing
from .detector import Detector
from .footage import Footage, Image, stills
from .looks import Looks, close_up

STATEFUL = [noun for noun in NOUNS if FACTS[noun].most == 1]
MOST_EXAMPLES, APART = 40, 0.7  # of a state; s between those of a video
FOUND = 0.3  # the score from which an example is cut down to the thing
JITTERS, JITTER = 6, 0.08  # copies of each example; of its box's sides
RIDGE = 0.05
EVERY = 0.4  # s between two looks at a thing
CLEAR = 0.15  # hand sizes between a hand's middle and a thing that is looked at


def learn_states(folder: Path, detector: Detector, looks: Looks) -> Steps[dict[str, Floats]]:
    """From `NOUN/STATE/` folders of pictures or videos. Ridge regression, with both states weighed alike."""
    learned, rng = {}, np.random.default_rng(0)
    for noun, folders in example_folders(folder).items():
        features = []
        for each in folders:
            pictures = list[Image]()
            for image in islice(_examples(each), MOST_EXAMPLES):
                yield Progress(0, f"Learning {noun} {each.name}")
                pictures += _copies(image, _box_of(noun, image, detector), rng)
            features.append(looks(pictures))
        signs = np.concatenate([np.full(len(each), 2 * state - 1) for state, each in enumerate(features)])
        weights = np.concatenate([np.full(len(each), 1 / len(each)) for each in features])
        rows = np.vstack(features)
        penalty = RIDGE * np.diag([*np.ones(rows.shape[1] - 1), 0])
        learned[noun] = np.linalg.solve(rows.T * weights @ rows + penalty, rows.T @ (weights * signs))
    return learned


def example_folders(folder: Path) -> dict[str, list[Path]]:
    """By noun, that of state 0 and that of state 1."""
    found = {}
    for own in _folders_in(folder):
        if (noun := kind_of(own.name.lower())) not in STATEFUL:
            raise PiGraphError(f"{folder}: {unknown('thing with two states', own.name, STATEFUL)}")
        given = {each.name.lower(): each for each in _folders_in(own)}
        for word in FACTS[noun].states:
            if word not in given or not files_in(given[word], PICTURES + VIDEOS):
                raise PiGraphError(f"{own / word}: needs a few pictures of a {noun} that is {word}.")
        found[noun] = [given[word] for word in FACTS[noun].states]
    if not found:
        raise PiGraphError(f"{folder}: holds no examples. They go in folders such as book/open and book/closed.")
    return found


def with_states(footage: Footage, seen: Sightings, classifiers: Mapping[str, Floats], looks: Looks) -> Steps[Sightings]:
    things = []
    for done, thing in enumerate(seen.things):
        yield Progress(done / len(seen.things), "Telling states")
        if thing.noun in classifiers and len(frames := _clear_frames(thing, seen)):
            scores = looks(close_up(footage[frame], thing.boxes[frame]) for frame in frames) @ classifiers[thing.noun]
            states = np.full(len(seen), UNKNOWN)
            for stretch in np.split(np.arange(len(frames)), np.flatnonzero(np.diff(frames) > seen.frames(EVERY)) + 1):
                states[frames[stretch]] = median_filter(scores[stretch], 5, mode="reflect") > 0
            thing = replace(thing, states=states)
        things.append(thing)
    return replace(seen, things=tuple(things))


def _clear_frames(thing: Thing, seen: Sightings) -> Ints:
    """Some of those at which it stands, with no hand on it."""
    clear = np.ones(len(seen), bool)
    for hand in seen.hands:
        clear &= boxes.gap(thing.boxes, hand.middle) > CLEAR * hand.size
    for carry in (carry for carry in carries_in(seen) if carry.thing is thing):
        clear[carry.start : carry.stop] = False
    return np.flatnonzero(clear & (np.arange(len(seen)) % seen.frames(EVERY) == 0))


def _folders_in(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if each.is_dir() and not each.name.startswith((".", "__MACOSX")))


def _examples(folder: Path) -> Iterator[Image]:
    for path in files_in(folder, PICTURES + VIDEOS):
        yield from stills(path, APART)


def _box_of(noun: str, image: Image, detector: Detector) -> Floats:
    """Of the likeliest such thing, or else the whole picture, which is then taken to be a close-up."""
    best = max(detector(image), key=lambda found: found.scores[NOUNS.index(noun)], default=None)
    return best.box if best and best.scores[NOUNS.index(noun)] >= FOUND else np.array([0.0, 0, *image.shape[1::-1]])


def _copies(image: Image, box: Floats, rng: np.random.Generator) -> list[Image]:
    shaken = box + rng.normal(0, JITTER, (JITTERS, 4)).clip(-0.2, 0.2) * np.tile(boxes.sides(box), 2)
    return [close_up(image, each)[:, :: 1 - 2 * (number % 2)] for number, each in enumerate([box, *shaken])]
