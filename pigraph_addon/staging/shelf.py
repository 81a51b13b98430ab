"""The objects of a person's other takes. They are in no scene, and the person's armature keeps them in the file."""

from __future__ import annotations

from collections.abc import Collection as Some
from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from .. import tags
from ..reading.shapes import world_matrix
from ..scene import view_layer
from ..writing.belongings import body_of, handle_of, is_untouched, stamp
from ..writing.materials import remove_unused


def shelved(person: Object) -> dict[str, Object]:
    """By handle. A copy of a person shares their shelf, and may have taken something from it."""
    shelf: Any = person.get(tags.SHELF, {})
    pairs = shelf.items() if hasattr(shelf, "items") else ()
    return {key: kept for key, kept in pairs if isinstance(kept, Object) and tags.has(kept, tags.SHELVED)}


def shelve(person: Object, things: Iterable[Object]) -> None:
    """Take things out of the scene, and free their names."""
    shelf = shelved(person)
    for handle, thing in [(handle_of(thing), thing) for thing in things]:
        bone = thing.parent_bone if thing.parent and tags.has(thing, tags.CATEGORY) else None
        record = {"name": thing.name, "bone": bone, "untouched": is_untouched(thing)}
        tags.write_record(thing, tags.SHELVED, record)
        if bone is not None:
            relative = thing.matrix_parent_inverse @ thing.matrix_basis
            thing.parent, thing.matrix_basis = None, relative
        _let_go(thing)
        for collection in thing.users_collection:
            collection.objects.unlink(thing)
        thing.name, shelf[handle] = f"Other take's {thing.name}", thing
    person[tags.SHELF] = shelf


def bring_back(person: Object, handles: Some[str], collection: Collection) -> list[Object]:
    """Those of the things that are on the shelf."""
    shelf = shelved(person)
    things = [shelf.pop(handle) for handle in dict.fromkeys(handles) if handle in shelf]
    for thing in things:
        record = tags.read_record(thing, tags.SHELVED)
        del thing[tags.SHELVED]
        collection.objects.link(thing)
        thing.name = record["name"]
        if record["bone"] is not None:
            thing.parent = person
            thing.parent_type, thing.parent_bone = "BONE" if record["bone"] else "OBJECT", record["bone"]
        if record["untouched"]:
            stamp(thing)  # another may have taken its name meanwhile
    person[tags.SHELF] = shelf
    return things


def hand_over(old: Object, new: Object, called: str) -> None:
    """Give one built-in person's place to another: their records, and all that refers to them. The old is shelved."""
    body, name, handle = body_of(old), old.name, handle_of(old)
    meshes = body_of(new)
    for key in (tags.BEAT, tags.TAKES, tags.LINKS):
        if tags.has(old, key):
            new[key] = old[key]
            del old[key]
    new[tags.SHELF] = shelved(old)
    old.pop(tags.SHELF, None)
    active, selected = view_layer().objects.active in (old, *body), any(each.select_get() for each in (old, *body))
    shelve(new, body)
    for collection in old.users_collection:
        collection.objects.unlink(old)
    old.user_remap(new)
    for mesh in body:
        mesh.parent = old
        modifiers: Any = mesh.modifiers
        for modifier in modifiers:
            if modifier.type == "ARMATURE":
                modifier.object = old
    tags.write_record(old, tags.SHELVED, {"name": name, "bone": None, "untouched": False})
    old.name, new[tags.SHELF] = f"Other take's {name}", shelved(new) | {handle: old}
    new.name = called
    for mesh in meshes:
        mesh.name = f"{new.name} body"
    view_layer().update()
    new.select_set(selected)
    if active:
        view_layer().objects.active = new


def clear_shelf(person: Object, but: Some[str] = ()) -> None:
    """Delete what no take needs any more. A body's meshes stay as long as its armature does."""
    shelf = shelved(person)
    needed = [thing for handle, thing in shelf.items() if handle in but]
    kept = {handle: thing for handle, thing in shelf.items() if thing in needed or thing.parent in needed}
    person[tags.SHELF] = kept
    delete([thing for handle, thing in shelf.items() if handle not in kept and not thing.users])


def delete(things: list[Object]) -> None:
    """With their data, if nothing else has it."""
    data = {thing.data for thing in things if thing.data}
    materials = {slot.material for thing in things for slot in thing.material_slots if slot.material}
    for thing in things:
        _let_go(thing, but=things)
    bpy.data.batch_remove(things)
    bpy.data.batch_remove([block for block in data if not block.users])
    remove_unused(materials)


def _let_go(thing: Object, but: Some[Object] = ()) -> None:
    """What the artist has parented to a thing stays where it is."""
    for child in thing.children:
        if child not in but:
            world = Matrix(world_matrix(child).tolist())
            child.parent, child.matrix_world = None, world
