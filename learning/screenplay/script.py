"""What a screenplay asks for: its scenes, who is in them, and their written beats.

A *key* names one thing of a scene: `cup`, and `cup.2` for another. People are named as in the cast.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ..language.itinerary import Gesture, Shift

SIZES = ("wide", "medium", "close", "over", "insert")  # `over` the shoulder

# The verbs beside the gaits, the gestures and the poses of a model. Each comment gives the object, and the second one.
ENTER, EXIT, STAND_UP, TURN, WAIT, SAY = "enter", "exit", "standup", "turn", "wait", "say"  # none, or whom they face
LOOK = "look"  # a thing or a person
PICK_UP, PUT_DOWN, PUT_INTO = "pickup", "putdown", "putinto"  # a prop; from where or whom, onto or into what
POUR = "pour"  # what is filled; what is poured from
DRINK, CALL, HANG_UP = "drink", "call", "hangup"  # a prop
OPEN, CLOSE, SWITCH = "open", "close", "switch"  # a thing
GIVE = "give"  # a prop; to whom
SHAKE_HANDS = "handshake"  # a person


class Framing(NamedTuple):
    """A shot that is asked for."""

    size: str = ""  # one of SIZES, if it is said
    subject: str = ""  # a person or a key, if it is said
    past: str = ""  # the person over whose shoulder it looks, if it is said


@dataclass(frozen=True)
class Speech:
    text: str  # as it is printed: with its parentheticals, each on a line
    seconds: float  # that it takes to say
    extension: str = ""  # `O.S.`, `CONT'D`
    unseen: bool = False  # it is only heard


@dataclass(frozen=True)
class ScriptBeat:
    """One written thing that one person does or says. The steps that it implies are not beats."""

    id: str  # of its scene's beats, no other has it
    actor: str
    verb: str
    object: str = ""
    second: str = ""
    source: str = ""  # the whole sentence, as it is written
    line: int = 0  # of the file, from 1
    together: bool = False  # it is at the same time as the beat before: "sits, typing"; dual dialogue
    gait: str = ""  # of an entrance or an exit, if it is no walk
    pace: float = 1.0
    by: Shift | None = None  # where a gait or a turn leads, in place of an object
    manner: tuple[str, ...] = ()  # of a pose
    hand: str = ""  # `left` or `right`, if it is said
    gesture: Gesture | None = None  # if the verb is one; its targets are keys, people or directions
    speech: Speech | None = None
    framing: Framing | None = None  # a shot direction that begins here, and holds until the next
    seconds: float | None = None  # for which it is held, if that is said or set
    take: int = 0
    locked: bool = False
    clause: str = ""  # its own part of the sentence, if that has several beats


@dataclass(frozen=True)
class Role:
    name: str  # in capitals
    body: str  # a built-in one
    present: bool = True  # as the scene opens. One who is only heard never is
    brings: tuple[str, ...] = ()  # keys of the props that they have in hand when they are first seen
    left_handed: bool = False


@dataclass(frozen=True)
class ScriptScene:
    heading: str  # as it is written, without its number; empty if there is none
    number: str  # the script's own, or else its place from 1
    cast: tuple[Role, ...]
    beats: tuple[ScriptBeat, ...]
    mentioned: tuple[str, ...] = ()  # keys of things that the description names, and no beat does


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Script:
    title: str
    scenes: tuple[ScriptScene, ...]
    skipped: tuple[Skipped, ...] = ()


def noun_of(key: str) -> str:
    return key.partition(".")[0]
