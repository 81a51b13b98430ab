"""Where a body, or what it carries, is in something or close to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from ..arrays import Bools, Floats, Ints, dot, unit
from ..body import joints, regions
from ..body.character import Character
from ..body.hand import hand_of
from ..body.probes import Balls, Probes
from ..geometry.cache import by_content
from ..geometry.field import field_of
from ..geometry.rays import cast
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import FIRM, Scenery, give_of
from ..manipulation.paths import carried
from ..manipulation.volumes import outline_of
from ..settling.bulk import PRESSED, Bulk, apart, bulk_of
from .holds import Body
from .surroundings import NO_JOINT, Loose, Surroundings

# m by which skin may be in furniture and in a prop, and what is carried in anything. Skin on skin has PRESSED.
IN_THE_SET, IN_A_PROP, SET_DOWN = 0.003, 0.003, 0.004
SHOD, UPWARDS = 0.006, 0.7  # m more for a leg; and the upward share of the way out of what can bear something
CLASPED = 0.006  # m more between two hands, whose fingers slip between each other
BERTH, LANDING = 0.008, 0.5  # m that what is carried keeps from the sides of things; and s at its ends when it need not
NEAR = 0.012  # m of a gap that a step might close
AT_HAND = 0.35  # m between the boxes round two people's joints, within which they may touch
TOGETHER = 24  # samples whose balls are sorted into near and far at once
FAR_BELOW = 100.0  # m to the floor of a part that is taken by itself
OUTLINE, CORNERS = 160, 26  # points at most by which what is carried is kept out of things
_ARMS, _HANDS = regions.named(*regions.ARM), regions.named("hand")
_BONES = np.flatnonzero(joints.named("upperarm", "lowerarm", "hand", *joints.FINGERS))
_TIPS = np.searchsorted(_BONES, [joints.INDEX[re.sub(r"_0\d_", "_03_", joints.NAMES[bone])] for bone in _BONES])


class Clashes(NamedTuple):
    """N narrow gaps. Each widens as its mover goes one way, or as its partner goes the other."""

    samples: Ints
    gaps: Floats  # negative for a depth
    points: Floats  # (N, 3)
    ways: Floats  # (N, 3)
    movers: Ints  # a joint of this person's
    partners: Ints  # another, or NO_JOINT
    parts: Ints  # into the loose parts; -1 for anything else


@lru_cache(maxsize=32)
def fine_bulk_of(character: Character) -> Bulk:
    """With the probes by which fingers close on things."""
    coarse = bulk_of(character)
    sets = coarse.probes.where(~coarse.of("hand")), *(hand_of(character, side).probes for side in joints.SIDES)
    columns = ((p.joints, p.weights, p.offsets, p.normals, p.radii, p.regions, p.along) for p in sets)
    return Bulk(Probes(*map(np.concatenate, zip(*columns, strict=True))))


def clashes_of(around: Surroundings, frames: Ints, body: Body) -> Clashes:
    """At these frames, if the joints were as in `body`. In the order of their samples."""
    search = _Search(around, frames, body)
    found = [*search.with_the_set(), *search.with_parts(), *search.with_itself(), *search.with_others()]
    touching, through = _joined(found), _joined(list(search.threaded()))
    keep = np.ones(len(touching.gaps), bool)
    for sample, bone, way in zip(through.samples, through.movers, through.ways, strict=True):
        own = slice(*np.searchsorted(touching.samples, [sample, sample + 1]))  # the far side must not push it further
        keep[own] &= ~joints.MOVED_BY[touching.movers[own], bone] | (touching.ways[own] @ way > -0.5)
    return _joined([Clashes._make(column[keep] for column in touching), through])


def _joined(found: Sequence[Clashes]) -> Clashes:
    columns = [np.concatenate(each) for each in zip(*found, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return Clashes._make(column[order] for column in columns)


@by_content(maxsize=64)
def _outline(part: Part) -> Floats:
    """Its corners, and then points all over it."""
    ways, vertices, spread = np.mgrid[-1:2, -1:2, -1:2].reshape(3, -1), part.mesh.vertices, outline_of(part)
    corners = np.unique((vertices / (np.ptp(vertices, axis=0) + 1e-9) @ ways).argmax(axis=0))
    return np.vstack([vertices[corners], spread[:: 1 + len(spread) // OUTLINE]])


def _narrow(
    samples: Ints, gaps: Floats, points: Floats, ways: Floats, movers: Ints, partners: Ints | int, part: int = -1
) -> Clashes:
    """Of gaps (S, N), to which the rest is broadcast."""
    keep = gaps < NEAR
    rows, movers, others = (np.broadcast_to(each, keep.shape)[keep] for each in (samples[:, None], movers, partners))
    return Clashes(rows, gaps[keep], points[keep], ways[keep], movers, others, np.full(len(rows), part))


def _gaps_to(loose: Loose, transforms: Floats, points: Floats, radii: Floats | float) -> tuple[Floats, Floats]:
    """(S, N) from balls (S, N, 3) to the part, and the ways out of it."""
    turns, (low, high) = transforms[:, :3, :3], loose.part.mesh.bounds
    local, reach = (points - transforms[:, None, :3, 3]) @ turns, np.add(radii, NEAR)[..., None]
    near = ((local > low - reach) & (local < high + reach)).all(axis=2)
    distances, ways = np.full(near.shape, np.inf), np.zeros(local.shape)
    if near.any():
        distances[near], ways[near] = field_of(loose.part).nearest(local[near], float(reach.max()))
    return distances - radii, ways @ turns.swapaxes(1, 2)


def _among(balls: Balls, one: Ints, other: Ints) -> Bools:
    """Which of one set ever come near the box round another."""
    centres, radii, _ = balls
    low, high = (centres[:, other] - radii[:, other, None]).min(1), (centres[:, other] + radii[:, other, None]).max(1)
    off = np.maximum(low[:, None] - centres[:, one], centres[:, one] - high[:, None]).max(axis=2)
    return np.asarray((off < radii[:, one] + NEAR).any(axis=0))


def _apart(balls: Balls, kinds: Ints, one: Ints, other: Ints) -> tuple[Floats, Floats, Ints]:
    """As `apart`, for balls of these regions. Those of an arm fill it, so the way out of it is the shortest."""
    gaps, ways = np.full((len(balls.radii), len(one)), np.inf), np.zeros((len(balls.radii), len(one), 3))
    partners = np.zeros(gaps.shape, int)
    for span in (slice(first, first + TOGETHER) for first in range(0, len(gaps), TOGETHER)):
        some = Balls._make(column[span] for column in balls)
        near = other[_among(some, other, one)]
        if len(near) and len(close := np.flatnonzero(_among(some, one, near))):
            gaps[span, close], ways[span, close], partners[span, close] = apart(some, one[close], near)
    samples, own = which = np.nonzero(_ARMS[kinds[partners]] & (gaps < NEAR))
    offsets = balls.centres[samples, one[own]] - balls.centres[samples, partners[which]]
    radii = balls.radii[samples, one[own]] + balls.radii[samples, partners[which]]
    clasps = _HANDS[kinds[one[own]]] & _HANDS[kinds[partners[which]]]
    gaps[which] = np.linalg.norm(offsets, axis=1) - radii + PRESSED + CLASPED * clasps
    ways[which] = unit(offsets)
    return gaps, ways, partners


def _beyond(scenery: Scenery, starts: Floats, ends: Floats, tips: Floats) -> tuple[Floats, Floats]:
    """(S, N): where a line (S, N, 3) crosses a firm face, the gap of its end or tip to that; and the way back."""
    lines = (ends - starts).reshape(-1, 3)
    lengths, gaps, ways = np.linalg.norm(lines, axis=1), np.full(len(lines), np.inf), np.zeros_like(lines)
    hits = cast(scenery, starts.reshape(-1, 3), unit(lines), float(lengths.max(initial=0)))
    for number in set(hits.thing[hits.distance < lengths].tolist()) - {-1}:
        thing, own = scenery.room.things[number], (hits.thing == number) & (hits.distance < lengths)
        if give_of(thing) <= FIRM:
            normals = unit(thing.part.mesh.face_vectors[hits.face[own]]) @ thing.transform[:3, :3].T
            slants = dot(normals, lines[own])
            ways[own] = -np.sign(slants)[:, None] * normals
            further = dot((tips - ends).reshape(-1, 3)[own], ways[own]).clip(max=0)
            gaps[own] = further - np.abs(slants) * (1 - hits.distance[own] / lengths[own]) - IN_THE_SET
    return gaps.reshape(ends.shape[:2]), ways.reshape(ends.shape)


@dataclass(frozen=True, eq=False)
class _Search:
    around: Surroundings
    frames: Ints
    body: Body

    @cached_property
    def bulk(self) -> Bulk:
        return fine_bulk_of(self.around.character)

    @cached_property
    def balls(self) -> Balls:
        return self.bulk.placed(*self.body)

    @cached_property
    def bones(self) -> Ints:
        return self.bulk.probes.joints[:, 0]

    @cached_property
    def limbs(self) -> Ints:
        """The probes that can be moved: nothing is done about hips."""
        return np.flatnonzero(~self.bulk.of("hips", "waist", "thigh"))

    @cached_property
    def transforms(self) -> list[Floats]:
        return [self.around.transforms(loose, self.frames, self.body) for loose in self.around.loose]

    @cached_property
    def loads(self) -> list[tuple[Loose, Ints, Floats, Ints]]:
        """Each part that is carried, with those samples (S,), its outline (S, N, 3) and its joint (S, 1) at them."""
        found = list[tuple[Loose, Ints, Floats, Ints]]()
        for loose, transforms in zip(self.around.loose, self.transforms, strict=True):
            carriers = loose.carriers[self.frames]
            if len(own := np.flatnonzero((carriers != NO_JOINT) & loose.there[self.frames])):
                found.append((loose, own, carried(transforms[own], _outline(loose.part)), carriers[own, None]))
        return found

    def with_the_set(self) -> Iterator[Clashes]:
        centres, radii = self.balls.centres[:, self.limbs], self.balls.radii[:, self.limbs]
        touch = self.around.scenery.touch(centres.reshape(-1, 3), float(radii.max()))
        gaps = touch.distance.reshape(radii.shape) - radii + IN_THE_SET
        gaps += touch.give.reshape(radii.shape) * self.bulk.probes.loads[self.limbs]
        ways, legs = touch.normal.reshape(centres.shape), self.bulk.of(*regions.LEG)[self.limbs]
        gaps += np.where(legs & (ways[..., 2] > UPWARDS), np.inf, SHOD * legs)  # a foot stays on its ground
        yield _narrow(np.arange(len(gaps)), gaps, centres, ways, self.bones[self.limbs], NO_JOINT)
        for load, own, points, carriers in self.loads:
            distances, ways = self.around.scenery.nearest(points.reshape(-1, 3), NEAR + BERTH)
            ways = ways.reshape(points.shape)
            gaps = distances.reshape(points.shape[:2]) + self._leeway(load, own, ways)
            yield _narrow(own, gaps, points, ways, carriers, NO_JOINT)

    def _leeway(self, load: Loose, samples: Ints, ways: Floats) -> Floats:
        """(S, N). Its points are too small to show a depth in something thin, so they keep off."""
        landing = maximum_filter1d(load.exact, 2 * round(LANDING * self.around.motion.fps) + 1)[self.frames[samples]]
        return np.where(landing[:, None] | (ways[..., 2] > UPWARDS), SET_DOWN, -BERTH)

    def threaded(self) -> Iterator[Clashes]:
        """Bones that pass through something, and lines from a wrist to what it carries that do."""
        starts, every = self.body[0][:, _BONES], np.arange(len(self.frames))
        ends = starts + dot(self.body[1][:, _BONES], self.around.character.skeleton.bones[_BONES, None])
        gaps, ways = _beyond(self.around.scenery, starts, ends, ends[:, _TIPS])
        yield _narrow(every, gaps, ends[:, _TIPS], ways, _BONES, NO_JOINT)
        for _, own, points, carriers in self.loads:
            corners = points[:, :CORNERS]
            wrists = np.broadcast_to(self.body[0][own[:, None], carriers], corners.shape)
            gaps, ways = _beyond(self.around.scenery, wrists, corners, corners)
            yield _narrow(own, gaps + IN_THE_SET + SET_DOWN, corners, ways, carriers, NO_JOINT)
        for number, (loose, at) in enumerate(zip(self.around.loose, self.transforms, strict=True)):
            own, turns = np.flatnonzero(loose.there[self.frames]), at[loose.there[self.frames], :3, :3]
            local = ((each[own] - at[own, None, :3, 3]) @ turns for each in (starts, ends, ends[:, _TIPS]))
            gaps, ways = _beyond(Scenery(Room((Placed(loose.part),), -FAR_BELOW)), *local)
            carriers = loose.carriers[self.frames[own], None]
            yield _narrow(own, gaps, ends[own][:, _TIPS], ways @ turns.swapaxes(1, 2), _BONES, carriers, number)

    def with_parts(self) -> Iterator[Clashes]:
        centres, radii, _ = self.balls
        least, most = centres.min(axis=1), centres.max(axis=1)
        for number, (loose, transforms) in enumerate(zip(self.around.loose, self.transforms, strict=True)):
            box, carriers = loose.part.mesh.bounds, loose.carriers[self.frames]
            middles, size = carried(transforms, box.mean(axis=0)[None])[:, 0], np.linalg.norm(np.ptp(box, axis=0)) / 2
            off = np.linalg.norm(middles - middles.clip(least, most), axis=1) - size
            own = np.flatnonzero(loose.there[self.frames] & (off < AT_HAND))
            gaps, ways = _gaps_to(loose, transforms[own], centres[own], radii[own])
            gaps += IN_A_PROP if loose.group else IN_THE_SET + give_of(Placed(loose.part)) * self.bulk.probes.loads
            gaps[(carriers[own, None] == NO_JOINT) & self.bulk.of("hips", "waist", "thigh")] = np.inf
            yield _narrow(own, gaps, centres[own], ways, self.bones, carriers[own, None], number)
            for load, samples, points, joint in self.loads:
                keep = np.isin(samples, own) & (carriers[samples] != joint[:, 0]) & (load.group != loose.group)
                gaps, ways = _gaps_to(loose, transforms[samples[keep]], points[keep], BERTH)
                gaps += BERTH + self._leeway(load, samples[keep], ways)
                partners = carriers[samples[keep], None]
                yield _narrow(samples[keep], gaps, points[keep], ways, joint[keep], partners)

    def with_itself(self) -> Iterator[Clashes]:
        coarse = bulk_of(self.around.character)
        balls, bones, every = coarse.placed(*self.body), coarse.probes.joints[:, 0], np.arange(len(self.frames))
        for side in joints.SIDES:
            own = np.flatnonzero(coarse.of("forearm", "hand", side=side))
            rest = np.flatnonzero(~coarse.of(*regions.ARM, side=side) & ~coarse.of("heel", "toes"))
            gaps, ways, partners = _apart(balls, coarse.probes.regions, own, rest)
            yield _narrow(every, gaps, balls.centres[:, own], ways, bones[own], bones[partners])

    def with_others(self) -> Iterator[Clashes]:
        """Whoever's arm it is gives way, and no trunk does for it."""
        coarse = bulk_of(self.around.character)
        upper, bones = np.flatnonzero(~coarse.of("hips", "waist", "thigh")), coarse.probes.joints[:, 0]
        for other in self.around.others:
            mine, (theirs, turns) = self.body[0], (each[self.frames] for each in other.body)
            off = np.maximum(mine.min(axis=1) - theirs.max(axis=1), theirs.min(axis=1) - mine.max(axis=1)).clip(0)
            if not len(own := np.flatnonzero(other.there[self.frames] & (dot(off, off) < AT_HAND**2))):
                continue
            bulk = bulk_of(other.character)
            one, two = coarse.placed(mine[own], self.body[1][own]), bulk.placed(theirs[own], turns[own])
            both = Balls._make(np.concatenate(pair, axis=1) for pair in zip(one, two, strict=True))
            kinds = np.append(coarse.probes.regions, bulk.probes.regions)
            gaps, ways, partners = _apart(both, kinds, upper, np.arange(len(bones), len(kinds)))
            gaps[~_ARMS[kinds[upper]] & _ARMS[kinds[partners]]] = np.inf
            yield _narrow(own, gaps, one.centres[:, upper], ways, bones[upper], NO_JOINT)
            for loose, transforms in zip(self.around.loose, self.transforms, strict=True):
                carriers = loose.carriers[self.frames[own]]
                keep = (carriers != NO_JOINT) & loose.there[self.frames[own]]
                gaps, ways = _gaps_to(loose, transforms[own[keep]], two.centres[keep], two.radii[keep])
                gaps[:, bulk.of("hand")] = np.inf  # a hand that is about to take it
                yield _narrow(own[keep], gaps + IN_A_PROP, two.centres[keep], -ways, carriers[keep, None], NO_JOINT)
