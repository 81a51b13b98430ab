"""Finds the names in a script's action, and tells them from sounds, props and moods."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..language.inflection import BASE, GERUND, PAST, PRESENT
from ..language.terms import CLOSED, Term, Terms
from .company import LONGEST_NAME, Company, spelled
from .glossary import Glossary
from .sentences import Sentence
from .traits import DESCRIPTION, description_of, stranger_in

_NO_NAME = (
    "thing",
    "content",
    "setting",
    "part",
    "animal",
    "abstract",
    "room",
    "camera",
    "filler",
    "particle",
    "modal",
)
_TRADE = re.compile(r"(?:er|or|ist|ian|ant|ent|ess|man|boy|girl)$")
_QUALITY = re.compile(r"(?:ness|[ts]ion|ity|ment|[ae]nce|ism|dom|ship|ing|ure|light|[^aeiousy]s)$")
_HUMAN = {"pickup", "put", "pour", "open", "close", "give", "gesture", "pose", "enter", "exit", "gait", "rise", "call"}
_FIGURATIVE = {"gait", "pose", "enter", "exit", "rise", "put", "pour"}  # a mood may do these too
_PRESENTING = ("this is", "it is", "it 's", "meet", "she is", "he is", "her name is", "his name is")


def company_of(cues: Iterable[str], sentences: Sequence[Sentence], glossary: Glossary) -> Company:
    company = Company(glossary)
    for cue in dict.fromkeys(cues):
        company.add(cue)
    inside = Counter(t.spelling for s in sentences for t in s.terms[1:] if t.capitalised)
    alone = {
        term.spelling
        for each in sentences
        for index, term in enumerate(each.terms)
        if term.capitalised and not each.terms.at(index - 1).capitalised and not each.terms.at(index + 1).capitalised
    }
    for capitals in (True, False):
        formal = bool(company.members)
        for before, sentence in zip([None, *sentences], sentences, strict=False):
            for first, end in _runs(sentence, capitals, company):
                words = sentence.terms[first:end]
                name = _known(words, company)
                if not name and _is_person(sentence, first, end, glossary, formal and not inside[words[0].spelling]):
                    short = [word for word in words if word.spelling in alone and not word.has("role", "title", "age")]
                    short = short[:1] if short and not words[0].has("title") else words
                    name = company.add(sentence.text[short[0].start : short[-1].end])
                if name:
                    company.names.setdefault(spelled(words), name)
                    company.describe(name, words, own=True)
                    company.describe(name, description_of(sentence.terms, first, end))
                if name and before and spelled(sentence.terms[:first]) in _PRESENTING:
                    company.describe(name, stranger_in(before.terms))
        _add_short_names(company)
    return company


def _add_short_names(company: Company) -> None:
    """`Quinn` is DR. MARA QUINN, if no one else has that word."""
    known = company.glossary.vocabulary.lexicon.words
    owners: dict[str, set[str]] = {}
    for spelling, name in company.names.items():
        for word in spelling.split():
            tags = known.get(word, {})
            if word.isalpha() and len(word) > 1 and ("name" in tags or not tags.keys() - {"verb", "form"}):
                owners.setdefault(word, set()).add(name)
    company.names = {word: min(own) for word, own in owners.items() if len(own) == 1} | company.names


def _known(words: Sequence[Term], company: Company) -> str:
    """MARA QUINN is the MARA of a cue, but MRS. QUINN is not MR. QUINN, nor YOUNG MARA the same as MARA."""
    if name := company.names.get(spelled(words)):
        return name
    if any(word.has("age", "number") for word in words):
        return ""
    titles = [word for word in words[:1] if word.has("title", "role")]
    for short in ([*titles, words[-1]], *([word] for word in words[len(titles) :]), titles):
        name = company.names.get(spelled(short), "")
        if name and len(name.split()) <= len(short):
            return name
    return ""


def _runs(sentence: Sentence, capitals: bool, company: Company) -> Iterator[tuple[int, int]]:
    """Words in a row that are in capitals, or else begin with one, and may be a name."""
    terms, index = sentence.terms, 0

    def fits(at: int, first: int) -> bool:
        term = terms.at(at)
        if not (term.typed.isupper() and len(term.typed) > 1 if capitals else term.capitalised):
            return at > first and term.typed.isdecimal() and terms[at - 1].has("role")
        if term.spelling in company.names or term.has("name", "title"):
            return True
        acts = term.has("verb") and not term.has("role") and (term.form == PRESENT or not capitals or at == 0)
        opens = at == 0 and (term.adverb or term.has("adjective") or (not capitals and terms.at(1).has("name")))
        return not (term.has(*CLOSED, "filler", "particle", "supposing") or (acts and term.form != BASE) or opens)

    while index < len(terms):
        end = index
        while end - index < LONGEST_NAME and fits(end, index):
            end += 1
        if end > index and terms[index].spelling in ("enter", "exit", "exeunt", "reveal"):
            index += 1
        if end > index:
            yield index, end
        index = max(end, index + 1)


def _is_person(sentence: Sentence, first: int, end: int, glossary: Glossary, doubted: bool) -> bool:
    """A word with only a first capital is `doubted` if it always opens a sentence, in a script that has a cast."""
    terms, described = sentence.terms, description_of(sentence.terms, first, end)
    words, before, verb = terms[first:end], terms.at(first - 1), _verb_after(terms, end)
    head, capitals = words[-1], words[0].typed.isupper() and not sentence.text.isupper()
    if any(word.has("animal") for word in (head, *described)) or head.has("plural", "group"):
        return False
    named = terms.at(end).typed == "," and terms.at(end + 1).typed.isupper() and terms.at(end + 2).has("joint")
    if head.has("role") and before.has("determiner", "possessive", "adjective") and named:  # "A NURSE, ODILE,"
        return False
    if any(term.has("years") for term in described) and not head.has("thing"):
        return True
    kinds = {meaning.kind for meaning in glossary.meanings.get(verb.get("verb") or "", ())}
    acts = bool(kinds & _HUMAN) and verb.form != GERUND and not (verb.get("verb") == "be" and not capitals)
    acts = acts or before.spelling in ("enter", "exit") or (capitals and spelled(terms[:first]) in _PRESENTING)
    if head.has("role") or (len(words) > 1 and words[0].has("title", "role") and not head.has("thing")):
        return capitals or len(words) > 1 or (acts and not before.has("determiner", "possessive"))
    if before.has("determiner", "possessive", "adjective") and before.spelling not in ("both", "this", "that"):
        return capitals and acts and bool(_TRADE.search(head.spelling)) and not head.has(*_NO_NAME)
    if words[0].has("name") and not words[0].has("abstract"):
        return not (first == 0 and words[0].has("modal", "verb") and not acts)
    if words[0].has(*_NO_NAME) or head.has(*_NO_NAME):
        return False
    if capitals:
        several = verb.form == BASE and head.spelling.endswith("s")
        return (acts and not several) or terms.at(end).typed == "(" or _is_presented(terms, first)
    if not acts or (first == 0 and (head.has("verb") or _QUALITY.search(head.spelling))):
        return False
    return not doubted or (verb.form != PAST and not kinds & _FIGURATIVE)


def _verb_after(terms: Terms, end: int) -> Term:
    """What may be the verb of the name that ends here: past brackets, an aside between commas, or another name."""
    following = [term for term in terms[end : end + DESCRIPTION] if not (term.aside or term.typed == ")")]
    verb = next((term for term in following if not (term.adverb or term.has("filler"))), terms.at(end))
    if verb.spelling == "-":
        return next((two for one, two in pairwise(following) if one.spelling == "-" and two.has("verb")), verb)
    return next((term for term in following[2:] if term.has("verb")), verb) if verb.spelling == "and" else verb


def _is_presented(terms: Terms, first: int) -> bool:
    """As in "his wife, DINA", "followed by DINA" and "Mara and DINA"."""
    before = terms.at(first - 1 - (terms.at(first - 1).typed == ","))
    paired = before.spelling in ("and", "with") and any(term.has("name", "years") for term in terms[:first])
    return before.has("role") or before.spelling == "followed by" or (paired and not terms.at(first + 1).has("verb"))
