import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.windows


def test_the_sim_passes_the_quick_level(run):
    run("conform --device sim:store=flash --level quick --scratch-slot 7 --json report")
    suites = json.loads(Path("report").read_bytes())["suites"]
    passed = {s["name"] for s in suites if any(case["outcome"] == "passed" for case in s["cases"])}
    assert passed >= {"rfc", "edges", "random", "kernels", "protocol", "store", "timing"}
