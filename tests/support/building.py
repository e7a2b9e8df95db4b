"""Running compilers as a user of the exported library would."""

import subprocess

from support import needs

ARM_COMPILERS = {"gcc": ["arm-none-eabi-gcc"], "clang": ["clang", "--target=arm-none-eabi"]}
ARM_LINKERS = {"gcc": "arm-none-eabi-ld", "clang": "ld.lld"}


def quietly(program, *arguments, cwd=None):
    """Run a tool that must succeed and have no complaint, and return its output."""
    command = [needs.program(program), *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


def refusal(program, *arguments, cwd=None):
    """Run a tool that must fail, and return its complaint."""
    command = [needs.program(program), *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0
    return done.stderr
