"""The paper's Table 1 as values. Each field has the name that it has in a file, and docs/gestures.md says what it does.

Times are seconds, and a field called `offset` counts from the start of what holds it. Angles are degrees, as typed.
Chest and head coordinates are to the right, forwards and up.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from ..io.typed import Between, Items

TARGET, REST = "target", "rest"  # the names of locations that every schema has
LONGEST = 600.0  # s

Seconds = Annotated[float, Between(0, LONGEST)]
Lasting = Annotated[float, Between(0.02, LONGEST)]
Metres = Annotated[float, Between(0.001, 100)]
Times = Annotated[int, Between(1, 100)]
Vector = Annotated[tuple[Annotated[float, Between(-1e4, 1e4)], ...], Items(3, 3)]
Samples = Annotated[tuple[Vector, ...], Items(2)]

Side = Literal["left", "right"]
Hands = Literal["left", "right", "both", "either"]
Part = Literal["wrist", "palm", "knuckles", "thumb", "index", "middle", "ring", "little"]
Digit = Literal["thumb", "index", "middle", "ring", "little"]
Way = Literal["up", "down", "forward", "back", "left", "right", "in", "out"]
BodyLocation = Literal[
    "head", "forehead", "nose", "lips", "chin", "cheek", "ear", "chest", "belly", "hip", "shoulder", "forearm", "palm"
]
FingerPose = Literal["relaxed", "straight", "flat", "spread", "cupped", "hooked", "fist", "point", "thumb-up", "pinch"]
FingerMotion = Literal["curl", "wiggle", "tap"]
DIGITS: tuple[Digit, ...] = get_args(Digit)


@dataclass(frozen=True)
class Place:
    """Coordinates in a frame; or, with a name, an object or a part of the body, an offset from that."""

    name: str = ""
    at: Vector = (0.0, 0.0, 0.0)
    frame: Literal["world", "chest", "head"] = "chest"
    object: str = ""
    body: BodyLocation | None = None
    reach: Annotated[float, Between(0.3, 0.97)] | None = None

    SHORT = ("name", "at")  # a file may give either in place of the whole


@dataclass(frozen=True)
class Zone:
    """Round a place, where any point will do. It is one of these."""

    line: Samples | None = None
    cube: Metres | None = None
    sphere: Metres | None = None
    body: BodyLocation | None = None


@dataclass(frozen=True)
class HandPose:
    """The ways that the palm and the fingers face, or the place that the forefinger points at."""

    palm: Way | Vector | None = None
    fingers: Way | Vector | None = None
    aim: Place | None = None


@dataclass(frozen=True)
class Orientation:
    """The hand turns from one pose to another."""

    end: HandPose
    start: HandPose | None = None
    offset: Seconds = 0.0
    duration: Lasting | None = None


@dataclass(frozen=True)
class Touch:
    """A place that a part of the hand must meet."""

    place: Place = Place()
    part: Part = "index"
    tolerance: Metres = 0.01
    zone: Zone | None = None
    offset: Lasting | None = None
    duration: Seconds = 0.0
    orientation: Orientation | None = None


@dataclass(frozen=True)
class Path:
    """How the hand travels: as a snippet of capture does, on a line, an arc or a loop, or as is natural."""

    type: Literal["straight", "curved", "cyclic"] | None = None
    data: str = ""
    start: Place | None = None
    end: Place | None = None
    part: Part = "wrist"
    duration: Lasting | None = None
    hold: Seconds = 0.0
    repeat: Times = 1
    curvature: Literal["low", "mid", "high"] = "mid"
    longitude: Annotated[float, Between(-360, 360)] = 0.0
    direction: Literal["clockwise", "counterclockwise"] = "clockwise"
    touches: tuple[Touch, ...] = ()
    orientation: Orientation | None = None


@dataclass(frozen=True)
class Fingers:
    """Some digits take a pose, or make a motion."""

    digits: Annotated[tuple[Digit, ...], Items(1)] = DIGITS
    pose: FingerPose | None = None
    motion: FingerMotion | None = None
    offset: Seconds = 0.0
    duration: Lasting | None = None
    repeat: Times = 1


@dataclass(frozen=True)
class HandMotion:
    """What the fingers do. After a hold they relax; without one they stay."""

    fingers: Annotated[tuple[Fingers, ...], Items(1)]
    offset: Seconds = 0.0
    duration: Lasting | None = None
    hold: Seconds | None = None


@dataclass(frozen=True)
class Head:
    """Where it looks, and how it moves meanwhile."""

    look_at: Place | None = None
    motion: Literal["nod", "shake", "tilt"] | None = None
    degrees: Annotated[float, Between(1, 35)] = 12.0
    repeat: Times = 1
    offset: Seconds = 0.0
    duration: Lasting | None = None


@dataclass(frozen=True)
class Segment:
    """One stroke and its hold. It follows the last one of the same hand."""

    path: Path = Path()
    hand_motion: HandMotion | None = None
    head: Head | None = None
    shrug: Annotated[float, Between(0, 1)] = 0.0
    hand: Hands | None = None
    delay: Seconds = 0.0
    waits: bool = False
    count: Times | None = None


@dataclass(frozen=True)
class Constraint:
    """What holds throughout: the hands keep within a zone, or their heights above a place keep a ratio."""

    place: Place = Place()
    within: Zone | None = None
    ratio: Annotated[float, Between(0.05, 20)] | None = None


@dataclass(frozen=True)
class Snippet:
    """Evenly timed samples of a captured hand, in the chest's frame. All but the wrist's are directions."""

    hand: Side
    seconds: Lasting
    wrist: Samples
    palm: Samples | None = None
    fingers: Samples | None = None
    elbow: Samples | None = None
    shape: tuple[Annotated[tuple[Annotated[float, Between(-180, 180)], ...], Items(45, 45)], ...] = ()


@dataclass(frozen=True)
class Schema:
    """A gesture."""

    segments: Annotated[tuple[Segment, ...], Items(1, 1000)]
    name: str = ""
    words: tuple[str, ...] = ()
    hand: Hands = "either"
    start: Seconds | None = None
    end: Lasting | None = None
    connection: Literal["stop", "smooth", "rest"] = "stop"
    constraint: Constraint | None = None
    count: Times | None = None
    arm: Annotated[float, Between(0.05, 5)] | None = None
    targets: tuple[Place, ...] = ()
    locations: dict[str, Place] = field(default_factory=dict)
    snippets: dict[str, Snippet] = field(default_factory=dict)
