"""The robot cup's drive (the paper's 6.3), simulated: a path over the cells, and a PID controller on two wheels."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from ..arrays import Bools, Floats
from ..errors import PiGraphError
from .plot import Position
from .room import axes, cell_of, footprint, standing
from .rules import Items, named
from .table import CELLS, Table

WHEEL_BASE = 0.06  # m
TOP_SPEED = 0.3  # m/s, of a wheel
ACCELERATION = 2.0  # m/s², of a wheel
TICK = 0.01  # s
LOOK_AHEAD = 0.025  # m along the path, to the point that it steers for
ARRIVED, ALIGNED = 0.001, 0.01  # m, radians
BERTH = 0.025  # m: nearer than this to anything, a path costs more
RANGE = 1.0  # m, in steps along x and y, that it goes of its own accord
PATIENCE = 40.0  # s
STEERING, APPROACH = (11.0, 0.3, 0.15), (5.0, 0.1, 0.05)  # the gains P, I and D, on radians and on metres


@dataclass
class Pid:
    gains: tuple[float, float, float]
    total: float = 0.0
    last: float | None = None

    def __call__(self, error: float) -> float:
        self.total = 0.98 * self.total + error * TICK  # it leaks, or it would wind up while a wheel is at its limit
        change, self.last = 0.0 if self.last is None else (error - self.last) / TICK, error
        return self.gains[0] * error + self.gains[1] * self.total + self.gains[2] * change


def drive(items: Items, table: Table, name: str, goal: Position, fps: float) -> Floats:
    """(T, 3): x, y and heading at each frame. It goes forwards or backwards, and ends facing as it did."""
    track = _followed(plan(items, table, name, goal), named(items, name).heading)
    if track is None:
        raise PiGraphError(f"{name} does not get to ({goal[0]:g}, {goal[1]:g}) in {PATIENCE:g} s.")
    times = np.arange(math.ceil((len(track) - 1) * TICK * fps) + 1) / fps
    return np.column_stack([np.interp(times, np.arange(len(track)) * TICK, column) for column in track.T])


def seconds_to(items: Items, table: Table, name: str, goal: Position) -> float:
    return round(max(len(drive(items, table, name, goal, 1 / TICK)) - 1, 1) * TICK, 2)


def drivable(items: Items, table: Table, name: str) -> Bools:
    """(CELLS, CELLS): where it can get to without a long way round."""
    passable, _, start = _ground(items, table, name)
    here = np.zeros_like(passable)
    here[start] = True
    within: Bools = ndimage.binary_dilation(here, iterations=max(int(RANGE / table.cell), 1), mask=passable)
    return within


def plan(items: Items, table: Table, name: str, goal: Position) -> Floats:
    """(N, 2): the cheapest way over the cells, by Dijkstra's algorithm, smoothed."""
    (passable, clearance, start), end = _ground(items, table, name), cell_of(table, goal)
    no_way = PiGraphError(f"{name} has no way to ({goal[0]:g}, {goal[1]:g}).")
    if not (0 <= min(end) <= max(end) < CELLS and passable[end]):
        raise no_way
    numbers = np.pad(np.where(passable, np.arange(CELLS**2).reshape(CELLS, CELLS), -1), 1, constant_values=-1)
    costs, edges = (1 + 8 * np.clip(1 - clearance / BERTH, 0, 2) ** 2).ravel(), []
    for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)):
        a, b = numbers[1:-1, 1:-1], numbers[1 + x : CELLS + 1 + x, 1 + y : CELLS + 1 + y]
        a, b = a[both := (a >= 0) & (b >= 0)], b[both]
        edges.append((math.hypot(x, y) * (costs[a] + costs[b]), a, b))
    lengths, a, b = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_matrix((lengths, (a, b)), (CELLS**2, CELLS**2))
    cells, last = [start[0] * CELLS + start[1]], end[0] * CELLS + end[1]
    towards = dijkstra(graph, False, last, return_predecessors=True)[1]
    while cells[-1] != last:
        if (following := towards[cells[-1]]) < 0:
            raise no_way
        cells.append(following)
    path: Floats = np.array([named(items, name).position, *table.places.reshape(-1, 2)[cells[1:-1]], goal])
    for _ in range(3):
        path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4
    return path


