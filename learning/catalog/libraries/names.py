"""The category that a model's name and tags give."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence

from ...beat import plain_word
from ...geometry.scan import SYNONYMS, noun_of
from ...language.vocabulary import default_vocabulary
from ..generate import STYLES

# These end in the name of a category, and are not of it.
COMPOUNDS = frozenset(
    {f"{kind}table" for kind in ("side", "end", "pool", "football", "changing", "dressing")}
    | {"highchair", "wheelchair", "footstool", "dogbed", "babybed", "spraybottle", "babybottle"}
)
# What furniture catalogs call things.
TRADE_NAMES = {
    **dict.fromkeys(("televisioncabinet", "tvcabinet", "tvunit", "tvbench"), "tvstand"),
    **dict.fromkeys(("pouf", "pouffe", "puff", "ottoman"), "stool"),
    **dict.fromkeys(("smartphone", "cellphone", "iphone"), "phone"),
    **dict.fromkeys(("mug", "teacup"), "cup"),
    "daybed": "bed",
    "desktable": "desk",
}
_KNOWN = frozenset({*STYLES, *SYNONYMS, *SYNONYMS.values(), *COMPOUNDS, *TRADE_NAMES, "bench"})
_LINKS = frozenset({"with", "on", "for", "in"})  # a `chair with cushion` is a chair


def category_of(names: Iterable[str], otherwise: str) -> str:
    """The known category that the first of the names ends in; else `otherwise` is taken for a new one."""
    return known_category(names) or "".join(_words(otherwise)) or plain_word(otherwise)


def known_category(names: Iterable[str]) -> str | None:
    return next((noun for name in names if (noun := _known_noun(_words(name)))), None)


def catalog_category(names: Sequence[str]) -> str:
    """Of a model's own name, then its tags. A stranger's `Screen` must pass for a monitor, not give the word away."""
    category = category_of(names, names[0])
    return category if category in _KNOWN else (default_vocabulary().look_up([category]) or {}).get("thing", category)


def _words(name: str) -> list[str]:
    """The words of a name up to its serial number: `Coffee_Table_D95` and `02 coffeeTable3` both give two."""
    spaced = re.sub(r"(?<=[A-Za-z][a-z])(?=[A-Z])|(?<=[^\W\d_]{2})(?=\d)", " ", name)
    tokens = itertools.dropwhile(lambda token: not token.isalpha(), re.split(r"[\W_]+", spaced.casefold()))
    words = list(itertools.takewhile(str.isalpha, filter(None, tokens)))
    return words[:1] + list(itertools.takewhile(lambda word: word not in _LINKS, words[1:]))


def _known_noun(words: list[str]) -> str | None:
    """The longest ending that names a category: `red chairs` are chairs, and a `table lamp` is no table."""
    while len(words) > 1 and len(words[-1]) <= 2 and words[-1] not in _KNOWN:  # as in `Sofa XL`
        words = words[:-1]
    endings = ("".join(words[start:]) for start in range(len(words)))
    forms = (ending.removesuffix(plural) for ending in endings for plural in ("", "s", "es"))
    return next((TRADE_NAMES.get(form) or noun_of(form) for form in forms if form in _KNOWN), None)
