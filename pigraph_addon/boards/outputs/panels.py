"""A storyboard as its outputs need it. Objects and scenes are named, since the outputs are made a step at a time."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Panel:
    scene: str  # Blender's. Its resolution gives the aspect ratio, and its markers the cuts
    camera: str
    frame: int  # that is drawn
    first: int  # the frames of its beat
    last: int
    number: str  # of the script's scene
    heading: str
    shot: str  # such as `3`, or `3A` for one that was put in later. Panels in a row may share it
    size: str
    lens: float  # mm
    subject: str
    action: str = ""  # the script's words
    speaker: str = ""  # with their extension
    dialogue: str = ""  # of any length, with its parentheticals on lines of their own


@dataclass(frozen=True)
class Board:
    title: str
    panels: tuple[Panel, ...]
    skipped: tuple[str, ...] = ()  # a sentence for each line that is not acted out, with the reason
