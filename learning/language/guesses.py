"""Decides what a word is from its neighbours and its ending, when it is unknown or has several uses."""

from __future__ import annotations

from itertools import pairwise

from .inflection import BASE, GERUND, PAST, PRESENT
from .phrases import Phrase
from .sentence import Sentence
from .syntax import Clause
from .terms import NOUNS, OPENERS, Term, Terms

LOOK_AHEAD = 6  # terms
_ADJECTIVE_ENDINGS = ("ed", "ful", "less", "ous", "ish", "ive", "able", "ible", "ing", "ly")


def verb_follows(terms: Terms, index: int) -> bool:
    """Whether a verb with a tense stands here, perhaps after adverbs."""
    ahead = (term for term in terms[index : index + LOOK_AHEAD] if not term.has("filler") and not term.adverb)
    term = next(ahead, terms.at(len(terms)))
    if term.has("auxiliary") or (term.has("negation") and term.form in (PRESENT, PAST)):
        return True
    if term.has("verb"):
        noun = term.form == BASE and term.has("thing", "part", "role")
        return term.form != GERUND and not term.has("particle", "adjective") and not noun
    return not term.tags and term.form == PRESENT


def passive_follows(terms: Terms, index: int, phrase: Phrase) -> bool:
    """Whether this is what something is done to. "A cellist is seated by the window" is not."""
    for verb, by in pairwise(terms[index : index + LOOK_AHEAD]):
        if verb.has("joint"):
            break
        if verb.spelling == "being" and by.form == PAST and by.has("transitive") and not phrase.named:
            return True
        if (verb.form == PAST or verb.get("form") == BASE) and by.get("preposition") == "by" and not phrase.named:
            return verb.has("transitive") or (not verb.has("posture") and terms.at(index).get("verb") == "be")
    return False


def brought_to_body(terms: Terms, index: int) -> bool:
    """Whether words such as "in her left hand" or "pressed to his ear" start here."""
    term = terms.at(index)
    participle = term.form == PAST and (term.has("transitive") or not term.has("posture"))
    if term.has("adjective", "filler", "particle") or participle:
        index += 1
    if terms.at(index).get("preposition") not in ("in", "to", "at", "against", "on"):
        return False
    for term in terms[index + 1 : index + LOOK_AHEAD]:
        if not term.has(*OPENERS, "adjective"):
            return term.has("part")
    return False


def goes_on_list(terms: Terms, index: int) -> bool:
    """Whether the words from here hold no verb up to the next joint, and so add to a list of objects."""
    for term in terms[index : index + LOOK_AHEAD]:
        if term.has("joint", "preposition"):
            break
        if (term.has("verb", "auxiliary") and not term.has("thing")) or (not term.tags and term.form != BASE):
            return False
    return not terms[index].has("number") and terms[index].get("determiner") != "other"


def floats(term: Term, after: Term) -> bool:
    """As `each` does in "they each hold a cup"."""
    alone = after.has("verb", "preposition", "auxiliary", "joint", "manner", "filler") or after.form == GERUND
    return term.spelling in ("each", "both", "all") and alone and after.spelling != "of"


def is_one_hand(phrase: Phrase) -> bool:
    return phrase.count == 1 or any(word.spelling in ("left", "right") for word in phrase.words)


def is_infinitive(clause: Clause | None, terms: Terms, index: int) -> bool:
    """For the word after `to`."""
    term, takes_object = terms.at(index), terms.at(index + 1).has(*OPENERS, "object")
    if term.form != BASE or term.typed[:1].isupper() > terms.at(index - 1).typed.isupper():
        return False
    if term.tags:
        return term.has("verb") and (takes_object or not term.has("thing", "part", "setting"))
    return takes_object or clause is None or bool(clause.complements or clause.particles)


def describes(sentence: Sentence, terms: Terms, index: int) -> bool:
    """Whether this is an adjective or adverb that stands by itself, outside any noun phrase."""
    term, after, clause = terms[index], terms.at(index + 1), sentence.clause
    if term.tags:
        before_noun = after.open and (bool(after.tags) or after.form == BASE) and not after.has("particle")
        return term.has("adjective", "age", "years", "sex") and not before_noun
    if sentence.expected and after.has("verb"):
        return True
    if term.adverb:
        acts = after.has("verb", "owner", "auxiliary") or after.spelling == "and" or after.aside
        listed = sentence.joint == "and" and not sentence.acted
        named = term.typed[0].isupper() and acts and (not sentence.subjects or term.capitalised or listed)
        return not named and not after.has("role")
    if (after.open and not after.has("particle")) or after.has("owner"):
        return False
    if clause and clause.verb and not term.capitalised:
        linking = clause.verb.has("linking") or clause.verb.has("posture")
        return linking or bool(clause.complements) or term.spelling.endswith(_ADJECTIVE_ENDINGS)
    if after.has("verb", "auxiliary") or (term.capitalised and (sentence.subjects or after.spelling == "and")):
        return False
    aside = bool(sentence.subjects) and sentence.joint != "and" and not after.has("preposition")
    return aside or term.spelling.endswith(_ADJECTIVE_ENDINGS)


