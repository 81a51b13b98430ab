"""The bodies, names and seeds of people who are added to the scene."""

from __future__ import annotations

from collections.abc import Collection

import bpy

DEFAULT_BODIES = ("man", "woman")
SEEDS_APART = 1000  # between the people of one text, so that the next seed never repeats the next person's pose


def name_of(body: str) -> str:
    return body.replace("_", " ").capitalize()


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def free_name(name: str, taken: Collection[str] = ()) -> str:
    """The name that Blender would give a new object, so that the report and the outliner agree."""
    free, number = name, 0
    while free in taken or free in bpy.data.objects:
        number += 1
        free = f"{name}.{number:03}"
    return free
