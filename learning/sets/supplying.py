"""Giving each key of a scene its thing: one that the room has, or else a new one."""

from __future__ import annotations

from collections.abc import Sequence

from ..geometry.room import FLOOR, Placed
from ..geometry.walls import WALL
from ..model import Model
from ..screenplay import script
from ..screenplay.script import noun_of
from .habits import APPLIANCES, CARRIERS, COMPUTER, HUNG, TOPS, is_small
from .laying import Ease, Wanted, lay
from .needs import Seat
from .propping import LOOSELY, give_prop, laid
from .seating import desks, equip, give_seat
from .stock import Stock

SET_BACK = Ease(0.2, 0.3, 0.03)  # an appliance
BULKY = ("bed", "couch")
BY_THE_ENTRANCE = ("lightswitch", "door")


def supply(stock: Stock, model: Model | None, computers: bool = False) -> None:
    """Seats first, then what is large in an order that does not depend on the beats', then what is small.

    With `computers`, each desk that is still bare gets one, unless it is in the scene and things are to be set down.
    """
    needs = stock.needs
    for seat in sorted(needs.seats, key=lambda seat: (noun_of(seat.key) not in BULKY, not seat.work, not seat.top)):
        if seat.top and not (seat.work and noun_of(seat.top) == "desk"):
            _give_large(stock, seat.top, model)
        give_seat(stock, seat, model)
    large = sorted(key for key in needs.keys if not is_small(noun_of(key)))
    for key in sorted(large, key=lambda key: noun_of(key) in (*CARRIERS, *COMPUTER, *HUNG)):
        _give_large(stock, key, model)
    sets_down = any(script.PUT_DOWN in verbs for verbs in needs.handled.values())
    for desk in desks(stock, ("desk",)) if computers else ():
        name = desk.top.thing.part.name
        if not (
            any(thing.support == name for thing in stock.site.added) or (sets_down and name in stock.names.values())
        ):
            equip(stock, desk, COMPUTER)
    for want in needs.wants.values():
        give_prop(stock, want)


def _give_large(stock: Stock, key: str, model: Model | None) -> None:
    noun = noun_of(key)
    if key in stock.names:
        return
    there = stock.there(noun, stock.site.origin if noun in BY_THE_ENTRANCE else None)
    if there or noun == FLOOR:
        stock.names[key] = there[0].part.name if there else FLOOR
    elif not stock.may_add(key):
        return
    elif noun in COMPUTER:
        if all(key not in seat.work for seat in stock.needs.seats):
            give_seat(stock, Seat("", "", work={key: "use"}), model)
            stock.seats.pop(("", ""), None)
        if key not in stock.names:
            stock.name(key, laid(stock, stock.model(key), Wanted(stock.site.middle, LOOSELY)))
    else:
        stock.name(key, _added(stock, key))


def _added(stock: Stock, key: str) -> Placed | None:
    noun, site, furnisher = noun_of(key), stock.site, stock.furnisher
    if noun == WALL:
        return furnisher.wall(2.0)
    if noun in HUNG:
        hung = furnisher.hang(stock.model(key), site.origin if noun in BY_THE_ENTRANCE else None)
        if hung and hung.part.name not in site.stances:
            stock.notes.append(f"The {noun} hangs where no one can stand before it.")
        return hung
    if noun == "tv":
        own = stock.seats.get(stock.needs.watchers.get(key, ("", "")))
        seats = [site[own]] if own else [t for t in site.room.things if t.part.category in ("couch", "bed")]
        return next(reversed(furnisher.screen(next(iter(seats), None), key)), None)
    if noun in APPLIANCES and (thing := _appliance(stock, key, ("counter",))):
        return thing
    added = furnisher.stand(furnisher.group_of(noun, key))
    if added:
        return added[-1] if noun in CARRIERS else added[0]
    return _appliance(stock, key, TOPS) if noun in APPLIANCES else None


def _appliance(stock: Stock, key: str, kinds: Sequence[str]) -> Placed | None:
    return lay(stock.site, stock.model(key), stock.tops(kinds), Wanted(stock.site.middle, LOOSELY), SET_BACK)
