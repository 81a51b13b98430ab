"""Rounds of generate and undo, through the operators: what each leaves in `bpy.data`, and the process's memory."""

from __future__ import annotations

import argparse
import gc
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any

import bpy

import pigraph

from .judged import empty_scene

Round = tuple[str, ...]  # operators, each of which is then undone
Census = dict[str, dict[str, int]]

STAGE: Round = ("stage",)
OTHERS: tuple[Round, ...] = (
    ("stage", "another_take", "swap_hands", "previous_take", "remove"),
    ("animate",),
    ("stage", "analyze", "show_surfaces"),
    ("tabletop", "show_places"),
    ("gesture",),
    ("add_figure", "show"),
    ("cost_map",),
    ("storyboard",),
)
TEXTS = ("A woman sits on the couch and reads a book", "drink-cup+sit-chair", "lie-bed", "sit-stool")
SCRIPT = "INT. HALL - DAY\n\nADA (30s) waves.\n\nADA\nHello.\n"
blender: Any = bpy


def census() -> Census:
    """The users of every data-block, by its name, for each collection that `bpy.data` has."""
    kinds = [each.identifier for each in blender.data.bl_rna.properties if each.type == "COLLECTION"]
    kinds = [kind for kind in kinds if kind != "all_ids"]  # Blender 5's list of all the others
    return {kind: {block.name: block.users for block in getattr(blender.data, kind)} for kind in kinds}


def differences(before: Census, after: Census) -> list[str]:
    return [
        f"{kind}[{name!r}]: users {before[kind].get(name)}, then {after[kind].get(name)}"
        for kind in before
        for name in sorted(before[kind] | after[kind])
        if before[kind].get(name) != after[kind].get(name)
    ]


def unused(counted: Census) -> set[str]:
    return {f"{kind}[{name!r}]" for kind, blocks in counted.items() for name, users in blocks.items() if not users}


def prepare() -> None:
    """Fills the panels of the open scene with short jobs, and begins the undo history."""
    given, script = blender.context.scene.pigraph, blender.data.texts.new("Script")
    script.write(SCRIPT)
    given.storyboard.source, given.storyboard.text, given.storyboard.motion = "TEXT", script, "keys"
    given.animation.text, given.tabletop.count = "A man walks to the chair and sits down", 2
    given.costs.reach, given.costs.exemplars = 2.0, 8
    blender.ops.ed.undo_push()


def faults(operators: Round, seed: int) -> list[str]:
    """Plays a round. A fault is a data-block that an operator leaves unused, or that undoing does not restore."""
    given, before, found = blender.context.scene.pigraph, census(), []
    given.text = TEXTS[seed % len(TEXTS)]
    given.seed = given.animation.seed = given.tabletop.seed = given.storyboard.seed = seed
    for name in operators:
        getattr(blender.ops.pigraph, name)("EXEC_DEFAULT", True)
        found += [f"{name} leaves {block} unused" for block in sorted(unused(census()) - unused(before))]
    if census() == before:
        found.append("nothing was generated")
    for _ in operators:
        blender.ops.ed.undo()
    return found + differences(before, census())


def mixed(others: Sequence[Round] = OTHERS) -> Iterator[Round]:
    """Four snapshots, and then one of the others."""
    for other in cycle(others):
        yield from (STAGE, STAGE, STAGE, STAGE, other)


def resident() -> float:
    """MB."""
    import psutil

    gc.collect()
    return float(psutil.Process().memory_info().rss / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=sys.maxsize, help="repeat after so many: caches then stop growing")
    arguments, count = parser.parse_args(), 0
    rounds = arguments.rounds
    with tempfile.TemporaryDirectory() as profile:
        os.environ["BLENDER_USER_RESOURCES"] = profile  # or the operators would use what you have taught
        pigraph.register()
        empty_scene()
        prepare()
        for number, operators in enumerate(islice(mixed(), rounds), 1):
            for fault in faults(operators, number % arguments.seeds):
                print(f"round {number}, {', '.join(operators)}: {fault}")
                count += 1
            if number % 20 == 0:
                blocks = sum(map(len, census().values()))
                print(f"after {number} rounds: {blocks} data-blocks, {resident():.0f} MB resident", flush=True)
    print(f"{count} faults in {rounds} rounds, over {len(census())} kinds of data")
    sys.exit(int(count > 0))


if __name__ == "__main__":
    main()
