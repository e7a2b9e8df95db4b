"""Real processes, pipes and redirections, where systems differ most."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization

from support.privacy import is_owners_alone

pytestmark = [pytest.mark.windows, pytest.mark.slow]

CLI = [sys.executable, "-m", "gold448_cli"]
# Text mode would change the first two, and end the input at the third.
MESSAGE = b"\r\n \n \x1a" + bytes(range(256))


def gold448(*words, status=0, **streams):
    stdin = {} if "input" in streams else {"stdin": subprocess.DEVNULL}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **stdin, **streams}
    done = subprocess.run([*CLI, *words], timeout=120, **streams)
    assert done.returncode == status, done.stderr
    return done


def oracle(path):
    return serialization.load_pem_private_key(Path(path).read_bytes(), None)


def with_line_feed(key):
    """A message whose signature has the byte that text mode turns into two."""
    messages = (MESSAGE + bytes([last]) for last in range(256))
    return next(each for each in messages if b"\n" in key.sign(each))


def test_the_four_operations_agree_with_cryptography(run, where):
    run(f"keygen -o new {where}")
    run(f"keygen --type x448 -o carol {where}")
    key = oracle("new")
    assert serialization.load_pem_public_key(Path("new.pub").read_bytes()) == key.public_key()
    Path("m").write_bytes(message := with_line_feed(key))
    run(f"sign -k new m {where}")
    assert Path("m.sig").read_bytes() == key.sign(message)
    run(f"verify -k new.pub m {where}")
    run(f"verify -k ed.pub m {where}", 1)
    run(f"derive -k carol --peer bob.pub -o secret {where}")
    assert Path("secret").read_bytes() == oracle("bob").exchange(oracle("carol").public_key())
    assert [is_owners_alone(name) for name in ("new", "secret", "m.sig")] == [True, True, False]


def test_bytes_pass_through_pipes_unchanged(run):
    message = with_line_feed(oracle("ed"))
    assert gold448("sign", "-k", "ed", "-", input=message).stdout == oracle("ed").sign(message)


def test_a_secret_that_the_shell_sends_to_a_file_is_private(run):
    with open("key", "wb") as file:
        assert not is_owners_alone("key")
        assert b"only you can read it" in gold448("keygen", "-o", "-", stdout=file).stderr
    assert is_owners_alone("key") and oracle("key")


def test_the_null_device_is_no_terminal(run, folder):
    run("convert ed --new-password-file m -o locked")
    before = folder()
    run(f"sign -k ed m -o {os.devnull}")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    gold448("sign", "-k", "ed", "m", "-o", "-", **quiet)
    gold448("sign", "-k", "locked", "m", status=2, **quiet)  # It would wait at a prompt.
    assert folder() == before


def test_a_closed_pipe_is_no_error(run):
    reader, writer = os.pipe()
    os.close(reader)
    run("sign -k ed m")
    with open(writer, "wb") as pipe:
        for words in ["pubkey", "ed"], ["verify", "-k", "ed.pub", "m"]:
            assert gold448(*words, status=141, stdout=pipe).stderr == b""


def test_a_name_that_stdout_cannot_encode_and_a_context_like_a_pattern(run):
    name, context = "сборка 1.bin", "*"
    Path(name).write_bytes(MESSAGE)
    gold448("sign", "-k", "ed", name, "--context", context)
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    verify = ["verify", "-k", "ed.pub", name, "--context-hex", context.encode().hex()]
    assert gold448(*verify, env=narrow).stdout.strip().endswith(b" 1.bin: OK")


def test_jobs_at_once_take_turns_at_a_new_store(run, folder):
    before, device = folder(), ["--device", "sim:store=flash"]
    # The time that they would wait is no test's business.
    code = "import gold448.link.busy as b; b.WAIT_SECONDS = 120; import gold448_cli.__main__"
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", code, "keygen", *device, "-o", f"slot:{slot}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        for slot in range(3)
    ]
    for slot, (job, (public, errors)) in enumerate([(j, j.communicate(timeout=120)) for j in jobs]):
        assert job.returncode == 0, errors
        assert run(f"pubkey slot:{slot} --device sim:store=flash").stdout_bytes == public
    assert folder().keys() - before.keys() == {"flash"} and is_owners_alone("flash")
