"""Learns a motion graph from clips."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components, dijkstra

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..errors import PiGraphError
from ..io.values import stepped
from ..progress import Progress, Steps, within
from .behaviours import IN_PLACE, LEFT, RIGHT, STAND, labelled, path_of
from .clip import FPS, Clip, reference
from .feet import CONTACTS, footfalls, levelled, planted, with_planted
from .graph import ACROSS, BODY, LEAST, Entry, MotionGraph
from .joining import cut
from .stance import Stance, level
from .stepping import standing
from .transitions import BLOCK, POINTS, WINDOW, Windows, find_transitions, windows_of

PREPARING = 0.3  # the share of the work that is done once the clips are labelled
MIRRORED_POINTS = np.searchsorted(POINTS, joints.MIRRORED[POINTS])
BRIDGED, BRIDGES = 6, 24  # standing moments that are joined to a gait which has no start, and by how many transitions
WIDEST = 0.24  # m, of the distance that such a one spans
ADDED = "standing (added)"


def learn_graph(clips: Sequence[Clip]) -> Steps[MotionGraph]:
    """A gait that no clip starts or stops is blended from and to standing, and the notes say so."""
    notes = [f"{clip.name} is too short." for clip in clips if len(clip.motion) <= np.ptp(WINDOW) + 2]
    clips = [clip for clip in clips if len(clip.motion) > np.ptp(WINDOW) + 2]
    if not clips:
        raise PiGraphError(f"No motion graph can be learned: {notes[0] if notes else 'there is no clip.'}")
    prepared = []
    for number, clip in enumerate(clips):
        yield Progress(PREPARING * number / len(clips), clip.name)
        prepared.append(_prepared(clip))
    if not any(STAND in labels[WINDOW[-1] : WINDOW[0]] for _, _, labels in prepared):
        still = cut(standing(reference(), Stance(np.zeros(2), 0.0), level()), np.zeros(LEAST, int))
        prepared.append(_prepared(Clip(ADDED, with_planted(still, np.ones((LEAST, 2), bool)))))
    graph, windows = _unlinked(prepared)
    transitions = yield from within(find_transitions(windows), PREPARING, 1)
    graph = _bridged(replace(graph, transitions=transitions, notes=tuple(notes)), windows)
    if not graph.gaits:
        raise PiGraphError("No motion graph can be learned: no clip travels for two like strides.")
    lost = [
        name for name in graph.behaviours if name not in (*IN_PLACE, *graph.gaits) and graph.showing(name).sum() > FPS
    ]
    notes = [f"Not connected, so never played: {', '.join(lost)}."] * bool(lost)
    return replace(graph, notes=(graph.summary, *graph.notes, *notes))


def _prepared(clip: Clip) -> tuple[Clip, Floats, list[str]]:
    """The clip with its contacts, its points, and its labels. Only the body's joints are kept."""
    skeleton, motion = reference().skeleton, clip.motion
    if not set(CONTACTS) <= set(motion.contacts):
        motion = footfalls(skeleton, motion)
        motion = levelled(skeleton, motion)
    positions, turns = motion.joints(skeleton)
    labels = labelled(replace(clip, motion=motion), positions, turns)
    slim = replace(motion, rotations=stepped(motion.rotations[:, :BODY]))
    return replace(clip, motion=slim), positions[:, POINTS].astype(np.float32), labels


def _unlinked(prepared: list[tuple[Clip, Floats, list[str]]]) -> tuple[MotionGraph, Windows]:
    motions, labels = [clip.motion for clip, _, _ in prepared], [label for _, _, own in prepared for label in own]
    behaviours, numbers = np.unique(
        [*labels, *({LEFT: RIGHT, RIGHT: LEFT}.get(label, label) for label in labels)], return_inverse=True
    )
    graph = MotionGraph(
        tuple(Entry(clip.name, len(clip.motion)) for clip, _, _ in prepared),
        tuple(map(str, behaviours)),
        np.concatenate([motion.root for motion in motions]),
        np.concatenate([motion.rotations for motion in motions]),
        np.concatenate([planted(motion) for motion in motions]),
        numbers.astype(float),
        np.zeros((0, 3)),
    )
    points = np.concatenate([own for _, own, _ in prepared])
    points = np.concatenate([points, points[:, MIRRORED_POINTS] * ACROSS[0].astype(np.float32)])
    speeds = np.concatenate([np.linalg.norm(np.gradient(path_of(m.root), axis=0), axis=1) * FPS for m in motions])
    bearing = np.concatenate([graph.bearing, graph.bearing[:, ::-1]])
    return graph, windows_of(points, graph.owners, bearing, np.tile(speeds, 2))


def _bridged(graph: MotionGraph, windows: Windows) -> MotionGraph:
    """Each gait that is cut off from standing is joined to it, or else to the likest frames that lead there."""
    whole = windows.limits > 0
    stands = graph.showing(STAND) & whole
    for name in sorted(set(graph.behaviours) - set(IN_PLACE), key=lambda name: (-graph.showing(name).sum(), name)):
        parts, own = connected_components(graph.links, connection="strong")[1], graph.showing(name) & whole
        own &= parts == np.bincount(parts[own], minlength=1).argmax()
        if own.sum() < LEAST or (stands & (parts == parts[own.argmax()]) & graph.core).any():
            continue
        stops = stands & np.isfinite(dijkstra(graph.links, indices=own.argmax(), unweighted=True))
        home = next(each for each in (stands & graph.core, stops, stands) if each.any())
        runs = sorted((run for (run,) in ndimage.find_objects(ndimage.label(home)[0])), key=lambda r: r.start - r.stop)
        starts = _bridges(windows, np.array([run.stop - 1 for run in runs[:BRIDGED]]), own)
        if not len(starts) and (stands & graph.core).any():
            starts = _bridges(windows, np.flatnonzero(graph.core & whole)[::2], own)
        if len(starts):
            rows = [starts, *[starts[:, (1, 0, 2)] - (0, 1, 0)] * (not (stops & home).any())]
            note = f"No clip {'starts' if len(rows) == 1 else 'starts or stops'} {name!r}, so that is a blend."
            graph = replace(graph, transitions=np.vstack([graph.transitions, *rows]), notes=(*graph.notes, note))
    return graph


def _bridges(windows: Windows, sources: Ints, moving: Bools) -> Floats:
    """The best transitions from these frames into moving ones, though they are over the threshold."""
    frames = np.flatnonzero(moving)
    compared, found = windows.against(frames), np.zeros((0, 3))
    for some in np.array_split(sources, len(sources) * len(frames) // BLOCK + 1):
        table = compared(some)
        row, column = np.nonzero((table == ndimage.minimum_filter1d(table, LEAST, axis=1)) & (table < WIDEST))
        found = np.vstack([found, np.c_[some[row], frames[column], table[row, column]]])
        found = found[np.argsort(found[:, 2], kind="stable")[:BRIDGES]]
    return found
