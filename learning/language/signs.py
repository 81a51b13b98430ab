"""Finds the words of gestures among a text's terms, and makes one verb of each: "gives a thumbs up"."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from .inflection import BASE, GERUND, PRESENT, verb_forms
from .lexicon import DIRECT, Lexicon, items_of, table_of
from .terms import NOUNS, Term, Terms
from .vocabulary import spelling_of

FURTHEST = 8  # terms from `gives` to what is given
_ARTICLES = ("a", "an", "the", "one", "both", "of", "his", "her", "their", "my", "your")
_ALIKE = {"on": "to", "under": "to", "hands": "hand", "heads": "head", "chins": "chin"}  # after a phrase's first word


class Sign(NamedTuple):
    """All that the language knows of a gesture."""

    words: tuple[str, ...] = ()  # beside its name. The first word of each is inflected
    aims: bool = False  # it has targets of its own, as pointing does


Signs = Mapping[str, Sign]  # by name; a word that two share is the later one's


class _Found(NamedTuple):
    name: str
    form: str
    end: int  # the index of the term after it
    length: int  # in words
    between: tuple[Term, ...]  # `his` and `left`, in "holds up his left hand"


@functools.cache
def sign_table() -> dict[str, Any]:
    return table_of("signs")


def with_signs(terms: Terms, text: str, lexicon: Lexicon, signs: Signs) -> Terms:
    """Each such verb is tagged `gesture`, with the gesture's name."""
    finder, kept, index = _Finder(terms, text, lexicon, signs), Terms(), 0
    while index < len(terms):
        made, end = finder.as_noun(index) or finder.as_verb(index) or ([terms[index]], index + 1)
        if made[0].has("gesture") and terms[index].spelling == "with":
            if (lead := finder.leads.get(terms.at(index - 1).spelling)) and lead[0] == "replying":
                made = [replace(made[0], start=kept.pop().start, tags={**made[0].tags, "form": lead[1], "replies": ""})]
            elif (
                own := next((place for place in kept.since("joint") if kept[place].has("gesture")), None)
            ) is not None:
                how = made.pop(0)  # "greets her with a nod"
                kept[own] = replace(kept[own], tags={**how.tags, "form": kept[own].form})
            elif not kept.at(len(kept) - 1).has("joint"):
                kept.append(Term("-", terms[index].start, terms[index].start, "", {"joint": "comma"}))
        kept += made
        index = end
    return kept


