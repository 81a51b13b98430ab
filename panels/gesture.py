"""The Gesture panel: what, who and when; its segments as a list to edit; and making one from a capture."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ..learning.errors import PiGraphError
from ..operators.gestures.gesturing import gesturer
from ..operators.gestures.settings import PiGraphGesture, PiGraphPlace, PiGraphSegment
from ..operators.gestures.words import BODY, NAME, NONE, OBJECT
from ..operators.settings import PiGraphSettings
from .base import Sidebar, paragraph, tall

LABEL = 0.3  # the share of the width that a field's name takes
_FIELD_OF = {OBJECT: "object", NAME: "location", BODY: "body"}


class PIGRAPH_UL_segments(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: Context,
        layout: UILayout,
        data: object,
        item: PiGraphSegment,
        icon: int,
        active_data: object,
        active_property: str,
        index: int,
    ) -> None:
        from ..pigraph_addon.gestures.segment_fields import text_of

        row = layout.row(align=True)
        row.label(text=f"{index + 1}  {text_of(item.segment())}", translate=False)
        end = row.row(align=True)
        end.alignment, end.enabled = "RIGHT", False
        end.label(text=str(item.frame) if item.played else "")


class PIGRAPH_PT_gesture(Sidebar):
    bl_label = "Gesture"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        given = settings.gesture
        row = layout.row(align=True)
        row.prop(given, "kind", text="")
        row.operator("pigraph.load_gesture", text="", icon="FILEBROWSER")
        row.operator("pigraph.save_gesture", text="", icon="FILE_TICK")
        layout.prop(given, "person", text="", placeholder="Selected or only person")
        if given.aimed:
            _draw_targets(layout.column(align=True), given)
        numbers = layout.column(align=True)
        row = numbers.split(align=True)
        row.prop(given, "count", text="Count" if given.count else "Count: Auto")
        row.prop(given, "hand", text="")
        row = numbers.split(align=True)
        start = row.row(align=True)
        start.prop(given, "frame")
        start.operator("pigraph.gesture_from_here", text="", icon="TIME")
        row.prop(given, "seconds", text="Seconds" if given.seconds else "Time: Auto")
        row = tall(layout).row(align=True)
        row.operator("pigraph.gesture", icon="VIEW_PAN")
        row.prop(given, "show_path", text="", icon="CURVE_PATH")
        if given.problem:
            paragraph(layout, context, given.problem, alert=True)
        try:
            _draw_gestures(layout.column(align=True), context, given)
        except PiGraphError as error:
            paragraph(layout, context, str(error), alert=True)


class PIGRAPH_PT_segments(Sidebar):
    bl_label = "Segments"
    bl_parent_id = "PIGRAPH_PT_gesture"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        if not (given := settings.gesture).segments:
            paragraph(layout, context, "Choose a gesture or press Gesture, and its segments are listed here.")
            return
        row = layout.row()
        row.template_list("PIGRAPH_UL_segments", "", given, "segments", given, "index", rows=3)
        side = row.column(align=True)
        side.operator("pigraph.add_segment", text="", icon="ADD")
        side.operator("pigraph.remove_segment", text="", icon="REMOVE")
        up: Any = side.operator("pigraph.move_segment", text="", icon="TRIA_UP")
        down: Any = side.operator("pigraph.move_segment", text="", icon="TRIA_DOWN")
        up.by, down.by = -1, 1
        if 0 <= given.index < len(given.segments):
            _draw_segment(layout.column(align=True), given.segments[given.index])


class PIGRAPH_PT_capture(Sidebar):
    bl_label = "From Capture"
    bl_parent_id = "PIGRAPH_PT_gesture"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        from ..pigraph_addon.gestures.boundaries import boundary_markers

        layout.operator("pigraph.import_track", icon="IMPORT")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(settings.gesture, "start", text="Start" if settings.gesture.start else "Start: Auto")
        row.prop(settings.gesture, "end", text="End" if settings.gesture.end else "End: Auto")
        row = column.row(align=True)
        row.operator("pigraph.mark_gesture", icon="MARKER_HLT")
        row.operator("pigraph.clear_boundaries", text="", icon="TRASH")
        column = layout.column(align=True)
        column.label(text="Boundary at this frame:")
        row, markers = column.row(align=True), boundary_markers()
        back: Any = row.operator("screen.marker_jump", text="", icon="PREV_KEYFRAME")
        for side, name in (("l", "Left"), ("r", "Right")):
            frames = [marker.frame for own, marker in markers if own == side]
            here = bool(context.scene and context.scene.frame_current in frames)
            button: Any = row.operator(
                "pigraph.toggle_boundary", text=f"{name} ({len(frames)})", icon="REMOVE" if here else "ADD"
            )
            button.side = side
        on: Any = row.operator("screen.marker_jump", text="", icon="NEXT_KEYFRAME")
        back.next, on.next = False, True
        layout.operator("pigraph.learn_gesture", icon="FILE_TICK")


def _draw_targets(layout: UILayout, given: PiGraphGesture) -> None:
    for index, target in enumerate(given.targets):
        row = layout.row(align=True)
        if target.kind not in _FIELD_OF:
            row.label(text="", icon="CURSOR" if target.kind == "world" else "USER")
        row.prop(target, _FIELD_OF.get(target.kind, "at"), text="", placeholder=target.called)
        button: Any = row.operator("pigraph.remove_target", text="", icon="REMOVE")
        button.index = index
    layout.operator("pigraph.add_target", icon="ADD")


def _draw_gestures(layout: UILayout, context: Context, given: PiGraphGesture) -> None:
    from ..pigraph_addon.gestures.records import gestures_on

    if not (person := gesturer(context)):
        return
    layout.label(text=person.name, icon="ARMATURE_DATA", translate=False)
    for index, each in enumerate(gestures_on(person)):
        row, shown = layout.row(align=True), (person, each.frame) == (given.played, given.played_from)
        text = f"{each.name}   {each.frame} to {each.last}"
        edit: Any = row.operator("pigraph.edit_gesture", text=text, translate=False, depress=shown)
        remove: Any = row.operator("pigraph.remove_gesture", text="", icon="TRASH")
        edit.index = remove.index = index
    layout.operator("pigraph.next_gesture", icon="ADD")


def _draw_segment(layout: UILayout, segment: PiGraphSegment) -> None:
    _labelled(layout, "Hand").prop(segment, "hand", text="")
    _labelled(layout, "Path").prop(segment, "type", text="")
    if segment.type in ("curved", "cyclic"):
        _labelled(layout, "Curvature").prop(segment, "curvature", expand=True)
    if segment.type == "cyclic":
        _labelled(layout, "Direction").prop(segment, "direction", text="")
    _draw_place(layout, "End", segment.end)
    for name, label in (("duration", "Seconds"), ("hold", "Hold"), ("repeat", "Repeat"), ("pose", "Fingers")):
        _labelled(layout, label).prop(segment, name, text="Auto" if name == "duration" and not segment.duration else "")
    _draw_place(layout, "Look At", segment.look)


def _draw_place(layout: UILayout, label: str, place: PiGraphPlace) -> None:
    _labelled(layout, label).prop(place, "kind", text="")
    if place.kind in _FIELD_OF:
        _labelled(layout, "").prop(place, _FIELD_OF[place.kind], text="", placeholder=place.called)
    elif place.kind != NONE:
        for index, axis in enumerate("XYZ" if place.kind == "world" else ("Right", "Forward", "Up")):
            _labelled(layout, "").prop(place, "at", index=index, text=axis)


def _labelled(layout: UILayout, label: str) -> UILayout:
    split = layout.split(factor=LABEL, align=True)
    split.label(text=label)
    return split.row(align=True)
