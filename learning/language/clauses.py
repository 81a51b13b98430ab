"""Reads terms from left to right into mentions of people and clauses about them. It knows no verb's meaning."""

from __future__ import annotations

from . import guesses
from .inflection import BASE, GERUND, PAST
from .lexicon import DIRECT
from .phrases import IT, NOUNS, OPENERS, PART, PERSON, SETTING, THING, UNKNOWN, Phrase, is_open, read_phrase
from .sentence import Sentence
from .syntax import Clause, Complement, Mention
from .terms import Term, Terms


def read_clauses(terms: Terms) -> list[Mention | Clause]:
    """In the order of the text."""
    sentence, index = Sentence(), 0
    while index < len(terms):
        index = _step(sentence, terms, index)
    return sentence.next().read


def _step(s: Sentence, terms: Terms, index: int) -> int:
    term, after = terms[index], terms.at(index + 1)
    if term.has("joint"):
        s.join(term)
    elif term.has("negation"):
        s.negate(term, before_verb=after.has("verb") or not after.tags)
    elif term.has("auxiliary") and (after.has("verb", "negation", "filler", "manner") or not term.has("verb")):
        s.expected = term.form == BASE or term.spelling.endswith(" to")
    elif term.has("manner") and not (term.has("particle") or after.has("role")):
        s.describe(term)
    elif term.has("preposition"):
        return _preposition(s, terms, index)
    elif term.has("filler") or _floats(s, term, after):
        s.echoes = s.echoes or term.spelling in ("so", "too", "the same", "likewise", "as well")
    elif _is_verb(s, terms, index):
        s.verb(term)
    elif term.has("particle") and not _starts_phrase(s, term, after):
        if s.clause:
            s.clause.particles.append(term.spelling)
            s.clause.end = term.end
    elif guesses.describes(terms, index, bool(s.subjects)) or term.has("owner") or _complement_of_be(s, term, after):
        s.describe(term)
    else:
        return _phrase(s, terms, index)
    return index + 1


def _floats(s: Sentence, term: Term, after: Term) -> bool:
    """As `each` does in "they each hold a cup"."""
    alone = after.has("verb", "preposition", "auxiliary", "joint", "manner") or after.form == GERUND
    return term.spelling in ("each", "both", "all") and bool(s.subjects) and alone and after.spelling != "of"


def _starts_phrase(s: Sentence, term: Term, after: Term) -> bool:
    return s.clause is None and (term.has("part") or after.has("thing", "role"))


def _complement_of_be(s: Sentence, term: Term, after: Term) -> bool:
    """An unknown word by itself, after `is` or an object or a comma: "he sits on the bed, morose"."""
    if term.tags or is_open(after) or after.has("owner") or term.capitalised:
        return False
    if s.clause and s.clause.verb:
        return s.clause.verb.get("verb") == "be" or bool(s.clause.complements)
    return bool(s.subjects) and s.joint != "and" and not after.has("verb", "auxiliary", "preposition")


def _is_verb(s: Sentence, terms: Terms, index: int) -> bool:
    term = terms[index]
    if term.has("verb"):
        return guesses.known_is_verb(terms, index, s.clause, bool(s.subjects), s.expected)
    if term.tags or (s.expected and not guesses.describes(terms, index, True)):
        return not term.tags
    waiting = (bool(s.subjects) and not s.acted) or bool(s.clause and (s.clause.part or s.clause.topic))
    return guesses.unknown_is_verb(terms, index, s.clause, s.last, waiting)


def _preposition(s: Sentence, terms: Terms, index: int) -> int:
    term, after, beyond = terms[index], terms.at(index + 1), terms.at(index + 2)
    via = term.tags["preposition"]
    if via == "to" and after.form == BASE:
        verb = after.has("verb") and (not after.has(*NOUNS) or beyond.has(*OPENERS, "object"))
        if verb or (
            not after.tags
            and not after.typed[:1].isupper()
            and (s.clause is None or s.clause.complements or beyond.has(*OPENERS))
        ):
            s.clause, s.expected = None, True
            return index + 1
    if not (is_open(after) or after.has(*OPENERS, "object", "pronoun")) or (
        after.form == GERUND and not after.has(*NOUNS) and not is_open(beyond)
    ):
        if s.clause:
            s.clause.particles.append(via)
            s.clause.end = term.end
        return index + 1
    phrase, end = read_phrase(terms, index + 1, subject=via == "by" and bool(s.clause and s.clause.topic))
    following = terms.at(end)
    clause = s.clause
    if (
        via == "by"
        and clause
        and clause.topic
        and clause.verb
        and clause.verb.form == PAST
        and phrase.kind in (PERSON, UNKNOWN, PART)
    ):
        s.agent(clause, phrase)
    elif (
        via == "with"
        and phrase.kind == PART
        and not following.has("joint")
        and not (clause and clause.verb and not clause.complements and _side(phrase))
    ):
        s.open(term, part=phrase).end = phrase.end
    else:
        s.complement(Complement(via, phrase, term.start))
        s.landmark(phrase, takes_over=following.form == GERUND and phrase.determiner == "new")
    return end


