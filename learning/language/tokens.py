"""Cuts a text into terms: words, known phrases and punctuation, each with its tags and its place in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from .inflection import BASE, GERUND, PAST, PRESENT
from .lexicon import Tags
from .terms import NOUNS, Term, Terms
from .vocabulary import Vocabulary, spelling_of

LONGEST_PHRASE = 7  # words
_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"(?:[^\W\d_]\.){{2,}}|(?i:t\.v\b|w/(?!o)|(?:mrs?|ms|dr|prof|det|sgt|capt|sc)\.)|\d+\.\d+"
    rf"|{_LETTER}+(?:[-\u2010\u2011'\u2019]{_LETTER}+)*|[-\u2013\u2014]+|[.!?;\u2026]+|[,:/&+|()\[\]\n]"
)
_TIMES = "day|night|morning|afternoon|evening|dawn|dusk|later|continuous|sunset|sunrise|noon"
_DASHES = "-\u2013\u2014"
_SLUGLINE = re.compile(  # up to its time of day, or else to its first mark
    r"\b(?:(?:int|ext)(?:\.?/(?:int|ext))?\.|(?-i:INT|EXT|I/E)\b)"
    rf"(?:[^.\n]{{0,80}}?[{_DASHES},][ \w]{{0,12}}?\b(?:{_TIMES})\b|[^{_DASHES}.,:\n]{{0,40}}(?=[{_DASHES}.,:\n]))",
    re.IGNORECASE,
)
_CONTRACTION = re.compile(r"(.+?)(n['\u2019]t|['\u2019](?:s|d|ll|re|ve|m))", re.IGNORECASE)
_ENDINGS = {"nt": "not", "s": "'s", "d": "had", "ll": "will", "re": "are", "ve": "have", "m": "am"}
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_RUN_TOGETHER = re.compile("(do|does|did|is|are|was|were|has|have|had|ca|wo)(nt)|(s?he)(s)|(they)(re)", re.IGNORECASE)
_AGE = re.compile(
    r"(?:aged? )?(\w+(?: \w+)??)(?: ?yo| (?:years?|yrs?) old| ?something)|(?:(?:early|mid|late) )?(\d0)s|aged? (\d+)"
)
_AGE_ENDS = ("ties", "yo", "old", "something")  # with a figure, all that an age may end in
_HERE = ("there", "here", "that", "let")  # `'s` after one of these is no possessive
_SEXES = {"M": "male", "F": "female"}  # as in "JO (F, 40)"
_ROUGHLY = ("about", "around", "roughly", "maybe", "perhaps")
_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")


def read_terms(text: str, vocabulary: Vocabulary) -> Terms:
    """Sluglines and the words of a shot list are left out."""
    terms = known_terms(_SLUGLINE.sub(lambda slugline: ".".ljust(len(slugline[0])), text), vocabulary)
    kept = Terms()
    for index, term in enumerate(terms):
        before = kept.at(len(kept) - 1)
        if not _is_heading(term, before, terms.at(index + 1)) and not _is_padding(terms, index):
            kept.append(_in_context(term, before, terms, index))
    return kept


def known_terms(text: str, vocabulary: Vocabulary) -> Terms:
    """All of them, each with every tag that the vocabulary gives it."""
    words, terms, index = Terms(_words(text)), Terms(), 0
    while index < len(words):
        term, index = _longest(words, index, text, vocabulary)
        terms.append(term)
    return terms


def _words(text: str) -> Iterator[Term]:
    aside = False
    for match in _TOKEN.finditer(text):
        typed, (start, end) = match[0], match.span()
        aside = typed in "([" or (aside and typed not in ")].\n")
        split = (_RUN_TOGETHER if typed.isalnum() else _CONTRACTION).fullmatch(typed)
        if split and spelling_of(typed) != "contd":
            word, ending = filter(None, split.groups())
            spelling, middle = spelling_of(word), start + len(word)
            clipped = _CLIPPED.get(spelling, spelling) if spelling_of(ending) == "nt" else spelling
            yield Term(clipped, start, middle, word, aside=aside)
            yield Term(_ENDINGS.get(spelling_of(ending), "'s"), middle, end, ending, aside=aside)
        elif typed[0].isalnum():
            yield Term(spelling_of(typed).removesuffix("/"), start, end, typed, aside=aside)
        elif typed == "\n":
            # A line that is only wrapped goes on in lower case.
            if not text[end : end + 80].lstrip(" \t")[:1].islower():
                yield Term(".", start, end, typed)
        elif not "\u0300" <= typed[0] <= "\u036f":
            mark = "-" if typed[0] in ",-\u2013\u2014\u2026" or typed.startswith("..") else typed[0]
            yield Term(mark, start, end, typed, aside=aside)


def _longest(words: Terms, first: int, text: str, vocabulary: Vocabulary) -> tuple[Term, int]:
    """The longest known phrase that starts here, or else the one word; and where the next starts."""
    known = vocabulary.lexicon.words
    spellings: list[str] = []
    best, after = words[first], first + 1
    for index in range(first, min(first + LONGEST_PHRASE, len(words))):
        word = words[index]
        if spellings and not word.spelling[:1].isalnum():
            break
        if spellings and "possessive" in known.get(word.spelling, {}):
            continue
        spellings.append(word.spelling)
        tags = vocabulary.look_up(spellings) or _numeric(" ".join(spellings), vocabulary)
        if not tags:
            continue
        # "On her side of the bed" and "on the back seat" are no ways to lie.
        lying = "manner" in tags and len(spellings) > 1 and spellings[0].startswith("on")
        if not (lying and words.at(index + 1).spelling == "of"):
            start, after = words[first].start, index + 1
            best = Term(" ".join(spellings), start, word.end, text[start : word.end], tags, word.aside)
    return best, after


def _numeric(spelling: str, vocabulary: Vocabulary) -> Tags | None:
    if spelling.isdecimal():
        return {"number": str(int(spelling[:6]))}
    if not (spelling.endswith(_AGE_ENDS) or spelling[-1:].isdecimal() or spelling[-2:] == "0s"):
        return None
    decade = re.sub("^(in )?(early |mid |late )?", "", spelling)
    if decade in _DECADES and decade != spelling:
        return {"years": str(20 + 10 * _DECADES.index(decade))}
    if age := _AGE.fullmatch(spelling.removeprefix("in ")):
        words = next(filter(None, age.groups())).split()
        numbers = [w[:3] if w.isdecimal() else vocabulary.lexicon.words.get(w, {}).get("number") for w in words]
        if all(numbers) and (len(numbers) == 1 or words[0].endswith("ty")):
            return {"years": str(sum(int(number or 0) for number in numbers))}
    return None


def _is_heading(term: Term, before: Term, after: Term) -> bool:
    """A shot's number, size or angle."""
    if not before.has("joint"):
        return False
    if term.open and after.has("camera") and after.spelling.split()[0] in ("shot", "angle", "view"):  # "crane shot"
        return True
    if term.has("adjective") and after.has("camera") and not after.has(*NOUNS):  # "slow zoom"
        return True
    if term.spelling == "ms":
        return term.typed == "MS" or after.has("joint", "determiner")
    if term.has("number"):
        return before.get("joint") == "stop" and term.typed.isdecimal() and after.has("joint", "camera")
    if term.has("camera") and term.has(*NOUNS, "particle"):  # "the night porter" is no time of day
        return after.has("joint", "camera") or not after.open or after.has("name")
    return term.has("camera") or (not term.tags and term.spelling[:1].isdecimal())


