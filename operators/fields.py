"""What the fields of several panels share."""

from __future__ import annotations

from typing import Any

ANY_BODY = "any"
# Written out, since the module of the bodies loads scipy. A saved file holds the position, so only append.
_BODIES = ("man", "woman", "boy", "girl", "old_man", "old_woman")
BODY_ITEMS = [(name, name.replace("_", " ").title(), "") for name in _BODIES]
RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"}
