"""Easy slips that must cost no key and show no secret."""

from pathlib import Path

import pytest

import gold448
from support.curve import L

TOKEN = "--device sim:store=token"


def test_no_output_replaces_a_key_store(run):
    run(f"keygen -o slot:0 {TOKEN}")
    before = Path("token").read_bytes()
    for line in f"pubkey slot:0 {TOKEN}", f"sign -k slot:0 m {TOKEN}", "keygen":
        assert "key store" in run(f"{line} -o token --force", status=2).stderr
    assert Path("token").read_bytes() == before


@pytest.mark.parametrize("form", ["pem", "jwk", "hex", "base64"])
@pytest.mark.parametrize(("kind", "size"), [("ed448", 57), ("x25519", 32)])
def test_a_key_given_in_place_of_its_file_is_not_repeated(run, form, kind, size):
    Path("seed").write_bytes(bytes(range(size)))
    key = run(f"convert seed --type {kind} --private --format {form} -o -").stdout
    error = run(f"sign --key='{key}' m", status=2).stderr
    assert "looks like a key" in error
    assert not any(key[at : at + 20] in error for at in range(len(key) - 20))


def test_a_bare_private_key_is_not_just_called_damaged(run):
    Path("seed").write_text("11" * 57)  # as a public key, it has spare bits set
    run("sign -k seed m")
    assert "add --private" in run("verify -k seed m", status=2).stderr
    run("verify -k seed --private m")


def test_a_hardened_key_on_a_board_without_that_mode(run):
    run(f"keygen -o slot:0 --hardened {TOKEN}")
    for line in "device keys", "sign -k slot:0 m":
        assert "hardened mode" in run(f"{line} {TOKEN},board=nucleo-f411re", status=3).stderr


def test_the_export_is_no_stream(run):
    run("firmware export -", status=2)
    assert not Path("-").exists()


def test_a_device_name_is_no_backend():
    with pytest.raises(TypeError, match="connect"):
        gold448.Ed448PrivateKey.generate(backend="sim")


def test_a_key_with_no_usable_public_key_is_not_stored(run):
    Path("bad").write_bytes((4 * L).to_bytes(56, "little"))
    assert "small order" in run(f"convert bad --private -o slot:0 {TOKEN}", status=2).stderr
    assert "is empty" in run(f"device delete slot:0 --force {TOKEN}", status=2).stderr
    assert not Path("token").exists()


def test_a_hardened_key_can_be_deleted_without_a_generator(run):
    run(f"keygen -o slot:0 --hardened {TOKEN}")
    run(f"device delete slot:0 --force {TOKEN},board=nucleo-f411re")
    assert "is empty" in run(f"pubkey slot:0 {TOKEN}", status=2).stderr


@pytest.mark.parametrize(
    ("line", "status", "step"),
    [
        ("--device sim sign -k ed m", 2, "--device goes after the command"),
        ("device --device sim info", 2, "--device goes after the command"),
        ("--devise sim sign -k ed m", 2, "No such option"),
        ("device info --device nucleo-f411re", 3, "emulate it with sim:board=nucleo-f411re"),
        ("device info --device sim,store=token", 3, "are written sim:board="),
        ("sign -k ed.pub m", 2, "give the private key's file"),
        (f"sign -k ed --digest {'ab' * 64}", 2, "on stdin with - as FILE"),
        (f"verify -k ed --digest {'ab' * 64} -s m", 2, "on stdin with - as FILE"),
    ],
)
def test_a_newcomers_slip_gets_its_next_step(run, line, status, step):
    assert step in run(line, status=status).stderr


def test_a_file_may_be_named_after_its_digest(run):
    digest = "ab" * 64
    Path(digest).write_text(digest)
    run(f"sign -k ed --digest {digest}")
    run(f"verify -k ed --digest {digest}")


def test_a_changed_file_is_named_as_a_cause(run):
    run("sign -k ed m")
    Path("m").write_bytes(b"another message\n")
    assert "the file may have changed" in run("verify -k ed m", status=1).stderr
