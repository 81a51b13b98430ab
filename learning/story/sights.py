"""What gestures are aimed at. A thing that the room lacks is added where it can be seen and pointed at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..beat import draws
from ..errors import PiGraphError
from ..geometry.room import Placed
from ..geometry.transforms import upright, wrapped
from ..geometry.walls import WALL
from ..locomotion.floor_plan import FloorPlan, plan_of
from ..locomotion.stance import Stance, ahead_of, heading_along, stance_of
from ..pigraphs.choices import serves, serving
from ..pigraphs.spots import middle_of
from .blocking import Blocking
from .casting import Actor, Carried, as_a_part
from .furnishing import destination

AWAY, ALONE = 2.8, 1.5  # m to what is pointed at; and from anyone else, for it and for whoever points
FAN, ASIDE = np.radians([55, 35])  # to each side, over which several new things are spread; and where one stands
RANGES, BEARINGS = np.linspace(1.4, 4, 9), np.radians(np.arange(-180, 180, 10))  # of the places that are tried
PER_RADIAN, BLOCKED = 2.0, 6.0  # in m: the costs of being off the bearing, and of being hidden or in the way
ROOMY = 0.9  # m of clearance that a new thing is likely to need
VIEWS = 200  # places from which to point that are tried


def find_sights(blocking: Blocking, cast: Sequence[Actor]) -> None:
    """Once all poses are known, since what one of them brings can be pointed at before."""
    for actor in cast:
        marks = blocking.marks[actor.name]
        for number, mark in enumerate(marks):
            found = {name: _existing(name, actor, number, blocking) for name in mark.deed.targets}
            if not set(found) - set(blocking.marks):
                marks[number] = replace(mark, sights={name: sight for name, sight in found.items() if sight})
                continue
            view = _view(actor, number, blocking) or _first_view(actor, list(found.values()), blocking)
            missing = [name for name, sight in found.items() if not sight]
            for name, bearing in zip(missing, np.linspace(FAN, -FAN, len(missing)), strict=True):
                wanted = view.heading + (bearing if len(missing) > 1 else -ASIDE)
                sight = _existing(name, actor, number, blocking)  # a desk may have come with a laptop
                found[name] = sight or _added(name, actor, Stance(view.place, wanted), blocking)
            marks[number] = replace(marks[number], sights={name: sight for name, sight in found.items() if sight})


def _existing(name: str, actor: Actor, number: int, blocking: Blocking) -> Placed | Carried | None:
    """What the user picked comes first, then what is in someone's hand, then what the text uses, then the nearest."""
    if name in blocking.marks:
        return Carried(name, "head")
    there, beat = serving(name, blocking.room, draws(actor.beat, "sights")), actor.beat
    poses = [(who, mark.pose) for who, marks in blocking.marks.items() for mark in marks if mark.pose]
    for who, pose in () if any(thing.part.name in beat.chosen for thing in there) else poses:
        for prop in (each for each in pose.added if each.part.name in pose.held and serves(each, name)):
            return Carried(who, pose.held[prop.part.name])
    used = {name for _, pose in poses for name in pose.used}
    used |= {mark.thing.part.name for marks in blocking.marks.values() for mark in marks if mark.thing}
    view = _view(actor, number, blocking)

    def dislike(thing: Placed) -> tuple[float, ...]:
        own, far = thing.part.name, np.linalg.norm(middle_of(thing)[:2] - (view.place if view else 0))
        return (
            own not in beat.chosen,
            own not in beat.selected,
            thing.part.category != name,
            own not in used,
            float(far),
        )

    return min(there, key=dislike, default=None)


def _view(actor: Actor, number: int, blocking: Blocking) -> Stance | None:
    """About where they are at that deed, if that is known."""
    marks = blocking.marks[actor.name]
    for mark in reversed(marks[: number + 1]):
        if mark.pose and (not mark.roams or (mark is marks[0] and actor.start is None and not mark.deed.gait)):
            return stance_of(mark.pose.motion)
        if mark.place is not None:
            return Stance(mark.place, 0.0)
    start = actor.start or marks[0].start
    return start and Stance(start.place, float(np.nan_to_num(start.heading)))


