"""What was learned, how it is learned, and its file."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

from .action_plots.actions import RULES
from .action_plots.files import read_examples
from .action_plots.model import PlotModel, learn_plots
from .beat import spec_of
from .errors import PiGraphError
from .io.archive import read_archive, write_archive
from .io.values import flatten, rebuild
from .locomotion.building import learn_graph
from .locomotion.clip import Clip
from .locomotion.graph import MotionGraph
from .locomotion.library import folder_of
from .pigraphs.aggregate import aggregate, engaged
from .pigraphs.observation import Observation, observe_moving
from .pigraphs.pigraph import PiGraph
from .pigraphs.supports import Priors, priors_of, supports_in
from .progress import Progress, Steps
from .recording import Recording
from .video.watcher import Watcher

READING = 0.9  # the share of the work that is done once every recording has been observed
RETARGETING = 0.75  # likewise, of a motion graph, once every clip has been read


@dataclass(frozen=True, eq=False)
class Model:
    pigraphs: dict[str, PiGraph]  # by spec
    supports: Priors
    notes: tuple[str, ...] = ()  # sentences for the user: what was learned, and what was left out
    hung: dict[str, float] = field(default_factory=dict)  # by noun: m from the floor to the middle of what hangs
    plots: PlotModel | None = None
    gaits: MotionGraph | None = None
    gestures: dict[str, str] = field(default_factory=dict)  # by name, the JSON of each schema with its snippets
    watcher: Watcher | None = None


def learn_model(recordings: Iterable[Recording], count: int) -> Steps[Model]:
    """Recordings are taken one at a time and not kept. `count` is how many there are, for the progress."""
    seen: dict[str, list[Observation]] = defaultdict(list)
    supports: Counter[tuple[str, str]] = Counter()
    heights: dict[str, list[float]] = defaultdict(list)
    rooms, notes = set(), []
    for number, recording in enumerate(recordings):
        if (room := tuple((t.part.key, t.transform.tobytes()) for t in recording.room.things)) not in rooms:
            rooms.add(room)
            for child, parent, height in supports_in(recording.room):
                supports[child, parent] += 1
                heights[child].append(height)
        for done, span in enumerate(recording.ranges):
            yield Progress(READING * (number + done / len(recording.ranges)) / max(count, 1), recording.name)
            people = [found for person in recording.people if (found := observe_moving(person, recording, span))]
            if people:  # a range does not say whose it is: it is taken to be theirs who has most to do with its objects
                seen[spec_of(span.actions)].extend(
                    max(people, key=lambda each: (round(each[0].borne, 1), len(each[0])))
                )
            else:
                notes.append(
                    f"{recording.name}: no one is tracked, legs and all, from {span.start:g} to {span.end:g} s."
                )
    if not seen:
        raise PiGraphError(f"Nothing to learn from: {notes[0] if notes else 'no recording has an action range.'}")
    pigraphs = {}
    for done, (spec, observations) in enumerate(sorted(seen.items())):
        yield Progress(READING + (1 - READING) * done / len(seen), spec)
        pigraphs[spec] = aggregate(engaged(observations))
        notes.append(_summary(pigraphs[spec], observations))
    hung = {noun: height for noun in sorted(heights) if (height := median(heights[noun]))}
    return Model(pigraphs, priors_of(supports), tuple(notes), hung)


def with_plots(model: Model, paths: Sequence[Path]) -> Steps[Model]:
    """The model with the action plots that are learned from label files and JSON plots."""
    plots = yield from learn_plots(*read_examples(paths))
    seen = [count for count in plots.counts if count]
    notes = [f"Action plots: {sum(seen):,} events of {len(seen)} kinds from {len(paths)} file(s)."]
    if not plots.positions.places:
        notes.append("They have no positions, so where things are put comes from the starter.")
    if idle := sorted(plots.actions - set(RULES)):
        notes.append(f"{', '.join(idle)} can be predicted, but not performed.")
    return replace(model, plots=plots, notes=(*model.notes, *notes))


def with_graph(
    model: Model, clips: Sequence[Clip], faults: Sequence[PiGraphError], paths: Sequence[Path]
) -> Steps[Model]:
    """The model with the motion graph of the clips of these files. The `faults` of the others go into the notes.

    If they make no graph, that too is only a note, unless the model would be empty.
    """
    notes = (*model.notes, *(f"Left out {fault}" for fault in faults))
    try:
        graph = yield from learn_graph(clips)
    except PiGraphError as error:
        if model.pigraphs or model.plots or model.gestures:
            return replace(model, notes=(*notes, str(error)))
        unread = f" {len(faults)} of {len(paths)} file(s) cannot be read. {faults[0]}" if faults else ""
        raise PiGraphError(f"{folder_of(paths)}: {error}{unread}") from error
    return with_gaits(replace(model, notes=notes), graph)


def with_gaits(model: Model, graph: MotionGraph) -> Model:
    """With this motion graph and its notes, in place of any other."""
    old = model.gaits.notes if model.gaits else ()
    return replace(model, gaits=graph, notes=(*(note for note in model.notes if note not in old), *graph.notes))


def _summary(pigraph: PiGraph, observations: list[Observation]) -> str:
    text = f"{pigraph.spec}: {len(pigraph.postures)} posture(s) from {pigraph.frames} settled frames"
    text += f" in {pigraph.ranges} of {len(observations)} range(s)."
    if missing := pigraph.unseen:
        text += f" No {' or '.join(missing)} was touched or looked at."
    return " ".join([text, *sorted({each.assumed for each in observations} - {""})])


def save_model(model: Model, path: Path | str) -> None:
    write_archive(path, *flatten(model))


def load_model(path: Path | str) -> Model:
    document, arrays = read_archive(path)
    try:
        return rebuild(Model, document, arrays)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise PiGraphError(f"{path}: is damaged: its contents are not those of a model ({error}).") from error
