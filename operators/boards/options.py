"""Between the Storyboard panel's options and a storyboard's. They are kept on the scene that it was begun in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Object, Scene, Text

from ...learning.errors import PiGraphError
from ...pigraph_addon import tags
from ...pigraph_addon.profile import words_file
from ..context import scene_of
from ..fields import ANY_BODY, full_path
from ..settings import model_in_use, settings_of
from .rows import fields_of, record_of
from .settings import AUTO, FILE, TEXT

ASPECT_TOLERANCE = 0.01  # a resolution is whole pixels
_FILLING: list[bool] = []


def board_scenes() -> list[Scene]:
    """Empty if a record cannot be read, which the panel says."""
    from ...pigraph_addon.boards.records import boarded_scenes

    with suppress(PiGraphError):
        return boarded_scenes()
    return []


def home_of(context: Context) -> Scene:
    from ...pigraph_addon.boards.records import home_scene

    return home_scene() if board_scenes() else scene_of(context)


def options_in(context: Context) -> Any:  # noqa: ANN401 (the scene's own property)
    return fields_of(home_of(context))


def script_chosen(context: Context) -> Path | Text | None:
    given = options_in(context)
    text: Text | None = given.text
    return text if given.source == TEXT else Path(path) if (path := full_path(given.script)) else None


def sources_of(context: Context) -> tuple[str | None, str | None]:
    """The model and the library."""
    with context.temp_override(scene=home_of(context)):
        return model_in_use(context), full_path(settings_of(context).library)


def roles_written(context: Context) -> list[str]:
    """Those of the script as it is now."""
    from ...pigraph_addon.boards.arguments import script_in
    from ...pigraph_addon.boards.records import Options

    if (source := script_chosen(context)) is None:
        return []
    model, library = sources_of(context)
    script = script_in(source, Options(model=model, library=library), words_file())
    return list(dict.fromkeys(role.name for each in script.scenes for role in each.cast))


def list_cast(context: Context) -> None:
    """After a script is chosen. One that cannot be read leaves the cast as it is, and the panel says why."""
    if _FILLING:
        return
    given = options_in(context)
    try:
        given.problem = ""
        if names := roles_written(context):
            _list_roles(given, names)
    except PiGraphError as error:
        source = script_chosen(context)  # which the field above the message names
        cause = str(error).removeprefix(f"{source.name if isinstance(source, Text) else source}: ")
        given.problem = cause[:1].upper() + cause[1:]


def cast_chosen(context: Context) -> dict[str, Object | str]:
    return {role.name: role.rig or role.body for role in options_in(context).cast if role.rig or role.body != ANY_BODY}


def is_foreign(context: Context) -> bool:
    """Whether the storyboard was last staged by a script, with options that the fields do not show."""
    return bool(board_scenes()) and options_in(context).shown != _summary(home_of(context))


def has_new_options(context: Context) -> bool:
    """Whether the fields ask for something other than what is staged."""
    home, given = home_of(context), options_in(context)
    options, render = record_of(home).options, home.render
    if given.aspect != AUTO:
        width, height = map(float, given.aspect.split(":"))
        if abs(render.resolution_x / render.resolution_y * height / width - 1) > ASPECT_TOLERANCE:
            return True
    cast, names = _cast_staged(home), {role.name for role in given.cast}
    staged = options.seed, options.motion, _object(home, options.marker), {n: cast[n] for n in names & cast.keys()}
    return bool(staged != (given.seed, given.motion, given.door, cast_chosen(context)))


def fill_options(context: Context) -> None:
    """From the storyboard."""
    home, given = home_of(context), options_in(context)
    saved, source = record_of(home), script_chosen(context)
    with filling():
        if not Path(saved.script).is_absolute():
            given.source, given.text = TEXT, bpy.data.texts.get(saved.script)
        elif not (isinstance(source, Path) and str(source.absolute()) == saved.script):  # or it may stay relative
            given.source, given.script = FILE, saved.script
    given.seed, given.motion, given.door = saved.options.seed, saved.options.motion, _object(home, saved.options.marker)
    _list_roles(given, (role.name for each in board_scenes() for role in record_of(each).edited.cast))
    for role in given.cast:
        who = _cast_staged(home).get(role.name, ANY_BODY)
        role.body, role.rig = (who, None) if isinstance(who, str) else (role.body, who)
    given.shown, given.problem = _summary(home), ""


def adopt_options(context: Context) -> None:
    """All that a script staged with."""
    home: Any = home_of(context)
    options = record_of(home).options
    home.pigraph.model, home.pigraph.library = options.model or "", options.library or ""
    fields_of(home).aspect, fields_of(home).notes = AUTO, ""
    fill_options(context)


def folder_of(context: Context) -> Path | None:
    """The one that is chosen; or else one beside the script, or beside the .blend that holds the script."""
    if (folder := full_path(options_in(context).folder)) and Path(folder).is_absolute():
        return Path(folder)
    if folder or not board_scenes():
        return None
    script = Path(record_of(home_of(context)).script)
    beside = script if script.parent.is_absolute() and script.parent.is_dir() else Path(bpy.data.filepath)
    return beside.with_name(f"{beside.stem} boards") if beside.name else None


@contextmanager
def filling() -> Iterator[None]:
    """The script is not read at each change of a field."""
    _FILLING.append(True)
    try:
        yield
    finally:
        _FILLING.pop()


def _list_roles(given: Any, names: Iterable[str]) -> None:  # noqa: ANN401
    earlier = {role.name: (role.body, role.rig) for role in given.cast}
    given.cast.clear()
    for name in dict.fromkeys(names):
        role = given.cast.add()
        role.name, (role.body, role.rig) = name, earlier.get(name, (ANY_BODY, None))


def _cast_staged(home: Scene) -> dict[str, Object | str]:
    options = record_of(home).options
    return {**options.bodies, **{role: rig for role, name in options.rigs.items() if (rig := _object(home, name))}}


def _object(home: Scene, name: str) -> Object | None:
    from ...pigraph_addon.staging.links import name_now

    return home.objects.get(name_now(home, tags.SCRIPT, name)) if name else None


def _summary(home: Scene) -> str:
    """Without the names of objects, which follow their renaming."""
    saved = record_of(home)
    own = saved.options
    return repr((saved.script, own.seed, own.motion, own.model, own.library, own.bodies, [*own.rigs], bool(own.marker)))
