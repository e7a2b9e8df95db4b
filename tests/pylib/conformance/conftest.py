import pytest


@pytest.fixture
def plant(monkeypatch):
    """Replaces a method with `bug`, which is given the real one and then the arguments."""

    def plant(kind, method, bug):
        real = getattr(kind, method)
        monkeypatch.setattr(kind, method, lambda *args: bug(real, *args))

    return plant
