"""The lens from photos of a checkerboard, and the table's plane from one that lies on it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np

from ...arrays import Floats
from ...errors import PiGraphError
from ...progress import Progress, Steps
from ..ground import Ground, homography
from ..job import PICTURES, VIDEOS, files_in
from .footage import Footage, Image, stills

FEWEST, MOST = 3, 60  # views for a calibration
APART = 1.0  # s between the frames of a video that are tried
SOUGHT = 1280  # pixels along a picture's long side, at most, while the board is looked for
WORST = 2.0  # pixels of 640, RMS, by which a lens may miss the corners


@dataclass(frozen=True, eq=False)
class Lens:
    matrix: Floats  # (3, 3)
    distortion: Floats
    size: tuple[int, int]
    views: int
    miss: float  # pixels, RMS

    def suiting(self, footage: Footage) -> Lens:
        scale = footage.size[0] / self.size[0]
        if abs(self.size[1] * scale - footage.size[1]) > 3:
            shapes = f"{self.size[0]} x {self.size[1]} are of another shape than its frames"
            raise PiGraphError(
                f"{footage.path}: the calibration's pictures of {shapes}. Film the board as the video was filmed."
            )
        return replace(self, matrix=np.diag([scale, scale, 1]) @ self.matrix, size=footage.size)

    def straightened(self, pixels: Floats) -> Floats:
        points = cv2.undistortPoints(
            pixels.reshape(-1, 1, 2).astype(float), self.matrix, self.distortion, P=self.matrix
        )
        return np.reshape(points, pixels.shape)


def calibrate(source: Path, pattern: Sequence[int]) -> Steps[Lens]:
    """From a folder of photos or videos, or one video. The pixels are taken to be square."""
    paths = files_in(source, PICTURES + VIDEOS) if source.is_dir() else [source]
    views, sizes, tried = [], set(), 0
    for tried, image in enumerate(islice(chain.from_iterable(stills(path, APART) for path in paths), MOST), 1):
        yield Progress(tried / MOST, "Calibrating")
        if (corners := corners_in(image, pattern)) is not None:
            views.append(corners.astype(np.float32))
            sizes.add((image.shape[1], image.shape[0]))
    if len(views) < FEWEST:
        raise PiGraphError(
            f"{source}: {len(views)} of {tried} pictures show {_board(pattern)}, and {FEWEST} are needed."
        )
    if len(sizes) > 1:
        raise PiGraphError(f"{source}: its pictures are of {len(sizes)} sizes, and must be of one.")
    board, size = np.insert(_grid(pattern), 2, 0, axis=1).astype(np.float32), sizes.pop()
    miss, matrix, distortion, _, _ = cv2.calibrateCamera(
        [board] * len(views), views, size, np.eye(3), None, flags=cv2.CALIB_FIX_ASPECT_RATIO
    )
    if miss > WORST * max(size) / 640:
        raise PiGraphError(f"{source}: no one lens fits its pictures: the corners are missed by {miss:.1f} pixels.")
    return Lens(matrix, distortion, size, len(views), miss)


def ground_of_board(footage: Footage, pattern: Sequence[int], square: float, lens: Lens | None) -> Steps[Ground]:
    """From the first frame that shows all of it."""
    for tried, image in enumerate(islice(stills(footage.path, APART), MOST)):
        yield Progress(tried / MOST, "Looking for the checkerboard")
        if (corners := corners_in(image, pattern)) is not None:
            corners = corners * footage.scale
            return Ground(homography(_grid(pattern) * square, lens.straightened(corners) if lens else corners))
    raise PiGraphError(f"{footage.path}: its first minute does not show {_board(pattern)}.")


def corners_in(image: Image, pattern: Sequence[int]) -> Floats | None:
    """(n, 2), row by row."""
    grey, scale = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), min(SOUGHT / max(image.shape), 1)
    small = cv2.resize(grey, None, None, scale, scale, cv2.INTER_AREA)
    found, corners = cv2.findChessboardCorners(
        small, tuple(pattern), None, cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_FAST_CHECK
    )
    if not found:
        found, corners = cv2.findChessboardCornersSB(small, tuple(pattern))  # slower, but sees one that lies askew
    if not found:
        return None
    rows = corners.reshape(pattern[1], pattern[0], 2) / np.float32(scale)
    reach = max(int(min(np.linalg.norm(np.diff(rows, axis=axis), axis=2).min() for axis in (0, 1)) / 2.5), 2)
    until = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_COUNT, 30, 0.01
    return np.reshape(cv2.cornerSubPix(grey, rows.reshape(-1, 1, 2), (reach, reach), (-1, -1), until), (-1, 2))


def _grid(pattern: Sequence[int]) -> Floats:
    return np.indices(pattern[::-1], float).reshape(2, -1)[::-1].T


def _board(pattern: Iterable[int]) -> str:
    return f"a checkerboard with {' x '.join(map(str, pattern))} inner corners"
