"""A seat for one that has no level top, known by the line down its middle: a deck chair, a lounger, a beanbag."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from ..arrays import Floats
from ..geometry.relief import Relief
from ..geometry.transforms import to_local, to_world, upright
from .forms import RIM, RISEN, Form
from .symmetry import Mirror

HIPS, SEAT = 0.12, 0.25  # m to either side of the middle line, and along it, that must bear
OFF_THE_FLOOR = 0.04  # m
BESIDE = 0.2  # m from the middle line, past which what rises is an arm
STEEP = 0.3  # m of height that a slope of one counts as, in choosing the lowest place


def profiles_of(relief: Relief, heights: Floats, mirror: Mirror) -> list[Form]:
    """Of a whole symmetric object, from each side that may be its front."""
    quarters = (0, 2) if mirror.only else range(4)
    frames = (upright(np.zeros(3), mirror.heading + quarter * np.pi / 2) for quarter in quarters)
    return [form for frame in frames if (form := _profile(relief, heights, frame))]


def _profile(relief: Relief, heights: Floats, frame: Floats) -> Form | None:
    local, cell = to_local(frame, relief.points), relief.cell
    low, high = local.min(axis=0), local.max(axis=0)
    middle, half = (low + high) / 2, int((high - low)[0] / 2 / cell)
    x, y = np.arange(-half, half + 1) * cell, np.arange(low[1], high[1], cell)
    grid = np.stack(np.broadcast_arrays(middle[0] + x[:, None], y, 0.0), axis=-1)
    seen, window = heights[relief.cells_of(to_world(frame, grid))], round(SEAT / cell)
    strip = seen[np.abs(x) <= HIPS]
    if len(y) <= window:
        return None
    line = ndimage.median_filter(np.median(strip, axis=0), 3, mode="nearest")
    head = int(line.argmax())
    if head <= window:
        return None
    places = np.lib.stride_tricks.sliding_window_view(line[:head], window)
    slopes = np.abs(np.diff(places)).sum(axis=1) / SEAT
    start = int(np.where(places.min(axis=1) > OFF_THE_FLOOR, places.mean(axis=1) + STEEP * slopes, np.inf).argmin())
    seat, level = slice(start, start + window), float(places[start].mean())
    front = start - int(np.argmax(np.append(line[:start][::-1], 0) < level / 2))
    back = line[head] - level
    risen = (seen[:, seat.stop : head + 1] > level + back / 2).any(axis=1)
    arms = [(seen[side * x > BESIDE, seat] > level + RISEN).any(axis=0).mean() for side in (1, -1)]
    measures = {
        "level": level,
        "slope": slopes[start],
        "width": high[0] - low[0],
        "length": high[1] - low[1],
        "depth": (head - front) * cell,
        "seat": (start + np.argmax(line[start:] > level + RISEN) - front) * cell,
        "beyond": high[1] - y[head],
        "back": back,
        "backed": risen[np.abs(x) <= 1.5 * HIPS].mean(),
        "foot": (line[: seat.stop].max() - level) / max(back, cell),
        "dip": (np.maximum.accumulate(line[seat.stop : head + 1]) - line[seat.stop : head + 1]).max(initial=0),
        "roughness": np.abs(strip[:, seat] - line[seat]).mean(),
        "arms": min(arms),
    }
    origin = np.array([middle[0], y[seat].mean(), 0])
    box = np.array([low * (1, 1, 0) - (RIM, RIM, 0), high + RIM]) - origin
    return Form(frame @ upright(origin, 0.0), box, {name: float(value) for name, value in measures.items()})