def _ground(items: Items, table: Table, name: str) -> tuple[Bools, Floats, tuple[int, int]]:
    """The cells that it may cross, how far it is from everything there, and its own cell."""
    item = named(items, name)
    start = cell_of(table, item.position) if item.position else (-1, -1)
    if not 0 <= min(start) <= max(start) < CELLS:
        raise PiGraphError(f"{name} is not on the table.")
    (xs, ys), own = axes(table), footprint(table, item)
    clearance = (ndimage.distance_transform_edt(np.pad(table.free, 1))[1:-1, 1:-1] - 0.5) * table.cell
    for other, position in standing(items, table, name):
        box = footprint(table, other)
        x, y = xs - position[0] - box.middle[0], ys - position[1] - box.middle[1]
        cos, sin = math.cos(box.heading), math.sin(box.heading)
        beyond = np.abs(x * cos + y * sin) - box.half[0], np.abs(y * cos - x * sin) - box.half[1]
        clearance = np.minimum(clearance, np.hypot(*np.maximum(beyond, 0)))
    clearance -= max(abs(middle) + half for middle, half in zip(own.middle, own.half, strict=True))  # it spins
    passable = clearance >= table.cell / 2
    # From a tight spot it may leave by any way that is no tighter.
    near = np.hypot(xs - xs[start[0]], ys - ys[:, start[1]]) < 2 * BERTH
    return passable | (near & (clearance >= clearance[start])), clearance, start


def _followed(path: Floats, heading: float) -> Floats | None:
    """(ticks, 3). A cup's front is its -Y, so at heading zero it rolls along y."""
    lengths = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    along = np.linspace(0, lengths[-1], max(int(lengths[-1] / 0.002), 2))
    points = np.column_stack([np.interp(along, lengths, column) for column in path.T]).tolist()
    (x, y), home, ahead, parked = points[0], heading, 0, False
    steering, approach, wheels, track = Pid(STEERING), Pid(APPROACH), [0.0, 0.0], [(x, y, heading)]
    for _ in range(int(PATIENCE / TICK)):
        while ahead < len(points) - 1 and math.dist(points[ahead], (x, y)) < LOOK_AHEAD:
            ahead += 1
        dx, dy = points[ahead][0] - x, points[ahead][1] - y
        left = math.hypot(dx, dy) + lengths[-1] - along[ahead]
        if left < ARRIVED and not parked:
            parked, steering, home = True, Pid(STEERING), heading + math.remainder(home - heading, math.tau)
        bearing = math.atan2(-dx, dy) - heading
        error = home - heading if parked else math.remainder(bearing, math.pi)
        if parked and abs(error) < ALIGNED and max(map(abs, wheels)) < ACCELERATION * TICK:
            ticks = np.array(track)  # the last millimetre is spread over the way, so that it ends where the plot says
            ticks += np.linspace(0, 1, len(ticks))[:, None] * (np.append(path[-1], home) - ticks[-1])
            return ticks
        speed = 0.0 if parked else min(approach(left), TOP_SPEED) * math.cos(bearing) ** 15
        spin = steering(error) * WHEEL_BASE / 2
        scale = TOP_SPEED / max(abs(speed) + abs(spin), TOP_SPEED)
        for side, wanted in enumerate((speed - spin, speed + spin)):
            wheels[side] += max(-ACCELERATION * TICK, min(ACCELERATION * TICK, scale * wanted - wheels[side]))
        heading += (wheels[1] - wheels[0]) / WHEEL_BASE * TICK
        x, y = x - math.sin(heading) * sum(wheels) / 2 * TICK, y + math.cos(heading) * sum(wheels) / 2 * TICK
        track.append((x, y, heading))
    return None
