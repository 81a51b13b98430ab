"""Imports a mesh as a scan, or as a noisy cloud drawn from it, and judges the people in it."""

from __future__ import annotations

import tempfile
from typing import Any

import bpy
import numpy as np
import trimesh

import pigraph
from pigraph.learning.arrays import Floats
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.pigraph_addon.writing.meshes import build_mesh

from .judged import empty_scene, faults

DENSITY, NOISE, OUTLIERS = 2000, 0.01, 0.005  # points a square metre, m, and the share that is anywhere in the room


def cloud_of(mesh: Mesh, rng: np.random.Generator) -> Floats:
    surface = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    points = trimesh.sample.sample_surface(surface, int(surface.area * DENSITY), seed=int(rng.integers(2**31)))[0]
    strays = rng.uniform(mesh.bounds[0], mesh.bounds[1], (int(OUTLIERS * len(points)), 3))
    return np.vstack([points + rng.normal(0, NOISE, points.shape), strays])


def open_scan(mesh: Mesh, cloud: bool, seed: int) -> tuple[str, Mesh, Floats]:
    """In a new scene: the scan's name, the mesh there, and the transform that took it there. Seed 0 moves nothing."""
    rng = np.random.default_rng(seed)
    move = upright(np.append(rng.uniform(-3, 3, 2), 0), rng.uniform(-np.pi, np.pi)) if seed else np.eye(4)
    points = cloud_of(mesh, rng) if cloud else mesh.vertices
    empty_scene()
    with tempfile.TemporaryDirectory() as scratch:
        trimesh.Trimesh(to_world(move, points), None if cloud else mesh.faces, process=False).export(f"{scratch}/a.ply")
        scan: Any = pigraph.import_scan(f"{scratch}/a.ply").objects[0]
    some = np.linspace(0, len(points) - 1, 50).astype(int).tolist()
    landed = np.array([(*scan.data.vertices[number].co, 1) for number in some])
    move = np.linalg.lstsq(np.c_[points[some], np.ones(len(some))], landed, rcond=None)[0].T
    return scan.name, Mesh(to_world(move, mesh.vertices), mesh.faces), move


def judge_scan(spec: str, name: str, mesh: Mesh) -> list[str]:
    """The judge sees no points, so the true mesh takes the scan's place."""
    scan: Any = bpy.data.objects[name]
    scan.modifiers.clear()
    scan.data = build_mesh(name, mesh, None)
    return faults(spec, scan=True)


def hips_of(person: bpy.types.Object) -> Floats:
    assert person.pose is not None
    return np.array(person.matrix_world @ person.pose.bones["pelvis"].head)
