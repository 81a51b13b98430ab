"""Gestures by name, from files and from captures, and where they are written. None of this needs Blender."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ...learning.errors import PiGraphError, unknown
from ...learning.gestures.capture import schema_of
from ...learning.gestures.files import read_schema, schema_from_json, write_schema
from ...learning.gestures.learning import label_of, longest_seen, named, summary_of, with_gestures
from ...learning.gestures.library import gestures_of
from ...learning.gestures.schema import Schema
from ...learning.gestures.segmenting import boundaries_of
from ...learning.io.tracks import SUFFIXES
from ...learning.locomotion.joining import cut
from ...learning.model import Model, save_model
from ..model_files import open_model, own_model
from ..outputs import MODEL_SUFFIX, checked_output
from ..results import Learned
from ..whole_numbers import is_whole

if TYPE_CHECKING:
    from bpy.types import Object

Gesture: TypeAlias = str | Path | Mapping[str, Any]
UNNAMED = "gesture"


def schema_given(gesture: Gesture, model: Path | str | None) -> Schema:
    """A name wins over another gesture's word, and of two gestures with one word the model's own wins."""
    if isinstance(gesture, Mapping):
        schema = schema_from_json(dict(gesture))
        return replace(schema, name=schema.name or UNNAMED)
    if not isinstance(gesture, str | PathLike):
        raise PiGraphError(f"The gesture {gesture!r:.40} is neither a name, a JSON file nor a dict.")
    if not isinstance(gesture, str) or gesture.lower().endswith(".json"):
        return read_schema(gesture)
    known = gestures_of(None if model is None else open_model(model))
    words = {_plain(word): name for name, schema in known.items() for word in schema.words}
    if name := gesture if gesture in known else (words | {_plain(name): name for name in known}).get(_plain(gesture)):
        return replace(known[name], name=name)
    raise unknown("gesture", gesture, known)


def learn_gesture(
    source: Object | Path | str | None = None,
    out: Path | str | None = None,
    name: str | None = None,
    start: int | None = None,
    end: int | None = None,
) -> Learned:
    """Write a captured gesture as a schema with its snippets: to a JSON file, or into a model, created if need be.

    `source` is a track file, or someone in the scene, by default the selected or only one. In the scene, the markers of
    `mark_gesture` are the boundaries, if there are any. `start` and `end` are frames; a file's count from one.
    """
    if out is None:
        raise PiGraphError("Say where the gesture goes, as in out='wave.json'.")
    path = checked_output(out, ".json", MODEL_SUFFIX)
    path = own_model(path) if path.suffix.lower() == MODEL_SUFFIX else path
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise PiGraphError(f"The name {name!r} is not a word.")
    name = name.strip() if name else path.stem if path.suffix.lower() == ".json" else None
    if isinstance(source, PathLike) or (isinstance(source, str) and source.lower().endswith(SUFFIXES)):
        if Path(source).resolve() == path.resolve():
            raise PiGraphError(f"{out}: is the capture itself. Give another file.")
        schema = schema_in(Path(source), name, start, end)
    else:
        from .marks import marked_schema

        schema = marked_schema(source, name, start, end)
    report = (f"{summary_of(schema)}, written to {path}.",)
    if path.suffix.lower() == ".json":
        write_schema(schema, path)
        return Learned(path, (), report, gestures=(schema.name,))
    save_model(model := with_gestures(open_model(path) if path.exists() else Model({}, {}), [schema]), path)
    gaits = tuple(model.gaits.gaits) if model.gaits else ()
    return Learned(path, tuple(model.pigraphs), report, gaits, tuple(model.gestures))


def schema_in(track: Path, name: str | None = None, start: int | None = None, end: int | None = None) -> Schema:
    character, motion, first = longest_seen(track)
    try:
        frames = frames_between(start, end, (first + 1, first + len(motion)), clipped=True)
        motion, name = cut(motion, slice(frames.start - first - 1, frames.stop - first - 1)), name or label_of(track)
        return named(schema_of(character, motion, boundaries_of(character, motion), name), name)
    except PiGraphError as error:
        raise PiGraphError(f"{track}: {error}") from None


def frames_between(start: int | None, end: int | None, whole: tuple[int, int], clipped: bool = False) -> range:
    """By default the `whole`, outside of which there may be nothing."""
    for label, frame in (("start", start), ("end", end)):
        if frame is not None and not is_whole(frame):
            raise PiGraphError(f"The {label} {frame!r} is not a frame.")
    first, last = whole[0] if start is None else int(start), whole[1] if end is None else int(end)
    if clipped and not whole[0] <= min(first, last) <= max(first, last) <= whole[1]:
        raise PiGraphError(f"The frames {first} to {last} are not among its own, {whole[0]} to {whole[1]}.")
    if last <= first:
        raise PiGraphError(f"The end, frame {last}, is not after the start, {first}.")
    return range(first, last + 1)


def _plain(words: str) -> str:
    return re.sub(r"[\s_-]+", " ", words.casefold()).strip()
