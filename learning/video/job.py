"""What the process that watches video is asked, and what it answers. Both pass as files in a scratch folder."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..io.archive import read_archive, write_archive
from ..io.values import flatten, rebuild
from .watcher import Watcher

ASKED, ANSWERED, PROGRESS = "job", "answer", "progress.txt"
LABELS, PLOT, ANNOTATED, TIMELINE, TRACKS, CACHE = FILES = (
    "labels.csv",
    "plot.json",
    "annotated.mp4",
    "timeline.png",
    "tracks.json",
    "detections.cache",
)
VIDEOS = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mts", ".3gp", ".mpg", ".mpeg", ".wmv")
PICTURES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp")


@dataclass(frozen=True)
class Clip:
    path: str
    labels: str  # the user's, or empty
    cache: str  # where an earlier run would have left its detections


@dataclass(frozen=True, eq=False)
class Job:
    clips: tuple[Clip, ...]  # the files of each go into the scratch folder under its number
    detector: str
    watcher: Watcher
    learns: bool = False  # a segmenter from the labels; and a clip that is refused is only left out
    corners: tuple[float, ...] = ()  # x and y of the table's four, in the video's pixels
    table: tuple[float, ...] = ()  # m: from the first corner to the second, and from that to the third
    checkerboard: tuple[int, ...] = ()  # inner corners along each side
    square: float = 0.0  # m
    calibration: str = ""  # a folder of photos of the checkerboard, or a video
    states: str = ""  # a folder of examples
    until: float = 0.0  # s; zero for all


@dataclass(frozen=True, eq=False)
class Answer:
    refusal: str = ""
    notes: tuple[str, ...] = ()
    reports: tuple[tuple[str, ...], ...] = ()  # of each clip
    watcher: Watcher | None = None
    focal_length: float | None = None  # pixels


T = TypeVar("T", Job, Answer)


def send(value: Job | Answer, scratch: Path) -> None:
    write_archive(scratch / (ASKED if isinstance(value, Job) else ANSWERED), *flatten(value))


def receive(kind: type[T], scratch: Path) -> T:
    return rebuild(kind, *read_archive(scratch / (ASKED if kind is Job else ANSWERED)))


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix.lower() in suffixes and not p.name.startswith("."))
