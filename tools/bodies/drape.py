"""Turns the shape of a body into the shape of the clothes on it."""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Bools, Floats, unit
from ...learning.body import joints
from .cast import Outfit
from .figure import Figure
from .surface import Surface, ramp
from .weighting import reweighted

ANGLES = np.linspace(-np.pi, np.pi, 48, endpoint=False)
COMPASS = np.stack([np.cos(ANGLES), np.sin(ANGLES)])
LEVELS = 40  # cross-sections of a trunk or a leg
ARM = ("upperarm", "lowerarm", "hand", *joints.FINGERS)

# Metres on a man; they scale with height.
EASE = 0.004  # between skin and cloth
ANKLE_RADIUS = 0.056  # of a trouser leg
FOLD_DEPTH = 0.0042
SHOULDER_RADIUS = 0.047  # from the joint to the cloth, when the arm hangs


def draped(body: Surface, figure: Figure, outfit: Outfit) -> Surface:
    """The body with its hollows bridged and its detail gone. Only what clothes cover is meaningful."""
    covered = ramp(body.carried_by("head", "hand", "foot", "ball", *joints.FINGERS), 0.9, 0.4)
    free = covered * ramp(body.carried_by("neck", "head"), 0.5, 0.0)
    cloth = _without_detail(body, free)
    cloth = cloth.moved(cloth.vertices + cloth.normals * EASE * figure.size)
    cloth = _trunk(cloth, figure, outfit, free)
    for side in joints.SIDES:
        cloth = _sleeve(_trouser_leg(cloth, figure, side), figure, side)
    cloth = reweighted(_crotch(cloth, figure), figure, free)
    for side in joints.SIDES:
        cloth = _shoulder(cloth, figure, side, free)
    return _folded(_ironed(cloth, 6, free), figure)


def _without_detail(body: Surface, free: Floats) -> Surface:
    """Ordinary smoothing barely moves a fine patch of mesh, so those patches are first spread out flat."""
    lengths = np.linalg.norm(np.subtract(*body.chart[body.edges.T]), axis=1)
    spacing = np.bincount(body.edges[:, 0], lengths) / np.bincount(body.edges[:, 0])
    fine = (spacing < 9) & (body.carried_by("spine", "pelvis") > 0.6) & (body.chart[:, 2] < -230)
    strength = np.minimum(4 * body.smoothed(fine[:, None] * 1.0, 2)[:, 0], 1) * free
    return _ironed(body.moved(body.smoothed(body.vertices, 120, strength)), 25, free)


def _ironed(cloth: Surface, rounds: int, strength: Floats) -> Surface:
    """Taubin's smoothing, which does not shrink."""
    vertices = cloth.vertices
    for _ in range(rounds):
        vertices = cloth.smoothed(cloth.smoothed(vertices, 1, strength), 1, -strength)
    return cloth.moved(vertices)


def _trunk(cloth: Surface, figure: Figure, outfit: Outfit, free: Floats) -> Surface:
    hip, shoulder = figure.at("thigh_l")[2], figure.at("upperarm_l")[2]
    levels = np.linspace(hip - 0.13 * figure.size, shoulder + 0.02 * figure.size, LEVELS)
    trunk = ramp(cloth.carried_by(*ARM), 0.45, 0.05)
    centres = np.tile((0.0, figure.at("pelvis")[1] - 0.01), (LEVELS, 1))
    reach = _sections(cloth, trunk > 0.5, levels, centres)
    # Cloth hangs most freely down the front and back; at the sides the arms need the room.
    hang = outfit.hang * (0.65 + 0.35 * COMPASS[1] ** 2)
    reach += hang * (_taut(reach) - reach)
    x, _, z = cloth.vertices.T
    between_legs = ramp(z, hip - 0.1 * figure.size, hip + 0.02 * figure.size)
    below_yoke = ramp(
        z + 0.6 * np.maximum(np.abs(x) - 0.09 * figure.size, 0), shoulder + 0.02, shoulder - 0.07 * figure.size
    )
    strength = trunk * between_legs * below_yoke
    for _ in range(4):  # relaxing between the passes undoes the folds that overhangs leave
        cloth = _wrapped(
            cloth.moved(cloth.smoothed(cloth.vertices, 3, strength * between_legs * free)),
            strength,
            levels,
            centres,
            reach,
        )
    return cloth


