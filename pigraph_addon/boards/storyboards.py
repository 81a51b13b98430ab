"""From a screenplay to a storyboard: a Blender scene for each of its scenes, and the files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Object, Scene, Text

from ...learning.boarding.merging import merged, paired
from ...learning.body.character import Character
from ...learning.errors import PiGraphError
from ...learning.geometry.room import Room
from ...learning.progress import Progress, Steps, finish, within
from ...learning.screenplay.script import Script
from ...learning.sets.places import place_of
from .. import tags
from ..characters.rigs import read_rig
from ..characters.skins import armature_of
from ..reading.waypoints import Spot
from ..results import Boarded
from ..scene import new_collection, on_failure, scene
from ..staging.links import link
from ..staging.sources import absolute, kept_as
from ..texts import Words
from ..writing.belongings import stamp
from ..writing.dismantling import looks_of
from ..writing.moving import Own
from .arguments import Cast, aspect_of, options_of, script_in
from .files import Printing, check_printing, printing
from .planning import Planned, castable, characters_of, planning, seen_in, set_of
from .records import Options, SavedScene, boarded_scenes, home_scene, read_scene
from .removal import take_down
from .scenes import Struck, copied, inside, looked_at, new_scene
from .views import boarded
from .writer import keep, write_keys

PLANNED, STAGED = 0.85, 0.65  # shares: of the staging when only the keys are left, and of the whole with files


def storyboard(
    script: Path | str | Text,
    out: Path | str | None = None,
    seed: int = 0,
    model: Path | str | None = None,
    library: Path | str | None = None,
    words: Words = None,
    cast: Cast = None,
    door: Spot = None,
    motion: str = "full",
    aspect: float | str | None = None,
    paper: str = "a4",
    per_page: int = 6,
    animatic: bool = False,
    gltf: bool = False,
) -> Boarded:
    """Stage a screenplay with its cameras, and write its storyboard into the folder `out`, if that is given.

    Its first scene is played in the open one. Run again, it keeps what is locked or edited, and the shots' numbers.
    `cast` gives a role an armature or a built-in body. `motion` is `full`, or `keys` for one stepped pose a beat.
    """
    files = None if out is None else Printing(Path(out), paper, per_page, animatic, gltf)
    return finish(storyboarding(script, files, seed, model, library, words, cast, door, motion, aspect))


def storyboarding(
    script: Path | str | Text,
    files: Printing | None,
    seed: int = 0,
    model: Path | str | None = None,
    library: Path | str | None = None,
    words: Words = None,
    cast: Cast = None,
    door: Spot = None,
    motion: str = "full",
    aspect: float | str | None = None,
) -> Steps[Boarded]:
    """`storyboard`, a little at a time. Nothing is changed until all scenes are planned."""
    if not isinstance(script, str | Path | Text):
        raise PiGraphError(f"The script {script!r} is not the path of a file.")
    if files:
        check_printing(files)
    ratio, earlier, first = aspect_of(aspect), boarded_scenes(), home_scene()
    with inside(first):
        options = Options(model=absolute(model), library=kept_as(library))
        read = script_in(script, options, words)
        options = options_of(read, options, seed, motion, words, cast, door)
    source = script.name if isinstance(script, Text) else str(Path(script).absolute())
    jobs, gone, notes = _jobs(read, source, options, earlier, first)
    report = yield from within(staging(jobs, first.name, ratio), 0, STAGED if files else 1)
    for name in gone:
        notes += take_down(bpy.data.scenes[name], sparing=True)
    paths = (yield from within(printing(files), STAGED, 1)) if files else ()
    return boarded((*notes, *report), paths)


def _jobs(
    read: Script, source: str, options: Options, earlier: Sequence[Scene], first: Scene
) -> tuple[list[tuple[str | None, SavedScene]], list[str], list[str]]:
    """Each scene with the name of its Blender scene, if it has one; those of the scenes that are cut; and notes."""
    scenes, olds = [each for each in read.scenes if each.beats], [read_scene(each) for each in earlier]
    matches, jobs, notes = (
        paired([old.read for old in olds], scenes),
        list[tuple[str | None, SavedScene]](),
        list[str](),
    )
    for place, (new, match) in enumerate(zip(scenes, matches, strict=True)):
        saved = SavedScene(place, read.title, source, new, new, options, read.skipped * (not place))
        if match is not None:
            old = olds[match]
            fresh, edited, remarks = merged(old.read, old.edited, new)
            saved = replace(saved, read=fresh, edited=edited, beats=old.beats, shots=old.shots)
            saved, notes = replace(saved, generated=old.generated, made=old.made), notes + remarks
        free = not place and match is None and all(each is None or earlier[each] != first for each in matches)
        jobs.append((earlier[match].name if match is not None else first.name if free else None, saved))
    used = {name for name, _ in jobs}
    notes += [f"Scene {each.number} has no beat, and is left out." for each in read.scenes if not each.beats]
    return jobs, [each.name for each in earlier if each.name not in used], notes


def staging(jobs: Sequence[tuple[str | None, SavedScene]], first: str, aspect: float | None = None) -> Steps[list[str]]:
    """Plans all, and then writes each whole. `first` is the Blender scene that has the artist's set and rigs."""
    rigs, plans = characters_of(bpy.data.scenes[first], jobs[0][1].options.rigs), list[tuple[Planned, bool]]()
    home = next((saved for name, saved in jobs if name == first), jobs[0][1])
    weights = [len(saved.edited.beats) + 3 for _, saved in jobs]
    for number, (name, saved) in enumerate(jobs):
        low, high = (PLANNED * sum(weights[: number + n]) / sum(weights) for n in (0, 1))
        plans.append((yield from within(_planning(name, saved, first, home, rigs, aspect), low, high)))
    report = list[str]()
    for number, ((name, saved), (planned, borrows)) in enumerate(zip(jobs, plans, strict=True)):
        yield Progress(PLANNED + (1 - PLANNED) * number / len(jobs), f"Setting the keys of scene {saved.edited.number}")
        notes = _write(planned, name, bpy.data.scenes[first], borrows, aspect)
        report += [
            f"Scene {saved.edited.number}: {note}" if len(jobs) > 1 else note for note in (*planned.notes, *notes)
        ]
    return report


