"""`python -m buildsys [PART...]` refreshes the built files in place."""

import sys

from .common import BuildError
from .package import PARTS, refresh


def main(parts: list[str]) -> None:
    if not set(parts) <= set(PARTS):
        sys.exit(f"usage: python -m buildsys [{'|'.join(PARTS)}]...")
    try:
        for part in parts or PARTS:
            refresh(part)
    except BuildError as error:
        sys.exit(f"build failed: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
