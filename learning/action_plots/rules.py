"""Whether a step can be done, and what it changes. Nothing here knows sizes or distances."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ..errors import PiGraphError, unknown
from .actions import MOVE, RULES, Role, Rule, facts_of, is_hand_move, kind_of, text_of, things_of
from .plot import HAND, Item, Step

Items = tuple[Item, ...]


def after(items: Items, step: Step) -> Items:
    """The things once the step is done. One that is in the hand keeps the position that it was taken from."""
    rule = rule_of(step)
    things = [named(items, name) for name in things_of(step)]
    if reason := _hindrance(items, step, rule, things):
        raise PiGraphError(reason)
    if not things:
        return items
    changed = {
        thing.name: replace(thing, state=thing.state + role.change) if role.change else thing
        for thing, role in zip(things, rule.roles, strict=True)
    }
    first = changed[things[0].name]
    turn = math.radians(rule.turns if first.heading <= 0 else -rule.turns)
    if rule.puts == "in":
        changed[first.name] = replace(first, position=things[1].position, inside=things[1].name)
    elif turn or step.position or first.inside:
        position = step.position or first.position
        changed[first.name] = replace(first, position=position, heading=first.heading + turn, inside=None)
        for item in items:
            if item.inside == first.name:
                changed[item.name] = replace(item, position=position, heading=item.heading + turn)
    return tuple([changed.get(item.name, item) for item in items])


def played(items: Items, steps: Sequence[Step], done: int = 0) -> Items:
    """The things after all the steps, which follow `done` others. A refusal names the step."""
    for number, step in enumerate(steps, done + 1):
        try:
            items = after(items, step)
        except PiGraphError as error:
            raise refusal(number, step, str(error)) from None
    return items


def refusal(number: int, step: Step, reason: str) -> PiGraphError:
    return PiGraphError(f"Step {number} ({text_of(step)}): {reason}")


def rule_of(step: Step) -> Rule:
    """Refuses an action that is unknown, or has the wrong number of objects."""
    if step.action not in RULES:
        raise unknown("action", step.action, RULES)
    rule = RULES[step.action]
    if len(step.objects) != len(rule.roles):
        example = " ".join([step.action, *(role.nouns[0] for role in rule.roles)])
        raise PiGraphError(f"{step.action} takes {len(rule.roles)} object(s), as in '{example}'.")
    return rule


def named(items: Items, name: str) -> Item:
    for item in items:
        if item.name == name:
            return item
    raise PiGraphError(f"there is no {name}. The things are: {', '.join(item.name for item in items) or 'none'}.")


def possible(items: Items, action: str, choices: Sequence[Sequence[Item]]) -> Iterator[Step]:
    """The steps of an action that can be done now, with one thing from each of the choices."""
    for things in product(*choices):
        step = Step(action, tuple([thing.name for thing in things]))
        if not _hindrance(items, step, RULES[action], things):
            yield step


def stays_in_hand(step: Step, following: Step | None) -> bool:
    """The paper's look-ahead: a thing that is moved to be poured from, say, is not put down first."""
    return (
        step.action == MOVE
        and following is not None
        and following.objects[:1] == step.objects
        and RULES[following.action].in_hand
    )


def needs_place(step: Step, following: Step | None) -> bool:
    return RULES[step.action].place == "must" and not is_hand_move(step) and not stays_in_hand(step, following)


def phrases_of(steps: Sequence[Step]) -> list[list[Step]]:
    """A phrase is a move of the hand, if any, and then an idle or the steps on one thing. A drive is one alone."""
    phrases: list[list[Step]] = []
    for step in steps:
        last = phrases[-1][-1] if phrases else None
        alone = last is None or is_hand_move(step) or any(RULES[each.action].by_itself for each in (last, step))
        if last and not alone and (is_hand_move(last) or (step.objects and step.objects[:1] == last.objects[:1])):
            phrases[-1].append(step)
        else:
            phrases.append([step])
    return phrases


def check_items(items: Items) -> None:
    """Refuses things that cannot be so at the start."""
    names = [item.name for item in items]
    for item in items:
        if names.count(item.name) > 1 or item.name == HAND:
            raise PiGraphError(f"The name {item.name!r} is taken: each thing needs one of its own.")
        if not 0 <= item.state <= (most := facts_of(item.noun).most):
            raise PiGraphError(f"{item.name} has state {item.state}, and a {item.noun} goes from 0 to {most}.")
        if item.inside is None:
            continue
        if item.inside not in names:
            raise PiGraphError(f"{item.name} is inside {item.inside}, and there is no such thing.")
        holder = named(items, item.inside)
        pairs = (rule.roles for rule in RULES.values() if rule.puts == "in")
        if holder.inside or not any(
            kind_of(item.noun) in a.nouns and kind_of(holder.noun) in b.nouns for a, b in pairs
        ):
            raise PiGraphError(f"{item.name} cannot be inside {holder.name}.")
        if reason := _no_room(tuple(other for other in items if other is not item), item, holder):
            raise PiGraphError(f"{item.name} cannot be inside {holder.name}: {reason}")


def counted(items: Items) -> Items:
    """With each bowl's state set to the number of things in it, which is what that state means."""
    holders = [item.inside for item in items]
    return tuple(
        replace(item, state=holders.count(item.name)) if facts.holds and not facts.covered else item
        for item, facts in ((item, facts_of(item.noun)) for item in items)
    )


def _hindrance(items: Items, step: Step, rule: Rule, things: Sequence[Item]) -> str | None:
    if step.position and (rule.place == "never" or not things):
        return f"{text_of(step)} takes no position."
    if not things:
        return None
    first = things[0]
    if len(things) > 1 and first is things[1]:
        return f"it takes two things, and {first.name} is named twice."
    for thing, role in zip(things, rule.roles, strict=True):
        if reason := _unfit(items, thing, role, step.action):
            return reason
    facts = facts_of(first.noun)
    if (rule.place == "must" or rule.turns or step.position) and first.state in facts.stays_in:
        return f"{first.name} stays where it is while it is {facts.states[first.state]}."
    if rule.puts == "out" and first.inside != things[1].name:
        return f"{first.name} is not in {things[1].name}."
    return _no_room(items, first, things[1]) if rule.puts == "in" else None


def _unfit(items: Items, thing: Item, role: Role, action: str) -> str | None:
    kind, facts = kind_of(thing.noun), facts_of(thing.noun)
    if kind not in role.nouns:
        return f"{thing.name} is a {thing.noun}, and {action} takes a {' or '.join(role.nouns)} there."
    if thing.inside and kind not in role.from_inside:
        return f"{thing.name} is {'on' if facts.covered else 'in'} {thing.inside}."
    if facts.covered and (top := next((item for item in items if item.inside == thing.name), None)):
        return f"{top.name} is stacked on {thing.name}."
    if role.needs is not None and bool(thing.state) != bool(role.needs):
        return f"{thing.name} is {facts.states[bool(thing.state)]}."
    return None


def _no_room(items: Items, thing: Item, holder: Item) -> str | None:
    facts, held = facts_of(holder.noun), [kind_of(item.noun) for item in items if item.inside == holder.name]
    if len(held) >= facts.holds:
        return f"{holder.name} holds no more than {facts.holds}."
    if (kind := kind_of(thing.noun)) in held and kind in facts.only_one:
        return f"{holder.name} has room for one {kind} only."
    return None


def check_step(number: int, step: Step) -> None:
    """As `rule_of`, with the step named in the refusal."""
    try:
        rule_of(step)
    except PiGraphError as error:
        raise refusal(number, step, str(error)) from None
