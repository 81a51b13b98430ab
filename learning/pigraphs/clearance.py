"""How well a body fits the geometry at each of N places. Costs are squared standard deviations."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body import joints, regions
from ..body.goals.collision import depths, threaded
from ..body.pose import Pose
from ..body.probes import Balls, Probes, probes_of
from ..geometry.room import FLOOR
from ..geometry.scenery import FIRM, UP, facing, give_of
from ..geometry.transforms import about_z
from .posture import LYING, Contact, Posture
from .rests import backs, hanging_legs, is_seated, on_a_rung, patch, reaches_floor, wanted
from .search import Search
from .setting import direction_of

DEPTH_SPREAD = 0.025  # m of penetration that count as one standard deviation; the solver removes that much easily
GAP_SPREAD, LOST = 0.035, 0.11  # m of a contact's gap likewise, and the gap at which it counts as lost
WORTH = {"waist": 0.5, "chest": 1.0, "head": 0.5, "thigh": 0.25, "calf": 0.3, "heel": 0.2, "toes": 0.5, "arm": 0.6}
GROUNDED = 2.5  # times the worth of a foot on a floor that it can reach: people move forwards rather than dangle
DANGLING = 0.25  # and on one that it cannot
BACKREST, ALL_OF_IT = 2.0, 0.2  # the worth of the nearer of waist and chest, and of the other
RECLINE, RECLINE_SOFT, RECLINE_SPREAD = np.radians([19, 28, 5])  # of a seated trunk, past which it is a plank
HOLLOW = 3.0  # the cost of a gap behind the waist or the chest at which it is wholly so
THREADED = 60.0  # the cost of a bone through the furniture, which the solver cannot undo
BEYOND = 100.0  # the cost of bending a joint backwards, or of lying down instead of sitting

# Metres round the point of support, which must be borne too. The last is under the thighs, and counts if they rest.
FOOTING = np.array([(0.055, 0.055, 0), (0.055, -0.055, 0), (-0.055, 0.055, 0), (-0.055, -0.055, 0), (0, -0.2, 0)])
OVERHANG, PERCHED = 8.0, 3.0  # the cost of each corner that is not, and of the last

# Degrees added to the sampled pose: to the pelvis's tilt, and to the bend of a hip and of its knee.
TILTS = (0, -8, -16, 10, 24, 40, -27)
PROPPED = (0, 1.5, 3, 4.5, 6, 7.5, -1.5)  # in their place, to each joint of a spine that lies on its side, for a pillow
SLOUCH = 0.13  # of a tilt backwards, by which each joint of a seated spine rounds
HIPS, KNEES = (
    (0, 0, 0, -6, 0, 13, 13, 26, -13, -10, -20, -18, -34),
    (0, -16, -38, -70, 18, -13, -32, -26, 13, -12, 0, 34, 66),
)
BENDS = np.array([HIPS, KNEES]).T

Frames = tuple[Floats, Floats]  # the joints' positions and turns with each of V changes, the pelvis at the origin


def overhang(search: Search, grounds: Floats) -> Floats:
    """Of a body that would be partly off its support."""
    if (support := search.support) is None:
        return np.zeros(len(grounds))
    thighs = wanted(search.posture, search.setting, "thigh")
    corners = grounds[:, None] + FOOTING @ about_z(search.heading).T + give_of(support) * UP
    gaps = facing(support, UP).nearest(corners.reshape(-1, 3), 0.06).distance.reshape(-1, len(FOOTING))
    costs = [*[OVERHANG] * (len(FOOTING) - 1), PERCHED * bool(thighs)]
    cost: Floats = np.clip((gaps - 0.02) / 0.03, 0, 1) @ costs
    return cost


def crowding(search: Search, roots: Floats) -> Floats:
    """Of the hips, the feet if they carry, and the shoulders; and of the arms' rests that would be lost."""
    probes = probes_of(search.character)
    core = probes.of("hips", "upperarm", *(["heel", "toes"] if search.posture.standing else []))
    core, still = core.where(slice(None, None, 3)), _frames(search, np.zeros((1, joints.COUNT, 3)))
    sunk = _sunk(search, core, _balls(core, roots, still))[:, 0]
    cost: Floats = sunk[:, core.regions == regions.INDEX["hips"]].max(axis=1) + sunk.max(axis=1) / 2
    for contact in wanted(search.posture, search.setting, "forearm", "hand"):
        if not contact.own:
            cost += WORTH["arm"] / (4 if search.posture.noisy else 1) * _lost(search, contact, roots, still)[:, 0]
    return cost