@dataclass
class _Finder:
    terms: Terms
    text: str
    lexicon: Lexicon
    signs: Signs

    def __post_init__(self) -> None:
        self.phrases: dict[str, list[tuple[list[str], str, str]]] = {}  # by first word: the words, a name and a form
        said = [(word, name) for name, sign in reversed(list(self.signs.items())) for word in sign.words]
        for phrase, name in (*said, *((name, name) for name in self.signs)):
            for words in self._orders(spelling_of(phrase).split()):
                for first, form in reversed(list(verb_forms(words[0], self.lexicon.irregular))):
                    self.phrases.setdefault(first, []).append(([first, *words[1:]], name, form))
        self.leads = {
            word: (kind, form)
            for kind in ("giving", "placing", "signalling", "replying")
            for verb in items_of(sign_table()[kind])
            for word, form in verb_forms(verb, self.lexicon.irregular)
        } | {"with": ("with", GERUND)}

    def as_verb(self, index: int) -> tuple[list[Term], int] | None:
        terms = self.terms
        owned = terms[index].has("possessive") and terms.at(index - 1).has("joint") and terms.at(index + 1).has("part")
        found = self._match(index + owned)
        if not found or (owned and found.length == 1):  # "his hand on his chin"
            return None
        if not (owned or self._acts(index, found)) or self._means_more(index + owned, found):
            return None
        form = GERUND if terms[index + owned].has("part") and terms.at(index - 1).has("joint") else found.form
        verb, last = self._verb(index, found._replace(form=form)), terms[found.end - 1]
        whom = [t for t in found.between if t.has("object", "name") or (t.spelling == "her" and not last.has(*NOUNS))]
        whom = [replace(term, tags={"object": "person"}) if term.spelling == "her" else term for term in whom]
        if whom:
            tags = {kind: value for kind, value in verb.tags.items() if kind != "whose"}
            verb = replace(verb, end=terms[index].end, tags=tags)
        return [verb, *whom], found.end

    def as_noun(self, index: int) -> tuple[list[Term], int] | None:
        """The verb, and after it whoever the gesture is given to."""
        terms = self.terms
        kind, form = self.leads.get(terms[index].spelling, ("", ""))
        for place in range(index + 1, index + FURTHEST) if kind not in ("", "replying") else ():
            if terms.at(place).has("joint", "thing"):
                break
            if not (found := self._match(place)) or found.form not in (BASE, PRESENT):
                continue
            named = terms.at(found.end).spelling in items_of(sign_table()["kinds"])
            first, end = self._opening(index, place), found.end + named
            whom, bodily = terms[index + 1 : first], terms[place].has("part") and found.length > 1
            if kind == "signalling":
                whom = [term for term in whom if term.spelling not in ("to", "for")]
            elif not (named or bodily) and (
                kind == "placing" or first == place or terms[place].has("part", "still", "name")
            ):
                return None
            follows = terms.at(end).has("thing") or (terms.at(end).spelling == "of" and not self._is_hand(end + 1))
            if follows or any(term.has("preposition", "negation") for term in whom) or (whom and kind == "with"):
                return None
            found = found._replace(form=form, end=end, between=(*terms[first:place], *found.between))
            verb = self._verb(index, found)
            return [replace(verb, end=terms[index].end) if whom else verb, *whom], end
        return None

    def _orders(self, words: Sequence[str]) -> Iterator[list[str]]:
        """One holds up a hand, or holds a hand up."""
        if words:
            rest = [_ALIKE.get(word, word) for word in words[1:] if word not in _ARTICLES]
            yield [words[0], *rest]
            if len(rest) > 1 and "particle" in self.lexicon.words.get(rest[0], {}):
                yield [words[0], *rest[1:], rest[0]]

    def _match(self, index: int) -> _Found | None:
        """The longest phrase that starts here."""
        found = []
        for words, name, form in self.phrases.get(self.terms.at(index).spelling.partition(" ")[0], ()):
            left, end, between = words, index, []
            while left:
                term = self.terms.at(end)
                own = [_ALIKE.get(w, w) if n or end > index else w for n, w in enumerate(term.spelling.split())]
                if own and own == left[: len(own)]:
                    left = left[len(own) :]
                elif end > index and _may_part(term, end == index + 1 and len(left) == 1):
                    between.append(term)
                else:
                    break
                end += 1
            parted = any(term.has("object", "name") for term in between)
            found += (
                []
                if left or (parted and self.terms[end - 1].has("part"))
                else [_Found(name, form, end, len(words), tuple(between))]
            )
        return max(found, key=lambda each: each.length, default=None)

    def _opening(self, lead: int, noun: int) -> int:
        """Where the phrase of a noun begins: "a quick little nod"."""
        for place in range(noun - 1, lead, -1):
            term = self.terms[place]
            if term.has("determiner", "number") or (term.has("possessive") and self.terms[noun].has("part")):
                return place - (term.has("number") and self.terms[place - 1].spelling == "a")
            if not (term.has("adjective", "age") or not (term.tags or term.capitalised)):
                return place + 1
        return lead + 1

    def _acts(self, index: int, found: _Found) -> bool:
        """Whether it stands where a verb can, and is no noun or name."""
        before, term, after = self.terms.at(index - 1), self.terms[index], self.terms.at(found.end)
        if term.has("name") or before.has("possessive", "owner") or before.get("determiner") in ("new", "known"):
            return False
        if before.has("number") and not self.terms.at(index - 2).has("joint", "determiner"):  # "makes three points"
            return False
        if before.has("preposition") and before.spelling != "to" and found.form != GERUND:
            return False
        if found.form != BASE:
            return True
        noun = found.length == 1 and term.has("part", "thing", "portion", "setting")
        led = before.has("pronoun", "determiner", "name", "role", "auxiliary", "negation")
        return not (before.has("adjective") or before.spelling == "one" or after.spelling == "of" or (noun and not led))

    def _means_more(self, index: int, found: _Found) -> bool:
        """A word keeps a meaning that is staged: one talks on the phone, circles a table, and stops."""
        term, rest = self.terms[index], list(takewhile(lambda each: not each.has("joint"), self.terms[found.end :]))
        verb = term.get("verb") or ""
        senses = self.lexicon.senses.get(verb, ())
        if found.length == 1 and verb in self.lexicon.verbs:
            return True
        if found.length == 1 and term.has("gait", "still", "negation"):  # but "circles a finger"
            return not (rest and self._is_hand(found.end + len(rest) - 1) and not any(t.has("thing") for t in rest))
        if found.length == 1 and any(not sense.only for sense in senses):
            return True
        via = DIRECT
        for each in () if self.terms[found.end - 1].has("part") or term.has("part") else rest:
            via = each.get("preposition") or via
            own = found.length == 1 or via in ("on", "in")
            if own and each.has("thing") and any(s.fits(each.tags["thing"]) and via in s.via for s in senses):
                return True
        return False

    def _is_hand(self, index: int) -> bool:
        ahead = (term for term in self.terms[index:] if term.has("joint", *NOUNS) and not term.has("adjective"))
        return any(term.spelling in items_of(sign_table()["parts"]) for term in list(ahead)[:1])

    def _verb(self, index: int, found: _Found) -> Term:
        tags = {"verb": "", "form": found.form, "gesture": found.name}
        paces = {word: pace for pace, words in sign_table()["paces"].items() for word in items_of(words)}
        for term in found.between:
            tags |= {"hand": term.spelling} if term.spelling in ("left", "right", "both") else {}
            tags |= {"pace": paces[term.spelling]} if term.spelling in paces else {}
            tags |= {"times": term.tags["number"]} if term.has("number") and term.spelling != "one" else {}
            tags |= {"whose": term.tags["possessive"]} if term.has("possessive") else {}
        start, end = self.terms[index].start, self.terms[found.end - 1].end
        return Term(spelling_of(self.text[start:end]), start, end, self.text[start:end], tags)


def _may_part(term: Term, before_particle: bool) -> bool:
    """Whether it may stand inside a phrase: "holds up his left hand", "waves him over"."""
    describes = term.spelling in _ARTICLES or term.has("adjective", "number") or term.adverb
    return describes or (before_particle and term.has("object", "name"))
