"""Overlays: ordinary objects that show something in the viewport, and neither render nor count as furniture."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...learning.geometry.mesh import Look, Mesh
from .. import tags
from ..scene import all_or_nothing, in_units, new_collection, new_object, scene
from ..writing.meshes import build_mesh


@contextmanager
def new_overlay(key: str, name: str) -> Iterator[Collection]:
    """A collection to fill, which then takes the place of the earlier overlay of this key. A failure leaves that."""
    earlier = overlays(key)
    with all_or_nothing():
        collection = new_collection(name)
        yield collection
        for block in (collection, *collection.objects):
            block[tags.OVERLAY], block.hide_render = key, True
    remove_overlays(earlier)
    for block in (collection, *collection.objects):
        block.name = re.sub(r"\.\d{3}$", "", block.name)  # the earlier overlay held the plain names


def overlays(key: str | None = None) -> list[Any]:
    """The scene's overlay objects and their collections: of one key, or of all."""
    blocks = (*scene().objects, *scene().collection.children_recursive)
    return [block for block in blocks if tags.has(block, tags.OVERLAY) and key in (None, block[tags.OVERLAY])]


def remove_overlays(blocks: list[Any]) -> None:
    """A collection into which the artist has put something of their own stays."""
    objects = [block for block in blocks if isinstance(block, Object)]
    data = {source.data for source in objects if source.data}
    bpy.data.batch_remove(objects)
    empty = [block for block in blocks if block not in objects and not block.objects and not block.children]
    bpy.data.batch_remove([*empty, *(block for block in data if block.users == 0)])


def add_mark(name: str, mesh: Mesh, look: Look, collection: Collection) -> None:
    if len(mesh.faces):
        added = new_object(name, build_mesh(name, mesh, look), collection)
        added.matrix_world = in_units(np.eye(4))
        added.hide_select = True  # so that a click still picks the furniture under it
