import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.workspace import folder, run  # noqa: F401


@pytest.fixture
def shell(run):  # noqa: F811
    """Runs a bash command in that folder, with real processes, pipes and descriptors."""

    def shell(script, status=0):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-c", script],
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return shell


@pytest.fixture(params=["", "--device sim"], ids=["host", "sim"])
def where(request):
    return request.param