def _planning(
    name: str | None,
    saved: SavedScene,
    first: str,
    home: SavedScene,
    rigs: Mapping[str, Character],
    aspect: float | None,
) -> Steps[tuple[Planned, bool]]:
    """With whether it borrows the first scene's set. A scene in another place gets a generated one."""
    yield Progress(0, f"Reading the set of scene {saved.edited.number}")
    seen = seen_in(bpy.data.scenes[name or first], saved if name else replace(saved, generated=home.generated))
    borrows = (
        not name and not seen.is_empty and place_of(saved.edited.heading).name == place_of(home.edited.heading).name
    )
    if not (name or borrows):
        seen = seen._replace(room=Room(), notes=())
    if name != first and not borrows and not (name and not seen.is_empty):
        saved = replace(saved, options=replace(saved.options, door=(), marker=""))
    planned = yield from planning(name, saved, seen._replace(aspect=aspect or seen.aspect), rigs)
    return planned, borrows


def _write(planned: Planned, name: str | None, first: Scene, borrows: bool, aspect: float | None) -> list[str]:
    saved = planned.saved
    with ExitStack() as failure:
        target = (
            bpy.data.scenes[name] if name else new_scene(f"{saved.edited.number} {saved.edited.heading}".strip(), first)
        )
        if not name:
            on_failure(failure, _remove, target)
            planned = replace(planned, saved=replace(saved, made=True))
        own, has_floor = _lent_set(planned, first, target) if borrows else ({}, False)
        lent = _lent_rigs(saved, first, target, failure)
        with inside(target):
            with ExitStack() as undo:
                struck = Struck(undo)
                if name:
                    found = set_of(struck, saved)
                    if looks_of(found) != planned.seen.looks:
                        raise PiGraphError("The scene was changed while the script was being staged. Stage it again.")
                    own, has_floor = found.members, found.has_floor
                for each in (each for copies in lent.values() for each in copies):
                    scene().collection.objects.link(each)
                names = {role.name for role in saved.edited.cast} & saved.options.rigs.keys()
                armatures = {n: lent[n][0] if lent else struck.posable(castable(saved.options.rigs[n])) for n in names}
                written, roles, notes = write_keys(
                    planned, own, {n: read_rig(a) for n, a in armatures.items()}, has_floor, struck
                )
            struck.finish()
            for each in (each for copies in lent.values() for each in copies):
                each[tags.BOARD] = "copy"
                stamp(each)
            if aspect:
                target.render.resolution_y = max(round(target.render.resolution_x / aspect / 2) * 2, 4)
                target.render.pixel_aspect_x = target.render.pixel_aspect_y = 1
            keep(planned, written, roles)
            link(target, tags.SCRIPT, [*saved.options.rigs.values(), saved.options.marker])
    return notes


def _lent_set(planned: Planned, first: Scene, target: Scene) -> tuple[Own, bool]:
    """Copies of the first scene's objects, which share their meshes; and whether they have a floor."""
    with inside(target):
        home = new_collection("Set")
    with looked_at(first) as struck:
        found, rigs = (
            set_of(struck, replace(planned.saved, generated=read_scene().generated)),
            planned.saved.options.rigs.values(),
        )
        people = {each for name in rigs for each in _with_meshes(scene().objects[name])}
        copies = copied(
            (o for o in scene().objects if o not in people and o.type != "CAMERA" and o.visible_get()), home
        )
        own = {
            name: tuple(copies[each] for each in sources if each in copies) for name, sources in found.members.items()
        }
    return own, found.has_floor


def _lent_rigs(saved: SavedScene, first: Scene, target: Scene, failure: ExitStack) -> dict[str, list[Object]]:
    """By role, for a later scene: a copy of its armature, and then of its meshes. They are in no scene yet."""
    lent, names = dict[str, list[Object]](), {role.name for role in saved.edited.cast} & saved.options.rigs.keys()
    if target != first and names:
        with looked_at(first):
            for name in names:
                lent[name] = list(copied(_with_meshes(scene().objects[saved.options.rigs[name]]), None).values())
                on_failure(failure, bpy.data.batch_remove, lent[name])
    return lent


def _with_meshes(armature: Object) -> list[Object]:
    own = (each for each in scene().objects if each in armature.children_recursive or armature_of(each) == armature)
    return list(dict.fromkeys((armature, *own)))


def _remove(made: Scene) -> None:
    bpy.data.batch_remove(
        [*(o for o in made.objects if len(o.users_scene) == 1), *made.collection.children_recursive, made]
    )
