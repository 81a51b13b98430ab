"""The boundaries between a captured hand's segments, as timeline markers: `R hand` and `L hand`."""

from __future__ import annotations

import re
from collections.abc import Container

from bpy.types import TimelineMarker

from ..scene import scene

_NAME = re.compile(r"\s*(l|r|left|right)\s+hand\s*", re.IGNORECASE)


def boundary_markers(frames: Container[int] | None = None) -> list[tuple[str, TimelineMarker]]:
    """Each with its side, in order of time."""
    markers = sorted(scene().timeline_markers, key=lambda marker: marker.frame)
    named = ((_NAME.fullmatch(each.name), each) for each in markers if frames is None or each.frame in frames)
    return [(match[1][0].lower(), marker) for match, marker in named if match]


def add_boundary(side: str, frame: int) -> None:
    if side not in (own for own, _ in boundary_markers([frame])):
        scene().timeline_markers.new(f"{side.upper()} hand", frame=frame).select = False


def remove_boundaries(frames: Container[int] | None = None, side: str | None = None) -> None:
    for own, marker in boundary_markers(frames):
        if side in (None, own):
            scene().timeline_markers.remove(marker)
