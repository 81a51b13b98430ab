"""What a clause with a gesture's verb says: at what, how often, with which hand, and for how long."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..errors import PiGraphError
from .accounts import Account
from .asides import SECONDS, WAY, Aside
from .gaits import Gaits
from .goings import bounded
from .itinerary import MOST_TIMES, Gesture
from .lexicon import DIRECT
from .phrases import IT, PERSON, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement
from .terms import Term
from .vocabulary import quoted

_AT = ("at", "to")


@dataclass
class Gesturing:
    """Reads one clause. What is not staged is noted in the account."""

    clause: Clause
    verb: Term
    asides: Sequence[Aside]
    gaits: Gaits
    account: Account
    named: Callable[[Phrase], list[str]]  # the noun or the people's keys that a phrase means
    rest: list[Complement] = field(default_factory=list)  # which may say where they are: "from the couch"

    def gesture(self) -> Gesture:
        verb, account = self.verb, self.account
        name, times = verb.tags["gesture"], verb.get("times")
        if times and not 0 < int(times) <= MOST_TIMES:
            raise PiGraphError(f"{quoted(verb.typed)} can be done from 1 to {MOST_TIMES} times, not {times}.")
        aims, targets = self.gaits.signs[name].aims, (verb.get("ways") or "").split()
        for complement in self.clause.complements:
            targets += self._targets(complement, aims)
        seconds, paces = None, [float(verb.get("pace") or 1)]
        for aside in self.asides:
            if aside.kind == SECONDS:
                seconds = float(aside.value)
            elif aside.kind == WAY and str(aside.value)[0].isdigit():
                paces.append(float(aside.value))
            elif aside.value != "plain":
                account.skip(aside.start, aside.end)
        account.describe(word for word in self.clause.words if not word.has("whose", "manner"))
        for word in (self.clause.part, *(word for word in self.clause.words if word.has("whose", "manner"))):
            if word:
                account.skip(word.start, word.end)
        if asked := verb.get("asks"):
            account.skip(int(asked.split()[0]), int(asked.split()[1]))
        pace = bounded(math.prod(paces))
        return Gesture(name, tuple(targets), int(times) if times else None, verb.get("hand") or "", seconds, pace)

    def _targets(self, complement: Complement, aims: bool) -> list[str]:
        phrase, via = complement.phrase, complement.via
        # One indicates a couch, but neither waves a book nor "points a pen at the TV" is aimed at the first thing.
        said = any(one.via in _AT and one.start < one.phrase.start for one in self.clause.complements)
        direct = via == DIRECT and (phrase.kind == PERSON or phrase.named or (aims and not said))
        someone = via in ("with", "for") and (phrase.kind == PERSON or phrase.head.capitalised)
        if complement.negated:
            self.account.skip(complement.start, phrase.end, "is negated, so it is not staged")
            return []
        if not (via in _AT or direct or someone):
            seat = via == "from" and phrase.noun in self.account.lexicon.verbs["sit"].usual
            self.rest.append(replace(complement, via="on") if seat else complement)
            return []
        found = self.named(phrase) if phrase.kind in (THING, IT, PERSON, UNKNOWN) else []
        if not found and aims and phrase.kind == UNKNOWN and (via in _AT or not phrase.bare):
            raise self.gaits.vocabulary.refusal("object", phrase.typed, usual=("table",))
        if not found:
            self.account.skip(complement.start, phrase.end)
        elif phrase.kind == THING:
            self.account.describe(word for word in phrase.words if word is not phrase.head)
        return ["down" if each == "floor" else each for each in found]