def _is_padding(terms: Terms, index: int) -> bool:
    """The `her` of "her legs crossed", or a comma round an adverb inside a verb: "does not, however, watch"."""
    if terms[index].has("possessive") and terms.at(index + 1).has("manner") and " " in terms[index + 1].spelling:
        return not terms[index + 1].spelling.startswith("on")
    if terms[index].spelling in _ROUGHLY and terms.at(index + 1).has("number"):  # "a girl of about seven"
        return terms.at(index - 1).spelling == "of"
    for first in (index, index - 2):
        before, one, word, two = (terms.at(first + step) for step in (-1, 0, 1, 2))
        if one.typed == two.typed == "," and (word.has("filler") or word.adverb):
            return before.has("negation", "auxiliary", "empty")
    return False


def _in_context(term: Term, before: Term, terms: Terms, index: int) -> Term:
    """Settles the words whose class shows in their neighbours."""
    after = terms.at(index + 1)
    if term.spelling == "'s":
        verbal = after.form in (GERUND, PAST) and (after.has("verb") or not after.tags)
        describes = after.has("adjective") or after.form == PAST or not after.has("verb")
        verbal = verbal and not (describes and terms.at(index + 2).has("thing", "role", "part"))
        adverb = after.adverb and terms.at(index + 2).has("verb")
        closed = after.has("preposition", "negation", "determiner", "filler", "manner", "auxiliary")
        is_verb = verbal or adverb or closed or before.has("pronoun", "object", "joint") or before.spelling in _HERE
        return replace(
            term, tags={"verb": "be", "form": PRESENT, "empty": "", "linking": ""} if is_verb else {"owner": ""}
        )
    if term.has("manner"):  # "his arms folded" says who he is, too
        words = [terms.at(index - 1).spelling, *term.typed.casefold().split()]
        return replace(term, tags={**term.tags, "whose": "male" if "his" in words else "female" * ("her" in words)})
    if term.has("number") and before.has("joint") and after.has("joint") and term.spelling != "one":
        return replace(term, tags={"years": term.tags["number"]})
    if term.aside and term.typed in _SEXES:
        return replace(term, tags={"sex": _SEXES[term.typed]})
    if term.has("part") and term.has("role"):  # "her body", but "a body"
        other = "part" if before.has("determiner") or before.spelling == "dead" else "role"
        return replace(term, tags={kind: term.tags[kind] for kind in term.tags if kind != other})
    if term.has("name") and len(term.tags) > 1:
        acts = after.has("verb", "joint") and after.form != BASE
        named = term.capitalised or (before.has("joint", "title") and acts)
        return replace(term, tags={kind: term.tags[kind] for kind in term.tags if (kind == "name") == named})
    if term.spelling == "that" and before.has("role", "thing", "name") and after.has("verb"):
        return replace(term, tags={"joint": "which" if before.has("thing") else "who"})
    if before.spelling in ("a", "an", "the") and after.has("role", "thing") and term.has("object", "preposition"):
        return replace(term, tags={"adjective": ""})  # "the IT guy", "the near chair"
    if term.tags.keys() == {"camera"} or (not term.tags and term.aside and term.form != GERUND):
        return replace(term, tags={"adjective": ""})
    return term
