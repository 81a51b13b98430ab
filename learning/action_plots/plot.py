"""An action plot: the things on a table, and the steps that change them.

Positions are in the table's coordinates, in metres: from the near edge straight before the person, with x to their
right and y away from them. A thing at heading zero has its front towards the person.
"""

from __future__ import annotations

from dataclasses import dataclass

HAND = "hand"  # the object of `move` when the hand goes empty: to the next step's object, or to rest
Position = tuple[float, float]


@dataclass(frozen=True)
class Item:
    name: str
    noun: str
    state: int = 0  # 0 is closed, off or empty, and 1 open, on or filled. A bottle counts cupfuls, a bowl its contents
    position: Position | None = None  # None until it has been given a place
    heading: float = 0.0  # radians
    inside: str | None = None  # the name of the bowl that it lies in, or of the cup that it is stacked on


@dataclass(frozen=True)
class Step:
    """The paper's action tuple. What is None or empty is yet to be filled in."""

    action: str
    objects: tuple[str, ...] = ()  # names of items: what the hand takes, then what that is used on
    duration: float | None = None  # s
    states: tuple[int, ...] = ()  # of each object, at the end
    position: Position | None = None  # where the first object ends; None if it stays, or stays in the hand
    hand: str | None = None  # `left` or `right`; by default whichever suits


@dataclass(frozen=True)
class Plot:
    items: tuple[Item, ...]
    steps: tuple[Step, ...]
    measured: bool = False  # its positions were read off a video, so the nearest that can be used will do
