"""The part of window_steps.py that animates a text."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from bl_ext.user_default import pigraph

if TYPE_CHECKING:
    from .window_hands import W, Waits, click, look_at, press, shot, unfold, until
else:
    from window_hands import W, Waits, click, look_at, press, shot, unfold, until

TAB = "Walks"
NEXT_TO_END, RIGHT_END = 0.78, 0.84  # of the sidebar's width


def walks() -> Waits:
    def animating() -> object:
        return sys.modules[f"{pigraph.__name__}.operators.stepped"].progress_of("Animating")

    def markers() -> list[int]:
        return sorted(marker.frame for marker in W.scene.timeline_markers if marker.name.startswith("Woman"))

    for panel in (pigraph.panels.PIGRAPH_PT_animate, pigraph.panels.PIGRAPH_PT_route, pigraph.panels.PIGRAPH_PT_report):
        unfold(panel, TAB)
    W.settings.model, W.settings.on, W.settings.rig, before = "", None, None, W.scene.objects.keys()
    W.area.tag_redraw()
    yield 1
    W.sidebar.active_panel_category = TAB
    yield from click("animate()")
    yield from until("Animate shows progress", animating)
    yield from press("ESC", at=None)
    yield from until("Esc stops it, with nothing changed", lambda: not animating() and W.scene.objects.keys() == before)
    yield from click("animate()")
    yield from until("it marks three deeds", lambda: len(markers()) == 3)
    first = markers()
    W.scene.frame_set(first[1] + 38)
    look_at((0, -1, 0.7), 7)
    yield from shot("animate")
    yield from click("animate(another=True", NEXT_TO_END)
    yield from until("the next seed replaces it", lambda: len(markers()) == 3 and markers() != first)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z brings the first back", lambda: markers() == first)
    yield from click("remove_animation", RIGHT_END)
    yield from until("the bin removes it", lambda: not markers())
    W.sidebar.active_panel_category = "PiGraph"
