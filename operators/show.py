# mypy: disable-error-code="valid-type"
"""Show what was learned, save its histograms, and clear it away."""

from collections.abc import Sequence
from typing import Any, ClassVar

import bpy
from bpy.props import BoolProperty, StringProperty

from ..pigraph_addon import tags
from .base import PiGraphOperator
from .settings import full_path


class _OnAction(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return None if context.scene.pigraph.text.strip() else "Type an action, such as sit-couch"


class PIGRAPH_OT_show(_OnAction):
    """Stand the action's joint weights, interaction volume and histograms beside the scene"""

    bl_idname = "pigraph.show"
    bl_label = "Show"

    def run(self, context: Any) -> Sequence[str]:
        from ..pigraph_addon.overlays import show
        from ..pigraph_addon.scene import select_only

        shown = show(context.scene.pigraph.text, full_path(context.scene.pigraph.model))
        if context.mode == "OBJECT" and context.area and context.area.type == "VIEW_3D":
            select_only(list(shown.objects), None)
            view = next(region for region in context.area.regions if region.type == "WINDOW")
            with context.temp_override(region=view):
                bpy.ops.view3d.view_selected()
            select_only([], None)
        return shown.report


class PIGRAPH_OT_save_histograms(_OnAction):
    """Save the action's histograms as a PNG"""

    bl_idname = "pigraph.save_histograms"
    bl_label = "Save Histograms"
    bl_options: ClassVar[Any] = set()

    filepath: StringProperty(subtype="FILE_PATH", default="histograms.png")
    filter_glob: StringProperty(default="*.png", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> Sequence[str]:
        from ..pigraph_addon.histograms import save_histograms
        from ..pigraph_addon.outputs import checked_output
        from ..pigraph_addon.overlays import find_pigraph

        path = checked_output(bpy.path.abspath(self.filepath), ".png")
        save_histograms(find_pigraph(context.scene.pigraph.text, full_path(context.scene.pigraph.model)), path)
        return (f"Wrote {path}",)


class PIGRAPH_OT_clear_overlays(PiGraphOperator):
    """Remove all that Show has added"""

    bl_idname = "pigraph.clear_overlays"
    bl_label = "Clear"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return None if any(tags.OVERLAY in shown for shown in context.scene.objects) else "Nothing is shown"

    def run(self, context: Any) -> Sequence[str]:
        from ..pigraph_addon.overlays import overlays, remove_overlays

        remove_overlays(overlays())
        return ()
