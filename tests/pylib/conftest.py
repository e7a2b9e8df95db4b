import pytest

import gold448


@pytest.fixture(scope="module")
def sim():
    """Unchecked, so that a test sees what the firmware itself answers."""
    with gold448.connect("sim", cross_check=False) as device:
        yield device


@pytest.fixture(params=["host", "sim"])
def backend(request):
    return request.getfixturevalue("sim") if request.param == "sim" else None
