"""The places where the arithmetic can run, behind the one interface in `base`."""

from gold448.backends.base import Backend, Verifier

__all__ = ["Backend", "Verifier", "on_host"]


def on_host(*, cross_check: bool = False) -> Backend:
    """Return the native backend. Its kernel is chosen on first use, and that can fail."""
    from gold448.backends.native import NATIVE

    if not cross_check:
        return NATIVE
    from gold448.backends.crosscheck import CrossCheckBackend

    return CrossCheckBackend(NATIVE)
