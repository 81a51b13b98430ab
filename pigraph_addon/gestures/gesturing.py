"""Gestures in the open scene: who makes one, and taking it away."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import cast

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.beat import Beat
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError, unknown
from ...learning.gestures.schema import Place, Schema
from ...learning.gestures.variation import varied
from ...learning.locomotion.floor_plan import plan_of
from ...learning.locomotion.stance import Stance, heading_along, level
from ...learning.locomotion.stepping import standing
from ...learning.progress import T
from ...learning.take import Performance, Take
from .. import tags
from ..camera.subjects import outermost, read_subject
from ..camera.viewpoint import light_and_aim
from ..characters.armatures import armature_called
from ..characters.rigs import is_person
from ..characters.skins import armature_of
from ..reading.rooms import read_set
from ..results import Gestured
from ..scene import all_or_nothing, armature_data, metres_per_unit, new_collection, object_mode, scene, view_layer
from ..staging.newcomers import free_name, name_of
from ..writing.writer import write_take
from .keys import Draft
from .places import Target, Targets, locations_of, objects_in, person_in, targets_of, things_in
from .playing import HANDS, Played, play
from .records import gesturers, gestures_on
from .sources import Gesture, schema_given

BODY = "woman"
ELBOW_ROOM = 0.55  # m from someone who is added to the nearest thing
PAD = 0.2  # m round a hand's path, which the camera sees


def gesture(
    gesture: Gesture,
    person: Object | str | None = None,
    at: Targets = None,
    count: int | None = None,
    hand: str | None = None,
    frame: int | None = None,
    seconds: float | None = None,
    locations: Mapping[str, Target] | None = None,
    model: Path | str | None = None,
    body: str | None = None,
) -> Gestured:
    """Key a gesture over whatever someone does, from `frame` or the current one, in place of the one that is there.

    `gesture` is a name or a word, a JSON file or a dict. `person` is by default the selected or only one; with nobody,
    or nobody of that `body`, someone is added. `at` is a target or several: objects, names, people, points, `"cursor"`.
    `locations` gives the schema's named ones other places. `seconds` is from its first stroke to the end of its last.
    """
    schema = schema_given(gesture, model)
    schema = varied(schema, _plain(count), targets_of(at, schema), _plain(seconds), locations_of(locations))
    return perform(schema, person, hand, frame, body).result


def perform(
    schema: Schema,
    person: Object | str | None,
    hand: str | None,
    frame: int | None,
    body: str | None,
    instead_of: int | None = None,
) -> Played:
    """`instead_of` is the frame of a gesture of theirs that it replaces, wherever that is."""
    if hand is not None and hand not in tuple(HANDS.values()):
        raise unknown("hand", str(hand), HANDS.values())
    frame = max(scene().frame_current, scene().frame_start) if frame is None else _frame(frame)
    if frame < scene().frame_start:
        raise PiGraphError(f"Frame {frame} is before the scene's first, {scene().frame_start}.")
    with object_mode():
        if armature := _gesturer(person, schema, body):
            return play(armature, schema, frame, hand, instead_of)
        with all_or_nothing():
            armature, heading = _newcomer(schema, body or BODY)
            played = play(armature, schema, frame, hand)
        _frame_camera(armature, heading, list(played.paths.values()))
    return played


def remove_gesture(person: Object | str | None = None, frame: int | None = None) -> None:
    """Take away someone's gesture that is under way at a frame, or all of theirs. What was under it plays again."""
    with object_mode():
        armature = _chosen(gesturers()) if person is None else armature_called(person, "person")
        if not (armature and gestures_on(armature)):
            raise PiGraphError(f"{armature.name!r} has no gesture." if armature else "No one has a gesture.")
        with ExitStack() as undo:
            draft = Draft(armature, undo)
            gone = own = draft.layers.gestures
            if frame is not None and not (gone := tuple(g for g in own if g.frame <= _frame(frame) <= g.last)[-1:]):
                spans = ", ".join(f"{each.frame} to {each.last}" for each in own)
                raise PiGraphError(f"{armature.name!r} has no gesture at frame {frame}, only from {spans}.")
            for each in gone:
                draft.take_off(each)
        draft.finish()


def people_shown() -> list[Object]:
    return [each for each in scene().objects if each.type == "ARMATURE" and each.visible_get() and is_person(each)]


def _plain(number: T) -> T:
    return cast("T", number.item()) if isinstance(number, np.generic) else number


def _frame(frame: object) -> int:
    if not isinstance(frame, Integral) or isinstance(frame, bool):
        raise PiGraphError(f"The frame {frame!r} is not a whole number.")
    return int(frame)


def _gesturer(person: Object | str | None, schema: Schema, body: str | None) -> Object | None:
    """Whoever is a target is not meant, unless they are named."""
    wanted = None if body is None else builtin(body).name
    if person is not None:
        armature = armature_called(person, "person")
        if wanted not in (None, armature_data(armature).get(tags.BODY)):
            raise PiGraphError(f"{armature.name!r} has another body than {body!r}, which is for someone who is added.")
        return armature
    targets = [person_in(name) for name in objects_in(schema)]
    people = [each for each in people_shown() if each not in targets]
    return _chosen([each for each in people if wanted in (None, armature_data(each).get(tags.BODY))])


def _chosen(people: list[Object]) -> Object | None:
    selected = {o if o.type == "ARMATURE" else armature_of(o) for o in view_layer().objects.selected}
    people = [armature for armature in people if armature in selected] or people
    if len(people) > 1:
        raise PiGraphError(f"Choose the person: {', '.join(sorted(repr(each.name) for each in people))}.")
    return next(iter(people), None)


def _newcomer(schema: Schema, body: str) -> tuple[Object, float]:
    """On the free floor nearest to the 3D cursor, facing their targets. With their heading."""
    character, found = builtin(body), read_set(by_shape=False)
    place, ground = np.array(scene().cursor.location[:2]) * metres_per_unit(), level(found.room.floor)
    if found.room.things:
        plan = plan_of(found.room, character)
        free = plan.grid.places[plan.clearances > min(ELBOW_ROOM, 0.9 * plan.clearances.max())]
        if plan.clearance(place) < ELBOW_ROOM and len(free):
            place = free[np.linalg.norm(free - place, axis=1).argmin()]
        ground = plan.ground
    things = things_in(schema, np.array([float(scene().frame_current)])).values()
    points = [*(each.middle.reshape(-1, 3)[0] for each in things), *(t.at for t in schema.targets if _is_point(t))]
    way = np.mean(points, axis=0)[:2] - place if points else np.zeros(2)
    heading = float(heading_along(way)) if np.linalg.norm(way) > ELBOW_ROOM / 2 else 0.0
    pose = standing(character, Stance(place, heading), ground)
    take = Take((Performance(Beat("gesture", free_name(name_of(body)), (), 0), character, pose),))
    written = write_take(take, found.room.floor, None, not found.has_floor, new_collection("PiGraph gesture"))
    return written.people[0], heading


def _is_point(place: Place) -> bool:
    return place.frame == "world" and not (place.name or place.object or place.body)


def _frame_camera(person: Object, heading: float, paths: list[Floats]) -> None:
    with suppress(PiGraphError):
        subject = read_subject([person])
        swept = [(path[:, None] + PAD * np.vstack([np.eye(3), -np.eye(3)])).reshape(-1, 3) for path in paths]
        light_and_aim([person], replace(subject, outline=outermost(np.vstack([subject.outline, *swept]))), heading, ())
