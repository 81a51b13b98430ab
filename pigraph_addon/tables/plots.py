"""What can be asked of the scene's tabletop animation: its plot, what may come next, and where a thing may go."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Object

from ...learning.action_plots import prediction
from ...learning.action_plots.actions import kind_of, text_of
from ...learning.action_plots.binding import meant_by
from ...learning.action_plots.casting import items_for
from ...learning.action_plots.documents import plot_from_json
from ...learning.action_plots.files import write_plot
from ...learning.action_plots.model import PlotModel
from ...learning.action_plots.placing import GAPS, position_heat
from ...learning.action_plots.plot import HAND, Plot, Step
from ...learning.action_plots.room import room_for
from ...learning.action_plots.rules import check_step, played, rule_of
from ...learning.action_plots.table import CELLS, Opened, Table
from ...learning.errors import PiGraphError
from ...learning.starter import plots_of
from .. import tags
from ..display.heat_overlay import draw_tiles
from ..display.overlays import new_overlay
from ..model_files import open_model
from ..outputs import checked_output
from ..results import Shown
from ..scene import scene
from ..whole_numbers import is_whole
from .plays import SavedPlay, play_in_hand
from .striking import HEAT

LIFT = 0.001  # m above the table


def next_actions(after: int | None = None, model: Path | str | None = None) -> list[tuple[str, float]]:
    """What may follow the steps, or the first `after` of them, with its probability, the likeliest first."""
    return [(text_of(step), chance) for step, chance in next_steps(after, model)]


def next_steps(after: int | None = None, model: Path | str | None = None) -> list[tuple[Step, float]]:
    plot = plot_of(saved := play_in_hand()[1])
    if after is not None and not (is_whole(after) and after <= len(plot.steps)):
        raise PiGraphError(f"There is no step {after!r}: the plot has {len(plot.steps)}.")
    return prediction.next_actions(_model(saved, model), plot.items, plot.steps[:after])


def save_plot(path: Path | str) -> Path:
    """Write the animation's plot as JSON, to be edited, or played in another scene."""
    write_plot(plot_of(play_in_hand()[1]), full := checked_output(path, ".json"))
    return full


def show_places(thing: Object | str, model: Path | str | None = None) -> Shown:
    """Draw on the table where one of the plot's things would be put, as the others stand at the current frame."""
    person, saved = play_in_hand()
    plot, table = plot_of(saved), _table(person, saved)
    items = played(plot.items, plot.steps[: bisect_right([*saved.starts[1:], saved.end], scene().frame_current)])
    word = str(getattr(thing, "name", thing))
    item = ([each for each in items if each.name.casefold() == word.casefold()] or meant_by(items, word))[0]
    heat = position_heat(_model(saved, model), items, table, item.name)
    if not heat.any():
        raise PiGraphError(f"There is no room within reach for {item.name}.")
    shades = np.sqrt(heat / heat.max())  # or only the peak would show
    fits = room_for(items, table, item, GAPS[-1]) & table.within_reach  # pale where it would be a squeeze
    cells = np.dstack([table.places, np.full(heat.shape, LIFT)])[fits]
    with new_overlay(HEAT, "PiGraph places") as collection:
        draw_tiles(cells, table.cell, shades[fits], np.reshape(saved.frame, (4, 4)), collection)
    x, y = table.places[np.unravel_index(heat.argmax(), heat.shape)] * 100
    where = f"{y:.0f} cm from the edge and {abs(x):.0f} cm to the {'right' if x > 0 else 'left'}"
    return Shown(tuple(collection.objects), (f"The likeliest place for {item.name} is {where}.",))


def plot_of(saved: SavedPlay) -> Plot:
    return plot_from_json(saved.plot)


def edited(plot: Plot, steps: Sequence[Step]) -> Plot:
    """The plot's things with other steps, and any more things that those name.

    Things are put where they were until the steps first differ. From there on a place may be taken, and is left open,
    unless it was measured.
    """
    for number, step in enumerate(steps, 1):
        check_step(number, step)
    kept, same = [], True
    for number, step in enumerate(steps):
        same = same and number < len(plot.steps) and text_of(step) == text_of(plot.steps[number])
        seen = step.position if plot.measured and step.objects != (HAND,) and rule_of(step).place != "never" else None
        kept.append(replace(step, position=plot.steps[number].position if same and not plot.measured else seen))
    known = {HAND, *(word for item in plot.items for word in (item.name, item.noun, kind_of(item.noun)))}
    # `items_for` knows a thing by its name alone, which an artist's object need not bear out.
    nouns = {item.name: kind_of(item.noun) for item in plot.items}
    named = [replace(step, objects=tuple(nouns.get(name, name) for name in step.objects)) for step in steps]
    items = *plot.items, *(item for item in items_for(named) if item.name not in known)
    return Plot(items, tuple(kept), plot.measured)


def _model(saved: SavedPlay, model: Path | str | None) -> PlotModel:
    path = model or saved.options.get("model")
    return plots_of(open_model(path) if path else None)


def _table(person: Object, saved: SavedPlay) -> Table:
    try:
        bits = (np.frombuffer(bytes.fromhex(saved.table[name]), np.uint8) for name in ("free", "within_reach"))
        free, within_reach = (np.unpackbits(each).reshape(CELLS, CELLS) > 0 for each in bits)
        boxes = {name: np.array(box, float).reshape(2, 3) for name, box in saved.table["boxes"].items()}
        wide = saved.table.get("opened", {}).items()
        opened = {name: Opened(np.array(box, float).reshape(2, 3), np.zeros(free.shape)) for name, box in wide}
        return Table(float(saved.table["side"]), free, within_reach, boxes, opened=opened)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise tags.damaged(person, tags.PLOT) from error
