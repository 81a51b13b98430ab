"""Cuts a sentence at its commas and conjunctions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..language.inflection import GERUND
from ..language.terms import Terms


def pieces_of(terms: Terms) -> Iterator[tuple[set[str], Terms]]:
    """Each run of terms, after the spellings and kinds of the joints before it."""
    link: set[str] = set()
    piece, skipped = Terms(), 0
    for index, term in enumerate(terms):
        after = terms.at(index + 1)
        listing = piece and piece[-1].has("adjective") and len(piece) > 1 and piece[-2].has("determiner", "possessive")
        if listing and term.typed in (",", "and") and after.open and not after.has("verb"):  # "a big, red mug"
            continue
        chases = term.spelling == "after" and after.has("object", "person") and terms.at(index + 2).has("joint")
        relative = term.spelling == "that" and piece and after.has("verb", "modal", "person", "pronoun")
        relative = relative and not after.has("thing")
        sign = _sign_after(terms, index)
        if index < skipped:
            continue
        if sign:  # "with a nod" is "nodding"
            yield from [(link, piece)] * bool(piece)
            link, piece, skipped = (
                {"-"},
                Terms([replace(terms[sign], tags={**terms[sign].tags, "form": GERUND})]),
                sign + 1,
            )
        elif term.spelling == "before" and piece and after.get("object") == "person":
            piece.append(replace(term, tags={"preposition": "front"}))
        elif chases:
            piece.append(replace(term, tags={"preposition": "to"}))
        elif term.has("joint", "supposing", "lacking") or relative or (term.spelling == "so" and not piece):
            if piece:
                yield link, piece
                link, piece = set(), Terms()
            link |= {term.spelling, *(kind for kind in ("supposing", "lacking") if term.has(kind))}
            link |= {"supposing"} if relative else set()
        else:
            piece.append(term)
    if piece:
        yield link, piece


def _sign_after(terms: Terms, index: int) -> int | None:
    if terms[index].spelling != "with" or terms.at(index + 1).spelling != "a":
        return None
    at = next((n for n in (index + 2, index + 3) if terms.at(n).has("sign")), None)
    return at if at and terms.at(at + 1).spelling != "of" else None
