"""The public surface as lines of text. A compatible change only adds lines, and no `needs` to what was there."""

import argparse
import dataclasses
import inspect
import re
import typing
from pathlib import Path

import bpy

import pigraph
from pigraph import operators
from pigraph.learning.action_plots.plot import Plot
from pigraph.pigraph_addon.arguments import parser

NEEDS = " needs "
# Of these classes of the library, the manual names only a part.
PARTLY = {
    "Person": ("actions", "name", "body", "skipped"),
    "CostMap": ("seconds", "distances", "grid", "seconds_to"),
    "Grid": ("places",),
}
_FORWARD = {"Object": bpy.types.Object, "Scene": bpy.types.Scene, "Plot": Plot, "Path": Path}


def surface():
    """The add-on must be registered."""
    return [*_functions(), *_commands(), *_operators(), *_properties("scene.pigraph", _settings_type(), saved=True)]


def broken(released, now):
    """The promises among the lines of a release that those of today do not keep."""
    had, has = set(released), set(now)
    gone = [f"gone or changed: {line}" for line in released if NEEDS not in line and line not in has]
    demands = (line for line in now if NEEDS in line and line not in had)
    return gone + [f"new demand: {line}" for line in demands if line.partition(NEEDS)[0] in had]


def function_lines(name, function):
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name} takes {each.name}" + (f" as argument {place}" if each.kind != each.KEYWORD_ONLY else "")
        yield f"{name}{NEEDS}{each.name}" if each.default is each.empty else f"{name} has {each.name}={each.default!r}"


def _functions():
    for name in pigraph.__all__:
        if inspect.isclass(member := getattr(pigraph, name)):
            yield from (f"pigraph.{name} is a {base.__name__}" for base in member.__mro__[1:-1])
        else:
            yield from function_lines(f"pigraph.{name}", member)
            returned = type("Returned", (), {"__annotations__": {"it": member.__annotations__["return"]}})
            yield from _result(f"pigraph.{name}()", typing.get_type_hints(returned, member.__globals__, _FORWARD)["it"])


def _result(path, kind):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (tuple, list, dict):
        yield f"{path} is a {origin.__name__}"
        if origin is not tuple or arguments[-1] is ...:
            yield from _result(f"{path}[]", arguments[origin is dict])
        else:
            for place, each in enumerate(arguments):
                yield from _result(f"{path}[{place}]", each)
    elif inspect.isclass(kind) and kind is not typing.Any and kind is not type(None):
        yield f"{path} is a {kind.__name__}"
        if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
            yield from _fields(path, kind)


def _fields(path, kind):
    hints = {} if kind.__name__ == "Grid" else typing.get_type_hints(kind, localns=_FORWARD | _unchecked(kind))
    for place, name in enumerate(PARTLY.get(kind.__name__, hints)):
        if name in getattr(kind, "__annotations__", ()) or hasattr(kind, name):
            yield f"{path}.{name}" + (f" is item {place}" if issubclass(kind, tuple) else "")
            yield from _result(f"{path}.{name}", hints.get(name))


def _unchecked(kind):
    """Stand-ins for what its module imports only for the type checker."""
    words = re.findall(r"\b[A-Z]\w+", " ".join(map(str, kind.__annotations__.values())))
    return {word: typing.Any for word in words if word not in {*vars(inspect.getmodule(kind)), *_FORWARD, "None"}}


def _commands():
    (commands,) = (each for each in parser()._actions if isinstance(each, argparse._SubParsersAction))
    for name, command in commands.choices.items():
        yield (whole := f"pigraph {name}")
        for place, each in enumerate(each for each in command._actions if not each.option_strings):
            yield from _argument(whole, f"argument {place}", each)
        for each in command._actions:
            for flag in (flag for flag in each.option_strings if flag not in ("-h", "--help")):
                yield from _argument(whole, flag, each)


def _argument(command, name, action):
    repeated = ", repeatedly" * isinstance(action, argparse._AppendAction)
    yield f"{command} {name} takes {1 if action.nargs is None else action.nargs}{repeated}"
    yield f"{command}{NEEDS}{name}" if action.required else f"{command} {name} defaults to {action.default!r}"
    yield from (f"{command} {name} may be {choice}" for choice in action.choices or ())


def _operators():
    for name in sorted(each.bl_idname for each in operators.CLASSES if issubclass(each, bpy.types.Operator)):
        yield f"bpy.ops.{name}"
        yield from _properties(f"bpy.ops.{name}", getattr(bpy.ops.pigraph, name.partition(".")[2]).get_rna_type())


def _settings_type():
    return bpy.types.Scene.bl_rna.properties["pigraph"].fixed_type


def _properties(path, owner, saved=False):
    """A .blend holds a menu's number, and nothing of a field that was left alone: so numbers and defaults count."""
    for each in (each for each in owner.properties if each.is_runtime and each.identifier != "filter_glob"):
        name = f"{path}.{each.identifier}"
        if each.type in ("POINTER", "COLLECTION"):
            own = each.fixed_type.identifier.startswith("PiGraph")
            yield f"{name} is a {each.type}" + ("" if own else f" of {each.fixed_type.identifier}")
            yield from _properties(name, each.fixed_type, saved) if own else ()
        else:
            default = tuple(each.default_array) if getattr(each, "is_array", False) else each.default
            yield f"{name} is a {each.type}, by default {default!r}"
        for item in each.enum_items if each.type == "ENUM" else ():
            yield f"{name} may be {item.identifier}" + f", saved as {item.value}" * saved
