import pytest

import pigraph
from pigraph.tests.promises.kept import RELEASES
from pigraph.tests.scenes import scene

__all__ = ["scene"]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def registered(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    pigraph.register()
    yield
    pigraph.unregister()
