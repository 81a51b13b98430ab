"""What the search fields offer. Each is asked only when its list is opened."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from bpy.types import Context

from ..learning.errors import PiGraphError
from .fields import full_path


def known_specs(owner: object, context: Context, typed: str) -> list[str]:
    """What the model in use, and then the starter, can stage."""
    from ..pigraph_addon.model_files import open_model

    return list(dict.fromkeys([*own_specs(owner, context, typed), *open_model(None).pigraphs]))


def own_specs(owner: object, context: Context, typed: str) -> list[str]:
    from ..pigraph_addon.model_files import open_model
    from .settings import model_in_use

    with suppress(PiGraphError):  # a list cannot show an error; Stage reports it
        return list(open_model(path).pigraphs) if (path := model_in_use(context)) else []
    return []


def known_verbs(owner: object, context: Context, typed: str) -> list[str]:
    return sorted({verb for verb, _ in _pairs(context)})


def known_nouns(owner: Any, context: Context, typed: str) -> list[str]:  # noqa: ANN401 (some owners have a verb)
    """First those that the owner's verb was seen with."""
    from ..learning.catalog.library import Catalog
    from ..pigraph_addon.reading.categories import scene_categories
    from .settings import settings_of

    pairs = _pairs(context)
    others = {*Catalog().categories, *(noun for _, noun in pairs)}
    with suppress(PiGraphError):
        others |= scene_categories()
        if library := full_path(settings_of(context).library):
            others.update(Catalog(Path(library)).categories)
    usual = {noun for verb, noun in pairs if verb == getattr(owner, "verb", None)}
    return [*sorted(usual), *sorted(others - usual)]


def known_meanings(owner: object, context: Context, typed: str) -> list[str]:
    return [*known_nouns(owner, context, typed), *known_verbs(owner, context, typed)]


def own_words(owner: object, context: Context, typed: str) -> list[tuple[str, str]]:
    from ..pigraph_addon import profile

    with suppress(PiGraphError):
        return list(profile.own_words().items())
    return []


def _pairs(context: Context) -> set[tuple[str, str]]:
    pairs = (pair.partition("-") for spec in known_specs(None, context, "") for pair in spec.split("+"))
    return {(verb, noun) for verb, _, noun in pairs}
