"""A saved storyboard as its users and its outputs see it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from bpy.types import Scene

from ...learning.screenplay.script import ScriptBeat, Skipped
from ...learning.screenplay.table import beat_rows
from ..results import BoardBeat, Boarded
from ..writing.belongings import find
from .outputs.panels import Board, Panel
from .records import SavedScene, boarded_scenes, read_scene
from .scenes import inside


def board_beats(owner: Scene | None = None) -> list[BoardBeat]:
    """The beats of the open scene's storyboard, in order."""
    saved = read_scene(owner)
    rows = {beat.id: row for beat, row in beat_rows(saved.edited)}
    shots = {name: shot for shot in saved.shots if shot.camera for name in shot.beats}
    return [
        BoardBeat(
            saved.edited.number,
            number,
            *rows.get(beat.id, (beat.actor, beat.verb, "-")),
            beat.speech.text if beat.speech else beat.source,
            beat.line,
            played.first,
            played.frame,
            played.last,
            beat.seconds,
            beat.take,
            beat.locked,
            shots[beat.id].label,
            shots[beat.id].locked,
            played.subject,
            played.implied,
            played.doubts,
        )
        for number, beat in enumerate(saved.edited.beats, 1)
        if (played := saved.beats.get(beat.id)) and beat.id in shots
    ]


def boarded(notes: Sequence[str], files: Sequence[Path] = ()) -> Boarded:
    scenes = boarded_scenes()
    beats, lines = [beat for each in scenes for beat in board_beats(each)], list[str]()
    for each in scenes:
        saved, seconds = (
            read_scene(each),
            (each.frame_end - each.frame_start + 1) * each.render.fps_base / each.render.fps,
        )
        counts = f"{len(saved.beats)} beats in {sum(bool(shot.camera) for shot in saved.shots)} shots, {seconds:.0f} s"
        lines.append(f"{' '.join(filter(None, (f'Scene {saved.edited.number}', saved.edited.heading)))}: {counts}.")
    doubts = [
        f"Doubtful: {b.character} {b.action} (line {b.line}, frame {b.frame}): {d}" for b in beats for d in b.doubts
    ]
    skipped = tuple(_said(each) for owner in scenes for each in read_scene(owner).skipped)
    report = (*lines, *notes, *doubts, *(f"Skipped: {each}" for each in skipped))
    return Boarded(tuple(scenes), tuple(beats), skipped, tuple(files), report)


def _said(skipped: Skipped) -> str:
    return f'Line {skipped.line}, "{" ".join(skipped.text.split())}": {skipped.reason}'


def board_of() -> Board:
    scenes = boarded_scenes()
    panels = tuple(panel for each in scenes for panel in _panels(each, read_scene(each)))
    return Board(
        read_scene(scenes[0]).title, panels, tuple(_said(s) for each in scenes for s in read_scene(each).skipped)
    )


def _panels(owner: Scene, saved: SavedScene) -> Iterator[Panel]:
    """Through the camera that the timeline has at each frame, which the artist may have changed."""
    with inside(owner):
        cameras = find(shot.camera for shot in saved.shots)
    cuts = sorted((marker for marker in owner.timeline_markers if marker.camera), key=lambda marker: marker.frame)
    for beat in saved.edited.beats:
        played, shot = saved.beats[beat.id], next(each for each in saved.shots if each.camera and beat.id in each.beats)
        bound = [marker.camera for marker in cuts if marker.frame <= played.frame]
        if camera := bound[-1] if bound else cameras.get(shot.camera) or owner.camera:
            size = shot.size if camera == cameras.get(shot.camera) else ""
            where = (
                owner.name,
                camera.name,
                played.frame,
                played.first,
                played.last,
                saved.edited.number,
                saved.edited.heading,
            )
            yield Panel(*where, shot.label, size, getattr(camera.data, "lens", 0.0), shot.subject, *_words(beat))


def _words(beat: ScriptBeat) -> tuple[str, str, str]:
    if beat.speech is None:
        return beat.clause or beat.source, "", ""
    return "", beat.actor + f" ({beat.speech.extension})" * bool(beat.speech.extension), beat.speech.text
