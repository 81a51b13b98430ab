"""Each of the product's writers in a child process that may write only so many bytes to a file.

Past them the kernel kills the process (`killed`), or fails the write as a full disk does (`full`). That reaches
Blender's own writers too. It prints how each child ended.
"""

import errno
import json
import os
import resource
import signal
import sys
from pathlib import Path

from pigraph.learning.action_plots.documents import plot_from_json
from pigraph.learning.action_plots.events import Event
from pigraph.learning.action_plots.files import write_plot
from pigraph.learning.action_plots.labels import write_labels
from pigraph.learning.catalog.libraries.index import Index
from pigraph.learning.errors import PiGraphError
from pigraph.learning.gestures.files import schema_from_json, write_schema
from pigraph.learning.io.bone_maps import write_map
from pigraph.learning.io.bvh_writer import write_bvh
from pigraph.learning.io.tracks import read_track_file
from pigraph.learning.language.word_files import write_words
from pigraph.learning.manipulation.grasp_files import write_grasps
from pigraph.learning.manipulation.grasps import built_in
from pigraph.learning.model import Model, save_model
from pigraph.learning.progress import finish
from pigraph.tests.synthetic_tracks import saved

ROOM = 60  # bytes
PANEL = "panels/001_scene-7_shot-1.png"
STORYBOARD = (PANEL, "shots.csv", "boards.pdf", "animatic.mp4", "scene.glb")


def limit():
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, ROOM))


def limit_once_opened(folder, suffix):
    """From when a file of that suffix is opened to be written. The folder acts as a disk of its own."""

    def hook(event, arguments):
        inside = [str(each).startswith(str(folder)) for each in arguments[:2]] if event in ("open", "os.rename") else []
        if event == "open" and inside[0] and str(arguments[0]).endswith(suffix) and arguments[2] & os.O_CREAT:
            limit()
        if event == "os.rename" and inside == [False, True]:
            raise OSError(errno.EXDEV, "Invalid cross-device link")

    sys.addaudithook(hook)


def cache(path):
    index = Index(path.parents[1] / "library", path.parent, [path])
    index._file = path
    index.put(path, "fact", "x" * ROOM)
    index.save()


def blender():
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.mesh.primitive_cube_add()
    return bpy.context.scene


def blend(path):
    blender()
    from pigraph.learning.io.drafts import drafts
    from pigraph.pigraph_addon.saving import save_blend

    limit()
    with drafts() as pending:
        save_blend(pending, path)


def chart(path):
    blender()
    from pigraph.pigraph_addon.display.canvas import Canvas

    limit()
    Canvas(64, 64).save(path)


def render(path):
    scene = blender()
    from pigraph.pigraph_addon.camera.stills import render_still

    limit()
    render_still(path, list(scene.objects), 0.0, (16, 16), 1)


def storyboard(path):
    scene = blender()
    from pigraph.pigraph_addon.boards.outputs.folder import writing_outputs
    from pigraph.pigraph_addon.boards.outputs.panels import Board, Panel
    from pigraph.tests.scenes import add

    scene.frame_end, scene.camera = 2, add("Shot", sys.modules["bpy"].data.cameras.new("Shot"), location=(0, 0, 9))
    board = Board(
        "Shed", (Panel("Scene", "Shot", 1, 1, 2, "7", "INT. SHED", "1", "wide", 35, "ANN", "Ann waits."),), ()
    )
    folder = path.parents[path.suffix == ".png"]
    finish(writing_outputs(board, folder, animatic=path.suffix == ".mp4", gltf=path.suffix == ".glb"))


WRITERS = {
    "model.pigraph": lambda path: save_model(Model({}, {}), path),
    "plot.json": lambda path: write_plot(plot_from_json({"steps": [{"action": "drink", "objects": ["cup"]}]}), path),
    "labels.csv": lambda path: write_labels([(Event("move", ("cup",), 1), 1.0)], path),
    "gesture.json": lambda path: write_schema(
        schema_from_json({"segments": [{"hand": "right", "path": {"end": "rest"}}]}), path
    ),
    "bones.json": lambda path: write_map({"pelvis": "Hips"}, path),
    "grasps.json": lambda path: write_grasps(path, built_in()[:1]),
    "words.txt": lambda path: write_words(path, {"chesterfield": "couch"}),
    "cache.json": cache,
    "take.bvh": lambda path: write_bvh(path, read_track_file(saved(Path(sys.argv[2]), "rig.bvh")).tracks[0]),
    "scene.blend": blend,
    "chart.png": chart,
    "render.png": render,
    **dict.fromkeys(STORYBOARD, storyboard),
}


def folder_of(root, name):
    return root / name.replace("/", " ")


def child(fate, root, name):
    """Its exit code: 0 if all went well, and 2 for a refusal, which it prints."""
    signal.alarm(100)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fate == "killed" else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    limit_once_opened(folder_of(root, name), Path(name).suffix)
    try:
        WRITERS[name](folder_of(root, name) / name)
    except PiGraphError as error:
        print(f"\nRefused {error}", flush=True)
        return 2
    return 0


if __name__ == "__main__":
    codes = {}
    for name in sys.argv[3:]:
        if not (pid := os.fork()):  # Blender is not loaded yet, so there are no threads to lose
            try:
                os._exit(child(sys.argv[1], Path(sys.argv[2]), name))
            except Exception:
                sys.excepthook(*sys.exc_info())
                os._exit(1)
        codes[name] = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    print(f"\n{json.dumps(codes)}")
