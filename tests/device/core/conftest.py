import pytest

from support import kernels


@pytest.fixture(params=kernels.EVERY, scope="module")
def call(request):
    """The C kernels run with their bounds checked: a formula that breaks one traps."""
    checks = () if request.param in kernels.ON_ARM else ("GOLD448_CHECK_BOUNDS",)
    return kernels.library(request.param, *checks).call
