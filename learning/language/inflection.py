"""The forms of English verbs and nouns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

BASE, PRESENT, GERUND, PAST = "base", "present", "gerund", "past"  # a past participle counts as PAST
_PRESENTS = {"be": ("is", "am", "are"), "have": ("has",)}
_SHORT_END = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")


def with_s(word: str) -> str:
    """A plural, or a verb's third person."""
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh|[dg]o)$", word) else "s")


def plural(phrase: str) -> str:
    return re.sub("man$", "men", phrase) if phrase.endswith("man") else with_s(phrase)


def verb_forms(phrase: str, irregular: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    """Each spelling of a verb, or of a phrase that starts with one, and its form."""
    verb, space, rest = phrase.partition(" ")
    stems = _stems(verb)
    gerunds = [verb[:-2] + "ying"] if verb.endswith("ie") else [stem + "ing" for stem in stems]
    pasts = [re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed" for stem in stems]
    if verb in irregular:
        # Of a short verb the regular past is another word: `be` and `bed`, `see` and `seed`.
        pasts = [*irregular[verb], *(pasts if len(verb) > 3 else ())]
    for form, words in (
        (PAST, pasts),
        (GERUND, gerunds),
        (PRESENT, _PRESENTS.get(verb, [with_s(verb)])),
        (BASE, [verb]),
    ):
        for word in words:
            yield word + space + rest, form


def possible_bases(word: str) -> list[str]:
    """What the plain form may be, of a verb that is not listed."""
    stem = re.sub("(ing|ed|es|s)$", "", word)
    return list(dict.fromkeys((word, word.removesuffix("s"), stem, stem + "e", stem[:-1], stem[:-1] + "y")))


def likely_form(word: str) -> str:
    """The form of an unknown word, if it is a verb."""
    if re.search("[aeiouy].*ing$", word) and not re.fullmatch("(some|any|every|no)thing", word):
        return GERUND
    if re.search("[aeiouy].*ed$", word):
        return PAST
    return PRESENT if re.search("..[^sui]s$", word) else BASE


def _stems(verb: str) -> list[str]:
    if re.search(".[^eo]e$", verb):
        return [verb[:-1], *([verb] if verb.endswith(("ye", "ge")) else ())]
    if not _SHORT_END.search(verb):
        return [verb]
    # Whether a longer verb doubles depends on its stress, and on the country.
    return [verb + verb[-1], *([verb] if len(re.findall("[aeiou]+", verb)) > 1 else ())]
