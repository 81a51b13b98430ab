"""The changes to a scene's beats that wait to be applied, as the text of `storyboard.draft`."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import lru_cache

from ...learning.io.typed import from_json, to_json
from ...learning.screenplay.script import ScriptBeat

Beats = tuple[ScriptBeat, ...]


@dataclass(frozen=True)
class Draft:
    """It has the version of the scene's record, which is always read first."""

    basis: tuple[ScriptBeat, ...]  # the beats that it changes, unlocked. Once those are others, it is void
    beats: tuple[ScriptBeat, ...]


def draft_text(staged: Beats, changed: Beats) -> str:
    return "" if changed == staged else json.dumps(to_json(Draft(_basis(staged), changed)))


def drafted_beats(staged: Beats, text: str) -> Beats:
    """Locks are those of the staged beats, since they never wait."""
    if (draft := _parsed(text)).basis != _basis(staged):
        return staged
    locked = {beat.id for beat in staged if beat.locked}
    return tuple(replace(beat, locked=beat.id in locked) for beat in draft.beats)


def _basis(staged: Beats) -> Beats:
    """Not a checksum, which would change with any field that a later version gives a beat."""
    return tuple(replace(beat, locked=False) for beat in staged)


@lru_cache(maxsize=8)
def _parsed(text: str) -> Draft:
    return from_json(Draft, json.loads(text))
