"""Measures what stands round a top: a back, arms, room for the legs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..geometry.boxes import upright_boxes
from ..geometry.relief import Relief
from ..geometry.transforms import about_z, to_local, to_world, upright, wrapped
from .symmetry import Mirror
from .tops import Top

BEHIND, BESIDE, BEFORE = 0.5, 0.3, 0.2  # m from a top's edge, within which its back, its arms and its front lie
RISEN = 0.07  # m above a top
DROPPED = 0.1  # m below it
APART = 0.15  # m by which a back may stand behind its seat
WALL, ANOTHER = np.inf, np.nan  # the heights of a wall, and of the top of another piece
RIM = 0.05  # m round a piece of furniture that belong to it
FOR_ONE, ASKEW = 1.0, np.radians(20)  # m across a top, and between its axes and a plane of symmetry
LONG = 1.5  # times as long as wide: the box of such a top shows its axes
FOR_TWO, CORNER = 1.4, 0.7  # m across a top, and the share of its box under which it may turn a corner
STRAIGHT = 0.4  # the share of an outline that runs along two axes, from which it shows them
SQUARE = 0.13  # the fourth moment from which its corners show them: zero for a disc, and 0.43 for a square


@dataclass(frozen=True, eq=False)
class Form:
    """A top and what belongs to it, seen from one side."""

    frame: Floats  # on the floor under the top's middle, with that side at -Y
    box: Floats  # (2, 3), in that frame: the whole piece of furniture
    measures: dict[str, float]  # as shapes.toml describes them


@dataclass(frozen=True, eq=False)
class _Edge:
    """What lies beyond one edge of a top, for each of N lines across it."""

    rises: Floats  # of what joins the edge, above the top; zero for a wall
    reaches: Floats  # how far that goes on
    open: Bools  # the ground falls away
    walled: Bools


class Sight(NamedTuple):
    """A square of the relief round a top, along its axes."""

    top: Top
    frame: Floats
    steps: Floats  # (S,), along either axis
    heights: Floats  # (S, S); WALL or ANOTHER for what is no part of the piece
    inside: Bools  # (S, S): the top itself
    points: Floats  # (S, S, 3), on the floor
    skirt: float
    mirrored: bool  # only across its X


def sight_of(top: Top, relief: Relief, heights: Floats, others: Sequence[Top], mirror: Mirror | None) -> Sight:
    """`heights` are the relief's, with its walls. `others` are tops that belong to other pieces."""
    own, heights = np.zeros(heights.shape, bool), heights.copy()
    own[tuple(top.cells.T)] = True
    for step in itertools.product((-2, 0, 2), repeat=2) if others else ():
        cells = tuple(np.clip(np.vstack([other.cells for other in others]) + step, 0, np.array(own.shape) - 1).T)
        heights[cells] = np.where(own[cells], heights[cells], ANOTHER)
    frame, size = _axes(top, relief, heights)
    skirt = _skirt(top, relief, frame, size)
    aside = mirror and abs(wrapped(4 * (np.arctan2(frame[1, 0], frame[0, 0]) - mirror.heading))) / 4
    if mirrored := mirror and (size.max() < FOR_ONE or aside < ASKEW):  # a corner couch mirrors itself aslant
        frame = upright(frame[:3, 3], mirror.heading)
    steps = np.arange(-(count := int((size.max() * 0.72 + BEHIND) / relief.cell) + 1), count + 1) * relief.cell
    points = to_world(
        frame, np.stack([*np.meshgrid(steps, steps, indexing="ij"), np.zeros((len(steps),) * 2)], axis=-1)
    )
    under = relief.cells_of(points)
    return Sight(
        top, frame, steps, heights[under], own[under], points, skirt, bool(mirrored and mirror and mirror.only)
    )


def forms_of(sight: Sight) -> Iterator[Form]:
    """From each of the four sides."""
    top = sight.top
    for quarter in range(4):
        box, measures = _measured(
            np.rot90(sight.heights, -quarter) - top.level, np.rot90(sight.inside, -quarter), sight.steps
        )
        box[1, 2] += top.level
        measures["lopsided"] = float(sight.mirrored and quarter % 2)
        measures |= {"level": top.level, "roughness": top.roughness, "skirt": sight.skirt}
        yield Form(sight.frame @ upright(np.zeros(3), quarter * np.pi / 2), box, measures)


def _axes(top: Top, relief: Relief, heights: Floats) -> tuple[Floats, Floats]:
    """A frame under the middle of a top and along its sides, and its size (2,)."""
    points = np.c_[relief.centres(top.cells), np.zeros(len(top.cells))]
    (middle,), (size,), (heading,) = upright_boxes(points, np.zeros(len(points), np.intp))
    size = size[:2] + relief.cell
    bent = size.max() > FOR_TWO and len(points) * relief.cell**2 < CORNER * size.prod()
    if bent and (along := _along_the_edges(top)) is not None:
        local = to_local(turned := upright(middle, along), points)
        return turned @ upright((local.min(axis=0) + local.max(axis=0)) / 2, 0.0), np.ptp(local, axis=0)[:2]
    if size.max() > LONG * size.min():
        return upright(middle, heading), size
    corners = ((points - points.mean(axis=0)) @ (1, 1j, 0)) ** 4
    frame = upright(middle, np.angle(-corners.mean()) / 4)
    if abs(corners.mean()) < SQUARE * np.abs(corners).mean():
        frame = upright(middle, _away_from_the_back(top, relief, heights, frame, size.max() / 2))
    return frame, np.ptp(to_local(frame, points), axis=0)[:2] + relief.cell


