import pytest

from support import kernels

# A vector kernel takes long to compile. Python's quick tests run the one that this processor uses.
VECTOR = [pytest.param(name, marks=pytest.mark.slow) for name in kernels.VECTOR]


@pytest.fixture(params=[*kernels.WITH_OWN_FIELD, *VECTOR], scope="module")
def library(request):
    """The C kernels run with their bounds checked: a formula that breaks one traps."""
    checks = () if request.param in kernels.ON_ARM else ("GOLD448_CHECK_BOUNDS",)
    return kernels.library(request.param, *checks)


@pytest.fixture(scope="module")
def call(library):
    return library.call
