"""Adding one large thing to a room, in the way that its kind is placed."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..catalog.fittings import building
from ..catalog.fittings.surfaces import EMULSION
from ..catalog.pieces import gathered
from ..geometry.mesh import Mesh
from ..geometry.rays import cast
from ..geometry.room import Part, Placed
from ..geometry.scenery import Scenery
from ..geometry.transforms import wrapped
from ..geometry.walls import WALL
from ..locomotion.stance import Stance, ahead_of, heading_along
from ..pigraphs.spots import middle_of
from . import groups
from .groups import Group
from .habits import CARRIERS, HUNG, SEATS
from .making import Workshop
from .places import Wish
from .site import Site
from .siting import Fit, Sites, along_walls, open_floor, put
from .walls import Faces, hang, hung_at

TURNED = 2.0  # m that it is worth to face the way that is wished, for each radian
IN_THE_WAY = 3.0  # m, likewise, to keep off the cameras' side of a generated room
VIEWING, FURTHEST, ASKEW = 2.7, 4.0, np.radians(35)  # m from a seat to its screen, and how far aside that may be
EYES = 1.05  # m, of someone who sits
UNNAMED = 1.5  # m, likewise, to hang on a wall and not on what may be a curtain
SMALL_BOARD = 1.0  # m wide
PIECE = (0.6, 2.4)  # m: the least width of an added wall, and its height
ORNAMENTS = ("plant", "floorlamp", "tree", "lamppost")  # no one needs to get at them
STRAYING = 0.5  # m from its place in a plan, past which a thing is not hung


@dataclass(frozen=True)
class Furnisher:
    site: Site
    shop: Workshop
    faces: Faces

    def grant(self, wish: Wish, half: Floats, name: str) -> None:
        """A plan's wish, if there is room for it."""
        near, heading = np.array([wish.x, wish.y]) * half, float(np.radians(wish.facing) * np.sign(half[0]))

        def cost(places: Floats, headings: Floats) -> Floats:
            return np.asarray(np.linalg.norm(places - near, axis=1) + TURNED * np.abs(wrapped(headings - heading)))

        if isinstance(wish.what, str) and wish.what in HUNG:
            part, costs = self.shop.make(wish.what, name), cost(self.faces.places, self.faces.headings)
            costs[costs > STRAYING] = np.inf
            hang(self.site, self.faces, part, HUNG[wish.what], costs, reached=wish.what == "whiteboard")
        elif wish.what == "rug":
            self.site.add(groups.at(self.shop.make("rug", name), near[0], near[1], z=self.site.room.floor))
        elif wish.what == "tv":
            self.screen(next((t for t in self.site.added if t.part.category in SEATS), None), "", near)
        else:
            group = self.group_of(wish.what, name) if isinstance(wish.what, str) else wish.what(self.shop)
            group = replace(group, aisles=()) if wish.what in ORNAMENTS else group
            backed = group.backed and max(abs(wish.x), abs(wish.y)) == 1
            sites = along_walls(self.site, self.faces) if backed else open_floor(self.site, np.array([heading]))
            put(self.site, group if backed else centred(group), sites, cost)

    def group_of(self, noun: str, name: str) -> Group:
        if noun in CARRIERS:
            return groups.carried(self.shop, noun, name)
        return groups.workstation(self.shop, name) if noun == "desk" else groups.alone(self.shop.make(noun, name))

    def stand(self, group: Group, near: Floats | None = None) -> list[Placed]:
        """Against a wall if it belongs there and can be; else on open floor; else with no more room than it needs."""
        site = self.site

        def cost(places: Floats, headings: Floats) -> Floats:
            inwards = site.middle - places
            apart = np.linalg.norm(inwards if near is None else places - near, axis=1)
            facing = np.abs(wrapped(headings - heading_along(inwards)))
            if site.given:
                return np.asarray(facing + (np.abs(apart - 2.0) if near is None else apart))
            hidden = (places[:, 1] - site.middle[1]).clip(None, 0) ** 2 / 2 + (np.cos(headings) < -0.5)
            return np.asarray(facing / 2 + (np.abs(apart - 2.0) if near is None else apart) / 2 + IN_THE_WAY * hidden)

        for fit in Fit:
            if group.backed and (added := put(site, group, along_walls(site, self.faces), cost, fit)):
                return added
            if added := put(site, centred(group), open_floor(site), cost, fit):
                return added
        return []

    def hang(self, part: Part, near: Floats | None = None) -> Placed | None:
        """On a wall of the room, if need be smaller; else on a piece of wall that is added; else out of reach."""
        site, faces, height = self.site, self.faces, HUNG[part.category or ""]
        costs = np.linalg.norm(faces.places - (site.middle if near is None else near), axis=1)
        costs += IN_THE_WAY * (not site.given) * (1 - np.cos(faces.headings))
        costs += UNNAMED * np.array([site.room.things[number].part.category != WALL for number in faces.walls])
        sizes = [part]
        if part.category == "whiteboard" and (scale := SMALL_BOARD / groups.size_of(part)[0]) < 1:
            sizes.append(replace(part, mesh=Mesh(part.mesh.vertices * (scale, 1, scale), part.mesh.faces)))
        for each in sizes:
            if hung := hang(site, faces, each, height, costs):
                return hung
        for each in sizes:
            if added := self.wall(groups.size_of(each)[0] + 0.3, near):
                return hung_at(site, each, Stance(added.transform[:2, 3], added.heading), height, added)
        return hang(site, faces, sizes[-1], height, costs, reached=False)

    def wall(self, width: float, near: Floats | None = None) -> Placed | None:
        made = building.wall(max(width, PIECE[0]), PIECE[1], EMULSION.draw(self.shop.draws(WALL)))
        return next(iter(self.stand(groups.alone(gathered(WALL, made)), near)), None)

    def screen(self, seat: Placed | None, name: str, near: Floats | None = None) -> list[Placed]:
        """A television on its stand, turned to a seat and in sight of it."""
        group = groups.carried(self.shop, "tv", name)
        if seat is None:
            return self.stand(group, near)
        site, eyes = self.site, middle_of(seat)[:2]
        places = open_floor(site, np.zeros(1)).places
        apart, headings = np.linalg.norm(places - eyes, axis=1), heading_along(eyes - places)
        aside = np.abs(wrapped(headings + np.pi - seat.heading))
        usable = (apart > VIEWING / 2) & (apart < FURTHEST) & (aside < ASKEW)
        places, apart, headings, aside = (each[usable] for each in (places, apart, headings, aside))
        origins = np.tile(np.append(eyes + 0.1 * ahead_of(seat.heading), site.room.floor + EYES), (len(places), 1))
        seen = (
            cast(Scenery(site.room), origins, np.insert(-ahead_of(headings), 2, 0, axis=1), FURTHEST).distance > apart
        )
        costs = np.abs(apart - VIEWING) + (aside if site.given else -aside)
        costs = np.where(seen, costs if near is None else np.linalg.norm(places - near, axis=1), np.inf)
        trials = (put(site, centred(group), Sites(places, headings, []), lambda *_: costs, fit) for fit in Fit)
        return next(filter(None, trials), None) or self.stand(group)


def centred(group: Group) -> Group:
    """One that was made for a wall, with its first thing at the origin."""
    shift = np.eye(4)
    shift[:2, 3] = -group.things[0].transform[:2, 3] * group.backed
    things = tuple(replace(thing, transform=shift @ thing.transform) for thing in group.things)
    return Group(things, tuple(aisle + shift[:2, 3] for aisle in group.aisles), backed=False)
