"""Action ranges as pairs of timeline markers: `sit-couch start` and `sit-couch end`.

`sit-couch start @Anna` and `sit-couch end @Anna` say whose range it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...learning.beat import Action, spec_of
from ...learning.errors import PiGraphError
from ...learning.language.spec import parse
from ..scene import LONGEST_NAME, scene

HOW = "Mark each action with two timeline markers, such as 'sit-couch start' and 'sit-couch end'."
_NAME = re.compile(r"\s*(?P<spec>[^@]+[-:][^@]+?)\s+(?P<edge>start|end)\s*(?:@\s*(?P<who>.*?)\s*)?", re.IGNORECASE)


class MarkedRange(NamedTuple):
    """Scene frames; both ends are included."""

    start: int
    end: int
    actions: tuple[Action, ...]
    who: str = ""  # the name of an armature, or nothing for whoever is recorded at that time

    def __str__(self) -> str:
        return f"{spec_of(self.actions)!r} from frame {self.start} to {self.end}"


def actions_in(text: str) -> tuple[Action, ...]:
    """The actions of a spec for one person."""
    people = parse(text)
    if len(people) > 1:
        raise PiGraphError(f"{text!r} names several people. Join one person's actions with '+'.")
    return people[0].pairs


def add_ranges(ranges: list[MarkedRange]) -> None:
    """Add all of the markers, or none."""
    for span in ranges:
        if span.end < span.start:
            raise PiGraphError(f"The range {span} ends before it starts.")
    for name, frame in [marker for span in ranges for marker in _markers(span)]:
        scene().timeline_markers.new(name, frame=frame).select = False


def has_ranges() -> bool:
    return any(_NAME.fullmatch(marker.name) for marker in scene().timeline_markers)


def read_ranges() -> list[MarkedRange]:
    """The scene's ranges in order of time. Those that start and end together are one; other markers are ignored."""
    edges: dict[tuple[tuple[Action, ...], str], dict[str, list[int]]] = {}
    for marker in sorted(scene().timeline_markers, key=lambda marker: marker.frame):
        if match := _NAME.fullmatch(marker.name):
            try:
                actions = tuple(sorted(actions_in(match["spec"])))
            except PiGraphError as error:
                raise PiGraphError(f"The marker {marker.name!r} at frame {marker.frame}: {error}") from error
            frames = edges.setdefault((actions, match["who"] or ""), {"start": [], "end": []})
            frames[match["edge"].lower()].append(marker.frame)
    spans: dict[tuple[int, int, str], set[Action]] = {}
    for (actions, who), frames in edges.items():
        for start, end in _pairs(spec_of(actions), frames["start"], frames["end"]):
            spans.setdefault((start, end, who), set()).update(actions)
    return sorted(MarkedRange(start, end, tuple(sorted(actions)), who) for (start, end, who), actions in spans.items())


def _pairs(spec: str, starts: list[int], ends: list[int]) -> list[tuple[int, int]]:
    if len(starts) == len(ends) and all(start <= end for start, end in zip(starts, ends, strict=True)):
        return list(zip(starts, ends, strict=True))
    for number, start in enumerate(starts):
        if number < len(ends) and ends[number] < start:
            break
        if number == len(ends) or any(later < ends[number] for later in starts[number + 1 : number + 2]):
            raise PiGraphError(f"The marker '{spec} start' at frame {start} has no '{spec} end' after it.")
    else:
        number = len(starts)
    raise PiGraphError(f"The marker '{spec} end' at frame {ends[number]} has no '{spec} start' before it.")


def _markers(span: MarkedRange) -> Iterator[tuple[str, int]]:
    """Actions too many for one name get a pair of markers each."""
    whose = f" @{span.who}" if span.who else ""
    spec = spec_of(span.actions)
    if len(f"{spec} start{whose}".encode()) <= LONGEST_NAME:
        yield from ((f"{spec} start{whose}", span.start), (f"{spec} end{whose}", span.end))
    elif len(span.actions) > 1:
        for action in span.actions:
            yield from _markers(span._replace(actions=(action,)))
    else:
        raise PiGraphError(f"'{spec} start{whose}' is too long for a marker; the limit is {LONGEST_NAME} bytes.")
