"""What the `pigraph` command takes."""

from __future__ import annotations

import argparse
import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from ..learning.errors import PiGraphError
from ..learning.video.watcher import DETECTOR, FEATURES

Command = argparse.ArgumentParser


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:  # noqa: ANN401 (argparse's own)
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-(\.?\d|[xyz]$)")  # as in `--near -1,2,0` and `--up -y`

    def error(self, message: str) -> NoReturn:
        raise PiGraphError(f"{message}. See `{self.prog} --help`.")


def parser() -> argparse.ArgumentParser:
    whole = _Parser(prog="pigraph", description="Stages people in Blender, and learns how from recordings.")
    commands = whole.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (fill, about) in _COMMANDS.items():
        fill(commands.add_parser(name, help=about, description=about, allow_abbrev=False))
    return whole


def _snapshot(command: Command) -> None:
    command.add_argument("text", help="English, or a spec such as sit-couch+read-book with ' | ' between people")
    command.add_argument("--out", type=Path, metavar="X.blend")
    command.add_argument("--render", type=Path, metavar="X.png")
    command.add_argument("--near", type=_point, metavar="X,Y,Z", help="a point to be near, or 'cursor'")
    command.add_argument("--fitted", action="store_true", help="in a scan, fit a model over the scanned furniture")
    _add_scene_flags(command)
    _add_body(command)
    _add_library(command)
    _add_scan_flags(command)
    _add_text_flags(command)


def _animate(command: Command) -> None:
    command.add_argument("text", help="English, or a spec such as 'walk-couch > sit-couch > run-table'")
    command.add_argument("--out", type=Path, metavar="X.blend")
    command.add_argument("--render", type=Path, metavar="X.png")
    command.add_argument("--bvh", type=Path, metavar="X.bvh", help="the first person's motion")
    command.add_argument("--frame", type=int, help="the one to render; by default the middle one")
    for end in ("--start", "--goal"):
        command.add_argument(end, type=_spot, metavar="X,Y[,DEGREES]", help="or the name of an object, or 'cursor'")
    command.add_argument("--curve", metavar="NAME", help="a curve of the scene, for the first walk to follow")
    command.add_argument("--steering", choices=("human", "robot"), default="human")
    command.add_argument("--noise", type=float, default=1.0, help="how much routes vary with the seed")
    command.add_argument("--speed", type=float, default=1.0, help="how many times as fast they go")
    _add_scene_flags(command)
    _add_body(command)
    _add_library(command)
    _add_scan_flags(command)
    _add_text_flags(command)


def _storyboard(command: Command) -> None:
    command.add_argument("script", type=Path, help="Fountain or plain text")
    command.add_argument("--out", type=Path, metavar="FOLDER", required=True)
    command.add_argument("--scene", type=Path, metavar="FILE", help="your set, or the scene.blend of an earlier draft")
    command.add_argument("--cast", nargs=2, action="append", metavar=("ROLE", "WHO"), help="an armature, or a body")
    command.add_argument("--door", type=_spot, metavar="X,Y[,DEGREES]", help="or an object: where people enter")
    command.add_argument("--motion", choices=("full", "keys"), default="full", help="keys: one stepped pose a beat")
    command.add_argument("--aspect", metavar="W:H", help="by default the scene's")
    command.add_argument("--paper", default="a4", help="a4, letter, a3, legal or tabloid; each also as a4-landscape")
    command.add_argument("--per-page", type=int, default=6, metavar="PANELS")
    command.add_argument("--animatic", action="store_true", help="also write animatic.mp4")
    command.add_argument("--gltf", action="store_true", help="also write scene.glb")
    command.add_argument("--seed", type=int, default=0)
    _add_library(command)
    _add_scan_flags(command)
    _add_text_flags(command)


