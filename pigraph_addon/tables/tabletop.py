"""Someone's hands at a table, keyed into the open scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from bpy.types import Object

from ...learning.beat import Beat, plain_word
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError, unknown
from ...learning.manipulation.grasp_files import read_grasps
from ...learning.manipulation.order import Order
from ...learning.manipulation.stance import SEATED_AT, STANDING_AT
from ...learning.progress import Progress, Steps, finish, within
from ...learning.tabletop import playing
from .. import tags
from ..characters.armatures import armature_called
from ..characters.people import mask_all_but_hands
from ..library.opening import open_catalog
from ..model_files import open_model
from ..reading.pointing import Objects, handles_of, selection
from ..reading.rooms import read_set
from ..results import Animated
from ..scene import armature_data, frame_rate, object_mode, undone_after
from ..staging.newcomers import DEFAULT_BODIES, free_name, name_of
from ..staging.sources import absolute, kept_as
from ..whole_numbers import check_whole, is_whole
from ..writing.dismantling import looks_of
from .play_writer import BEAT, keep_play, record_of, write_play
from .plays import play_in_hand, player, read_play
from .plot_arguments import Listed, counts_given, plot_given
from .striking import Strike
from .table_set import cleared, in_parts
from .table_view import frame_table

KEYING = 0.85  # the share of the work that is done when only the keys and the camera are left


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
    check_whole("seed", seed)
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
        with undone_after() as undo:
            _, armature, own, found = cleared(undo, rig, asked, hands_only)
            character = own.character if own else builtin(str(body))
            beat = in_parts(replace(asked, actor=rig or free_name(name_of(character.name))), found)
            room, seen = found.room, looks_of(found)
    order = Order(beat, given, steps and int(steps), counts, at, standing, hand, bool(robot), frame_rate(), own_grasps)
    played = yield from within(playing(order, character, room, known, catalog), 0, KEYING)
    yield Progress(KEYING, "Setting keys")
    with object_mode():
        with ExitStack() as undo:
            strike, armature, own, found = cleared(undo, rig, asked, hands_only)
            if looks_of(found) != seen:
                raise PiGraphError("The scene was changed while the animation was being made. Generate it again.")
            saved = record_of(played, options | {"on": list(asked.chosen)}, armature)
            written = write_play(played, found, own, saved, strike)
        strike.finish()
        (person,), (things,) = written.people, written.things
        if hands_only:
            mask_all_but_hands(person)
        keep_play(
            person, replace(saved, collection=written.collection.name if written.collection else ""), played, written
        )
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
