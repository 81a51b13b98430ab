"""Balls just under the skin. They stand for the body in every contact and collision.

Points on the skin would let slats and thin seats pass between them. Each ball touches the skin at one vertex, is as
large as fits there, and is carried by that vertex's weights, so it follows the surface that Blender shows.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Bools, Floats, Ints, columns, dot, within
from ..geometry.mesh import Mesh
from ..geometry.surfels import sample
from . import joints, regions
from .character import Character, by_body, stacked

SMALLEST, LARGEST = 0.006, 0.06  # m, radius
CREASE = 0.003  # m by which a seam or a fold may cut into a ball without shrinking it
WIDE_FACE = 0.026  # m
CHOICE = 3  # balls that are fitted for each one that is kept
SEAT_SHARE = 0.25  # of the thigh, from the hip: the part that is sat on counts as hips
HEEL_SHARE = 0.35  # of the way from the ankle to the ball of the foot
LOADS = np.array([region.load for region in regions.REGIONS.values()])


class Balls(NamedTuple):
    """Probes in the world. Leading axes are those of the pose."""

    centres: Floats  # (..., P, 3)
    radii: Floats  # (..., P); they shrink with the skin at a bent joint
    outwards: Floats  # (..., P, 3): the skin's normal


@dataclass(frozen=True, eq=False)
class Probes:
    joints: Ints  # (P, 4)
    weights: Floats  # (P, 4)
    offsets: Floats  # (P, 4, 3): the centre in each joint's frame
    normals: Floats  # (P, 4, 3): the skin's normal in each joint's frame
    radii: Floats  # (P,)
    regions: Ints  # (P,)
    along: Floats  # (P,): how far along its strongest bone each lies, 0 to 1

    def __len__(self) -> int:
        return len(self.radii)

    @cached_property
    def loads(self) -> Floats:
        """(P,): how far each sinks into a cushion, as a share of how far the hips do."""
        return LOADS[self.regions]

    def where(self, keep: Bools | Ints | slice) -> Probes:
        fields = self.joints, self.weights, self.offsets, self.normals, self.radii, self.regions, self.along
        return Probes(*(field[keep] for field in fields))  # type: ignore[arg-type]

    def of(self, *kinds: str, side: str = "") -> Probes:
        if (kinds, side) not in self._selections:
            self._selections[kinds, side] = self.where(regions.named(*kinds, side=side)[self.regions])
        return self._selections[kinds, side]

    @cached_property
    def _selections(self) -> dict[tuple[tuple[str, ...], str], Probes]:
        return {}

    @cached_property
    def shares(self) -> Floats:
        """(P, 2, 4, 4): for the centre and for the normal, the row x y z 1 in each joint's frame, times its weight."""
        rows = np.zeros((len(self), 2, self.weights.shape[1], 4))
        rows[:, 0, :, :3], rows[:, 0, :, 3], rows[:, 1, :, :3] = self.offsets, 1, self.normals
        shares: Floats = rows * self.weights[:, None, :, None]
        return shares

    def placed(self, positions: Floats, turns: Floats) -> Balls:
        """For joint positions (..., J, 3) and world rotations (..., J, 3, 3)."""
        return self.in_frames(stacked(positions, turns))

    def in_frames(self, frames: Floats) -> Balls:
        """The same for those two `stacked`."""
        count, width, poses = len(self), 4 * self.weights.shape[1], frames.shape[:-3]
        shares = self.shares.reshape(count, 2, width)
        if poses:  # side by side, so that a probe takes one product for them all
            wide = frames.reshape(-1, 4 * joints.COUNT, 3).swapaxes(0, 1).reshape(joints.COUNT, 4, -1)
            both = shares @ wide.take(self.joints, axis=0).reshape(count, width, wide.shape[-1])
            both = both.reshape(count, 2, wide.shape[-1] // 3, 3).transpose(1, 2, 0, 3)
            centres, normals = both.copy().reshape(2, *poses, count, 3)
        else:
            both = shares @ frames.take(self.joints, axis=0).reshape(count, width, 3)
            centres, normals = both[:, 0].copy(), both[:, 1]
        length = np.sqrt(dot(normals, normals))
        return Balls(centres, self.radii * length, normals / length[..., None])


@by_body(maxsize=32)
def skin_regions(character: Character) -> Ints:
    """(V,): the region of each vertex of the skin."""
    bones = character.skin.joints[:, 0]
    region: Ints = regions.OF_JOINT[bones]
    region[joints.named("thigh")[bones] & (_along(character) < SEAT_SHARE)] = regions.INDEX["hips"]
    for side in joints.SIDES:
        ankle, ball = character.skeleton.heads[joints.named("foot", "ball", side=side)]
        sole = (ball - ankle) * (1, 1, 0)
        ahead = (character.skin.mesh.vertices - ankle) @ sole > HEEL_SHARE * (sole @ sole)
        region[(region == regions.INDEX[f"heel_{side}"]) & ahead] = regions.INDEX[f"toes_{side}"]
    return region


@by_body(maxsize=32)
def probes_of(character: Character) -> Probes:
    """About 500 probes."""
    skin, region = character.skin, skin_regions(character)
    normals = skin.mesh.vertex_normals
    members = [np.flatnonzero((region == number) & normals.any(axis=1)) for number in range(len(regions.NAMES))]
    quotas = [each.probes for each in regions.REGIONS.values()]
    covers = [_cover(character, own, quota) for own, quota in zip(members, quotas, strict=True) if len(own)]
    chosen, radii = (np.concatenate(column) for column in zip(*covers, strict=True))
    return _probes(character, chosen, radii)


def probes_among(character: Character, vertices: Ints, count: int) -> Probes:
    """At most `count` further probes, spread over these vertices of the skin."""
    mesh = character.skin.mesh
    chosen = vertices[farthest(mesh.vertices[vertices], count)]
    return _probes(
        character, chosen, _largest_balls(_skin_points(character), mesh.vertices[chosen], mesh.vertex_normals[chosen])
    )


def _probes(character: Character, chosen: Ints, radii: Floats) -> Probes:
    skin, skeleton = character.skin, character.skeleton
    vertices, normals, carriers = skin.mesh.vertices, skin.mesh.vertex_normals, skin.joints[chosen]
    centres = vertices[chosen] - radii[:, None] * normals[chosen]
    return Probes(
        carriers,
        skin.weights[chosen].astype(float),
        np.einsum("pkba,pkb->pka", skeleton.bind[carriers], centres[:, None] - skeleton.heads[carriers]),
        np.einsum("pkba,pb->pka", skeleton.bind[carriers], normals[chosen]),
        radii,
        skin_regions(character)[chosen],
        _along(character)[chosen],
    )


@by_body(maxsize=8)
def _along(character: Character) -> Floats:
    bones = character.skin.joints[:, 0]
    heads, spans = character.skeleton.heads[bones], (character.skeleton.tails - character.skeleton.heads)[bones]
    return np.clip(dot(character.skin.mesh.vertices - heads, spans) / (dot(spans, spans) + 1e-12), 0, 1)


def _cover(character: Character, own: Ints, count: int) -> tuple[Ints, Floats]:
    """The vertices and radii of the balls that, taken in turn, leave least of a region's skin uncovered."""
    vertices, normals = character.skin.mesh.vertices, character.skin.mesh.vertex_normals
    spread = own[farthest(vertices[own], CHOICE * count)]
    points = vertices[spread]
    radii = _largest_balls(_skin_points(character), points, normals[spread])
    misses = np.maximum(cdist(points - radii[:, None] * normals[spread], points) - radii[:, None], 0) ** 3
    chosen, left = [], np.full(len(points), np.inf)
    for _ in range(min(count, len(points))):
        chosen.append(int(np.minimum(misses, left).sum(axis=1).argmin()))
        left = np.minimum(left, misses[chosen[-1]])
    return spread[chosen], radii[chosen]


@by_body(maxsize=8)
def _skin_points(character: Character) -> Floats:
    """The vertices, and points on faces so wide that a ball would bulge through between their corners, as on a sole."""
    mesh = character.skin.mesh
    corners = mesh.vertices[mesh.faces]
    wide = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1) > WIDE_FACE
    return (
        np.concatenate([mesh.vertices, sample(Mesh(mesh.vertices, mesh.faces[wide]), WIDE_FACE / 2).points])
        if wide.any()
        else mesh.vertices
    )


