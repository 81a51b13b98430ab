"""Noun phrases."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .inflection import BASE, PRESENT
from .runs import read_run
from .terms import NOUNS, OPENERS, Term, Terms

PERSON, THING, PART, CONTENT, SETTING, IT, UNKNOWN = "person", "thing", "part", "content", "setting", "it", "unknown"
DEEPEST = 4  # phrases inside phrases
_KINDS = {
    PERSON: ("role", "name", "group"),
    THING: ("thing",),
    PART: ("part",),
    CONTENT: ("content", "deed"),
    SETTING: ("setting",),
}


@dataclass(frozen=True)
class Phrase:
    kind: str
    head: Term
    words: tuple[Term, ...]  # without determiners
    start: int  # in the text
    end: int
    determiner: str = ""  # its meaning in grammar.toml
    count: int | None = None
    whose: str | None = None  # the sex that a possessive gives; empty for `their`
    owner: Phrase | None = None  # in "Mara's hand"
    of: Phrase | None = None  # the tea, in "a sip of tea"
    portion: str = ""  # `edge`, in "the edge of the bed"
    many: bool = False  # an unknown word that seems to be a plural
    among: bool = False  # it picks from people who were mentioned: "one of them"

    @property
    def noun(self) -> str:
        """The category of a thing."""
        return self.head.tags["thing"] if self.kind == THING else ""

    @property
    def typed(self) -> str:
        """The noun as typed; both words of "phone charger"."""
        compound = len(self.words) > 1 and self.words[-2].has("thing")
        return " ".join(word.typed for word in (self.words[-2:] if compound else (self.head,)))

    @property
    def bare(self) -> bool:
        return not self.determiner and self.count is None and self.whose is None and self.owner is None

    @property
    def named(self) -> bool:
        """Whether it is a name, not a description."""
        if any(word.has("name", "title") for word in self.words):
            return True
        return bool(self.words) and not self.head.tags and (self.bare or self.head.capitalised)

    @property
    def plural(self) -> bool:
        return (self.count or 0) > 1 or self.determiner == "all" or self.head.has("plural", "group") or self.many


def read_phrase(terms: Terms, first: int, subject: bool, depth: int = 0) -> tuple[Phrase, int]:
    """The phrase that starts at `first`, and where it ends. It takes at least one term."""
    term = terms[first]
    phrase = Phrase(UNKNOWN, term, (), term.start, term.end)
    if term.has("pronoun", "object"):
        return replace(phrase, kind=IT if term.get("object") in ("thing", "things") else PERSON), first + 1
    index = first
    while (term := terms.at(index)).has(*OPENERS) and _may_follow(phrase, term, terms.at(index - 1), index == first):
        determiner = phrase.determiner if phrase.determiner in ("none", "other") else term.get("determiner")
        phrase = replace(phrase, determiner=determiner or phrase.determiner, head=term, end=term.end)
        phrase = replace(phrase, count=int(term.tags["number"])) if term.has("number") else phrase
        phrase = replace(phrase, whose=term.tags["possessive"]) if term.has("possessive") else phrase
        index += 1
    alone = index > first and _stands_alone(terms, index, subject)
    while not alone:
        words, index = read_run(terms, index, not phrase.bare, subject)
        phrase = _headed(phrase, words) if words else phrase
        if not words or not terms.at(index).has("owner") or depth >= DEEPEST:
            break
        depth += 1
        phrase, index = Phrase(UNKNOWN, phrase.head, (), phrase.start, terms[index].end, owner=phrase), index + 1
    if not phrase.words and index > first:
        phrase = replace(phrase, kind=PERSON if subject or phrase.whose or phrase.determiner == "some" else IT)
    if phrase.owner and phrase.owner.kind == THING and (phrase.head.has("portion") or not phrase.words):
        phrase = replace(phrase.owner, end=phrase.end, portion=phrase.head.spelling)
    index = max(index, first + 1)
    if phrase.words and not phrase.head.tags and phrase.head.form == PRESENT:
        # "Plumbers sit", but "Jules sits" and "Ann and Jules sit".
        agrees = terms.at(index).get("form") == BASE or terms.at(index).spelling in ("are", "were")
        alone = terms.at(first - 1).get("joint") != "and"
        phrase = replace(phrase, many=(agrees and alone) or not (phrase.bare or phrase.head.capitalised))
    if terms.at(index).get("preposition") == "of" and depth < DEEPEST and not terms.at(index + 1).has("joint"):
        inner, index = read_phrase(terms, index + 1, subject, depth + 1)
        phrase = _of(phrase, inner)
    return phrase, index


def _may_follow(phrase: Phrase, term: Term, before: Term, first: bool) -> bool:
    """As in `the other two`, `both her` and `a few`."""
    if first:
        return True
    if before.spelling in ("they", "we"):
        return term.get("determiner") == "all"
    return term.has("number") or term.get("determiner") == "other" or phrase.determiner == "all"


def _stands_alone(terms: Terms, index: int, subject: bool) -> bool:
    """Whether the determiner before this is a pronoun: "one drinks", "the other juggles"."""
    before, term, after = terms[index - 1], terms.at(index), terms.at(index + 1)
    if before.spelling in ("they", "we", "nobody", "no one", "none") or before.spelling.startswith(("some", "every")):
        return before.spelling not in ("some", "every")
    if before.spelling in ("a", "an", "the") or before.has("possessive"):
        return before.spelling == "her" and term.has("verb") and not term.has(*NOUNS) and not after.open
    verbal = term.has("verb", "auxiliary", "filler") or (
        not term.tags and term.form != BASE and not after.has("verb", *NOUNS)
    )
    if subject:
        return verbal and not term.has("role") and not after.has("role")
    return verbal and not term.has(*NOUNS) and term.has("verb") and not after.open


def _headed(phrase: Phrase, words: list[Term]) -> Phrase:
    """The last noun counts, unless it is a portion of the one before."""
    head, portion = words[-1], ""
    things = [word for word in words if word.has("thing")]
    if things and head.tags and not head.has("role", "name"):
        if len(words) > 1 and head.has("portion") and words[-2].has("thing"):
            head, portion = words[-2], head.spelling
        elif not head.has("thing", "compound"):
            head = things[-1]
    kind = next((kind for kind, tags in _KINDS.items() if head.has(*tags)), UNKNOWN)
    if not head.tags and any(word.has("name", "title") for word in words):
        kind = PERSON
    return replace(phrase, kind=kind, head=head, words=tuple(words), end=words[-1].end, portion=portion)


def _of(outer: Phrase, inner: Phrase) -> Phrase:
    """The one that is meant: the cup in "a cup of tea", but the bed in "the edge of the bed"."""
    whole = replace(inner, start=outer.start)
    if not outer.words:
        kind = PERSON if inner.kind == IT and outer.kind == PERSON else inner.kind
        return replace(
            whole,
            kind=kind,
            determiner=outer.determiner,
            count=outer.count if outer.determiner != "all" else inner.count,
            among=True,
        )
    if outer.head.has("group"):
        return replace(whole, count=inner.count or int(outer.head.tags["group"]))
    if outer.head.has("portion") and (inner.kind in (THING, IT) or outer.kind not in (THING, PART)):
        return replace(whole, portion=outer.head.spelling)
    ages = (replace(inner.head, tags={"years": str(inner.count)}),) if inner.count and not inner.words else ()
    return replace(outer, end=inner.end, words=(*ages, *outer.words), of=inner)
