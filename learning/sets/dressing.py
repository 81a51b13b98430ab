"""The room for a scene: a generated one, or the artist's with what it lacks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..catalog.library import Catalog
from ..catalog.states import as_prop, standing_prop
from ..catalog.working import Prop
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.transforms import to_world, upright
from ..locomotion.stance import Stance
from ..model import Model
from ..pigraphs.spots import piece_box
from ..screenplay.script import ScriptScene, noun_of
from .entrances import surveyed
from .furnishing import Furnisher
from .making import Workshop
from .needs import needs_of
from .places import KINDS, place_of
from .setting import Entrance, Lamp, Setting
from .shell import shell_of
from .stock import Stock
from .supplying import supply
from .walls import faces_of

PICTURES = ("poster", "clock")


def dress(
    scene: ScriptScene, room: Room, catalog: Catalog, model: Model | None, seed: int, door: Stance | None = None
) -> Setting:
    """A room that holds nothing but a floor is built, with its doorway at `door` if that is marked."""
    needs, place, cast = needs_of(scene), place_of(scene.heading), len(scene.cast)
    shop = Workshop(catalog, seed, place.name)
    if any(len(thing.part.mesh.vertices) and thing.part.category != FLOOR for thing in room.things):
        site, entrance, said = surveyed(room, door, cast)
        stock = Stock(Furnisher(site, shop, faces_of(site)), needs)
        supply(stock, model)
        stock.notes[:0] = [*_additions(site.added), said]
        return _setting(stock, room, entrance, ())
    shell, kind = shell_of(place, room, shop, cast), KINDS[place.kind]
    stock, nouns = Stock(Furnisher(shell.site, shop, faces_of(shell.site)), needs), set(map(noun_of, needs.keys))
    # A picture that no one asks for gives its wall up to what is needed.
    last = [n for n, wish in enumerate(kind.wishes) if wish.what in PICTURES and wish.what not in nouns]
    for number in (number for number in range(len(kind.wishes)) if number not in last):
        stock.furnisher.grant(kind.wishes[number], shell.half, str(number))
    supply(stock, model, kind.computers)
    for number in last:
        stock.furnisher.grant(kind.wishes[number], shell.half, str(number))
    setting = _setting(stock, room, shell.entrance, shell.lamps)
    return setting if door is None else _moved(setting, room, _frame(door) @ np.linalg.inv(_frame(shell.threshold)))


def _additions(added: list[Placed]) -> Iterator[str]:
    for thing in added:
        where = "" if thing.support == FLOOR else f", on {thing.support!r}"
        yield f"Added to the set: {thing.part.category}{where}."


def _setting(stock: Stock, room: Room, entrance: Entrance, lamps: tuple[Lamp, ...]) -> Setting:
    site, shop, needs, names = stock.site, stock.shop, stock.needs, stock.names
    things, props, opened = {thing.part.name: thing for thing in site.room.things}, {}, set()
    for key, name in names.items():
        if key in needs.handled and name in things:
            props[name], things[name] = _as_prop(things[name], shop)
            if props[name].leaf and needs.starts_open(key):
                opened.add(name)
    brought = {key: _brought(key, shop) for key in needs.brought if shop.can_make(noun_of(key))}
    notes = list(stock.notes)
    for key in (key for key in (*needs.keys, *needs.brought) if key not in names and key not in brought):
        cause = "no room was found for one" if shop.can_make(noun_of(key)) else "there is no model of one"
        cause = "it is only mentioned" if site.given and key in needs.mentioned else cause
        notes.append(f"The scene has no {noun_of(key)}: {cause}.")
    added = tuple(things[thing.part.name] for thing in site.added)
    return Setting(
        replace(room, things=tuple(things.values())),
        added,
        names,
        entrance,
        props,
        brought,
        lamps,
        tuple(dict.fromkeys(notes)),
        frozenset(opened),
        stock.seats,
        site.stances,
    )


def _as_prop(thing: Placed, shop: Workshop) -> tuple[Prop, Placed]:
    """The prop, and its rigid part where the thing is."""
    if prop := shop.props.get(thing.part.key):
        prop = replace(prop, part=replace(prop.part, name=thing.part.name))
        return prop, replace(thing, part=prop.part)
    prop, transform = standing_prop(thing)
    button = _button(prop.part) if prop.button is None else prop.button
    return replace(prop, button=button), thing if prop.part is thing.part else Placed(
        prop.part, transform, thing.support
    )


def _button(part: Part) -> Floats | None:
    """On the front of the piece that is labelled as its switch, or of a light switch that has no labels."""
    box = piece_box(part, "switch", np.zeros(3))
    box = part.mesh.bounds if box is None and part.category == "lightswitch" else box
    return None if box is None else np.array([(box[:, 0].mean(), box[0, 1], box[:, 2].mean()), (0, -1, 0)])


def _brought(key: str, shop: Workshop) -> Prop:
    part = shop.make(noun_of(key), key)
    return shop.props.get(part.key) or as_prop(part)


def _frame(stance: Stance) -> Floats:
    return upright(np.append(stance.place, 0), float(np.nan_to_num(stance.heading)))


def _moved(setting: Setting, room: Room, move: Floats) -> Setting:
    def shifted(stance: Stance) -> Stance:
        frame = move @ _frame(stance)
        return Stance(frame[:2, 3], float(np.arctan2(frame[1, 0], frame[0, 0])))

    added = tuple(replace(thing, transform=move @ thing.transform) for thing in setting.added)
    inside, wings, screened = setting.entrance
    return replace(
        setting,
        room=room.having(*added),
        added=added,
        entrance=Entrance(shifted(inside), tuple(map(shifted, wings)), screened),
        lamps=tuple(lamp._replace(place=to_world(move, lamp.place)) for lamp in setting.lamps),
        stances={name: shifted(stance) for name, stance in setting.stances.items()},
    )
