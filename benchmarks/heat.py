"""Leaves each i3DB room out, learns from the others, and analyses it with its labels hidden.

Each upward surface above the floor is sampled every 4 cm, and a sample is a seat if its label ends in `seat`.
"""

from __future__ import annotations

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from ..learning.analysis.heat import HeatMap, heat_map
from ..learning.analysis.labels import AROUND, predicted
from ..learning.analysis.space import space_of
from ..learning.arrays import Bools, Floats
from ..learning.asking import of_a_verb
from ..learning.body.builtin import builtin
from ..learning.geometry.pieces import by_majority
from ..learning.geometry.rays import cast
from ..learning.geometry.room import FLOOR, Part, Placed, Room
from ..learning.geometry.scan import Scan, noun_of, room_of
from ..learning.geometry.scenery import UP, Scenery
from ..learning.geometry.surfels import sample
from ..learning.io.scans import read_scan
from ..learning.model import Model
from ..learning.pigraphs.pigraph import PiGraph
from ..learning.recognition.rooms import with_furniture
from ..pigraph_addon.model_files import open_model
from ..pigraph_addon.training.models import learn
from .outside import outside_folder

SPACING, LEVEL, HIDDEN = 0.04, 0.9, 0.1  # m, the cosine of what is upward, and m under another surface
SAME = {"armchair": "couch", "bench": "couch", "stool": "chair", "bookcase": "shelf", "cabinet": "shelf"}
SAME |= dict.fromkeys(("desk", "coffeetable", "nightstand"), "table")  # i3DB has four nouns


def average_precision(scores: Floats, truth: Bools) -> float:
    """Samples of equal score count together, so that their order is of no help."""
    order = np.argsort(-scores, kind="stable")
    ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    hits = np.cumsum(truth[order])[ends]
    return float(np.diff(hits, prepend=0) @ (hits / (ends + 1)) / truth.sum())


def samples(scan: Scan) -> tuple[Floats, list[str], Bools]:
    """Points of the surface, their labels, and which are upward, open to the air and no floor."""
    assert scan.labels is not None
    surfels = sample(scan.mesh, SPACING)
    labels = [scan.labels.names[n] for n in by_majority(scan.mesh.faces, scan.labels.vertex_pieces)[surfels.sources]]
    scenery, ups = Scenery(Room((Placed(Part("", scan.mesh)),), -np.inf)), np.tile(UP, (len(surfels), 1))
    # The underside of a box is level too. Only the top of a thing has nothing of that thing over it.
    overhead, _, hits = cast(scenery, surfels.points + 1e-3 * UP, ups, 3.0)
    objects = np.array(scan.piece_objects)[by_majority(scan.mesh.faces, scan.labels.vertex_pieces)]
    open_air = np.isinf(overhead) | ((overhead > HIDDEN) & (objects[hits] != objects[surfels.sources]))
    return surfels.points, labels, (np.abs(surfels.normals[:, 2]) > LEVEL) & open_air & (np.array(labels) != FLOOR)


def learned_without(folder: Path, name: str) -> Model:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(
            folder,
            rest := Path(scratch, "rest"),
            ignore=shutil.ignore_patterns(f"{name}*"),
            copy_function=shutil.copyfile,
        )
        return open_model(learn(rest, out=Path(scratch, "rest.pigraph")).path)


def by_height(points: Floats, pigraphs: list[PiGraph]) -> Floats:
    """Nearness to the mean height at which the same model was seen to sit."""
    postures = [posture for pigraph in pigraphs for posture in pigraph.postures if posture.supports]
    mean = np.average([p.supports[0].height[0] for p in postures], weights=[p.weight for p in postures])
    scores: Floats = -np.abs(points[:, 2] - mean).round(3)
    return scores


def label_counts(heat: HeatMap, by_shape: bool, points: Floats, labels: list[str]) -> Floats:
    """Of the voxels round the best places: how many are labelled rightly, how many at all, and how many there are."""
    found = predicted(heat, by_shape)
    if not len(found.points):
        return np.zeros(3)
    voxels = heat.space.points + heat.space.room.floor * UP
    near = voxels[cKDTree([place.position[:2] for place in heat.places]).query(voxels[:, :2])[0] < AROUND]
    truth = np.array([noun_of(label) for label in labels])[cKDTree(points).query(near)[1]]
    gaps, nearest = cKDTree(found.points).query(near)
    told = np.where(gaps < 1e-6, np.array([SAME.get(noun, noun) for noun in found.nouns])[found.labels[nearest]], "")
    return np.array([(told == truth).sum(), (told != "").sum(), len(near)], float)


def main() -> None:
    folder = outside_folder("PIGRAPH_TEST_DATA") / "i3db"
    rows, truths, counts = [], [], np.zeros((2, 3))
    print(f"{'average precision':18} {'heat map':>9} {'pose only':>9} {'height':>9} {'chance':>9}")
    for path in sorted(folder.glob("scans/*.ply")):
        scan, pigraphs = read_scan(path), of_a_verb("sit", learned_without(folder, path.stem))
        space = space_of(with_furniture(room_of(replace(scan, labels=None, piece_objects=()))))
        heats = [heat_map(space, pigraphs, builtin("man"), by_shape) for by_shape in (True, False)]
        points, labels, upward = samples(scan)
        truths.append(np.array([label.endswith("seat") for label in labels])[upward])
        rows.append(np.array([*(heat.at(points[upward]) for heat in heats), by_height(points[upward], pigraphs)]))
        counts += [
            label_counts(heat, by_shape, points, labels) for heat, by_shape in zip(heats, (True, False), strict=True)
        ]
        _show(path.stem, [*(average_precision(scores, truths[-1]) for scores in rows[-1]), truths[-1].mean()])
    _show(
        "mean",
        np.mean(
            [[*(average_precision(s, t) for s in row), t.mean()] for row, t in zip(rows, truths, strict=True)], axis=0
        ).tolist(),
    )
    for name, (right, told, total) in zip(("heat map", "pose only"), counts, strict=True):
        print(f"labels, {name}: {right / total:.1%} of {total:,.0f} voxels right; {right / told:.1%} of those labelled")


def _show(name: str, figures: list[float]) -> None:
    print(f"{name:18}", *(f"{figure:9.3f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
