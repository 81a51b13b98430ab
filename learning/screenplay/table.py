"""The rows of `beats.tsv`."""

from __future__ import annotations

from collections.abc import Collection

from .script import GIVE, PUT_INTO, SAY, ScriptBeat, ScriptScene, noun_of

COLUMNS = ("character", "action", "object")


def beat_rows(scene: ScriptScene) -> list[tuple[ScriptBeat, tuple[str, str, str]]]:
    """Each beat but speech, with its COLUMNS. What is put into something, or given, is `orange>bowl` or `cup>THEO`."""
    names = {role.name for role in scene.cast}
    return [(beat, (beat.actor, beat.verb, _object(beat, names))) for beat in scene.beats if beat.verb != SAY]


def _object(beat: ScriptBeat, names: Collection[str]) -> str:
    keys = (beat.object, beat.second) if beat.verb in (PUT_INTO, GIVE) else (beat.object,)
    return ">".join(key if key in names else noun_of(key) for key in keys if key) or "-"