def _tabletop(command: Command) -> None:
    command.add_argument("--out", type=Path, metavar="X.blend")
    command.add_argument("--render", type=Path, metavar="X.png")
    command.add_argument("--frame", type=int, help="the one to render; by default the middle of the longest action")
    command.add_argument("--plot", help="a file, or steps such as 'pour bottle cup; drink cup'")
    command.add_argument("--save-plot", type=Path, metavar="X.json", help="the plot as it was played")
    command.add_argument("--steps", type=int, help="by default 20, or those of the plot; more continue it")
    command.add_argument("--objects", metavar="LIST", help="such as bottle=2,cup=5,book")
    command.add_argument("--at", metavar="NOUN", help="table, desk or counter")
    command.add_argument("--standing", action=argparse.BooleanOptionalAction, help="by default only at a counter")
    command.add_argument("--hand", choices=("left", "right"), help="the only one that works, where one is enough")
    command.add_argument("--hands-only", action="store_true", help="show nothing else of the body")
    command.add_argument("--robot", action="store_true", help="add a cup that drives to where it will be wanted")
    command.add_argument("--grasps", type=Path, metavar="X.json", help="your own, as save_grasp wrote them")
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    _add_scene_flags(command)
    _add_body(command)
    _add_library(command)
    _add_scan_flags(command)


def _video(command: Command) -> None:
    command.add_argument("path", type=Path, metavar="FILE", help="a video, or a folder of them")
    command.add_argument("--out", type=Path, metavar="FOLDER", required=True)
    command.add_argument("--corners", nargs="+", metavar="X,Y", help="the table's four, in pixels, going round it")
    command.add_argument(
        "--table", metavar="AxB", help="metres from the first corner to the second, and on to the third"
    )
    command.add_argument("--square", type=float, metavar="METRES", help="a square's side, if the board is on the table")
    command.add_argument("--calibration", type=Path, metavar="FOLDER", help="photos of the board, to correct the lens")
    command.add_argument("--states", type=Path, metavar="FOLDER", help="examples, in folders such as book/open")
    command.add_argument("--until", type=float, metavar="SECONDS", help="stop there, and predict what follows")
    command.add_argument("--more", type=int, default=0, metavar="STEPS", help="go on for so many in the animation")
    command.add_argument("--no-scene", action="store_true", help="do not make the animation")
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="as a folder of videos gave it")
    command.add_argument("--detector", default=DETECTOR, metavar="NAME", help="on the model hub, or a folder")
    command.add_argument("--features", metavar="NAME", help=f"likewise; by default the model's, or {FEATURES}")
    _add_video_flags(command, needs_board=False)


def _calibrate(command: Command) -> None:
    command.add_argument("photos", type=Path, metavar="FOLDER", help="or a video")
    _add_video_flags(command, needs_board=True)


def _batch(command: Command) -> None:
    command.add_argument("job", type=Path, metavar="JOB.toml")
    command.add_argument("--out", type=Path, metavar="FOLDER", required=True)
    command.add_argument("--workers", type=int, metavar="N", help="by default one a core; 0 does without Dask")
    command.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster, such as tcp://head:8786")
    command.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="do only that part of the job")
    command.add_argument("--limit", type=int, metavar="SCENES", help="stop after so many; 0 only writes the lists")
    command.add_argument("--retry", action="store_true", help="try again what was refused before")


def _gesture(command: Command) -> None:
    command.add_argument("gesture", help="a name such as wave, a JSON schema, or a track with a captured gesture")
    command.add_argument("--out", type=Path, metavar="X.blend")
    command.add_argument("--render", type=Path, metavar="X.png", help="a moment of its middle segment")
    command.add_argument("--save-schema", type=Path, metavar="X.json", help="with the count, targets and timing")
    command.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan to work in")
    command.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    command.add_argument("--at", type=_target, action="append", help="an object, X,Y,Z or 'cursor'; may be repeated")
    command.add_argument("--location", type=_location, action="append", metavar="NAME=TARGET", default=[])
    command.add_argument("--bones", type=Path, metavar="FILE", help="a bone map for the armature of --person")
    command.add_argument("--count", type=int, help="how many times, or up to what")
    command.add_argument("--hand", choices=("left", "right"))
    command.add_argument("--frame", type=int, help="at which it begins; by default the scene's current one")
    command.add_argument("--seconds", type=float, help="from its first stroke to the end of its last")
    command.add_argument("--clip", type=int, nargs=2, metavar=("FIRST", "LAST"), help="the frames of the track, from 1")
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="with gestures of your own")
    _add_body(command)
    _add_scan_flags(command)


