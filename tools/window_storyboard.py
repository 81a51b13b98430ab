"""The part of window_steps.py that stages a script, corrects it and prints it. The tutorial's pictures are from it."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import bpy
from bl_ext.user_default import pigraph

if TYPE_CHECKING:
    from .window_hands import FOLDER, OPS, POINTER, C, W, Waits, click, find, press, shot, until, write
else:
    from window_hands import FOLDER, OPS, POINTER, C, W, Waits, click, find, press, shot, until, write

LEFT, RIGHT, RIGHT_END = 0.25, 0.62, 0.84  # shares of the sidebar's width
ROW, LIST_TOP, NOTES = 21, 5, 62  # pixels: a row; from the pencil down to the list's first; from Write up to Notes
SCRIPT, BLEND = FOLDER / "tea.fountain", FOLDER / "tea.blend"
LATER = "\nINT. LIVING ROOM - NIGHT\n\nWalter sits on the couch.\n\nNora enters and waves.\n"


def storyboard() -> Waits:
    yield from first_staging()
    yield from corrections()
    yield from second_draft()
    yield from boards()


def first_staging() -> Waits:
    W.space.overlay.show_bones = W.space.overlay.show_extras = False
    before = W.scene.objects.keys()
    with C.temp_override(window=W.window, area=W.area, region=W.view):
        OPS.wm.drop_import_file("INVOKE_DEFAULT", True, directory=str(FOLDER), files=[{"name": SCRIPT.name}])
    yield from until("a dropped script lists its cast", lambda: given().cast.keys() == ["NORA", "WALTER"])
    yield 1
    yield from shot("script")
    yield from click("storyboard")
    yield from until("Stage shows progress", lambda: (progress := running("Staging")) and progress.share > 0.1)
    yield from shot("staging", settle=0)
    yield from press("ESC", at=None)
    yield from until("Esc stops it", lambda: not running("Staging"))
    yield from until("and leaves the scene as it was", lambda: W.scene.objects.keys() == before and not verbs())
    yield from click("storyboard")
    yield from until("Stage lists the beats", lambda: verbs() == "sit enter say give drink say shrug")
    yield from pick(3)
    yield from until("a row looks through its camera", lambda: W.space.region_3d.view_perspective == "CAMERA")
    yield from until("at its frame", lambda: W.scene.frame_current == pigraph.board_beats()[3].frame)
    yield from shot("staged")


def corrections() -> Waits:
    yield from pick(6)
    yield from click("reword_beat", RIGHT_END)
    yield from write("Walter nods.")
    yield from until("new words change the list", lambda: verbs().endswith("say nod"))
    yield from click("move_beat(by=-1", RIGHT_END)
    yield from until("the arrow moves the beat", lambda: verbs().endswith("nod say"))
    _, y = yield from find("retake_beat(by=1", RIGHT)
    yield from press("LEFTMOUSE", at=(W.sidebar.x + int(LEFT * W.sidebar.width), y + 2 * ROW))
    yield from shot("sizes")
    yield from press("M", at=None)
    yield from until("the menu sets its shot", lambda: given().shot == "medium")
    yield from until("and all that waits", lambda: pigraph.board_beats()[-1].action == "shrug")
    yield from shot("waiting")
    yield from click("restage", LEFT)
    yield from until("Apply stages all three", lambda: pigraph.board_beats()[5].action == "nod")
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z undoes that", lambda: pigraph.board_beats()[-1].action == "shrug")
    yield from until("and they wait again", lambda: verbs().endswith("nod say"))
    for value in ("PRESS", "RELEASE"):
        W.window.event_simulate("Z", value, ctrl=True, shift=True, **POINTER)
    yield from until("Redo brings it back", lambda: pigraph.board_beats()[5].action == "nod")
    yield from pick(4)
    yield from click("retake_beat(by=1", RIGHT)
    yield from until("Another Take plays it again", lambda: pigraph.board_beats()[4].take == 1)
    yield from click("lock_beat", LEFT)
    yield from click("lock_shot", RIGHT)
    yield from until("the beat and its shot lock", lambda: (b := pigraph.board_beats()[4]).locked and b.shot_locked)
    yield from shot("locked")


def second_draft() -> Waits:
    label, camera = pigraph.board_beats()[4].shot, W.scene.camera.matrix_world.copy()
    SCRIPT.write_text(SCRIPT.read_text().replace("She drinks from it.", "").replace("don't like", "hate") + LATER)
    yield from click("storyboard")
    yield from until("Re-import adds the new scene", lambda: len(bpy.data.scenes) == 2)
    yield from until("and takes the new line", lambda: "hate" in pigraph.board_beats()[2].text)
    yield from until("the edits and the locked beat stay", lambda: verbs() == "sit enter say give drink nod say")
    yield from until(
        "with its shot", lambda: (pigraph.board_beats()[4].shot, W.scene.camera.matrix_world) == (label, camera)
    )
    x, y = yield from find("reword_beat(", RIGHT_END)
    yield from press("LEFTMOUSE", at=(x - W.sidebar.width // 2, y + ROW + LIST_TOP))
    yield from shot("scenes")
    yield from press("TWO", at=None)
    yield from until("the menu goes to the second scene", lambda: verbs() == "sit enter wave")
    yield from shot("second scene")


def boards() -> Waits:
    yield from click("write_boards", LEFT)
    yield from until("Write shows progress", lambda: running("Writing"))
    yield from until("and makes the PDF", (FOLDER / "tea boards" / "boards.pdf").is_file)
    x, y = yield from find("write_boards(", LEFT)
    yield from press("LEFTMOUSE", at=(x, y + NOTES))
    yield 1
    with C.temp_override(window=W.window, area=W.area, region=W.sidebar):
        OPS.view2d.pan(deltay=-W.sidebar.height // 2)
    yield from shot("written")
    yield from click("move_beat(by=1", RIGHT_END)
    yield from until("a move waits", lambda: verbs() == "enter sit wave")
    with C.temp_override(window=W.window):
        OPS.wm.save_as_mainfile(filepath=str(BLEND))
        OPS.wm.open_mainfile(filepath=str(BLEND))
    yield 2
    W.sidebar.active_panel_category = "PiGraph"
    yield from until("the list outlasts a reload", lambda: verbs() == "enter sit wave")
    yield from click("discard_changes", RIGHT)
    yield from until("Discard takes the move back", lambda: verbs() == "sit enter wave")
    yield from shot("reloaded")
    yield from click("remove_storyboard", RIGHT_END)
    yield from until("the bin removes it all", lambda: set(bpy.data.objects.keys()) == {"Camera", "Light"})
    yield from until("with its second scene", lambda: len(bpy.data.scenes) == 1)
    W.space.region_3d.view_perspective = "PERSP"
    W.space.overlay.show_bones = W.space.overlay.show_extras = True


def pick(index: int) -> Waits:
    x, y = yield from find("reword_beat(", RIGHT_END)
    x, y = x - W.sidebar.width // 3, y - LIST_TOP - index * ROW
    W.window.event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield 0.5  # a busy Blender has not yet seen which row is under the pointer
    yield from press("LEFTMOUSE", at=(x, y))
    yield from until(f"a click chooses row {index + 1}", lambda: given().index == index)


def given() -> Any:  # noqa: ANN401 (the scene's own property)
    return W.settings.storyboard


def running(job: str) -> Any:  # noqa: ANN401
    return sys.modules[f"{pigraph.__name__}.operators.stepped"].progress_of(job)


def verbs() -> str:
    rows = sys.modules[f"{pigraph.__name__}.operators.boards.rows"].rows_of(W.scene)
    return " ".join(row.beat.verb for row in rows)
