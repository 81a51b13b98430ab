"""A changed script against the storyboard of the earlier one: what the artist has done to it is kept."""

from __future__ import annotations

import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count, product
from typing import Any

from ..screenplay.script import ScriptBeat, ScriptScene

PART = "~"  # joins the id of a beat whose words were edited to the numbers of those that came of it


def merged(read: ScriptScene, edited: ScriptScene, new: ScriptScene) -> tuple[ScriptScene, ScriptScene, list[str]]:
    """`edited` is what the artist made of `read`. Returns `new` with the old ids, that with the edits, and notes.

    A beat that the script has changed or cut goes with it, unless it is locked.
    """
    same, changed = _pairs(read.beats, new.beats)
    taken, ids = {beat.id for beat in (*read.beats, *edited.beats)}, same | changed
    spare = (name for number in count(1) if (name := f"new-{number}") not in taken)
    fresh = [replace(b, id=ids.get(b.id) or (next(spare) if b.id in taken else b.id)) for b in new.beats]
    now, was, beats, notes = {beat.id: beat for beat in fresh}, {b.id: b for b in read.beats}, list[ScriptBeat](), []
    for beat in edited.beats:
        origin = beat.id.partition(PART)[0]
        if origin in same.values():
            own = now[origin] if _words(beat) == _words(was[origin]) and beat.id == origin else beat
            beats.append(replace(own, line=now[origin].line, **_choices(beat, was[origin], own)))
        elif beat.locked:
            beats.append(beat)
            notes.append(f"The script has {'changed' if origin in now else 'cut'} a locked beat: {beat.source}")
        elif beat.id in now:
            beats.append(replace(now[origin], take=beat.take))
    for number, beat in enumerate(fresh):
        places = {each.id.partition(PART)[0]: place for place, each in enumerate(beats)}
        if beat.id not in same.values() and beat.id not in places:
            beats.insert(next((places[b.id] + 1 for b in reversed(fresh[:number]) if b.id in places), 0), beat)
    named = {name for beat in beats for name in (beat.actor, beat.object, beat.second)} - {
        role.name for role in new.cast
    }
    cast = (*new.cast, *(role for role in edited.cast if role.name in named))
    return replace(new, beats=tuple(fresh)), replace(new, cast=cast, beats=tuple(beats)), notes


def _words(beat: ScriptBeat) -> tuple[str, ...]:
    return beat.actor, beat.verb, beat.object * (not beat.speech), beat.second, beat.speech.text if beat.speech else ""


def _choices(edited: ScriptBeat, read: ScriptBeat, new: ScriptBeat) -> dict[str, Any]:
    """Each field as the artist set it, or else as the script now has it."""
    names = "take", "locked", "seconds", "framing", "hand"
    return {
        n: getattr(new if getattr(edited, n) == getattr(read, n) and not edited.locked else edited, n) for n in names
    }


def _pairs(old: Sequence[ScriptBeat], new: Sequence[ScriptBeat]) -> tuple[dict[str, str], dict[str, str]]:
    """The old id for each new one: of those that are the same, and of those that are one person's same verb there."""
    same, changed = dict[str, str](), dict[str, str]()
    matcher = SequenceMatcher(None, list(map(_words, old)), list(map(_words, new)), autojunk=False)
    for kind, *bounds in matcher.get_opcodes():
        olds, news = list(old[bounds[0] : bounds[1]]), new[bounds[2] : bounds[3]]
        for beat in news:
            if like := next((each for each in olds if _words(each)[:2] == _words(beat)[:2]), None):
                (same if kind == "equal" else changed)[beat.id] = like.id
                del olds[: olds.index(like) + 1]
    return same, changed


def paired(old: Sequence[ScriptScene], new: Sequence[ScriptScene]) -> list[int | None]:
    """For each new scene, the earlier one that it is: with its heading and most of its beats, or else in its place."""

    def likeness(pair: tuple[int, int]) -> float:
        one, other = old[pair[0]], new[pair[1]]
        shared = len({*map(_words, one.beats)} & {*map(_words, other.beats)})
        share = 2 * shared / max(len(one.beats) + len(other.beats), 1)
        return share + 0.5 * (one.heading == other.heading) + 0.01 * (pair[0] == pair[1])

    found: list[int | None] = [None] * len(new)
    for pair in sorted(product(range(len(old)), range(len(new))), key=likeness, reverse=True):
        if found[pair[1]] is None and pair[0] not in found and (likeness(pair) > 0.3 or pair == (0, 0)):
            found[pair[1]] = pair[0]
    return found


def numbered(
    shots: Sequence[Sequence[str]], earlier: Mapping[str, Sequence[str]], fixed: Mapping[int, str]
) -> list[str]:
    """A label for each shot, which is its beats. One that was there keeps its label, and one between is `3A`.

    `earlier` has the beats of every label that was ever given, and `fixed` the labels of locked shots by index.
    """
    labels = dict(fixed)
    for only_first in (True, False):
        for number, beats in enumerate(shots):
            like = (name for name, own in earlier.items() if set(own[:1] if only_first else own) & set(beats))
            if number not in labels and (name := next((n for n in like if n not in labels.values()), "")):
                labels[number] = name
    last = max(labels, default=-1)
    for number in (number for number in range(len(shots)) if number not in labels):
        taken = {*earlier, *labels.values()}
        stem = labels.get(number - 1, "0").rstrip(string.ascii_uppercase)
        highest = max((int(name.rstrip(string.ascii_uppercase)) for name in taken), default=0)
        labels[number] = str(highest + 1) if number > last else next(n for n in _lettered(stem) if n not in taken)
    return [labels[number] for number in range(len(shots))]


def _lettered(stem: str) -> Iterator[str]:
    for length in count(1):
        yield from (stem + "".join(letters) for letters in product(string.ascii_uppercase, repeat=length))
