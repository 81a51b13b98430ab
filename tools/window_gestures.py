"""The part of window_steps.py that plays, edits and captures gestures."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy
from bl_ext.user_default import pigraph

if TYPE_CHECKING:
    from .window_hands import FOLDER, OPS, C, W, Waits, click, find, look_at, press, shot, unfold, until
else:
    from window_hands import FOLDER, OPS, C, W, Waits, click, find, look_at, press, shot, unfold, until

TAB, CAPTURE_TAB = "Gestures", "Capture"
LEFT_HALF, MIDDLE, RIGHT_HALF, RIGHT_END = 0.25, 0.43, 0.62, 0.84  # shares of the sidebar's width
NUMBERS = 20  # pixels from the row of the frame up to the count


def gestures() -> Waits:
    def told() -> list[tuple[str, int]]:
        person = W.settings.gesture.played
        own = pigraph.pigraph_addon.gestures.records.gestures_on(person) if person else ()
        return [(each.name, each.last - each.frame) for each in own]

    for panel in (pigraph.panels.PIGRAPH_PT_gesture, pigraph.panels.PIGRAPH_PT_segments):
        unfold(panel, TAB)
    for panel in (pigraph.panels.PIGRAPH_PT_capture, pigraph.panels.PIGRAPH_PT_report):
        unfold(panel, CAPTURE_TAB)
    W.settings.model, W.scene.cursor.location = "", (0, 0, 0)
    W.area.tag_redraw()
    yield 1
    W.sidebar.active_panel_category = TAB
    yield from click("gesture")
    yield from until("Gesture adds someone who waves", lambda: [name for name, _ in told()] == ["wave"])
    yield from until("and goes to where it is seen", lambda: W.scene.frame_current > 1)
    look_at((0, 0, 1.15), 2.7, -0.3)
    (_, thrice), (_, y) = told()[0], (yield from find("gesture_from_here(", MIDDLE))
    yield from press("LEFTMOUSE", at=(W.sidebar.x + int(LEFT_HALF * W.sidebar.width), y + NUMBERS))
    yield 0.5
    for key, letter in (("SIX", "6"), ("RET", "")):
        W.window.event_simulate(
            key, "PRESS", x=W.sidebar.x + 60, y=y + NUMBERS, **({"unicode": letter} if letter else {})
        )
        yield 0.3
    yield from until("a typed count plays it again", lambda: len(told()) == 1 and told()[0][1] > thrice)
    yield from shot("wave")
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z undoes the count and its keys", lambda: told() == [("wave", thrice)])
    yield from click("next_gesture")
    yield from until("Add Next moves on", lambda: W.settings.gesture.frame > 1)
    W.settings.gesture.kind = "point"
    for number, place in enumerate([(-1.5, -1.5, 1.9), (-0.9, -1.8, 0.5)], 1):
        W.scene.cursor.location = place
        yield from click("add_target")
        yield from until("Add Target takes the cursor", lambda n=number: len(W.settings.gesture.targets) == n)  # type: ignore[misc]
    yield from click("gesture")
    yield from until("she points after the wave", lambda: [name for name, _ in told()] == ["wave", "point"])
    short = told()[1][1]
    yield from click("add_segment", RIGHT_END)
    yield from until("a new segment is played at once", lambda: told()[1][1] > short)
    W.settings.gesture.segments[1].type = "cyclic"
    W.settings.gesture.index = 0
    yield from shot("gesture")
    yield from click("remove_gesture(index=0", RIGHT_END)
    yield from until("the bin takes the wave away", lambda: [name for name, _ in told()] == ["point"])
    yield from from_capture()


def from_capture() -> Waits:
    def marked() -> int:
        return sum(marker.name.endswith(" hand") for marker in W.scene.timeline_markers)

    woman = W.settings.gesture.played
    pigraph.gesture("circle", woman, count=2, frame=1)
    W.scene.frame_end = 90
    track = pigraph.export_bvh(FOLDER / "circling.bvh", woman).path
    for source in (*woman.children, woman):
        bpy.data.objects.remove(source)
    W.settings.gesture.person = pigraph.import_track(track).objects[0]
    W.sidebar.active_panel_category = CAPTURE_TAB
    yield from click("mark_gesture")
    yield from until(
        "Find Segments draws trails and markers", lambda: marked() and "Right hand trail" in W.scene.objects
    )
    proposed, taken = marked(), {marker.frame for marker in W.scene.timeline_markers}
    W.scene.frame_set(min(set(range(30, 40)) - taken))
    yield from click("toggle_boundary(side='r'", RIGHT_HALF)
    yield from until("a boundary is added at the current frame", lambda: marked() == proposed + 1)
    with C.temp_override(window=W.window, area=W.area):
        OPS.pigraph.learn_gesture(filepath=str(FOLDER / "circling.json"))
    yield from until("Write Gesture lists its snippets", lambda: W.settings.gesture.segments[0].type == "data")
    yield from shot("gesture from capture")
    yield from click("clear_boundaries", RIGHT_END)
    yield from until("the bin clears both", lambda: not marked() and "Right hand trail" not in W.scene.objects)
