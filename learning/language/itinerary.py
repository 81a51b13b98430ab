"""What one person does, in turn."""

from __future__ import annotations

from dataclasses import dataclass

from ..beat import Action


@dataclass(frozen=True)
class Deed:
    """They get up if they must, go somewhere, take a pose there, and stay. Any of these may be missing."""

    gait: str = ""  # a behaviour of the motion graph, such as `walk`, `run` or `sneak`; empty if none is said
    to: str = ""  # a noun, or another actor's name. With neither this nor `actions`, a gait leads to any free place
    actions: tuple[Action, ...] = ()  # those of a snapshot; `stand-floor` alone is getting up
    manner: tuple[str, ...] = ()
    seconds: float | None = None  # for which they stay
    source: str = ""  # the words it was read from
