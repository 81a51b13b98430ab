"""The part of window_steps.py that edits the starter's motion graph, and exports BVH."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from bl_ext.user_default import pigraph

if TYPE_CHECKING:
    from .window_hands import FOLDER, OPS, C, W, Waits, click, press, shot, unfold, until
else:
    from window_hands import FOLDER, OPS, C, W, Waits, click, press, shot, unfold, until

TAB = "Graph"


def graph() -> Waits:
    W.settings.model = ""
    unfold(pigraph.panels.PIGRAPH_PT_graph, TAB)
    W.area.tag_redraw()
    yield 1
    W.sidebar.active_panel_category = TAB
    yield from click("list_graph")
    yield from until("List Clips lists the starter's", lambda: "run" in W.settings.graph.behaviours)
    yield from click("add_cut")
    yield from until("Cut Between adds a row", lambda: W.settings.graph.cuts)
    given = W.settings.graph
    given.cuts[0].one, given.cuts[0].other, given.behaviours["run"].keep, given.speed = "walk", "walk slow", False, 0.8
    yield from click("draw_graph")
    yield from until("Draw opens an Image Editor with the graph", lambda: [s.image for s in _spaces("IMAGE_EDITOR")])
    yield from until("and fits it in", lambda: _spaces("IMAGE_EDITOR")[0].zoom[0] < 1)
    yield from shot("motion graph")
    yield from click("save_graph")
    yield from until("Save gives the model in use", lambda: Path(W.settings.model).is_file())
    yield from until("which cannot run", lambda: "run" not in pigraph.inspect(W.settings.model)["gaits"])
    yield from click("draw_graph")
    yield 2
    yield from until("Draw uses that editor again", lambda: [bool(s.image) for s in _spaces("IMAGE_EDITOR")] == [True])
    yield from _export()


def _export() -> Waits:
    person = pigraph.add_figure().name
    with C.temp_override(window=W.window, area=W.area):
        OPS.wm.call_menu(name="TOPBAR_MT_file_export")
    yield from shot("export menu")
    yield from press("ESC")
    with C.temp_override(window=W.window, area=W.area):
        OPS.pigraph.export_bvh(filepath=str(FOLDER / "figure.bvh"), person=person)
    yield from until("Export writes a BVH file", (FOLDER / "figure.bvh").is_file)


def _spaces(kind: str) -> list[Any]:
    return [area.spaces.active for area in W.window.screen.areas if area.ui_type == kind]
