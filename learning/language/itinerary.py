"""What one person does, in turn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..beat import Action, spec_of

DIRECTIONS = ("left", "right", "ahead", "back", "up", "down")  # which may be pointed in, from where someone faces
MOST_TIMES = 100


class Shift(NamedTuple):
    """From where someone stands, and as they face."""

    ahead: float = 0.0  # m
    left: float = 0.0  # m
    turn: float = 0.0  # radians to their left, by which they end up turned


class Cue(NamedTuple):
    """The moment at which another actor has done so many of their deeds."""

    actor: str
    done: int


@dataclass(frozen=True)
class Gesture:
    """One that is known by name, and how it is varied."""

    name: str
    targets: tuple[str, ...] = ()  # in turn: nouns, other actors' names, or DIRECTIONS
    count: int | None = None
    hand: str = ""  # `left`, `right` or `both`, if it is said
    seconds: float | None = None
    pace: float = 1.0

    def __str__(self) -> str:
        """As in a spec: `wave-@2*2:left`."""
        aimed = "-".join(filter(None, (self.name, ",".join(self.targets)))) + f"*{self.count}" * bool(self.count)
        options = self.hand, f"{self.seconds or 0:g}s" * bool(self.seconds), f"{self.pace:g}x" * (self.pace != 1)
        return ":".join(filter(None, (aimed, *options)))


@dataclass(frozen=True)
class Deed:
    """They get up if they must, go somewhere, take a pose there, and stay. Any of these may be missing."""

    gait: str = ""  # a behaviour of the motion graph, such as `walk`, `run` or `sneak`; empty if none is said
    to: str = ""  # a noun, or another actor's name. With neither this nor `actions`, a gait leads to any free place
    actions: tuple[Action, ...] = ()  # those of a snapshot; `stand-floor` alone is getting up
    manner: tuple[str, ...] = ()
    seconds: float | None = None  # for which they stay
    source: str = ""  # the words it was read from
    pace: float = 1.0  # times the gait's usual speed: a stroll is slower, and a hurry quicker
    by: Shift | None = None  # where the gait leads in place of `to`, as far as there is room: "two steps back"
    after: Cue | None = None  # they wait for this before they begin: "She sits down. Then he walks over."
    gestures: tuple[Gesture, ...] = ()  # on the way if there is a gait, or else where they are; at once if they can be

    @property
    def targets(self) -> tuple[str, ...]:
        """The nouns and the people that its gestures are aimed at."""
        return tuple(target for each in self.gestures for target in each.targets if target not in DIRECTIONS)

    def __str__(self) -> str:
        """As in a spec: `walk-couch > sit-couch > wait-3`."""
        going = f"{self.gait or 'at'}-{self.to}" if self.to else self.gait
        if self.by:
            going = self.gait if self.by.ahead or self.by.left else "turn"
        going = "+".join(filter(None, (going, *map(str, self.gestures))))
        stay = "" if self.seconds is None else f"wait-{self.seconds:g}"
        return " > ".join(filter(None, (going, spec_of(self.actions), stay))) or "wait"


@dataclass(frozen=True)
class Itinerary:
    """All that a text asks of one person."""

    key: str  # what the others' deeds call them; never a noun
    deeds: tuple[Deed, ...]
    name: str = ""  # a name or a role; empty for a bare pronoun
    body: str | None = None  # the built-in body that the words imply, if they do
    left_handed: bool = False
    skipped: tuple[str, ...] = ()  # a sentence for each thing that was understood but is not staged as it was said

    def __str__(self) -> str:
        return " > ".join(map(str, self.deeds))

    def among(self, names: Mapping[str, str]) -> tuple[Deed, ...]:
        """The deeds, with the actors' names in place of the keys."""
        return tuple(_among(deed, names) for deed in self.deeds)


def _among(deed: Deed, names: Mapping[str, str]) -> Deed:
    cue = deed.after and Cue(names[deed.after.actor], deed.after.done)
    gestures = tuple(replace(each, targets=tuple(names.get(t, t) for t in each.targets)) for each in deed.gestures)
    return replace(deed, to=names.get(deed.to, deed.to), after=cue, gestures=gestures)


def key_of(number: int) -> str:
    """Of the person with this index."""
    return f"@{number + 1}"
