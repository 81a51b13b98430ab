"""The Report panel: what the last operator had to say."""

from __future__ import annotations

from bpy.types import Context, UILayout

from ..operators.settings import PiGraphSettings, settings_of
from .base import Sidebar, paragraph


class PIGRAPH_PT_report(Sidebar):
    bl_label = "Report"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(settings_of(context).report)

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        for sentence in settings.report.splitlines():
            paragraph(layout, context, sentence)
