"""A campaign repeats a check over more cases than CI has time for, so CI runs a sample."""

import pytest


def sampled(cases, *sample):
    """The cases as parameters. Those outside the sample run only in `make test-campaigns`."""
    assert set(sample) <= set(cases), "the sample names a case that is gone"
    return [
        case if case in sample else pytest.param(case, marks=pytest.mark.campaign) for case in cases
    ]
