"""Blender's window, worked by simulated mouse and keyboard. It runs inside Blender, for window_steps.py."""

from __future__ import annotations

import contextlib
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import bpy
from mathutils import Euler, Vector

Waits: TypeAlias = Iterator[float]  # seconds to let Blender run before going on

FOLDER = Path(__file__).parent
PATIENCE = 90  # seconds
TICK = 0.02
ROW = 17  # pixels: less than the height of a button
SCROLLS = (0, -0.25, -0.5, 2)  # heights of the sidebar: a button is looked for as it stands, lower, and at the top
FIRST_FIELD, FIELD = 10, 26  # pixels from where a dialog was opened down to its first field, and on to the next
POINTER = {"x": 0, "y": 0}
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


def look_at(point: tuple[float, float, float], distance: float, heading: float = 0.5) -> None:
    view = W.space.region_3d
    view.view_location, view.view_distance = point, distance
    view.view_rotation = Euler((1.3, 0, heading)).to_quaternion()
    view.view_location += view.view_rotation @ Vector((0.07 * distance, 0, 0))


def unfold(panel: Any, tab: str, parent: str = "") -> None:  # noqa: ANN401
    """Copies a panel that starts folded to another tab, open, since a script cannot find its header."""
    members = {"bl_category": tab, "bl_label": panel.bl_label, "fill": panel.fill}
    members |= {"bl_parent_id": parent} if parent else {}
    bpy.utils.register_class(type(f"{panel.__name__}_{tab.lower()}", panel.__bases__, members))


def click(command: str, across: float = 0.4) -> Waits:
    """`command` is an operator, or how its call begins. `across` is where its button is in the sidebar's width."""
    yield 0.5
    yield from press("LEFTMOUSE", at=(yield from find(command if "(" in command else f"{command}(", across)))


def write(*texts: str) -> Waits:
    """Fill in a dialog whose first field is active, and confirm it."""
    yield 1
    x, y = POINTER["x"], POINTER["y"]
    for number, text in enumerate(texts):
        if number:  # in a field with a list, Tab completes the word
            yield from press("LEFTMOUSE", at=(x - 60, y - FIRST_FIELD - number * FIELD))
            yield 0.5
        yield from press("A", at=None, ctrl=True)
        for letter in text:
            W.window.event_simulate("A", "PRESS", unicode=letter, **POINTER)
            W.window.event_simulate("A", "RELEASE", **POINTER)
        yield from shot(f"typed {text}")
        yield from press("RET", at=None)
        yield 0.5
    yield from press("RET")  # away from the fields, where it would only open one again


def find(command: str, across: float) -> Generator[float, None, tuple[int, int]]:
    """Blender does not say where a button is, but it will copy the command of the one under the pointer."""
    bar = W.sidebar
    for share, scroll in product((across, across - 0.03, across + 0.03), SCROLLS):
        with C.temp_override(window=W.window, area=W.area, region=bar):
            OPS.view2d.pan(deltay=int(scroll * bar.height))
        yield 0.5 if scroll else 0
        x = int(bar.x + share * bar.width)
        for y in range(bar.y + bar.height - 40, bar.y, -ROW):
            if (yield from _is_at(command, x, y, TICK)):
                # A busy Blender may still be answering for the row above.
                for surely in (y, y + ROW // 2, y + ROW):
                    if (yield from _is_at(command, x, surely, 0.4)):
                        return x, surely
    raise AssertionError(f"the sidebar has no live button for {command}")


def _is_at(command: str, x: int, y: int, wait: float) -> Generator[float, None, bool]:
    W.window.event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield wait
    with C.temp_override(window=W.window, area=W.area, region=W.sidebar), contextlib.suppress(RuntimeError):
        OPS.ui.copy_python_command_button()
        return bool(C.window_manager.clipboard.startswith(f"bpy.ops.pigraph.{command}"))
    return False


def drag(start: tuple[int, int], across: int) -> Waits:
    steps = [("MOUSEMOVE", "NOTHING", 0), ("LEFTMOUSE", "PRESS", 0)]
    steps += [("MOUSEMOVE", "NOTHING", across // 2), ("MOUSEMOVE", "NOTHING", across), ("LEFTMOUSE", "RELEASE", across)]
    for kind, value, shift in steps:
        W.window.event_simulate(kind, value, x=start[0] + shift, y=start[1])
        yield 0.3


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


def run(steps: Waits) -> None:
    """Start the steps, and quit after the last or after a failure."""

    def advance() -> float | None:
        try:
            return next(steps)
        except StopIteration:
            print("PASSED", flush=True)
        except Exception:
            traceback.print_exc()
            list(shot("failure"))
        OPS.wm.quit_blender()
        return None

    C.preferences.view.show_splash = C.preferences.view.show_tooltips = C.preferences.view.use_save_prompt = False
    C.preferences.view.smooth_view = 0
    bpy.app.timers.register(advance, first_interval=2, persistent=True)
