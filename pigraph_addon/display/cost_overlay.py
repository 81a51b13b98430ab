"""Cost maps as they lie on the floor: bands between contour lines, a legend, and the plain distance map beside."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Collection
from scipy import ndimage

from ...learning.arrays import Floats
from ...learning.geometry.contours import bands_of, round_step
from ...learning.locomotion.choosing import lead
from ...learning.locomotion.cost_maps import CostMap
from ...learning.locomotion.grid import Grid
from ...learning.locomotion.stance import Stance, ahead_of, level
from ..walks.agents import Agent
from .floor_marks import Mark, disc, lay, lettered, rectangle, stroked

MOST_BANDS = 12
# sRGB, evenly spaced: from soon to late, and from the rival's side to the agent's.
GROWING = np.array([(0.99, 0.96, 0.62), (0.55, 0.82, 0.5), (0.16, 0.6, 0.62), (0.2, 0.3, 0.6)])
SIDES = np.array([(0.8, 0.3, 0.08), (0.98, 0.72, 0.45), (0.97, 0.97, 0.95), (0.55, 0.75, 0.92), (0.12, 0.35, 0.72)])
INK, PAPER, BEST = (0.08, 0.08, 0.1), (0.96, 0.96, 0.94), (0.85, 0.05, 0.2)
LETTERS, LINE = 0.036, 0.002  # of a map's width
MOST_POINTS = 20_000  # of a map that are drawn


class Field(NamedTuple):
    name: str
    title: str
    values: Floats  # (X, Y); NaN where nothing is drawn
    signed: bool = False


def draw_maps(
    agents: Sequence[Agent],
    maps: Sequence[CostMap],
    routes: Mapping[str, tuple[Floats, bool]],
    collection: Collection,
) -> None:
    """The maps share a grid. Each route has its label, and whether it is the best."""
    grid, ground = maps[0].grid, agents[0].floor.ground
    costs, distances = _fields(agents, maps)
    shown = grid.places[~np.isnan(costs.values)]
    low, high = shown.min(axis=0), shown.max(axis=0)
    size = LETTERS * max(high[0] - low[0], 0.7 * (high[1] - low[1]))
    # A legend lies outside the walls, and the second map beside whatever stands round the first.
    around = np.vstack([low, high, grid.places[agents[0].floor.clearance(grid.places) < grid.cell]])
    corner = np.array([low[0], around[:, 1].min() - size])
    aside = np.array([max(around[:, 0].max(), low[0] + size / LETTERS) - low[0] + 3 * size, 0])
    starts = [mark for agent in agents for mark in _start(agent.start, agent.name, size)]
    (bands, legend), (plain, its_legend) = (_map(field, grid, corner, size) for field in (costs, distances))
    flat = level(float(ground(shown).max()))
    lay(costs.name, bands + starts, ground, collection)
    lay("Legend", legend, flat, collection)
    beside = [*plain, *its_legend, *starts]
    lay(distances.name, [mark._replace(shape=mark.shape + aside) for mark in beside], flat, collection)
    lay("Routes", [mark for label, own in routes.items() for mark in _route(label, *own, size)], ground, collection)


def _fields(agents: Sequence[Agent], maps: Sequence[CostMap]) -> tuple[Field, Field]:
    own = agents[0]
    if len(maps) == 1:
        seconds, metres = (np.where(np.isinf(each), np.nan, each) for each in (maps[0].seconds, maps[0].distances))
        title = f"Seconds for {own.name} to {own.behaviour} there"
        return Field("Cost map", title, seconds), Field("Distance map", "Metres of the shortest way", metres)
    with np.errstate(invalid="ignore"):
        nearer = maps[1].distances - maps[0].distances
    before = f"Seconds that {own.name} ({own.behaviour}) is there before {agents[1].name} ({agents[1].behaviour})"
    title = f"Metres that {own.name} is nearer than {agents[1].name}"
    return Field("Cost map", before, lead(*maps), True), Field("Distance map", title, nearer, True)


def _map(field: Field, grid: Grid, corner: Floats, size: float) -> tuple[list[Mark], list[Mark]]:
    """The bands and their legend. Where only one of two can get, it has the last band of their side."""
    most = float(np.abs(field.values[np.isfinite(field.values)]).max(initial=0))
    step = round_step(most, MOST_BANDS // (1 + field.signed))
    count = max(int(np.ceil(most / step)), 1)
    edges = step * np.arange(-count * field.signed, count + 1)
    ramp, shares = SIDES if field.signed else GROWING, np.linspace(0, 1, len(edges) - 1)
    colours = np.column_stack([np.interp(shares, np.linspace(0, 1, len(ramp)), channel) for channel in ramp.T])
    every = (slice(None, None, int(np.ceil(np.sqrt(field.values.size / MOST_POINTS)))),) * 2
    # The slimmer of two gets a little nearer to everything, which would draw a rim round it.
    alone = np.isinf(field.values)
    values = np.where(alone & ~ndimage.binary_opening(alone, iterations=2), np.nan, field.values)
    bands = bands_of(grid.places[every], _softened(values[every].clip(edges[0], edges[-1])), edges[1:-1])
    marks = [Mark(bands.triangles[bands.numbers == number], colour) for number, colour in enumerate(colours)]
    for edge, line in zip(edges[1:-1], bands.lines, strict=True):
        marks.append(Mark(stroked(line, size * LINE / LETTERS * (1 if edge else 3)), INK, 1))
    return marks, _legend(field.title, edges, colours, corner, size)


def _softened(values: Floats) -> Floats:
    """The time jumps where a turn on the spot begins to be needed, and a contour along that would show the cells."""
    known = ~np.isnan(values)
    sums, weights = (ndimage.gaussian_filter(each, 1.0) for each in (np.nan_to_num(values), 1.0 * known))
    softened: Floats = sums / np.where(known, weights, np.nan)
    return softened


def _legend(title: str, edges: Floats, colours: Floats, corner: Floats, size: float) -> list[Mark]:
    """Below the corner, and to its right."""
    width = size / LETTERS
    stops = corner + np.outer(np.linspace(size, width - size, len(edges)), (1, 0))
    top, foot, under = (np.array([0, -size * depth]) for depth in (1.6, 2.4, 3.1))
    marks = [Mark(rectangle(corner + np.array([0, -3.8 * size]), corner + np.array([width, 0])), PAPER)]
    marks += [Mark(rectangle(a + foot, b + top), c, 3) for a, b, c in zip(stops, stops[1:], colours, strict=False)]
    marks += [Mark(lettered(f"{edge:g}", at + under, size), INK, 3) for edge, at in zip(edges, stops, strict=True)]
    words = lettered(title, np.zeros(2), size)
    words *= min(1.0, (width - size) / np.ptp(words[..., 0]))
    return [*marks, Mark(words + corner + (width / 2, -0.8 * size), INK, 3)]


def _start(stance: Stance, name: str, size: float) -> list[Mark]:
    """A dot with a point towards where they face."""
    point = stance.place + size * ahead_of(stance.heading + np.radians([-75, 0, 75])) * [[0.3], [1], [0.3]]
    behind = np.array([0, 1.2 if ahead_of(stance.heading)[1] < 0 else -1.2])
    dot = np.concatenate([disc(stance.place, 0.3 * size), point[None]])
    return [Mark(dot, INK, 3), *_label(name, stance.place + size * behind, size, INK, 2)]


def _route(label: str, points: Floats, best: bool, size: float) -> list[Mark]:
    colour, layer = (BEST, 6) if best else (INK, 4)
    line = stroked(np.stack([points[:-1], points[1:]], axis=1), size * (0.22 if best else 0.12))
    marks = [Mark(line, colour, layer), Mark(disc(points[-1], 0.25 * size), colour, layer + 1)]
    return marks + _label(label, points[2 * len(points) // 3], 0.8 * size, colour, 8)


def _label(text: str, place: Floats, size: float, colour: tuple[float, float, float], layer: int) -> list[Mark]:
    words = lettered(text, place, size)
    corners = np.vstack([place, words.reshape(-1, 2)])
    plate = rectangle(corners.min(axis=0) - size / 5, corners.max(axis=0) + size / 5)
    return [Mark(plate, PAPER, layer), Mark(words, colour, layer + 1)]
