"""The part of window_steps.py that sets up video, clicks corners, watches a clip, and corrects its steps."""

from __future__ import annotations

import os
import shutil
import sys
from contextlib import chdir
from typing import TYPE_CHECKING

import bpy
from bl_ext.user_default import pigraph
from mathutils import Vector

if TYPE_CHECKING:
    from .window_hands import FOLDER, OPS, C, W, Waits, click, look_at, press, shot, unfold, until
else:
    from window_hands import FOLDER, OPS, C, W, Waits, click, look_at, press, shot, unfold, until

TAB = "Video"
LEFT, SIDE = 0.2, 0.84  # shares of the sidebar's width
CORNERS = (0.1, 0.35), (0.9, 0.35), (1.06, 0.95), (0.02, 0.95)  # shares of the picture; one is beyond it
CLIP, OUT = FOLDER / "clip.mp4", FOLDER / "clip_pigraph"


def from_video() -> Waits:
    if not CLIP.exists():
        print("skipped from_video, which needs --video", flush=True)
        return
    unfold(pigraph.panels.PIGRAPH_PT_tabletop, TAB)
    unfold(pigraph.panels.PIGRAPH_PT_video, TAB, parent="PIGRAPH_PT_tabletop_video")
    unfold(pigraph.panels.PIGRAPH_PT_report, TAB)
    W.area.tag_redraw()
    yield 1
    W.sidebar.active_panel_category = TAB
    for part in (_setting_up, _clicking_corners, _watching, _correcting, _learning):
        yield from part()


def _setting_up() -> Waits:
    yield from click("copy_video_set_up")
    yield from until("Copy Commands copies them", lambda: C.window_manager.clipboard.startswith("python3.11 -m venv"))
    yield from shot("video set-up")
    yield from click("choose_video_python")
    yield from until("the chooser opens the file browser", lambda: len(C.window_manager.windows) == 2)
    yield 1
    browser = C.window_manager.windows[1]
    area = browser.screen.areas[0]
    area.spaces.active.params.directory = (FOLDER / "video_python.txt").read_bytes()
    yield 1
    with C.temp_override(window=browser, area=area):
        OPS.file.execute()
    yield from until("the Python is kept in the profile", lambda: any((FOLDER / "profile").rglob("video_python.txt")))


def _clicking_corners() -> Waits:
    given, area, images = W.settings.video, W.area, len(bpy.data.images)
    window, given.path, given.ground = W.window, str(CLIP), "CORNERS"

    def corner(across: float, down: float) -> Waits:
        region = next(region for region in area.regions if region.type == "WINDOW")
        x, y = region.view2d.view_to_region(across, 1 - down)
        yield from _tap(window, "LEFTMOUSE", region.x + x, region.y + y)

    def is_fitted() -> bool:
        return bool(area.spaces.active.zoom[0] != zoom)

    zoom = 1.0
    for cancels in (True, False):
        yield from click("click_corners", SIDE)
        yield from until("the first frame is shown", lambda: area.type == "IMAGE_EDITOR")
        yield from until("it is fitted to the editor", is_fitted)
        yield from _tap(window, "WHEELDOWNMOUSE", 500, 400)
        yield 1
        size, zoom = tuple(area.spaces.active.image.size), area.spaces.active.zoom[0]
        for shares in (*CORNERS[:2], (0.5, 0.5)):
            yield from corner(*shares)
        yield from _tap(window, "BACK_SPACE", 500, 400)
        yield from corner(*CORNERS[2])
        if cancels:
            yield from corner(0.95, 0.1)  # it does not go round
            yield 1
            print("SHOT corners", flush=True)
            yield from until("the screenshot is taken", (FOLDER / "corners.taken").exists, quiet=True)
        yield from _tap(window, "ESC", 500, 400) if cancels else corner(*CORNERS[3])
        yield from until("the viewport is back", lambda: area.type == "VIEW_3D" and len(bpy.data.images) == images)
        assert bool(given.corners) != cancels
    clicked = [float(number) for number in given.corners.replace(",", " ").split()]
    meant = [share * side for shares in CORNERS for share, side in zip(shares, size, strict=True)]
    yield from until(
        "four clicks give pixels", lambda: all(abs(a - b) < 3 for a, b in zip(clicked, meant, strict=True))
    )
    given.first_side, given.second_side = 0.9, 0.6


