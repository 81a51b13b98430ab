"""What window_check.py runs inside Blender: a user's first ten minutes, by simulated mouse and keyboard."""

from __future__ import annotations

import contextlib
import sys
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import bpy
from mathutils import Euler, Vector

Waits: TypeAlias = Iterator[float]  # seconds to let Blender run before going on

FOLDER = Path(__file__).parent
PATIENCE = 90  # seconds
TICK = 0.02
C: Any = bpy.context
OPS: Any = bpy.ops


class Window:
    """Blender's main window. Nothing is kept, since loading a file or an undo replaces it."""

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        window = C.window_manager.windows[0]
        area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
        regions = {region.type: region for region in area.regions}
        parts = {"window": window, "area": area, "sidebar": regions["UI"], "view": regions["WINDOW"]}
        return (parts | {"space": area.spaces.active, "scene": window.scene, "settings": window.scene.pigraph})[name]


W = Window()


def tour() -> Waits:
    yield from open_tab()
    yield from staging()
    yield from showing()
    yield from importing()
    yield from learning()


def open_tab() -> Waits:
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    W.space.show_region_ui = True
    yield 1
    W.sidebar.active_panel_category = "PiGraph"
    with C.temp_override(window=W.window, area=W.area):
        OPS.ed.undo_push(message="Start")
    yield from shot("empty")


