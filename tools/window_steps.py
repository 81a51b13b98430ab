"""What window_check.py runs inside Blender: a user's first ten minutes, by simulated mouse and keyboard."""

from __future__ import annotations

import sys
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bl_ext.user_default import pigraph
from mathutils import Vector

if TYPE_CHECKING:
    from .window_costs import costs
    from .window_gestures import gestures
    from .window_graph import graph
    from .window_hands import (
        FOLDER,
        OPS,
        C,
        W,
        Waits,
        click,
        drag,
        find,
        look_at,
        press,
        run,
        shot,
        unfold,
        until,
        write,
    )
    from .window_storyboard import storyboard
    from .window_video import from_video
    from .window_walks import walks
else:  # Blender runs this file as a script
    sys.path.append(str(Path(__file__).parent))
    from window_costs import costs
    from window_gestures import gestures
    from window_graph import graph
    from window_hands import (
        FOLDER,
        OPS,
        C,
        W,
        Waits,
        click,
        drag,
        find,
        look_at,
        press,
        run,
        shot,
        unfold,
        until,
        write,
    )
    from window_storyboard import storyboard
    from window_video import from_video
    from window_walks import walks

LEFT_END, RIGHT_HALF, NEXT_TO_END, RIGHT_END = 0.09, 0.62, 0.78, 0.84  # shares of the sidebar's width
LIST_END = 0.68  # where the frames in the list of steps are
WIDER = 70  # pixels by which the sidebar is dragged out, so that the sentence fits
MOST_UNDOS = 20
UNFOLDED = "Unfolded"  # a tab for the panels that start folded, whose headers a script cannot find


def tour() -> Waits:
    yield from open_tab()
    only = sys.argv[sys.argv.index("--") + 1 :]
    for part in (
        storyboard,
        staging,
        editing,
        refitting,
        at_the_table,
        teaching,
        showing,
        importing,
        learning,
        costs,
        graph,
        walks,
        gestures,
        from_video,
    ):
        if part.__name__ in only or not only:
            if part in (costs, walks, gestures, from_video):
                clear_the_scene()
            yield from part()


def clear_the_scene() -> None:
    """For a part that needs open floor, whatever came before it."""
    for earlier in [each for each in W.scene.objects if each.type not in ("CAMERA", "LIGHT")]:
        bpy.data.objects.remove(earlier)
    W.scene.timeline_markers.clear()
    W.settings.tabletop.steps.clear()
    W.settings.model, W.settings.body, W.settings.on, W.settings.rig = "", "any", None, None


def open_tab() -> Waits:
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    W.space.show_region_ui, W.space.overlay.show_cursor = True, False
    yield 1
    W.sidebar.active_panel_category = "PiGraph"
    yield from drag((W.sidebar.x + 3, W.sidebar.y + W.sidebar.height - 60), -WIDER)
    with C.temp_override(window=W.window, area=W.area):
        OPS.ed.undo_push(message="Start")
    yield from shot("empty")


def staging() -> Waits:
    yield from click("stage")
    yield from until("Stage reads the sentence", lambda: told() == [{"read-book", "sit-couch"}])
    first = pose()
    look_at(W.scene.objects["Woman"].location / 2 + Vector((0.15, 0, 0.6)), 3.3)
    yield from shot("panel")
    yield from click("another_take")
    yield from until("Another Take changes the pose", lambda: pose() != first)
    second = pose()
    yield from click("previous_take", LEFT_END)
    yield from until("the left arrow brings the first take back", lambda: pose() == first)
    yield from click("next_take", RIGHT_END)
    yield from until("the right arrow brings the second", lambda: pose() == second)
    for claim, expected in (("the right arrow", first), ("the left arrow", second), ("Another Take", first)):
        yield from press("Z", ctrl=True)
        yield from until(f"one Ctrl+Z undoes {claim}", lambda expected=expected: pose() == expected)  # type: ignore[misc]
    yield from press("Z", ctrl=True)
    yield from until("one more removes all of it", lambda: len(W.scene.objects) == 2)


def editing() -> Waits:
    W.settings.text = "Two men sit on the couch"
    yield from click("stage")
    yield from until("two people are listed", lambda: told() == [{"sit-couch"}] * 2)
    yield from click("edit_action()")
    yield from write("drink", "cup")
    yield from until("Add Action gives one a cup", lambda: told()[0] == {"sit-couch", "drink-cup"})
    hand = W.scene.objects["Cup"].parent_bone
    yield from click("swap_hands", RIGHT_HALF)
    yield from until("Swap Hands moves it", lambda: W.scene.objects["Cup"].parent_bone != hand)
    look_at((0, 0, 0.6), 3.8)
    yield from shot("two people")
    yield from click("remove_action(index=1", RIGHT_END)
    yield from until("the cross takes the action and its cup away", lambda: "Cup" not in W.scene.objects)
    yield from click(f"select(person={pigraph.beats()[1].person.name!r}".replace("'", '"'), LEFT_END + 0.08)
    yield from click("edit_text", RIGHT_END)
    yield from write("A girl sits on a stool")
    yield from until("new words restage the other", lambda: told() == [{"sit-couch"}, {"sit-stool"}])
    yield from shot("edited")
    yield from click("lock", NEXT_TO_END)
    yield from until("the padlock locks", lambda: pigraph.beats()[1].locked)
    yield from click("lock", NEXT_TO_END)
    yield from click("remove", RIGHT_END)
    yield from until("the bin removes her and her stool", lambda: len(told()) == 1 and "Stool" not in W.scene.objects)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z brings both back", lambda: len(told()) == 2 and "Stool" in W.scene.objects)
    yield from click("previous_take", LEFT_END)
    yield from until("and her earlier take", lambda: [each.body for each in pigraph.beats()] == ["man", "man"])
    yield from undo_all("all that")


