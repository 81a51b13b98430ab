"""Optical flow: how fast each hand moves, how each thing turns, and whether the camera keeps still."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from ...arrays import Floats
from ...progress import Progress, Steps
from .. import boxes
from ..sightings import Hand, Thing
from .footage import Footage, Image, crop

SCALE, GRID = 0.5, 12  # of the frame at which it is found; points across a box
STIRS = 0.03  # widths a second
UNLIKE = 8  # grey levels under which a pixel has not moved, whatever the flow says of a plain surface
_PLACES = np.moveaxis(np.indices((GRID, GRID))[::-1], 0, -1) / (GRID - 1) - 0.5


def measure_flow(footage: Footage, hands: Sequence[Hand], things: Sequence[Thing]) -> Steps[Floats]:
    """Fills in the speeds, spins and leans, and returns the `motion` of Sightings."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    finder.setFinestScale(1)
    motion, before = np.zeros((len(footage), 3)), None
    for frame in range(len(footage)):
        yield Progress(frame / len(footage), "Measuring motion")
        grey = cv2.resize(cv2.cvtColor(footage[frame], cv2.COLOR_BGR2GRAY), None, None, SCALE, SCALE, cv2.INTER_AREA)
        if before is not None and min(grey.shape) >= 16:
            changed = cv2.dilate(cv2.absdiff(grey, before), np.ones((7, 7))) > UNLIKE
            flow = -finder.calc(grey, before, np.empty(0, np.float32)) * changed[..., None] / np.float32(SCALE)
            rates = flow * footage.fps / max(footage.size)
            moves = np.linalg.norm(rates, axis=2) > STIRS
            motion[frame] = moves.mean(), *(rates[moves].mean(axis=0) if moves.any() else (0, 0))
            for hand in hands:
                hand.speed[frame] = _speed(flow, hand, frame) * footage.fps / hand.size
            for thing in things:
                thing.spin[frame] = _spin(flow, thing.boxes[frame])
        for thing in things:
            thing.lean[frame] = _lean(grey, thing.boxes[frame])
        before = grey
    for hand in hands:
        hand.speed[0] = hand.speed[1]
    return motion


def _within(flow: Floats, box: Floats) -> Floats:
    parts = [crop(np.ascontiguousarray(flow[..., axis]), box * SCALE, (GRID, GRID)) for axis in range(2)]
    return np.dstack(parts)


def _speed(flow: Floats, hand: Hand, frame: int) -> float:
    """Of its quicker landmarks, so that fingers count. The landmarks themselves tremble, but see longer steps."""
    x, y = np.clip(hand.marks[frame] * SCALE, 0, np.array(flow.shape[1::-1]) - 1).astype(int).T
    step = float(np.linalg.norm(hand.middle[frame] - hand.middle[frame - 1])) - hand.size / 5
    flowed = float(np.percentile(np.linalg.norm(flow[y, x], axis=1), 65))
    return max(flowed, step) if hand.seen[frame - 1 : frame + 1].all() else flowed


def _lean(grey: Image, box: Floats) -> float:
    """By the structure tensor. Flow misses how a plain or a shiny thing turns, but its sides and highlights show it."""
    width, height = np.maximum(boxes.sides(box) * SCALE, 4).astype(int).tolist()
    patch = crop(grey, box * SCALE, (width, height))
    across, down = (cv2.Scharr(patch, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    slopes = across + 1j * down
    return float(np.angle((slopes**2 / (np.abs(slopes) + 1)).sum()) / 2)


def _spin(flow: Floats, box: Floats) -> float:
    inner = boxes.sides(box) * 0.8
    arrows, places = _within(flow, boxes.around(boxes.middle(box), inner)), _PLACES * inner
    return float((places[..., 0] * arrows[..., 1] - places[..., 1] * arrows[..., 0]).sum() / (places**2).sum())
