"""Sorts the settled frames of an action into postures, and fits each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ..arrays import Floats, Ints, unit
from ..body import joints, regions
from ..body.limits import MIRROR
from ..body.skeleton import FORWARD
from . import von_mises
from .grasps import Handling
from .observation import Observation
from .posture import NOISY, Bearing, Contact, Posture
from .touches import Touch

BOUT = 12  # frames that are sorted together, so that jitter does not split a posture
MOST_BOUTS = 1500  # of one action; clustering takes their square in memory
MOST_POSTURES = 40
APART = 0.2  # leg lengths by which a head, knee, foot, elbow or hand must differ to make another posture
APART_PER_NOISE = 6.0  # and further, for each metre of tracking noise
OTHER_SIZE = 0.14  # m of leg length: a child does not sit as an adult does
USUAL, USUAL_IF_NOISY = 0.5, 0.3  # the share of a posture's frames that must have a contact
LEVER = 0.13  # m; tracking noise over this is the angle below which left and right are not told apart


class Bout(NamedTuple):
    observation: Observation
    frames: Ints

    @property
    def frame_weight(self) -> float:
        """Every range counts the same, however long."""
        return 1 / len(self.observation)


def postures_of(observations: Sequence[Observation]) -> tuple[Posture, ...]:
    size = max(BOUT, sum(map(len, observations)) // MOST_BOUTS)
    bouts = [
        Bout(each, frames)
        for each in observations
        for frames in np.array_split(np.arange(len(each)), max(len(each) // size, 1))
    ]
    groups = _groups(bouts)
    members = [[bout for bout, group in zip(bouts, groups, strict=True) if group == n] for n in np.unique(groups)]
    postures = sorted((_fit(own, len(observations)) for own in members), key=lambda posture: -posture.weight)
    return tuple(postures[:MOST_POSTURES])


def _groups(bouts: Sequence[Bout]) -> Ints:
    if len(bouts) == 1:
        return np.zeros(1, int)
    nouns = sorted({action.noun for action in bouts[0].observation.actions})
    apart = APART + APART_PER_NOISE * float(np.median([bout.observation.noise for bout in bouts]))
    kinds = np.unique([_kind(bout) for bout in bouts], return_inverse=True)[1]
    signatures = [np.append(_signature(b, nouns, apart), 2 * apart * k) for b, k in zip(bouts, kinds, strict=True)]
    tree = linkage(signatures, "complete", "chebyshev")
    groups: Ints = fcluster(tree, apart, "distance")
    return groups


def _kind(bout: Bout) -> str:
    """Bouts of different kinds never share a posture: a book in one hand, a book in both, a book on the desk."""
    handling = _handling([bout])
    return repr(([(g.side, g.noun) for g in handling.grips], [(h.noun, h.kind) for h in handling.holds]))


def _signature(bout: Bout, nouns: Sequence[str], apart: float) -> Floats:
    """Where the landmarks are, which way the body faces the objects, its size, and what its hands and back rest on."""
    seen = bout.observation
    headings = [seen.objects[noun][bout.frames, 3] if noun in seen.objects else np.zeros(1) for noun in nouns]
    turns = [1.5 * apart * wave(heading).mean() for heading in headings for wave in (np.cos, np.sin)]
    size = seen.leg_length * apart / OTHER_SIZE
    rests = np.zeros((len(regions.NAMES), 2))
    if seen.noise <= NOISY:
        for touch in seen.touches:
            if touch.frame == bout.frames[len(bout.frames) // 2] and regions.kind(touch.region) in ("hand", "chest"):
                rests[regions.INDEX[touch.region], int(touch.own)] = 1.01 * apart
    return np.concatenate([seen.landmarks[bout.frames].mean(axis=0).ravel(), turns, [size], rests.ravel()])


def _fit(bouts: Sequence[Bout], ranges: int) -> Posture:
    weights = np.concatenate([np.full(len(bout.frames), bout.frame_weight) for bout in bouts])

    def rows(name: str) -> Floats:
        return np.array([row for bout in bouts for row in getattr(bout.observation, name)[bout.frames]], float)

    noise = float(np.mean([bout.observation.noise for bout in bouts]))
    angles, concentrations = von_mises.fit(rows("angles"), weights)
    handling = _handling(bouts)
    return Posture(
        float(weights.sum() / ranges),
        _evened(angles, noise),
        concentrations,
        np.mean([bout.observation.measured for bout in bouts], axis=0) >= 0.5,
        _gaussian(rows("lengths"), weights),
        unit(np.average(rows("gazes"), axis=0, weights=weights) + 1e-6 * FORWARD),
        tuple(c for c in _contacts(bouts, float(weights.sum()), noise) if not _is_grip(c, handling)),
        _bearings(bouts),
        bool(np.average(rows("standing"), weights=weights) > 0.5),
        noise,
        float(np.mean([bout.observation.leg_length for bout in bouts])),
        handling.grips,
        handling.holds,
        handling.watched,
        tuple(sorted({word for bout in bouts for word in bout.observation.manner})),
    )


def _handling(bouts: Sequence[Bout]) -> Handling:
    """That of the most typical bout. A mean of two ways to hold a cup would hold nothing."""
    marks = np.array([bout.observation.landmarks[bout.frames].mean(axis=0).ravel() for bout in bouts])
    bout = bouts[int(np.linalg.norm(marks - marks.mean(axis=0), axis=1).argmin())]
    read = bout.observation.handlings
    return read[min(read, key=lambda frame: abs(frame - bout.frames.mean()))] if read else Handling()


def _is_grip(contact: Contact, handling: Handling) -> bool:
    """Whether a grip or a hold says it better, or it merely brushes what a hand is at work on."""
    busy = any(contact.region == f"hand_{grip.side}" for grip in handling.grips)
    handled = {hold.noun for hold in handling.holds} | {grip.noun for grip in handling.grips}
    return busy or (not contact.own and contact.target in handled and not _props(contact, handling))


def _props(contact: Contact, handling: Handling) -> bool:
    held = any(contact.target == hold.noun for hold in handling.holds)
    return not held and contact.bears and regions.kind(contact.region) in ("hips", "forearm", "heel", "calf")


def _gaussian(values: Floats, weights: Floats) -> Floats:
    """(2, ...): mean and standard deviation along the first axis."""
    mean = np.average(values, axis=0, weights=weights)
    return np.stack([mean, np.sqrt(np.average((values - mean) ** 2, axis=0, weights=weights))])


def _evened(angles: Floats, noise: float) -> Floats:
    """Shrinks a lean, a twist or a difference between the sides that is no larger than the noise would make."""
    uneven = (angles - angles[joints.MIRRORED] * MIRROR) / 2
    doubt = (noise / LEVER) ** 2
    evened: Floats = angles - uneven * doubt / (uneven**2 + doubt + 1e-12)
    return evened


def _contacts(bouts: Sequence[Bout], total: float, noise: float) -> tuple[Contact, ...]:
    """For each region, the commonest contact beneath it and the commonest beside it, if they are usual."""
    groups: dict[tuple[str, bool, str, bool], list[tuple[Touch, float]]] = defaultdict(list)
    for bout in bouts:
        for touch in bout.observation.touches:
            if touch.target and bout.frames[0] <= touch.frame <= bout.frames[-1]:
                groups[touch.region, touch.bears, touch.target, touch.own].append((touch, bout.frame_weight))
    shares = {key: sum(weight for _, weight in rows) / total for key, rows in groups.items()}
    contacts = {}
    for key in sorted(groups, key=lambda key: shares[key]):
        # A hand between the belly and the chest is on one or the other by chance, and always on the body.
        share = sum(shares[k] for k in groups if k[0] == key[0] and k[3]) if key[3] else shares[key]
        if share >= (USUAL_IF_NOISY if noise > NOISY else USUAL):
            contacts[key[:2]] = _contact(groups[key], min(share, 1.0))
    return tuple(contacts[key] for key in sorted(contacts))


def _contact(rows: Sequence[tuple[Touch, float]], frequency: float) -> Contact:
    touches, weights = [touch for touch, _ in rows], np.array([weight for _, weight in rows])

    def gaussian(name: str) -> Floats:
        values = np.array([getattr(touch, name) for touch in touches])
        known = np.isfinite(values).reshape(len(values), -1).all(axis=1)  # a stand-in has no spots
        return _gaussian(values[known], weights[known]) if known.any() else _gaussian(values, weights)

    first = touches[0]
    directions = unit(gaussian("normal")[0]), unit(gaussian("side")[0])
    places = gaussian("point")[0], gaussian("spot"), gaussian("height")
    piece = Counter(touch.piece for touch in touches).most_common(1)[0][0]
    piece_spot = np.median([touch.piece_spot for touch in touches if touch.piece == piece], axis=0)
    return Contact(first.region, first.target, first.own, *directions, *places, frequency, piece, piece_spot)


def _bearings(bouts: Sequence[Bout]) -> tuple[Bearing, ...]:
    bearings = []
    for noun in sorted({noun for bout in bouts for noun in bout.observation.objects}):
        seen = [bout for bout in bouts if noun in bout.observation.objects]
        rows = np.concatenate([bout.observation.objects[noun][bout.frames] for bout in seen])
        weights = np.concatenate([np.full(len(bout.frames), bout.frame_weight) for bout in seen])
        heading, concentration = von_mises.fit(rows[:, 3], weights)
        sizes, parents, heights = zip(*(bout.observation.standpoints[noun] for bout in seen), strict=True)
        standpoint = np.mean(sizes, axis=0), Counter(parents).most_common(1)[0][0], float(np.median(heights))
        origin = _gaussian(rows[:, :3], weights)[0]
        bearings.append(Bearing(noun, origin, float(heading), float(concentration), *standpoint))
    return tuple(bearings)
