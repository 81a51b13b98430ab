"""Reads terms from left to right into mentions of people and clauses about them. It knows no verb's meaning."""

from __future__ import annotations

from . import guesses
from .inflection import BASE, GERUND, PAST
from .lexicon import DIRECT
from .phrases import IT, PART, PERSON, SETTING, THING, UNKNOWN, Phrase, read_phrase
from .sentence import Sentence
from .syntax import Clause, Complement, Mention
from .terms import NOUNS, OPENERS, Term, Terms

_ECHOES = ("so", "too", "the same", "likewise", "as well")


def read_clauses(terms: Terms) -> list[Mention | Clause]:
    """In the order of the text."""
    sentence, index = Sentence(), 0
    while index < len(terms):
        if terms[index].get("joint") in ("stop", "bar"):
            sentence, index = sentence.end(apart=terms[index].get("joint") == "bar"), index + 1
        else:
            index = _step(sentence, terms, index)
    return sentence.end().read


def _step(sentence: Sentence, terms: Terms, index: int) -> int:
    """Reads a term or a phrase, and says where it ends."""
    term, after, clause = terms[index], terms.at(index + 1), sentence.clause
    if term.has("joint"):
        sentence.join(term)
    elif term.has("negation"):
        sentence.negate(term, before_verb=after.has("verb") or not after.tags)
    elif term.has("auxiliary") and (after.has("verb", "negation", "filler", "manner") or not term.has("verb")):
        sentence.expected = term.form == BASE or term.spelling.endswith(" to")
    elif term.has("manner") and not after.has("role"):
        sentence.describe(term)
    elif term.has("preposition"):
        return _preposition(sentence, terms, index)
    elif term.has("filler") or (sentence.subjects and guesses.floats(term, after)):
        sentence.echoes = sentence.echoes or term.spelling in _ECHOES
        if clause and term.has("whose"):  # "seats herself"
            clause.words.append(term)
    elif guesses.is_verb(sentence, terms, index):
        sentence.verb(term)
    elif term.has("particle") and (clause or not (term.has("part") or after.has("thing", "role"))):
        sentence.particle(term, term.spelling)
    elif term.has("owner") or guesses.describes(sentence, terms, index):
        sentence.describe(term)
    elif clause and clause.verb:
        return _after_verb(sentence, clause, clause.verb, terms, index)
    else:
        return _before_verb(sentence, terms, index)
    return index + 1


def _preposition(sentence: Sentence, terms: Terms, index: int) -> int:
    term, after, clause = terms[index], terms.at(index + 1), sentence.clause
    via = term.tags["preposition"]
    if via == "to" and guesses.is_infinitive(clause, terms, index + 1):
        sentence.close()
        sentence.expected = True
        sentence.negated = terms[index - 2] if terms.at(index - 2).spelling == "too" else sentence.negated
        return index + 1
    gerund = after.form == GERUND and not after.has(*NOUNS) and not terms.at(index + 2).open
    if gerund or not (after.open or after.has(*OPENERS, "object", "pronoun")):
        sentence.particle(term, via)
        return index + 1
    passive = via == "by" and clause is not None and clause.topic is not None and clause.passive
    phrase, end = read_phrase(terms, index + 1, subject=passive)
    following = terms.at(end)
    # "Writes with her left hand on the board" says which hand writes, not where it rests.
    says_which = bool(clause and clause.verb and not clause.complements) and guesses.is_one_hand(phrase)
    if clause and passive and phrase.kind in (PERSON, UNKNOWN, PART):
        sentence.agent(clause, phrase)
    elif via == "with" and phrase.kind == PART and not following.has("joint") and not says_which:
        sentence.open(term, part=phrase).end = phrase.end
    else:
        sentence.complement(Complement(via, phrase, term.start))
        if clause and clause.topic and phrase.kind == PART and phrase.owner:  # "a cup is in Mara's hand"
            sentence.mention(phrase.owner)
            clause.subjects = sentence.subjects
        opens = not sentence.subjects and not sentence.last  # "push in on Greta lying in bed"
        sentence.landmark(phrase, takes_over=following.form == GERUND and (phrase.determiner == "new" or opens))
    return end


