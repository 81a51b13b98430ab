"""What a clause with a verb of going says: the gait, its pace, and where it leads."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from .accounts import Account
from .asides import METRES, SECONDS, WAY, Aside
from .gaits import BACK, RUN, RUN_BACK, SIDE_STEPS, SNEAK, WALK, Gait, Gaits
from .itinerary import Deed, Shift
from .lexicon import DIRECT
from .phrases import IT, PERSON, SETTING, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement
from .terms import Term
from .vocabulary import quoted

PACES = (0.5, 1.6)
SPEEDS = {WALK: 1.2, RUN: 2.6}  # m/s, by which a time is a length; any other gait goes at half a walk's
A_WAY = {"ahead": 2.0, "back": 1.2, "left": 0.7, "right": 0.7}  # m, when no length is said
_ENDS = ("to", "at", "for", "front", "beside", "by", "on", "in", DIRECT)
_NEAR = ("near", "near to", "close to", "behind", "opposite", "across from", "between")
_OFF = ("away from", "from", "out of", "off", "off of")
_WHOLE = ("room", "floor", "hall", "hallway", "corridor", "stage", "office", "house", "apartment", "place")


def bounded(pace: float) -> float:
    """Within PACES, and rounded for the report."""
    return round(min(max(pace, PACES[0]), PACES[1]), 3)


def turn_of(ways: Collection[str]) -> Shift:
    """A quarter of a turn to the side that is said, or else half a turn."""
    return Shift(turn=math.pi / 2 if "left" in ways else -math.pi / 2 if "right" in ways else math.pi)


@dataclass
class Going:
    """Reads one clause. What is not staged is noted in the account."""

    clause: Clause
    verb: Term
    asides: Sequence[Aside]
    gaits: Gaits
    account: Account
    named: Callable[[Phrase], str]  # the noun or the person's key that a phrase means, if any
    earlier: str = ""  # the place that they were at before this one
    origin: str = ""  # in "from the couch"
    ends: list[str] = field(default_factory=list)
    led: list[str] = field(default_factory=list)  # the keys of those who are taken along
    resumes: bool = False  # they go back to "their seat"

    def deeds(self, source: str) -> list[Deed]:
        gait = self.gaits.by_verb[self.verb.tags["gait"]]
        for complement in self.clause.complements:
            self._place(complement)
        self.account.describe(word for word in self.clause.words if not word.has("manner"))
        self.account.skipped += [f"{quoted(particle)} is not staged." for particle in self.clause.particles]
        for word in (word for word in (*self.clause.words, self.clause.part) if word):
            if isinstance(word, Phrase) or word.has("manner"):
                self.account.skip(word.start, word.end, "is not staged while they go")
        if self.verb.spelling == "back" and not self.clause.complements and not self.asides:  # "there and back"
            gait, self.asides = Gait(WALK), [Aside(WAY, "back_or_again", self.verb.start, self.verb.end)]
        deed = Deed(self._behaviour(gait), source=source, pace=self._pace(gait))
        deed = self._directed(deed, gait)
        if not self.ends and not deed.by and self._returns():
            self.ends += filter(None, [self.earlier])
            if not self.earlier:
                self.account.skip(self.clause.start, self.clause.end, "leads to any free place")
        if self.ends:
            for aside in (aside for aside in self.asides if aside.kind in (METRES, SECONDS)):
                self.account.skip(aside.start, aside.end, "is not kept to, since they go all the way")
            return [replace(deed, to=end, by=None) for end in self.ends]
        if "again" in self._ways():
            there = Shift(A_WAY["ahead"], 0.0, math.pi)
            return [replace(deed, by=there), replace(deed, by=there)]
        return [deed]

    def turn(self, source: str) -> Deed:
        return Deed(WALK, source=source, by=turn_of(self._ways()))

    def _ways(self) -> list[str]:
        return [str(aside.value) for aside in self.asides if aside.kind == WAY]

    def _returns(self) -> bool:
        return "back_or_again" in self._ways() or self.verb.tags["gait"].endswith((" back", "return", "retrace steps"))

    def _behaviour(self, gait: Gait) -> str:
        means = next((way for way in self._ways() if way in (SNEAK, RUN) and gait.means == WALK), gait.means)
        stands_in = means not in self.gaits.behaviours and gait.otherwise
        behaviour = self.gaits.available(gait.otherwise if stands_in else means, self.verb.typed)
        if (stands_in or gait.roughly) and self.verb.end > self.verb.start:
            self.account.skip(self.verb.start, self.verb.end, f"is staged as a plain {behaviour}")
        return behaviour

    def _pace(self, gait: Gait) -> float:
        own = 1.0 if gait.otherwise and gait.means in self.gaits.behaviours else gait.pace
        pace = own * math.prod(float(way) for way in self._ways() if way[0].isdigit())
        return bounded(pace)

    def _directed(self, deed: Deed, gait: Gait) -> Deed:
        """To step back is to go backwards, but to walk back is to return."""
        ways = [*self._ways(), gait.way]
        metres = next((float(aside.value) for aside in self.asides if aside.kind == METRES), None)
        stepped = self.verb.get("gait") in ("step", "move", "edge", "inch", "shuffle", "stagger", "stumble") or metres
        ways += ["back"] if self._returns() and stepped and not self.ends else []
        side = next((way for way in ways if way in SIDE_STEPS), "left" if "aside" in ways else "")
        way = "back" if "back" in ways else side or ("ahead" if "ahead" in ways else "")
        sideways = bool(side) and ("aside" in ways or (bool(stepped) and (metres or 0) < 2 * A_WAY["ahead"] / 3))
        behaviour = RUN_BACK if deed.gait == RUN and RUN_BACK in self.gaits.behaviours else BACK
        behaviour = behaviour if way == "back" else SIDE_STEPS[side] if sideways else deed.gait
        if behaviour != deed.gait:
            deed = replace(deed, gait=self.gaits.available(behaviour, f"{self.verb.typed} ({behaviour})"))
        seconds = next((float(aside.value) for aside in self.asides if aside.kind == SECONDS), None)
        metres = metres or (seconds and seconds * deed.pace * SPEEDS.get(deed.gait, SPEEDS[WALK] / 2))
        if not way and (not metres or "around" in ways):
            for aside in (aside for aside in self.asides if aside.kind != WAY and not self.ends):
                self.account.skip(aside.start, aside.end, "is not kept to")
            return deed
        if way in SIDE_STEPS:
            sign = 1 if way == "left" else -1
            length = metres or A_WAY[way if sideways else "ahead"]
            return replace(deed, by=Shift(0.0, sign * length, 0.0 if sideways else sign * math.pi / 2))
        return replace(deed, by=Shift((-1 if way == "back" else 1) * (metres or A_WAY[way])))

    def _place(self, complement: Complement) -> None:
        phrase, said = complement.phrase, self.account.text[complement.start : complement.phrase.start]
        said, via = " ".join(said.lower().split()), complement.via
        if complement.negated:
            return self.account.skip(complement.start, phrase.end, "is negated, so it is not staged")
        if phrase.head.spelling in _WHOLE and not phrase.of and via != "to":  # "across the room"
            return None
        escorts = self.gaits.by_verb[self.verb.tags["gait"]].escorts and via == DIRECT and not phrase.noun
        if escorts and len(self.clause.complements) > 1 and (other := self.named(phrase)):
            return self.led.append(other)
        self.resumes = self.resumes or (via == "to" and phrase.head.spelling == "seat" and bool(phrase.whose))
        leaves = said in _OFF or (via == DIRECT and self.verb.get("gait") in ("leave", "exit", "flee"))
        also_near = via == "near" and complement.also and bool(self.ends)
        leads = (
            (via in _ENDS or said in _NEAR or also_near)
            and not leaves
            and not (via == DIRECT and phrase.bare and self.ends)
        )
        leads = leads and (not self.ends or via == "to" or complement.also)
        end = self.named(phrase) if (leads or leaves) and phrase.kind in (THING, IT, PERSON, UNKNOWN) else ""
        meant = via == "to" or (via in (DIRECT, "for") and not phrase.bare)
        if leads and meant and not end and phrase.kind == UNKNOWN:
            raise self.gaits.vocabulary.refusal("object", phrase.typed, usual=("table",))
        if end and end != "floor":
            self.origin, self.ends = (end, self.ends) if leaves else (self.origin, [*self.ends, end])
            if phrase.kind == THING:
                self.account.describe(word for word in phrase.words if word is not phrase.head)
            if said == "behind" or phrase.portion:
                self.account.skip(complement.start, phrase.end, "is staged as any free place beside it")
        elif phrase.kind == SETTING and via == "to":
            self.account.skip(complement.start, phrase.end, "is staged as any free place")
        else:
            self.account.skip(complement.start, phrase.end)
        return None