def farthest(points: Floats, count: int) -> list[int]:
    """Farthest-point sampling, from the lowest point: it finds heels, toes and fingertips first."""
    chosen, gaps = [int(points[:, 2].argmin())], np.full(len(points), np.inf)
    axes = columns(points)
    while len(chosen) < min(count, len(points)):
        offsets = axes - axes[:, chosen[-1], None]
        np.minimum(gaps, np.einsum("in,in->n", offsets, offsets), out=gaps)
        chosen.append(int(gaps.argmax()))
    return chosen


def _largest_balls(skin: Floats, points: Floats, normals: Floats) -> Floats:
    """The radius of the largest ball under each point that holds no vertex of the skin."""
    near = skin[within(skin, points.min(axis=0) - 2 * LARGEST, points.max(axis=0) + 2 * LARGEST)]
    middle = points.mean(axis=0)
    near, points, normals = (each.astype(np.float32) for each in (near - middle, points - middle, normals))
    depth = dot(points, normals)[:, None] - normals @ near.T - CREASE
    squared = dot(points, points)[:, None] + dot(near, near) - 2 * points @ near.T - CREASE**2
    limits = np.where(depth > 0, squared / (2 * np.maximum(depth, 1e-9)), LARGEST)
    radii: Floats = np.clip(limits.min(axis=1) - CREASE / 2, SMALLEST, LARGEST).astype(float)
    return radii
