"""A quick skip campaign: each control instruction at its first visit, and a few others."""

import pytest

from hardening import skips

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("form", "profile"),
    [("one-shot", "small-cache"), ("streamed", "small-cache"), ("one-shot", "fast")],
)
def test_no_skip_releases_a_wrong_signature(form, profile):
    counts, wrong = skips.campaign(form, profile=profile, seeded=40, every_visit=False)
    assert wrong == []
    assert counts["control", "refused"] > 50
    assert counts["seeded", "refused"] > 10


def test_plain_signing_fails_the_campaign():
    counts, _ = skips.campaign("one-shot", hardened=False, seeded=40, every_visit=False)
    assert counts["control", skips.WRONG] > 10
    assert counts["seeded", skips.WRONG] > 10
