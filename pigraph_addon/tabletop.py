"""Someone's hands at a table, keyed into the open scene."""

from __future__ import annotations

import uuid
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ..learning.action_plots.actions import NOUNS, kind_of, text_of
from ..learning.action_plots.files import plot_to_json
from ..learning.beat import Beat, plain_word
from ..learning.body.builtin import builtin
from ..learning.errors import PiGraphError, unknown
from ..learning.geometry.room import PERSON
from ..learning.manipulation.grasps import read_grasps
from ..learning.manipulation.stance import SEATED_AT, STANDING_AT
from ..learning.progress import Progress, Steps, finish, within
from ..learning.tabletop import Order, Played, playing
from . import tags
from .armatures import armature_called
from .belongings import body_of, find
from .keys import action_of
from .libraries import open_catalog
from .markers import LONGEST_NAME
from .models import open_model
from .nouns import noun_in
from .people import mask_all_but_hands
from .performing import home_named
from .plays import SavedPlay, play_in_hand, player, read_play, save_play
from .plot_arguments import Listed, counts_given, is_whole, plot_given
from .pointing import Objects, handles_of, parts_of, selection
from .posing import Rig
from .results import Animated
from .rigs import read_rig
from .roles import chosen_parts
from .rooms import Set, read_set
from .scene import armature_data, frame_rate, metres_per_unit, new_collection, object_mode, on_failure, scene
from .snapshots import DEFAULT_BODIES, absolute, free_name, kept_as, name_of
from .striking import Strike, places_of
from .table_view import frame_table
from .takes import stance_of
from .writer import Written, write_take

BEAT = "tabletop"
COLLECTION = "PiGraph tabletop"
LARGEST_PROP = 0.45  # m: a `Chair Orange` is no fruit, and a `Table Glass` no tumbler
KEYING = 0.85  # the share of the work that is done when only the keys and the camera are left


class _Cleared(NamedTuple):
    """The scene at its first frame, without the earlier animation."""

    strike: Strike
    armature: Object | None
    rig: Rig | None
    found: Set


class _OnlyLookedError(Exception):
    """Has a Strike put everything back."""


def tabletop(
    steps: int | None = None,
    seed: int = 0,
    model: Path | str | None = None,
    plot: Listed = None,
    objects: Mapping[str, int] | Sequence[str] | None = None,
    body: str | None = None,
    rig: Object | str | None = None,
    library: Path | str | None = None,
    at: str | None = None,
    on: Objects = None,
    standing: bool | None = None,
    hand: str | None = None,
    hands_only: bool = False,
    robot: bool = False,
    grasps: Path | str | None = None,
) -> Animated:
    """Animate someone who handles the things on a table, in place of the earlier such animation, and set the range.

    There are 20 `steps`, or as many as `plot` has: a file, a text such as `pour bottle cup; drink cup`, or a list of
    such lines. More `steps` continue it. `objects` are how many of each thing there are at least, or a list of nouns.
    `at` is `table`, `desk` or `counter`, and `on` an object that must serve. `grasps` is a file of `save_grasp`.
    """
    place = at, on, standing
    return finish(
        animating(steps, seed, model, plot, objects, body, rig, library, *place, hand, hands_only, robot, grasps)
    )


