"""The geometry that the scene shows, after modifiers and instancing, in metres."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...learning.arrays import Floats
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.room import Labels
from ...learning.geometry.transforms import to_world
from ..scene import in_metres, scene, values
from .labels import read_labels


@dataclass(frozen=True, eq=False)
class Shape:
    """One mesh, or one instance of it."""

    source: Object
    host: Object  # the object in the scene that shows it: the source itself, or what instances it
    mesh: Mesh  # in the source's own space
    matrix: Floats  # (4, 4): from there to the world in metres; it may scale, shear or mirror
    labels: Labels | None
    piece_objects: tuple[int, ...]

    def moved(self, matrix: Floats) -> Mesh:
        """The mesh under a matrix (4, 4), still wound the same way out."""
        mirrored = np.linalg.det(matrix) < 0
        return Mesh(to_world(matrix, self.mesh.vertices), self.mesh.faces[:, ::-1] if mirrored else self.mesh.faces)


def shown_shapes(wanted: Callable[[Object], bool]) -> list[Shape]:
    """What is seen both in the viewport and in renders, of the wanted hosts, in the order of their names."""
    shapes, read = [], {}
    for instance, source, host in shown_instances(wanted):
        if instance.object.type == "MESH":
            data = instance.object.data
            if (key := data.as_pointer()) not in read:
                read[key] = (triangles(data), *read_labels(source.data or source, data))
            mesh, labels, piece_objects = read[key]
            shapes.append(Shape(source, host, mesh, in_metres(instance.matrix_world), labels, piece_objects))
    return sorted((s for s in shapes if len(s.mesh.vertices)), key=lambda s: (s.host.name_full, s.source.name_full))


def shown_instances(wanted: Callable[[Object], bool]) -> Iterator[tuple[Any, Object, Object]]:
    """Each of Blender's instances with its source and host. It is valid only until the next is asked for."""
    hosts = {host for host in _rendered(scene().collection) if host.visible_get() and wanted(host)}
    for entry in bpy.context.evaluated_depsgraph_get().object_instances:
        instance: Any = entry
        source = instance.object.original
        host = instance.parent.original if instance.is_instance else source
        if instance.show_self and not source.hide_render and host in hosts:
            yield instance, source, host


def shape_of(source: Object) -> Shape:
    """One mesh object, be it hidden or not."""
    data = evaluated_mesh(source)
    return Shape(
        source, source, triangles(data), in_metres(world_matrix(source)), *read_labels(source.data or source, data)
    )


def evaluated_mesh(source: Object) -> bpy.types.Mesh:
    return cast(bpy.types.Mesh, source.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)


def triangles(data: bpy.types.Mesh) -> Mesh:
    corners = _stored(data, ".corner_vert", len(data.loops))
    if corners is None:
        faces = values(data.loop_triangles, "vertices", 3, np.int32)
    else:
        faces = values(corners, "value", kind=np.int32)
        if len(faces) != 3 * len(data.polygons):  # or all are triangles already
            faces = faces[values(data.loop_triangles, "loops", 3, np.int32)]
    return Mesh(positions_of(data).astype(float), faces.reshape(-1, 3).astype(int))


def positions_of(data: bpy.types.Mesh) -> Floats:
    """(V, 3), in single precision."""
    stored = _stored(data, "position", len(data.vertices))
    return values(data.vertices, "co", 3) if stored is None else values(stored, "vector", 3)


def _stored(data: bpy.types.Mesh, name: str, count: int) -> Any:  # noqa: ANN401 (the stubs know no kinds of attribute)
    """An attribute's array, which is copied whole where vertices and loops are read one by one. None in Edit Mode."""
    attribute: Any = data.attributes.get(name)
    return attribute.data if attribute is not None and len(attribute.data) == count else None


def is_switched_on(source: Object) -> bool:
    """Whether Blender evaluates it. It does for one hidden by its eye, but not in an excluded collection."""
    return source.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated


def world_matrix(source: Object) -> Floats:
    """An object's own `matrix_world` is stale if it is switched off; and in 4.5, if a script has changed the scene."""
    if (evaluated := source.evaluated_get(bpy.context.evaluated_depsgraph_get())).is_evaluated:
        return np.array(evaluated.matrix_world, float)
    own = np.array(source.matrix_basis, float)
    return world_matrix(source.parent) @ np.array(source.matrix_parent_inverse, float) @ own if source.parent else own


def lineage(source: Object | None) -> Iterator[Object]:
    """An object, its parent, and so on up."""
    while source is not None:
        yield source
        source = source.parent


def _rendered(collection: Collection) -> Iterator[Object]:
    if not collection.hide_render:
        for member in collection.objects:
            pattern = member.parent and member.parent.instance_type in ("VERTS", "FACES")  # only its copies render
            if not member.hide_render and not pattern:
                yield member
        for child in collection.children:
            yield from _rendered(child)
