"""The nouns and actions of actions.toml, as values."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .plot import HAND, Step

MOVE, IDLE, DRIVE = "move", "idle", "drive"
HAND_MOVE = Step(MOVE, (HAND,))


@dataclass(frozen=True)
class Noun:
    states: tuple[str, ...] = ()  # the words for state 0, and for any other
    start: int = 0  # the state of a new one
    most: int = 1  # its highest state
    stays_in: tuple[int, ...] = ()  # the states in which it is neither moved nor turned
    holds: int = 0  # how many things go in it or on it
    only_one: tuple[str, ...] = ()  # nouns of which it holds no two
    covered: bool = False  # what it holds is on top, and in the way
    opaque: bool = False  # its state cannot be seen, so its events all have 0, as nearly all the authors' do
    on_table: bool = True
    like: tuple[str, ...] = ()  # nouns that behave as it does


@dataclass(frozen=True)
class Role:
    nouns: tuple[str, ...]
    needs: int | None = None  # 0, or 1 for any state above it
    change: int = 0  # added to the state
    from_inside: tuple[str, ...] = ()  # the nouns that may start in or on another thing


@dataclass(frozen=True)
class Rule:
    seconds: float  # its duration, where a model has never seen it
    roles: tuple[Role, ...] = ()
    place: str = "never"  # whether a step has a position: `never`, `may` or `must`
    in_hand: bool = False  # a move before it need not put the thing down
    keeps_hold: bool = False  # the hand is still full at its end
    puts: str = ""  # the first thing `in` or `out` of the second
    turns: float = 0.0  # degrees
    by_itself: bool = False  # no hand does it
    like: str = ""  # the action that it is performed as. A network has no output for it unless it has seen it
    labelled: str = ""  # another word for it in label files
    shown_role: int = 0  # whose state its events carry
    shown_states: tuple[int, ...] = ()  # if it changes that: the states of its two events


def _frozen(row: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}


def _rule(row: dict[str, Any]) -> Rule:
    shown = {f"shown_{key}": value for key, value in row.pop("shown", {}).items()}
    return Rule(**_frozen(row | shown | {"roles": [Role(**_frozen(role)) for role in row.get("roles", ())]}))


_FILE = tomllib.loads(Path(__file__).with_name("actions.toml").read_text(encoding="utf-8"))
NOUNS = {name: Noun(**_frozen(row)) for name, row in _FILE["nouns"].items()}
RULES = {name: _rule(row) for name, row in _FILE["actions"].items()}
_KINDS: dict[str, str] = {like: name for name, noun in NOUNS.items() for like in noun.like}
_INERT = Noun(most=0)


def kind_of(noun: str) -> str:
    """The noun that this one behaves as: a mug is a cup."""
    return _KINDS.get(noun, noun)


def facts_of(noun: str) -> Noun:
    """A thing of an unknown noun only stands in the way."""
    return NOUNS.get(kind_of(noun), _INERT)


def is_hand_move(step: Step) -> bool:
    return step.action == MOVE and step.objects == HAND_MOVE.objects


def things_of(step: Step) -> tuple[str, ...]:
    return () if is_hand_move(step) else step.objects


def text_of(step: Step) -> str:
    """As in `pour bottle cup`."""
    return " ".join((step.action, *step.objects))
