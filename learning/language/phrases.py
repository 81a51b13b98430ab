"""Noun phrases. An unknown word is taken for a noun or an adjective by where it stands and how it ends."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .inflection import BASE, GERUND, PAST, PRESENT
from .terms import Term, Terms

PERSON, THING, PART, CONTENT, SETTING, IT, UNKNOWN = "person", "thing", "part", "content", "setting", "it", "unknown"
NOUNS = ("thing", "role", "name", "group", "part", "content", "setting", "deed", "portion", "compound", "animal")
OPENERS = ("determiner", "possessive", "number")
MODIFIERS = ("adjective", "age", "years", "title")
LONGEST = 16  # terms between a determiner and its noun
DEEPEST = 4  # times `of`
_CLOSED = ("preposition", "joint", "negation", "pronoun", "object", "owner", *OPENERS)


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
    portion: str = ""  # `edge`, in "the edge of the bed"
    among: bool = False  # it picks from people who were mentioned: "one of them"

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
        guessed = not self.head.tags and self.head.form == PRESENT and not self.head.typed[:1].isupper()
        return (self.count or 0) > 1 or self.determiner == "all" or self.head.has("plural", "group") or guessed


def is_adverb(term: Term) -> bool:
    return not term.tags and term.spelling.endswith("ly")


def is_open(term: Term) -> bool:
    """Whether it could be a noun or describe one."""
    return not term.tags or (term.has(*NOUNS, *MODIFIERS) and not term.has(*_CLOSED))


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
        words, index = _run(terms, index, not phrase.bare, subject)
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
        return before.spelling == "her" and term.has("verb") and not term.has(*NOUNS) and not is_open(after)
    verbal = term.has("verb") or (not term.tags and term.form != BASE and not after.has("verb", *NOUNS))
    if subject:
        return verbal and not term.has("role") and not after.has("role")
    return verbal and not term.has(*NOUNS) and term.has("verb") and not is_open(after)


def _run(terms: Terms, index: int, determined: bool, subject: bool) -> tuple[list[Term], int]:
    words: list[Term] = []
    for _ in range(LONGEST):
        term = terms.at(index)
        if words and term.get("joint") in ("comma", "and") and _describes_on(terms, index, words, determined):
            index += 1
        elif _joins(words, term, terms.at(index + 1), determined, subject):
            words.append(term)
            index += 1
        else:
            break
    return words, index


def _is_noun(term: Term) -> bool:
    return term.has(*NOUNS) and not term.has(*MODIFIERS)


def _describes_on(terms: Terms, index: int, words: list[Term], determined: bool) -> bool:
    """Whether a comma stands between adjectives: "a tall, exhausted nurse"."""
    if (
        any(map(_is_noun, words))
        or not (determined or words[-1].has(*MODIFIERS))
        or terms[index].typed not in ",and AND"
    ):
        return False
    one, two = terms.at(index + 1), terms.at(index + 2)
    if _is_noun(one) or not (is_open(one) or (one.has("verb") and one.form in (GERUND, PAST) and two.has("role"))):
        return False
    if two.typed in (",", "and"):
        return is_open(terms.at(index + 3)) and is_open(terms.at(index + 4))
    return is_open(two)


def _joins(words: list[Term], term: Term, after: Term, determined: bool, subject: bool) -> bool:
    if term.has(*_CLOSED) or term.get("verb") in ("be", "have", "do"):
        return False
    participle = term.form in (GERUND, PAST)
    if not words:
        return is_open(term) or (determined and not term.has("auxiliary")) or (participle and is_open(after))
    last = words[-1]
    if last.tags and not _is_noun(last):  # an adjective waits for its noun
        if term.has("verb") and not is_open(term):
            return participle and after.has("role", "thing")
        return is_open(term) and (determined or term.has(*NOUNS, *MODIFIERS) or term.form == BASE or last.has("title"))
    if not term.tags:
        return _unknown_joins(last, term, after, subject)
    person = last.has("name", "role", "group")
    if not _is_noun(term):
        describes = term.has(*MODIFIERS) or (participle and term.has("verb") and subject)
        return describes and not last.tags and (after.has("role") or (term.has(*MODIFIERS) and is_open(after)))
    if term.has("verb") and not term.has("role"):
        acts = term.form != BASE or last.has("plural") or after.has("determiner", "possessive")
        if acts and (person or (subject and (last.has("part") or not last.tags))):
            return False
    if term.has("particle", "filler", "auxiliary") or (
        term.has("part") and last.has("thing", "name", "role") and not term.has("portion")
    ):
        return False
    if term.has("name"):
        return person or not last.tags
    return not last.has("name") and not (term.has("part") and after.has("preposition") and last.has("thing"))


def _unknown_joins(last: Term, term: Term, after: Term, subject: bool) -> bool:
    before_verb = after.has("verb", "auxiliary") and not _is_noun(after) and after.form != GERUND
    if last.has("name", "role", "group"):
        return term.capitalised or (term.form == BASE and not is_adverb(term) and (before_verb or after.has("role")))
    if is_adverb(term):
        return not last.tags and after.has("role", "thing", *MODIFIERS)
    if last.has("thing", "content", "part"):
        agent = term.spelling.endswith(("er", "or")) and not last.has("part")
        return term.form == BASE and (
            agent or (subject and before_verb) or (after.has("thing") and not last.has("part"))
        )
    if term.form == BASE:
        return not (subject and last.form == PRESENT and not last.capitalised and not is_open(after))
    if term.form == PRESENT:
        return not subject or before_verb or term.capitalised
    return after.has("role") or (not subject and after.has("thing"))


def _headed(phrase: Phrase, words: list[Term]) -> Phrase:
    head, portion = words[-1], ""
    things = [word for word in words if word.has("thing")]
    if things and not head.has("role", "name") and head.tags:
        if len(words) > 1 and head.has("portion") and words[-2].has("thing") and head.spelling != "seat":
            head, portion = words[-2], head.spelling
        elif not head.has("thing", "compound"):
            head = things[-1]
    kinds = (
        (PERSON, ("role", "name", "group")),
        (THING, ("thing",)),
        (PART, ("part",)),
        (CONTENT, ("content", "deed")),
    )
    kind = next((kind for kind, tags in (*kinds, (SETTING, ("setting",))) if head.has(*tags)), UNKNOWN)
    if kind == UNKNOWN and not head.tags and any(word.has("name", "title") for word in words):
        kind = PERSON
    return replace(phrase, kind=kind, head=head, words=tuple(words), end=words[-1].end, portion=portion)


def _of(outer: Phrase, inner: Phrase) -> Phrase:
    """The one that is meant: the cup in "a cup of tea", but the bed in "the edge of the bed"."""
    whole = replace(inner, start=outer.start)
    if not outer.words:
        kind = PERSON if inner.kind == IT and outer.kind == PERSON else inner.kind
        return replace(whole, kind=kind, determiner=outer.determiner, count=outer.count, among=True)
    if outer.head.has("group"):
        return replace(whole, count=inner.count or int(outer.head.tags["group"]))
    if outer.head.has("portion") and (inner.kind in (THING, IT) or outer.kind not in (THING, PART)):
        return replace(whole, portion=outer.head.spelling)
    ages = (replace(inner.head, tags={"years": str(inner.count)}),) if inner.count and not inner.words else ()
    contents = (inner.head,) if outer.head.has("deed") and inner.kind in (THING, CONTENT) else ()
    return replace(outer, end=inner.end, words=(*ages, *outer.words), owner=inner if contents else outer.owner)
