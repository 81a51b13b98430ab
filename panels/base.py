"""What the panels share."""

from __future__ import annotations

import textwrap
from typing import Any, cast

import bpy
from bpy.types import Context, Preferences, Region, UILayout

from ..operators.settings import PiGraphSettings, settings_of
from ..operators.stepped import progress_of

LETTER, PADDING = 6.2, 44  # pixels at a UI scale of one: a letter's mean width, and what a panel's edges take


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "PiGraph"

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_decorate = False
        self.fill(layout, context, settings_of(context))

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        raise NotImplementedError


def tall(layout: UILayout) -> UILayout:
    row = layout.row()
    row.scale_y = 1.4
    return row


def progress_bar(layout: UILayout, job: str) -> bool:
    """Draws nothing, and says so, unless that job is under way."""
    if progress := progress_of(job):
        tall(layout).progress(factor=progress.share, text=f"{progress.share:.0%}   Esc stops")
    return progress is not None


def paragraph(layout: UILayout, context: Context, text: str, alert: bool = False, inset: int = 0) -> None:
    """A label does not wrap by itself. `inset` is the pixels that are taken by what is beside it."""
    column = layout.column(align=True)
    column.alert, column.scale_y = alert, 0.8
    width = cast(Region, context.region).width / cast(Preferences, context.preferences).system.ui_scale
    letters = (width - PADDING - inset) / LETTER
    for line in textwrap.wrap(text, max(int(letters), 12), break_on_hyphens=False):
        column.label(text=line)
