"""A furnished room for a scene of a batch, built as for a screenplay."""

from __future__ import annotations

from pathlib import Path

from ...learning.batches.job import Scene
from ...learning.geometry.room import FLOOR, Room
from ...learning.geometry.walls import WALL
from ...learning.screenplay.script import Role, ScriptBeat, ScriptScene
from ...learning.sets.dressing import dress
from ...learning.sets.needs import RESTING
from ..camera.set_lamps import add_lamps
from ..camera.studio import new_world
from ..library.opening import open_catalog
from ..model_files import open_model
from ..scene import new_collection, scene, view_layer
from ..staging.newcomers import DEFAULT_BODIES
from ..texts import parse
from ..writing.writer import add_part


def build_set(asked: Scene, model: Path | None, library: Path | None, words: Path | None) -> None:
    """With what its kind of place has, and what the sentence needs besides."""
    cast, beats = [], list[ScriptBeat]()
    for number, person in enumerate(parse(asked.sentence, model, library, words)):
        cast.append(Role(f"PERSON {number}", asked.body or person.body or DEFAULT_BODIES[0]))
        for pair in sorted(person.pairs, key=lambda pair: pair.verb not in RESTING):
            if pair.noun not in (FLOOR, WALL):
                beats.append(ScriptBeat(str(len(beats)), cast[-1].name, pair.verb, pair.noun))
    script = ScriptScene(asked.room.place or "", "1", tuple(cast), tuple(beats))
    setting = dress(script, Room(), open_catalog(library), None if model is None else open_model(model), asked.seed)
    home = new_collection("PiGraph set")
    for thing in setting.added:
        add_part(thing, home)
    add_lamps(setting.lamps, home)
    scene().world = new_world()  # it has no ceiling
    view_layer().update()
