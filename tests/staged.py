"""Staging without Blender, measured on the skin with exact triangles, and synthetic recordings to learn from."""

from dataclasses import replace
from functools import cache

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from pigraph.learning.beat import Beat
from pigraph.learning.body import joints, regions
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.limits import both_sides
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.pose import Pose
from pigraph.learning.body.probes import skin_regions
from pigraph.learning.catalog.generate import generate
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Placed, Room
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.language.spec import parse
from pigraph.learning.model import learn_model
from pigraph.learning.progress import finish
from pigraph.learning.recording import ActionRange, Capture, Recording
from pigraph.learning.staging import stage

FPS = 10


def piece(noun, style=None, at=(0, 0, 0), heading=0.0):
    return Placed(generate(noun, np.random.default_rng(7), style), upright(np.array(at, float), heading))


def take_of(text, *things, body="man", seed=0, model=None):
    cast = [(Beat(f"b{n}", f"P{n}", person.pairs, seed + n), builtin(body)) for n, person in enumerate(parse(text))]
    return stage(cast, Room(things), model, Catalog())


def skin(performance, *kinds, side=""):
    positions, turns = performance.motion.joints(performance.character.skeleton)
    vertices = performance.character.surface(positions[0], turns[0]).vertices
    return vertices[regions.named(*kinds, side=side)[skin_regions(performance.character)]] if kinds else vertices


def joint(performance, name):
    return performance.motion.joints(performance.character.skeleton)[0][0, joints.INDEX[name]]


def height_over(points, thing):
    """The least height of the points above the thing, negative where they have sunk in by up to 5 cm."""
    mesh = trimesh.Trimesh(to_world(thing.transform, thing.part.mesh.vertices), thing.part.mesh.faces, process=False)
    down = np.tile((0, 0, -1.0), (len(points), 1))
    hits, rays, _ = mesh.ray.intersects_location(points - 0.05 * down, down, multiple_hits=False)
    return (points[rays, 2] - hits[:, 2]).min()


def seat_gap(performance, seat):
    hips = skin(performance, "hips")
    return height_over(hips[hips[:, 2] < hips[:, 2].min() + 0.02], seat)


@cache
def seated():
    """A man on a chair, and the chair."""
    chair = piece("chair", "slat_back")
    return take_of("sit-chair", chair).performances[0], chair


def sitting_down(text="perch-chair", wait=30, stay=10, things=None):
    """A recording whose one range has a man stand still before a chair, sit down in a second, and stay."""
    sitter, chair = seated()
    start = Pose(np.array([0, -0.42, 0.96]), 0.0, both_sides({"upperarm": (0, -10, 0)})).motion()
    shares = np.r_[np.zeros(wait), np.linspace(0, 1, FPS), np.ones(stay)]
    first, last = (Rotation.from_quat(each.rotations[0], scalar_first=True) for each in (start, sitter.motion))
    turns = [(first * (first.inv() * last) ** share).as_quat(scalar_first=True) for share in shares]
    motion = Motion(start.root + shares[:, None] * (sitter.motion.root - start.root), np.array(turns), FPS)
    person = Capture(sitter.character, motion, np.ones(len(shares), bool), np.ones(joints.COUNT, bool))
    span = ActionRange(0, len(shares) / FPS, parse(text)[0].pairs)
    return Recording("synthetic", (person,), Room((chair,) if things is None else things), (span,))


def bare(thing):
    return replace(thing, part=replace(thing.part, category=None, labels=None))


def learned(*recordings):
    return finish(learn_model(recordings, len(recordings)))
