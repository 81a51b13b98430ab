"""Who is in a script: their names, from cues and introductions, and their bodies."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..language.descriptions import Member, age_of, sex_by_ending
from ..language.inflection import BASE, GERUND, PAST, PRESENT
from ..language.terms import CLOSED, Term, Terms
from .glossary import Glossary, listed
from .sentences import Sentence, terms_of

LONGEST_NAME = 5  # terms
DESCRIPTION = 14  # terms after a name that may describe them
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
_PRESENTING = ("this is", "it is", "it 's", "meet", "she is", "he is", "her name is", "his name is")
_SEXES = {"m": "male", "f": "female", "he": "male", "she": "female", "him": "male"}


@dataclass
class Company:
    """It learns more of each member as the script is read."""

    glossary: Glossary
    members: dict[str, Member] = field(default_factory=dict)  # by name, in capitals
    names: dict[str, str] = field(default_factory=dict)  # by each spelling that they go by
    lower: set[str] = field(default_factory=set)  # names that are typed with no capital
    left_handed: set[str] = field(default_factory=set)

    def add(self, typed: str) -> str:
        """The name of the member who is called this, and who is new if no one is."""
        terms = terms_of(typed, self.glossary)
        spelling = _spelled(terms) or typed
        if spelling not in self.names:
            self.names[spelling] = typed.upper()
            self.members.setdefault(typed.upper(), Member(typed.upper()))
            self.describe(typed.upper(), terms, own=True)
        self.lower |= {typed.split()[0]} if typed[0].islower() else set()
        return self.names[spelling]

    def describe(self, name: str, terms: Sequence[Term], own: bool = False) -> None:
        """`own` terms are those of their name."""
        said = traits_of(terms)
        if own and not said.sex:
            said.sex = next((term.tags["name"] for term in terms[:2] if term.get("name")), "")
        known = self.members[name]
        known.learn(said)
        known.age = said.age if any(term.has("years") for term in terms) else known.age
        self.left_handed |= {name for term in terms if term.spelling == "left handed"}

    def gendered(self, name: str, sex: str) -> None:
        self.members[name].learn(Member(sex=sex, sex_is_sure=True))

    def body(self, name: str) -> str:
        """Where nothing tells, the name alone decides, so that it is the same in every draft."""
        member = self.members[name]
        sex = member.sex or leaning(name) or ("male", "female")[zlib.crc32(name.encode()) % 2]
        return replace(member, sex=sex).body or "man"

    def tagged(self, terms: Terms) -> Terms:
        """With one term, tagged `person`, for each name. What is in brackets after it is left out."""
        kept, index = Terms(), 0
        while index < len(terms):
            term, length = terms[index], 1
            if not term.typed[:1].islower() or term.typed in self.lower:
                for count in range(min(LONGEST_NAME, len(terms) - index), 0, -1):
                    words = terms[index : index + count]
                    if (name := self.names.get(_spelled(words))) and words[0].typed[:1].isalnum():
                        typed = " ".join(word.typed for word in words)
                        term, length = Term(_spelled(words), term.start, words[-1].end, typed, {"person": name}), count
                        break
            kept.append(term)
            index += length
            if term.has("person", "role") and terms.at(index).typed == "(":
                index = next((n + 1 for n in range(index, len(terms)) if terms[n].typed == ")"), index)
        return kept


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
                    company.names.setdefault(_spelled(words), name)
                    company.describe(name, words, own=True)
                    company.describe(name, _description(sentence.terms, first, end))
                if name and before and _spelled(sentence.terms[:first]) in _PRESENTING:
                    company.describe(name, _stranger_in(before.terms))
        _add_short_names(company)
    return company


def leaning(name: str) -> str:
    """The sex that the ending of a name suggests, if it does."""
    first = name.casefold().split()[0]
    return next((sex for sex in ("female", "male") if first.endswith(tuple(listed("endings", sex)))), "")


def traits_of(terms: Sequence[Term]) -> Member:
    """The sex, age and roles that some words give."""
    traits = " ".join(term.get(kind) or "" for kind in ("role", "title", "sex") for term in terms).split()
    traits += [sex_by_ending(term) for term in terms if not term.tags and term.typed.islower()]
    sex = next((trait for trait in traits if trait in ("male", "female")), "")
    words = {term.spelling for term in terms if term.has("role")}
    return Member(words=words, sex=sex, sex_is_sure=bool(sex), age=age_of(terms, traits))


def _stranger_in(terms: Terms) -> list[Term]:
    """The "young woman" of "A young woman runs in. This is TESS."."""
    role = next((index for index, term in enumerate(terms[:5]) if term.has("role")), -1)
    return terms[: role + 1] if terms.at(0).spelling in ("a", "an") else []


def _spelled(terms: Iterable[Term]) -> str:
    return " ".join(term.spelling for term in terms)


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
    if name := company.names.get(_spelled(words)):
        return name
    if any(word.has("age", "number") for word in words):
        return ""
    titles = [word for word in words[:1] if word.has("title", "role")]
    for short in ([*titles, words[-1]], *([word] for word in words[len(titles) :]), titles):
        name = company.names.get(_spelled(short), "")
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
    terms = sentence.terms
    words, before, after = terms[first:end], terms.at(first - 1), terms.at(end)
    head, capitals = words[-1], words[0].typed.isupper() and not sentence.text.isupper()
    if any(word.has("animal") for word in (head, *_description(terms, first, end))) or head.has("plural", "group"):
        return False
    if any(term.has("years") for term in _description(terms, first, end)) and not head.has("thing"):
        return True
    following = (term for term in terms[end : end + DESCRIPTION] if not (term.aside or term.typed == ")"))
    verb = next((term for term in following if not (term.adverb or term.has("filler"))), after)
    if verb.typed == ",":
        commas = (n for n in range(end + 1, min(end + DESCRIPTION, len(terms))) if terms[n].typed == ",")
        verb = next((terms.at(n + 1) for n in commas if terms.at(n + 1).has("verb")), verb)
    elif verb.spelling == "and":
        verb = next((term for term in terms[end + 2 : end + DESCRIPTION] if term.has("verb")), verb)
    kinds = {meaning.kind for meaning in glossary.meanings.get(verb.get("verb") or "", ())}
    acts = bool(kinds & _HUMAN) and verb.form != GERUND and not (verb.get("verb") == "be" and not capitals)
    acts = acts or before.spelling in ("enter", "exit") or (capitals and _spelled(terms[:first]) in _PRESENTING)
    if head.has("role") or (
        len(words) > 1 and (words[0].has("title") or words[0].has("role")) and not head.has("thing")
    ):
        return capitals or len(words) > 1 or (acts and not before.has("determiner", "possessive"))
    if before.has("determiner", "possessive", "adjective") and before.spelling not in ("both", "this", "that"):
        return capitals and acts and bool(_TRADE.search(head.spelling)) and not head.has(*_NO_NAME)
    if words[0].has("name") and not words[0].has("abstract"):
        return not (first == 0 and words[0].has("modal", "verb") and not acts)
    if any(word.has(*_NO_NAME) for word in (words[0], head)):
        return False
    if capitals and _is_presented(terms, first):
        return True
    if capitals:
        return (acts and not (verb.form == BASE and head.spelling.endswith("s"))) or after.typed == "("
    if not acts or (first == 0 and (head.has("verb") or _QUALITY.search(head.spelling))):
        return False
    return not doubted or (verb.form != PAST and not kinds & {"gait", "pose", "enter", "exit", "rise", "put", "pour"})


def _is_presented(terms: Terms, first: int) -> bool:
    """As in "his wife, DINA", "followed by DINA" and "Mara and DINA"."""
    before = terms.at(first - 1 - (terms.at(first - 1).typed == ","))
    paired = before.spelling in ("and", "with") and any(term.has("name", "years") for term in terms[:first])
    return before.has("role") or before.spelling == "followed by" or (paired and not terms.at(first + 1).has("verb"))


def _description(terms: Terms, first: int, end: int) -> list[Term]:
    """What stands in brackets or between commas after a name, and the role before it: "her son, THEO (19)"."""
    found: list[Term] = []
    back = first - 1 - (terms.at(first - 1).typed == ",")
    if terms.at(back).has("role", "age", "years") and (back == first - 1 or terms[first].typed.isupper()):
        found += [term for term in terms[max(back - 1, 0) : back + 1] if term.has("role", "age", "years")]
    bracketed = False
    for index in range(end, min(end + DESCRIPTION, len(terms))) if terms.at(end).get("joint") == "comma" else ():
        before, term, after = terms[index - 1], terms[index], terms.at(index + 1)
        bracketed = term.typed == "(" or (bracketed and before.typed != ")")
        acts = term.has("verb") and term.form in (PRESENT, GERUND) and not term.has("role")
        named = term.typed[:1].isupper() and len(term.typed) > 1 and not term.has("years") and not after.has("owner")
        if not bracketed and (acts or named or term.spelling in ("and", "with") or term.has("pronoun")):
            break
        if years := _years(before, term, after):
            term = replace(term, tags={"years": years})
        elif bracketed and term.spelling in _SEXES and after.has("joint"):
            term = replace(term, tags={"sex": _SEXES[term.spelling]})
        if not after.has("owner") and (term.has("years") or not any(t.has("preposition") for t in found[-2:])):
            found.append(term)
    return found


def _years(before: Term, term: Term, after: Term) -> str:
    if (
        term.has("number")
        and after.has("joint")
        and (before.has("joint", "filler", "particle") or term.typed.isdecimal())
    ):
        return term.tags["number"]
    decades = ("teens", "twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
    if term.spelling in decades:
        return str(15 + 10 * decades.index(term.spelling))
    found = re.match(r"(\d{1,2})(?:s|ish| \d\d?s?$)", term.spelling)
    return found[1] if found else ""
