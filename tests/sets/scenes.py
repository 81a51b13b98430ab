"""Scenes from short lines: `ACTOR verb object second`."""

import bpy  # noqa: F401 (mathutils needs it)
import numpy as np
from mathutils.bvhtree import BVHTree

from pigraph.learning.beat import Action, Beat
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.transforms import to_world
from pigraph.learning.locomotion.floor_plan import plan_of
from pigraph.learning.locomotion.routes import route
from pigraph.learning.screenplay.script import Role, ScriptBeat, ScriptScene
from pigraph.learning.sets.dressing import dress
from pigraph.learning.settling.ways import ways_into
from pigraph.learning.staging import stage

NUDGES = 0.015 * np.vstack([np.eye(3)[::-1], -np.eye(3)])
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


def things_of(setting):
    return {thing.part.name: thing for thing in setting.room.things}


def check_ways(setting):
    """From each of the wings into the room, and from there to each thing."""
    plan, (inside, wings, _) = plan_of(setting.room, builtin("man")), setting.entrance
    for end in (*wings, *setting.stances.values()):
        points = route(plan, inside, end, 1.3, np.random.default_rng(0))
        assert plan.clearance(points).min() > plan.least - 0.01


def performed(setting, spec):
    """Whether the pose is taken on the named things with nothing added, and can be got into."""
    actions, body = tuple(Action(*pair.split("-")) for pair in spec.split("+")), builtin("woman")
    chosen = tuple(setting.names[noun] for _, noun in actions if noun != "floor")
    pose = stage([(Beat("1", "ANN", actions, chosen=chosen), body)], setting.room, None, Catalog()).performances[0]
    bare = all(thing.part.name in pose.held for thing in pose.added)
    return bare and set(chosen) <= set(pose.used) and bool(ways_into(body, pose.motion, setting.room))


def faults(setting):
    """What was added and floats, or cuts through something however it is nudged."""
    things = [thing for thing in setting.room.things if not thing.part.scanned or thing.part.category != "floor"]
    points = {thing: to_world(thing.transform, thing.part.mesh.vertices) for thing in things}
    trees = {thing: _tree(thing, points[thing]) for thing in things}
    found = []
    for thing in setting.added:
        if thing.part.category in ("wall", "floor", "door", "window"):
            continue
        low, high = points[thing].min(axis=0) - 0.02, points[thing].max(axis=0) + 0.02
        near = [
            t for t in things if t is not thing and (points[t].min(0) < high).all() and (points[t].max(0) > low).all()
        ]
        held = low[2] < setting.room.floor + 0.1
        pairs = [pair for other in near for pair in ((thing, other), (other, thing))]
        if not (held or any(trees[a].find_nearest(p, 0.015)[0] for b, a in pairs for p in points[b].tolist())):
            found.append(f"{thing.part.name} floats")
        for other in near:
            crossing = (_tree(thing, points[thing] + nudge).overlap(trees[other]) for nudge in NUDGES)
            if trees[thing].overlap(trees[other]) and all(crossing):
                found.append(f"{thing.part.name} cuts {other.part.name}")
    return found


def _tree(thing, points):
    return BVHTree.FromPolygons(points.tolist(), thing.part.mesh.faces.tolist())