def _side(phrase: Phrase) -> bool:
    """Whether it says which hand does a task, and not where the hand rests."""
    return any(word.spelling in ("left", "right") for word in phrase.words) or phrase.count == 1


def _phrase(s: Sentence, terms: Terms, index: int) -> int:
    clause = s.clause
    wanted = (
        clause is not None
        and clause.verb is not None
        and bool(clause.subjects or clause.topic or clause.verb.form == GERUND or not clause.complements)
    )
    phrase, end = read_phrase(
        terms, index, subject=not wanted and not (s.joint in ("and", "or") and s.acted and _lists(terms, index))
    )
    after, finite = terms.at(end), guesses.verb_follows(terms, end)
    if clause and clause.verb:
        inverted = (
            not clause.subjects
            and not clause.topic
            and clause.verb.form != GERUND
            and (bool(clause.complements) or clause.verb.has("empty") or s.orphans[0] is not clause)
        )
        starts = phrase.head.has("pronoun") or (finite and bool(clause.complements) and after.form != PAST)
        if (phrase.kind == PERSON and (inverted or starts)) or (
            phrase.kind == UNKNOWN and inverted and (phrase.named or after.has("verb", "preposition"))
        ):
            s.mention(phrase)
        elif phrase.kind == PART and clause.complements:
            s.open(phrase, part=phrase)
        elif phrase.kind == PART and not clause.part:
            clause.part, clause.end = phrase, phrase.end
        elif (
            clause.verb.get("verb") == "be"
            and phrase.kind in (PERSON, UNKNOWN)
            and clause.subjects
            and not clause.complements
        ):
            clause.subjects[-1].phrases.append(phrase)
        else:
            s.complement(Complement(DIRECT, phrase, phrase.start))
            s.landmark(phrase, takes_over=after.form == GERUND or (after.form == BASE and after.has("verb")))
    elif phrase.kind == PART:
        if phrase.owner:
            s.mention(phrase.owner)
        s.open(phrase, part=phrase)
    elif phrase.kind == PERSON and not (
        s.acted and not finite and after.has("joint") and s.joint == "and" and not terms.at(end + 1).has("verb")
    ):
        s.mention(phrase)
    else:
        _thing(s, terms, phrase, end, finite)
    return end


def _lists(terms: Terms, index: int) -> bool:
    """Whether the words from here hold no verb up to the next joint, and so go on a list of objects."""
    for term in terms[index : index + 8]:
        if term.has("joint", "preposition"):
            return not terms[index].has("number") and terms[index].get("determiner") != "other"
        if (term.has("verb", "auxiliary") and not term.has("thing")) or (not term.tags and term.form != BASE):
            return False
    return True


def _thing(s: Sentence, terms: Terms, phrase: Phrase, end: int, finite: bool) -> None:
    """A phrase that no verb waits for, and that is not known to be a person."""
    after, last = terms.at(end), s.last
    held = guesses.brought_to_body(terms, end) and phrase.kind != SETTING
    passive = any(
        one.form == PAST and two.get("preposition") == "by"
        for one, two in zip(terms[end : end + 5], terms[end + 1 : end + 6], strict=False)
    )
    passive = passive or any(
        term.get("preposition") == "by"
        for term in terms[end + 2 : end + 6]
        if after.get("verb") == "be" and phrase.determiner == "known"
    )
    objects = [c for c in last.complements if c.phrase.kind != PART] if last else []
    gapped = phrase.kind == UNKNOWN and phrase.named and phrase.head.typed[0].isupper() and after.has("preposition")
    acts = finite or after.form == GERUND or after.has("manner", "negation") or gapped
    if (
        phrase.kind == UNKNOWN
        and not passive
        and not (held and s.subjects)
        and (acts or not s.acted)
        and not phrase.head.aside
        and not (s.negated and s.acted)
    ):
        s.mention(phrase)
    elif finite and not held:
        s.open(phrase, topic=phrase)
    elif (
        last
        and objects
        and not held
        and (
            s.joint in ("and", "or", "but")
            or s.negated
            or (
                phrase.kind in (THING, IT)
                and after.get("joint") in ("and", "comma")
                and objects[-1].via == DIRECT
                and not phrase.bare
            )
        )
    ):
        model = objects[0] if s.negated or s.joint == "but" or len(last.complements) > len(objects) else objects[-1]
        s.complement(
            Complement(model.via, phrase, phrase.start, also=True), last if s.joint != "but" else s.repeat(last, phrase)
        )
    elif held:
        s.open(phrase).complements.append(Complement(DIRECT, phrase, phrase.start))
    else:
        s.open(phrase, topic=phrase)
