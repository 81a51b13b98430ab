import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings, scans and furniture, which is not part of the project."""
    folder = os.environ.get("PIGRAPH_TEST_DATA")
    if not folder:
        pytest.skip("PIGRAPH_TEST_DATA is not set")
    return Path(folder)