def _analyze(command: Command) -> None:
    command.add_argument("text", help="a sentence about one person, a spec, or a verb")
    command.add_argument("--scene", type=Path, metavar="FILE", required=True, help="a .blend, mesh or scan")
    command.add_argument("--picture", type=Path, metavar="X.png", help="the heat map")
    command.add_argument("--places", type=Path, metavar="X.json")
    command.add_argument("--out", type=Path, metavar="X.blend", help="the scene with the heat map on it")
    _add_body(command)
    _add_scan_flags(command)
    _add_text_flags(command)


def _learn(command: Command) -> None:
    command.add_argument("folder", type=Path)
    command.add_argument("--out", type=Path, metavar="M.pigraph", required=True)


def _predict(command: Command) -> None:
    command.add_argument("labels", type=Path, help="a label file or a JSON plot, or a folder of them")
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    command.add_argument("--json", action="store_true")


def _teach(command: Command) -> None:
    command.add_argument("action", help="a verb such as kneel, or a spec such as kneel-chair+read-book")
    command.add_argument("--scene", type=Path, metavar="FILE", required=True, help="a .blend with the pose")
    command.add_argument("--model", type=Path, metavar="M.pigraph", required=True, help="created if it is not there")
    command.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    command.add_argument("--on", metavar="NAME", help="the object; by default the one that is touched")
    command.add_argument("--noun", help="what that object is, if its name does not say")


def _forget(command: Command) -> None:
    command.add_argument("spec")
    command.add_argument("--model", type=Path, metavar="M.pigraph", required=True)


def _import(command: Command) -> None:
    command.add_argument("files", type=Path, nargs="+", metavar="FILE")
    command.add_argument("--out", type=Path, metavar="X.blend", required=True)
    _add_scan_flags(command)


def _export(command: Command) -> None:
    command.add_argument("scene", type=Path, help="a .blend, FBX or glTF file")
    command.add_argument("--out", type=Path, metavar="X.bvh", required=True)
    command.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    command.add_argument("--units", choices=("m", "cm"), default="m")


def _graph(command: Command) -> None:
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    command.add_argument("--out", type=Path, metavar="NEW.pigraph", help="the model with the edits")
    command.add_argument("--picture", type=Path, metavar="X.png")
    command.add_argument("--without-clips", nargs="+", action="extend", default=[], metavar="NAME")
    command.add_argument("--without-behaviours", nargs="+", action="extend", default=[], metavar="NAME")
    command.add_argument("--cut", nargs=2, action="append", default=[], metavar="NAME", help="two behaviours or clips")
    command.add_argument("--cut-above", type=float, metavar="METRES", help="the distance between a transition's poses")
    command.add_argument("--speed", type=float, help="how many times as fast as recorded")


def _costs(command: Command) -> None:
    command.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan; by default open floor")
    command.add_argument("--out", type=Path, metavar="X.blend", help="the scene with the maps on its floor")
    for whose, who in (("", "the one who goes"), ("rival-", "a rival")):
        command.add_argument(
            f"--{whose}start", type=_spot, metavar="SPOT", help=f"of {who}: an object, or X,Y[,DEGREES]"
        )
        command.add_argument(f"--{whose}behaviour", metavar="NAME")
        command.add_argument(f"--{whose}model", type=Path, metavar="M.pigraph")
        command.add_argument(f"--{whose}body", metavar="NAME")
        command.add_argument(f"--{whose}speed", type=float, metavar="TIMES")
    command.add_argument("--goal", type=_spot, metavar="SPOT")
    command.add_argument("--plans", help="such as 'run Door > sneak Desk | rival: walk 2,-1'")
    command.add_argument("--reach", type=float, metavar="METRES", help="round the start, on open floor")
    command.add_argument("--exemplars", type=int, help="how many motions are tried for a map")
    command.add_argument("--seed", type=int)
    _add_scan_flags(command)


def _show(command: Command) -> None:
    command.add_argument("spec")
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    command.add_argument("--histograms", type=Path, metavar="X.png")
    command.add_argument("--out", type=Path, metavar="X.blend")


def _inspect(command: Command) -> None:
    command.add_argument("file", type=Path)
    command.add_argument("--json", action="store_true")


def _parse(command: Command) -> None:
    command.add_argument("text")
    _add_library(command)
    _add_text_flags(command)


