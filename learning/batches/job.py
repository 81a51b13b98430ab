"""A job file: what is asked for, and the scenes that it multiplies out to."""

from __future__ import annotations

import hashlib
import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, ClassVar, Literal, TypeAlias

from ..body.builtin import BODIES
from ..errors import PiGraphError, unknown
from ..io.text import read_text
from ..io.typed import Between, Items, from_json

VERSION = 1
MOST_SEEDS, MOST_SCENES = 10**7, 10**8
Seed: TypeAlias = Annotated[int, Between(0, 2**31)]
Count: TypeAlias = Annotated[int, Between(1, MOST_SEEDS)]
Lens: TypeAlias = Annotated[float, Between(8, 400)]
Pitch: TypeAlias = Annotated[float, Between(-30, 89)]
Swing: TypeAlias = Annotated[float, Between(-360, 360)]
Fill: TypeAlias = Annotated[float, Between(0.05, 3)]


@dataclass(frozen=True)
class Room:
    """A .blend, mesh or scan, with the flags of a scan; or a place to generate; or else an empty studio."""

    SHORT: ClassVar = ("file",)
    file: str = ""
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None
    units: str | float | None = None
    floor: float | None = None
    place: str | None = None  # as in the heading of a screenplay's scene

    @property
    def flags(self) -> dict[str, object]:
        return {"up": self.up, "units": self.units, "floor": self.floor}


@dataclass(frozen=True)
class Seeds:
    SHORT: ClassVar = ("count",)
    count: Count = 1
    first: Seed = 0


@dataclass(frozen=True)
class Lines:
    """A text file with a sentence on each line."""

    file: str


@dataclass(frozen=True)
class Cameras:
    """Each of the last four is one value, or two between which it is drawn."""

    SHORT: ClassVar = ("count",)
    count: Annotated[int, Between(0, 100)] | None = None  # by default one, unless some are named
    named: tuple[str, ...] = ()  # of a .blend
    size: Annotated[tuple[Annotated[int, Between(16, 4096)], ...], Items(2, 2)] = (640, 480)
    lens: Lens | Annotated[tuple[Lens, ...], Items(2, 2)] = (24.0, 50.0)  # mm, on a sensor 24 mm high
    pitch: Pitch | Annotated[tuple[Pitch, ...], Items(2, 2)] = (3.0, 35.0)  # degrees, looking down
    swing: Swing | Annotated[tuple[Swing, ...], Items(2, 2)] = (-120.0, 120.0)  # degrees from the person's front
    fill: Fill | Annotated[tuple[Fill, ...], Items(2, 2)] = (0.6, 0.9)  # of the picture's width or height

    @property
    def total(self) -> int:
        return len(self.named) + (int(not self.named) if self.count is None else self.count)


@dataclass(frozen=True)
class Job:
    """Paths count from the job file's folder. An empty text leaves the choice to PiGraph."""

    sentences: str | Lines | Annotated[tuple[str, ...], Items(1)]
    rooms: Room | Annotated[tuple[Room, ...], Items(1)] = Room()
    libraries: str | Annotated[tuple[str, ...], Items(1)] = ""
    bodies: str | Annotated[tuple[str, ...], Items(1)] = ""
    seeds: Seeds | Annotated[tuple[Seed, ...], Items(1)] = Seeds()
    cameras: Cameras = Cameras()
    model: str = ""
    words: str = ""
    render_samples: Annotated[int, Between(1, 4096)] = 4
    keep_blend: bool = False
    timeout: Annotated[float, Between(0.001, 86400)] = 600.0  # s, for each picture of a scene
    version: int = VERSION


@dataclass(frozen=True)
class Scene:
    """One staging, of which each camera makes a sample."""

    sentence: str
    room: Room
    library: str
    body: str
    seed: int

    @cached_property
    def id(self) -> str:
        """By content, so that a job may grow or be reordered, and no user's text reaches a file name."""
        room = {name: value for name, value in asdict(self.room).items() if value is not None}
        facts = json.dumps([self.sentence, room, self.library, self.body, self.seed], sort_keys=True)
        return hashlib.blake2b(facts.encode(), digest_size=8).hexdigest()

    def sample(self, camera: int) -> str:
        return f"{self.id}-{camera}"


