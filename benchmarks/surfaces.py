"""Speed of the Contact Surface Graph: `python -m pigraph.benchmarks.surfaces DATA`, where DATA holds point_clouds/.

The comparison needs Open3D, of the extra `bench`. On Linux that needs libusb.
"""

from __future__ import annotations

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import trimesh
from scipy.sparse.csgraph import dijkstra

from ..learning.arrays import Floats
from ..learning.catalog.generate import generate
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.surface_graph import SurfaceGraph, surface_graph
from ..learning.geometry.surface_graph.distances import distances_from
from ..learning.io.scans import read_scan

Result = TypeVar("Result")
POINTS = 577_260  # as in the paper
NOISE = 0.003  # metres, one standard deviation
STRAYS = 0.001  # of the points, scattered over a cube of 40 m
PLACES = {"couch": (0.0, 1.0, 0.0), "chair": (-1.1, -0.7, 0.0), "table": (0.7, -0.7, 0.0)}
FLOOR = np.array([[-2, -1.7, 0], [2, -1.7, 0], [2, 1.7, 0], [-2, 1.7, 0]])
REAL = ("room_scan1.pcd", "redwood_sofa.ply")
NO_FACES = np.zeros((0, 3), int)


def timed(work: Callable[[], Result]) -> tuple[Result, float, float]:
    """Its result, and its seconds on the clock and of the processors."""
    clock, processors = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - clock, time.process_time() - processors


def synthetic_cloud(count: int) -> Floats:
    """Three generated pieces of furniture on a floor."""
    rng, pieces = np.random.default_rng(0), [trimesh.Trimesh(FLOOR, [[0, 1, 2], [0, 2, 3]])]
    for category, place in PLACES.items():
        mesh = generate(category, rng).mesh
        pieces.append(trimesh.Trimesh(mesh.vertices + place, mesh.faces, process=False))
    room = trimesh.util.concatenate(pieces)
    points = np.concatenate([trimesh.sample.sample_surface(room, count // 10, seed=seed)[0] for seed in range(10)])
    points += rng.normal(0, NOISE, points.shape)
    points[:: int(1 / STRAYS)] = rng.uniform(-20, 20, points[:: int(1 / STRAYS)].shape)
    return np.asarray(points)


def whole(points: Floats) -> float:
    """Prints the time from points in memory to a graph with nothing left to compute. Returns the CPU's."""
    graph, total, processors = timed(lambda: surface_graph(Mesh(points, NO_FACES), floor=0.0))
    steps = [f"nodes {total:.2f} s"]
    for name in ("edges", "circles", "squares", "distances"):
        _, seconds, more = timed(partial(getattr, graph, name))
        steps.append(f"{name} {seconds:.2f} s")
        total, processors = total + seconds, processors + more
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(f"{len(points):,} synthetic points: {total:.2f} s ({processors:.2f} s CPU):", ", ".join(steps))
    print(f"  {_described(graph)}; peak of the whole process {peak:.2f} GB")
    return processors


def furniture() -> None:
    for category in ("chair", "couch", "bed"):
        meshes = [generate(category, np.random.default_rng(seed)).mesh for seed in range(5)]
        _, clock, processors = zip(*(timed(partial(surface_graph, mesh)) for mesh in meshes), strict=True)
        print(f"generated {category}: median {1e3 * np.median(clock):.0f} ms ({1e3 * np.median(processors):.0f} CPU)")


def table() -> None:
    """Against the paper's naive way, all pairs of voxels, and against one search over all voxels for each node."""
    graph = surface_graph(generate("chair", np.random.default_rng(1)).mesh)
    paths, count = graph.paths, len(graph.areas)
    found, _, steps = timed(lambda: graph.distances)
    true, _, naive = timed(lambda: _all_pairs(graph))
    each = timed(lambda: [distances_from(paths, graph.voxel_nodes, node, count) for node in range(count)])[2]
    print(f"table of a chair ({_described(graph)}), CPU: two steps {steps:.2f} s; equal: {np.allclose(found, true)}")
    print(f"  all pairs {naive:.2f} s ({naive / steps:.0f} times); a search a node {each:.2f} s ({each / steps:.1f})")


def planar_patches(points: Floats, size: float | None) -> list[Any]:
    """Open3D's surfaces, with its defaults. With `size`, the points are first thinned to such voxels."""
    import open3d

    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    cloud = cloud.voxel_down_sample(size) if size else cloud
    cloud.estimate_normals()
    return list(cloud.detect_planar_patches())


def beside_open3d(name: str, points: Floats) -> None:
    """From points to surfaces, normals included."""
    graph, clock, processors = timed(lambda: surface_graph(Mesh(points, NO_FACES)))
    print(f"{name}, {len(points):,} points: {clock:.2f} s ({processors:.2f} s CPU), {_described(graph)}")
    for label, size in (("all points", None), ("thinned to the same voxels", graph.voxels.size)):
        found, clock, processors = timed(partial(planar_patches, points, size))
        print(f"  Open3D, {label}: {clock:.2f} s ({processors:.2f} s CPU), {len(found)} patches")


def _all_pairs(graph: SurfaceGraph) -> Floats:
    groups = [graph.voxels_of(node) for node in range(len(graph.areas))]
    rows = (dijkstra(graph.paths, indices=group).min(axis=0) for group in groups)
    return np.array([[row[group].min() for group in groups] for row in rows])


def _described(graph: SurfaceGraph) -> str:
    voxels = f"{len(graph.voxel_nodes):,} voxels of {100 * graph.voxels.size:.1f} cm"
    return f"{voxels}, {len(graph.areas)} nodes, {len(set(graph.objects))} objects"


def main(data: Path) -> None:
    cloud = synthetic_cloud(POINTS)
    seconds = whole(cloud)
    print(f"  {whole(synthetic_cloud(10 * POINTS)) / seconds:.1f} times as long, of CPU")
    furniture()
    table()
    beside_open3d("synthetic", cloud)
    for name in REAL:
        beside_open3d(name, read_scan(data / "point_clouds" / name).mesh.vertices.astype(float))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
