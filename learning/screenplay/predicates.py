"""Cuts a sentence into its verbs, each with its subjects and the words that follow it. Nothing is refused."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..language.inflection import BASE, GERUND, PAST, PRESENT
from ..language.terms import Term, Terms
from .glossary import listed
from .joints import pieces_of
from .nouns import Noun, is_adverb, noun_at
from .verbs import EARLIER, ELSEWHERE, GOING, NEGATED, SAME_PAST, SUPPOSED, after_adverbs, main_verb, split_at_verb

_CONDITIONS = {"if", "unless", "as if", "as though", "whenever", "that"}
LONGEST = 60  # terms between two joints that are read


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

    @property
    def lemma(self) -> str:
        return (self.verb.get("verb") or "") if self.verb else ""


def predicates_of(terms: Terms) -> list[Predicate]:
    """In the order in which they happen. Those of a sentence with no subject have none."""
    reader = _Reader()
    for link, piece in pieces_of(terms):
        reader.read(link, piece)
    found = reader.finish()
    for index in range(1, len(found)):
        one, two = found[index - 1 : index + 1]
        if "after" in two.link or (index == 1 and "before" in one.link):
            found[index - 1 : index + 1] = two, one
        elif index == 1:
            two.together, one.together = two.together or bool(one.link & {"as", "while"}), False
    return found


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
        first = after_adverbs(terms, 0)
        if self._is_verb(terms, first):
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

    def _is_verb(self, terms: Terms, index: int) -> bool:
        """Whether a piece begins with one."""
        term, after = terms.at(index), terms.at(index + 1)
        takes = after.starts_object or after.has("person") or after.spelling in ("both", "one")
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
            return bool(plural or len(self.waiting) > 1 or term.spelling in (*SAME_PAST, "do"))
        if term.form == PRESENT:
            return bool(self.last or self.waiting) or not (
                after.has("verb") and after.form == BASE and not after.has("particle")
            )
        return not (after.has("person", "role") and term.form == PAST and not self.last and not self.waiting)

    def _verb_first(self, link: set[str], terms: Terms, first: int) -> None:
        verb = terms[first]
        staged = verb.spelling in ("enter", "exit", "exeunt") or ("so" in link and verb.get("verb") == "do")
        staged = staged or bool(self.fronted and not self.last)  # "At the table, sits LYLE"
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
        verb = terms.at(after_adverbs(terms, index))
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
        self.last = replace(last, words=words, end=words[-1].end, link=link, together=False, fronted=[])
        self.found.append(self.last)

    def _describe(self, link: set[str], terms: Terms) -> None:
        owners = self.waiting or self.subjects
        self.found.append(
            Predicate(owners, None, list(terms), terms[0].start, terms[-1].end, link=link - {"after", "before"})
        )

    def _add(self, link: set[str], subjects: list[Noun], terms: Terms, at: int, start: int, own: bool = False) -> None:
        """The verb at `at`. Its `own` subjects are said in this piece."""
        index, unreal, past = main_verb(terms, at)
        verb, last = terms.at(index), self.last
        if link & {"but", ";"} or ("-" in link and (own or "then" in link)):
            self.doubt = ""
        if any(noun.terms[0].get("determiner") == "none" or "neither" in noun.words for noun in subjects):
            unreal = NEGATED
        unreal = self._why_unreal(link, terms, unreal, None if own else verb)
        words, more = split_at_verb(terms, index)
        together = bool(link & {"while", "whilst", "as"}) or (verb.form == GERUND and not own and terms[0] is verb)
        together = (together and not link & {"then", "before", "after"}) or terms[0].spelling == "meanwhile"
        together = together and not ("and" in link and last and not last.together)
        end = words[-1].end if words else verb.end
        manner = [term for term in terms[:index] if is_adverb(term) and term.has("way", "manner", "times")]
        self.last = Predicate(subjects, verb, words + manner, start, end, unreal, together, past, link, self.fronted)
        self.found.append(self.last)
        self.fronted = []
        reports = any(term.has("person", "pronoun") for term in words) and any(term.has("verb") for term in words[1:])
        if link & _CONDITIONS or (reports and self.last.lemma in listed("helping", "thinking")):
            self.doubt = SUPPOSED
        if last and last.lemma in ("go", "come") and not last.words and link == {"and"} and not own:  # "goes and sits"
            self.found = [each for each in self.found if each is not last]
        if more:
            self._add_more(self.last, Terms(more))

    def _why_unreal(self, link: set[str], terms: Terms, unreal: str, sharing: Term | None) -> str:
        """A verb that is `sharing` its subject may share helpers too: "wants to sit and drink"."""
        if link & {"lacking", "supposing"}:
            return NEGATED if "lacking" in link else SUPPOSED
        last = self.last
        if last and last.verb and sharing and sharing.form == last.verb.form != PRESENT:
            unreal = unreal or ("" if "but" in link or "lacking" in last.link else last.unreal)
        if self.fronted[:1] and self.fronted[0].spelling in ("in", "on") and self.fronted[-1].has("elsewhere"):
            self.doubt = ELSEWHERE
        if "where" in link and not last and any("kind" in noun.words for each in self.found for noun in each.subjects):
            self.doubt = SUPPOSED
        opening = [term for each in self.found[:1] if not each.verb for term in each.words]
        return unreal or self.doubt or EARLIER * any(term.has("habit") for term in (*terms, *self.fronted, *opening))

    def _add_more(self, first: Predicate, terms: Terms) -> None:
        """A further verb with no joint before it: "sits reading", "bends to pick it up", "sees Theo leave"."""
        subjects, unreal, purpose = first.subjects, first.unreal, terms[0].spelling == "to"
        other = next(
            (term for term in first.words[-1:] if term.has("person", "role") or term.get("object") == "person"), None
        )
        if purpose:
            leaves = terms[1].get("verb") in ("go", "leave", "exit")
            goes = first.lemma in GOING and (first.words or len(terms) > 3)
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
            del self.found[count - 1]
            added.start = first.start


def _be(at: int) -> Term:
    return Term("is", at, at, "", {"verb": "be", "form": PRESENT})
