from dataclasses import replace

import numpy as np
import pytest

from pigraph.learning.action_plots.coding import coding_of
from pigraph.learning.action_plots.events import history_of
from pigraph.learning.action_plots.model import PlotModel, learn_plots
from pigraph.learning.action_plots.network import initial_weights, loss_and_gradients
from pigraph.learning.action_plots.prediction import accuracy, forecasts
from pigraph.learning.action_plots.training import PLAIN, WINDOW, Settings, batches
from pigraph.learning.progress import finish
from pigraph.learning.starter import starter_plots
from pigraph.learning.starter.plots import scripted_plot

BOTH = pytest.mark.parametrize("settings", [Settings(), PLAIN], ids=["shared", "plain"])


def synthetic(count, seed=1):
    rng = np.random.default_rng(seed)
    return [history_of(scripted_plot(rng)) for _ in range(count)]


def case(settings, histories):
    """Weights with no zeros among them, and one batch in double precision."""
    rng, settings = np.random.default_rng(0), replace(settings, members=2, windows=3)
    coding = coding_of(tuple(sorted({event for history in histories for event, _ in history})), settings.shared)
    weights = initial_weights(coding.widths, coding.parts.shape[1], 2, rng)
    weights = {name: each + rng.normal(0, 0.1, each.shape) for name, each in weights.items()}
    batch = next(batches(coding, histories, settings, rng))
    return coding, weights, batch._make(each.astype(float) if each.dtype.kind == "f" else each for each in batch)


@BOTH
def test_gradients_agree_with_finite_differences(settings):
    coding, weights, batch = case(settings, synthetic(2))
    found, rng = loss_and_gradients(weights, coding.parts, batch, settings.shared)[1], np.random.default_rng(1)
    assert set(found) == set(weights)
    for name, each in weights.items():
        step = 1e-6 * rng.normal(size=each.shape)
        up, down = (
            loss_and_gradients(weights | {name: each + s}, coding.parts, batch, settings.shared)[0]
            for s in (step, -step)
        )
        assert (found[name] * step).sum() == pytest.approx((up - down) / 2, rel=1e-4), name


@BOTH
def test_the_loss_and_its_gradients_agree_with_pytorch(settings):
    pytest.importorskip("torch", reason="PyTorch is not installed; `make torch` installs it")
    from pigraph.benchmarks.torch_twin import Twin

    coding, weights, batch = case(settings, synthetic(2))
    loss, found = loss_and_gradients(weights, coding.parts, batch, settings.shared)
    twins = [Twin(weights, member, coding.parts) for member in range(2)]
    theirs = sum(twin.loss(batch, settings.shared) for twin in twins)
    theirs.backward()
    assert loss == pytest.approx(theirs.item(), rel=1e-10)
    for twin in twins:
        for name, parameter in twin.parameters.items():
            ours = found[name][twin.member].T.reshape(parameter.shape)
            np.testing.assert_allclose(ours, parameter.grad.numpy(), atol=1e-10, err_msg=name)


@BOTH
def test_forecasts_are_those_of_the_network_that_is_trained(settings):
    settings = replace(settings, dropout=0, trait_dropout=0, jitter=0)
    history = synthetic(1)[0][:2]
    coding, weights, batch = case(settings, [history])
    weights = {name: each[[0, 0]] for name, each in weights.items()}
    forecast = PlotModel(coding.events, (1, 1), weights, shared=settings.shared).start().then(history[:1])
    true, scale = coding.index[history[1][0]], np.log if settings.shared else float
    loss = (scale(forecast.durations[true]) - scale(history[1][1])) ** 2 - np.log(forecast.chances[true])
    assert 2 * loss == pytest.approx(loss_and_gradients(weights, coding.parts, batch, settings.shared)[0], rel=1e-5)


def test_the_gru_remembers_one_window_and_no_more():
    start, history = starter_plots().start(), synthetic(1)[0][:25]
    whole, window, less = (start.then(history[-count:]).latents[:, 0] for count in (25, WINDOW, WINDOW - 1))
    np.testing.assert_allclose(whole, window)
    assert not np.allclose(whole, less)


def test_learning_finds_the_order_and_the_durations_of_unseen_plots():
    model, unseen = finish(learn_plots((), synthetic(12), Settings(members=1, updates=120))), synthetic(4, seed=2)
    commonest = max(model.counts) / sum(model.counts)
    assert accuracy(forecasts(model, unseen))["top1"] > commonest + 0.25
    errors = [
        np.log(model.start().then(history[:at]).durations[model.coding.index[history[at][0]]] / history[at][1])
        for history in unseen[:1]
        for at in range(1, len(history))
    ]
    assert np.std(errors) < 0.7 * np.std(np.log([seconds for _, seconds in unseen[0]]))


def test_an_unknown_event_and_a_tie_are_misses():
    chances = np.array([0.4, 0.4, 0.2])
    assert accuracy([(chances, 0), (chances, None), (chances[1:], 0), (chances, 2)]) == {
        "top1": 0.25,
        "top5": 0.75,
        "count": 4,
    }
