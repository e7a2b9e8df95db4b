import functools

import pytest

from support.boards import STM32
from support.store_host import StoreHost

_kept = functools.cache(StoreHost)  # with its translated code; each test boots it anew


@pytest.fixture(params=STM32)
def host(request):
    return _kept(request.param)


@pytest.fixture(params=[STM32[0], pytest.param(STM32[1], marks=pytest.mark.slow)])
def main_host(request):
    """For a longer test, whose second board is left to the slow ones."""
    return _kept(request.param)
