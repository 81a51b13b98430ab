"""How well contacts hold on an artist's rig: `python -m pigraph.benchmarks.rigs [RIG ...] [--pictures FOLDER]`.

Each rig carries a built-in body's mesh, stretched to proportions that no built-in body has. All is measured in
centimetres on the meshes as Blender evaluates them, with its own nearest-point search. Each figure is the worst one.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

import pigraph

from ..learning.arrays import Bools, Floats
from ..learning.body import joints
from ..learning.geometry.mesh import Mesh
from ..pigraph_addon import tags
from ..pigraph_addon.camera.stills import render_still
from ..pigraph_addon.characters.rigs import read_rig
from ..pigraph_addon.reading.shapes import shape_of, world_matrix
from ..pigraph_addon.scene import scene
from ..tools.other_rigs import NAMINGS, build_other_rig
from ..tools.rigify_rig import build_rigify_rig
from .judged import empty_scene, quiet

BOUND = 2.0  # cm
DEEP = 0.06  # m from which a seat is looked for, above a vertex
SCRIPT = "INT. KITCHEN - DAY\n\nMARA walks to the table and sits on a chair. She picks up a cup and drinks.\n"
RIGS: dict[str, Callable[[], Any]] = {
    "rigify_human": build_rigify_rig,
    "rigify_basic": partial(build_rigify_rig, "woman", basic=True),
    **{naming: partial(build_other_rig, naming) for naming in NAMINGS},
}


def in_world(source: Any) -> Mesh:  # noqa: ANN401 (an object)
    return shape_of(source).moved(world_matrix(source))


class Figure:
    """A rig's mesh, and which of its vertices are which part."""

    def __init__(self, rig: Any, picture: Callable[[str, list[Any]], None]) -> None:  # noqa: ANN401 (an object)
        self.rig, self.picture, self.mesh = rig, picture, next(child for child in rig.children if child.modifiers)
        self.joints = read_rig(rig).character.skin.joints[:, 0]

    def part(self, *names: str, side: str = "") -> Bools:
        return np.asarray(joints.named(*names, side=side)[self.joints])

    def at(self, frame: int) -> Floats:
        scene().frame_set(frame)
        return in_world(self.mesh).vertices

    def soles(self, vertices: Floats) -> list[float]:
        return [vertices[self.part("foot", "ball", side=side), 2].min() for side in joints.SIDES]

    def grip(self, vertices: Floats, thing: Any) -> float:  # noqa: ANN401 (an object)
        return gap(vertices[self.part("hand", *joints.FINGERS)], thing)


def gap(points: Floats, thing: Any) -> float:  # noqa: ANN401 (an object)
    """From the nearest of the points to a thing's surface."""
    mesh = in_world(thing)
    tree: Any = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.faces.tolist())
    return float(min(tree.find_nearest(point)[3] for point in points.tolist()))


def sunk(points: Floats, seat: Any) -> float:  # noqa: ANN401 (an object)
    """How far the points that are over a seat lie above it at their lowest, or in it at their deepest."""
    mesh = in_world(seat)
    tree: Any = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.faces.tolist())
    low = points[points[:, 2] < points[:, 2].min() + DEEP]  # the rest may be under an armrest
    hits = [tree.ray_cast((x, y, z + DEEP), (0, 0, -1), 4 * DEEP) for x, y, z in low.tolist()]
    return float(abs(min(far - DEEP for _, normal, _, far in hits if normal and normal.z > 0.8)))


def one_of(things: Iterable[Any], category: str) -> Any:  # noqa: ANN401 (an object)
    return next(thing for thing in things if thing.get(tags.CATEGORY) == category)


