"""Synthetic demonstrations, and the model learned from them."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from ..action_plots.model import PlotModel
from ..action_plots.positions import PositionModel
from ..locomotion.graph import MotionGraph
from ..model import Model, load_model

STARTER_FILE = Path(__file__).with_name("starter.pigraph")
GAITS_FILE = STARTER_FILE.with_name("gaits.pigraph")  # apart, so that a snapshot need not load it
GESTURES_FOLDER = STARTER_FILE.with_name("gestures")


@cache
def starter_model() -> Model:
    return load_model(STARTER_FILE)


def starter_plots() -> PlotModel:
    plots = starter_model().plots
    assert plots is not None
    return plots


@cache
def starter_gaits() -> MotionGraph:
    gaits = load_model(GAITS_FILE).gaits
    assert gaits is not None
    return gaits


def gaits_of(model: Model | None) -> MotionGraph:
    """A model's motion graph, or the starter's."""
    return starter_gaits() if model is None or model.gaits is None else model.gaits


def plots_of(model: Model | None) -> PlotModel:
    """A model's action plots, or the starter's. Label files have no positions, so those too may be the starter's."""
    if model is None or model.plots is None or model is starter_model():
        return starter_plots()
    own, usual = model.plots.positions, starter_plots().positions
    both = PositionModel(usual.places | own.places, usual.offsets | own.offsets, usual.speeds | own.speeds)
    return replace(model.plots, positions=both)
