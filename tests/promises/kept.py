"""Where the files of each release are kept, and what the public functions say of them."""

import json
from dataclasses import fields
from pathlib import Path

import bpy

import pigraph

RELEASED = Path(__file__).parents[1] / "released"
RELEASES = sorted(path for path in RELEASED.iterdir() if path.is_dir())
INSPECTED = ("model.pigraph", "plot.json", "labels/tea.csv", "gesture.json")
BLEND = "scenes.blend.xz"


def inspected(folder):
    return {name: pigraph.inspect(folder / name) for name in INSPECTED}


def told_of_the_blend():
    """As plain values. Each feature has a scene of its own."""
    told = {}
    for name, ask in (("Snapshots", pigraph.beats), ("Storyboard", pigraph.board_beats)):
        enter(name)
        told[name] = [{field.name: getattr(beat, field.name) for field in fields(beat)} for beat in ask()]
    return json.loads(json.dumps(told, default=lambda block: block.name))


def enter(name):
    bpy.context.window.scene = bpy.data.scenes[name]
    bpy.context.view_layer.update()
    return bpy.context.scene


def lost(then, now, path=""):
    """Where a JSON value of then is not in that of now, which may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [found for key in then for found in lost(then[key], now.get(key, "gone"), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list | tuple) and len(then) == len(now):
        return [found for n, pair in enumerate(zip(then, now, strict=True)) for found in lost(*pair, f"{path}[{n}]")]
    return [] if then == now else [f"{path}: {str(then)[:60]}, now {str(now)[:60]}"]
