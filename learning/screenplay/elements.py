"""The parts of a screenplay's page, before any English is read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

HEADING, ACTION, SHOT, DIALOGUE = "heading", "action", "shot", "dialogue"


class Line(NamedTuple):
    number: int  # in the file, from 1
    text: str


@dataclass(frozen=True)
class Element:
    kind: str
    lines: tuple[Line, ...]  # without marks; of dialogue, those under the cue
    line: int  # at which it starts
    label: str = ""  # a scene's number, or who speaks
    extension: str = ""  # of a cue
    dual: bool = False  # it is spoken at once with the dialogue before

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)
