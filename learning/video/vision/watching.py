"""A Job, from start to end: each clip is seen, then what can be is learned, and then each is segmented and written."""

from __future__ import annotations

import json
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np

from ...action_plots.events import Timed
from ...action_plots.files import write_plot
from ...action_plots.labels import read_events, write_labels
from ...errors import PiGraphError
from ...io.drafts import write_text
from ...progress import Progress, Steps, within
from .. import job as names
from ..accounts import account_of, tracks_of
from ..cues import Attention, cues_of, verb_of
from ..ground import Ground, facing_the_person, from_corners, guessed_ground
from ..handling import carries_in, with_names
from ..job import Answer, Clip, Job
from ..plotting import on_the_table, plot_from
from ..scores import edit_score, events_at, frame_accuracy
from ..segments import Segment, cleaned, segments_of
from ..sightings import Sightings
from .annotation import annotating, draw_timeline
from .checkerboard import Lens, calibrate, ground_of_board
from .detector import Detector
from .footage import Footage, read_footage
from .looks import Looks, hand_looks
from .seeing import sightings_in
from .states import example_folders, learn_states, with_states
from .temporal import Lesson, learn_segmenter, verbs_by

SEEN, LEARNED = 0.88, 0.93  # shares of the work
MISFIT = 1.0  # s by which labels may be longer or shorter than their video


@dataclass(eq=False)
class _Seen:
    footage: Footage
    attention: Attention
    ground: Ground
    labels: list[Timed] | None
    folder: Path
    notes: list[str] = field(default_factory=list)


