"""--format c --name: what is written compiles and reads back, or the name is refused."""

import subprocess
from pathlib import Path

import pytest

from support import needs

NAMES = [
    "boot_key",
    "pub",
    "_k9",
    "keyOfSecretary",
    "secret_pub",
    "x0x41",
    "DNSKEY",
    "ED448",
    "kty",
]


@pytest.mark.parametrize("command", ["pubkey", "convert"])
def test_a_named_array_reads_back(run, command):
    for name in NAMES:
        source = run(f"{command} ed.pub --format c --name {name}").stdout
        assert f"uint8_t {name}[57] = " in source
        assert run("pubkey - --public", input=source).stdout == Path("ed.pub").read_text()


def test_named_arrays_compile_side_by_side(run):
    source = "".join(run(f"pubkey ed --format c --name {name}").stdout for name in NAMES)
    source += run("pubkey alice --format c").stdout
    source += "int first(void) { return boot_key[0] + x448_public_key[0]; }\n"
    line = [needs.program("cc"), "-fsyntax-only", "-xc", "-"]
    done = subprocess.run(line, input=source, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_name_that_will_not_do_is_refused(run, folder):
    before = folder()
    for options, cause in [
        *(
            (f"--format c --name '{n}'", "not a C identifier")
            for n in ("", "9k", "a-b", "é", "a\n")
        ),
        *((f"--format c --name {n}", "reserved") for n in ("int", "_Bool", "uint8_t", "SIZE_MAX")),
        *((f"--format c --name {n}", "private key") for n in ("secret_key", "bootPrivKey")),
        *((f"{other} --name k", "needs --format c") for other in ("", "--format hex", "--json")),
    ]:
        assert cause in run(f"pubkey ed {options} -o key.h", 2).stderr
    assert "needs --format c" in run("convert ed.pub --name k", 2).stderr
    assert folder() == before
