"""Parts of the context that an operator always has, though Blender's types allow for none."""

from __future__ import annotations

from typing import cast

from bpy.types import Context, Scene, WindowManager


def scene_of(context: Context) -> Scene:
    return cast(Scene, context.scene)


def manager_of(context: Context) -> WindowManager:
    return cast(WindowManager, context.window_manager)
