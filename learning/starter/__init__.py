"""Synthetic demonstrations, and the model learned from them."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from ..model import Model, load_model

STARTER_FILE = Path(__file__).with_name("starter.pigraph")


@cache
def starter_model() -> Model:
    return load_model(STARTER_FILE)
