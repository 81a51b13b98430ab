"""What a scene shows, frame after frame, as surfaces to draw. Only what has changed is read again."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Object
from scipy.spatial import cKDTree

from ...learning.arrays import Floats, Ints, cross, unit
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.normals import neighbourhoods
from ...learning.geometry.sightlines import LEAST_CLOUD, grid_cells
from ...learning.geometry.transforms import to_world
from .. import tags
from ..characters.rigs import is_person
from ..characters.skins import armature_of, is_prop
from ..reading.shapes import shown_instances
from ..scene import in_metres, metres_per_unit, values
from .tones import accent_of, grey_of, tint_of

SET, SCAN, PROP, PERSON = range(4)  # kinds of surface, each with lines of its own
SURFEL, MOST_SURFELS = 0.025, 200_000  # m between the squares that stand for a cloud; farther apart, if they are more
HANDY = 0.45  # m across; a smaller thing that moves is a prop, and stands out
CALM = 0.12  # m over which a scan's normals are averaged, so that its noise is not shaded


@dataclass(frozen=True, eq=False)
class Form:
    """A mesh in its own space."""

    mesh: Mesh
    normals: Floats  # (F, 3, 3), at each corner
    slots: Ints  # (F,): each face's material
    read: Floats  # (V, 3): the points as Blender had them, by which a change is noticed
    corners: Ints | None = None  # (F, 3): Blender's number for each


@dataclass(frozen=True, eq=False)
class Solid:
    """A form in the world. It is the same object for as long as it neither moves nor bends."""

    form: Form
    matrix: Floats  # (4, 4), into metres
    colours: Floats  # (S, 3): of each material
    kind: int
    whole: int  # the same for all that one person wears
    restless: bool  # it has changed before, or is likely to
    name: str  # of that whole's object


class Reader:
    """Of one scene. It keeps no Blender data, so it outlasts an undo."""

    def __init__(self, tints: dict[str, int]) -> None:
        """`tints` has each person's number, by name. It is added to, and may be shared between scenes."""
        self._tints = tints
        self._forms: dict[Hashable, Form] = {}
        self._solids: dict[Hashable, Solid] = {}
        self._wholes: dict[str, int] = {}
        self._begun = False

    def solids(self, place: Floats, slack: float) -> list[Solid]:
        """Of the context's scene, at its current frame. A bend of under `slack` radians from `place` is not noticed."""
        shown, fresh = [], dict[int, Form | None]()
        for instance, source, host in shown_instances(_is_drawn):
            evaluated = instance.object
            if evaluated.type != "MESH" and not evaluated.type == source.type == "POINTCLOUD":
                continue
            key = host.name_full, source.name_full, tuple(instance.persistent_id) if instance.is_instance else ()
            if (pointer := evaluated.data.as_pointer()) not in fresh:
                fresh[pointer] = self._form(key, evaluated, source, place, slack)
            if form := fresh[pointer]:
                shown.append(self._solid(key, form, in_metres(instance.matrix_world), evaluated, host))
        self._begun = True
        return shown

    def _form(self, key: Hashable, evaluated: Object, source: Object, place: Floats, slack: float) -> Form | None:
        data: Any = evaluated.data
        old = self._forms.get(key)
        if old and source.type == "MESH" and not source.modifiers and not getattr(source.data, "shape_keys", None):
            return old
        if "position" not in data.attributes:
            return None
        points = values(data.attributes["position"].data, "vector", 3)
        if not len(points) or not np.isfinite(points).all():
            return None
        metres = metres_per_unit() * (max(map(abs, evaluated.matrix_world.to_scale()[:])) or 1)
        if old and old.read.shape == points.shape:
            box = to_world(in_metres(evaluated.matrix_world), old.mesh.bounds)
            gap = np.linalg.norm(place - place.clip(box.min(axis=0), box.max(axis=0)))
            if metres * np.abs(points - old.read).max() <= slack * gap:
                return old
        if evaluated.type == "MESH" and len(data.polygons):
            bent = old if old and all(each.type == "ARMATURE" for each in source.modifiers) else None
            self._forms[key] = _surface(data, points, bent, CALM / metres if tags.has(source, tags.SCAN) else 0)
        elif len(points) >= LEAST_CLOUD:
            self._forms[key] = _surfels(points, metres)
        else:
            return None
        return self._forms[key]

    def _solid(self, key: Hashable, form: Form, matrix: Floats, evaluated: Object, host: Object) -> Solid:
        if (old := self._solids.get(key)) is None:
            self._solids[key] = self._first_seen(form, matrix, evaluated, host)
        elif old.form is not form or not np.array_equal(old.matrix, matrix):
            self._solids[key] = replace(old, form=form, matrix=matrix, restless=True)
        return self._solids[key]

    def _first_seen(self, form: Form, matrix: Floats, evaluated: Object, host: Object) -> Solid:
        materials = [slot.material for slot in evaluated.material_slots] or [None]
        armature = None if is_prop(host) else armature_of(host)
        if armature and is_person(armature):
            tint = self._tints.setdefault(re.sub(r"\.\d+$", "", armature.name).casefold(), len(self._tints))
            colours, kind, name = [tint_of(each, tint) for each in materials], PERSON, armature.name_full
        elif (host.animation_data or armature_of(host)) and _size(form, matrix) < HANDY:
            colours, kind, name = [accent_of(each) for each in materials], PROP, host.name_full
        else:
            scanned = tags.has(host, tags.SCAN) or len(form.read) != len(form.mesh.vertices)
            colours = [(0.97,) * 3] if scanned else [grey_of(each) for each in materials]
            kind, name = SCAN if scanned else SET, host.name_full
        restless = self._begun or bool(armature or host.animation_data)
        whole = self._wholes.setdefault(name, len(self._wholes))
        return Solid(form, matrix, np.array(colours), kind, whole, restless, name)


