"""From a stage that has been played to the values of a scene."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from . import script
from .script import Role, ScriptBeat, ScriptScene
from .speaking import addressed
from .stage import Stage
from .things import UNKNOWN

_RINGING_OFF = (script.HANG_UP, script.PUT_DOWN, script.GIVE)


def scene_of(stage: Stage, number: str) -> ScriptScene:
    """Call it once the whole script is played, since a later pronoun may tell someone's body."""
    company, seen = (
        stage.company,
        {name for beat in stage.beats if not beat.speech for name in (beat.object, beat.second)},
    )
    heard = {beat.actor for beat in stage.beats} - stage.inside.keys() - seen
    cast = tuple(
        Role(
            name,
            company.body(name),
            name not in heard if present is None else present,
            tuple(stage.brings.get(name, ())),
            name in company.left_handed,
        )
        for name, present in stage.cast.items()
    )
    mentioned = sorted(key for key, thing in stage.things.known.items() if not thing.used and key != UNKNOWN)
    return ScriptScene(stage.heading, number, cast, with_ids(_addressed(stage, cast)), tuple(mentioned))


def with_ids(beats: Iterable[ScriptBeat], taken: Collection[str] = ()) -> tuple[ScriptBeat, ...]:
    """An id comes from what the beat is, so it stays when other lines of the script change."""
    counts, found = Counter[str](), []
    for beat in beats:
        what = "\n".join((beat.actor, beat.verb, beat.object, beat.speech.text if beat.speech else beat.source))
        stem = hashlib.sha256(what.encode()).hexdigest()[:8]
        counts[stem] += 1
        while f"{stem}-{counts[stem]}" in taken:
            counts[stem] += 1
        found.append(replace(beat, id=f"{stem}-{counts[stem]}"))
    return tuple(found)


def _addressed(stage: Stage, cast: Iterable[Role]) -> Iterator[ScriptBeat]:
    """A speech is to whom it names; else to the only other one there, or to whoever spoke before.

    Whoever is not in the room is unseen.
    """
    inside, calling, speakers = {role.name for role in cast if role.present}, set[str](), ["", ""]
    for beat in stage.beats:
        if beat.verb in (script.ENTER, script.EXIT):
            inside = inside | {beat.actor} if beat.verb == script.ENTER else inside - {beat.actor}
        elif beat.verb == script.CALL or (beat.verb in _RINGING_OFF and script.noun_of(beat.object) == "phone"):
            calling = calling | {beat.actor} if beat.verb == script.CALL else calling - {beat.actor}
        if beat.speech and beat.actor not in inside:
            beat = replace(beat, speech=replace(beat.speech, unseen=True))
        if beat.speech and not beat.object:
            others, whom = inside - {beat.actor}, addressed(beat.speech, stage.company.names, stage.cast)
            if whom is None and beat.actor not in calling:
                whom = min(others) if len(others) == 1 else next((name for name in speakers if name in others), "")
            beat = replace(beat, object=whom if whom and whom in others else "")
        if beat.speech and not beat.together and beat.actor != speakers[0]:
            speakers = [beat.actor, speakers[0]]
        yield beat
