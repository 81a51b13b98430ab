"""What a clause says that leads nowhere: getting up, waiting, and standing by something."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..beat import Action
from .accounts import Account
from .errands import Errands
from .gaits import WALK, Gaits
from .itinerary import Cue, Deed
from .lexicon import DIRECT
from .phrases import UNKNOWN, Phrase
from .syntax import Clause, Complement

SEAT = Action("sit", "chair")  # that someone gets up from, when none is said


@dataclass
class Stay:
    """Reads one clause into someone's errands. What is not staged is noted in the account."""

    clause: Clause
    gaits: Gaits
    account: Account
    errands: Errands
    named: Callable[[Phrase], str]
    source: str

    def rise(self) -> None:
        clause, account, off = self.clause, self.account, None
        for complement in clause.complements:
            noun = self.named(complement.phrase)
            if noun in (*account.lexicon.verbs["sit"].usual, "floor") and not off:
                off = Action("lie" if noun in ("bed", "floor") else "sit", noun)
            elif complement.phrase.kind == UNKNOWN and complement.via in ("from", "off", "of", DIRECT):
                raise self.gaits.vocabulary.refusal("object", complement.phrase.typed, usual=(SEAT.noun,))
            else:
                account.skip(complement.start, complement.phrase.end)
        account.describe(clause.words)
        if not off and not self.errands.posture:
            if self.errands.deeds:
                return account.skip(clause.start, clause.end, "is not staged, since they stand already")
            account.skip(clause.start, clause.end, f"is staged from a {SEAT.noun}")
            off = SEAT
        return self.errands.rise(off, self.source)

    def wait(self, cue_of: Callable[[Phrase], Cue | None]) -> None:
        """Where, and for whom."""
        self.account.describe(self.clause.words)
        for complement in self.clause.complements:
            if complement.phrase.noun and complement.via in ("at", "by", "beside", "front", "near"):
                self.stand_at(complement)
            elif complement.via == "for" and (cue := cue_of(complement.phrase)):
                self.errands.expect(cue)
            else:
                self.account.skip(complement.start, complement.phrase.end)

    def stand_at(self, landmark: Complement) -> None:
        errands, noun = self.errands, landmark.phrase.noun
        self.account.staged(landmark.start, landmark.phrase.end)
        if errands.place != noun or errands.posture:
            errands.add(Deed(WALK if errands.deeds else "", noun, source=self.source))