def _watching() -> Waits:
    yield from click("watch")
    yield from until("Watch starts a process", lambda: _progress() > 0.02 and _children())
    yield from shot("watching", settle=0)
    yield from press("ESC", at=None)
    yield from until("Esc ends it, and nothing is written", lambda: not (_progress() or _children() or OUT.exists()))
    yield from click("watch")
    for share in (0.2, 0.4, 0.6):  # together they may take longer than one wait allows
        yield from until("it gets on", lambda share=share: _progress() > share, quiet=True)  # type: ignore[misc]
    yield from until("it goes on to perform", lambda: _progress() > 0.85)
    yield from press("ESC", at=None)
    yield from until("Esc then keeps the list", lambda: _steps() and not W.scene.timeline_markers)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z empties it", lambda: not _steps())
    W.settings.video.ground = "GUESS"
    yield from click("watch")
    yield from until("Watch lists and performs", lambda: 0 < len(_steps()) == len(W.scene.timeline_markers))
    listed = W.settings.tabletop
    listed.index = next(at for at, row in enumerate(listed.steps) if row.placed)
    W.scene.frame_set(listed.steps[listed.index].frame + 30)
    woman = W.scene.objects["Woman"].matrix_world
    look_at(woman @ Vector((0, -0.35, 0.92)), 1.9, woman.to_euler().z + 0.6)
    W.space.overlay.show_bones = W.space.overlay.show_relationship_lines = W.space.overlay.show_extras = False
    W.window.event_simulate("MOUSEMOVE", "NOTHING", x=300, y=400)
    with chdir(FOLDER):  # for a short path in the picture
        W.settings.video.path = CLIP.name
        with C.temp_override(window=W.window, area=W.area, region=W.sidebar):
            OPS.view2d.pan(deltay=2 * W.sidebar.height)
        yield from shot("video")
        W.settings.video.path = str(CLIP)


def _correcting() -> Waits:
    first, labels = _steps(), CLIP.with_suffix(".csv")
    yield from click("split_step", LEFT)
    yield from until("Split adds a step", lambda: len(_steps()) == len(first) + 1)
    yield from click("remove_step", SIDE)
    yield from until("the minus gives its time back", lambda: _steps() == first)
    yield from click("save_labels")
    yield from until("Save Labels writes them beside the video", labels.exists)
    saved = labels.read_text()
    W.settings.tabletop.index = 0
    W.settings.tabletop.end -= 0.2
    yield from click("save_labels")
    yield from shot("overwrite")
    assert labels.read_text() == saved
    yield from press("RET", at=None)
    yield from until("it asks before overwriting", lambda: labels.read_text() != saved)
    yield from click("watch")
    yield from until("the next Watch follows them", lambda: "follows your labels" in W.settings.report)
    yield from shot("labelled")


def _learning() -> Waits:
    """Without the labels, which would need a second network."""
    (folder := FOLDER / "clips").mkdir()
    shutil.copy(CLIP, folder)
    shutil.copytree(OUT, FOLDER / "clips_pigraph" / CLIP.stem)
    W.settings.video.path = str(folder)
    yield from click("watch")
    yield from until("a folder gives a model", lambda: W.settings.report.startswith("Learned"))
    yield from shot("video model")
    yield from click("use_video_model")
    yield from until("Use Its Model chooses it", lambda: W.settings.model.endswith("model.pigraph"))


def _tap(window: bpy.types.Window, key: str, x: int, y: int) -> Waits:
    """`press` needs the 3D viewport."""
    for kind, value in (("MOUSEMOVE", "NOTHING"), (key, "PRESS"), (key, "RELEASE")):
        window.event_simulate(kind, value, x=x, y=y)  # type: ignore[arg-type]
        yield 0.2


def _steps() -> list[tuple[str, float]]:
    return [(row.action, round(row.duration, 3)) for row in W.settings.tabletop.steps]


def _progress() -> float:
    progress = sys.modules["bl_ext.user_default.pigraph.operators.stepped"].progress_of("Watching")
    return float(progress.share) if progress else 0.0


def _children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True
