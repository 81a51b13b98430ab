"""Pouring and drinking: what is held is tipped, kept so, and righted."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, cross, unit
from ..body.rotations import from_vectors
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_local, upright
from .grasps import flipped
from .moves import carry, check_held, grips_of, holding, load_of, strains
from .paths import carried, eased, heading_of, shifted
from .putting import LEVEL, way_out
from .timeline import BlockedError, Timeline
from .volumes import volume_of

TIPPED = np.radians([62, 96])  # a bottle that is about to pour, and one that pours
DROP, CLEARANCE = 0.03, 0.015  # m from its mouth to the cup's rim, and from the rest of it to the table
LIFTS = np.arange(0, 0.1, 0.005)  # m more
SIPPED = np.radians([30, 55])  # a cup at the lips, and one that is drunk from
SIP = 0.4  # the share of that by which a cup is tipped if it is not emptied
TOWARDS, FROM_THE_LIPS = np.array([0, -1.0, 0]), np.array([0, 0.07, -0.03])
BACKS = np.arange(0.05, -0.012, -0.001)  # m before the lips at which a rim is tried
KISS, CHEEK = 0.003, 0.008  # m between the face and the cup, and the fingers
WRIST_UP = 300.0  # the cost of each metre that the wrist is higher as it drinks
ASIDE = 0.07  # m that the wrist keeps to its own side of the chin
LEAST = 1.6  # s


def tipped(frames: Floats, pivot: Floats, ways: Floats, angles: Floats, point: Floats) -> Floats:
    """Upright frames whose own point `pivot` goes to `point`, with their tops tipped towards level directions."""
    turns = from_vectors(cross(UP, ways) * np.asarray(angles)[..., None]) @ frames[..., :3, :3]
    poses = np.tile(np.eye(4), (*turns.shape[:-2], 1, 1))
    poses[..., :3, :3], poses[..., :3, 3] = turns, point - (turns @ pivot[..., None])[..., 0]
    return poses


def _there_and_back(shares: Floats, ramp: float = 0.3) -> Floats:
    return eased(shares, 0, ramp) - eased(shares, 1 - ramp, 1)


def _rim(line: Timeline, name: str) -> Floats:
    """Its radius and height."""
    if (cavity := line.things.props[name].cavity) is None:
        raise BlockedError(f"{name} is not hollow")
    rim: Floats = cavity[-1]
    return rim


def _upright(line: Timeline) -> Floats:
    """The held thing, righted by the shortest turn."""
    return upright(np.zeros(3), heading_of(line.things.transforms[line.held[0]]))


def pour(line: Timeline, cup: str, levels: tuple[float, float], travel: float, seconds: float) -> Timeline:
    """The forearm rolls the bottle over towards the palm. `levels` are the bottle's and the cup's at the end."""
    bottle, side, things = line.held[0], line.holding[0], line.things
    (radius, height), level, target = _rim(line, bottle), _upright(line), things.transforms[cup][:3, 3]
    palm = grips_of(line)[side][:3, 0] * np.array([1.0, 1, 0]) * flipped(side)[0]
    spins, leans = (each.ravel() for each in np.meshgrid(np.radians(np.arange(-90, 91, 15)), np.radians([-25, 0, 25])))
    own = about_z(leans) @ unit(palm)
    frames = np.array([level @ upright(np.zeros(3), spin) for spin in spins])
    ways, pivots = (frames[:, :3, :3] @ own[..., None])[..., 0], own * radius + height * UP
    mouth, (points, radii) = target + (_rim(line, cup)[1] + DROP) * UP, load_of(line)

    def at(which: int | slice, angles: Floats, lifts: Floats | float) -> Floats:
        poses = tipped(frames[which], pivots[which], ways[which], angles, mouth - 0.008 * ways[which])
        lack = CLEARANCE - (carried(poses, points)[..., 2] - radii).min(axis=1)
        return shifted(poses, np.outer(np.logaddexp(lifts / 0.005, lack / 0.005) * 0.005, UP))

    costs = [
        strains(line, at(slice(None), np.full(len(spins), a), up)) for a, up in zip(TIPPED, (0.04, 0), strict=True)
    ]
    best, angles, lifts = int(np.sum(costs, axis=0).argmin()), np.linspace(TIPPED[0], TIPPED[1], 5), []
    for angle in angles:  # the shoulder of a short bottle would strike the rim, or its foot a book
        gaps = things.without(line.held).gaps(carried(at(best, np.full(len(LIFTS), angle), LIFTS), points)) - radii
        lifts.append(LIFTS[np.argmax(np.append(gaps.min(axis=1)[:-1] > CLEARANCE * 0.7, True))])
    shares = line.place.shares(max(seconds, LEAST))
    tilts = TIPPED[0] + np.ptp(TIPPED) * _there_and_back(shares)
    path = at(best, tilts, np.interp(tilts, angles, lifts))
    check_held(line, path[: len(path) // 2 : 3], beside=0.006)
    ends = way_out(things, bottle, things.transforms[bottle]), 0.03 * (UP - ways[best])
    line = carry(line, path[-1], mouth, travel, ends, LEVEL)
    flow = np.clip((shares - 0.22) / 0.56, 0, 1)
    states = {
        n: things.states[n] + (end - things.states[n]) * flow for n, end in zip((bottle, cup), levels, strict=True)
    }
    cavity = things.props[cup].cavity
    assert cavity is not None
    surface = target[2] + cavity[0, 1] + 0.8 * np.ptp(cavity[:, 1]) * states[cup]
    stream = (carried(path, pivots[best][None])[:, 0, 2] - surface) * ((flow > 0) & (flow < 1))
    return line.then(replace(holding(line, path, mouth), states=states, streams={bottle: stream}))


def drink(line: Timeline, level: float, travel: float, seconds: float) -> Timeline:
    """The near rim stays on the lips, as close as the nose and the chin let it."""
    cup, side, place, things = line.held[0], line.holding[0], line.place, line.things
    (radius, height), spins = _rim(line, cup), np.radians(np.arange(-120, 121, 12))
    frames = np.array([_upright(line) @ upright(np.zeros(3), spin) for spin in spins])
    pivots = (TOWARDS @ frames[:, :3, :3]) * radius + height * UP
    (points, radii), face = load_of(line), cKDTree(place.face)

    def cost(angle: float) -> Floats:
        poses = tipped(frames, pivots, TOWARDS, np.full(len(spins), angle), place.lips - 0.012 * TOWARDS)
        fingers = face.query(carried(poses, points[radii > KISS]))[0] - radii[radii > KISS]
        costs: Floats = strains(line, poses) + 10 * (np.maximum(CHEEK - fingers.min(axis=1), 0) / KISS) ** 2
        wrists = (poses @ grips_of(line)[side])[:, :3, 3]
        costs += WRIST_UP * wrists[:, 2] + (np.maximum(ASIDE - wrists @ place.arms[side].outwards, 0) / CHEEK) ** 2
        return costs

    best, angles = int((cost(SIPPED[0]) + cost(SIPPED[1])).argmin()), np.linspace(SIPPED[0], SIPPED[1], 5)
    volume, backs = volume_of(things.props[cup].part), []
    for pose in tipped(frames[best], pivots[best], TOWARDS, angles, place.lips):
        offsets = volume.offsets(to_local(pose, place.face + BACKS[:, None, None] * TOWARDS))
        backs.append(BACKS[np.argmax(np.append(np.linalg.norm(offsets, axis=2).min(axis=1)[1:] < KISS, True))])
    shares = place.shares(max(seconds, LEAST))
    tilts = SIPPED[0] + np.ptp(SIPPED) * (SIP if level else 1) * _there_and_back(shares, 0.4)
    rims = place.lips - np.outer(np.interp(tilts, angles, backs), TOWARDS)
    path, ahead = tipped(frames[best], pivots[best], TOWARDS, tilts, rims), place.lips + np.array([0, 0.8, -0.1])
    check_held(line, path[: len(path) // 2 : 4])
    ends = way_out(things, cup, things.transforms[cup]), FROM_THE_LIPS
    line = carry(line, path[-1], ahead, travel, ends, np.array([0, 1.0]))
    states = {cup: things.states[cup] + (level - things.states[cup]) * eased(shares, 0.2, 0.8)}
    return line.then(replace(holding(line, path, ahead), states=states, steady=1.0))
