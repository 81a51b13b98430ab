"""A seat for each who sits, with the table that it is at and their work before them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ..arrays import Floats
from ..beat import Action
from ..geometry.room import Placed
from ..model import Model
from ..pigraphs.spots import middle_of
from ..screenplay.script import noun_of
from . import groups
from .desks import Desk, desk_of, draw_up, is_desk_high, set_before
from .habits import COMPUTER, FOR_ONE, TABLES, TOPS
from .needs import Seat
from .rehearsal import rehearsed
from .stock import Stock
from .tops import Top

SITTER = 0.68  # m of a couch's width
BEFORE_THEM = 0.6  # m from the edge of a desk before a chair, within which a thing can be worked on
EACH, MOST_REHEARSED = 2, 5  # seats of the set that are tried for one use, and trials in all

Offer = Callable[[], Placed | None]  # it may add to the room


def desks(stock: Stock, kinds: Sequence[str], noun: str = "chair") -> list[Desk]:
    tops = [top for top in stock.tops(kinds) if is_desk_high(top, stock.site) or noun == "stool"]
    chairs = [thing for thing in stock.site.room.things if thing.part.category == noun]
    return [desk for top in tops for chair in chairs if (desk := desk_of(chair, [top]))]


def equip(stock: Stock, desk: Desk, keys: Sequence[str]) -> dict[str, Placed]:
    """By key, what lies before its chair. A keyboard and a screen come together, in a generated room with a mouse."""
    nouns, found = [noun_of(key) for key in keys], {}
    computer = COMPUTER[: 2 if stock.site.given else 3] if set(nouns) & set(COMPUTER) else ()
    for key in sorted((*keys, *(noun for noun in computer if noun not in nouns)), key=lambda key: key not in keys):
        there = stock.there(noun_of(key), desk.edge)
        own = (
            thing
            for thing in there
            if np.linalg.norm(middle_of(thing)[:2] - desk.edge) < BEFORE_THEM * (1 + (noun_of(key) == "monitor"))
        )
        top = stock.top(desk.top.thing) or desk.top
        if thing := next(own, None) or set_before(stock.site, desk._replace(top=top), stock.model(key)):
            found[key] = thing
    return {key: found[key] for key in keys if key in found}


def give_seat(stock: Stock, seat: Seat, model: Model | None) -> None:
    """The first offer that serves; in the artist's set, the first that also passes a rehearsal, if any does."""
    site, shared = stock.site, stock.names.get(seat.key)
    if shared and Counter(stock.seats.values())[shared] < _holds(site[shared]):
        stock.seats[seat.actor, seat.key] = shared
        return None
    fallback, trials = None, 0
    for offer in _offers(stock, seat):
        before = site.saved()
        if thing := offer():
            desk = desk_of(thing, stock.tops(TOPS)) if seat.work else None
            work = equip(stock, desk, list(seat.work)) if desk else {}
            complete, trials = len(work) == len(seat.work), trials + 1
            if complete and (not site.given or _passes(stock, seat, thing, work, model)):
                return _take(stock, seat, thing, work)
            if fallback is None or len(work) > len(fallback[2]):
                fallback = site.saved(), thing, work
        site.restore(before)
        if trials >= MOST_REHEARSED and fallback and len(fallback[2]) == len(seat.work):
            break
    if fallback:
        site.restore(fallback[0])
        _take(stock, seat, *fallback[1:])
        stock.notes.append(f"{fallback[1].part.name!r} is the best seat that was found, and may not serve.")
    return None


def _holds(seat: Placed) -> int:
    return max(int(groups.size_of(seat.part)[0] / SITTER), 2) if seat.part.category not in FOR_ONE else 1


def _passes(stock: Stock, seat: Seat, thing: Placed, work: dict[str, Placed], model: Model | None) -> bool:
    actions = [
        Action(seat.verb, thing.part.category or ""),
        *(Action(seat.work[key], noun_of(key)) for key in list(work)[:1]),
    ]
    parts = [each.part.name for each in (thing, *list(work.values())[:1])]
    return rehearsed(stock.site, actions, parts, model, stock.shop.catalog)


def _take(stock: Stock, seat: Seat, thing: Placed, work: dict[str, Placed]) -> None:
    stock.seats[seat.actor, seat.key] = thing.part.name
    for key, each in {seat.key: thing, **work}.items():
        stock.name(key, each)
    if desk := desk_of(thing, stock.tops(TABLES)) if work or seat.top else None:
        noun = desk.top.thing.part.category or ""
        stock.name(seat.top or noun * (noun in stock.needs.keys), desk.top.thing)


def _offers(stock: Stock, seat: Seat) -> Iterator[Offer]:
    site, shop, noun = stock.site, stock.shop, noun_of(seat.key) or "chair"
    beside = stock.names.get(seat.top) or stock.names.get(seat.key)
    near = middle_of(site[beside])[:2] if beside else None
    if (seat.work or seat.top) and noun != "armchair":
        yield from _at_a_table(stock, seat, noun)
    there = stock.there(noun, near)
    for thing in there[:EACH]:
        yield partial(site.__getitem__, thing.part.name)
    if there and noun != "chair":  # a doubtful pose on the artist's couch is better than a second couch
        return
    for top in stock.tops(("table",)) if noun == "chair" else ():
        if is_desk_high(top, site):
            yield partial(draw_up, site, shop.make(noun), top)
    yield lambda: next(iter(stock.furnisher.stand(groups.alone(shop.make(noun)), near)), None)


def _at_a_table(stock: Stock, seat: Seat, noun: str) -> Iterator[Offer]:
    """A free chair at the table that is meant; a new chair at it; a new desk."""
    site, shop, taken = stock.site, stock.shop, set(stock.seats.values())
    own = [thing for key in seat.work for thing in stock.there(noun_of(key))[:1]]
    under = [
        t.part.name for t in site.room.things if own and t.part.name == own[0].support and t.part.category in TABLES
    ]
    meant, near = stock.names.get(seat.top) or next(iter(under), None), middle_of(own[0])[:2] if under else None
    computer = any(noun_of(key) in COMPUTER for key in seat.work)
    kinds = TOPS if meant else ("desk",) if computer and not site.given else TABLES[::-1]
    pairs = [desk for desk in desks(stock, kinds, noun) if meant in (None, desk.top.thing.part.name)]
    busy = {desk.top.thing.part.name for desk in pairs if desk.chair.part.name in taken and computer} - {meant}
    free = [desk for desk in pairs if desk.chair.part.name not in taken and _is_before(desk, near)]
    for desk in free[:EACH]:
        yield partial(site.__getitem__, desk.chair.part.name)
    style = "office" if computer and noun == "chair" else None
    tops: list[Top] = [
        top for top in stock.tops(kinds) if meant in (None, top.thing.part.name) and is_desk_high(top, site)
    ]
    for top in [top for top in tops if top.thing.part.name not in busy][:EACH]:
        yield partial(draw_up, site, shop.make(noun, style or "", style), top, near)
    if seat.work:
        for make in (groups.workstation, groups.wall_desk):
            yield partial(_chair_of, stock, make(shop, next(iter(seat.work))))


def _is_before(desk: Desk, place: Floats | None) -> bool:
    return place is None or bool(np.linalg.norm(desk.edge - place) < BEFORE_THEM)


def _chair_of(stock: Stock, group: groups.Group) -> Placed | None:
    return next((thing for thing in stock.furnisher.stand(group) if thing.part.category == "chair"), None)
