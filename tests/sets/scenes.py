"""Scenes from short lines: `ACTOR verb object second`."""

from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Room
from pigraph.learning.screenplay.script import Role, ScriptBeat, ScriptScene
from pigraph.learning.sets.dressing import dress

SUPPER = (
    "ANN enter; ANN switch lightswitch; ANN walk table; ANN pickup bottle; ANN pour cup bottle; ANN putdown bottle; "
    "BOB enter; BOB putinto orange bowl; BOB open microwave; BOB close microwave; ANN drink cup"
)
WORK = "ANN sit chair; ANN type keyboard; BOB enter; BOB write whiteboard; ANN standup; ANN pickup phone; CAT enter"


def scene_of(heading, lines="", brings=(), mentioned=()):
    beats = tuple(ScriptBeat(str(n), *line.split()) for n, line in enumerate(lines.split(";")) if line.strip())
    names = dict.fromkeys(beat.actor for beat in beats)
    cast = tuple(Role(name, "man", brings=brings if name == "BOB" else ()) for name in names)
    return ScriptScene(heading, "1", cast, beats, mentioned)


def dressed(heading, lines="", seed=0, room=None, door=None, **more):
    return dress(scene_of(heading, lines, **more), room or Room(), Catalog(), None, seed, door)
