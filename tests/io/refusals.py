import tracemalloc

import pytest

from pigraph.learning.errors import PiGraphError


def assert_refused(cause, read, *arguments, memory=5e6):
    """The read names the cause, and takes less than this many bytes.

    A second try may show that. Now and then Python rebuilds its table of interned strings, which is 8 MB, as a path
    is made; it does not do so twice running.
    """

    def peak():
        tracemalloc.start()
        try:
            with pytest.raises(PiGraphError, match=cause):
                read(*arguments)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak() < memory or peak() < memory
