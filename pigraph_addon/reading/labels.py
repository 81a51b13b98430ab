"""Labels kept on a Blender mesh, so that they follow it through edits, modifiers and saving."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...learning.geometry.room import Labels
from .. import tags
from ..scene import values


def write_labels(mesh: bpy.types.Mesh, labels: Labels, piece_objects: tuple[int, ...] = ()) -> None:
    attribute: Any = mesh.attributes.new(tags.PIECE, "INT", "POINT")
    # Counted from one, since Blender gives a zero to vertices that the artist adds.
    attribute.data.foreach_set("value", labels.vertex_pieces.astype(np.int32) + 1)
    tags.write_record(mesh, tags.LABELS, {"names": labels.names, "objects": [int(n) for n in piece_objects]})


def has_labels(source: bpy.types.Object) -> bool:
    return source.data is not None and tags.has(source.data, tags.LABELS)


def read_labels(source: bpy.types.ID, evaluated: bpy.types.Mesh) -> tuple[Labels | None, tuple[int, ...]]:
    """The labels of an evaluated mesh, and the object of each piece. The names are kept on the source data."""
    attribute: Any = evaluated.attributes.get(tags.PIECE)
    if (
        not tags.has(source, tags.LABELS)
        or attribute is None
        or (attribute.domain, attribute.data_type) != ("POINT", "INT")
    ):
        return None, ()
    record = tags.read_record(source, tags.LABELS)
    try:
        names, objects = tuple(map(str, record["names"])), tuple(map(int, record["objects"]))
    except (KeyError, TypeError, ValueError) as error:
        raise tags.damaged(source, tags.LABELS) from error
    pieces = values(attribute.data, "value", kind=np.int32).astype(int) - 1
    labels = Labels(names, np.where((pieces >= 0) & (pieces < len(names)), pieces, -1))
    return labels, objects if len(objects) == len(names) else tuple(range(len(names)))