def _after_verb(sentence: Sentence, clause: Clause, verb: Term, terms: Terms, index: int) -> int:
    """A phrase with no preposition: mostly the object, but the subject in "on the couch sits a woman"."""
    late = not clause.subjects and not clause.topic and (bool(clause.complements) or verb.form != GERUND)
    late = late and (bool(clause.complements) or verb.has("empty") or sentence.orphans[0] is not clause)
    echo = (
        sentence.echoes
        and verb.has("empty")
        and not clause.complements
        and terms.at(index - 2).spelling in ("so", "as")
    )
    phrase, end = read_phrase(terms, index, subject=late or echo)
    after = terms.at(end)
    someone = phrase.kind == PERSON or (phrase.kind == UNKNOWN and (phrase.named or after.has("verb", "preposition")))
    begins = phrase.head.has("pronoun") or (
        clause.complements and guesses.verb_follows(terms, end) and after.form != PAST
    )
    if echo:
        sentence.clause = None
        sentence.mention(phrase)
        clause.subjects, sentence.clause, sentence.acted = sentence.subjects, clause, True
    elif (someone and late) or (phrase.kind == PERSON and begins):
        sentence.mention(phrase)
    elif phrase.kind == PART and clause.complements:
        sentence.open(phrase, part=phrase)
    elif phrase.kind == PART and not clause.part:
        clause.part, clause.end = phrase, phrase.end
    elif verb.get("verb") == "be" and phrase.kind in (PERSON, UNKNOWN) and clause.subjects and not clause.complements:
        clause.subjects[-1].phrases.append(phrase)  # "she is a nurse"
    else:
        sentence.complement(Complement(DIRECT, phrase, phrase.start))
        sentence.landmark(phrase, takes_over=after.form == GERUND or (after.form == BASE and after.has("verb")))
    return end


def _before_verb(sentence: Sentence, terms: Terms, index: int) -> int:
    """A phrase that no verb waits for."""
    listed = sentence.joint in ("and", "or") and sentence.acted and guesses.goes_on_list(terms, index)
    phrase, end = read_phrase(terms, index, subject=not listed)
    last_named = sentence.acted and sentence.joint == "and" and terms.at(end).get("joint") == "stop"
    if phrase.kind == PART:
        if phrase.owner:
            sentence.mention(phrase.owner)
        sentence.open(phrase, part=phrase)
    elif (phrase.kind == PERSON and not last_named) or _is_someone(sentence, phrase, terms, end):
        sentence.mention(phrase)
    elif guesses.brought_to_body(terms, end) and phrase.kind != SETTING:
        sentence.open(phrase)
        sentence.complement(Complement(DIRECT, phrase, phrase.start))
    elif guesses.verb_follows(terms, end) or not _add_to_list(sentence, phrase, terms.at(end)):
        sentence.open(phrase, topic=phrase)
    return end


def _is_someone(sentence: Sentence, phrase: Phrase, terms: Terms, end: int) -> bool:
    """Whether an unknown word is a name or a role."""
    if phrase.kind != UNKNOWN or phrase.head.aside or guesses.passive_follows(terms, end, phrase):
        return False
    if (sentence.subjects and guesses.brought_to_body(terms, end)) or (sentence.negated and sentence.acted):
        return False
    after = terms.at(end)
    placed = phrase.named and phrase.head.typed[0].isupper() and after.has("preposition")
    acts = guesses.verb_follows(terms, end) or after.form == GERUND or after.has("manner", "negation")
    return acts or placed or not sentence.acted or not sentence.subjects


def _add_to_list(sentence: Sentence, phrase: Phrase, after: Term) -> bool:
    """Makes it one more object of the last verb, if it can be: "holds a cup and a book"."""
    last = sentence.last
    objects = [one for one in last.complements if one.phrase.kind != PART] if last else []
    if not last or not objects:
        return False
    midway = phrase.kind in (THING, IT) and not phrase.bare and after.get("joint") in ("and", "comma")
    if not (sentence.joint in ("and", "or", "but") or sentence.negated or (midway and objects[-1].via == DIRECT)):
        return False
    contrasts = sentence.negated or sentence.joint == "but"
    model = objects[0] if contrasts or objects[-1].via in ("on", "in") else objects[-1]
    clause = sentence.repeat(last, phrase) if sentence.joint == "but" else last
    sentence.complement(Complement(model.via, phrase, phrase.start, also=True), clause)
    return True
