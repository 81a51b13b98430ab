"""What may go when a person's take is replaced."""

from __future__ import annotations

from collections.abc import Collection

from bpy.types import Object

from ...learning.geometry.room import FLOOR
from .. import tags
from ..reading.rooms import Set
from ..writing.belongings import find, held_by, is_referred_to, is_untouched
from .beats import read_beat, staged_people


def loose_things(person: Object, found: Set, but: Collection[Object | None] = ()) -> list[Object]:
    """Their props, and what was added for them if it is as PiGraph left it, and no one and nothing else needs it."""
    others = find(handle for other in staged_people() if other != person for handle in read_beat(other).uses).values()
    loose = [
        thing
        for thing in find(read_beat(person).added).values()
        if thing.get(tags.CATEGORY) != FLOOR and thing not in (*others, *but) and not thing.parent
        if is_untouched(thing) and not is_referred_to(thing)
    ]
    return [*held_by(person), *found.removable(loose)]
