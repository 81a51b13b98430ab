"""The state of a sentence as it is read: who its subject is, which clause is open, and what is negated."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from .inflection import BASE, GERUND, PAST
from .phrases import PART, PERSON, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement, Mention
from .terms import Term


@dataclass
class Sentence:
    read: list[Mention | Clause] = field(default_factory=list)  # of the whole text
    number: int = 0
    earlier: tuple[Mention, ...] = ()  # the subject of the sentence before
    model: Clause | None = None  # the latest clause with a verb of its own, for "so does Theo"
    apart: bool = False
    subjects: tuple[Mention, ...] = ()
    main: tuple[Mention, ...] = ()  # to go back to, after "who..."
    acted: bool = False  # the subject has had a verb
    placed: bool = False  # or at least a place
    clause: Clause | None = None  # the one that takes complements now
    last: Clause | None = None  # the latest with a verb
    orphans: list[Clause] = field(default_factory=list)  # these wait for a subject
    joint: str = ""  # since the last word with content
    ahead: bool = False
    negated: bool = False
    expected: bool = False  # the next word is a verb
    echoes: bool = False

    def next(self, apart: bool = False) -> Sentence:
        """Ends this sentence. What has no subject is said of the one before, or of whoever `her` means."""
        self._close()
        subjects = self.subjects or self.earlier
        for clause in self.orphans:
            if clause.part and clause.part.whose:
                owner = replace(clause.part.head, tags={"pronoun": clause.part.whose})
                subjects = (
                    Mention([replace(clause.part, kind=PERSON, head=owner, words=(), whose=None)], self.number),
                )
            elif not subjects and (clause.verb or clause.complements) and (clause.passive or not clause.topic):
                subjects = (Mention([], self.number, apart=self.apart),)
        for clause in self.orphans:
            clause.subjects = subjects
        self.__init__(self.read, self.number + 1, () if apart else subjects, self.model, apart)  # type: ignore[misc]
        return self

    def join(self, term: Term) -> None:
        joint = term.tags["joint"]
        if joint in ("stop", "bar"):
            self.next(apart=joint == "bar")
            return
        clause = self.clause
        self._close()
        if joint == "who" and self.read:
            mentions = [item for item in self.read[-3:] if isinstance(item, Mention)]
            if mentions and not mentions[-1].subject:
                self.main, self.subjects, self.acted = self.subjects, (mentions[-1],), False
        elif joint == "which" and (clause := clause or self.last) and clause.complements:
            self.open(term, topic=clause.complements[-1].phrase)
        elif joint == "comma" and self.main and self.acted:
            self.subjects, self.main = self.main, ()
        self.ahead = self.ahead or (joint == "while" and not self.subjects)
        self.joint = self.joint if joint == "comma" and self.joint else joint
        self.negated = self.negated and not self.acted and joint != "but"
        self.expected = False

    def negate(self, term: Term, before_verb: bool) -> None:
        if self.clause and self._awaits_verb(self.clause) and term.spelling not in ("without", "instead of"):
            self.clause.negated, self.clause.end = True, term.end
            return
        if term.spelling == "nor":
            self.joint = "or" if self.acted else "and"
        if before_verb and term.spelling not in ("neither", "no more"):
            self._close()
        self.negated = True

    def verb(self, term: Term) -> None:
        clause, last = self.clause, self.last
        if clause and self._awaits_verb(clause):
            clause.passive = term.form == PAST and (clause.verb is None or clause.verb.get("verb") != "have")
        else:
            carried = bool(last and last.negated and last.verb and last.subjects == self.subjects)
            if carried and last and last.verb:
                alike = last.verb.form == term.form and term.form in (BASE, GERUND)
                carried = (
                    self.joint == "or" or (self.joint == "and" and alike) or (not self.joint and term.form == GERUND)
                )
            clause = self.open(term)
            clause.negated = carried
        clause.verb, clause.end = term, term.end
        clause.negated = clause.negated or self.negated or any(_is_nobody(one) for one in clause.subjects)
        self.acted = self.acted or not clause.topic or bool(self.last)
        self.last, self.joint, self.negated, self.expected = clause, "", False, False

    def open(self, at: Term | Phrase, part: Phrase | None = None, topic: Phrase | None = None) -> Clause:
        self._close()
        self.clause = Clause(self.subjects, at.start, at.end, part=part, topic=topic)
        self.read.append(self.clause)
        if not self.subjects:
            self.orphans.append(self.clause)
        if part or topic:
            self.clause.negated, self.negated, self.joint = self.negated, False, ""
        return self.clause

    def repeat(self, model: Clause, at: Phrase) -> Clause:
        """A clause whose verb is left out: "not on the chair but on the desk"."""
        clause = self.last = self.open(at, part=model.part)
        clause.verb, self.acted = model.verb, True
        return clause

    def complement(self, complement: Complement, clause: Clause | None = None) -> None:
        clause = self.clause = clause or self.clause or self._clause_for(complement)
        negated = self.negated or complement.phrase.determiner == "none"
        clause.complements.append(replace(complement, negated=negated))
        clause.end = complement.phrase.end
        self.placed = self.placed or complement.phrase.kind == THING
        self.joint, self.negated, self.expected = "", False, False

    def describe(self, term: Term) -> None:
        if term.has("years", "age") and self.subjects:
            self.subjects[-1].words.append(term)
            return
        clause = self.clause
        (clause or self.open(term)).words.append(term)
        assert self.clause
        self.clause.end = term.end
        if clause is None:
            self.clause.negated, self.clause = self.negated, None
        self.negated = False

    def mention(self, phrase: Phrase) -> None:
        """A subject. It adds to the one before, says more of it, or replaces it."""
        waiting = bool(self.subjects) and not self.acted and not self.placed
        picks = phrase.among or phrase.determiner == "other" or not phrase.words
        if waiting and self.joint != "and" and not picks and _same_one(self.subjects[-1].phrases[-1], phrase):
            self.subjects[-1].phrases.append(phrase)
        else:
            mention = Mention([phrase], self.number, ahead=self.ahead and not self.subjects, apart=self.apart)
            self.read.append(mention)
            listed = waiting and (
                self.joint in ("and", "or") or (not picks and not self.subjects[-1].phrases[0].plural)
            )
            self.subjects = (*self.subjects, mention) if listed else (mention,)
        for clause in self.orphans:
            clause.subjects = self.subjects
        inverted = self.clause if self.clause in self.orphans else None
        self._close()
        self.acted, self.placed = False, False
        self.orphans = self.orphans if not self.acted and self.orphans else []
        self.main, self.joint, self.expected = (), "", False
        self.last = None if inverted else self.last
        for word in phrase.words[:-1]:
            if word.has("verb") and word.form in (GERUND, PAST) and not word.has("unstaged", "adjective"):
                self.read.append(Clause(self.subjects[-1:], word.start, word.end, word))

    def landmark(self, phrase: Phrase, takes_over: bool) -> None:
        """Someone who is an object. They become the subject in "she watches Theo typing"."""
        if phrase.words and (phrase.kind == PERSON or (phrase.kind == UNKNOWN and phrase.head.capitalised)):
            mention = Mention([phrase], self.number, subject=takes_over)
            self.read.append(mention)
            if takes_over:
                self._close()
                self.subjects, self.acted = (mention,), False

    def agent(self, clause: Clause, phrase: Phrase) -> None:
        """The one after `by`, in a passive."""
        clause.passive, clause.end = True, phrase.end
        if phrase.kind == PART:
            clause.part = phrase
            if not phrase.owner:
                return
        self.acted = True
        self.mention(phrase.owner if phrase.kind == PART and phrase.owner else phrase)
        clause.subjects, self.clause = self.subjects, clause

    def _clause_for(self, complement: Complement) -> Clause:
        last = self.last
        if last and last.verb:
            same_way = any(other.via == complement.via for other in last.complements)
            if last.subjects != self.subjects:
                if same_way and not self.acted and not last.verb.has("empty") and complement.phrase.kind == THING:
                    return self.repeat(last, complement.phrase)
            elif self.negated or not (last.complements or last.negated or last.part or last.verb.has("mood")):
                return last
            elif (self.joint == "but" and last.negated) or (same_way and self.joint in ("and", "then", "but")):
                return self.repeat(last, complement.phrase)
            elif self.joint == "or" or (self.joint == "but" and last.complements and last.complements[-1].negated):
                return last
        clause = self.open(complement.phrase)
        clause.start = complement.start
        clause.negated = any(_is_nobody(one) for one in clause.subjects)
        return clause

    def _awaits_verb(self, clause: Clause) -> bool:
        if clause.verb is None:
            return bool(clause.topic or (clause.part and not clause.complements))
        return clause.verb.has("empty") and not clause.complements

    def _close(self) -> None:
        clause, model, self.clause = self.clause, self.model, None
        if not clause or not clause.verb:
            return
        if not clause.verb.has("empty"):
            self.model = (
                model
                if model and self.number == 0 and model.subjects == clause.subjects and clause.verb.form == GERUND
                else clause
            )
        elif model and not clause.complements and not clause.words and (self.echoes or clause.verb.get("verb") == "do"):
            clause.verb, clause.part, clause.complements = model.verb, model.part, list(model.complements)
            self.echoes = False


def _is_nobody(mention: Mention) -> bool:
    return any(phrase.determiner == "none" for phrase in mention.phrases)


def _same_one(first: Phrase, second: Phrase) -> bool:
    """As in "Mara, a nurse". An unknown word by itself may be a name or an adjective."""
    guessed = any(phrase.kind == UNKNOWN and phrase.bare for phrase in (first, second))
    return first.plural == second.plural and (
        first.named != second.named
        or (guessed and not (first.kind == second.kind == UNKNOWN) and not second.head.capitalised)
    )
