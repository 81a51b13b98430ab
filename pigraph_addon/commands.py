"""The subcommands that need Blender: each opens a scene, calls the public function, and saves."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import bpy

from ..learning.action_plots.plot import Plot
from ..learning.body.builtin import BODIES
from ..learning.errors import PiGraphError
from ..learning.gestures.schema import Schema
from ..learning.io.drafts import Drafts, drafts
from ..learning.io.scans import is_scan
from .camera.stills import render_still
from .camera.viewpoint import subjects_of
from .gestures.segment_fields import telling_frame
from .reading.scans import import_scan
from .saving import blamed_on, save_blend
from .scene import scene
from .scene_files import Axes, check_axes_used, open_scene


def snapshot_files(
    source: Path | None, axes: Axes, options: dict[str, Any], out: Path | None, render: Path | None
) -> list[str]:
    from .staging.snapshots import snapshot

    notes = open_rigged(source, axes, options)
    staged = snapshot(**options)
    with drafts() as pending:
        if out:
            save_blend(pending, out)
        if render:
            with blamed_on(render):
                render_still(pending.of(render), *subjects_of(staged.people))
    return [*notes, *staged.report, *(f"Wrote {path}" for path in pending.files)]


def animate_files(
    source: Path | None, axes: Axes, options: dict[str, Any], frame: int | None, *paths: Path | None
) -> list[str]:
    from .characters.exporting import export_bvh
    from .walks.stories import animate

    notes, (out, render, bvh) = open_rigged(source, axes, options), paths
    acted = animate(**options)
    frame = _in_range((scene().frame_start + scene().frame_end) // 2 if frame is None else frame)
    with drafts() as pending:
        if out:
            save_blend(pending, out)
        if bvh:
            export_bvh(pending.of(bvh), acted.people[0])
        if render:
            _render(pending, render, frame, [*acted.people, *acted.objects])
    return [*notes, *acted.report, *(f"Wrote {path}" for path in pending.files)]


def storyboard_files(source: Path | None, axes: Axes, options: dict[str, Any]) -> list[str]:
    from .boards.storyboards import storyboard

    notes = open_scene(source, axes, rigged=any(who not in BODIES for who in (options["cast"] or {}).values()))
    boarded = storyboard(**options)
    files = [path for path in boarded.files if path.suffix != ".png"]
    return [
        *notes,
        *boarded.report,
        *(f"Wrote {path}" for path in files),
        f"Drew {len(boarded.files) - len(files)} panels.",
    ]


def tabletop_files(
    source: Path | None,
    axes: Axes,
    options: dict[str, Any],
    frame: int | None,
    out: Path | None,
    render: Path | None,
    plot: Path | None,
) -> list[str]:
    from .tables.plots import save_plot
    from .tables.tabletop import tabletop

    notes = open_rigged(source, axes, options)
    animated = tabletop(**options)
    steps, bounds = animated.plot.steps, [*animated.starts, scene().frame_end]
    if frame is None:
        longest = max(range(len(steps)), key=lambda n: len(steps[n].objects) * (bounds[n + 1] - bounds[n]))
        frame = (bounds[longest] + bounds[longest + 1]) // 2
    frame = _in_range(frame)
    with drafts() as pending:
        if out:
            save_blend(pending, out)
        if plot:
            save_plot(pending.of(plot))
        if render:
            _render(pending, render, frame, [*animated.people, *animated.objects])
    return [*notes, *animated.report, *(f"Wrote {path}" for path in pending.files)]


def reconstruction_file(plot: Plot, more: int, model: Path | None, out: Path) -> list[str]:
    """A plot that cannot be performed is no refusal: it has been written, and can be corrected."""
    from .tables.tabletop import tabletop

    if not plot.items:
        return ["There is no animation, as there are no things."]
    open_scene(None)
    try:
        animated = tabletop(len(plot.steps) + more, model=model, plot=plot)
    except PiGraphError as error:
        return [f"There is no animation. {error} Correct the plot, and play it with `pigraph tabletop --plot`."]
    with drafts() as pending:
        save_blend(pending, out)
    return [*animated.report, f"Wrote {out}"]


def gesture_files(
    source: Path | None, axes: Axes, schema: Schema, options: dict[str, Any], *paths: Path | None
) -> list[str]:
    """A fresh scene lasts as long as the gesture."""
    from ..learning.gestures.files import schema_from_json, schema_to_json, write_schema
    from .gestures.gesturing import gesture
    from .gestures.records import gestures_on

    notes, (out, render, saved) = open_rigged(source, axes, options, "person"), paths
    made = gesture(schema_to_json(schema), **options)
    if source is None:
        scene().frame_end = made.frames[-1]
    with drafts() as pending:
        if out:
            save_blend(pending, out)
        if saved:
            played = next(each for each in gestures_on(made.person) if each.last == made.frames[-1])
            write_schema(schema_from_json(played.schema), pending.of(saved))
        if render:
            _, first, last = made.segments[len(made.segments) // 2]
            met = [each.frame for each in (*made.touches, *made.aims) if first <= each.frame <= last]
            _render(pending, render, max(met, default=telling_frame(first, last)), [made.person])
    return [*notes, *made.report, *(f"Wrote {path}" for path in pending.files)]


def analyze_files(
    source: Path, axes: Axes, options: dict[str, Any], out: Path | None, picture: Path | None, places: Path | None
) -> tuple[list[str], str]:
    """The report, and the places as JSON."""
    from .display.analysis import analyze

    notes = open_scene(source, axes)
    with drafts() as pending, tempfile.TemporaryDirectory() as scratch:
        listing = pending.of(places) if places else Path(scratch, "places.json")
        analysed = analyze(**options, picture=picture and pending.of(picture), places=listing)
        if out:
            save_blend(pending, out)
        text = listing.read_text()
    return [*notes, *analysed.report, *(f"Wrote {path}" for path in pending.files)], text


def cost_map_files(source: Path | None, axes: Axes, options: dict[str, Any], out: Path | None) -> list[str]:
    from .walks.costs import cost_map

    report = [*open_scene(source, axes), *cost_map(**options).report]
    with drafts() as pending:
        if out:
            save_blend(pending, out)
    return [*report, *(f"Wrote {path}" for path in pending.files)]


def teach_file(source: Path, options: dict[str, Any]) -> list[str]:
    from .training.teaching import teach

    return [*open_scene(source, rigged=True), *teach(**options).report, f"Wrote {options['model']}"]


def import_files(paths: list[Path], axes: Axes, out: Path) -> list[str]:
    from .training.tracks import import_track

    check_axes_used(axes, any(map(is_scan, paths)))
    open_scene(None)
    imported = (import_scan(path, **axes) if is_scan(path) else import_track(path) for path in paths)
    report = [line for each in imported for line in each.report]
    with drafts() as pending:
        save_blend(pending, out)
    return [*report, f"Wrote {out}"]


def show_files(spec: str, model: Path | None, out: Path | None, histograms: Path | None) -> list[str]:
    from .display.learned import show

    open_scene(None)
    with drafts() as pending:
        shown = show(spec, model, histograms and pending.of(histograms))
        if out:
            save_blend(pending, out)
    return [*shown.report, *(f"Wrote {path}" for path in pending.files)]


def open_rigged(path: Path | None, axes: Axes, options: dict[str, Any], flag: str = "rig") -> tuple[str, ...]:
    """`open_scene`. The option `bones` is taken out, and the armature that `flag` names is given that map."""
    from .characters.mapping import map_bones

    if (bones := options.pop("bones", None)) and options[flag] is None:
        raise PiGraphError(f"--bones is for an armature, and none is given. Add --{flag} NAME.")
    notes = open_scene(path, axes, rigged=options[flag] is not None)
    return (*notes, *map_bones(options[flag], path=bones).report) if bones else notes


def _in_range(frame: int) -> int:
    first, last = scene().frame_start, scene().frame_end
    if not first <= frame <= last:
        raise PiGraphError(f"There is no frame {frame}: the animation is from {first} to {last}.")
    return frame


def _render(pending: Drafts, path: Path, frame: int, subjects: list[bpy.types.Object]) -> None:
    scene().frame_set(frame)
    with blamed_on(path):
        render_still(pending.of(path), subjects, 0.0)
