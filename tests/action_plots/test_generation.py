from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from pigraph.benchmarks.plots import CLUTTER, SCENES, checked, scene
from pigraph.learning.action_plots.actions import RULES, text_of, things_of
from pigraph.learning.action_plots.files import steps_from_text
from pigraph.learning.action_plots.generation import generate
from pigraph.learning.action_plots.placing import lay_out, position_heat
from pigraph.learning.action_plots.plot import Item, Plot, Step
from pigraph.learning.action_plots.positions import fit_mixture
from pigraph.learning.action_plots.prediction import next_actions
from pigraph.learning.action_plots.replay import rebound, uncrowded
from pigraph.learning.action_plots.room import cell_of
from pigraph.learning.action_plots.rules import named, phrases_of, played
from pigraph.learning.action_plots.sampling import deed_of
from pigraph.learning.action_plots.siting import cleared_for
from pigraph.learning.errors import PiGraphError
from pigraph.learning.starter import starter_plots


def made(names, steps=0, given="", seed=0, **options):
    items, table = scene(names) if isinstance(names, str) else names
    given = steps_from_text(given) if isinstance(given, str) else given
    return generate(starter_plots(), items, table, np.random.default_rng(seed), steps, given, **options), table


def changed(items, **changes):
    return tuple(replace(item, **changes.get(item.name, {})) for item in items)


@pytest.mark.parametrize("names", SCENES)
def test_plots_have_the_length_asked_for_and_pass_the_independent_checker(names):
    for steps in (0, 1, 2, 3, 4, 5, 20, 30):
        plot, table = made(scene(names, CLUTTER), steps, seed=steps)
        assert (len(plot.steps), checked(plot, table, CLUTTER)) == (steps, [])


@pytest.mark.parametrize("steps", [1, 2, 3, 4, 6, 9])
def test_a_generated_plot_ends_with_something_done(steps):
    for seed in range(8):
        plot, table = made("bottle cup book phone", steps, seed=seed)
        assert (len(plot.steps), checked(plot, table)) == (steps, [])
        assert things_of(plot.steps[-1])
    assert made("bottle cup", 1)[0].steps[0].action != "move"
    assert (
        text_of(made("cup", steps, accept=lambda _, phrase: "no" if phrase[-1].states else None)[0].steps[-1]) == "idle"
    )


def beside_a_book(cup=(-0.15, 0.3), book=(0.0, 0.3)):
    items, table = scene("book cup")
    return changed(items, book={"position": book}, cup={"position": cup}), table


def test_a_closed_book_takes_only_its_own_room_and_opening_it_takes_more():
    items, table = beside_a_book(cup=(0.3, 0.3))
    there = Step("move", ("cup",), position=(-0.15, 0.3))
    plot, _ = made((items, table), given=[there])
    assert checked(plot, table) == []
    opening = Step("open", ("book",), 1.0, (1,))
    assert "overlap" in checked(replace(plot, steps=(*plot.steps, opening)), table)[0]
    with pytest.raises(PiGraphError, match=r"Step 2 \(open book\): cup is in the way of opening book"):
        made((items, table), given=[there, opening])
    with pytest.raises(PiGraphError, match=r"Step 2 \(move cup\): book is in the way of cup"):
        made((items, table), given=[opening, there])


@pytest.mark.parametrize("given", ["move cup; open book", "move book; open book", "move cup; move book; open book"])
def test_places_are_drawn_so_that_a_later_step_has_room_to_open(given):
    for seed in range(10):
        assert checked(*made(beside_a_book(), given=given, seed=seed)) == []


def test_a_generated_plot_moves_a_hemmed_in_book_before_it_opens_it():
    opening = [Step("open", ("book",))]
    assert cleared_for(*beside_a_book(), opening) == [Step("move", ("book",)), *opening]
    assert cleared_for(*beside_a_book(cup=(0.3, 0.3)), opening) == opening
    made_there = [made(beside_a_book(), 4, seed=seed) for seed in range(20)]
    assert any(plot.steps[2].action == "open" for plot, _ in made_there)
    assert not any(checked(*each) for each in made_there)


def test_closed_things_are_laid_where_they_could_not_all_be_open():
    plot, table = made(" ".join(f"book{n}" for n in range(9)), given="open book0")
    assert checked(plot, table) == []
    assert "overlap" in checked(Plot(tuple(replace(item, state=1) for item in plot.items), ()), table)[0]


