"""A video's frames, upright, small and at an even rate. They are kept on disk, so memory does not grow with length."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeAlias

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...errors import PiGraphError
from ...progress import Progress, Steps

Image: TypeAlias = NDArray[Any]  # (rows, columns, 3) bytes, as BGR
LONG_SIDE = 640  # pixels, as in the paper
RATE = 15.0  # frames a second, about; the paper has 12
SHORTEST, LONGEST = 0.5, 3600.0  # s
MISSING = 0.5  # s by which a file may fall short of what its header says
QUALITY = 93


@dataclass(eq=False)
class Footage:
    path: Path
    store: IO[bytes]
    fps: float = RATE
    size: tuple[int, int] = (0, 0)  # width and height
    scale: float = 1.0  # its pixels to one of the video's
    notes: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=lambda: [0])  # of each frame in the store

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, frame: int) -> Image:
        self.store.seek(self.ends[frame])
        data = self.store.read(self.ends[frame + 1] - self.ends[frame])
        return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR))

    def append(self, image: Image) -> None:
        if not len(self):
            self.scale = LONG_SIDE / max(image.shape[:2])
            width, height = (2 * max(round(side * self.scale / 2), 1) for side in image.shape[1::-1])
            self.size = width, height
        small = cv2.resize(image, self.size, interpolation=cv2.INTER_AREA)
        self.store.seek(0, os.SEEK_END)
        self.store.write(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes())
        self.ends.append(self.store.tell())


def read_footage(path: Path, store: IO[bytes], until: float | None = None) -> Steps[Footage]:
    """Each frame is the one on show at its time, so a variable rate comes out even. `until` is in seconds."""
    with _opened(path) as container:
        stream = container.streams.video[0]
        rate = float(stream.average_rate or stream.guessed_rate or RATE)
        footage = Footage(path, store, rate / max(round(rate / RATE), 1) if rate > RATE / 2 else RATE)
        stated = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0.0
        if min(stated, until or stated) > LONGEST:
            raise PiGraphError(f"{path}: is longer than an hour. Cut it, or give the seconds to read.")
        for frame, end in _shown(container, 1 / rate):
            while (time := len(footage) / footage.fps) + 0.25 / rate < min(end, until or LONGEST):
                footage.append(_upright(frame))
                yield Progress(min(time / (until or stated or LONGEST), 1), "Reading the video")
            if end >= (until or LONGEST):
                break
    seconds = len(footage) / footage.fps
    if seconds < SHORTEST:
        cause = "is cut off or damaged" if seconds < stated - MISSING and not until else "is too short"
        raise PiGraphError(f"{path}: {cause}: it has {seconds:.1f} s of video, and {SHORTEST:g} are needed.")
    if seconds < min(stated, until or stated) - MISSING:
        footage.notes.append(f"The file is cut off or damaged: {seconds:.1f} of its {stated:.1f} s could be read.")
    return footage


def stills(path: Path, every: float) -> Iterator[Image]:
    """A picture, or a video's frames so many seconds apart, at their full size."""
    with _opened(path) as container:
        due = 0.0
        for frame, end in _shown(container, every):
            if end > due:
                yield _upright(frame)
                due += every


def crop(image: Image, box: Floats, size: tuple[int, int]) -> Image:
    """What is in a box, at a width and height. Beyond the picture, its edge is repeated."""
    left, top, right, bottom = box
    width, height = max(round(right - left), 1), max(round(bottom - top), 1)
    part = cv2.getRectSubPix(image, (width, height), (float(left + right - 1) / 2, float(top + bottom - 1) / 2))
    return np.asarray(cv2.resize(part, size, interpolation=cv2.INTER_AREA if width > size[0] else cv2.INTER_LINEAR))


def _opened(path: Path) -> Any:  # noqa: ANN401 (PyAV's container)
    """Only a plain file is read: a playlist may not lead to others, nor to the network."""
    if not path.is_file():
        raise PiGraphError(f"{path}: {'is not a file' if path.exists() else 'no such file'}.")
    try:
        container = av.open(str(path.absolute()), options={"protocol_whitelist": "file"}, metadata_errors="ignore")
    except (av.FFmpegError, OSError) as error:
        cause = "is empty" if not path.stat().st_size else "is not a video, or is cut off before its index"
        raise PiGraphError(f"{path}: {cause}.") from error
    if not container.streams.video or container.format.name in ("hls", "concat", "tty"):
        container.close()
        raise PiGraphError(f"{path}: has no pictures in it.")
    return container


def _shown(container: Any, usual: float) -> Iterator[tuple[Any, float]]:  # noqa: ANN401
    """Each frame, and the time from the first at which it ends. A damaged frame is skipped."""
    last, start, began = None, 0.0, 0.0
    for frame in _decoded(container):
        time = start + began + usual if frame.time is None else frame.time
        if last is None:
            start = time
        else:
            yield last, (began := max(time - start, began))
        last = frame
    if last is not None:
        yield last, began + usual


def _decoded(container: Any) -> Iterator[Any]:  # noqa: ANN401
    try:
        for packet in container.demux(video=0):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                continue
    except av.FFmpegError:
        return


def _upright(frame: Any) -> Image:  # noqa: ANN401
    return np.ascontiguousarray(np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90)))
