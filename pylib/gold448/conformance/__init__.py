"""Suites that judge any backend.

Only the choices and the results are offered here. `runner` loads the suites, which takes a while.
"""

from gold448.conformance import reports
from gold448.conformance.choices import LEVEL_NAMES, SUITE_NAMES
from gold448.conformance.results import Finding, Outcome, Report, SuiteResult

__all__ = ["LEVEL_NAMES", "SUITE_NAMES", "Finding", "Outcome", "Report", "SuiteResult", "reports"]
