"""The gestures of a folder: its schema files, and its clips in which someone stays in place and gestures."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..body.character import Character
from ..body.motion import Motion
from ..errors import PiGraphError
from ..io.listing import files_under
from ..io.text import read_text
from ..io.tracks import RIGGED_SUFFIXES, read_captures
from ..locomotion.behaviours import AIRBORNE, NAMED
from ..locomotion.clip import Clip, reference
from ..locomotion.joining import cut
from ..locomotion.library import folder_of, words_of
from ..model import Model
from ..progress import Progress, Steps
from .capture import schema_of
from .checks import uses_hand
from .files import FORMAT, read_schema, schema_to_json
from .schema import Schema
from .segmenting import body_of, boundaries_of
from .variation import takes_targets

ROAMING, BOBBING = 1.0, 0.15  # m over the floor, and up and down, within which the hips stay in place
UPRIGHT = np.cos(np.radians(40))  # of the chest, throughout
SNIFFED = 1 << 20  # bytes
# The beginnings of words for going and for handling things, in which hands are raised and say nothing.
NO_GESTURES = (
    *(stem for stems in (*NAMED.values(), *AIRBORNE.values()) for stem in stems),
    *("walk", "run(s|ning)?$", "jog", "lift", "pick", "put", "grab", "throw", "catch", "drink", "eat", "pour"),
    *("wash", "wip(e|ing)", "sweep", "stir", "typ(e|ing)", "writ(e|ing)", "read(s|ing)?$", "punch", "kick"),
)
FILLERS = frozenset({"take", "clip", "trial", "rec", "recording", "capture", "subject", "ges", "gesture", "final"})
_SEGMENTS = re.compile(r'"segments"\s*:\s*\[\s*\{\s*"(path|hand_motion|head|shrug|hand|delay|waits|count)"')


def is_schema_file(path: Path) -> bool:
    """Whether it looks like one. It may still be refused when it is read."""
    try:
        start = read_text(path, SNIFFED) if path.suffix.lower() == ".json" else ""
    except PiGraphError:
        return False
    return f'"{FORMAT}"' in start or bool(_SEGMENTS.search(start))


def find_schemas(folder: Path | str) -> list[Path]:
    """At any depth, in order of their paths."""
    return list(filter(is_schema_file, files_under(folder)))


def describe_schema(schema: Schema) -> dict[str, Any]:
    hands = sorted({segment.hand or schema.hand for segment in schema.segments if uses_hand(segment)})
    counts = {"segments": len(schema.segments), "snippets": len(schema.snippets)}
    places = {"takes_targets": takes_targets(schema), "locations": list(schema.locations)}
    return {"kind": "gesture", "name": schema.name, "words": list(schema.words), "hands": hands} | counts | places


def with_gestures(model: Model, schemas: Iterable[Schema]) -> Model:
    """Each takes the place of the model's of that name, and they come last."""
    texts = {each.name: json.dumps(schema_to_json(each), separators=(",", ":")) for each in schemas}
    return replace(model, gestures={name: text for name, text in model.gestures.items() if name not in texts} | texts)


def learn_gestures(
    model: Model, files: Sequence[Path], tracks: Sequence[Path], clips: Sequence[Clip]
) -> Steps[tuple[Model, list[Path]]]:
    """With the tracks that are gestures. `clips` are those of the tracks that have been read for a motion graph."""
    found, notes = [(path, read_schema(path)) for path in files], []
    read = {clip.name: clip for clip in clips}
    for number, path in enumerate(tracks):
        yield Progress(number / len(tracks), path.name)
        rigged, whole = path.suffix.lower() in RIGGED_SUFFIXES, path.absolute().as_posix()
        alike = (clip for name, clip in read.items() if whole.endswith(f"/{name}"))
        clip = (read.get(path.stem) or max(alike, key=lambda each: len(each.name), default=None)) if rigged else None
        try:
            character, motion = (reference(), clip.motion) if clip else longest_seen(path)[:2]
            if not (stays_in_place(character, motion) and (boundaries := boundaries_of(character, motion))):
                continue
            if other := re.search(rf"\b({'|'.join(NO_GESTURES)})\w*", (label := label_of(path)).replace("-", " ")):
                notes.append(f"{path.name} is taken for no gesture, as its label says {other[0]!r}.")
            else:
                found.append((path, named(schema_of(character, motion, boundaries, label), label)))
        except PiGraphError as error:
            notes += [f"Left out {error}"] * (bool(clip) or not rigged)  # the motion graph names the others
    schemas: dict[str, Schema] = {}
    for path, schema in found:
        names = (f"{schema.name}-{n}" if n > 1 else schema.name for n in range(1, len(found) + 2))
        name = next(each for each in names if each not in schemas)
        schemas[name] = replace(schema, name=name, words=schema.words if name == schema.name else ())
        notes.append(f"{summary_of(schemas[name])} from {path.absolute().relative_to(folder_of([*files, *tracks]))}.")
    learned = with_gestures(replace(model, notes=(*model.notes, *notes)), schemas.values())
    return learned, [path for path, _ in found[len(files) :]]


def summary_of(schema: Schema) -> str:
    return f"The gesture {schema.name!r}: {len(schema.segments)} segment(s)"


def named(schema: Schema, name: str) -> Schema:
    """A text says it by the words of its name."""
    words = " ".join(re.findall(r"[^\W\d_]+", name.lower()))
    return replace(schema, name=name, words=(words,) if words else ())


def longest_seen(path: Path) -> tuple[Character, Motion, int]:
    """The person who is longest in a track file, and the frame at which they come. Their legs may be unknown."""
    capture = max(read_captures(path), key=lambda each: int(each.present.sum()))
    seen = np.flatnonzero(capture.present)
    return capture.character, cut(capture.motion, slice(seen[0], seen[-1] + 1)), int(seen[0])


def stays_in_place(character: Character, motion: Motion) -> bool:
    """They neither travel, crouch nor bend down."""
    extent = np.ptp(motion.root, axis=0)
    if np.linalg.norm(extent[:2]) > ROAMING or extent[2] > BOBBING:
        return False
    return bool(body_of(character, motion).axes[:, 2, 2].min() > UPRIGHT)


def label_of(path: Path) -> str:
    """Its row of an index; or else the words of its name; or else of its folder's. As in `wave-hello`."""
    folder = path.absolute().parent.name
    sources = words_of(path).removeprefix(folder), path.stem, folder
    return next(filter(None, map(slug_of, sources)), path.stem)


def slug_of(text: str) -> str:
    """What has a number in it, as `Ges01` has, counts only if there are no plain words."""
    tokens = [each.lower() for each in re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text))]
    plain = [each for each in tokens if each.isalpha() and each not in FILLERS]
    stripped = [word for each in tokens if len(word := re.sub(r"\d", "", each)) > 2 and word not in FILLERS]
    return "-".join(plain or stripped)
