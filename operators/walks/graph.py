# mypy: disable-error-code="valid-type"
"""List and draw a model's motion graph, and save it, edited, as a new model."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty
from bpy.types import Context

from ...pigraph_addon.outputs import MODEL_SUFFIX, unused_path
from ..base import PiGraphOperator
from ..settings import model_in_use, settings_of
from ..training.learn import model_folder

IMAGE = "PiGraph motion graph"
CENTIMETRE = 0.01  # m


def is_listed(context: Context) -> bool:
    """Whether the lists are those of the model in use."""
    given = settings_of(context).graph
    return bool(given.clips) and given.source == (model_in_use(context) or "")


class PIGRAPH_OT_list_graph(PiGraphOperator):
    """List the clips and behaviours of the model in use, with no edits"""

    bl_idname = "pigraph.list_graph"
    bl_label = "List Clips"

    def run(self, context: Context) -> Sequence[str]:
        return _fill(context)


class _OnLists(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if is_listed(context) else "List the clips first"


class PIGRAPH_OT_add_cut(_OnLists):
    """Remove the transitions between two behaviours or clips"""

    bl_idname = "pigraph.add_cut"
    bl_label = "Cut Between"

    def run(self, context: Context) -> Sequence[str]:
        settings_of(context).graph.cuts.add()
        return ()


class PIGRAPH_OT_remove_cut(_OnLists):
    """Keep these transitions after all"""

    bl_idname = "pigraph.remove_cut"
    bl_label = "Remove Cut"

    index: IntProperty(min=0)

    def run(self, context: Context) -> Sequence[str]:
        settings_of(context).graph.cuts.remove(self.index)
        return ()


class PIGRAPH_OT_draw_graph(_OnLists):
    """Draw the graph, as these edits would leave it, in an Image Editor"""

    bl_idname = "pigraph.draw_graph"
    bl_label = "Draw"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.walks.graphs import motion_graph

        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "graph.png")
            found = motion_graph(model_in_use(context), picture=picture, **_edits(context))
            image: Any = bpy.data.images.load(str(picture))
            image.pack()
        if old := bpy.data.images.get(IMAGE):
            bpy.data.images.remove(old)
        image.name = IMAGE
        _show(context, image)
        return found.report[:-1]  # the last names the temporary file


class PIGRAPH_OT_save_graph(_OnLists):
    """Save the model with these edits as a new file, and use it from now on"""

    bl_idname = "pigraph.save_graph"
    bl_label = "Save as New Model"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.walks.graphs import motion_graph

        settings = settings_of(context)
        stem = settings.graph.title.strip().removesuffix(MODEL_SUFFIX) or "agent"
        saved = motion_graph(model_in_use(context), unused_path(model_folder(), stem, MODEL_SUFFIX), **_edits(context))
        settings.model = str(saved.path)
        _fill(context)
        return saved.report


def _fill(context: Context) -> Sequence[str]:
    from ...learning.locomotion.clip import FPS
    from ...learning.starter import gaits_of
    from ...pigraph_addon.model_files import open_model
    from ...pigraph_addon.walks.graphs import motion_graph

    path, given = model_in_use(context), settings_of(context).graph
    found, graph = motion_graph(path), gaits_of(open_model(path))
    for rows in (given.clips, given.behaviours, given.cuts):
        rows.clear()
    joined = set((graph.owners[graph.core] % len(graph.clips)).tolist())
    for number, clip in enumerate(graph.clips):
        _add(given.clips, clip.name, clip.frames / FPS, number in joined)
    for name in dict.fromkeys([*graph.gaits, *graph.behaviours]):
        frames = int((graph.showing(name) & graph.core).sum())
        _add(given.behaviours, name, frames / FPS, frames > 0)
    given.source, given.above, given.speed, given.clip, given.behaviour = path or "", 0, graph.speed, 0, 0
    return found.report


def _add(rows: Any, name: str, seconds: float, connected: bool) -> None:  # noqa: ANN401 (a collection property)
    row = rows.add()
    row.name, row.seconds, row.connected = name, seconds, connected


def _edits(context: Context) -> dict[str, Any]:
    given = settings_of(context).graph
    return {
        "without_clips": [row.name for row in given.clips if not row.keep],
        "without_behaviours": [row.name for row in given.behaviours if not row.keep],
        "cut": [(cut.one, cut.other) for cut in given.cuts if cut.one or cut.other],
        "cut_above": given.above * CENTIMETRE or None,
        "speed": round(given.speed, 3),
    }


def _show(context: Context, image: bpy.types.Image) -> None:
    """In the screen's Image Editor. If it has none, one is split off the left of this editor."""
    screen: Any = context.screen
    if bpy.app.background or context.area is None:
        return
    area = next((each for each in screen.areas if each.ui_type == "IMAGE_EDITOR"), None)
    if area is None:
        before = list(screen.areas)
        bpy.ops.screen.area_split(direction="VERTICAL", factor=0.49)
        if (area := next((each for each in screen.areas if each not in before), None)) is None:
            return  # it is too narrow
        area.ui_type = "IMAGE_EDITOR"
    area.spaces.active.image = image
    bpy.app.timers.register(_fit, first_interval=0.1)  # a new editor has no size until it has been drawn


def _fit() -> None:
    context: Any = bpy.context
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "IMAGE_EDITOR" and getattr(area.spaces.active.image, "name", "") == IMAGE:
                region = next(each for each in area.regions if each.type == "WINDOW")
                with context.temp_override(window=window, area=area, region=region):
                    bpy.ops.image.view_all(fit_view=True)
