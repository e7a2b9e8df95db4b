import sys

from support.workspace import folder, run  # noqa: F401

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]
