"""An action taught by one pose: it is checked, learned like any recording, and merged into a Model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Floats, unit
from .beat import Action, spec_of
from .body import regions
from .body.character import Character
from .body.goals.aim import EYES, HEAD
from .body.motion import Motion
from .body.probes import probes_of
from .errors import PiGraphError
from .geometry.room import FLOOR, PERSON, Placed, Room
from .geometry.scenery import Scenery, world_bounds
from .geometry.transforms import to_world, upright
from .model import Model, learn_model
from .pigraphs.activation import Activations, borne_share, contacts
from .pigraphs.frames import Frames
from .pigraphs.igraph import on_floor
from .pigraphs.merge import merged, merged_priors
from .pigraphs.posture import Posture
from .pigraphs.supports import support_of
from .progress import finish
from .recording import ActionRange, Capture, Recording

BY_HAND = 0.008  # m of noise: the body may be 3.5 cm from what it is meant to touch, and a hand or foot 5.5
FACING = np.radians(30)  # between where the face points and the nearest part of what it looks at
MEANT = 0.3  # m: an object this near to a pose that touches none is the one that it was meant to touch
SPAN = 1.5  # m from the pelvis to the furthest that a body reaches
SUNK = 0.08  # m inside an object, past which one cannot tell which side of it is meant
DROPS = (0.015, 0.03, 0.045)  # m by which a pose may be let down
SLIGHT = 0.02  # of the body's mass: less than two feet, and not worth letting it down for
PORTABLE = 0.6  # m: the longest side of what is taken to be held, if nothing else carries it
SIGHTED = 2000  # vertices of a thing that are tried as the point looked at


@dataclass(frozen=True, eq=False)
class Example:
    """Someone posed by hand in a room."""

    character: Character
    motion: Motion  # of one frame
    room: Room

    @cached_property
    def capture(self) -> Capture:
        boned = np.array([name is not None for name in self.character.bones])
        return Capture(self.character, self.motion, np.ones(1, bool), boned, BY_HAND)

    @cached_property
    def frames(self) -> Frames:
        return Frames(self.character, self.motion.root, self.motion.rotations, self.capture.measured, BY_HAND)

    @cached_property
    def contacts(self) -> Activations:
        return contacts(self.frames, Scenery(self.room))

    @cached_property
    def touched(self) -> list[Placed]:
        """What it touches but for the floor; first what most of the body does."""
        things = on_floor(self.room, self.contacts)
        numbers, counts = np.unique(things[things >= 0], return_counts=True)
        return [self.room.things[number] for number in numbers[np.argsort(-counts, kind="stable")]]

    def involves(self, thing: Placed) -> bool:
        return thing in self.touched or self.turn_to(thing) < FACING

    def gap(self, thing: Placed | None) -> float:
        """Metres from the body to a thing, or to the floor. Negative if it is inside."""
        centres, radii = self.frames.balls.centres[0], probes_of(self.character).radii
        if thing is None:
            return float((centres[:, 2] - radii).min() - self.room.floor)
        alone = Scenery(Room((thing,), -np.inf))
        return float((alone.touch(centres, np.inf).distance - radii).min())

    def turn_to(self, thing: Placed) -> float:
        """The angle by which the head would have to turn to face a thing."""
        mesh = thing.part.mesh
        some = np.vstack([mesh.vertices[:: 1 + len(mesh.vertices) // SIGHTED], mesh.bounds.mean(axis=0)])
        eyes = self.frames.positions[0, HEAD] + self.frames.turns[0, HEAD] @ EYES
        return float(np.arccos(min((unit(to_world(thing.transform, some) - eyes) @ self.frames.gazes[0]).max(), 1)))


def settled(example: Example) -> Example:
    """A pose that hovers over its seat or the floor, let down until it is borne. What it holds comes along."""
    loose = [n for n, thing in enumerate(example.room.things) if thing in example.touched and _is_held(example, n)]

    def lowered(drop: float) -> Example:
        shift = upright(np.array([0, 0, -drop]), 0.0)
        things = (replace(t, transform=shift @ t.transform) if n in loose else t for n, t in enumerate(room.things))
        motion = replace(example.motion, root=example.motion.root + shift[:3, 3])
        return Example(example.character, motion, replace(room, things=tuple(things)))

    room = example.room
    tried = [example, *map(lowered, DROPS)]
    if seated := next(filter(_is_seated, tried), None):
        return seated
    tried = [each for each in tried if each is example or each.gap(None) > -DROPS[0]]  # and not through the floor
    borne = [borne_share(each.contacts, 1)[0] for each in tried]
    return next(each for each, share in zip(tried, borne, strict=True) if share > max(borne) - SLIGHT)


def object_of(example: Example) -> Placed | None:
    """What an action is done to, if it was not said. None is the floor."""
    if touched := settled(example).touched:
        return touched[0]
    pelvis = example.motion.root[0]
    near = [t for t in example.room.things if t.part.category != FLOOR and _distance(t, pelvis) < SPAN + MEANT]
    return min((thing for thing in near if example.gap(thing) < MEANT), key=example.gap, default=None)


def taught(model: Model | None, example: Example, actions: tuple[Action, ...]) -> tuple[Model, list[str]]:
    """The model with one more posture of these actions, and sentences on what the pose showed."""
    example = settled(example)
    for noun in dict.fromkeys(action.noun for action in actions):
        _check_involved(example, noun)
    for thing in example.touched:
        if (depth := -example.gap(thing)) > SUNK:
            raise PiGraphError(f"The pose is {100 * depth:.0f} cm inside {thing.part.name!r}. Move it out first.")
    recording = Recording("The pose", (example.capture,), example.room, (ActionRange(0, 0, actions),))
    spec, lesson = spec_of(actions), finish(learn_model([recording], 1))
    posture = lesson.pigraphs[spec].postures[0]
    nameless = [thing.part.name for thing in example.touched if thing.part.category is None]
    if not posture.supports:
        if nameless:
            raise PiGraphError(f"The pose rests on {nameless[0]!r}, which is not known to be anything. Name or tag it.")
        raise PiGraphError(f"Nothing carries the pose: it is {100 * example.gap(None):.0f} cm above the floor.")
    model = joined(model or Model({}, {}), lesson)
    report = [f"Taught {spec}, which has {len(model.pigraphs[spec].postures)} posture(s) now.", _account(posture)]
    return model, report + [f"{name!r} is touched, but is left out: its name is no noun." for name in nameless]


def joined(model: Model, other: Model) -> Model:
    """All that either knows. Where both know something, each counts by its ranges."""
    own, new = (sum(pigraph.ranges for pigraph in each.pigraphs.values()) for each in (model, other))
    share = new / (own + new)
    both = {spec: merged(old, other.pigraphs[spec]) for spec, old in model.pigraphs.items() if spec in other.pigraphs}
    pigraphs = dict(sorted((model.pigraphs | other.pigraphs | both).items()))
    hung = {noun: (1 - share) * model.hung.get(noun, height) + share * height for noun, height in other.hung.items()}
    notes = [f"{spec}: {len(graph.postures)} posture(s) from {graph.ranges} range(s)." for spec, graph in both.items()]
    return replace(
        model,
        pigraphs=pigraphs,
        supports=merged_priors(model.supports, other.supports, share),
        hung=model.hung | hung,
        notes=(*(note for note in (*model.notes, *other.notes) if note.partition(":")[0] not in both), *notes),
    )


def without(model: Model, spec: str) -> Model:
    pigraphs = {name: pigraph for name, pigraph in model.pigraphs.items() if name != spec}
    return replace(model, pigraphs=pigraphs, notes=tuple(n for n in model.notes if n.partition(":")[0] != spec))


def _check_involved(example: Example, noun: str) -> None:
    if noun == FLOOR:
        if -1 not in on_floor(example.room, example.contacts):
            raise PiGraphError(f"The pose does not touch the floor: it is {100 * example.gap(None):.0f} cm above it.")
        return
    things = [thing for thing in example.room.things if thing.part.category == noun != PERSON]
    if not things:
        raise PiGraphError(f"The scene has no {noun}. Pick the object, or name or tag it so.")
    if not any(map(example.involves, things)):
        nearest = min(things, key=example.gap)
        raise PiGraphError(
            f"The pose neither touches nor faces {nearest.part.name!r}: it is {100 * example.gap(nearest):.0f} cm "
            f"from it, and the head is turned {np.degrees(example.turn_to(nearest)):.0f} degrees away."
        )


def _is_seated(example: Example) -> bool:
    """Whether a thing bears the trunk, a thigh or a calf."""
    found = example.contacts
    heavy = regions.named(*regions.TRUNK, "thigh", "calf")[found.node] & (on_floor(example.room, found) >= 0)
    return bool(borne_share(found.where(heavy), 1)[0])


def _is_held(example: Example, number: int) -> bool:
    mesh = example.room.things[number].part.mesh
    return bool(np.ptp(mesh.bounds, axis=0).max() < PORTABLE and support_of(example.room, number) is None)


def _distance(thing: Placed, point: Floats) -> float:
    """To the thing's box."""
    low, high = world_bounds(thing)
    return float(np.linalg.norm(point - np.clip(point, low, high)))


def _account(posture: Posture) -> str:
    """What the artist can check at a glance."""
    touching: dict[str, dict[str, None]] = {}
    for contact in posture.contacts:
        if not contact.own:
            touching.setdefault(contact.target, {})[regions.kind(contact.region)] = None
    for grip in posture.grips:
        touching.setdefault(grip.noun, {})["hand"] = None
    parts = [f"{', '.join(kinds)} on the {noun}" for noun, kinds in touching.items()]
    parts += [f"holds the {hold.noun}" for hold in posture.holds]
    parts += [f"eyes on the {posture.watched}"] * bool(posture.watched)
    return f"Seen: {'; '.join(parts)}."
