"""The suites, in the order that they run. Each turns a subject into cases."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.suites import acvp, compared, edges, kernels, protocol, rfc, timing

# Kernels come first: a fault there would also fail later suites, which cannot say where it is.
SUITES: dict[str, Callable[[Subject], Iterator[Case | Skip]]] = {
    "kernels": kernels.cases,
    "rfc": rfc.cases,
    "acvp": acvp.cases,
    "edges": edges.cases,
    "protocol": protocol.cases,
    "random": compared.cases,
    "timing": timing.cases,
}