def _add_scene_flags(command: Command) -> None:
    command.add_argument("--seed", type=int, default=0)
    command.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan to work in")
    command.add_argument("--rig", metavar="NAME", help="an armature of that scene to pose")
    command.add_argument("--bones", type=Path, metavar="FILE", help="a bone map for that armature")
    command.add_argument("--on", metavar="NAME", action="append", help="an object that must serve; may be repeated")


def _add_body(command: Command) -> None:
    command.add_argument("--body", help="man, woman, boy, girl, old_man or old_woman")


def _add_library(command: Command) -> None:
    command.add_argument("--library", type=Path, help="furniture to choose from: a folder, a .sh3f or a .blend")


def _add_scan_flags(command: Command) -> None:
    command.add_argument("--up", metavar="AXIS", help="of a scan: x, y, z, -x, -y or -z; by default it is found")
    command.add_argument("--units", type=_units, help="of a scan: m, cm, mm, in, ft, or the metres to one unit")
    command.add_argument("--floor", type=float, metavar="HEIGHT", help="of a scan, along up and in its units")


def _add_text_flags(command: Command) -> None:
    command.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    command.add_argument("--words", type=Path, metavar="FILE", help="your own words, and what each means")


def _add_video_flags(command: Command, needs_board: bool) -> None:
    command.add_argument("--checkerboard", metavar="AxB", required=needs_board, help="its inner corners, such as 9x6")
    command.add_argument("--python", metavar="PATH", help="an environment that has the extra `video`")


def _point(text: str) -> str | tuple[float, ...]:
    with suppress(ValueError):
        if text == "cursor" or len(point := tuple(map(float, text.split(",")))) == 3:
            return text if text == "cursor" else point
    raise argparse.ArgumentTypeError(f"{text!r} is neither X,Y,Z nor 'cursor'")


def _target(text: str) -> str | tuple[float, ...]:
    with suppress(ValueError):
        if len(numbers := tuple(map(float, text.split(",")))) > 1:
            return numbers
    return text


def _location(text: str) -> tuple[str, str | tuple[float, ...]]:
    name, equals, target = text.partition("=")
    if not (name and equals and target):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=TARGET")
    return name, _target(target)


def _spot(text: str) -> str | tuple[float, ...]:
    with suppress(ValueError):
        if len(numbers := tuple(map(float, text.split(",")))) in (2, 3):
            return (*numbers[:2], *map(math.radians, numbers[2:]))
    return text


def _shard(text: str) -> tuple[int, int]:
    with suppress(ValueError):
        number, of = map(int, text.split("/"))
        return number, of
    raise argparse.ArgumentTypeError(f"{text!r} is not one of so many, such as 2/8")


def _units(text: str) -> str | float:
    with suppress(ValueError):
        return float(text)
    return text


_COMMANDS = {
    "snapshot": (_snapshot, "pose people on furniture, and save the scene or a picture"),
    "animate": (_animate, "animate people who walk, sit down and get up"),
    "storyboard": (_storyboard, "stage a screenplay with its cameras, and write its storyboard"),
    "tabletop": (_tabletop, "animate someone who handles the things on a table"),
    "video": (_video, "find the action plot of a video and perform it, or learn from a folder of videos"),
    "calibrate": (_calibrate, "find a lens's focal length from photos of a checkerboard"),
    "batch": (_batch, "make the labelled pictures that a job file asks for, or go on with them"),
    "gesture": (_gesture, "have someone gesture, or write a captured gesture as a schema"),
    "analyze": (_analyze, "find where in a scene an action can happen; by default, print the places"),
    "learn": (_learn, "learn a model from the recordings, motion capture, gestures and plots in a folder"),
    "predict": (_predict, "measure how often a model foresees the next event of action plots"),
    "teach": (_teach, "add the action that someone is posed in to a model"),
    "forget": (_forget, "take an action out of a model"),
    "import": (_import, "put tracks and scans into a .blend"),
    "export": (_export, "write how someone in a scene moves as BVH"),
    "graph": (_graph, "describe, draw or edit a model's motion graph"),
    "costs": (_costs, "map how long it takes to get to each place, and time races and plans"),
    "show": (_show, "show what a model holds about one set of actions"),
    "inspect": (_inspect, "describe a track, a scan, an action plot, a gesture or a model"),
    "parse": (_parse, "print what a text is understood to say, a line a person"),
}