def animating(
    steps: int | None = None,
    seed: int = 0,
    model: Path | str | None = None,
    plot: Listed = None,
    objects: Mapping[str, int] | Sequence[str] | None = None,
    body: str | None = None,
    rig: Object | str | None = None,
    library: Path | str | None = None,
    at: str | None = None,
    on: Objects = None,
    standing: bool | None = None,
    hand: str | None = None,
    hands_only: bool = False,
    robot: bool = False,
    grasps: Path | str | None = None,
) -> Steps[Animated]:
    """`tabletop`, a little at a time. Until the last step the scene is as it was, and nothing of Blender's is held."""
    if not is_whole(seed):
        raise PiGraphError(f"The seed {seed!r} is not a whole number from zero up.")
    if steps is not None and not is_whole(steps, 1):
        raise PiGraphError(f"The number of steps, {steps!r}, is not a whole number from one up.")
    if at is not None and (at := plain_word(str(at))) not in (*SEATED_AT, *STANDING_AT):
        raise unknown("place to work", at, (*SEATED_AT, *STANDING_AT))
    given, counts, own_grasps = plot_given(plot), counts_given(objects), () if grasps is None else read_grasps(grasps)
    known, catalog = None if model is None else open_model(model), open_catalog(library)
    asked = Beat(BEAT, "", (), int(seed), chosen=handles_of(on), selected=selection())
    with object_mode():
        armature = None if rig is None else armature_called(rig)
        if armature and armature == player() and read_play(armature).before is None:
            body, armature = body or armature_data(armature).get(tags.BODY), None
        body = None if armature else DEFAULT_BODIES[(seed + 1) % 2] if body is None else body
        options = {"seed": int(seed), "model": absolute(model), "library": kept_as(library), "body": body, "at": at}
        options |= {"standing": standing if standing is None else bool(standing), "hand": hand}
        options |= {"hands_only": bool(hands_only), "robot": bool(robot), "grasps": absolute(grasps)}
        rig = armature.name if armature else None
        with suppress(_OnlyLookedError), ExitStack() as undo:
            _, armature, own, found = _cleared(undo, rig, asked, hands_only)
            character = own.character if own else builtin(str(body))
            beat = _in_parts(replace(asked, actor=rig or free_name(name_of(character.name))), found)
            room, seen = found.room, _looks(found)
            raise _OnlyLookedError
    order = Order(beat, given, steps and int(steps), counts, at, standing, hand, bool(robot), frame_rate(), own_grasps)
    played = yield from within(playing(order, character, room, known, catalog), 0, KEYING)
    yield Progress(KEYING, "Setting keys")
    with object_mode():
        with ExitStack() as undo:
            strike, armature, own, found = _cleared(undo, rig, asked, hands_only)
            if _looks(found) != seen:
                raise PiGraphError("The scene was changed while the animation was being made. Generate it again.")
            saved = _record(played, options | {"on": list(asked.chosen)}, armature)
            written = _write(played, found, own, saved, strike)
        strike.finish()
        (person,), (things,) = written.people, written.things
        if hands_only:
            mask_all_but_hands(person)
        _keep(person, replace(saved, collection=written.collection.name if written.collection else ""), played, written)
        frame_table(played, person, [*things.values(), *written.keyed], found, bool(hands_only))
    report = *played.take.report, *catalog.notes, *found.notes, *written.notes
    whole = tuple(thing for thing in things.values() if tags.has(thing, tags.CATEGORY))
    return Animated((person,), whole, played.plot, tuple(saved.starts), played.take.performances[0].scores, report)


def remove_tabletop() -> None:
    """Delete the tabletop animation and what only it needed. The artist's objects and rig are put back as they were."""
    play_in_hand()
    with object_mode():
        with ExitStack() as undo:
            strike = Strike(undo)
            strike.without_furniture(read_set())
        strike.finish()


def read_table_set(person: Object | None) -> Set:
    """The scene without a person, where small objects are also known by the names of what a plot handles."""
    words = {*NOUNS, *(like for noun in NOUNS.values() for like in noun.like)}
    meshes = [source for source in scene().objects if source.type == "MESH"]
    sized = [(noun_in(each.name, words), max(each.dimensions[:]) * metres_per_unit() > LARGEST_PROP) for each in meshes]
    nouns = words & {noun for noun, _ in sized} - {noun for noun, large in sized if large}
    found = read_set(nouns, keep=lambda owner, _: owner != person)
    people = {thing.part.name for thing in found.room.things if thing.part.category == PERSON}
    # What someone else holds is only in the way.
    held = [t for t in found.room.things if t.support in people and kind_of(t.part.category or "") in NOUNS]
    things = (replace(t, part=replace(t.part, category=None)) if t in held else t for t in found.room.things)
    return replace(found, room=replace(found.room, things=tuple(things)))


