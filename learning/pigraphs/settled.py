"""The frames of a range in which the person has arrived in the pose, rather than being on the way there."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import median_filter

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..recording import ActionRange, Capture
from .frames import Frames

RATE = 10.0  # frames a second that are looked at; neighbours at a higher rate say nothing new
MOST_FRAMES = 60  # of one range, evenly spread over its still frames
WINDOW = 0.5  # s over which jitter is smoothed and speed is taken
STILL = 0.12  # m/s of the trunk and knees
STILLEST_SHARE = 0.35  # of a range counts as still even if the person never stops
ARRIVED = 0.7  # of the most weight that the object bears in the range
CORE = joints.named("pelvis", "neck", "calf")


def frames_at(capture: Capture, numbers: Ints) -> Frames:
    motion = capture.motion
    return Frames(capture.character, motion.root[numbers], motion.rotations[numbers], capture.measured, capture.noise)


def still_frames(capture: Capture, span: ActionRange) -> Ints:
    """The numbers of the frames in the range in which the person is seen and hardly moves."""
    fps = capture.motion.fps
    first, last = max(int(np.ceil(span.start * fps - 0.5)), 0), min(round(span.end * fps), len(capture.motion) - 1)
    stride = max(round(fps / RATE), 1)
    numbers = np.arange(first, last + 1, stride)
    numbers = numbers[capture.present[numbers]]
    if len(numbers) > 2:
        speeds = _speeds(frames_at(capture, numbers).positions[:, CORE], numbers / fps, round(WINDOW * fps / stride))
        numbers = numbers[speeds <= max(STILL, float(np.quantile(speeds, STILLEST_SHARE)))]
    spread: Ints = numbers[np.linspace(0, len(numbers) - 1, min(len(numbers), MOST_FRAMES)).round().astype(int)]
    return spread


def arrived(borne: Floats) -> Bools:
    """Which still frames count, given the share of the body that the action's objects bear in each.

    Someone who stands still before sitting down is as still as someone seated, but the seat does not bear them yet.
    """
    most = float(np.sort(borne)[-min(2, len(borne))])  # the second most, since one frame may be a glitch
    return borne >= ARRIVED * most


def _speeds(positions: Floats, times: Floats, window: int) -> Floats:
    smooth = median_filter(positions, size=(window | 1, 1, 1), mode="nearest")
    steps = np.arange(len(times))
    before, after = np.maximum(steps - max(window // 2, 1), 0), np.minimum(steps + max(window // 2, 1), len(times) - 1)
    speeds: Floats = np.linalg.norm(smooth[after] - smooth[before], axis=2).mean(axis=1) / (
        times[after] - times[before]
    )
    return speeds
