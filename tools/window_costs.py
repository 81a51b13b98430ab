"""The part of window_steps.py that draws cost maps."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from bl_ext.user_default import pigraph

if TYPE_CHECKING:
    from .window_hands import W, Waits, click, look_at, press, shot, unfold, until
else:
    from window_hands import W, Waits, click, look_at, press, shot, unfold, until

TAB = "Costs"
RIGHT_END = 0.84  # of the sidebar's width


def costs() -> Waits:
    def mapping() -> object:
        return sys.modules[f"{pigraph.__name__}.operators.stepped"].progress_of("Mapping")

    for panel in (pigraph.panels.PIGRAPH_PT_costs, pigraph.panels.PIGRAPH_PT_report):
        unfold(panel, TAB)
    staged = pigraph.snapshot("A woman sits on the couch")
    W.settings.model, W.scene.cursor.location = "", (2.5, -2, 0)
    W.area.tag_redraw()
    yield 1
    W.sidebar.active_panel_category = TAB
    yield from click("cost_map")
    yield from until("Draw Cost Map shows progress", mapping)
    yield from press("ESC", at=None)
    yield from until("Esc stops it, with nothing drawn", lambda: not mapping() and "Cost map" not in W.scene.objects)
    yield from click("cost_map")
    yield from until("it draws both maps", lambda: {"Cost map", "Distance map"} <= set(W.scene.objects.keys()))
    look_at((10, -2, 0), 33, 0)
    W.space.region_3d.view_rotation = (0.96, 0.28, 0, 0)
    yield from shot("cost map")
    given = W.settings.costs
    given.compare, given.rival.start, given.rival.behaviour = True, staged.people[0], "run"
    given.plans, given.exemplars = "walk -2,2 | rival: -2,2", 16  # two maps, in the time of one
    yield from click("cost_map")
    yield from until("plans are timed against a rival", lambda: "The quickest plan: rival" in W.settings.report)
    yield from shot("cost map of two")
    yield from click("clear_overlays", RIGHT_END)
    yield from until("the cross removes the maps", lambda: "Cost map" not in W.scene.objects)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z brings them back", lambda: "Routes" in W.scene.objects)