def refitting() -> Waits:
    W.settings.text = "A woman sits on the chair"
    yield from click("stage")
    yield from until("she is staged", lambda: told() == [{"sit-chair"}])
    chair, woman = W.scene.objects["Chair"], W.scene.objects["Woman"]
    spare, first, place = chair.copy(), pose(), woman.location.copy()
    W.scene.collection.objects.link(spare)
    spare.name, spare.location.x, chair.location.x = "Cube.014", chair.location.x - 1.2, chair.location.x + 0.8
    del spare["pigraph_category"]
    look_at((0, 0, 0.6), 4.2)
    yield from until("the panel knows what moved", lambda: pigraph.beats()[0].moved == ("Chair",))
    yield from shot("moved")
    yield from click("refit", RIGHT_HALF)
    yield from until("Refit follows it", lambda: abs(woman.location.x - place.x - 0.8) < 0.01)
    yield from until("in the same pose", lambda: max(abs(a - b) for a, b in zip(pose(), first, strict=True)) < 0.002)
    at = yield from find("refit(", RIGHT_HALF)
    yield from press("LEFTMOUSE", at=(at[0] - W.sidebar.width // 3, at[1]))
    yield from shot("pin menu")
    yield from press("R", at=None)
    yield from until("the Pin menu pins a hand", lambda: list(pigraph.beats()[0].pins) == ["right_hand"])
    pigraph.beats()[0].pins["right_hand"].location.z += 0.35
    yield from click("refit", RIGHT_HALF)
    yield from until("Refit takes the hand to its pin", lambda: pigraph.beats()[0].take == 3)
    yield from shot("pinned")
    yield from click("unpin", LEFT_END + 0.2)
    yield from until("the pin's button deletes it", lambda: "Woman right hand" not in W.scene.objects)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z brings it back", lambda: list(pigraph.beats()[0].pins) == ["right_hand"])
    yield from click("analyze", RIGHT_HALF + 0.08)
    yield from until("Where? finds places", lambda: "The best places" in W.settings.report)
    yield from shot("where")
    yield from click("clear_overlays", RIGHT_END)
    W.settings.text, W.settings.on = "A boy sits on the chair", W.scene.objects["Cube.014"]
    yield from click("stage")
    yield from until("On says which chair", lambda: "used Cube.014" in W.settings.report)
    yield from shot("on")
    yield from undo_all("the refits")


def at_the_table() -> Waits:
    def steps() -> list[str]:
        return [row.action for row in W.settings.tabletop.steps]

    def markers() -> int:
        return len(W.scene.timeline_markers)

    W.settings.tabletop.count, W.settings.tabletop.more, W.settings.on = 8, 2, None
    before = W.scene.objects.keys()
    yield from click("tabletop()")
    yield from until("Generate shows progress", lambda: share_of("Generating") is not None)
    yield from press("ESC", at=None)
    yield from until("Esc stops it", lambda: share_of("Generating") is None)
    yield from until("and leaves the scene as it was", lambda: W.scene.objects.keys() == before and not steps())
    yield from click("tabletop()")
    yield from until("its progress grows", lambda: share_of("Generating"))
    yield from shot("generating", settle=0)
    yield from until("Generate lists and marks its steps", lambda: len(steps()) == markers() == 8)
    yield from click("jump_to_step(index=3", LIST_END)
    yield from until("a step's frame jumps there", lambda: W.scene.frame_current == W.settings.tabletop.steps[3].frame)
    yield from click("show_places", LEFT_END + 0.1)
    yield from until("Heat Map draws on the table", lambda: "Heat" in W.scene.objects)
    frames = [row.frame for row in W.settings.tabletop.steps]
    W.scene.frame_set(sum(max(pairwise(frames), key=lambda pair: pair[1] - pair[0])) // 2)
    woman = W.scene.objects["Woman"].matrix_world
    look_at(woman @ Vector((0, -0.35, 0.92)), 1.65, woman.to_euler().z + 0.6)
    W.space.overlay.show_bones = W.space.overlay.show_relationship_lines = W.space.overlay.show_extras = False
    yield from shot("tabletop")
    W.space.overlay.show_bones = W.space.overlay.show_extras = True
    first = steps()
    yield from click("continue_plot", RIGHT_HALF - 0.12)
    yield from until("Continue goes on from the list", lambda: markers() == 10 and steps()[:8] == first)
    yield from press("Z", ctrl=True)
    yield from until("one Ctrl+Z undoes that", lambda: markers() == 8 and steps() == first)
    yield from click("add_step", RIGHT_END)
    yield from until("the plus adds a step", lambda: steps() == [*first[:4], "idle", *first[4:]])
    yield from click("move_step(by=-1", RIGHT_END)
    yield from until("the arrow moves it", lambda: steps() == [*first[:3], "idle", *first[3:]])
    yield from click("play_list", LEFT_END + 0.1)
    yield from until("Play List performs it", lambda: markers() == 9)
    yield from click("do_next(index=0")
    yield from until("a likely action is added and performed", lambda: markers() == 10)
    yield from click("remove_tabletop", RIGHT_END)
    yield from until("the bin removes the animation", lambda: not markers() and "Woman" not in W.scene.objects)
    yield from undo_all("the tabletop")


def teaching() -> Waits:
    for panel in pigraph.panels.CLASSES:
        if "DEFAULT_CLOSED" in getattr(panel, "bl_options", ()) and not hasattr(panel, "bl_parent_id"):
            unfold(panel, UNFOLDED)
    W.area.tag_redraw()
    yield 1
    W.sidebar.active_panel_category = UNFOLDED
    yield from click("add_word")
    yield from write("squashy", "couch")
    yield from until("Add Word keeps it", lambda: (path := pigraph.words_file()) and "squashy" in path.read_text())
    yield from click("add_figure")
    yield from until("Add Figure goes to Pose Mode", lambda: W.scene.objects["Figure"].mode == "POSE")
    W.scene.objects["Figure"].pose.bones["upperarm_r"].rotation_quaternion = (0.5, 0.86, 0, 0)
    W.settings.lesson = "hail"
    look_at((0, 0, 0.95), 4.2)
    yield from click("teach")
    yield from until("Teach learns the pose", lambda: "Taught hail-floor" in W.settings.report)
    yield from shot("teach")
    W.settings.text, W.sidebar.active_panel_category = "A girl hails. A boy sits on the squashy.", "PiGraph"
    yield from click("stage")
    yield from until("a sentence has the verb and the word", lambda: told() == [{"hail-floor"}, {"sit-couch"}])
    yield from shot("taught")
    yield from undo_all("the figure")
    W.sidebar.active_panel_category = UNFOLDED


def showing() -> Waits:
    yield from click("show")
    yield from until("Show adds the overlay", lambda: "Interaction volume" in W.scene.objects)
    yield from shot("learned")
    yield from click("clear_overlays", RIGHT_END)
    yield from until("Clear removes it", lambda: len(W.scene.objects) == 2)


def importing() -> Waits:
    scan = min((FOLDER / "data" / "scans").glob("*.ply"))
    track = min(path for path in (FOLDER / "data" / "recordings").glob(f"{scan.stem}_*") if path.suffix != ".txt")
    yield from click("import_scan", RIGHT_HALF)
    yield from until("Scan opens the file browser", lambda: len(C.window_manager.windows) == 2)
    yield 1
    browser = C.window_manager.windows[1]
    area = browser.screen.areas[0]
    area.spaces.active.params.directory, area.spaces.active.params.filename = bytes(scan.parent), scan.name
    yield 1
    with C.temp_override(window=browser, area=area):
        OPS.file.execute()
    yield from until("the scan is imported", lambda: scan.stem in W.scene.objects)
    yield from click("show_surfaces")
    yield from until("its contact surfaces are drawn", lambda: "contact surfaces" in W.settings.report)
    yield from shot("surfaces")
    yield from press("Z", ctrl=True)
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
    W.settings.source, W.settings.folder = "FOLDER", str(FOLDER / "data")
    yield from click("learn")
    yield from until("Learn shows progress", lambda: share_of("Learning"))
    yield from shot("progress", settle=0)
    yield from press("ESC")
    yield from until("Esc stops it", lambda: share_of("Learning") is None)
    yield from until("and leaves no model", lambda: not W.settings.model and not any(FOLDER.rglob("data.pigraph")))
    W.settings.source = "SCENE"
    yield from click("learn")
    yield from until("Learn from the scene gives the model in use", lambda: Path(W.settings.model).is_file())
    W.settings.text, W.sidebar.active_panel_category = "sit-couch", "PiGraph"
    W.settings.body = "old_woman"
    yield from click("stage")
    yield from until("it stages in the scan", lambda: "Old woman" in W.scene.objects)
    yield from shot("scan")


def share_of(job: str) -> float | None:
    progress = sys.modules["bl_ext.user_default.pigraph.operators.stepped"].progress_of(job)
    return float(progress.share) if progress else None


def told() -> list[set[str]]:
    return [set(each.actions) for each in pigraph.beats()]


def pose() -> list[float]:
    return [round(value, 4) for bone in W.scene.objects["Woman"].pose.bones for value in bone.rotation_quaternion]


def undo_all(what: str) -> Waits:
    for _ in range(MOST_UNDOS):
        if len(W.scene.objects) > 2:
            yield from press("Z", ctrl=True)
            yield 0.5
    yield from until(f"Ctrl+Z undoes {what}", lambda: set(W.scene.objects.keys()) == {"Camera", "Light"})


run(tour())