@dataclass(frozen=True)
class Plan:
    """A job with its files found and its short forms spelled out."""

    job: Job
    home: Path  # the job file's folder
    sentences: tuple[str, ...]
    rooms: tuple[Room, ...]
    libraries: tuple[str, ...]
    bodies: tuple[str, ...]
    seeds: Sequence[int]

    def __len__(self) -> int:
        return len(self.sentences) * len(self.rooms) * len(self.libraries) * len(self.bodies) * len(self.seeds)

    def __iter__(self) -> Iterator[Scene]:
        """Seed by seed, so that a run that is stopped has some of everything; within that, a room stays loaded."""
        for seed in self.seeds:
            for room, library, body, sentence in product(self.rooms, self.libraries, self.bodies, self.sentences):
                yield Scene(sentence, room, library, body, seed)

    @property
    def inputs(self) -> list[str]:
        """The files and folders that a worker reads."""
        names = (*(room.file for room in self.rooms), *self.libraries, self.job.model, self.job.words)
        return [name for name in dict.fromkeys(names) if name]


def read_plan(path: Path | str) -> Plan:
    """A refusal names the file and the field."""
    text = read_text(path)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise PiGraphError(f"{path}: is not valid TOML: {cause}.") from error
    if isinstance(version := document.get("version"), int | float) and version > VERSION:
        raise PiGraphError(f"{path}: is a job of version {version}, for a newer PiGraph.")
    try:
        return _spelled_out(from_json(Job, document), Path(path).absolute().parent)
    except PiGraphError as error:
        raise PiGraphError(f"{path}: {error}") from error


def located(home: Path, name: str) -> Path | None:
    return home / Path(name).expanduser() if name else None


def _spelled_out(job: Job, home: Path) -> Plan:
    given = job.sentences
    lines = read_text(_found(home, given.file, "sentences.file")).split("\n") if isinstance(given, Lines) else given
    sentences = tuple(line for line in _each(lines) if line and not (isinstance(given, Lines) and line[0] == "#"))
    if not sentences:
        raise PiGraphError("sentences: there are none.")
    listed = (job.rooms,) if isinstance(job.rooms, Room) else job.rooms
    rooms = tuple(dict.fromkeys(match for room in listed for match in _matches(room, home)))
    libraries, bodies = _each(job.libraries), tuple(dict.fromkeys(body.lower() for body in _each(job.bodies)))
    for field, name in (("model", job.model), ("words", job.words), *(("libraries", each) for each in libraries)):
        _found(home, name, field)
    for body in bodies:
        if body and body not in BODIES:
            raise PiGraphError(f"bodies: {unknown('body', body, BODIES)}")
    if not job.cameras.total:
        raise PiGraphError("cameras: there are none. Give a count, or name some.")
    if job.cameras.named and not all(room.file for room in rooms):
        raise PiGraphError("cameras.named: only a room from a file has cameras.")
    seeds = job.seeds
    numbers = range(seeds.first, seeds.first + seeds.count) if isinstance(seeds, Seeds) else tuple(dict.fromkeys(seeds))
    plan = Plan(job, home, sentences, rooms, libraries, bodies, numbers)
    if len(plan) > MOST_SCENES:
        raise PiGraphError(f"asks for {len(plan):,} scenes, and the most is {MOST_SCENES:,}.")
    return plan


def _each(given: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.strip() for each in ([given] if isinstance(given, str) else given)))


def _matches(room: Room, home: Path) -> list[Room]:
    """A name with a `*` in its last part stands for the files that match."""
    if room.file and room.place is not None:
        raise PiGraphError(f"rooms: {room.file!r} is given a place as well. Make that a room of its own.")
    if not room.file and any(flag is not None for flag in room.flags.values()):
        raise PiGraphError("rooms: up, units and floor are for a scan, and one has no file.")
    folder, pattern = Path(room.file).parent, Path(room.file).name
    if "*" not in pattern:
        _found(home, room.file, "rooms")
        return [room]
    files = sorted(path.name for path in _found(home, str(folder), "rooms").glob("*") if path.match(pattern))
    if not files:
        raise PiGraphError(f"rooms: no file matches {room.file!r}.")
    return [replace(room, file=(folder / name).as_posix()) for name in files]


def _found(home: Path, name: str, field: str) -> Path:
    try:
        if (path := located(home, name) or home).exists():
            return path
    except (OSError, RuntimeError) as error:  # too long a name, or an unknown user's home
        raise PiGraphError(f"{field}: {name[:80]!r} is no path.") from error
    raise PiGraphError(f"{field}: there is no {path}.")
