"""Screenplays through `pigraph.storyboard`: the beats, the judge at 30 frames, each beat's frame, and each panel.

By default those of the test data, whose written beats are known. `--own` takes those in benchmarks/scripts, which are
model-written. `--pages` times one script repeated as so many scenes.
"""

from __future__ import annotations

import argparse
import csv
import tempfile
import time
from difflib import SequenceMatcher
from pathlib import Path

import bpy

import pigraph
from pigraph.pigraph_addon.results import Boarded

from . import beat_checker
from .judged import Tally, empty_scene, faults, quiet
from .outside import outside_folder
from .panel_checker import head_in_panel

FRAMES = 30


def rows_of(path: Path) -> list[tuple[str, ...]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file, delimiter="\t")][1:]


def staged(script: Path, out: Path, arguments: argparse.Namespace, seed: int) -> Boarded:
    empty_scene()
    with quiet():
        if arguments.room:
            pigraph.import_scan(outside_folder("PIGRAPH_TEST_DATA") / "rooms" / arguments.room)
        began, clock = time.process_time(), time.perf_counter()
        boarded = pigraph.storyboard(script, out, seed, motion=arguments.motion)
    times = f"{time.process_time() - began:.1f} s of CPU, {time.perf_counter() - clock:.1f} on the clock"
    flagged = sum(bool(beat.doubts) for beat in boarded.beats)
    print(f"{script.stem} {seed}: {len(boarded.beats)} beats, {flagged} flagged; {times}", flush=True)
    return boarded


def check(script: Path, out: Path, arguments: argparse.Namespace, seed: int, tally: Tally) -> None:
    beats, case, scan = staged(script, out, arguments, seed).beats, f"{script.stem} {seed}", bool(arguments.room)
    rows = rows_of(out / "beats.tsv")
    if (known := script.with_suffix(".beats.tsv")).exists():
        written = rows_of(known)
        found = sum(
            block.size for block in SequenceMatcher(None, written, [row[:3] for row in rows]).get_matching_blocks()
        )
        print(f"  {found} of {len(written)} written beats in order, {len(rows) - found} others")
    if arguments.unjudged:
        return
    if arguments.motion == "full":
        runs = any(row[1] == "run" for row in rows) or " runs " in script.read_text(encoding="utf-8")
        tally.add("scenes that pass the judge", case, faults("", scan, FRAMES, runs))
    else:
        tally.add("scenes whose first pose passes", case, faults("", scan))
    for name, verb, noun, frame in rows:
        tally.add(
            "beats that show at their frame",
            f"{case} {name} {verb} {frame}",
            beat_checker.faults(name, verb, noun, int(frame), scan),
        )
    for beat in (beat for beat in beats if beat.subject):
        verdict = head_in_panel(bpy.context.scene, bpy.data.objects[beat.subject], beat.frame)
        tally.add(
            "panels that show their subject",
            f"{case} {beat.character} {beat.frame}",
            [str(verdict)] * (not verdict.seen),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of the scripts; by default all")
    parser.add_argument("--own", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--room", help="a file of the test data's rooms/")
    parser.add_argument("--motion", default="full")
    parser.add_argument("--pages", type=int)
    parser.add_argument("--unjudged", action="store_true")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the results")
    arguments, tally = parser.parse_args(), Tally()
    folder = Path(__file__).with_name("scripts") if arguments.own else outside_folder("PIGRAPH_TEST_DATA") / "scripts"
    scripts = [path for path in sorted(folder.glob("*.fountain")) if path.stem in (arguments.names or [path.stem])]
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        if arguments.pages:
            pages = [path.read_text(encoding="utf-8").partition("\nINT.")[2] for path in scripts]
            long = Path(scratch, "long.fountain")
            long.write_text(
                "".join(f"\n\nINT.{pages[n % len(pages)]}" for n in range(arguments.pages)), encoding="utf-8"
            )
            staged(long, out / "long", arguments, arguments.seed)
            return
        for seed in range(arguments.seed, arguments.seed + arguments.seeds):
            for script in scripts:
                check(script, out / f"{script.stem}{seed}", arguments, seed, tally)
    if tally.tried:
        tally.show()


if __name__ == "__main__":
    main()
