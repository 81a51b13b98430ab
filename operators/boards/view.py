"""Having the viewport show a storyboard: its scene, its camera and its panel."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any, cast

import bpy
from bpy.types import Scene

FILL = 0.86  # the share of the free view that the picture takes
TAB = "PiGraph"


def open_scene(owner: Scene) -> None:
    if (window := bpy.context.window) and window.scene != owner:
        window.scene = owner
        show_timeline()


def look_through_camera(owner: Scene) -> None:
    """In the viewport that was clicked in. Once it looks through a camera, its zoom is the artist's."""
    area: Any = bpy.context.area
    if not (owner.camera and area and area.type == "VIEW_3D"):
        return
    view = area.spaces.active.region_3d
    area.spaces.active.camera = owner.camera
    if view.view_perspective != "CAMERA":
        view.view_perspective = "CAMERA"
        _fit(area, owner.render.resolution_x / owner.render.resolution_y)


def _fit(area: Any, aspect: float) -> None:  # noqa: ANN401 (the stubs know no kinds of space)
    """Between the toolbar and the sidebar, which lie over the view."""
    regions, view = {region.type: region for region in area.regions}, area.spaces.active.region_3d
    whole, overlaps = regions["WINDOW"], bpy.context.preferences.system.use_region_overlap  # type: ignore[union-attr]
    left, right = (regions[side].width * overlaps for side in ("TOOLS", "UI"))
    width = FILL * min(max(whole.width - left - right, whole.width / 4), whole.height * aspect)
    zoom = width / max(whole.width, whole.height)  # the cameras' sensors are fitted to the picture's width
    view.view_camera_zoom = 50 * (2 * math.sqrt(zoom) - math.sqrt(2))  # Blender's scale
    view.view_camera_offset = (right - left) / (4 * zoom * whole.width), 0


def show_timeline() -> None:
    """The whole scene fits in it."""
    screen, operators = None if bpy.app.background else bpy.context.screen, cast(Any, bpy.ops.anim)
    for area in (area for area in (screen.areas if screen else ()) if area.ui_type == "TIMELINE"):
        region = next(region for region in area.regions if region.type == "WINDOW")
        with bpy.context.temp_override(area=area, region=region), suppress(RuntimeError):
            operators.scene_range_frame()


def show_sidebar() -> None:
    area: Any = bpy.context.area
    if area and area.type == "VIEW_3D":
        if not area.spaces.active.show_region_ui:
            area.spaces.active.show_region_ui = True
        with suppress(AttributeError, TypeError):  # a sidebar has no tabs until it has been drawn
            next(region for region in area.regions if region.type == "UI").active_panel_category = TAB
