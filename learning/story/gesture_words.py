"""The words of the starter's gestures, for a text that is only parsed. It loads neither the schemas nor numpy."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

from ..language.signs import Sign, Signs

_FOLDER = Path(__file__).parents[1] / "starter" / "gestures"


@cache
def starter_words() -> Signs:
    """They do not say which gestures aim."""
    files = sorted(_FOLDER.glob("*.json"))
    return {path.stem: Sign(tuple(json.loads(path.read_bytes()).get("words", ()))) for path in files}
