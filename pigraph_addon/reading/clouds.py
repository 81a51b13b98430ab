"""Makes a mesh of loose vertices show as coloured points, with a modifier that leaves the mesh as it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from scipy.spatial import cKDTree

from ...learning.arrays import Floats, Ints

SHADE = "pigraph_shade"  # a mesh attribute: each point's material
SHADES = 16  # Solid view shows no attribute on points, only a material's colour, so colours are cut to this many
RADII = (0.001, 0.03)  # metres: the least and greatest size of a point
PROBES = 2_000  # points whose spacing is measured


def palette(colours: Floats) -> tuple[Floats, Ints]:
    """A few colours (S, 3) that stand for many (N, 3), and the one for each. The widest group is halved in turn."""
    groups = [colours[:: len(colours) // (10 * PROBES) + 1]]
    while len(groups) < SHADES:
        spreads = np.array([group.var(axis=0) * len(group) for group in groups])
        widest, channel = np.unravel_index(spreads.argmax(), spreads.shape)
        if spreads.max() < 1e-6:
            break
        group = groups.pop(widest)
        low = group[:, channel] < group[:, channel].mean()
        groups += [group[low], group[~low]]
    shades = np.array([group.mean(axis=0) for group in groups])
    return shades, cKDTree(shades).query(colours)[1]


def show_points(cloud: Object, points: Floats, materials: Sequence[bpy.types.Material], shades: Ints) -> None:
    """`shades` (N,) index the materials. The artist can set the radius on the modifier."""
    data: Any = cloud.data
    data.attributes.new(SHADE, "INT", "POINT").data.foreach_set("value", shades.astype(np.int32))
    for material in materials:
        data.materials.append(material)
    modifier: Any = cloud.modifiers.new("Points", "NODES")
    modifier.node_group = _node_group(materials, _radius(points))


def _radius(points: Floats) -> float:
    """Large enough that most of a surface closes. Spacing is measured in a part of a large cloud, and scaled."""
    step = len(points) // (100 * PROBES) + 1
    some = points[np.random.default_rng(0).integers(len(points), size=len(points) // step)] if step > 1 else points
    gaps = cKDTree(some, balanced_tree=False).query(some[:: len(some) // PROBES + 1], k=[5])[0]
    return float(np.clip(0.6 * np.quantile(np.minimum(gaps, 1), 0.75) / np.sqrt(step), *RADII))


def _node_group(materials: Sequence[bpy.types.Material], radius: float) -> bpy.types.NodeTree:
    """The points of each material are an instance beside the mesh, which passes through for whatever reads it."""
    group: Any = bpy.data.node_groups.new("Scan Points", "GeometryNodeTree")
    group.is_modifier = True
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    size = group.interface.new_socket("Radius", in_out="INPUT", socket_type="NodeSocketFloat")
    size.subtype, size.min_value, size.default_value = "DISTANCE", 0.0, radius

    def node(kind: str, column: int, row: int, **sources: bpy.types.NodeSocket) -> Any:  # noqa: ANN401 (any node)
        made = group.nodes.new(kind)
        made.location = (220 * column, -220 * row)
        for name, source in sources.items():
            group.links.new(source, made.inputs[name])
        return made

    mesh, radii = node("NodeGroupInput", 0, 0).outputs[:2]
    shade = node("GeometryNodeInputNamedAttribute", 0, 1)
    shade.data_type, shade.inputs["Name"].default_value = "INT", SHADE
    instances = node("GeometryNodeGeometryToInstance", 4, 1)
    for index, material in enumerate(materials):
        chosen = node("ShaderNodeMath", 1, index + 1, Value=shade.outputs["Attribute"])
        chosen.operation, chosen.inputs[1].default_value, chosen.inputs[2].default_value = "COMPARE", index, 0.5
        points = node("GeometryNodeMeshToPoints", 2, index + 1, Mesh=mesh, Selection=chosen.outputs[0], Radius=radii)
        painted = node("GeometryNodeSetMaterial", 3, index + 1, Geometry=points.outputs[0])
        painted.inputs["Material"].default_value = material
        group.links.new(painted.outputs[0], instances.inputs[0])
    both = node("GeometryNodeJoinGeometry", 5, 0, Geometry=mesh)
    group.links.new(instances.outputs[0], both.inputs[0])
    node("NodeGroupOutput", 6, 0, Geometry=both.outputs[0])
    tree: bpy.types.NodeTree = group
    return tree