def walk_and_sit(figure: Figure) -> dict[str, float]:
    acted = pigraph.animate("She walks to the chair and sits down", rig=figure.rig)
    feet, chair = figure.part("foot", "ball"), one_of(acted.objects, "chair")
    frames = [figure.at(frame)[feet] for frame in range(scene().frame_start, scene().frame_end + 1)]
    seated, soles = figure.at(scene().frame_end), np.array(frames)
    planted = (soles[1:, :, 2] < BOUND / 100) & (soles[:-1, :, 2] < BOUND / 100)
    steps = np.where(planted, np.linalg.norm(np.diff(soles[..., :2], axis=0), axis=2), np.inf).min(axis=1)
    found = {
        "walk: foot to floor": np.abs(soles[..., 2].min(axis=1)).max(),
        "walk: slide a frame": steps[np.isfinite(steps)].max(),
        "sit: feet to floor": np.abs(figure.soles(seated)).max(),
        "sit: hips to seat": sunk(seated[figure.part("pelvis", "thigh")], chair),
    }
    figure.picture("sit", [chair])
    scene().frame_set(scene().frame_start + len(frames) // 4)
    figure.picture("walk", [])
    pigraph.remove_animation()
    return found


def _drinking(figure: Figure, cup: Any, task: str) -> dict[str, float]:  # noqa: ANN401 (an object)
    hands, lips, feet, places = [], {}, [], []
    for frame in range(scene().frame_start, scene().frame_end + 1, 3):
        vertices = figure.at(frame)
        feet.append(figure.soles(vertices))
        places.append(world_matrix(cup))
        hands.append(figure.grip(vertices, cup))
        lips[frame] = gap(vertices[figure.part("head")][::2], cup)
    moving = np.abs(np.diff(places, axis=0)).max(axis=(1, 2)) > 1e-4
    scene().frame_set(min(lips, key=lips.__getitem__))
    figure.picture(task, [cup])
    return {
        f"{task}: hand to cup": np.array(hands)[1:-1][moving[1:] & moving[:-1]].max(),
        f"{task}: cup to face": min(lips.values()),
        f"{task}: foot to floor": np.abs(np.min(feet, axis=1)).max(),
    }


def drink(figure: Figure) -> dict[str, float]:
    found = _drinking(figure, one_of(pigraph.tabletop(plot="drink cup", rig=figure.rig).objects, "cup"), "drink")
    pigraph.remove_tabletop()
    return found


def storyboard(figure: Figure) -> dict[str, float]:
    script: Any = bpy.data.texts.new("Script")
    script.write(SCRIPT)
    pigraph.storyboard(script, cast={"MARA": figure.rig})
    return _drinking(figure, one_of(scene().objects, "cup"), "storyboard")


def snapshot(figure: Figure) -> dict[str, float]:
    staged = pigraph.snapshot("sit-chair+drink-cup", rig=figure.rig)
    vertices, cup, chair = figure.at(1), one_of(staged.objects, "cup"), one_of(staged.objects, "chair")
    figure.picture("snapshot", [chair])
    return {
        "snapshot: hand to cup": figure.grip(vertices, cup),
        "snapshot: feet": np.abs(figure.soles(vertices)).max(),
        "snapshot: hips to seat": sunk(vertices[figure.part("pelvis", "thigh")], chair),
    }


def measure(name: str, tasks: Iterable[Callable[[Figure], dict[str, float]]], folder: Path | None) -> dict[str, float]:
    def picture(moment: str, things: list[Any]) -> None:
        if folder:
            cameras = [each for each in scene().objects if each.type == "CAMERA"]
            bpy.data.batch_remove(cameras)
            render_still(folder / f"{name}_{moment}.png", [figure.rig, *things], 0.0, (400, 400), 4)

    empty_scene()
    with quiet():
        figure = Figure(RIGS[name](), picture)
        return {key: 100 * metres for task in tasks for key, metres in task(figure).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", nargs="*", metavar="RIG", help=", ".join(RIGS))
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    parser.add_argument("--storyboard", action="store_true", help="cast each in a script instead")
    arguments = parser.parse_args()
    tasks = [storyboard] if arguments.storyboard else [walk_and_sit, drink, snapshot]
    for name in arguments.rigs or RIGS:
        try:
            start, found = time.process_time(), measure(name, tasks, arguments.pictures)
        except pigraph.PiGraphError as error:
            print(f"{name}: FAILS, refused: {error}", flush=True)
            continue
        verdict = "holds" if max(found.values()) <= BOUND else "FAILS"
        print(f"{name}: {verdict}, {time.process_time() - start:.0f} s")
        print(", ".join(f"{key} {value:.1f}" for key, value in found.items()), flush=True)


if __name__ == "__main__":
    main()
