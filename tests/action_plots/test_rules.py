import math

import pytest

from pigraph.learning.action_plots.casting import items_for
from pigraph.learning.action_plots.files import steps_from_text
from pigraph.learning.action_plots.plot import Item, Step
from pigraph.learning.action_plots.rules import after, check_items, named, phrases_of, played
from pigraph.learning.errors import PiGraphError


def end_of(text):
    steps = steps_from_text(text)
    return played(items_for(steps), steps)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("pour bottle cup; pour bottle cup", "cup is full"),
        ("drink cup; drink cup", "cup is empty"),
        ("open book; move book", "stays where it is while it is open"),
        ("open laptop; turn laptop", "stays where it is while it is open"),
        ("close book; read book", "book is closed"),
        ("turn-off phone; use phone", "phone is off"),
        ("idle; move microwave", "microwave is a microwave"),
        ("idle; drink book", "drink takes a cup"),
        ("stack cup cup2; move cup2", "cup is stacked on cup2"),
        ("stack cup cup2; stack cup3 cup", "cup is on cup2"),
        ("stack cup cup2; pour bottle cup", "cup is on cup2"),
        ("pour bottle cup; stack cup cup2", "cup is full"),
        ("idle; stack cup cup", "named twice"),
        ("move-in banana bowl; move-in banana2 bowl", "one banana"),
        ("move-in orange bowl; move orange", "orange is in bowl"),
        ("move-in orange bowl; move-out orange bowl2", "not in bowl2"),
        ("; ".join(f"move-in orange{n} bowl" for n in range(4)), "no more than 3"),
    ],
)
def test_an_impossible_step_is_refused_with_its_number_and_the_reason(text, reason):
    *_, last = steps = text.split("; ")
    with pytest.raises(PiGraphError, match=rf"^Step {len(steps)} \({last}\): .*{reason}"):
        end_of(text)


def test_bare_steps_get_things_in_the_states_that_they_need():
    text = "drink mug; read book; move-out orange bowl; " + "pour bottle cup; drink cup; " * 5
    items = items_for(steps_from_text(text))
    assert " ".join(f"{item.name} {item.state}" for item in items) == "mug 1 book 1 orange 0 bowl 1 bottle 5 cup 0"
    assert named(items, "orange").inside == "bowl"
    assert named(end_of(text), "bottle").state == 0


def test_a_bowl_takes_its_contents_along_and_a_cup_comes_off_a_stack():
    items = after(end_of("move-in orange bowl; stack cup cup2"), Step("move", ("bowl",), position=(0.1, 0.2)))
    items = after(items, Step("move", ("cup",), position=(0.3, 0.2)))
    assert (named(items, "orange").position, named(items, "bowl").state) == ((0.1, 0.2), 1)
    assert (named(items, "cup").position, named(items, "cup").inside) == ((0.3, 0.2), None)


def test_turning_goes_there_and_back():
    assert end_of("turn cup")[0].heading == pytest.approx(math.radians(40))
    assert end_of("turn cup; turn cup")[0].heading == 0


def test_a_phrase_is_a_move_of_the_hand_and_the_steps_on_one_thing():
    text = "move hand; move bottle; pour bottle cup; drink cup; drive cup; move cup; move hand; idle; idle; move hand"
    assert [len(phrase) for phrase in phrases_of(steps_from_text(text))] == [3, 1, 1, 1, 2, 1, 1]


@pytest.mark.parametrize(
    "items",
    [
        (Item("a", "cup"), Item("a", "book")),
        (Item("a", "cup", 2),),
        (Item("a", "orange", inside="b"),),
        (Item("a", "book", inside="b"), Item("b", "bowl")),
        (Item("a", "cup", inside="a"),),
    ],
)
def test_things_that_cannot_be_are_refused(items):
    with pytest.raises(PiGraphError, match=r"\ba\b"):
        check_items(items)
