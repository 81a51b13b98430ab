"""What hands do with things, and the steps that each needs first: into reach, picking up, freeing a hand."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..errors import PiGraphError
from ..geometry.room import Placed
from ..geometry.scenery import UP, world_bounds
from ..geometry.transforms import to_local, to_world, upright, wrapped
from ..locomotion.clip import FPS
from ..locomotion.stance import Stance
from ..manipulation import putting, tilting, touching
from ..manipulation.closing import opened
from ..manipulation.grasps import HOLD, PRESS, SWING
from ..manipulation.moves import reach
from ..manipulation.paths import heading_of, shifted
from ..manipulation.performing import CUPFULS, MOST_TRIED
from ..manipulation.taking import Choice, Wish, choices, contact_on, tried
from ..manipulation.things import box_of
from ..manipulation.timeline import BlockedError, Contact, Timeline
from ..screenplay import script
from ..screenplay.script import ScriptBeat, noun_of
from ..settling.poses import key_of, lies
from . import spells
from .company import Company, Player, Timing
from .grips import GRASPS, InHand, best_grip, gripped, moved, served, threads_ear
from .holds import CHEST, LOWERING, Hold
from .items import GROWING, Holder, Item
from .moving import clear_the_reach, go, sidle, stand_up
from .places import ASKEW, front_of, handiest, in_reach, resting_places, stances_for
from .spells import Spell

AT_A_THING = (script.PICK_UP, script.PUT_DOWN, script.PUT_INTO, script.POUR, script.OPEN, script.CLOSE, script.SWITCH)
LIFTED, SIP, POURING = 0.5, 0.25, 1.8  # s after which a thing is seen to be taken; the share of a cup; and s
LEVEL = 0.03  # m between two tops that one spell serves


@dataclass(eq=False)
class Hands:
    """One player's. Their spell stays open from beat to beat, until it is ended."""

    company: Company
    player: Player
    spell: Spell | None = None
    bent_for: Floats | None = None  # (N, 3): the points that it can reach

    @property
    def now(self) -> int:
        return self.spell.now if self.spell else self.player.now

    def end(self) -> None:
        spell, self.spell = self.spell, None
        if spell:
            spell.end()

    def goals(self, beats: Sequence[ScriptBeat]) -> list[Stance]:
        """From which the first of these, and as many of the next as can be, are done. None if any place will do."""
        company, beat, items = self.company, beats[0], self._worked(beats)
        if items:
            return stances_for(company, self.player, np.array([item.handle for item in items]), items[0])
        if beat.verb == script.PUT_DOWN and (held := self.player.holding(company.item(beat.object))):
            return stances_for(company, self.player, self._resting_place(held, surface_of(company, beat))[None])
        return []

    def pick_up(self, item: Item, wanted: str = "") -> Timing:
        company, player = self.company, self.player
        if player.holding(item):
            return Timing(self.now, self.now + 1, self.now + 1)
        if item.holder or not item.can_be():
            whose = f"{item.holder.actor} has the {item.noun}" if item.holder else f"The {item.noun} cannot be lifted"
            raise PiGraphError(f"{whose}.")
        both = all(grasp.both for grasp in player.fitting.place.ways(item.handled.part.category or "", HOLD))
        self.free(1 + both, wanted)
        spell = self._at(item)
        first, line, coming = spell.now, spell.line, self._run()
        uses = {b.verb for b in (company.beat, *company.coming) if b.actor == player.name and item in self._named(b)}
        hosts = [
            line.middle(i.name) for i in self._worked(coming) if i is not item and i.name in line.things.transforms
        ]
        wish = Wish(item.name, HOLD, wanted or player.free, served(line.place, item, uses), hosts[:1])
        riders = [each for each in company.items.values() if each.inside == item.name]
        ways = choices(line, wish, company.rng(item.name))
        spell.do(partial(_taken, item, [each.name for each in riders], ways))
        line = spell.line
        held = gripped(item, line.things.transforms[item.name], {side: line.hands[side] for side in line.holding})
        player.has([*player.held, held])
        item.inside, spell.exact = "", len(line)
        for each in (item, *riders):
            each.passes(spell.now, Holder(player.name, f"hand_{held.side}"))
        return Timing(first, spell.now + round(LIFTED * FPS), spell.now)

    def have(self, item: Item) -> InHand:
        if not self.player.holding(item):
            self.company.imply(f"picks up the {item.noun}")
            self.pick_up(item)
        return next(each for each in self.player.held if each.item is item)

    def free(self, count: int = 1, side: str = "") -> None:
        """So many hands, or that one. What has been held longest is set down."""
        player = self.player
        while len(player.free) < count or (side and side not in player.free):
            held = min(player.held, key=lambda each: (bool(side) and side not in each.grips, not each.item.tool))
            self.company.imply(f"{'pockets' if held.item.tool else 'puts down'} the {held.item.noun}")
            if held.item.tool:
                self.end()
                held.item.seen = held.item.seen[0], player.now + GROWING
                player.has([each for each in player.held if each is not held])
                self.company.until(player.move(dict.fromkeys(held.grips, Hold()), player.now, LOWERING / 2), player)
            else:
                self.put_down(held.item, None)

    def put_down(self, item: Item, on: Placed | None) -> Timing:
        held = self.have(item)
        point = self._resting_place(held, on)
        spell = self._spell(point[None] + 0.05 * UP, point[2], held=held)
        first, line = spell.now, spell.line
        lying = item.transform[:3, :3] if item.offset is None else np.eye(3)
        turn = (spell.frame @ line.things.transforms[item.name])[:3, :3] @ lying.T
        end = upright(np.zeros(3), heading_of(turn))
        end[:3, :3] = end[:3, :3] @ lying
        end = shifted(end, point - _foot(item, end))
        out = tilting.FROM_THE_LIPS if spell.at_the_lips else None
        spell.do(lambda line: putting.put(line, np.linalg.inv(spell.frame) @ end, 0.0, out=out))
        return self._let_go(spell, held, first)

    def put_into(self, item: Item, host: Item) -> Timing:
        if host.prop.cavity is None:
            self.company.doubt(f"The {host.noun} is not hollow, so the {item.noun} is set down by it.")
            self.have(item)
            self._at(host)
            return self.put_down(item, None)
        held = self._with(item, host)
        spell = self._at(host, held)
        first = spell.now
        level = upright(np.zeros(3), heading_of(spell.line.things.transforms[item.name]))
        spell.do(lambda line: putting.put_in(line, host.name, 0.0, level))
        item.inside = host.name
        return self._let_go(spell, held, first)

    def pour(self, cup: Item, bottle: Item) -> Timing:
        spell = self._at(cup, self._with(bottle, cup))
        first, levels = spell.now, (max(bottle.state - 1 / CUPFULS, 0.0), 1.0)
        spell.do(lambda line: tilting.pour(line, cup.name, levels, 0.0, POURING))
        (bottle.state, cup.state), cup.prop = levels, replace(cup.prop, drink=bottle.prop.drink)
        return Timing(first, spell.now - round(POURING * FPS / 2), spell.now)

    def drink(self, item: Item) -> Timing:
        held = self.have(item)
        if self.bent_for is not None and len(self.bent_for):
            self.end()
        spell = self._spell(np.zeros((0, 3)), None, held=held)
        first, level = spell.now, item.state * (1 - SIP)
        spell.do(lambda line: tilting.drink(line, level, 0.0, 0.0))
        item.state, spell.at_the_lips = level, True
        return Timing(first, spell.now - round(tilting.LEAST * FPS / 2), spell.now)

    def work(self, item: Item, verb: str) -> Timing:
        """Opens, closes or switches it."""
        swings = verb != script.SWITCH and item.prop.hinge is not None and item.can_be(SWING)
        if self.player.holding(item):
            self.put_down(item, None)
        if not (swings or item.can_be(PRESS)):
            raise PiGraphError(f"The {item.noun} has nothing to {'press' if verb == script.SWITCH else 'swing'}.")
        if swings and item.state == (verb == script.OPEN):
            raise PiGraphError(f"The {item.noun} is {'open' if item.state else 'closed'} already.")
        if verb != script.SWITCH and not swings:
            self.company.doubt(f"The {item.noun} is one rigid piece, so it is only touched.")
        self.free(1)
        spell = self._at(item)
        first, state, wish = spell.now, 1 - item.state, Wish(item.name, SWING if swings else PRESS, self.player.free)

        def attempt(line: Timeline, choice: Choice) -> Timeline:
            if swings:
                return touching.swing(line, item.name, choice, 0.0, 0.0)
            return touching.press(line, item.name, choice, state, (0.0, 0.0), self.company.rng("press"))

        spell.do(partial(self._tried, partial(touching.candidates, wish=wish), attempt))
        item.state, spell.exact = state, len(spell.line)
        return Timing(first, spell.now - round(FPS * (0.15 if swings else touching.TAP / 2)), spell.now)

    @staticmethod
    def _tried(
        ways: Callable[[Timeline], list[Choice]], attempt: Callable[[Timeline, Choice], Timeline], line: Timeline
    ) -> Timeline:
        return tried(ways(line), partial(attempt, line), MOST_TRIED)

    def _resting_place(self, held: InHand, on: Placed | None) -> Floats:
        """Where it came from, if that is free and in reach."""
        item, points = held.item, resting_places(self.company, held.item, on)
        if not len(points):
            raise PiGraphError(
                f"There is no room for the {item.noun} on {f'the {on.part.category}' if on else 'any top'}."
            )
        home = _foot(item, item.transform)
        returns = np.linalg.norm(points - home, axis=1).min() < LEVEL and in_reach(self.player, home[None])[0]
        return home if returns and item.offset is None else handiest(self.company, self.player, points, held.side)

    def _with(self, item: Item, host: Item) -> InHand:
        """The one in hand, and the other on a top."""
        if self.player.holding(host):
            self.company.imply(f"puts down the {host.noun}")
            self.put_down(host, None)
        if host.holder:
            raise PiGraphError(f"{host.holder.actor} has the {host.noun}.")
        return self.have(item)

    def _let_go(self, spell: Spell, held: InHand, first: int) -> Timing:
        line, hands, rests = spell.line, dict(spell.line.hands), dict(spell.line.rests)
        for side, grip in held.grips.items():
            own = moved(grip, line.things.transforms[held.item.name])
            away = own.away + max(0.02 - own.away[2], 0) * UP
            loose = opened(line.place.hand(side), own.frame, own.shape, away, line.things)
            hands[side], rests[side] = own._replace(loose=loose, away=away), spell.rest(side, Hold())
        for item in (each for each in self.company.items.values() if each.name in line.held):
            item.transform = spell.frame @ line.things.transforms[item.name]
            item.passes(spell.now, None)
        self.player.has([each for each in self.player.held if each is not held])
        spell.line = replace(line, hands=hands, rests=rests, held=(), holding=())
        spell.exact, spell.at_the_lips = len(line), False
        return Timing(first, spell.now, spell.now)

    def _named(self, beat: ScriptBeat) -> list[Item]:
        keys = (beat.second, beat.object) if beat.verb == script.POUR else (beat.object, beat.second)
        return [self.company.items[key] for key in keys if key in self.company.items]

    def _worked(self, beats: Sequence[ScriptBeat]) -> list[Item]:
        """The things at rest that these beats go to, in turn."""
        return list(dict.fromkeys(item for beat in beats for item in self._named(beat) if not item.holder))

    def _run(self) -> list[ScriptBeat]:
        """This beat, and those of theirs that follow it with no going between."""
        run = [self.company.beat]
        for beat in (each for each in self.company.coming if each.actor == self.player.name and not each.speech):
            if beat.verb not in AT_A_THING:
                break
            run.append(beat)
        return run

    def _at(self, item: Item, held: InHand | None = None) -> Spell:
        host = next((each for each in self.company.items.values() if each.name == item.inside), item)
        more = [each.handle for each in self._worked(self._run()) if each is not item]
        top = None if item.handled.part.category == "lightswitch" else float(world_bounds(host.placed)[0, 2])
        return self._spell(np.array([item.handle, *more]), top, item, held)

    def _spell(self, points: Floats, top: float | None, item: Item | None = None, held: InHand | None = None) -> Spell:
        """One in which the first of the points is reached; the open one, if that is bent for it."""
        company, player, front = self.company, self.player, front_of(item)
        if self.spell and not (self._serves(self.spell, points, top) and self._faces(front)):
            self.end()
        if self.spell is None:
            if lies(player.character.skeleton, key_of(player.character.skeleton, player.reel.last)):
                stand_up(company, player)
            if held and any(player.hold(side).anchor != CHEST for side in held.grips):
                company.until(player.move(player.fitting.carrying(held), player.now, LOWERING), player)
            if len(points) and player.rest:
                sidle(company, player, points[0])
            if len(points) and not (in_reach(player, points[:1])[0] and self._faces(front)):
                company.imply(f"goes to {f'the {item.noun}' if item else 'a top'}")
                go(company, player, stances_for(company, player, points, item))
            if item and item.new and not item.changes and player.free:
                item.transform = item.turned_for(player.reel.stance.heading, player.free[0])
                item.first = item.transform, *item.first[1:]
            near = in_reach(player, points) & (np.abs(points[:, 2] - points[:1, 2]) < 0.2)
            self.bent_for = points[near | (np.arange(len(points)) == 0)]
            if len(points):
                clear_the_reach(company, player, self.bent_for)
            self.spell = spells.begin(company, player, self.bent_for, top)
        if held:
            self.spell.use(held)
        else:
            self.spell.stow()
        return self.spell

    def _faces(self, front: float | None) -> bool:
        return front is None or bool(abs(wrapped(front - self.player.reel.stance.heading)) < 2 * ASKEW)

    def _serves(self, spell: Spell, points: Floats, top: float | None) -> bool:
        assert self.bent_for is not None
        if not (len(points) and len(self.bent_for)):
            return len(points) == len(self.bent_for)
        shoulders = spell.line.place.posed.positions[joints.named("upperarm")].mean(axis=0)
        spans = np.linalg.norm(to_local(spell.frame, np.vstack([points[:1], self.bent_for])) - shoulders, axis=1)
        level = spell.line.things.top == (top is not None) and (top is None or abs(spell.frame[2, 3] - top) < LEVEL)
        return bool(level and in_reach(self.player, points[:1])[0] and spans[0] < spans[1:].max() + 0.1)


