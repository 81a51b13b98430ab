import pytest

from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.story.phrasing import signs_of


@pytest.fixture(scope="session")
def signs():
    return signs_of(starter_gestures())
