"""A bone map: by standard joint, the name of a rig's bone, or None for a joint that is to have none."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from ..errors import PiGraphError, unknown
from . import joints

BoneMap: TypeAlias = dict[str, str | None]
NEEDED = tuple(
    name
    for name in joints.NAMES
    if name.startswith(("pelvis", "thigh", "calf", "foot", "upperarm", "lowerarm", "hand"))
)


def checked_map(given: object) -> BoneMap:
    """In the order of the joints. An empty name is no bone."""
    if not isinstance(given, Mapping):
        raise PiGraphError('A bone map gives a bone for each joint, as {"pelvis": "Hips"} does.')
    taken: dict[str, str] = {}
    for joint, bone in given.items():
        if joint not in joints.INDEX:
            raise unknown("joint", str(joint), joints.NAMES)
        if not isinstance(bone, str | None):
            raise PiGraphError(f"The bone of {joint} is {bone!r}, which is not a name.")
        if bone and taken.setdefault(bone, joint) != joint:
            raise PiGraphError(f"The bone {bone!r} is given for both {taken[bone]} and {joint}.")
    return {joint: given[joint] or None for joint in joints.NAMES if joint in given}
