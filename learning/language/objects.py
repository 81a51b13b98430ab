"""Which of a clause's complements is the object of its verb."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .lexicon import DIRECT, Lexicon, Sense
from .phrases import CONTENT, IT, PART, PERSON, THING, UNKNOWN, Phrase
from .syntax import Complement

REMEMBERED = 4  # things that `it` may mean
_ASIDE = ("near", "beside", "front", "by", "of", "for", "with")  # the last choices of a taught verb


@dataclass(frozen=True)
class Objects:
    lexicon: Lexicon
    things: Sequence[Phrase]  # mentioned so far, the likeliest `it` last

    def find(self, sense: Sense, complements: Sequence[Complement]) -> tuple[Complement | None, Phrase | None]:
        """The object of this sense; or else an unknown word that stands in its place."""
        frame, stranger = self.lexicon.verbs[sense.means], None
        moved = complements and complements[0].via == DIRECT and complements[0].phrase.kind == THING
        if moved and DIRECT not in sense.via and not frame.taught:  # "lays the book on the bed"
            return None, None
        candidates = self._candidates(sense, complements)
        if len(candidates) > 1 and candidates[0].phrase.kind == PERSON and candidates[1].via == DIRECT:
            del candidates[0]  # "reads her son a story"
        for complement in candidates:
            noun = self.noun(complement.phrase, sense)
            if noun and sense.fits(noun):
                return complement, None
            if self._is_strange(complement, sense):
                stranger = stranger or self.meant(complement.phrase, sense)
                # "Sits in a kimono on the bed" and "eats soup from a bowl" go on to the object.
                if complement.via != "in" and not frame.taught:
                    break
            elif noun or (complement.phrase.kind == PERSON and not frame.content and not frame.posture):
                break
        return None, stranger

    def noun(self, phrase: Phrase, sense: Sense) -> str:
        """The category that a phrase names, or that it implies for this sense: a TV, for watching `a film`."""
        frame, phrase = self.lexicon.verbs[sense.means], self.meant(phrase, sense)
        if phrase.kind == CONTENT and (sense.only or not frame.content) and not frame.posture:
            noun = phrase.head.get("content") or ""
            return noun if noun in frame.usual else ""
        return phrase.noun

    def meant(self, phrase: Phrase, sense: Sense) -> Phrase:
        """The phrase itself, unless it is `it`."""
        if phrase.kind != IT:
            return phrase
        liked = sense.only or self.lexicon.verbs[sense.means].usual
        recent = self.things[: -REMEMBERED - 1 : -1]
        fitting = [thing for thing in recent if (thing.noun or thing.head.get("content")) in liked]
        return next(iter(fitting or recent), phrase)

    def latest(self, nouns: Sequence[str]) -> str:
        """The one of these that was mentioned last, if any: the seat, in "sits next to her"."""
        return next((thing.noun for thing in self.things[: -REMEMBERED - 1 : -1] if thing.noun in nouns), "")

    def _candidates(self, sense: Sense, complements: Sequence[Complement]) -> list[Complement]:
        frame = self.lexicon.verbs[sense.means]
        if frame.taught:
            close = [one for one in complements if one.via not in _ASIDE]
            usual = [one for one in complements if one.phrase.noun in frame.usual]
            if close and close[0].via == DIRECT:
                return [close[0], *usual]
            return [*usual, *close] if usual or close or not frame.needs else list(complements)
        found = [one for one in complements if self._leads_to_object(one, sense)]
        # In "watches a film on the laptop" the film is not the object.
        return [one for one in found if one.phrase.kind != CONTENT] if any(one.phrase.noun for one in found) else found

    def _leads_to_object(self, complement: Complement, sense: Sense) -> bool:
        frame, via, noun = self.lexicon.verbs[sense.means], complement.via, complement.phrase.noun
        if via == "at" and frame.posture:  # "at the foot of the bed", but not "at the end of the table"
            return bool(complement.phrase.portion) and noun in frame.usual
        if via not in sense.via or not noun or noun in frame.usual or sense.only:
            return via in sense.via
        seats = (bare for bare in self.lexicon.bare if self.lexicon.verbs[bare.means].posture)
        seated = frame.pastime and any(via in seat.via and seat.fits(noun) for seat in seats)
        return via not in frame.where and not seated

    def _is_strange(self, complement: Complement, sense: Sense) -> bool:
        """Whether it must be meant as the object, and is none that is known."""
        frame, via = self.lexicon.verbs[sense.means], complement.via
        phrase = self.meant(complement.phrase, sense)
        named = phrase.head.capitalised and phrase.bare
        if phrase.kind in (PERSON, PART, THING, IT) or phrase.head.has("adjective") or named:
            return False
        if frame.content and via in (DIRECT, "to", "with"):
            return False
        if phrase.kind != UNKNOWN:
            return via == DIRECT and not frame.posture and not phrase.bare
        if phrase.bare and (via == "in" or (via == DIRECT and frame.posture)):  # "in anguish", "sits aghast"
            return False
        return via == "on" or via not in frame.where or phrase.determiner != "known"
