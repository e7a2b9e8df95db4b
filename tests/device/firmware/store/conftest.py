import functools

import pytest

from support.store_host import BOARDS, StoreHost

_kept = functools.cache(StoreHost)  # with its translated code; each test boots it anew


@pytest.fixture(params=BOARDS)
def host(request):
    return _kept(request.param)


@pytest.fixture(params=[BOARDS[0], pytest.param(BOARDS[1], marks=pytest.mark.slow)])
def main_host(request):
    """For a longer test, whose second board is left to the slow ones."""
    return _kept(request.param)