def staging() -> Waits:
    yield from click("stage")
    yield from until("Stage adds a person", lambda: "Man" in W.scene.objects)
    first = pose()
    look_at((0, -0.1, 0.6), 3.7)
    W.space.overlay.show_cursor = False
    yield from shot("panel")
    yield from click("another_take")
    yield from until("Another Take changes the pose", lambda: pose() != first)
    yield from shot("another take")
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z brings the first take back", lambda: pose() == first)
    yield from press("Z", ctrl=True)
    yield from until("one more removes all of it", lambda: set(W.scene.objects.keys()) == {"Camera", "Light"})
    yield from press("LEFTMOUSE", at=(W.sidebar.x + W.sidebar.width // 2, W.sidebar.y + W.sidebar.height - 48))
    yield from shot("actions")
    yield from press("ESC", at=None)


def showing() -> Waits:
    yield from click("show")
    yield from until("Show adds the overlay", lambda: "Interaction volume" in W.scene.objects)
    yield from shot("learned")
    yield from click("clear_overlays")
    yield from until("Clear removes it", lambda: len(W.scene.objects) == 2)


def importing() -> Waits:
    scan = min((FOLDER / "data" / "scans").glob("*.ply"))
    track = min(path for path in (FOLDER / "data" / "recordings").glob(f"{scan.stem}_*") if path.suffix != ".txt")
    yield from click("import_scan")
    yield from until("Scan opens the file browser", lambda: len(C.window_manager.windows) == 2)
    yield 1
    browser = C.window_manager.windows[1]
    area = browser.screen.areas[0]
    area.spaces.active.params.directory, area.spaces.active.params.filename = bytes(scan.parent), scan.name
    yield 1
    with C.temp_override(window=browser, area=area):
        OPS.file.execute()
    yield from until("the scan is imported", lambda: scan.stem in W.scene.objects)
    with C.temp_override(window=W.window, area=W.area, region=W.view):
        OPS.wm.drop_import_file("INVOKE_DEFAULT", True, directory=str(track.parent), files=[{"name": track.name}])
    yield from until("a dropped track is imported", lambda: track.stem in W.scene.objects)
    markers = len(W.scene.timeline_markers)
    W.scene.frame_set(W.scene.frame_end // 2)
    look_at(W.scene.objects[track.stem].pose.bones["pelvis"].head, 7)
    yield from click("add_range")
    yield from shot("range")
    yield from press("RET", at=None)
    yield from until("Add Range adds two markers", lambda: len(W.scene.timeline_markers) == markers + 2)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z removes them", lambda: len(W.scene.timeline_markers) == markers)


def learning() -> Waits:
    operator = sys.modules["bl_ext.user_default.pigraph.operators.learn"].PIGRAPH_OT_learn
    W.settings.source, W.settings.folder = "FOLDER", str(FOLDER / "data")
    yield from click("learn")
    yield from until("Learn shows progress", lambda: operator.progress and operator.progress.share > 0)
    yield from shot("progress", settle=0)
    yield from press("ESC")
    yield from until("Esc stops it", lambda: operator.progress is None)
    yield from until("and leaves no model", lambda: not W.settings.model and not any(FOLDER.rglob("data.pigraph")))
    W.settings.source = "SCENE"
    yield from click("learn")
    yield from until("Learn from the scene gives the model in use", lambda: Path(W.settings.model).is_file())
    W.settings.body = "old_woman"
    yield from click("stage")
    yield from until("it stages in the scan", lambda: "Old woman" in W.scene.objects)
    yield from shot("scan")


def pose() -> list[float]:
    return [round(value, 4) for bone in W.scene.objects["Man"].pose.bones for value in bone.rotation_quaternion]


def look_at(point: tuple[float, float, float], distance: float) -> None:
    view = W.space.region_3d
    view.view_location, view.view_distance = point, distance
    view.view_rotation = Euler((1.3, 0, 0.5)).to_quaternion()
    view.view_location += view.view_rotation @ Vector((0.07 * distance, 0, 0))


def click(operator: str) -> Waits:
    yield 0.5
    yield from press("LEFTMOUSE", at=(yield from find(operator)))


def find(operator: str) -> Generator[float, None, tuple[int, int]]:
    """Blender does not say where a button is, but it will copy the command of the one under the pointer."""
    bar = W.sidebar
    for x in (int(bar.x + share * bar.width) for share in (0.3, 0.6, 0.81)):
        for y in range(bar.y + bar.height - 40, bar.y + bar.height // 5, -17):
            W.window.event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
            yield TICK
            with C.temp_override(window=W.window, area=W.area, region=W.sidebar), contextlib.suppress(RuntimeError):
                OPS.ui.copy_python_command_button()
                if C.window_manager.clipboard.startswith(f"bpy.ops.pigraph.{operator}("):
                    return x, y
    raise AssertionError(f"the sidebar has no live button for {operator}")


def press(key: str, at: tuple[int, int] | None = (300, 400), ctrl: bool = False) -> Waits:
    """With no `at`, the pointer stays where it is."""
    if at:
        POINTER.update(x=at[0], y=at[1])
        W.window.event_simulate("MOUSEMOVE", "NOTHING", **POINTER)
        yield TICK
    for value in ("PRESS", "RELEASE"):
        W.window.event_simulate(key, value, ctrl=ctrl, **POINTER)
        yield TICK


def until(claim: str, holds: Callable[[], object], quiet: bool = False) -> Waits:
    end = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < end, f"not so: {claim}"
        yield TICK
    if not quiet:
        print("ok", claim, flush=True)


def shot(name: str, settle: float = 1.5) -> Waits:
    """Blender stands still until the picture is taken."""
    W.area.tag_redraw()
    yield settle
    print("SHOT", name, flush=True)
    for wait in until("the screenshot is taken", (FOLDER / f"{name}.taken").exists, quiet=True):
        time.sleep(wait)


def advance() -> float | None:
    try:
        return next(STEPS)
    except StopIteration:
        print("PASSED", flush=True)
    except Exception:
        traceback.print_exc()
        list(shot("failure"))
    OPS.wm.quit_blender()
    return None


POINTER = {"x": 0, "y": 0}
STEPS = tour()
C.preferences.view.show_splash = C.preferences.view.show_tooltips = C.preferences.view.use_save_prompt = False
C.preferences.view.smooth_view = 0
bpy.app.timers.register(advance, first_interval=2, persistent=True)
