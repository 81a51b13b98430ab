"""Pointers to the artist's objects that a record names, so that the record follows when one is renamed."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import Any

from bpy.types import ID, Object

from .. import tags
from ..scene import scene


def link(person: ID, record: str, names: Iterable[str]) -> None:
    """Remember the objects that one of a person's records names. A part of a scan is `SCAN/part`."""
    objects = scene().objects
    found: list[Any] = [objects.get(name) or objects.get(name.rpartition("/")[0]) for name in names]
    links = {key: dict(group) for key, group in _links(person).items() if key != record}
    if own := {_key(source.name): source for source in found if source and source != person}:
        links[record] = own
    person.pop(tags.LINKS, None)
    if links:
        person[tags.LINKS] = links


def name_now(person: ID, record: str, name: str) -> str:
    """What an object, or a part of a scan, is called since the record was written."""
    links, (whole, _, part) = _links(person).get(record, {}), name.rpartition("/")
    if isinstance(source := links.get(_key(name)), Object):
        return source.name
    return f"{source.name}/{part}" if isinstance(source := links.get(_key(whole)), Object) else name


def _links(person: ID) -> dict[str, Any]:
    links: Any = person.get(tags.LINKS)
    groups = links.items() if hasattr(links, "items") else ()
    return {key: group for key, group in groups if hasattr(group, "items")}


def _key(name: str) -> str:
    """An object's name may be longer than a property's."""
    return hashlib.blake2b(name.encode(), digest_size=8).hexdigest()
