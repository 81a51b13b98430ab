"""The `pigraph` command. Each subcommand loads only what it needs, and some never load Blender."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..learning.errors import PiGraphError
from ..learning.progress import Steps, T
from .arguments import parser
from .outputs import checked_output

REFUSED, INTERRUPTED = 2, 130  # exit codes
SCAN_FLAGS = ("up", "units", "floor")


def main() -> int:
    """Run the process's command line, and return its exit code."""
    _keep_streams_to_python()
    return run(sys.argv[1:])


def run(words: Sequence[str]) -> int:
    try:
        arguments = parser().parse_args(words)
        lines = _COMMANDS[arguments.command](arguments)
    except PiGraphError as error:
        print("pigraph:", " ".join(str(error).splitlines()), file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    return 0


def _keep_streams_to_python() -> None:
    """Blender's C code talks on both streams, up to the very end of the process. Only Python's words get through."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        stream.flush()
        setattr(sys, name, os.fdopen(os.dup(stream.fileno()), "w", 1, stream.encoding, "backslashreplace"))
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def _options(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def _parse(arguments: argparse.Namespace) -> Iterable[str]:
    from .texts import parse

    people = parse(arguments.text, arguments.model, arguments.library, arguments.words)
    for sentence in dict.fromkeys(sentence for person in people for sentence in person.skipped):
        print(sentence, file=sys.stderr)
    return ["+".join(person.actions) for person in people]


def _teach(arguments: argparse.Namespace) -> Iterable[str]:
    from .commands import teach_file

    return teach_file(arguments.scene, _options(arguments, "action", "model", "person", "on", "noun"))


def _forget(arguments: argparse.Namespace) -> Iterable[str]:
    from .training.models import forget

    return forget(arguments.spec, arguments.model).report


def _inspect(arguments: argparse.Namespace) -> Iterable[str]:
    from .inspection import inspect

    facts = inspect(arguments.file)
    if arguments.json:
        return [json.dumps(facts)]
    return [f"{k}: {', '.join(map(str, v)) if isinstance(v, list) else v}" for k, v in facts.items() if v != []]


def _learn(arguments: argparse.Namespace) -> Iterable[str]:
    from .training.models import learning

    learned = _with_progress(learning(arguments.folder, arguments.out))
    return [*learned.report, f"Wrote {arguments.out}"]


def _predict(arguments: argparse.Namespace) -> Iterable[str]:
    from .training.models import predict

    found = predict(arguments.labels, arguments.model)
    if arguments.json:
        return [json.dumps(found)]
    return [f"top1: {found['top1']:.3f}", f"top5: {found['top5']:.3f}", f"count: {found['count']}"]


def _snapshot(arguments: argparse.Namespace) -> Iterable[str]:
    out, render = _outputs(arguments, out=".blend", render=".png")
    from .commands import snapshot_files

    options = _options(arguments, "text", "seed", "model", "library", "body", "rig", "words", "on", "near", "fitted")
    options["bones"] = arguments.bones
    return snapshot_files(arguments.scene, _options(arguments, *SCAN_FLAGS), options, out, render)


def _animate(arguments: argparse.Namespace) -> Iterable[str]:
    outputs = _outputs(arguments, out=".blend", render=".png", bvh=".bvh")
    from .commands import animate_files

    options = _options(arguments, "text", "seed", "model", "library", "body", "rig", "words", "on")
    options |= _options(arguments, "start", "goal", "curve", "steering", "noise", "speed", "bones")
    return animate_files(arguments.scene, _options(arguments, *SCAN_FLAGS), options, arguments.frame, *outputs)


def _storyboard(arguments: argparse.Namespace) -> Iterable[str]:
    from .commands import storyboard_files

    options = _options(arguments, "script", "out", "seed", "model", "library", "words", "door", "motion", "aspect")
    options |= _options(arguments, "paper", "per_page", "animatic", "gltf")
    options["cast"] = dict(arguments.cast) if arguments.cast else None
    return storyboard_files(arguments.scene, _options(arguments, *SCAN_FLAGS), options)


def _tabletop(arguments: argparse.Namespace) -> Iterable[str]:
    outputs = _outputs(arguments, out=".blend", render=".png", save_plot=".json")
    from .commands import tabletop_files

    options = _options(arguments, "steps", "seed", "model", "plot", "objects", "body", "rig", "library", "at", "on")
    options |= _options(arguments, "standing", "hand", "hands_only", "robot", "grasps", "bones")
    return tabletop_files(arguments.scene, _options(arguments, *SCAN_FLAGS), options, arguments.frame, *outputs)


def _video(arguments: argparse.Namespace) -> Iterable[str]:
    from .video.videos import watching

    if arguments.more < 0:
        raise PiGraphError(f"--more {arguments.more} is not a number of steps from zero up.")
    staged = (
        not arguments.no_scene
        and not arguments.path.is_dir()
        and checked_output(arguments.out / "scene.blend", ".blend")
    )
    options = _options(arguments, "path", "out", "model", "table", "checkerboard", "square", "calibration", "states")
    options |= _options(arguments, "until", "detector", "features", "python")
    watched = _with_progress(watching(**options, corners=arguments.corners and " ".join(arguments.corners)))
    lines = [*watched.report, *(f"Wrote {path}" for path in watched.files)]
    if not staged:
        return lines
    from .commands import reconstruction_file

    return [*lines, *reconstruction_file(watched.plots[0], arguments.more, arguments.model, staged)]


def _batch(arguments: argparse.Namespace) -> Iterable[str]:
    from .batches.running import batching

    options = _options(arguments, "job", "out", "workers", "scheduler", "shard", "limit", "retry")
    return _with_progress(batching(**options)).report


def _calibrate(arguments: argparse.Namespace) -> Iterable[str]:
    from .video.videos import calibrate

    return calibrate(arguments.photos, arguments.checkerboard, arguments.python).notes


def _gesture(arguments: argparse.Namespace) -> Iterable[str]:
    outputs = _outputs(arguments, out=".blend", render=".png", save_schema=".json")
    from ..learning.io.tracks import is_track
    from .gestures.sources import schema_given, schema_in

    if is_track(source := Path(arguments.gesture)):
        if outputs[2] and outputs[2].resolve() == source.resolve():
            raise PiGraphError(f"{source}: is the capture itself. Give --save-schema another file.")
        schema = schema_in(source, outputs[2].stem if outputs[2] else None, *arguments.clip or ())
    elif arguments.clip:
        raise PiGraphError(f"--clip is for a track, and {arguments.gesture!r} is none.")
    else:
        schema = schema_given(arguments.gesture, arguments.model)
    from .commands import gesture_files

    options = _options(arguments, "person", "at", "count", "hand", "frame", "seconds", "body", "bones")
    options["locations"] = dict(arguments.location)
    return gesture_files(arguments.scene, _options(arguments, *SCAN_FLAGS), schema, options, *outputs)


def _analyze(arguments: argparse.Namespace) -> Iterable[str]:
    suffixes = {"out": ".blend", "picture": ".png", "places": ".json"}
    outputs = {
        flag: path and checked_output(path, suffixes[flag]) for flag, path in _options(arguments, *suffixes).items()
    }
    from .commands import analyze_files

    options = _options(arguments, "text", "model", "body", "words")
    report, listing = analyze_files(arguments.scene, _options(arguments, *SCAN_FLAGS), options, **outputs)
    if any(outputs.values()):
        return report
    print(*report, sep="\n", file=sys.stderr)
    return listing.splitlines()


def _import(arguments: argparse.Namespace) -> Iterable[str]:
    out = checked_output(arguments.out, ".blend")
    from .commands import import_files

    return import_files(arguments.files, _options(arguments, *SCAN_FLAGS), out)


def _export(arguments: argparse.Namespace) -> Iterable[str]:
    out = checked_output(arguments.out, ".bvh")
    from .characters.exporting import export_bvh
    from .scene_files import open_scene

    return [*open_scene(arguments.scene, rigged=True), *export_bvh(out, arguments.person, arguments.units).report]


def _graph(arguments: argparse.Namespace) -> Iterable[str]:
    from .walks.graphs import motion_graph

    edits = _options(arguments, "without_clips", "without_behaviours", "cut", "cut_above", "speed")
    return motion_graph(arguments.model, arguments.out, picture=arguments.picture, **edits).report


def _costs(arguments: argparse.Namespace) -> Iterable[str]:
    out = arguments.out and checked_output(arguments.out, ".blend")
    from .commands import cost_map_files

    agent = ("start", "behaviour", "model", "body", "speed")
    rival = {name: value for name in agent if (value := getattr(arguments, f"rival_{name}")) is not None}
    options = _options(arguments, *agent, "goal", "plans", "reach", "exemplars", "seed") | {"rival": rival or None}
    given = {name: value for name, value in options.items() if value is not None}
    return cost_map_files(arguments.scene, _options(arguments, *SCAN_FLAGS), given, out)


def _show(arguments: argparse.Namespace) -> Iterable[str]:
    out, histograms = _outputs(arguments, out=".blend", histograms=".png")
    from .commands import show_files

    return show_files(arguments.spec, arguments.model, out, histograms)


def _outputs(arguments: argparse.Namespace, **suffixes: str) -> list[Path | None]:
    """Files of which at least one must be asked for."""
    paths = [getattr(arguments, flag) for flag in suffixes]
    if not any(paths):
        choices = " or ".join(f"--{flag} X{suffix}" for flag, suffix in suffixes.items())
        raise PiGraphError(f"Give {choices.replace('_', '-')}.")
    return [path and checked_output(path, suffix) for path, suffix in zip(paths, suffixes.values(), strict=True)]


def _with_progress(steps: Steps[T]) -> T:
    """On a terminal, one line that rewrites itself and is gone at the end."""
    terminal = sys.stderr.isatty()
    try:
        while True:
            share, doing = next(steps)
            if terminal:
                print(f"\r{share:4.0%} {doing[:60]:60}", end="", file=sys.stderr, flush=True)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        if terminal:
            print(f"\r{'':65}\r", end="", file=sys.stderr, flush=True)


_COMMANDS: dict[str, Callable[[argparse.Namespace], Iterable[str]]] = {
    "snapshot": _snapshot,
    "animate": _animate,
    "storyboard": _storyboard,
    "tabletop": _tabletop,
    "video": _video,
    "batch": _batch,
    "calibrate": _calibrate,
    "gesture": _gesture,
    "analyze": _analyze,
    "learn": _learn,
    "predict": _predict,
    "teach": _teach,
    "forget": _forget,
    "import": _import,
    "export": _export,
    "graph": _graph,
    "costs": _costs,
    "show": _show,
    "inspect": _inspect,
    "parse": _parse,
}
