"""What someone can do in how long: cost maps in the open scene, races, and the quickest of several plans."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.errors import PiGraphError
from ...learning.locomotion import cost_maps
from ...learning.locomotion.choosing import Choice, Plan, lead, quickest
from ...learning.locomotion.cost_maps import EXEMPLARS, CostMap
from ...learning.locomotion.outlook import REACH, grid_for
from ...learning.progress import Steps, finish, within
from ..display.cost_overlay import draw_maps
from ..display.overlays import new_overlay
from ..reading.rooms import read_set
from ..reading.waypoints import Spot
from ..scene import object_mode
from ..whole_numbers import check_whole
from .agents import Agent, Given, agent_of, person_at, plan_to, plans_in, rival_of

KEY = "cost map"  # of the overlay
REACHES = (2.0, 30.0)  # m
CHOOSING = 0.15  # the share of the work that a race or plans take


@dataclass(frozen=True)
class Mapped:
    maps: tuple[CostMap, ...]  # the agent's and the rival's, in metres
    arrivals: dict[str, float]  # by name, the seconds to the goal; the first there comes first
    plans: dict[str, float]  # by their words, likewise
    objects: tuple[Object, ...]  # the overlay
    report: tuple[str, ...]


def cost_map(
    start: Spot = None,
    behaviour: str = "walk",
    model: Path | str | None = None,
    body: str | None = None,
    speed: float = 1.0,
    name: str = "",
    rival: Spot | Mapping[str, Any] = None,
    goal: Spot = None,
    plans: str | Sequence[str] = (),
    seed: int = 0,
    reach: float = REACH,
    exemplars: int = EXEMPLARS,
) -> Mapped:
    """Draw on the floor how long someone takes to each place, beside the plain distance map.

    `start` and `goal` are a person, another object, `(x, y)`, `(x, y, heading)` or `"cursor"`, the default start. With
    a `rival`, the difference is drawn: give their start, or a dict of those of the first six arguments that differ.
    `plans`, such as `"run Door > sneak Desk | rival: Desk"`, are timed and drawn, and so is each one's way to `goal`.
    """
    own = Given(start, behaviour, model, body, speed, name)
    return finish(mapping(own, rival, goal, plans, seed, reach, exemplars))


def mapping(
    own: Given,
    rival: Spot | Mapping[str, Any],
    goal: Spot,
    plans: str | Sequence[str],
    seed: int,
    reach: float,
    exemplars: int,
) -> Steps[Mapped]:
    """`cost_map` in steps. Nothing is drawn before the last."""
    check_whole("seed", seed)
    check_whole("number of exemplars", exemplars)
    if not (isinstance(reach, Real) and REACHES[0] <= reach <= REACHES[1]):
        raise PiGraphError(f"The reach {reach!r} is not between {REACHES[0]:g} and {REACHES[1]:g} m.")
    with object_mode():
        agents, notes = _agents([own] if rival is None else [own, rival_of(own, rival)])
        race = {} if goal is None else {each.name: plan_to(each, [(each.behaviour, goal)]) for each in agents}
        options = plans_in(plans, agents)
    rng, maps, share = np.random.default_rng(seed), [], CHOOSING * (bool(race) + bool(options))
    arrivals = yield from within(_chosen(race, rng), 0, CHOOSING * bool(race))
    timed = yield from within(_chosen(options, rng), CHOOSING * bool(race), share)
    ends = [leg.place for plan in (*race.values(), *options.values()) for leg in plan.legs]
    grid = grid_for(agents[0].floor, np.array([*(each.start.place for each in agents), *ends]), reach)
    bounds = np.linspace(share, 1, len(agents) + 1).tolist()
    for number, each in enumerate(agents):
        steps = cost_maps.cost_map(each.walker, each.behaviour, each.floor, each.start, rng, grid, exemplars)
        maps.append((yield from within(steps, *bounds[number : number + 2])))
    routes = _routes(list(race), arrivals) | _routes([f"Plan {n + 1}" for n in range(len(options))], timed)
    with object_mode(), new_overlay(KEY, "PiGraph cost map") as collection:
        draw_maps(agents, maps, routes, collection)
    firsts, bests = _ranked(race, arrivals), _ranked(options, timed)
    report = [*_verdict("First at the goal", firsts), *_verdict("The quickest plan", bests), *_summary(agents, maps)]
    return Mapped(tuple(maps), firsts, bests, tuple(collection.objects), (*report, *notes))


def _agents(givens: list[Given]) -> tuple[list[Agent], list[str]]:
    """Neither is in their own way, nor in the other's."""
    people = [person_at(given.start) for given in givens]
    found = read_set(keep=lambda owner, _: owner not in people)
    agents = [agent_of(given, found.room, letter) for given, letter in zip(givens, "AB", strict=False)]
    if len({each.name for each in agents}) < len(agents):
        agents[1] = agent_of(givens[1]._replace(name=f"{agents[1].name} 2"), found.room, "")
    return agents, [*(note for each in agents for note in each.notes), *found.notes]


def _chosen(plans: Mapping[str, Plan], rng: np.random.Generator) -> Steps[Choice]:
    return (yield from quickest(list(plans.values()), rng)) if plans else Choice(-1, (), ())


def _ranked(plans: Mapping[str, Plan], choice: Choice) -> dict[str, float]:
    return dict(sorted(zip(plans, choice.seconds, strict=True), key=lambda pair: pair[1]))


def _routes(names: list[str], choice: Choice) -> dict[str, tuple[Floats, bool]]:
    rows = enumerate(zip(names, choice.seconds, choice.routes, strict=True))
    return {f"{name}: {_said(seconds)}": (points, n == choice.best) for n, (name, seconds, points) in rows}


def _verdict(what: str, ranked: Mapping[str, float]) -> list[str]:
    times = [f"{name} ({_said(seconds)})" for name, seconds in ranked.items()]
    return [f"{what}: {', then '.join(times)}."] * bool(times)


def _summary(agents: Sequence[Agent], maps: Sequence[CostMap]) -> list[str]:
    lines = []
    if len(maps) > 1:
        leads = lead(*maps)
        share = np.mean(leads[~np.isnan(leads)] > 0)
        lines.append(f"{agents[0].name} is there before {agents[1].name} on {share:.0%} of the floor.")
    for agent, own in zip(agents, maps, strict=True):
        most = own.seconds[np.isfinite(own.seconds)].max()
        lines.append(
            f"{agent.name} can {own.behaviour} anywhere on the map in {most:.1f} s, give or take {own.error:.0%}."
        )
        if own.shown < 0.5:
            missed = f"In {1 - own.shown:.0%} of the tries {agent.name} only stepped or walked"
            lines.append(f"{missed}: the clips cannot start and stop {own.behaviour!r} on such ways.")
    return lines


def _said(seconds: float) -> str:
    return f"{seconds:.1f} s" if np.isfinite(seconds) else "no way"
