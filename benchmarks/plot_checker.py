"""Finds impossible steps in a plot's JSON. It imports nothing of PiGraph and does not read its rules."""

from __future__ import annotations

import math
from itertools import combinations
from typing import Any

Row = dict[str, Any]
Box = list[list[float]]  # the low and the high corner
FRUIT, HINGED, SWITCHED = ("orange", "banana"), ("book", "laptop", "microwave"), ("phone", "lightswitch")
SLACK = 0.011  # m that boxes may overlap


class ImpossibleError(Exception):
    pass


def faults(plot: Row, boxes: dict[str, list[Box]], top: Box, clutter: list[Box]) -> list[str]:
    """The first impossible step, if any. `top` and `clutter` are rectangles in the table's coordinates.

    A thing has one box, or two: closed and open.
    """
    things = {row["name"]: dict(row) for row in plot["items"]}
    steps, where = plot["steps"], "the start"
    try:
        _check_room(things, boxes, top, clutter, list(things))
        for number, step in enumerate(steps):
            where = f"step {number + 1} ({step['action']} {' '.join(step.get('objects', []))})"
            _need(0 < step["duration"] < 60, "it has no sensible duration")
            if step["action"] == "idle" or step["objects"] == ["hand"]:
                _need("position" not in step, "nothing is there to place")
                continue
            _need(len(set(step["objects"]) & set(things)) == len(step["objects"]), "a thing is missing or doubled")
            following = steps[number + 1] if number + 1 < len(steps) else {}
            _do(step, following, things)
            _need(step["states"] == [things[name]["state"] for name in step["objects"]], "its end states are wrong")
            if "position" in step or step["action"] in ("turn", "open"):
                _check_room(things, boxes, top, clutter, step["objects"][:1])
    except ImpossibleError as error:
        return [f"{where}: {error}"]
    return []


def _need(truth: object, otherwise: str) -> None:
    if not truth:
        raise ImpossibleError(otherwise)


def _do(step: Row, following: Row, things: dict[str, Row]) -> None:
    action, a, b = step["action"], things[step["objects"][0]], things[step["objects"][-1]]
    on_a, on_b = ([each for each in things.values() if each.get("inside") == x["name"]] for x in (a, b))
    _need(len(step["objects"]) == 1 + (action in ("pour", "stack", "move-in", "move-out")), "wrong number of things")
    _need(not (a["noun"] == "cup" and on_a), "a cup is on it")
    _need(a["noun"] not in FRUIT or not a.get("inside") or action == "move-out", "it lies in a bowl")
    if "position" in step or action in ("move", "turn"):
        _need(a["noun"] not in ("microwave", "lightswitch"), "it is fixed")
        _need(a["noun"] not in HINGED or a["state"] == 0, "it is open")
    if action == "move":
        used = following.get("action") in ("pour", "drink", "sip", "move-in") and following["objects"][0] == a["name"]
        _need("position" in step or used, "it is left in the air")
        a["inside"] = None
    elif action in ("turn", "drive"):
        _need(not a.get("inside"), "it is stacked")
        _need(action == "turn" or (a["noun"] == "cup" and "position" in step), "only a cup drives, to a place")
        a["heading"] += math.radians(40 if a["heading"] <= 0 else -40) * (action == "turn")
    elif action == "pour":
        _need((a["noun"], b["noun"], b["state"]) == ("bottle", "cup", 0) and a["state"] > 0, "nothing can be poured")
        _need(not on_b and not b.get("inside"), "the cup is in a stack")
        a["state"], b["state"] = a["state"] - 1, 1
    elif action in ("drink", "sip"):
        _need((a["noun"], a["state"]) == ("cup", 1), "there is nothing to drink")
        a["state"] = int(action == "sip")
    elif action in ("open", "close", "turn-on", "turn-off"):
        end = int(action in ("open", "turn-on"))
        _need(a["noun"] in (SWITCHED if "-" in action else HINGED) and a["state"] == 1 - end, "it is so already")
        a["state"] = end
    elif action in ("use", "read"):
        _need(a["noun"] in (("book",) if action == "read" else ("phone", "laptop")) and a["state"] == 1, "it is shut")
    elif action == "stack":
        _need(a["noun"] == b["noun"] == "cup" and a["state"] == b["state"] == 0, "only empty cups stack")
        _need(not on_b and not b.get("inside"), "the stack is too high")
        a["inside"] = b["name"]
    elif action == "move-in":
        _need(a["noun"] in FRUIT and b["noun"] == "bowl" and len(on_b) < 3, "it does not go in")
        _need([each["noun"] for each in (*on_b, a)].count("banana") < 2, "two bananas")
        a["inside"], b["state"] = b["name"], len(on_b) + 1
    elif action == "move-out":
        _need(b["noun"] == "bowl" and a.get("inside") == b["name"] and "position" in step, "it is not in the bowl")
        a["inside"], b["state"] = None, len(on_b) - 1
    else:
        raise ImpossibleError("no such action")
    a["position"] = step.get("position", a.get("position"))


def _check_room(
    things: dict[str, Row], boxes: dict[str, list[Box]], top: Box, clutter: list[Box], put: list[str]
) -> None:
    outlines = {
        name: _corners(boxes[name][-1 if thing["state"] else 0], thing["position"], thing["heading"])
        for name, thing in things.items()
        if thing["noun"] != "lightswitch" and not thing.get("inside")
    }
    for (one, first), (other, second) in combinations(outlines.items(), 2):
        _need(_apart(first, second), f"{one} and {other} overlap")
    for name in set(put) & set(outlines):
        for x, y in outlines[name]:
            _need(
                top[0][0] - SLACK < x < top[1][0] + SLACK and top[0][1] - SLACK < y < top[1][1] + SLACK, "off the top"
            )
        _need(all(_apart(outlines[name], _corners(box, [0, 0], 0)) for box in clutter), f"{name} is on clutter")


def _corners(box: Box, position: list[float], heading: float) -> list[tuple[float, float]]:
    turn, origin = complex(math.cos(heading), math.sin(heading)), complex(*position)
    points = (origin + turn * complex(box[i][0], box[j][1]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return [(point.real, point.imag) for point in points]


def _apart(first: list[tuple[float, float]], second: list[tuple[float, float]]) -> bool:
    """Whether one rectangle lies wholly beyond an edge of the other. Corners run anticlockwise."""
    for own, other in ((first, second), (second, first)):
        for (ax, ay), (bx, by) in zip(own, [*own[1:], own[0]], strict=True):
            length = math.hypot(bx - ax, by - ay)
            if all(((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / length > -SLACK for x, y in other):
                return True
    return False
