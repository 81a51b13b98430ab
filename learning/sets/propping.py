"""Which top each small thing lies on, and beside what."""

from __future__ import annotations

import numpy as np

from ..geometry.room import FLOOR, Part, Placed
from ..locomotion.stance import ahead_of
from ..pigraphs.spots import middle_of
from ..screenplay.script import noun_of
from . import groups
from .desks import desk_of
from .habits import COMPUTER, SEATS, TOPS
from .laying import CRAMPED, EASY, HANDY, Ease, Wanted, lay
from .needs import Want
from .stock import Stock
from .tops import top_of

LARGE = 0.6  # m; a model that is longer stands on the floor
SHELVES = np.arange(1.45, 0.8, -0.1)  # m above the floor, under which a shelf is looked for
ON_A_SHELF, ANYWHERE = Ease(0.05, 0.16, -0.03), Ease(0.04, 0.45, -0.01)
HAND = (0.45, 0.1)  # m before the middle of a seat and to its right
# The cost of a metre from where a thing is used, from the middle of its top, and from where someone merely was.
AT_HAND, CENTRAL, LOOSELY = 2.0, 0.5, 0.15


def give_prop(stock: Stock, want: Want) -> None:
    noun = noun_of(want.key)
    if want.key in stock.names:
        return
    wanted, meant = _wanted(stock, want)
    if there := stock.there(noun, wanted.near):
        stock.name(want.key, there[0])
    elif stock.may_add(want.key):
        part = stock.model(want.key)
        if groups.size_of(part).max() > LARGE:
            stock.name(want.key, next(iter(stock.furnisher.stand(groups.alone(part))), None))
            return
        thing = _in_its_source(stock, want, part, wanted) or laid(stock, part, wanted, meant)
        if thing and want.source in stock.names and thing.support != stock.names[want.source]:
            stock.notes.append(f"The {noun} cannot be reached at the {noun_of(want.source)}, and lies elsewhere.")
        stock.name(want.key, thing)


def _wanted(stock: Stock, want: Want) -> tuple[Wanted, str]:
    """Where it should lie, and the name of the top that is meant, if any."""
    site, names, stances = stock.site, stock.names, stock.site.stances
    source, mate = names.get(want.source), names.get(want.mate)
    theirs = (names.get(other.key) for other in stock.needs.wants.values() if other.actor not in ("", want.actor))
    others = [stances[name] for name in theirs if name in stances and name != mate]
    place = source or stock.seats.get((want.actor, want.at)) or names.get(want.at, FLOOR)
    if mate and source in (None, site[mate].support):
        return Wanted(middle_of(site[mate])[:2], AT_HAND, stances.get(mate), others), site[mate].support
    if place == FLOOR:
        return Wanted(site.middle, LOOSELY, None, others), ""
    thing = site[place]
    middle, kind = middle_of(thing)[:2], thing.part.category
    if kind in SEATS:
        desk = desk_of(thing, stock.tops(TOPS)) if kind in ("chair", "stool") else None
        hand = middle + HAND[0] * ahead_of(thing.heading) + HAND[1] * ahead_of(thing.heading - np.pi / 2)
        if kind == "bed":  # by the pillow
            hand = middle - groups.size_of(thing.part)[1] / 2 * ahead_of(thing.heading)
        return Wanted(hand, AT_HAND, None, others), desk.top.thing.part.name if desk else ""
    if kind in COMPUTER:
        return Wanted(middle, AT_HAND, None, others), thing.support
    return Wanted(middle, CENTRAL if source or kind in TOPS else LOOSELY, None, others), place


def _in_its_source(stock: Stock, want: Want, part: Part, wanted: Wanted) -> Placed | None:
    if (own := stock.needs.wants.get(want.source)) and not own.source:
        give_prop(stock, own._replace(mate=want.mate))
    if stock.names.get(want.source, FLOOR) == FLOOR:
        return None
    site, source = stock.site, stock.site[stock.names[want.source]]
    if source.part.category == "bookcase":
        shelves = (top_of(source, site.room, site.room.floor + height) for height in SHELVES)
        handy = [top for top in shelves if top and top.height > site.room.floor + HANDY]
        return lay(site, part, handy, wanted, ON_A_SHELF)
    return _in_a_bowl(stock, part, source) if source.part.category == "bowl" else None


def _in_a_bowl(stock: Stock, part: Part, source: Placed) -> Placed | None:
    """One thing, at the height where a ball of its width would rest."""
    site, bowl, radius = stock.site, stock.shop.props.get(source.part.key), groups.size_of(part)[:2].max() / 2
    if bowl is None or bowl.cavity is None or radius > bowl.cavity[-1, 0] / 1.5:
        return None
    if any(thing.support == source.part.name for thing in site.added):
        return None
    radii = np.linspace(0, radius, 12)
    transform, heights = source.transform.copy(), np.interp(radii, *bowl.cavity.T)
    transform[2, 3] += (heights + np.sqrt(radius**2 - radii**2) - radius).max()
    thing = site.add(Placed(part, transform, source.part.name))
    site.stances[thing.part.name] = site.stances[source.part.name]
    return thing


def laid(stock: Stock, part: Part, wanted: Wanted, meant: str = "") -> Placed | None:
    """On the top that is meant, or on any; failing those, on a table that is added."""
    site, tops = stock.site, stock.tops(TOPS)
    own = [top for top in tops if top.thing.part.name == meant]
    for some, ease in ((own, EASY), (own, CRAMPED), (tops, EASY), (tops * site.given, CRAMPED)):
        if thing := lay(site, part, some, wanted, ease):
            return thing
    for noun in ("sideboard", "sidetable"):
        before = site.saved()
        for table in stock.furnisher.stand(groups.alone(stock.shop.make(noun, "props"))):
            if (top := stock.top(table)) and (thing := lay(site, part, [top], wanted, EASY)):
                return thing
        site.restore(before)
    return lay(site, part, tops, wanted, CRAMPED) or lay(site, part, tops, wanted, ANYWHERE)
