"""The `pigraph` command. Each subcommand loads only what it needs, and some never load Blender."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from ..learning.errors import PiGraphError
from ..learning.progress import Steps, T
from .outputs import checked_output

REFUSED, INTERRUPTED = 2, 130  # exit codes


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:  # noqa: ANN401 (argparse's own)
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # or `--near -1,2,0` would be read as two flags

    def error(self, message: str) -> NoReturn:
        raise PiGraphError(f"{message}. See `{self.prog} --help`.")


def main() -> int:
    """Run the process's command line, and return its exit code."""
    _keep_streams_to_python()
    return run(sys.argv[1:])


def run(words: Sequence[str]) -> int:
    try:
        arguments = _parser().parse_args(words)
        lines = arguments.command(arguments)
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


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pigraph", description="Stages people in Blender, and learns how from recordings.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: object, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        added.set_defaults(command=command)
        return added

    snapshot = add("snapshot", _snapshot, "pose people on furniture, and save the scene or a picture")
    snapshot.add_argument("text", help="English, or a spec such as sit-couch+read-book with ' | ' between people")
    snapshot.add_argument("--out", type=Path, metavar="X.blend")
    snapshot.add_argument("--render", type=Path, metavar="X.png")
    snapshot.add_argument("--seed", type=int, default=0)
    snapshot.add_argument("--body", help="man, woman, boy, girl, old_man or old_woman")
    snapshot.add_argument("--scene", type=Path, metavar="FILE", help="a .blend, mesh or scan to work in")
    snapshot.add_argument("--rig", metavar="NAME", help="an armature of that scene to pose")
    snapshot.add_argument("--on", metavar="NAME", action="append", help="an object that must serve; may be repeated")
    snapshot.add_argument("--near", type=_point, metavar="X,Y,Z", help="a point to be near, or 'cursor'")
    snapshot.add_argument("--fitted", action="store_true", help="in a scan, fit a model over the scanned furniture")
    learn = add("learn", _learn, "learn a model from the recordings in a folder")
    learn.add_argument("folder", type=Path)
    learn.add_argument("--out", type=Path, metavar="M.pigraph", required=True)
    teach = add("teach", _teach, "add the action that someone is posed in to a model")
    teach.add_argument("action", help="a verb such as kneel, or a spec such as kneel-chair+read-book")
    teach.add_argument("--scene", type=Path, metavar="FILE", required=True, help="a .blend with the pose")
    teach.add_argument("--model", type=Path, metavar="M.pigraph", required=True, help="created if it is not there")
    teach.add_argument("--person", metavar="NAME", help="the armature, if the scene has several")
    teach.add_argument("--on", metavar="NAME", help="the object; by default the one that is touched")
    teach.add_argument("--noun", help="what that object is, if its name does not say")
    forget = add("forget", _forget, "take an action out of a model")
    forget.add_argument("spec")
    forget.add_argument("--model", type=Path, metavar="M.pigraph", required=True)
    bring = add("import", _import, "put tracks and scans into a .blend")
    bring.add_argument("files", type=Path, nargs="+", metavar="FILE")
    bring.add_argument("--out", type=Path, metavar="X.blend", required=True)
    show = add("show", _show, "show what a model holds about one set of actions")
    show.add_argument("spec")
    show.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
    show.add_argument("--histograms", type=Path, metavar="X.png")
    show.add_argument("--out", type=Path, metavar="X.blend")
    inspect = add("inspect", _inspect, "describe a track, a scan or a model")
    inspect.add_argument("file", type=Path)
    inspect.add_argument("--json", action="store_true")
    parse = add("parse", _parse, "print what a text is understood to say, a line a person")
    parse.add_argument("text")
    for reader in (snapshot, parse):
        reader.add_argument("--model", type=Path, metavar="M.pigraph", help="by default the starter")
        reader.add_argument("--library", type=Path, metavar="FOLDER", help="furniture to choose from")
        reader.add_argument("--words", type=Path, metavar="FILE", help="your own words, and what each means")
    return parser


def _point(text: str) -> str | tuple[float, ...]:
    with suppress(ValueError):
        if text == "cursor" or len(point := tuple(map(float, text.split(",")))) == 3:
            return text if text == "cursor" else point
    raise argparse.ArgumentTypeError(f"{text!r} is neither X,Y,Z nor 'cursor'")


def _parse(arguments: argparse.Namespace) -> Iterable[str]:
    from .texts import parse

    people = parse(arguments.text, arguments.model, arguments.library, arguments.words)
    for sentence in dict.fromkeys(sentence for person in people for sentence in person.skipped):
        print(sentence, file=sys.stderr)
    return ["+".join(person.actions) for person in people]


def _teach(arguments: argparse.Namespace) -> Iterable[str]:
    from .commands import teach_file

    options = {name: getattr(arguments, name) for name in ("action", "model", "person", "on", "noun")}
    return teach_file(arguments.scene, options)


def _forget(arguments: argparse.Namespace) -> Iterable[str]:
    from .models import forget

    return forget(arguments.spec, arguments.model).report


def _inspect(arguments: argparse.Namespace) -> Iterable[str]:
    from .inspection import inspect

    facts = inspect(arguments.file)
    if arguments.json:
        return [json.dumps(facts)]
    return [f"{k}: {', '.join(map(str, v)) if isinstance(v, list) else v}" for k, v in facts.items() if v != []]


def _learn(arguments: argparse.Namespace) -> Iterable[str]:
    from .models import learning

    learned = _with_progress(learning(arguments.folder, arguments.out))
    return [*learned.report, f"Wrote {arguments.out}"]


def _snapshot(arguments: argparse.Namespace) -> Iterable[str]:
    out, render = _outputs(arguments, out=".blend", render=".png")
    from .commands import snapshot_files

    names = ("text", "seed", "model", "library", "body", "rig", "words", "on", "near", "fitted")
    options = {name: getattr(arguments, name) for name in names}
    return snapshot_files(arguments.scene, options, out, render)


def _import(arguments: argparse.Namespace) -> Iterable[str]:
    out = checked_output(arguments.out, ".blend")
    from .commands import import_files

    return import_files(arguments.files, out)


def _show(arguments: argparse.Namespace) -> Iterable[str]:
    out, histograms = _outputs(arguments, out=".blend", histograms=".png")
    from .commands import show_files

    return show_files(arguments.spec, arguments.model, out, histograms)


def _outputs(arguments: argparse.Namespace, **suffixes: str) -> list[Path | None]:
    """Files of which at least one must be asked for."""
    paths = [getattr(arguments, flag) for flag in suffixes]
    if not any(paths):
        raise PiGraphError(f"Give {' or '.join(f'--{flag} X{suffix}' for flag, suffix in suffixes.items())}.")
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
