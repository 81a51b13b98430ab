# mypy: disable-error-code="valid-type"
"""Show what was learned or the contact surfaces, save histograms, and clear overlays away."""

from collections.abc import Sequence

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Object, RegionView3D, SpaceView3D
from mathutils import Euler, Vector

from ..pigraph_addon import tags
from .base import OnFile, PiGraphOperator
from .context import scene_of
from .fields import RELATIVE
from .settings import model_in_use, settings_of

# Radians and metres from the foot of the chart, set by eye to clear the sidebar.
VIEW_TURN, VIEW_SHIFT, VIEW_DISTANCE = (1.45, 0.0, 0.0), (0.6, 0.0, 0.0), 5.2


class _OnAction(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).shown.strip() else "Choose an action, such as sit-couch"


class PIGRAPH_OT_show(_OnAction):
    """Stand the action's joint weights, interaction volume and histograms beside the scene"""

    bl_idname = "pigraph.show"
    bl_label = "Show"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.display.learned import show

        shown = show(settings_of(context).shown, _source(context))
        if isinstance(context.space_data, SpaceView3D) and context.space_data.region_3d:
            _face(context.space_data.region_3d, shown.objects)
        return shown.report


class PIGRAPH_OT_save_histograms(OnFile, _OnAction):
    """Save the action's histograms as a PNG"""

    bl_idname = "pigraph.save_histograms"
    bl_label = "Save Histograms"
    bl_options = set()  # noqa: RUF012

    filepath: StringProperty(subtype="FILE_PATH", default="histograms.png", options=RELATIVE)
    filter_glob: StringProperty(default="*.png", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.display.histograms import save_histograms
        from ..pigraph_addon.display.learned import find_pigraph
        from ..pigraph_addon.outputs import checked_output

        path = checked_output(bpy.path.abspath(self.filepath), ".png")
        save_histograms(find_pigraph(settings_of(context).shown, _source(context)), path)
        return (f"Wrote {path}",)


class PIGRAPH_OT_show_surfaces(PiGraphOperator):
    """Draw the surfaces that a body can rest on: of the selection, or else of all that is shown"""

    bl_idname = "pigraph.show_surfaces"
    bl_label = "Show Contact Surfaces"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.display.surface_overlay import show_surfaces

        return show_surfaces().report


class PIGRAPH_OT_clear_overlays(PiGraphOperator):
    """Remove all overlays: heat maps, cost maps, contact surfaces, paths, and what was shown of the model"""

    bl_idname = "pigraph.clear_overlays"
    bl_label = "Clear"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if has_overlays(context) else "Nothing is shown"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.display.overlays import overlays, remove_overlays

        remove_overlays(overlays())
        return ()


def has_overlays(context: Context) -> bool:
    return any(tags.has(shown, tags.OVERLAY) for shown in scene_of(context).objects)


def _source(context: Context) -> str | None:
    """As in staging, what the model in use lacks is the starter's."""
    from ..learning.beat import spec_of
    from ..pigraph_addon.model_files import open_model
    from ..pigraph_addon.training.markers import actions_in

    path, spec = model_in_use(context), spec_of(actions_in(settings_of(context).shown))
    return None if spec not in open_model(path).pigraphs and spec in open_model(None).pigraphs else path


def _face(view: RegionView3D, objects: Sequence[Object]) -> None:
    """Turn the viewport to an overlay, which reads only from the front."""
    from ..pigraph_addon.scene import metres_per_unit

    chart = max(objects, key=lambda shown: shown.location.z)
    view.view_perspective, view.view_rotation = "PERSP", Euler(VIEW_TURN).to_quaternion()
    view.view_location = chart.location + Vector(VIEW_SHIFT) / metres_per_unit()
    view.view_distance = VIEW_DISTANCE / metres_per_unit()