def _foot(item: Item, transform: Floats) -> Floats:
    """The point under its middle on which it stands."""
    middle = to_world(transform, box_of(item.prop, item.state).mean(axis=0))
    return np.append(middle[:2], world_bounds(Placed(item.prop.part, transform))[0, 2])


def _taken(item: Item, riders: Sequence[str], ways: Sequence[Choice], line: Timeline) -> Timeline:
    """A forced hand still closes cleanly if any grasp does: a brush on the way passes, but a bad grip stays."""

    def reached(hands: Mapping[str, Contact]) -> Timeline:
        return replace(reach(line, hands, line.middle(item.name)), held=(item.name, *riders), holding=tuple(hands))

    if line.forced:
        return reached(best_grip(line, item, ways))
    errors = list[BlockedError]()
    for choice in ways[:GRASPS]:
        try:
            hands = {side: contact_on(line, item.name, choice.grasp, side, choice.turn) for side in choice.sides}
            if threads_ear(line, item, hands):
                raise BlockedError("its handle is in the way of the fingers")
            return reached(hands)
        except BlockedError as error:
            errors.append(error)
    raise errors[0]


def surface_of(company: Company, beat: ScriptBeat) -> Placed | None:
    """That something is to be put on."""
    return company.thing(beat.second) if beat.second in company.setting.names else None


def bottle_for(company: Company, player: Player, key: str) -> Item:
    """What is poured from, where the script does not say: the one in hand, or any."""
    bottles = [each.item for each in player.held] + company.resting
    found = company.items.get(key) or next((item for item in bottles if item.noun == "bottle"), None)
    if found is None:
        raise PiGraphError(f"There is no {noun_of(key) or 'bottle'} to pour from.")
    return found