def _trouser_leg(cloth: Surface, figure: Figure, side: str) -> Surface:
    ankle, _, hip = bones = np.array([figure.at(f"{bone}_{side}") for bone in ("foot", "calf", "thigh")])
    levels = np.linspace(ankle[2] + 0.05 * figure.size, hip[2] - 0.16 * figure.size, LEVELS)
    centres = np.stack([np.interp(levels, bones[:, 2], bones[:, axis]) for axis in (0, 1)], axis=1)
    leg = (cloth.vertices[:, 0] * hip[0] > 0) & (cloth.carried_by(*ARM) < 0.5)
    reach = _sections(cloth, leg, levels, centres)
    reach[0] = ANKLE_RADIUS * figure.size * np.hypot(0.88 * COMPASS[0], 1.06 * COMPASS[1]) - 0.002 * COMPASS[1]
    # The inner side fills out right up to the fork; the outer side eases into the hip.
    inner = ramp(np.abs(cloth.vertices[:, 0]), abs(hip[0]), 0.4 * abs(hip[0]))
    strength = leg * ramp((hip[2] - cloth.vertices[:, 2]) / figure.size + 0.07 * inner, 0.12, 0.24)
    # The shin's cloth goes on straight down past the ankle, where the instep would otherwise flare it.
    return _wrapped(cloth, strength, levels, centres, _taut(reach))


def _sleeve(cloth: Surface, figure: Figure, side: str) -> Surface:
    shoulder, elbow, wrist = (figure.at(f"{bone}_{side}") for bone in ARM[:3])
    along = figure.along_arm(cloth.vertices)
    core = np.stack([np.interp(along, (0, 1, 2), axis) for axis in zip(shoulder, elbow, wrist, strict=True)], axis=1)
    outwards = cloth.vertices - core
    radius = np.linalg.norm(outwards, axis=1)
    wanted = figure.size * np.interp(along, (0.5, 1, 1.4, 1.8, 2), (0.044, 0.043, 0.041, 0.035, 0.031))
    strength = (cloth.carried_by(*ARM, side=side) > 0.5) * ramp(along, 0.3, 0.75) * (along < 2)
    growth = np.maximum(0.8 * (wanted - radius), 0.003 * ramp(along, 1.4, 1.8))
    return cloth.moved(cloth.vertices + unit(outwards) * (strength * growth)[:, None])


def _folded(cloth: Surface, figure: Figure) -> Surface:
    """Soft slanting folds where cloth gathers: above the ankles, at the knees, elbows and cuffs, and at the waist."""
    x, _, z = cloth.vertices.T / figure.size
    nx, ny, _ = cloth.normals.T
    arm = cloth.carried_by(*ARM) > 0.5
    knee, hip = (figure.at(joint)[2] / figure.size for joint in ("calf_l", "thigh_l"))
    gathered = np.exp(-(((z - 0.18) / 0.08) ** 2)) + 0.6 * np.exp(-(((z - knee + 0.03) / 0.09) ** 2))
    depth = gathered * np.sin(70 * z + 2.4 * np.sin(2.2 * nx + np.sign(x)) + 1.5 * ny)
    depth += (
        ~arm
        * 0.8
        * np.exp(-(((z - hip - 0.14) / 0.08) ** 2))
        * np.sin(60 * z - 38 * np.abs(x - 0.02))
        * ramp(np.abs(x), 0.02, 0.1)
    )
    along = figure.along_arm(cloth.vertices)
    depth += arm * 0.6 * ramp(along, 0.6, 1.0) * np.sin(19 * along + 2.5 * nx * np.sign(x) + 2 * ny)
    return cloth.moved(cloth.vertices + cloth.normals * (FOLD_DEPTH * figure.size * depth)[:, None])


