"""What is to be shown, and the shots that show it. Frames are those of a Take, from zero."""

from __future__ import annotations

from dataclasses import dataclass

from ..arrays import Floats
from ..screenplay.script import Framing


@dataclass(frozen=True)
class Moment:
    """A written beat, as it was played. Each has a panel."""

    id: str
    first: int
    height: int  # the frame of its panel. No two moments of a scene share one
    last: int  # moments may overlap
    subject: str  # an actor; or for a voice that is only heard, the one who hears it, if anyone does
    partner: str = ""  # an actor whom the subject speaks to, looks at or touches
    things: tuple[str, ...] = ()  # parts that it is about, and that should show
    kind: str = "pose"  # `entrance`, `exit`, `going`, `pose`, `handling`, `gesture`, `look` or `speech`
    framing: Framing | None = None  # that begins here; its subject is an actor or a part


@dataclass(frozen=True, eq=False)
class Shot:
    """A camera that stands still. It is cut to at `first`, and holds until the next."""

    first: int
    moments: tuple[str, ...]  # whose heights are in it
    size: str  # one of SIZES
    subject: str
    transform: Floats  # (4, 4), as Blender's cameras have it: they look along -Z, with Y up
    lens: float  # mm, on a sensor that is 36 mm along the picture's width
    doubt: str = ""  # what it could not do: a sentence for the report