def world_normals(solid: Solid) -> Floats:
    """(F, 3, 3), not of unit length."""
    turn = np.linalg.pinv(solid.matrix[:3, :3])
    turn /= max(np.abs(turn).max(), 1e-12)
    return np.asarray(solid.form.normals.reshape(-1, 3) @ turn.astype(np.float32)).reshape(-1, 3, 3)


def _size(form: Form, matrix: Floats) -> float:
    return float((np.ptp(form.mesh.bounds, axis=0) * np.linalg.norm(matrix[:3, :3], axis=0)).max())


def _is_drawn(host: Object) -> bool:
    return host.visible_camera and not tags.has(host, tags.OVERLAY)


def _surface(data: Any, points: Floats, bent: Form | None, calm: float) -> Form:  # noqa: ANN401 (the stubs lag)
    """`bent` is the same mesh in another pose, whose faces need not be read again."""
    if bent and bent.corners is not None and len(bent.read) == len(points):
        normals = values(data.corner_normals, "vector", 3).take(bent.corners, axis=0)
        return Form(Mesh(points, bent.mesh.faces), normals, bent.slots, points, bent.corners)
    mesh = Mesh(points, values(data.loop_triangles, "vertices", 3, np.int32))
    slots = np.zeros(len(mesh.faces), np.int32)
    if indices := data.attributes.get("material_index"):
        slots = values(indices.data, "value", kind=np.int32)[values(data.loop_triangle_polygons, "value", 1, np.int32)]
    if calm:
        return Form(mesh, _calmed(points, mesh.vertex_normals, calm)[mesh.faces], slots, points)
    corners = values(data.loop_triangles, "loops", 3, np.int32)
    return Form(mesh, values(data.corner_normals, "vector", 3).take(corners, axis=0), slots, points, corners)


def _calmed(points: Floats, normals: Floats, reach: float) -> Floats:
    """Each normal, averaged with those round it that are roughly like it."""
    firsts, cells = grid_cells(points, reach / 3)
    means = unit(np.stack([np.bincount(cells, axis) for axis in normals.T], axis=1))
    near = cKDTree(points[firsts]).query(points[firsts], k=list(range(1, min(20, len(firsts)) + 1)))[1]
    for _ in range(2):
        likeness = np.einsum("vka,va->vk", means[near], means)
        means = unit(np.einsum("vka,vk->va", means[near], likeness**3))
    return np.asarray(means[cells], np.float32)


def _surfels(points: Floats, metres: float) -> Form:
    """A square in the plane of each cell of a cloud, wide enough to meet its neighbours."""
    size = SURFEL / metres
    while len((found := grid_cells(points, size))[0]) > MOST_SURFELS:
        size *= 1.4
    centres = np.stack([np.bincount(found[1], axis) for axis in points.T], axis=1) / np.bincount(found[1])[:, None]
    _, normals, areas = neighbourhoods(centres)
    normals = _calmed(centres, normals * np.where(normals @ (0.3, 0.5, 0.8) < 0, -1, 1)[:, None], 3 * size)
    radii = 1.7 * np.sqrt(np.minimum(areas, 2 * np.median(areas)))[:, None, None]
    first = unit(cross(normals, np.array([0.48, 0.6, 0.64])))
    corners = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) @ np.stack([first, cross(normals, first)], axis=1)
    vertices = (centres[:, None] + radii * corners).reshape(-1, 3)
    faces = np.arange(len(vertices)).reshape(-1, 4)[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)
    return Form(Mesh(vertices, faces), normals.repeat(6, axis=0).reshape(-1, 3, 3), np.zeros(len(faces), int), points)
