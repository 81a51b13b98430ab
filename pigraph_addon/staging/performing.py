"""Beats played in the open scene, by new people or in place of their earlier takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bpy.types import Object

from ...learning.geometry.room import Room
from ...learning.staging import stage
from ...learning.take import Performance, Take
from .. import tags
from ..characters.posing import Rig
from ..library.opening import open_catalog
from ..model_files import open_model
from ..reading.oddities import oddities
from ..reading.pointing import parts_of
from ..reading.rooms import Set, read_set
from ..results import Staged
from ..scene import view_layer
from ..writing.belongings import find, handle_of, stamp
from ..writing.writer import write_take
from .beats import SavedBeat, home_of, read_beat, save_beat
from .leaving import loose_things
from .roles import Role, beat_of, check_kept, parting, with_pins
from .shelf import clear_shelf, hand_over, shelve
from .takes import History, handles_in, history_of, save_history, with_room_for_one_more
from .whereabouts import noted


def perform(cast: Sequence[Role], keep_seat: bool, notes: Sequence[str] = ()) -> Staged:
    """The beats share one model and one library, and only the first may replace a take.

    With `keep_seat` that person stays on their seat, and with whatever they use that cannot be laid out anew.
    """
    asked, earlier = cast[0].saved, cast[0].earlier
    model = None if asked.model is None else open_model(asked.model)
    catalog = open_catalog(asked.library)
    history = history_of(earlier) if earlier else History()
    nouns = {action.noun for role in cast for action in role.saved.beat.actions}
    found = read_set(nouns, keep=lambda owner, _: owner != earlier, aliases=asked.aliases)
    found = found.without(cast[0].ignored)
    leaving, kept = parting(cast[0], earlier, found, keep_seat) if earlier and history.takes else ([], [])
    room = _room_for(earlier, found, leaving)
    take = stage([(beat_of(role, found, kept, keep_seat), role.character) for role in cast], room, model, catalog)
    check_kept(take.performances[0], kept, room)
    take = replace(take, performances=(with_pins(take.performances[0], cast[0], room), *take.performances[1:]))
    played = [_played(role.saved, each, found) for role, each in zip(cast, take.performances, strict=True)]
    if earlier and history.takes:
        # A seat that was kept for the new take, which has no use for it, goes as well.
        used = {name for performance in take.performances for name in performance.used}
        needed = [source for name, source in found.objects.items() if name in used and source not in leaving]
        leaving = loose_things(earlier, found, but=needed)
    rigs = {role.saved.beat.id: role.player for role in cast if isinstance(role.player, Rig)}
    originals = {t.part.key: (found.objects[t.part.name], t) for t in found.room.things if t.part.name in found.objects}
    written = write_take(take, found.room.floor, rigs, not found.has_floor, home_of(asked), originals)
    if earlier:
        _make_way(earlier, leaving, written.people[0], asked.beat.actor, written.things[0])
    objects = dict(found.objects)
    for number, (role, performance, person) in enumerate(zip(cast, take.performances, written.people, strict=True)):
        objects |= written.things[number]
        uses = tuple(handle_of(objects[name]) if name in objects else name for name in performance.used)
        staying = find(history.takes[read_beat(person).shown].saved.added) if role.earlier and history.takes else {}
        added = (*staying, *map(handle_of, written.things[number].values()))
        home = written.collection.name if written.collection else role.saved.collection
        saved = replace(played[number], uses=uses, added=added, collection=home)
        view_layer().update()
        saved = replace(saved, whereabouts=noted(person, uses, found.room.floor, performance.eyeline, role.pins))
        record_take(person, saved, History() if number else history)
    things = tuple(thing for own in written.things for thing in own.values())
    report = *take.report, *notes, *catalog.notes, *_doubts(take, found), *written.notes
    return Staged(written.people, things, tuple(saved.scores for saved in played), report)


def _room_for(person: Object | None, found: Set, leaving: list[Object]) -> Room:
    free = (thing for thing in found.room.things if not (person and thing.support == person.name))
    return replace(found.room, things=tuple(t for t in free if found.objects.get(t.part.name) not in leaving))


def _played(saved: SavedBeat, performance: Performance, found: Set) -> SavedBeat:
    """Of all that was selected, only what served is remembered."""
    parts = parts_of(saved.beat.selected, found)
    selected = tuple(handle for handle, names in parts.items() if set(names) & set(performance.used))
    scores = {name: float(score) for name, score in performance.scores.items()}
    return replace(saved, beat=replace(saved.beat, selected=selected), scores=scores)


def _make_way(earlier: Object, leaving: list[Object], person: Object, name: str, things: Mapping[str, Object]) -> None:
    """Shelve what the new take replaces, and let its objects have the names that are freed."""
    if not tags.has(earlier, tags.BEAT):
        return
    shelve(earlier, leaving)
    if person != earlier:
        hand_over(earlier, person, name)
    person.name = name
    for thing in things.values():
        thing.name = str(thing.get(tags.CATEGORY, thing.name)).capitalize()
        stamp(thing)


def record_take(person: Object, saved: SavedBeat, history: History) -> None:
    """The new take comes after all others, so none is lost by going back and taking again."""
    history = with_room_for_one_more(history)
    save_beat(person, replace(saved, shown=len(history.takes), takes=len(history.takes) + 1))
    if history != History():
        save_history(person, history)
        clear_shelf(person, but=handles_in(history))


def _doubts(take: Take, found: Set) -> list[str]:
    used = {name for performance in take.performances for name in performance.used}
    odd = [note for thing in found.room.things if thing.part.name in used for note in oddities(thing.part)]
    return [*odd, *found.notes]
