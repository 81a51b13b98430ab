"""What a scene's beats ask of its room."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from ..language.itinerary import DIRECTIONS
from ..screenplay import script
from ..screenplay.script import ScriptBeat, ScriptScene, noun_of
from .habits import FOR_ONE, SEATS, TOPS, WORKED_AT, is_small

CARRYING = frozenset(
    {
        script.PICK_UP,
        script.PUT_DOWN,
        script.PUT_INTO,
        script.POUR,
        script.DRINK,
        script.CALL,
        script.HANG_UP,
        script.GIVE,
    }
)
HANDLING = CARRYING | {script.OPEN, script.CLOSE, script.SWITCH}
FROM_AFAR = frozenset({script.LOOK, script.TURN, script.WAIT, script.SAY, script.STAND_UP})
RESTING, WORKING = frozenset({"sit", "lie"}), frozenset({"type", "use", "write"})


class Seat(NamedTuple):
    """Where someone sits or lies."""

    actor: str
    key: str  # empty if their work only implies a chair
    top: str = ""  # the key of the table that it is at
    work: Mapping[str, str] = MappingProxyType({})  # by the key of what lies before them, what they do with it
    verb: str = "sit"


class Want(NamedTuple):
    """A small thing, as it is first used."""

    key: str
    actor: str = ""  # empty if no one touches it
    source: str = ""  # the key of what it is taken from
    at: str = ""  # the key of where the actor then is
    mate: str = ""  # the key of a small thing that it is used with


@dataclass
class Needs:
    keys: dict[str, None] = field(default_factory=dict)  # all that is to be in the room, as it first comes up
    seats: list[Seat] = field(default_factory=list)
    wants: dict[str, Want] = field(default_factory=dict)
    handled: dict[str, list[str]] = field(default_factory=dict)  # by key, the verbs that move or work it
    watchers: dict[str, tuple[str, str]] = field(default_factory=dict)  # by key: who first looks at it, and from where
    brought: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()  # the keys that no beat has

    def starts_open(self, key: str) -> bool:
        """It does if it is shut before it is opened. So does a laptop that no one opens."""
        first = next((verb for verb in self.handled.get(key, ()) if verb in (script.OPEN, script.CLOSE)), "")
        return first == script.CLOSE or (noun_of(key) == "laptop" and not first)


def needs_of(scene: ScriptScene) -> Needs:
    needs = Needs(brought=tuple(dict.fromkeys(key for role in scene.cast for key in role.brings)))
    others = {"", *DIRECTIONS, *(role.name for role in scene.cast), *(beat.actor for beat in scene.beats)}
    places, last = dict[str, str](), dict[str, str]()  # by actor: where they are, and the small thing last used there
    for beat in scene.beats:
        needs.keys |= dict.fromkeys(key for key in _keys(beat) if key not in others and key not in needs.brought)
        things = [key for key in (beat.object, beat.second) if key not in others]
        if beat.verb == script.LOOK and things:
            needs.watchers.setdefault(things[0], (beat.actor, places.get(beat.actor, "")))
        if beat.gesture or beat.verb in FROM_AFAR:
            continue
        _note_use(needs, beat, things)
        if beat.verb in (script.ENTER, script.EXIT):
            places[beat.actor] = last[beat.actor] = ""
        if beat.verb in RESTING:
            _note_seat(needs, beat, things, places.get(beat.actor, ""))
        elif beat.verb in WORKING and noun_of(beat.object) in WORKED_AT:
            _note_work(needs, beat, places.get(beat.actor, ""))
        small = [key for key in things if is_small(noun_of(key))]
        large = next((key for key in things if key not in small), "")
        large = things[0] if beat.verb in RESTING and things else large
        if large and large != places.get(beat.actor) and not (small and beat.verb in WORKING):
            places[beat.actor], last[beat.actor] = large, ""
        for key in (key for key in small if key not in needs.brought):
            partner = next((other for other in small if other != key and other in needs.wants), "")
            source = beat.second if beat.verb == script.PICK_UP and key != beat.second and beat.second in things else ""
            want = Want(key, beat.actor, source, places.get(beat.actor, ""), partner or last.get(beat.actor, ""))
            if key not in needs.wants:
                needs.wants[key], last[beat.actor] = want, key
    needs.mentioned = tuple(key for key in scene.mentioned if key not in {*others, *needs.keys, *needs.brought})
    needs.keys |= dict.fromkeys(needs.mentioned)
    needs.wants |= {key: Want(key) for key in needs.keys if is_small(noun_of(key)) and key not in needs.wants}
    return needs


def _keys(beat: ScriptBeat) -> Iterator[str]:
    yield from (beat.object, beat.second)
    yield from beat.gesture.targets if beat.gesture else ()
    yield from (beat.framing.subject,) if beat.framing else ()


def _note_use(needs: Needs, beat: ScriptBeat, things: list[str]) -> None:
    for key in things:
        noun, own = noun_of(key), key == beat.object
        held = is_small(noun) and noun not in WORKED_AT
        if held or (beat.verb in HANDLING and (own or (beat.verb == script.PUT_INTO and noun not in TOPS))):
            needs.handled.setdefault(key, []).append(beat.verb if own else script.PUT_INTO)


def _note_seat(needs: Needs, beat: ScriptBeat, things: list[str], place: str) -> None:
    key = next((key for key in things if noun_of(key) in SEATS), "")
    top = next((key for key in (*things, place) if noun_of(key) in TOPS), "")
    if not key and things and not (beat.verb == "sit" and top in things):
        return
    if all((seat.actor, seat.key) != (beat.actor, key) for seat in needs.seats):
        needs.seats.append(Seat(beat.actor, key, top if not key or noun_of(key) in FOR_ONE else "", verb=beat.verb))


def _note_work(needs: Needs, beat: ScriptBeat, place: str) -> None:
    """A laptop or a notebook needs no desk for someone on a couch, on a bed or on the floor."""
    on_the_lap = noun_of(place) in (*SEATS, "floor") and noun_of(place) != "chair" and is_small(noun_of(beat.object))
    if on_the_lap or beat.object in needs.brought or any(beat.object in seat.work for seat in needs.seats):
        return
    top = next((key for key in (beat.second, place) if noun_of(key) in TOPS), "")
    own = [n for n, seat in enumerate(needs.seats) if seat.actor == beat.actor and noun_of(seat.key) in ("", "chair")]
    if own:
        seat = needs.seats[own[-1]]
        needs.seats[own[-1]] = seat._replace(top=seat.top or top, work={**seat.work, beat.object: beat.verb})
    else:
        needs.seats.append(Seat(beat.actor, "", top, {beat.object: beat.verb}))
