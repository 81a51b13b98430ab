"""The Contact Surface Graph, drawn on the things that it was found in."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from bpy.types import Collection, Object

from ...learning.arrays import Floats, Ints
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.room import FLOOR, Placed
from ...learning.geometry.surface_graph import SurfaceGraph, graph_of, surface_graph
from ...learning.geometry.surface_graph.drawing import drawings
from ...learning.geometry.transforms import to_local
from ..reading.rooms import read_set
from ..results import Shown
from ..scene import in_units, new_object, object_mode, scene, view_layer
from ..writing.meshes import build_mesh
from .overlays import new_overlay

KEY = "contact surfaces"  # of the overlay; no spec has a space
NEAR = 0.25  # metres from a surface, within which a point means it


def show_surfaces(source: Object | str | None = None, reach: tuple[Sequence[float], float] | None = None) -> Shown:
    """Draw the contact surfaces of an object: by default of the selection, or else of all that is shown.

    `reach` is a point in the world and a length, both in metres. With it, only the surfaces within that length of
    the one at the point are coloured. An earlier overlay of surfaces is replaced.
    """
    with object_mode():
        graphs = _graphs(source)
    report = [_counted(graphs)]
    chosen: dict[Placed, Ints] = {thing: np.arange(len(graph.areas)) for thing, graph in graphs.items()}
    start = None
    if reach is not None:
        point, length = _checked(reach)
        touched, start = _touched(graphs, point)
        chosen = {touched: graphs[touched].within_reach(start, length)}
        report.append(f"{len(chosen[touched]) - 1} of {touched.part.name!r} are within {length:g} m of the red one.")
    with new_overlay(KEY, "PiGraph contact surfaces") as collection:
        for thing, nodes in chosen.items():
            _add(thing, graphs[thing], nodes, start, collection)
    return Shown(tuple(collection.objects), tuple(report))


def _graphs(source: Object | str | None) -> dict[Placed, SurfaceGraph]:
    if isinstance(source, str):
        if source not in scene().objects:
            raise unknown("object", source, scene().objects.keys())
        source = scene().objects[source]
    found = read_set(by_shape=False)  # a scan stays whole, and the graph finds its objects
    names = {name for one in ([source] if source else view_layer().objects.selected) for name in found.names_of(one)}
    things = [thing for thing in found.room.things if thing.part.name in names or not (names or source)]
    whole = {name for scan in found.scans for name in found.names_of(scan)}
    graphs = {}
    for thing in things:
        # A scan with no labels still has its floor in it, which would join everything into one object.
        if thing.part.name in whole and thing.part.category in (None, FLOOR):
            graphs[thing] = surface_graph(thing.part.mesh, found.room.floor - thing.transform[2, 3])
        else:
            graphs[thing] = graph_of(thing.part)
    if not any(len(graph.areas) for graph in graphs.values()):
        what = repr(source.name) if source else "The scene"
        raise PiGraphError(f"{what} has no contact surfaces: it is hidden, is a floor, or has no faces.")
    return {thing: graph for thing, graph in graphs.items() if len(graph.areas)}


def _counted(graphs: dict[Placed, SurfaceGraph]) -> str:
    nodes, edges = (sum(len(getattr(graph, name)) for graph in graphs.values()) for name in ("areas", "edges"))
    where = repr(next(iter(graphs)).part.name) if len(graphs) == 1 else f"{len(graphs)} things"
    return f"{nodes} contact surfaces and {edges} edges in {where}."


def _checked(reach: tuple[Sequence[float], float]) -> tuple[Floats, float]:
    refusal = PiGraphError(f"A reach is a point and a length, such as ((0, 0, 0.45), 0.8), and not {reach!r}.")
    try:
        (x, y, z), length = reach
        numbers = np.array([x, y, z, length], float)
    except (TypeError, ValueError):
        raise refusal from None
    if not np.isfinite(numbers).all():
        raise refusal
    return numbers[:3], float(numbers[3])


def _touched(graphs: dict[Placed, SurfaceGraph], point: Floats) -> tuple[Placed, int]:
    found = []
    for thing, graph in graphs.items():
        local = to_local(thing.transform, point)
        node = graph.node_at(local)
        found.append((np.linalg.norm(graph.voxels.points[graph.voxels_of(node)] - local, axis=1).min(), thing, node))
    gap, thing, node = min(found, key=lambda each: each[0])
    if gap > NEAR:
        raise PiGraphError(f"No contact surface is at {point.round(2).tolist()}: the nearest is {gap:.2f} m away.")
    return thing, node


def _add(thing: Placed, graph: SurfaceGraph, nodes: Ints, start: int | None, collection: Collection) -> None:
    for kind, (mesh, look) in drawings(graph, nodes, start).items():
        name = f"{kind} of {thing.part.name}"
        added = new_object(name, build_mesh(name, mesh, look), collection)
        added.matrix_world = in_units(thing.transform)
        added.hide_select = True  # so that a click still picks the furniture under it
        added.show_in_front = kind == "Graph"  # edges run through the furniture
