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


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:  # noqa: ANN401 (argparse's own)
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-(\.?\d|[xyz]$)")  # as in `--near -1,2,0` and `--up -y`

    def error(self, message: str) -> NoReturn:
        raise PiGraphError(f"{message}. See `{self.prog} --help`.")


def parser() -> argparse.ArgumentParser:
    whole = _Parser(prog="pigraph", description="Stages people in Blender, and learns how from recordings.")
    commands = whole.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about, allow_abbrev=False)

    snapshot = add("snapshot", "pose people on furniture, and save the scene or a picture")
    snapshot.add_argument("text", help="English, or a spec such as sit-couch+read-book with ' | ' between people")
    snapshot.add_argument("--out", type=Path, metavar="X.blend")
    snapshot.add_argument("--render", type=Path, metavar="X.png")
    snapshot.add_argument("--near", type=_point, metavar="X,Y,Z", help="a point to be near, or 'cursor'")
    snapshot.add_argument("--fitted", action="store_true", help="in a scan, fit a model over the scanned furniture")
    animate = add("animate", "animate people who walk, sit down and get up")
    animate.add_argument("text", help="English, or a spec such as 'walk-couch > sit-couch > run-table'")
    animate.add_argument("--out", type=Path, metavar="X.blend")
    animate.add_argument("--render", type=Path, metavar="X.png")
    animate.add_argument("--bvh", type=Path, metavar="X.bvh", help="the first person's motion")
    animate.add_argument("--frame", type=int, help="the one to render; by default the middle one")
    for end in ("--start", "--goal"):
        animate.add_argument(end, type=_spot, metavar="X,Y[,DEGREES]", help="or the name of an object, or 'cursor'")
    animate.add_argument("--curve", metavar="NAME", help="a curve of the scene, for the first walk to follow")
    animate.add_argument("--steering", choices=("human", "robot"), default="human")
    animate.add_argument("--noise", type=float, default=1.0, help="how much routes vary with the seed")
    animate.add_argument("--speed", type=float, default=1.0, help="how many times as fast they go")
    board = add("storyboard", "stage a screenplay with its cameras, and write its storyboard")
    board.add_argument("script", type=Path, help="Fountain or plain text")
    board.add_argument("--out", type=Path, metavar="FOLDER", required=True)
    board.add_argument("--scene", type=Path, metavar="FILE", help="your set, or the scene.blend of an earlier draft")
    board.add_argument("--cast", nargs=2, action="append", metavar=("ROLE", "WHO"), help="an armature, or a body")
    board.add_argument("--door", type=_spot, metavar="X,Y[,DEGREES]", help="or an object: where people enter")
    board.add_argument("--motion", choices=("full", "keys"), default="full", help="keys: one stepped pose a beat")
    board.add_argument("--aspect", metavar="W:H", help="by default the scene's")
    board.add_argument("--paper", default="a4", help="a4, letter, a3, legal or tabloid; each also as a4-landscape")
    board.add_argument("--per-page", type=int, default=6, metavar="PANELS")
    board.add_argument("--animatic", action="store_true", help="also write animatic.mp4")
    board.add_argument("--gltf", action="store_true", help="also write scene.glb")
    board.add_argument("--seed", type=int, default=0)
    tabletop = add("tabletop", "animate someone who handles the things on a table")
    tabletop.add_argument("--out", type=Path, metavar="X.blend")
    tabletop.add_argument("--render", type=Path, metavar="X.png")
    tabletop.add_argument("--frame", type=int, help="the one to render; by default the middle of the longest action")
    tabletop.add_argument("--plot", help="a file, or steps such as 'pour bottle cup; drink cup'")
    tabletop.add_argument("--save-plot", type=Path, metavar="X.json", help="the plot as it was played")
    tabletop.add_argument("--steps", type=int, help="by default 20, or those of the plot; more continue it")
    tabletop.add_argument("--objects", metavar="LIST", help="such as bottle=2,cup=5,book")
    tabletop.add_argument("--at", metavar="NOUN", help="table, desk or counter")
    tabletop.add_argument("--standing", action=argparse.BooleanOptionalAction, help="by default only at a counter")
    tabletop.add_argument("--hand", choices=("left", "right"), help="the only one that works, where one is enough")
    tabletop.add_argument("--hands-only", action="store_true", help="show nothing else of the body")
    tabletop.add_argument("--robot", action="store_true", help="add a cup that drives to where it will be wanted")
    tabletop.add_argument("--grasps", type=Path, metavar="X.json", help="your own, as save_grasp wrote them")
    tabletop.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    video = add("video", "find the action plot of a video and perform it, or learn from a folder of videos")
    video.add_argument("path", type=Path, metavar="FILE", help="a video, or a folder of them")
    video.add_argument("--out", type=Path, metavar="FOLDER", required=True)
    video.add_argument("--corners", nargs="+", metavar="X,Y", help="the table's four, in pixels, going round it")
    video.add_argument("--table", metavar="AxB", help="metres from the first corner to the second, and on to the third")
    video.add_argument("--square", type=float, metavar="METRES", help="a square's side, if the board is on the table")
    video.add_argument("--calibration", type=Path, metavar="FOLDER", help="photos of the board, to correct the lens")
    video.add_argument("--states", type=Path, metavar="FOLDER", help="examples, in folders such as book/open")
    video.add_argument("--until", type=float, metavar="SECONDS", help="stop there, and predict what follows")
    video.add_argument("--more", type=int, default=0, metavar="STEPS", help="go on for so many in the animation")
    video.add_argument("--no-scene", action="store_true", help="do not make the animation")
    video.add_argument("--model", type=Path, metavar="M.pigraph", help="as a folder of videos gave it")
    video.add_argument("--detector", default=DETECTOR, metavar="NAME", help="on the model hub, or a folder")
    video.add_argument("--features", metavar="NAME", help=f"likewise; by default the model's, or {FEATURES}")
    lens = add("calibrate", "find a lens's focal length from photos of a checkerboard")
    lens.add_argument("photos", type=Path, metavar="FOLDER", help="or a video")
    for command in (video, lens):
        about = "its inner corners, such as 9x6"
        command.add_argument("--checkerboard", metavar="AxB", required=command is lens, help=about)
        command.add_argument("--python", metavar="PATH", help="an environment that has the extra `video`")
    batch = add("batch", "make the labelled pictures that a job file asks for, or go on with them")
    batch.add_argument("job", type=Path, metavar="JOB.toml")
    batch.add_argument("--out", type=Path, metavar="FOLDER", required=True)
    batch.add_argument("--workers", type=int, metavar="N", help="by default one a core; 0 does without Dask")
    batch.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster, such as tcp://head:8786")
    batch.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="do only that part of the job")
    batch.add_argument("--limit", type=int, metavar="SCENES", help="stop after so many; 0 only writes the lists")
    batch.add_argument("--retry", action="store_true", help="try again what was refused before")
    gesture = add("gesture", "have someone gesture, or write a captured gesture as a schema")
    gesture.add_argument("gesture", help="a name such as wave, a JSON schema, or a track with a captured gesture")
    gesture.add_argument("--out", type=Path, metavar="X.blend")
    gesture.add_argument("--render", type=Path, metavar="X.png", help="a moment of its middle segment")
    gesture.add_argument("--save-schema", type=Path, metavar="X.json", help="with the count, targets and timing")
    gesture.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan to work in")
    gesture.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    gesture.add_argument("--at", type=_target, action="append", help="an object, X,Y,Z or 'cursor'; may be repeated")
    gesture.add_argument("--location", type=_location, action="append", metavar="NAME=TARGET", default=[])
    gesture.add_argument("--bones", type=Path, metavar="FILE", help="a bone map for the armature of --person")
    gesture.add_argument("--count", type=int, help="how many times, or up to what")
    gesture.add_argument("--hand", choices=("left", "right"))
    gesture.add_argument("--frame", type=int, help="at which it begins; by default the scene's current one")
    gesture.add_argument("--seconds", type=float, help="from its first stroke to the end of its last")
    gesture.add_argument("--clip", type=int, nargs=2, metavar=("FIRST", "LAST"), help="the frames of the track, from 1")
    gesture.add_argument("--model", type=Path, metavar="M.pigraph", help="with gestures of your own")
    analyze = add("analyze", "find where in a scene an action can happen; by default, print the places")
    analyze.add_argument("text", help="a sentence about one person, a spec, or a verb")
    analyze.add_argument("--scene", type=Path, metavar="FILE", required=True, help="a .blend, mesh or scan")
    analyze.add_argument("--picture", type=Path, metavar="X.png", help="the heat map")
    analyze.add_argument("--places", type=Path, metavar="X.json")
    analyze.add_argument("--out", type=Path, metavar="X.blend", help="the scene with the heat map on it")
    learn = add("learn", "learn a model from the recordings, motion capture, gestures and plots in a folder")
    learn.add_argument("folder", type=Path)
    learn.add_argument("--out", type=Path, metavar="M.pigraph", required=True)
    predict = add("predict", "measure how often a model foresees the next event of action plots")
    predict.add_argument("labels", type=Path, help="a label file or a JSON plot, or a folder of them")
    predict.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    predict.add_argument("--json", action="store_true")
    teach = add("teach", "add the action that someone is posed in to a model")
    teach.add_argument("action", help="a verb such as kneel, or a spec such as kneel-chair+read-book")
    teach.add_argument("--scene", type=Path, metavar="FILE", required=True, help="a .blend with the pose")
    teach.add_argument("--model", type=Path, metavar="M.pigraph", required=True, help="created if it is not there")
    teach.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    teach.add_argument("--on", metavar="NAME", help="the object; by default the one that is touched")
    teach.add_argument("--noun", help="what that object is, if its name does not say")
    forget = add("forget", "take an action out of a model")
    forget.add_argument("spec")
    forget.add_argument("--model", type=Path, metavar="M.pigraph", required=True)
    bring = add("import", "put tracks and scans into a .blend")
    bring.add_argument("files", type=Path, nargs="+", metavar="FILE")
    bring.add_argument("--out", type=Path, metavar="X.blend", required=True)
    export = add("export", "write how someone in a scene moves as BVH")
    export.add_argument("scene", type=Path, help="a .blend, FBX or glTF file")
    export.add_argument("--out", type=Path, metavar="X.bvh", required=True)
    export.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    export.add_argument("--units", choices=("m", "cm"), default="m")
    graph = add("graph", "describe, draw or edit a model's motion graph")
    graph.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    graph.add_argument("--out", type=Path, metavar="NEW.pigraph", help="the model with the edits")
    graph.add_argument("--picture", type=Path, metavar="X.png")
    graph.add_argument("--without-clips", nargs="+", action="extend", default=[], metavar="NAME")
    graph.add_argument("--without-behaviours", nargs="+", action="extend", default=[], metavar="NAME")
    graph.add_argument("--cut", nargs=2, action="append", default=[], metavar="NAME", help="two behaviours or clips")
    graph.add_argument("--cut-above", type=float, metavar="METRES", help="the distance between a transition's poses")
    graph.add_argument("--speed", type=float, help="how many times as fast as recorded")
    costs = add("costs", "map how long it takes to get to each place, and time races and plans")
    costs.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan; by default open floor")
    costs.add_argument("--out", type=Path, metavar="X.blend", help="the scene with the maps on its floor")
    for whose, who in (("", "the one who goes"), ("rival-", "a rival")):
        costs.add_argument(f"--{whose}start", type=_spot, metavar="SPOT", help=f"of {who}: an object, or X,Y[,DEGREES]")
        costs.add_argument(f"--{whose}behaviour", metavar="NAME")
        costs.add_argument(f"--{whose}model", type=Path, metavar="M.pigraph")
        costs.add_argument(f"--{whose}body", metavar="NAME")
        costs.add_argument(f"--{whose}speed", type=float, metavar="TIMES")
    costs.add_argument("--goal", type=_spot, metavar="SPOT")
    costs.add_argument("--plans", help="such as 'run Door > sneak Desk | rival: walk 2,-1'")
    costs.add_argument("--reach", type=float, metavar="METRES", help="round the start, on open floor")
    costs.add_argument("--exemplars", type=int, help="how many motions are tried for a map")
    costs.add_argument("--seed", type=int)
    show = add("show", "show what a model holds about one set of actions")
    show.add_argument("spec")
    show.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    show.add_argument("--histograms", type=Path, metavar="X.png")
    show.add_argument("--out", type=Path, metavar="X.blend")
    inspect = add("inspect", "describe a track, a scan, an action plot, a gesture or a model")
    inspect.add_argument("file", type=Path)
    inspect.add_argument("--json", action="store_true")
    parse = add("parse", "print what a text is understood to say, a line a person")
    parse.add_argument("text")
    for maker in (snapshot, animate, tabletop):
        maker.add_argument("--seed", type=int, default=0)
        maker.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan to work in")
        maker.add_argument("--rig", metavar="NAME", help="an armature of that scene to pose")
        maker.add_argument("--bones", type=Path, metavar="FILE", help="a bone map for that armature")
        maker.add_argument("--on", metavar="NAME", action="append", help="an object that must serve; may be repeated")
    for stager in (snapshot, animate, tabletop, gesture, analyze):
        stager.add_argument("--body", help="man, woman, boy, girl, old_man or old_woman")
    for furnisher in (snapshot, animate, board, tabletop, parse):
        furnisher.add_argument("--library", type=Path, help="furniture to choose from: a folder, a .sh3f or a .blend")
    for scanner in (snapshot, animate, board, tabletop, gesture, analyze, costs, bring):
        scanner.add_argument("--up", metavar="AXIS", help="of a scan: x, y, z, -x, -y or -z; by default it is found")
        scanner.add_argument("--units", type=_units, help="of a scan: m, cm, mm, in, ft, or the metres to one unit")
        scanner.add_argument("--floor", type=float, metavar="HEIGHT", help="of a scan, along up and in its units")
    for reader in (snapshot, animate, board, analyze, parse):
        reader.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
        reader.add_argument("--words", type=Path, metavar="FILE", help="your own words, and what each means")
    return whole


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