def test_a_plots_own_places_give_way_to_an_opening_unless_they_are_fixed():
    (items, table), steps = beside_a_book(), steps_from_text("open book")
    for fixed, kept in [((), ["book"]), (("cup",), ["cup"]), (("cup", "book"), ["book", "cup"])]:
        assert [item.name for item in uncrowded(Plot(items, steps), table, fixed).items if item.position] == kept
    away, back = (Step("move", ("cup",), position=(x, 0.3)) for x in (0.3, -0.15))
    assert uncrowded(plot := Plot(items, (away, *steps)), table) == plot
    assert uncrowded(Plot(items, (away, back, *steps)), table).steps[:2] == (away, replace(back, position=None))


def test_the_checker_finds_what_is_impossible():
    plot, table = made("bottle cup book", given="pour bottle cup; drink cup; move book")
    pour, drink, move = plot.steps
    for steps, fault in [
        ((drink,), "nothing to drink"),
        ((pour, pour), "nothing can be poured"),
        ((replace(move, position=None),), "in the air"),
        ((replace(move, position=named(plot.items, "cup").position),), "overlap"),
        ((replace(move, position=(0.0, -0.2)),), "off the top"),
    ]:
        assert fault in checked(Plot(plot.items, steps), table)[0]


def test_a_seed_gives_one_plot_and_between_them_plots_show_every_action():
    plots = [made(SCENES[0] + " cup2", 30, seed=seed)[0] for seed in range(25)]
    assert plots[0] == made(SCENES[0] + " cup2", 30)[0]
    assert len({tuple(map(text_of, plot.steps)) for plot in plots}) == len(plots)
    assert {step.action for plot in plots for step in plot.steps} == set(RULES) - {"drive", "sip"}
    deeds = Counter(deed_of(phrase)[0] for plot in plots for phrase in phrases_of(plot.steps))
    assert deeds["move"] + deeds["idle"] < 0.25 * deeds.total()


def test_given_steps_are_completed_kept_and_continued():
    given = "move bottle; pour bottle cup; drink cup; move book; move hand"
    plot, table = made("bottle cup book phone", 12, given)
    assert "; ".join(map(text_of, plot.steps[:5])) == given
    assert [bool(step.position) for step in plot.steps[:5]] == [False, False, False, True, False]
    assert (plot.steps[1].states, len(plot.steps), checked(plot, table)) == ((2, 1), 12, [])
    assert made((plot.items, table), given=plot.steps, seed=5)[0] == plot


def test_a_noun_is_bound_to_the_instance_that_lets_the_plot_go_on():
    items, table = scene("cup1 cup2 cup3")
    for seed in range(4):
        plot, _ = made((changed(items, cup2={"state": 1}), table), given="turn cup; drink cup", seed=seed)
        assert plot.steps[1].objects == ("cup2",)
    with pytest.raises(PiGraphError, match=r"Step 2 \(drink cup\): cup\d is empty"):
        made((changed(items, cup2={"state": 1}), table), given="drink cup; drink cup")
    with pytest.raises(PiGraphError, match=r"Step 1 \(open book\): there is no book"):
        made((items, table), given="open book")


def test_room_is_kept_for_a_given_place_and_a_given_turn():
    given = (Step("turn", ("book",)), Step("move", ("bowl",)), Step("move", ("cup",), position=(0.25, 0.25)))
    for seed in range(8):
        assert checked(*made("bottle cup bowl book phone", given=given, seed=seed)) == []


@pytest.mark.parametrize(
    ("place", "reason"), [((0.3, 0.3), "bowl is in"), ((0, 0.7), "out of reach"), ((0, 3), "not on")]
)
def test_a_given_place_that_will_not_do_is_refused(place, reason):
    items, table = scene("cup bowl")
    with pytest.raises(PiGraphError, match=rf"Step 1 \(move cup\): .*{reason}"):
        made((changed(items, bowl={"position": (0.3, 0.3)}), table), given=[Step("move", ("cup",), position=place)])


def test_the_veto_sees_each_phrase_in_order_and_is_not_asked_the_same_for_ever():
    accepted, vetoed = [], []

    def accept(items, phrase):
        assert items == played(start, [step for each in accepted for step in each])
        if any(step.action == "pour" for step in phrase):
            return vetoed.append(phrase) or "too far"
        return accepted.append(list(phrase))

    items, table = scene("bottle cup book phone")
    start = lay_out(starter_plots(), items, table, np.random.default_rng(0))
    plot, _ = made((start, table), 120, accept=accept)
    assert [step for phrase in accepted for step in phrase] == list(plot.steps)
    assert accepted == phrases_of(plot.steps)
    assert 0 < len(vetoed) <= 5