def _cleared(undo: ExitStack, rig: str | None, beat: Beat, hands_only: bool) -> _Cleared:
    armature = None if rig is None else armature_called(rig)
    if elsewhere := scene().frame_current != scene().frame_start:
        on_failure(undo, scene().frame_set, scene().frame_current)
    strike = Strike(undo)
    own = _own_rig(strike, armature, hands_only) if armature else None
    if elsewhere:
        scene().frame_set(scene().frame_start)
    return _Cleared(
        strike, armature, own, strike.without_furniture(read_table_set(armature), find(beat.chosen).values())
    )


def _looks(found: Set) -> object:
    """What an animation was planned for: the scene, and each thing's name, place and size."""
    things = {
        t.part.name: (t.transform.round(4).tolist(), t.part.mesh.bounds.round(4).tolist()) for t in found.room.things
    }
    return scene().session_uid, frame_rate(), things


def _own_rig(strike: Strike, armature: Object, hands_only: bool) -> Rig:
    if hands_only:
        raise PiGraphError(f"Only a built-in body is shown as hands alone, and {armature.name!r} is your own rig.")
    if tags.has(armature, tags.BEAT):
        raise PiGraphError(f"{armature.name!r} is staged. Remove that first.")
    return read_rig(strike.posable(armature))


def _in_parts(beat: Beat, found: Set) -> Beat:
    selected = tuple(name for parts in parts_of(beat.selected, found).values() for name in parts)
    return replace(beat, chosen=chosen_parts(beat.chosen, found), selected=selected)


def _record(played: Played, options: dict[str, Any], armature: Object | None) -> SavedPlay:
    table, first, action = played.table, scene().frame_start, armature and action_of(armature)
    grids = {name: np.packbits(getattr(table, name)).tobytes().hex() for name in ("free", "within_reach")}
    return SavedPlay(
        uuid.uuid4().hex,
        plot_to_json(played.plot),
        [first + int(start) for start in played.starts],
        first + len(played.take.performances[0].motion) - 1,
        options,
        played.frame.ravel().tolist(),
        grids | {"side": float(table.side), "boxes": {name: box.tolist() for name, box in table.boxes.items()}},
        before=stance_of(armature) if armature else None,
        action=action.name if action else "",
    )


def _write(played: Played, found: Set, rig: Rig | None, saved: SavedPlay, strike: Strike) -> Written:
    own = {name: (source, *found.pieces.get(name, ())) for name, source in found.objects.items()}
    stood = places_of(source for track in played.take.tracks for source in own.get(track.name, ()))
    if (home := home_named(strike.saved.collection if strike.saved else COLLECTION)) is None:
        home = new_collection(COLLECTION)
        on_failure(strike.undo, bpy.data.collections.remove, home)
    strike.homes.add(home)
    written = write_take(played.take, found.room.floor, {BEAT: rig} if rig else {}, not found.has_floor, home, own=own)
    for source in (*written.keyed, *written.people):
        if action := action_of(source):
            action[tags.PLAY] = saved.id
            if source in stood:
                tags.write_record(action, tags.STOOD, stood[source])
    return written if home.all_objects else replace(written, collection=None)


def _keep(person: Object, saved: SavedPlay, played: Played, written: Written) -> None:
    """Note what belongs to the animation, and lay it out on the timeline."""
    tracked = {track.name for track in played.take.tracks}
    for name, thing in written.things[0].items():
        thing[tags.PLAY] = saved.id
        if name not in tracked:
            thing[tags.FURNITURE] = True
    for mesh in body_of(person) if saved.before is None else ():
        mesh[tags.PLAY] = saved.id
    save_play(person, saved)
    scene().frame_end = saved.end
    for number, (step, frame) in enumerate(zip(played.plot.steps, saved.starts, strict=True), 1):
        text = text_of(step).encode()[: LONGEST_NAME - 8].decode(errors="ignore")
        # The brackets keep a step from being read as the start or the end of an action's range.
        scene().timeline_markers.new(f"{number} ({text})", frame=frame).select = False