class Watching:
    def __init__(self, job: Job, scratch: Path) -> None:
        self.job, self.scratch, self.watcher = job, scratch, job.watcher
        self.lens: Lens | None = None
        self.notes: list[str] = []

    @cached_property
    def detector(self) -> Detector:
        return Detector(self.job.detector)

    @cached_property
    def looks(self) -> Looks:
        return Looks(self.watcher.features)

    def steps(self) -> Steps[Answer]:
        job, clips = self.job, dict[int, _Seen]()
        yield from within(self._prepare(), 0, 0)
        with ExitStack() as stores:
            for number, clip in enumerate(job.clips):
                shares = SEEN * number / len(job.clips), SEEN * (number + 1) / len(job.clips)
                try:
                    store = stores.enter_context(tempfile.TemporaryFile(dir=self.scratch))
                    clips[number] = yield from within(self._see(clip, self.scratch / str(number), store), *shares)
                except PiGraphError as error:
                    if not job.learns or not str(error).startswith((clip.path, clip.labels or clip.path)):
                        raise
                    self.notes.append(f"Left out {error}")
            if job.learns:
                yield from within(self._learn(list(clips.values())), SEEN, LEARNED)
            for done, each in enumerate(clips.values()):
                yield from within(self._write(each), *np.interp([done, done + 1], [0, len(clips)], [LEARNED, 1]))
        reports = tuple(tuple(clips[n].notes) if n in clips else () for n in range(len(job.clips)))
        return Answer(
            "", tuple(self.notes), reports, self.watcher, float(self.lens.matrix[0, 0]) if self.lens else None
        )

    def _prepare(self) -> Steps[None]:
        if self.job.calibration:
            self.lens = lens = yield from calibrate(Path(self.job.calibration), self.job.checkerboard)
            self.notes.append(
                f"Focal length {lens.matrix[0, 0]:.1f} pixels at {lens.size[0]} x {lens.size[1]},"
                f" from {lens.views} views, whose corners it misses by {lens.miss:.2f} pixels."
            )
        if self.job.states:
            example_folders(Path(self.job.states))
            learned = yield from learn_states(Path(self.job.states), self.detector, self.looks)
            self.watcher = replace(self.watcher, states=self.watcher.states | learned)
            self.notes.append(f"Learned to tell the states of: {', '.join(learned)}.")

    def _see(self, clip: Clip, folder: Path, store: IO[bytes]) -> Steps[_Seen]:
        job, labels = self.job, read_events(clip.labels) if clip.labels else None
        footage = yield from within(read_footage(Path(clip.path), store, job.until or None), 0, 0.03)
        lasts, seconds = sum(time for _, time in labels or ()), len(footage) / footage.fps
        if labels and (lasts < seconds - MISFIT or (lasts > seconds + MISFIT and not job.until and not footage.notes)):
            raise PiGraphError(
                f"{clip.labels}: lasts {lasts:.1f} s at 60 rows a second, and its video {seconds:.1f} s."
            )
        ground = yield from within(self._ground(footage), 0.03, 0.03)
        yield Progress(0.03, "Loading the detector")
        seeing = sightings_in(footage, job.detector, lambda: self.detector, Path(clip.cache), folder / names.CACHE)
        seen = yield from within(seeing, 0.03, 0.98)
        if not seen.hands and not seen.things:
            raise PiGraphError(f"{clip.path}: shows no hand, and no bottle, cup, bowl, book, laptop, phone or fruit.")
        ground = facing_the_person(ground or guessed_ground(seen), seen, [carry.thing for carry in carries_in(seen)])
        seen = with_names(on_the_table(seen, ground))
        if any(thing.noun in self.watcher.states for thing in seen.things):
            seen = yield from within(with_states(footage, seen, self.watcher.states, self.looks), 0.98, 1)
        return _Seen(footage, Attention(seen), ground, labels, folder, list(footage.notes))

    def _ground(self, footage: Footage) -> Steps[Ground | None]:
        job, lens = self.job, self.lens and self.lens.suiting(footage)
        if job.corners:
            corners = np.reshape(job.corners, (4, 2)) * footage.scale
            ground = from_corners(lens.straightened(corners) if lens else corners, job.table)
        elif job.square:
            ground = yield from ground_of_board(footage, job.checkerboard, job.square, lens)
        else:
            return None
        return replace(ground, straightened=lens.straightened) if lens else ground

    def _learn(self, clips: list[_Seen]) -> Steps[None]:
        lessons = []
        for clip in (clip for clip in clips if clip.labels and clip.attention.seen.hands):
            looks = yield from within(hand_looks(clip.footage, clip.attention, self.looks), 0, 0)
            events = events_at(clip.labels or (), len(clip.footage), clip.footage.fps)
            lessons.append(Lesson(cues_of(clip.attention), looks, [verb_of(event) for event in events]))
        if lessons:
            self.watcher = replace(self.watcher, segmenter=(yield from learn_segmenter(lessons)))
            self.notes.append(f"Learned to segment from the labels of {len(lessons)} video(s).")

    def _write(self, clip: _Seen) -> Steps[None]:
        seen, segmenter, deeds = clip.attention.seen, self.watcher.segmenter, clip.attention.guess
        if segmenter and seen.hands:
            looks = yield from within(hand_looks(clip.footage, clip.attention, self.looks, segmenter.looks), 0, 0.5)
            deeds = clip.attention.deeds(verbs_by(segmenter, clip.attention, looks))
        rows = {"found": (segments := cleaned(deeds, seen.fps))}
        if clip.labels:
            rows["labelled"] = segments = self._labelled(clip, seen, segments)
        plot, events, notes = plot_from(segments, seen, clip.ground)
        clip.notes[:0] = account_of(seen, segments, clip.ground)
        clip.notes += notes
        write_plot(plot, clip.folder / names.PLOT)
        write_labels(events, clip.folder / names.LABELS)
        write_text(clip.folder / names.TRACKS, json.dumps(tracks_of(seen, segments, clip.ground, clip.footage.scale)))
        draw_timeline(seen, rows, clip.folder / names.TIMELINE)
        yield from within(annotating(clip.footage, seen, segments, clip.folder / names.ANNOTATED), 0.5, 1)

    def _labelled(self, clip: _Seen, seen: Sightings, found: list[Segment]) -> list[Segment]:
        """The user's labels with the things that were seen. What was found is scored against them."""
        true = events_at(clip.labels or (), len(seen), seen.fps)
        own = events_at(plot_from(found, seen, clip.ground).events, len(seen), seen.fps)
        pair = [event.label for event in own], [event.label for event in true]
        clip.notes.append(
            f"The plot follows your labels. Without them: frame accuracy {frame_accuracy(*pair):.1f} %, edit score"
            f" {edit_score(*pair):.1f}{', after learning from them' * self.job.learns}."
        )
        if not seen.hands:
            return found
        deeds = clip.attention.deeds([verb_of(event) for event in true], [event.nouns for event in true])
        missed = {event.label for event, deed in zip(true, deeds, strict=True) if verb_of(event) != verb_of(deed)}
        if missed:
            clip.notes.append(
                f"These labels have no rule, or their things were not found: {', '.join(sorted(missed))}."
            )
        return segments_of(deeds)
