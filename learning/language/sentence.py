"""The state of a sentence as it is read: who its subject is, which clause is open, and what is negated."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from .inflection import BASE, GERUND, PAST
from .lexicon import DIRECT
from .phrases import PART, PERSON, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement, Mention
from .terms import Term


@dataclass
class Sentence:
    read: list[Mention | Clause] = field(default_factory=list)  # of the whole text
    earlier: tuple[Mention, ...] = ()  # the subject of the sentence before
    model: Clause | None = None  # the latest clause with a verb of its own, for "so does Theo"
    apart: bool = False  # it follows `|`
    subjects: tuple[Mention, ...] = ()
    open_list: bool = False  # only a comma joins the last subject to the others
    main: tuple[Mention, ...] = ()  # to go back to, after "who..."
    acted: bool = False  # the subject has had a verb
    placed: bool = False  # or at least a place
    clause: Clause | None = None  # the one that takes complements now
    last: Clause | None = None  # the latest with a verb
    orphans: list[Clause] = field(default_factory=list)  # these came before any subject
    joint: str = ""  # since the last word with content
    ahead: bool = False  # it opens with `while` or `as`
    negated: Term | None = None  # the word that negates what comes next
    expected: bool = False  # the next word is a verb
    echoes: bool = False  # it has `so` or `too`

    def end(self, apart: bool = False) -> Sentence:
        """The next sentence. What has no subject is said of whoever `her` means, or of the subject before."""
        self.close()
        subjects, orphans = self.subjects or self.earlier, [one for one in self.orphans if not one.subjects]
        for clause in orphans:
            parts = [clause.part, *(one.phrase for one in clause.complements if one.phrase.kind == PART)]
            if part := next((part for part in parts if part and part.whose), None):
                pronoun = replace(part.head, tags={"pronoun": part.whose or ""})
                subjects = (Mention([Phrase(PERSON, pronoun, (), pronoun.start, pronoun.end)], apart=self.apart),)
            elif not subjects and (clause.verb or clause.complements) and not clause.topic:
                subjects = (Mention([]),)
        for clause in orphans:
            clause.subjects = subjects
        return Sentence(self.read, () if apart else subjects, self.model, apart)

    def join(self, term: Term) -> None:
        joint, clause = term.tags["joint"], self.clause or self.last
        self.close()
        latest = next((item for item in reversed(self.read) if isinstance(item, Mention)), None)
        if joint == "who" and latest and not latest.subject:
            self.main, self.subjects, self.acted = self.subjects, (latest,), False
        elif joint == "which" and clause and clause.complements:
            self.open(term, topic=clause.complements[-1].phrase)
        elif joint == "comma" and self.main and self.acted:
            self.subjects, self.main = self.main, ()
        self.echoes = term.spelling == "as"
        self.ahead = self.ahead or (joint == "while" and not self.subjects)
        self.joint = self.joint if joint == "comma" and self.joint else joint
        self.negated = None if self.acted or joint == "but" else self.negated
        self.expected = False

    def negate(self, term: Term, before_verb: bool) -> None:
        if self.clause and self.clause.awaits_verb and term.spelling not in ("without", "instead of"):
            self.clause.negated, self.clause.end = True, term.end
            return
        if term.spelling == "nor":
            self.joint = "or" if self.acted else "and"
        if before_verb:
            self.close()
        self.negated = term

    def verb(self, term: Term) -> None:
        self._end_list()
        clause = self.clause
        if clause and clause.awaits_verb:
            auxiliary = clause.verb.get("verb") if clause.verb else None
            clause.passive = (term.form == PAST and auxiliary != "have") or (term.form == BASE and auxiliary == "be")
        else:
            carried = self._carries_negation(term)
            clause = self.open(self.negated or term)
            clause.negated = clause.negated or carried
        clause.verb, clause.end = term, term.end
        clause.negated = clause.negated or bool(self.negated)
        self.acted = self.acted or not clause.topic
        self.last, self.joint, self.negated, self.expected = clause, "", None, False

    def open(self, at: Term | Phrase, part: Phrase | None = None, topic: Phrase | None = None) -> Clause:
        self.close()
        clause = self.clause = Clause(self.subjects, at.start, at.end, part=part, topic=topic)
        clause.negated = any(phrase.determiner == "none" for one in self.subjects for phrase in one.phrases)
        self.read.append(clause)
        if not self.subjects:
            self.orphans.append(clause)
        if part or topic:
            clause.negated, self.negated, self.joint = clause.negated or bool(self.negated), None, ""
        return clause

    def close(self) -> None:
        clause, model, self.clause = self.clause, self.model, None
        if not clause or not clause.verb:
            return
        if not clause.verb.has("empty") or clause.verb.has("gait") or clause.complements:  # "as he goes" is no echo
            self.model = clause
        elif model and not clause.words and (self.echoes or clause.verb.get("verb") == "do"):
            clause.verb, clause.part, clause.complements = model.verb, model.part, list(model.complements)
            self.echoes = False

    def repeat(self, model: Clause, at: Phrase) -> Clause:
        """A clause whose verb is left out: "not on the chair but on the desk"."""
        clause = self.last = self.open(at, part=model.part)
        clause.verb, self.acted = model.verb, True
        return clause

    def complement(self, complement: Complement, clause: Clause | None = None) -> None:
        self._end_list()
        clause = self.clause = clause or self.clause or self._clause_for(complement)
        negated = bool(self.negated) or complement.phrase.determiner == "none"
        clause.complements.append(replace(complement, negated=negated))
        clause.negated = clause.negated or (complement.via == DIRECT and complement.phrase.determiner == "none")
        clause.start, clause.end = min(clause.start, complement.start), complement.phrase.end
        self.placed = self.placed or complement.phrase.kind == THING
        self.joint, self.negated, self.expected = "", None, False

    def particle(self, term: Term, meaning: str) -> None:
        if self.clause:
            self.clause.particles.append(meaning)
            self.clause.end = term.end

    def describe(self, term: Term) -> None:
        if term.has("years", "age", "sex") and self.subjects:
            self.subjects[-1].words.append(term)
            return
        # A manner gets a clause of its own, so that it is not lost with a negated or skipped one.
        clause, negated = self.clause, bool(self.negated)
        if clause and not negated and not (term.has("manner") and clause.part and clause.complements):
            clause.words.append(term)
            clause.end = term.end
        elif not negated or term.has("manner") or not term.adverb:
            own = self.open(self.negated or term)
            own.words, own.end, own.negated = [term], term.end, negated
            self.clause, self.negated = clause, None

    def mention(self, phrase: Phrase) -> None:
        """A subject. It adds to the one before, says more of it, or replaces it."""
        before = self.subjects
        waiting = bool(before) and not self.acted and not self.placed and before[-1].subject
        picks = phrase.among or phrase.determiner == "other" or not phrase.words
        if waiting and self.joint != "and" and not picks and _same_one(before[-1].phrases[-1], phrase):
            before[-1].phrases.append(phrase)
        else:
            listed = waiting and (self.joint in ("and", "or") or not (picks or before[-1].phrases[0].plural))
            mention = Mention([phrase], ahead=self.ahead and not before, apart=self.apart, beside=before * listed)
            self.read.append(mention)
            self.subjects, self.open_list = (*mention.beside, mention), listed and self.joint not in ("and", "or")
            for clause in self.orphans:
                if not clause.subjects or (listed and clause.subjects == before):
                    clause.subjects = self.subjects
        self.last = None if self.last in self.orphans else self.last
        self.close()
        self.acted, self.placed, self.main, self.joint, self.expected = False, False, (), "", False
        for word in phrase.words[:-1]:  # "a seated man"
            if word.acts:
                self.read.append(Clause(self.subjects[-1:], word.start, word.end, word))

    def landmark(self, phrase: Phrase, takes_over: bool) -> None:
        """Someone who is an object. They become the subject in "she watches Theo typing"."""
        if phrase.words and (phrase.kind == PERSON or (phrase.kind == UNKNOWN and phrase.head.capitalised)):
            mention = Mention([phrase], subject=takes_over, beside=self.subjects)
            self.read.append(mention)
            if takes_over:
                self.close()
                self.subjects, self.acted = (mention,), False

    def agent(self, clause: Clause, phrase: Phrase) -> None:
        """The one after `by`, in a passive."""
        clause.passive, clause.end = True, phrase.end
        clause.part = phrase if phrase.kind == PART else None
        if someone := phrase.owner if clause.part else phrase:
            self.acted = True
            self.mention(someone)
            self.orphans += [] if clause in self.orphans else [clause]
            clause.subjects, self.clause = self.subjects, clause

    def _end_list(self) -> None:
        """With no `and`, a lone unknown word before a comma was no name: "Crestfallen, Mara sits"."""
        if self.open_list:
            *others, last = self.subjects
            self.subjects = (*(one for one in others if not _is_lone(one.phrases[-1])), last)
            self.open_list = False

    def _carries_negation(self, term: Term) -> bool:
        """As in "doesn't read or write", and "instead of sitting and reading"."""
        last = self.last
        if not (last and last.verb and last.negated and last.subjects == self.subjects):
            return False
        alike = last.verb.form == term.form and term.form in (BASE, GERUND)
        return self.joint == "or" or (self.joint == "and" and alike) or (not self.joint and term.form == GERUND)

    def _clause_for(self, complement: Complement) -> Clause:
        """For a preposition after a comma or a conjunction."""
        last = self.last
        if last and last.verb:
            same_way = any(other.via == complement.via for other in last.complements)
            if last.subjects != self.subjects:  # "Ana sits on the couch, Ben on the stool"
                if same_way and not self.acted and not last.verb.has("empty") and complement.phrase.kind == THING:
                    return self.repeat(last, complement.phrase)
            elif self.negated or self.joint == "or" or all(one.negated for one in last.complements) > last.negated:
                if self.negated or not (last.part or last.verb.has("mood")):
                    return last
            elif (last.negated and (same_way or self.joint == "but")) or (same_way and self.joint != "comma"):
                return self.repeat(last, complement.phrase)
        return self.open(complement.phrase)


def _is_lone(phrase: Phrase) -> bool:
    return phrase.kind == UNKNOWN and phrase.bare


def _same_one(first: Phrase, second: Phrase) -> bool:
    """As in "Mara, a nurse". An unknown word by itself may be a name or an adjective."""
    guessed = first.kind != second.kind and (_is_lone(first) or _is_lone(second))
    if first.plural == second.plural and first.determiner == "known" and second.determiner == "new":
        return True
    return first.plural == second.plural and (first.named != second.named or (guessed and not second.head.capitalised))