def is_verb(sentence: Sentence, terms: Terms, index: int) -> bool:
    term = terms[index]
    if term.has("plural") and not term.has("verb"):  # "ties his shoes"
        free = not (sentence.clause and sentence.clause.verb)
        return bool(sentence.subjects) and free and not term.has("role") and terms.at(index + 1).starts_object
    if term.tags:
        return term.has("verb") and _known_is_verb(sentence, terms, index)
    expected = sentence.expected and (terms.at(index + 1).open or not terms.at(index + 1).has("verb"))
    return not term.adverb and (expected or _unknown_is_verb(sentence, terms, index))


def _known_is_verb(sentence: Sentence, terms: Terms, index: int) -> bool:
    term, after, clause = terms[index], terms.at(index + 1), sentence.clause
    takes_object, has_subject = after.has(*OPENERS, "object"), bool(sentence.subjects)
    if term.has("particle"):
        return takes_object and (sentence.expected or (has_subject and clause is None))
    if sentence.expected:
        return True
    if term.has("adjective"):
        return takes_object or (after.get("preposition") in ("in", "on") and term.form == PAST)
    if not term.has(*NOUNS):
        return not (term.form in (GERUND, PAST) and after.has("role") and not has_subject)
    if clause and (clause.verb or clause.complements):
        auxiliary = clause.verb is not None and clause.verb.get("verb") in ("do", "be") and not clause.complements
        if auxiliary and clause.verb:
            return clause.topic is not None or term.form == (BASE if clause.verb.get("verb") == "do" else GERUND)
        return term.form != BASE and not term.has("part") and bool(clause.complements)
    if (term.has("role") and term.form == BASE and not takes_object) or brought_to_body(terms, index + 1):
        return False
    if takes_object or (after.has("thing", "content", "name", "part") and (has_subject or term.form != BASE)):
        return True
    if term.has("thing") and sentence.acted and after.get("preposition") in ("on", "in"):  # "cups on the table"
        return False
    if term.has("part") or (verb_follows(terms, index + 1) and not sentence.subjects):
        return False
    return term.form != BASE or ((has_subject or bool(clause and clause.part)) and not term.has("thing"))


def _unknown_is_verb(sentence: Sentence, terms: Terms, index: int) -> bool:
    before, term, after = terms.at(index - 1), terms[index], terms.at(index + 1)
    clause, last = sentence.clause, sentence.last
    waiting = (bool(sentence.subjects) and not sentence.acted) or bool(clause and (clause.part or clause.topic))
    takes_object = after.has(*OPENERS, "object")
    if before.has("pronoun") and term.form != BASE:
        return True
    if term.capitalised and not before.has("joint") and not waiting:
        return False
    if term.form == GERUND:
        if not sentence.subjects and after.has("verb") and after.form == PRESENT:  # "Sterling types"
            return False
        wants_object = bool(clause and clause.verb and not clause.complements) and not before.has("empty")
        return not after.has("role") and not (wants_object and after.has("thing"))
    if clause and clause.verb:
        if clause.verb.get("verb") in ("do", "have") and not clause.complements:
            return term.form == PAST or clause.verb.get("verb") == "do"
        if clause.complements and clause.verb.form == GERUND:  # "a man holding a cup juggles"
            return term.form == PRESENT
        return term.form == PAST and clause.topic is not None and after.get("preposition") == "by"
    if verb_follows(terms, index + 1) or after.has("owner") or (term.capitalised and (waiting or last)):
        return False
    if waiting and not before.has("joint"):
        return term.form == PRESENT or not after.has("verb")
    if term.form == PRESENT:
        stands_alone = not after.has("verb", "adjective") and not brought_to_body(terms, index + 1)
        return takes_object or ((waiting or last is not None) and stands_alone)
    model = last.verb if last and before.get("joint") in ("and", "then", "but") and not waiting else None
    parallel = model is not None and model.form == term.form and not after.has("verb", *NOUNS)
    return parallel or (takes_object and (model is not None or term.form == PAST))