def _first_view(actor: Actor, sights: Sequence[Placed | Carried | None], blocking: Blocking) -> Stance:
    """Someone who has been nowhere yet begins where they see what there is."""
    plan, marks = plan_of(blocking.room, actor.character), blocking.marks[actor.name]
    places = plan.free_places(VIEWS, draws(actor.beat, "view"))
    points = [middle_of(sight)[:2] for sight in sights if isinstance(sight, Placed)]
    costs = BLOCKED * _crowded(places, blocking) + (0.1 if points else 1) * np.hypot(*places.T)
    for point in points:
        costs += np.abs(np.linalg.norm(places - point, axis=1) - AWAY) + BLOCKED * _hidden(plan, places, point)
    place = places[costs.argmin()]
    view = Stance(place, float(heading_along(np.mean(points, axis=0) - place)) + ASIDE / 2 if points else 0.0)
    marks[0] = replace(marks[0], start=view)
    return view


def _added(noun: str, actor: Actor, view: Stance, blocking: Blocking) -> Placed:
    """About where the view faces, with its front to it."""
    if noun not in blocking.catalog.categories:
        raise PiGraphError(
            f"{actor.name} cannot gesture at the {noun}: the scene has none, and there is no model of one."
        )
    plan = plan_of(blocking.room, actor.character)
    ranges, bearings = (each.ravel() for each in np.meshgrid(RANGES, BEARINGS))
    places = view.place + ranges[:, None] * ahead_of(bearings)
    costs = np.abs(ranges - AWAY) + PER_RADIAN * np.abs(wrapped(bearings - view.heading))
    costs += BLOCKED * (_hidden(plan, places, view.place) | _crowded(places, blocking))
    costs += BLOCKED * (1 - plan.clearance(places) / ROOMY).clip(0)
    poses = dict.fromkeys(mark.pose for marks in blocking.marks.values() for mark in marks if mark.pose)
    room = blocking.room.having(*(as_a_part(f"someone {n}", p.character, p.motion) for n, p in enumerate(poses)))
    rng = draws(actor.beat, f"sight {noun}")
    added = destination(noun, actor, room, places[costs.argmin()], blocking.model, blocking.catalog, rng)
    base, place = added[0], added[0].transform[:3, 3]
    radius = np.linalg.norm(np.abs(base.part.mesh.bounds[:, :2]).max(axis=0))
    if base.part.category != WALL and plan.clearance(place[:2]) > radius + plan.least:
        turn = upright(place, float(heading_along(view.place - place[:2]))) @ np.linalg.inv(base.transform)
        added = [replace(each, transform=turn @ each.transform) for each in added]
    blocking.add(added)
    blocking.notes.append(f"Added {' and '.join(f'a {thing.part.category}' for thing in added)}.")
    return next(thing for thing in added if serves(thing, noun))


def _hidden(plan: FloorPlan, places: Floats, point: Floats) -> Bools:
    """(N,): whether something high stands between. What is at the point itself does not count."""
    lines = point + np.multiply.outer(np.linspace(0.3, 1, 30), places - point)
    return np.asarray(
        ((plan.grid.read(plan.high, lines) < plan.grid.cell) & (plan.grid.beyond(lines) <= 0)).any(axis=0)
    )


def _crowded(places: Floats, blocking: Blocking) -> Bools:
    """(N,): whether someone begins or takes a pose near."""
    marks = [mark for own in blocking.marks.values() for mark in own]
    taken = [m.start.place for m in marks if m.start] + [m.pose.motion.root[0, :2] for m in marks if m.pose]
    return np.asarray((np.linalg.norm(places[:, None] - np.reshape(taken, (-1, 2)), axis=2) < ALONE).any(axis=1))
