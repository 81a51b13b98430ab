"""The kinds of thing that the open scene holds, found without reading any geometry."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from bpy.types import Object

from ...learning.geometry.room import PERSON
from ...learning.geometry.scan import noun_of
from ...learning.recognition.shapes import shaped_nouns
from .. import tags
from ..scene import scene
from .labels import has_labels
from .nouns import noun_in, words_of


def scene_categories() -> set[str]:
    """By tag, and by the labels of a scan."""
    nouns = set[str | None]()
    for source in _things():
        tag = source.get(tags.CATEGORY)
        nouns.add(noun_of(tag) if isinstance(tag, str) else None)
        if source.data and has_labels(source) and tags.has(source, tags.SCAN):
            nouns.update(noun_of(str(label)) for label in tags.read_record(source.data, tags.LABELS).get("names", ()))
    return {noun for noun in nouns if noun and noun != PERSON}


def named_by(nouns: Collection[str]) -> set[str]:
    """Those of the nouns that something is named or tagged as, or may be known as by its shape."""
    found = (noun_in(str(source.get(tags.CATEGORY, source.name)), nouns) for source in _things())
    return {noun for noun in (*found, *shaped_nouns()) if noun and noun in nouns}


def words_in_names() -> set[str]:
    return words_in(source.name for source in _things() if not tags.has(source, tags.ADDED))


def words_in(texts: Iterable[str]) -> set[str]:
    """Each word, and each two that follow one another as one."""
    split = map(words_of, texts)
    return {"".join(words[n : n + size]) for words in split for n in range(len(words)) for size in (1, 2)}


def _things() -> list[Object]:
    return [source for source in scene().objects if source.type not in ("ARMATURE", "CAMERA", "LIGHT")]