def _crotch(cloth: Surface, figure: Figure) -> Surface:
    """Trouser legs part lower than legs do, and the front runs flat into them from the waist."""
    x, y, z = (cloth.vertices - figure.at("thigh_l") * (0, 1, 1)).T / figure.size
    fork = z[np.abs(x) < 1e-4].min()
    near = np.exp(-((x / 0.06) ** 2) - ((z - fork) / 0.1) ** 2)
    front = ramp(y, 0.0, -0.06) * ramp(z, 0.06, -0.04) * ramp(z, fork - 0.12, fork) * ramp(np.abs(x), 0.17, 0.08)
    shift = np.outer(near, (0, 0, -0.022)) + np.outer(front * ramp(np.abs(x), 0.09, 0.0), (0, 0.014, 0))
    cloth = cloth.moved(cloth.smoothed(cloth.vertices + figure.size * shift, 20, near))
    return _ironed(cloth, 80, front)


def _shoulder(cloth: Surface, figure: Figure, side: str, free: Floats) -> Surface:
    """Slimmed with the arm hanging, since skinning makes a ball of a shoulder that was modelled raised."""
    joint = figure.at(f"upperarm_{side}")
    x, _, z = figure.at(f"lowerarm_{side}") - joint
    cos, sin = unit(np.array([-z, x]))
    lowered = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    skinning = np.eye(3) + cloth.carried_by(*ARM, side=side)[:, None, None] * (lowered - np.eye(3))
    posed = np.einsum("vab,vb->va", skinning, cloth.vertices - joint) / figure.size
    outside = np.maximum(posed * (np.sign(x), 0, 1), 0)
    excess = np.maximum(np.linalg.norm(outside, axis=1) - SHOULDER_RADIUS, 0)
    reach = ramp(posed[:, 0] * np.sign(x), -0.11, 0.0) * ramp(posed[:, 2], -0.22, -0.08) * free
    change = -0.68 * (excess * reach)[:, None] * unit(outside) * (np.sign(x), 0, 1) * figure.size
    return cloth.moved(cloth.vertices + cloth.smoothed(np.linalg.solve(skinning, change[..., None])[..., 0], 5))


def _sections(cloth: Surface, among: Bools, levels: Floats, centres: Floats) -> Floats:
    """(levels, angles): how far each level's cross-section reaches in each direction, which is its convex hull."""
    start, end = cloth.vertices[cloth.edges[among[cloth.edges].all(axis=1)].T]
    reach = []
    for level, centre in zip(levels, centres, strict=True):
        a, b = (ends[(start[:, 2] < level) & (end[:, 2] >= level)] for ends in (start, end))
        points = a + (b - a) * (level - a[:, 2:]) / (b[:, 2:] - a[:, 2:])
        reach.append(((points[:, :2] - centre) @ COMPASS).max(axis=0))
    return np.array(reach)


def _taut(reach: Floats) -> Floats:
    """The outline that threads pulled tight from top to bottom would have."""
    taut = reach.copy()
    for _ in range(LEVELS**2):
        taut[1:-1] = np.maximum(taut[1:-1], (taut[:-2] + taut[2:]) / 2)
    return taut


def _wrapped(cloth: Surface, strength: Floats, levels: Floats, centres: Floats, reach: Floats) -> Surface:
    """Vertices moved level, from the centres, onto the convex sections."""
    reach = reach.copy()
    for _ in range(3):  # rounds the corners of the hull
        reach = (2 * reach + np.roll(reach, 1, axis=1) + np.roll(reach, -1, axis=1)) / 4
        reach[1:-1] = (2 * reach[1:-1] + reach[:-2] + reach[2:]) / 4
    z = cloth.vertices[:, 2]
    centre, reaches = (
        np.stack([np.interp(z, levels, column) for column in table.T], axis=1) for table in (centres, reach)
    )
    outwards = unit(cloth.vertices[:, :2] - centre)
    radius = (reaches / np.maximum(outwards @ COMPASS, 1e-6)).min(axis=1, keepdims=True)
    return cloth.moved(cloth.vertices + strength[:, None] * (np.c_[centre + outwards * radius, z] - cloth.vertices))