def limb_changes(posture: Posture, side: str) -> Floats:
    """(V, J, 3): ways to change a leg, or with no side the trunk, which tilts while the thighs stay."""
    changes = np.zeros((len(BENDS if side else TILTS), joints.COUNT, 3))
    if side:
        changes[:, joints.named("thigh", "calf", side=side), 0] = BENDS
    elif posture.lying and abs(roll := posture.angles[0, 1]) > abs(posture.angles[0, 0]):
        changes[:, joints.named("spine", "neck"), 1] = -np.sign(roll) * np.outer(PROPPED, (1, 1, 1, 2))
    else:
        changes[:, joints.named("pelvis", "thigh"), 0] = np.outer(TILTS, (1, -1, -1))
        changes[:, joints.named("spine"), 0] = -SLOUCH * is_seated(posture) * np.minimum(TILTS, 0)[:, None]
    return np.radians(changes)


def limb_costs(search: Search, roots: Floats, changes: Floats, side: str) -> Floats:
    """(N, V): for each place and each way to change the limb."""
    kinds, frames = regions.LEG if side else regions.TRUNK[1:], _frames(search, changes)
    probes = probes_of(search.character).of(*kinds, side=side).where(slice(None, None, 2 if side else 4))
    sunk = np.sort(_sunk(search, probes, _balls(probes, roots, frames)), axis=-1)
    limits = search.character.limits
    beyond = ((search.posture.angles + changes < limits[..., 0] - 0.1) & (changes < 0)).any(axis=(1, 2))
    beyond |= is_seated(search.posture) & (search.posture.angles[0, 0] + changes[:, 0, 0] < -LYING)
    cost = (
        sunk[..., -3:].mean(axis=-1) + ((changes / search.posture.spreads) ** 2).sum(axis=(1, 2)) / 2 + BEYOND * beyond
    )
    ends = (
        joints.named("calf", "foot", "ball", side=side) if side else joints.named("spine", "neck", "head", "upperarm")
    )
    cost += THREADED * threaded(search.setting.scenery, frames[0] + roots[:, None, None], ends)
    back = backs(search.posture)
    cost += 0 if side or not back else _off_the_backrest(search, back[0], roots, frames)
    for contact in wanted(search.posture, search.setting, *kinds):
        if contact.region.endswith(side) and not (contact.own or contact in back or on_a_rung(contact, search.posture)):
            cost += _worth(search, contact, roots) * contact.frequency * _lost(search, contact, roots, frames)
    summed: Floats = cost
    return summed


def _worth(search: Search, contact: Contact, roots: Floats) -> Floats | float:
    worth = WORTH[regions.kind(contact.region)]
    if contact.target != FLOOR:
        return worth
    # Legs cross over a planted foot.
    dangling = {1: 2 * GROUNDED, 2: DANGLING}.get(len(hanging_legs(search.posture)), 1)
    grounded = reaches_floor(search.character, roots[:, 2:] - search.setting.room.floor)
    each: Floats = worth * np.where(grounded, GROUNDED, dangling)
    return each


def _off_the_backrest(search: Search, back: Contact, roots: Floats, frames: Frames) -> Floats:
    """Waist or chest will do, as a backrest may be low. To lie far back on only one is to be a plank."""
    present = [name for name in ("waist", "chest") if len(probes_of(search.character).of(name))]
    lost = np.array([_lost(search, replace(back, region=name), roots, frames) for name in present])
    _, behind, above = (frames[0][:, joints.INDEX["neck_01"]] @ about_z(search.heading)).T
    reclined = np.arctan2(behind, above) - (RECLINE_SOFT if give_of(search.support) > FIRM else RECLINE)
    plank = (np.maximum(reclined, 0) / RECLINE_SPREAD) ** 2 * np.minimum(lost.max(axis=0) / HOLLOW, 1)
    cost: Floats = BACKREST * lost.min(axis=0) + ALL_OF_IT * lost.max(axis=0) + plank
    return cost


def _frames(search: Search, changes: Floats) -> Frames:
    rotations = Pose(np.zeros(3), search.heading, search.posture.angles + changes).rotations()
    return search.character.skeleton.forward(np.zeros(3), rotations)


def _balls(probes: Probes, roots: Floats, frames: Frames) -> Balls:
    """(N, V, P): the probes at each place, with each change."""
    balls = probes.placed(*frames)
    return balls._replace(centres=balls.centres + roots[:, None, None])


def _sunk(search: Search, probes: Probes, balls: Balls) -> Floats:
    return (depths(search.setting.scenery, probes, balls)[0] / DEPTH_SPREAD) ** 2


def _lost(search: Search, contact: Contact, roots: Floats, frames: Frames) -> Floats:
    """(N, V): the cost of a contact's gap."""
    posed, normal = search.posed, direction_of(contact, search.heading)
    probes = patch(posed, contact.region, normal)
    centres, radii, _ = posed.balls(probes)
    balls = _balls(probes.where(np.argsort(centres @ normal - radii)[:6:2]), roots, frames)
    distance = (
        search.setting.surface(contact, search.heading).nearest(balls.centres.reshape(-1, 3), LOST + 0.05).distance
    )
    gaps = (distance.reshape(balls.centres.shape[:-1]) - balls.radii).min(axis=-1)
    lost: Floats = (np.clip(gaps, 0, LOST) / GAP_SPREAD) ** 2
    return lost