def _along_the_edges(top: Top) -> float | None:
    """The heading of its outline, if that runs mostly two ways. The least box of a corner couch lies aslant."""
    inside = np.zeros(np.ptp(top.cells, axis=0) + 1)
    inside[tuple((top.cells - top.cells.min(axis=0)).T)] = 1
    x, y = np.gradient(ndimage.gaussian_filter(np.pad(inside, 8), 2))
    ways = (np.hypot(x, y) * np.exp(4j * np.arctan2(y, x))).sum() / np.hypot(x, y).sum()
    return float(np.angle(ways) / 4) if abs(ways) > STRAIGHT else None


def _away_from_the_back(top: Top, relief: Relief, heights: Floats, frame: Floats, radius: float) -> float:
    """The heading of a round seat. Without a back, that of the frame."""
    turns, reaches = np.radians(np.arange(0, 360, 5)), np.arange(radius / 2, radius + BESIDE, relief.cell)
    outwards = about_z(turns)[:, :, 1]
    seen = heights[relief.cells_of(frame[:3, 3] + outwards[:, None] * reaches[:, None])] - top.level
    x, y, _ = np.maximum(np.where(_joined(seen, relief.cell), seen, 0).max(axis=1) - RISEN, 0) @ outwards
    return float(np.arctan2(-x, y) if np.hypot(x, y) > 2 * RISEN else np.arctan2(frame[1, 0], frame[0, 0]))


def _joined(beyond: Floats, cell: float) -> Bools:
    """Along lines (N, S) of heights above a top. What comes after a fall from a height is something else."""
    low, risen = beyond < -DROPPED, np.logical_or.accumulate(beyond > RISEN, axis=1)
    ended = (low & risen) | (np.cumsum(low, axis=1) * cell > APART) | ~np.isfinite(beyond)
    joined: Bools = ~np.logical_or.accumulate(ended, axis=1)
    return joined


def _measured(seen: Floats, inside: Bools, steps: Floats) -> tuple[Floats, dict[str, float]]:
    """`seen` (X, Y) are heights above the top, whose own cells are `inside`. Both axes are at `steps`."""
    cell = float(steps[1] - steps[0])
    back, front = (_edge(seen[:, ::way], inside[:, ::way], cell, BEHIND) for way in (1, -1))
    right, left = (_edge(seen.T[:, ::way], inside.T[:, ::way], cell, BESIDE) for way in (1, -1))
    x, y = steps[inside.any(axis=1)], steps[inside.any(axis=0)]
    reach = [_quantile(edge.reaches, 0.7) + RIM for edge in (left, right, back)]
    rise = max(_quantile(edge.rises, 0.9) for edge in (left, right, back))
    box = np.array([(x[0] - reach[0], y[0] - 1.5 * RIM, 0), (x[-1] + reach[1], y[-1] + reach[2], rise + RIM)])
    backed = back.rises > RISEN
    measures = {
        "width": x[-1] - x[0] + cell,
        "depth": _quantile(inside.sum(axis=1)[inside.any(axis=1)], 0.6) * cell,
        "length": y[-1] - y[0] + cell + reach[2] - RIM,
        "back": _quantile(back.rises[backed], 0.7) if backed.any() else 0.0,
        "backed": backed.mean(),
        "foot": _quantile(front.rises, 0.5) - _quantile(back.rises, 0.5),
        "head": max(_quantile(back.rises, 0.5), back.walled.mean()),
        "open": front.open.mean(),
        "arms": min((edge.rises > RISEN).mean() for edge in (left, right)),
        "closed": np.max([(edge.rises > RISEN).mean() for edge in (left, right, back, front)]),
        "walled": front.walled.mean() - back.walled.mean(),
        "fill": inside.sum() / (len(x) * len(y)),
    }
    measures["aspect"] = measures["width"] / measures["depth"]
    return box, {name: float(value) for name, value in measures.items()}


def _edge(seen: Floats, inside: Bools, cell: float, reach: float) -> _Edge:
    """Along the second axis, on the lines that cross a fair part of the top."""
    lengths = inside.sum(axis=1)
    lines = np.flatnonzero(lengths > 0.4 * _quantile(lengths[lengths > 0], 0.5))
    last = inside.shape[1] - 1 - inside[lines, ::-1].argmax(axis=1)
    along = np.minimum(last[:, None] + np.arange(1, max(round(reach / cell), 2)), seen.shape[1] - 1)
    beyond = seen[lines[:, None], along]
    joined, near = _joined(beyond, cell), beyond[:, : max(round(BEFORE / cell), 1)]
    steps = np.arange(1, beyond.shape[1] + 1) * cell
    return _Edge(
        np.where(joined, beyond, 0).max(axis=1).clip(0),
        np.where(joined & (beyond > -DROPPED), steps, 0).max(axis=1),
        ((near < -DROPPED) | np.isnan(near)).any(axis=1) & ~(near[:, :2] > RISEN).any(axis=1),
        (beyond == WALL).any(axis=1),
    )


def _skirt(top: Top, relief: Relief, frame: Floats, size: Floats) -> float:
    """The share of the way round a top that is closed at half its height: little for a table, all for a chest."""
    halfway = relief.points.compress(np.abs(relief.points[:, 2] - 0.5 * top.level) < relief.cell, axis=0)
    shares = to_local(frame, halfway)[:, :2] / (size / 2 + 2 * RIM)
    outwards = np.maximum(*np.abs(shares).T)
    x, y = shares[(outwards < 1) & (outwards > 0.4)].T
    return len(np.unique(np.floor(np.arctan2(y, x) / (2 * np.pi) * 36))) / 36


def _quantile(values: Floats, share: float) -> float:
    """Many times quicker than numpy's on a few dozen values."""
    return float(np.sort(values)[round(share * (len(values) - 1))])