def test_a_vetoed_given_step_is_redrawn_where_it_is_open_and_then_refused():
    offers = []
    with pytest.raises(PiGraphError, match=r"^Step 3 \(pour bottle cup\): too far$"):
        given = "move hand; move bottle; pour bottle cup; move bottle"
        made("bottle cup", given=given, accept=lambda _, phrase: offers.append(phrase[-1].position) or "too far")
    assert len(set(offers)) > 2
    with pytest.raises(PiGraphError, match="stuck"):
        made("book", given="open book", accept=lambda _, phrase: offers.append(None) or "stuck")
    assert offers.count(None) == 1


def test_when_nothing_can_be_done_the_hand_rests():
    plot, _ = made("cup", 9, accept=lambda _, phrase: "no" if phrase[-1].states else None)
    assert set(map(text_of, plot.steps)) == {"move hand", "idle"}
    assert len(made("", 6)[0].steps) == 6


def test_laying_out_leaves_room_for_fingers_or_names_what_does_not_fit():
    items, table = scene("cup cup2 cup3 cup4 lightswitch")
    laid = lay_out(starter_plots(), changed(items, cup={"position": (0.2, 0.2)}), table, np.random.default_rng(0))
    assert (laid[0].position, laid[-1].position) == ((0.2, 0.2), None)
    places = np.array([item.position for item in laid[:4]])
    gaps = (np.abs(places[:, None] - places) - (0.1, 0.08)).max(-1)
    assert gaps[np.triu_indices(4, 1)].min() > 0.069
    with pytest.raises(PiGraphError, match=r"no room .* laptop"):
        made(" ".join(f"laptop{n}" for n in range(12)))


def test_the_heat_is_a_distribution_off_things_and_clutter_and_within_the_speed():
    items, table = scene("cup bowl", CLUTTER)
    items = changed(items, cup={"position": (0.25, 0.15)}, bowl={"position": (-0.2, 0.25)})
    heat, quick, slow = (position_heat(starter_plots(), items, table, "cup", seconds) for seconds in (None, 0.3, 3.0))
    assert (heat.shape, heat.sum()) == ((100, 100), pytest.approx(1, abs=1e-5))
    assert heat[cell_of(table, (-0.2, 0.25))] == heat[~(table.free & table.within_reach)].sum() == 0
    away = np.linalg.norm(table.places - (0.25, 0.15), axis=-1)
    assert (quick * away).sum() < 0.7 * (slow * away).sum()


def test_a_mixture_finds_its_clusters_and_integrates_to_one():
    rng, centres = np.random.default_rng(0), np.array([(-0.3, 0.3), (0.0, 0.9), (0.3, 0.3)])
    mixture, (_, table) = fit_mixture(centres.repeat(100, 0) + rng.normal(0, 0.03, (300, 2)), rng), scene("")
    np.testing.assert_allclose(sorted(mixture.means.tolist()), centres, atol=0.02)
    assert mixture.density(table.places).sum() * table.cell**2 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("given", "likeliest"),
    [("pour bottle cup", "drink cup"), ("open book", "read book"), ("move hand; move bottle", "pour bottle cup")],
)
def test_the_likely_next_actions_are_possible_and_add_up_to_one(given, likeliest):
    (items, _), steps = scene("bottle cup book phone"), steps_from_text(given)
    found = next_actions(starter_plots(), items, steps)
    assert (text_of(found[0][0]), sum(chance for _, chance in found)) == (likeliest, pytest.approx(1))
    for step, _ in found:
        played(items, [*steps, step])


def test_a_plot_is_replayed_among_clutter_with_like_things():
    plot, table = made("bottle cup", 14)
    assert rebound(plot, plot.items, table).steps[-1].position == plot.steps[-1].position
    _, other = scene("bottle cup", CLUTTER)
    other = replace(other, boxes={"Milk": table.boxes["bottle"], "Mug": table.boxes["cup"], "B": table.boxes["cup"]})
    items = Item("Milk", "carton", 3), Item("B", "mug", 1), Item("Mug", "mug")
    replay, _ = made((items, other), given=rebound(plot, items, other).steps)
    renamed = [text_of(step).replace("bottle", "Milk").replace("cup", "Mug") for step in plot.steps]
    assert list(map(text_of, replay.steps)) == renamed
    assert all(other.free[cell_of(other, step.position)] for step in replay.steps if step.position)
    with pytest.raises(PiGraphError, match="uses 1 cup"):
        rebound(plot, items[:1], other)
