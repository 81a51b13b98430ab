"""Cuts a sentence into its verbs, each with its subjects and the words that follow it. Nothing is refused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..language.inflection import BASE, GERUND, PAST, PRESENT
from ..language.terms import Term, Terms
from .glossary import listed
from .nouns import Noun, is_adverb, noun_at

NEGATED = "It is negated, so it is not acted."
SUPPOSED = "It is only wished, tried or supposed, so it is not acted."
EARLIER = "It happens at another time, so it is not acted."
PASSIVE = "It does not say who does it, so it is not acted."
LONGEST = 60  # terms between two joints that are read
_SAME_PAST = ("put", "set", "shut", "read", "hit", "cut", "let", "lay", "burst")
_POSED = (
    "seat",
    "sit",
    "slump",
    "slouch",
    "perch",
    "sprawl",
    "curl",
    "sleep",
    "stretch",
    "settle",
    "prop",
    "stand",
    "hunch",
)


@dataclass(eq=False)
class Predicate:
    subjects: list[Noun]  # shared by those that have the same ones
    verb: Term | None  # None for words that only describe
    words: list[Term]  # after the verb
    start: int  # in the sentence
    end: int
    unreal: str = ""  # why it does not happen
    together: bool = False  # with the one before
    past: bool = False
    link: set[str] = field(default_factory=set)  # the joints before it
    fronted: list[Term] = field(default_factory=list)  # "At the desk, she types"
    repeats: bool = False  # its verb is that of the one before: "and the bottle"

    @property
    def lemma(self) -> str:
        return (self.verb.get("verb") or "") if self.verb else ""


def predicates_of(terms: Terms) -> list[Predicate]:
    """In the order in which they happen. Those of a sentence with no subject have none."""
    reader = _Reader()
    for link, piece in _pieces(terms):
        reader.read(link, piece)
    found = reader.finish()
    for index in range(1, len(found)):
        one, two = found[index - 1 : index + 1]
        if "after" in two.link or (index == 1 and "before" in one.link):
            found[index - 1 : index + 1] = two, one
        elif index == 1:
            two.together, one.together = two.together or bool(one.link & {"as", "while"}), False
    return found


def _pieces(terms: Terms) -> Iterator[tuple[set[str], Terms]]:
    link: set[str] = set()
    piece, skipped = Terms(), 0
    for index, term in enumerate(terms):
        after = terms.at(index + 1)
        listing = piece and piece[-1].has("adjective") and len(piece) > 1 and piece[-2].has("determiner", "possessive")
        if listing and term.typed in (",", "and") and after.open and not after.has("verb"):  # "a big, red mug"
            continue
        chases = term.spelling == "after" and after.has("object", "person") and terms.at(index + 2).has("joint")
        relative = term.spelling == "that" and piece and after.has("verb", "modal", "person", "pronoun")
        relative = relative and not after.has("thing")
        sign = _sign_after(terms, index)
        if index < skipped:
            continue
        if sign:  # "with a nod" is "nodding"
            yield from [(link, piece)] * bool(piece)
            link, piece, skipped = (
                {"-"},
                Terms([replace(terms[sign], tags={**terms[sign].tags, "form": GERUND})]),
                sign + 1,
            )
        elif chases:
            piece.append(replace(term, tags={"preposition": "to"}))
        elif term.has("joint", "supposing", "lacking") or relative or (term.spelling == "so" and not piece):
            if piece:
                yield link, piece
                link, piece = set(), Terms()
            link |= {term.spelling, *(kind for kind in ("supposing", "lacking") if term.has(kind))}
            link |= {"supposing"} if relative else set()
        else:
            piece.append(term)
    if piece:
        yield link, piece


def _sign_after(terms: Terms, index: int) -> int | None:
    if terms[index].spelling != "with" or terms.at(index + 1).spelling != "a":
        return None
    at = next((n for n in (index + 2, index + 3) if terms.at(n).has("sign")), None)
    return at if at and terms.at(at + 1).spelling != "of" else None


@dataclass
class _Reader:
    found: list[Predicate] = field(default_factory=list)
    subjects: list[Noun] = field(default_factory=list)
    waiting: list[Noun] = field(default_factory=list)  # named, and with no verb yet
    fronted: list[Term] = field(default_factory=list)
    last: Predicate | None = None  # with a verb
    doubt: str = ""  # why the rest of the sentence does not happen
    resumed: list[Noun] = field(default_factory=list)  # the subjects before a clause that interrupts

    def read(self, link: set[str], terms: Terms) -> None:
        if len(terms) > LONGEST:
            return self._describe(link, terms)
        first = _after_adverbs(terms, 0)
        if self._is_verb(terms, first, link):
            return self._verb_first(link, terms, first)
        index = first
        when = noun_at(terms, first, subject=True)
        if when and when[0].head.has("setting") and terms.at(when[1]).spelling == "later":  # "A moment later she"
            first = index = when[1] + 1
            if first == len(terms):
                return self._describe(link, terms)
        while terms.at(index).has("preposition", "particle") and not terms[index].has("thing"):
            place = noun_at(terms, index + 1, subject=True) if terms[index].has("preposition") else None
            index = place[1] if place else index + 1
        if index > first and terms.at(index).has("verb") and self._inverted(link, terms, index):
            return None
        if (subject := noun_at(terms, index, subject=True)) and self._clause(link, terms, index, *subject):
            return None
        return self._verbless(link, terms, first)

    def finish(self) -> list[Predicate]:
        if self.waiting and self.fronted and not self.last:  # "Mara at the window."
            self._add(set(), self.waiting, Terms([_be(self.fronted[0].start), *self.fronted]), 0, self.fronted[0].start)
        elif self.waiting:
            self.found.append(Predicate(self.waiting, None, [], self.waiting[0].terms[0].start, self.waiting[-1].end))
        elif self.fronted:
            self._describe(set(), Terms(self.fronted))
        return self.found

    def _is_verb(self, terms: Terms, index: int, link: set[str]) -> bool:
        """Whether a piece begins with one."""
        term, after = terms.at(index), terms.at(index + 1)
        takes = after.starts_object or after.has("person")
        if not term.has("verb"):
            follows = bool(self.last or self.waiting) and not (after.has("verb") and not takes)
            inflected = term.form == PRESENT or (term.form != BASE and takes)
            return not term.tags and inflected and (follows or takes)
        if term.has("part"):  # "heads for the door", but "hands in his pockets"
            leads = after.spelling in ("to", "for", "toward", "towards", "out", "off", "away", "back", "over")
            return term.form == PRESENT and (takes or (leads and term.get("verb") in ("head", "back", "hand")))
        if term.has("staged") and term.form == PRESENT and (self.last or self.waiting) and not after.has("verb"):
            return True
        if term.spelling in ("enter", "exit", "exeunt"):
            return True
        if term.has("thing") or (term.has("role", "setting", "abstract") and not self.last and not self.waiting):
            return term.form != BASE and (takes or (after.has("particle") and not term.has("abstract")))
        if term.form == BASE:
            plural = self.last and self.last.verb and self.last.verb.form in (BASE, PAST)
            return bool(plural or len(self.waiting) > 1 or term.spelling in (*_SAME_PAST, "do"))
        if term.form == PRESENT:
            return bool(self.last or self.waiting) or not (
                after.has("verb") and after.form == BASE and not after.has("particle")
            )
        return not (after.has("person", "role") and term.form == PAST and not self.last and not self.waiting)

    def _verb_first(self, link: set[str], terms: Terms, first: int) -> None:
        verb = terms[first]
        staged = verb.spelling in ("enter", "exit", "exeunt") or ("so" in link and verb.get("verb") == "do")
        if staged and not self.waiting and self._inverted(link, terms, first):
            return
        if "who" in link and self.last and self.last.lemma == "be" and not self.waiting:  # "is a man who sits"
            self.doubt = SUPPOSED
        elif "who" in link and not self.waiting:
            named = [term for each in self.found[-1:] for term in each.words if term.has("person", "role")]
            self.resumed, self.subjects = self.subjects, [Noun((term,)) for term in named[-1:]] or [Noun((verb,))]
        elif self.waiting:
            self.subjects, self.waiting = self.waiting, []
        elif self.resumed and verb.form != GERUND and ("-" in link or not self.subjects[0].is_person):
            self.subjects, self.resumed, self.doubt = self.resumed, [], ""
        self._add(link, self.subjects, terms, 0, terms[0].start)

    def _inverted(self, link: set[str], terms: Terms, index: int) -> bool:
        """As in "Enter MARA" and "In walks Theo"."""
        subject = noun_at(terms, index + 1)
        if not subject or not subject[0].is_person or terms[index].form == GERUND:
            return False
        self.subjects, verb = [subject[0]], terms[index]
        too = [Term("too", verb.end, verb.end, "", {"filler": ""})] * (verb.get("verb") == "do")
        self._add(link, self.subjects, Terms([verb, *too, *terms[:index], *terms[subject[1] :]]), 0, terms[0].start)
        self.found[-1].end, self.found[-1].link = terms[-1].end, {*link, "inverted"}
        return True

    def _clause(self, link: set[str], terms: Terms, first: int, subject: Noun, index: int) -> bool:
        """A subject and its verb, between which may be a place: "A man in a suit enters"."""
        start = index
        while terms.at(index).has("preposition") and (place := noun_at(terms, index + 1, subject=True)):
            index = place[1]
        verb = terms.at(_after_adverbs(terms, index))
        if not (verb.has("verb") or (not verb.tags and verb.typed[:1].isalpha())):
            return False
        plural = verb.form == BASE or verb.spelling in ("are", "were") or (verb.form == PAST and not self.last)
        if not subject.is_person and verb.form in (GERUND, PAST) and (self.last or self.waiting) and "-" in link:
            self._describe(link, terms)  # "her hands shaking"
            return True
        if self.waiting and not (plural and link & {"and", "&"}):
            if subject.head.has("pronoun") and self.fronted and self.waiting[0].is_person:
                self.fronted = []
            self.found.append(Predicate(self.waiting, None, [], self.waiting[0].terms[0].start, self.waiting[-1].end))
            self.waiting = []
        dangling = [each for each in self.found if each.verb and not each.subjects]  # "Sighing, she sits"
        aside = link & {"supposing", "as", "while", "where"} and self.last
        self.resumed, self.subjects, self.waiting = self.subjects if aside else [], [*self.waiting, subject], []
        for each in dangling:
            each.subjects = self.subjects
        self.fronted += [*terms[:first], *terms[start:index]]
        self._add(link, self.subjects, terms, index, self.subjects[0].terms[0].start, own=True)
        return True

    def _verbless(self, link: set[str], terms: Terms, first: int) -> None:
        last, found = self.last, noun_at(terms, first)
        noun = found[0] if found else None
        joined = bool(link & {"and", "then", "&"})
        if link & {"supposing", "lacking", "as", "after", "before"}:
            return self._describe(link, terms)
        if last and "inverted" in last.link and noun and noun.is_person and joined:
            return last.subjects.append(noun)
        if last and last.verb and not self.waiting:
            leads = terms.at(first).has("preposition", "particle")
            if noun and found and noun.head.has("person") and terms.at(found[1]).starts_object:  # ", Anna the bottle"
                self.subjects = [noun]
                return self._add(link, self.subjects, Terms([last.verb, *terms[found[1] :]]), 0, terms[0].start, True)
            listed_too = noun and (noun.thing or (noun.is_person and joined)) and "hand" not in terms[-1].spelling
            if joined and leads and not last.verb.has("person") and last.words:
                return self._repeat(link, last, list(terms))
            if listed_too and found and last.words and (joined or found[1] == len(terms)) and self.found[-1] is last:
                lead = next((n for n, term in enumerate(last.words) if not term.has("preposition", "particle")), 0)
                if lead < len(last.words) and not last.words[lead].has("joint"):
                    return self._repeat(link, last, [*last.words[:lead], *terms])
            if leads and self.found[-1] is last:
                last.words, last.end = [*last.words, *terms], terms[-1].end
                return None
        if (
            noun
            and found
            and (not self.waiting or joined or noun.head.has("person"))
            and not (last and not noun.is_person)
        ):
            if self.waiting and not joined and not self.waiting[-1].head.has("person"):
                self.waiting.pop()  # "her son, THEO"
            if noun.is_person or noun.terms[0].has("determiner", "possessive") or noun.thing:
                self.waiting.append(noun)
                self.fronted += terms[found[1] :]
                return None
        if not last and terms.at(first).has("preposition"):
            self.fronted += terms
            return None
        return self._describe(link, terms)

    def _repeat(self, link: set[str], last: Predicate, words: list[Term]) -> None:
        place = next((n for n, term in enumerate(words) if n and term.get("preposition") in ("in", "on", "to")), 0)
        if place and not any(term.has("preposition") for term in last.words):  # "this and that in the bowl"
            last.words = [*last.words, *words[place:]]
        self.last = replace(last, words=words, end=words[-1].end, link=link, together=False, fronted=[], repeats=True)
        self.found.append(self.last)

    def _describe(self, link: set[str], terms: Terms) -> None:
        owners = self.waiting or self.subjects
        self.found.append(
            Predicate(owners, None, list(terms), terms[0].start, terms[-1].end, link=link - {"after", "before"})
        )

    def _add(
        self, link: set[str], subjects: list[Noun], terms: Terms, index: int, start: int, own: bool = False
    ) -> None:
        """`own` subjects are said in this piece."""
        index, unreal, past = _main_verb(terms, index)
        verb, last = terms.at(index), self.last
        if link & {"but", ";", "then"} or (own and "-" in link):
            self.doubt = "" if self.doubt != SUPPOSED or not link & {"then"} or "-" in link else self.doubt
        inherits = last and not own and last.verb and verb.form == last.verb.form != PRESENT and not link & {"but"}
        unreal = NEGATED if "lacking" in link else SUPPOSED if "supposing" in link else unreal or self.doubt
        unreal = unreal or (last.unreal if last and inherits and "lacking" not in last.link else "")
        if any(noun.terms[0].get("determiner") == "none" or "neither" in noun.words for noun in subjects):
            unreal = NEGATED
        if any(term.has("habit") for term in (*terms, *self.fronted)) or any(
            t.has("habit") for p in self.found[:1] for t in p.words if not p.verb
        ):
            unreal = unreal or EARLIER
        words, more = _split(terms, index)
        together = bool(link & {"while", "whilst", "as"}) or (verb.form == GERUND and not own and terms[0] is verb)
        together = (together and not link & {"then", "before", "after"}) or terms[0].spelling == "meanwhile"
        together = together and not (link & {"and"} and last and not last.together)
        end = words[-1].end if words else verb.end
        words = [*words, *(term for term in terms[:index] if is_adverb(term) and term.has("way", "manner", "times"))]
        self.last = Predicate(subjects, verb, words, start, end, unreal, together, past, link, self.fronted)
        self.found.append(self.last)
        self.fronted = []
        embeds = any(term.has("verb") and term.form != BASE for term in words[1:]) or not words
        thinks = (
            self.last.lemma in listed("helping", "thinking")
            and embeds
            and any(t.has("person", "pronoun") for t in words)
        )
        if thinks or (link & {"if", "unless", "as if", "as though", "whenever", "that"}):
            self.doubt = SUPPOSED
        if last and last.lemma in ("go", "come") and not last.words and link == {"and"} and not own:  # "goes and sits"
            self.found.remove(last)
        if more:
            self._add_more(self.last, Terms(more))

    def _add_more(self, first: Predicate, terms: Terms) -> None:
        """A further verb with no joint before it: "sits reading", "bends to pick it up", "sees Theo leave"."""
        subjects, unreal, purpose = first.subjects, first.unreal, terms[0].spelling == "to"
        other = next(
            (term for term in first.words[-1:] if term.has("person", "role") or term.get("object") == "person"), None
        )
        if purpose:
            leaves = terms[1].get("verb") in ("go", "leave", "exit")
            goes = first.lemma in ("go", "move", "head") and (first.words or len(terms) > 3)
            done = (first.lemma in listed("helping", "purpose") or goes) and not leaves and not other
            unreal = unreal or ("" if done else SUPPOSED)
            if first.lemma in listed("helping", "seeing") or terms[1].get("verb") in ("find", "see", "reveal"):
                unreal = first.unreal
        elif other and first.lemma in listed("helping", "seeing"):
            subjects = [Noun((other,))]
        elif other or first.lemma in (*listed("helping", "thinking"), *listed("helping", "seeing"), "hear", "leave"):
            unreal = unreal or SUPPOSED
        count = len(self.found)
        self._add(set(), subjects, terms, purpose, terms[0].start, own=True)
        added = self.found[count]
        added.together, added.past = not purpose and subjects is first.subjects, first.past
        for each in self.found[count:]:
            each.unreal = unreal or each.unreal
        if (
            not first.words
            and first.lemma in ("turn", "stop", "pause", "reach", "go", "move")
            and purpose
            and not unreal
        ):
            self.found.remove(first)
            added.start = first.start


def _be(at: int) -> Term:
    return Term("is", at, at, "", {"verb": "be", "form": PRESENT})


def _after_adverbs(terms: Terms, index: int) -> int:
    while True:
        term, after = terms.at(index), terms.at(index + 1)
        floats = term.spelling in ("both", "all", "each") and after.has("verb") and index > 0
        if not (
            is_adverb(term)
            or floats
            or term.has("denial", "reflexive", "habit")
            or (term.has("modal") and not term.has("person"))
        ):
            return index
        index += 1


def _main_verb(terms: Terms, start: int) -> tuple[int, str, bool]:
    """Its index past the helping verbs, why it does not happen, and whether it is in the past."""
    index, unreal = _after_adverbs(terms, start), ""
    past = terms.at(index).form == PAST and terms.at(index).get("verb") not in _POSED[:1]
    while True:
        verb, at = terms.at(index).get("verb") or "", index + 1
        if terms.at(at).spelling in ("on", "back") and f"{verb} {terms[at].spelling}" in listed("helping", "phase"):
            verb, at = f"{verb} {terms[at].spelling}", at + 1
        at = _after_adverbs(terms, at)
        to = terms.at(at + (terms.at(at).spelling == "about")).spelling == "to"
        at += to + (to and terms[at].spelling == "about")
        after = terms.at(at)
        nominal = after.has("thing", "setting", "part") or (after.has("adjective") and verb == "be")
        if not after.has("verb") or nominal or (to and after.form not in (BASE, GERUND)):
            break
        if verb in listed("helping", "phase") and (to or after.form == GERUND):
            unreal = unreal or (
                SUPPOSED
                if to and after.get("verb") in listed("helping", "brief") and verb in ("start", "begin", "decide")
                else ""
            )
        elif to and verb not in listed("helping", "purpose"):
            unreal = unreal or SUPPOSED
        elif verb == "have" and (after.form == PAST or after.spelling in _SAME_PAST):
            unreal = unreal or EARLIER
        elif verb == "be" and (after.form == PAST or after.spelling in _SAME_PAST):
            unreal = unreal or ("" if after.get("verb") in _POSED or after.spelling == "gone" else PASSIVE)
        elif verb in listed("helping", "ending") and after.form == GERUND:
            unreal = unreal or NEGATED
        elif to or not ((verb == "be" and after.form == GERUND) or (verb == "do" and after.form == BASE)):
            break
        index = at
    before = terms[start : _after_adverbs(terms, index + 1) if verb in ("be", "do", "have") else index]
    if any(term.has("denial") for term in before):
        unreal = NEGATED
    return index, SUPPOSED if any(term.has("modal") for term in before) and unreal != NEGATED else unreal, past


def _split(terms: Terms, verb: int) -> tuple[list[Term], Sequence[Term]]:
    """The words that follow a verb, and those from the next verb on."""
    seeing = terms.at(verb).get("verb") in listed("helping", "seeing")
    for index in range(verb + 1, len(terms)):
        before, term, after = terms[index - 1], terms[index], terms.at(index + 1)
        if term.spelling == "to" and after.has("verb") and after.form == BASE:
            takes = terms.at(index + 2).starts_object or terms.at(index + 2).has("person")
            if takes or not after.has("thing", "setting", "part", "room"):
                return terms[verb + 1 : index], terms[index:]
        nominal = before.has("determiner", "possessive", "owner", "adjective") or term.has("thing", "setting")
        nominal = nominal or (before.has("preposition") and not before.has("particle")) or before.spelling == "on"
        someone = before.has("person", "role") or before.get("object") == "person"
        seen = seeing and someone and not term.has("particle") and (term.form == BASE or term.get("verb") in _POSED)
        if term.has("verb") and not nominal and (term.form == GERUND or seen):
            return terms[verb + 1 : index], terms[index:]
    return terms[verb + 1 :], ()
