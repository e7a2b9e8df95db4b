"""Every shared sample file gives its stated result on the command line."""

import shlex
from functools import partial
from pathlib import Path

import pytest

from gold448 import load_private_key
from gold448.formats import pbes2
from support import manifests, needs


def quoted(folder, name):
    return shlex.quote(str(folder / name))


def check(run, folder, entry):
    file, kind = quoted(folder, entry["file"]), entry["kind"]
    if kind == "message":
        run(f"sign -k ed {file} -o message.sig")
        run(f"verify -k ed.pub {file} -s message.sig")
        return
    if kind == "vectors":
        check_vectors(run, file, entry)
        return
    run = partial(run, env={"PW": entry["password"]})
    flags = "--password-env PW" * (entry["password"] is not None)
    if "password_file" in entry:
        flags = f"--password-file {quoted(folder, entry['password_file'])}"
    if kind == "signature":
        Path("signer").write_text(entry["public_key"])
        line = f"verify -k signer {quoted(folder, entry['message'])} -s {file}"
        flags += f" --context-hex '{entry.get('context') or ''}'"
        flags += " --prehash" * bool(entry.get("prehash"))
    else:
        line = f"pubkey {file} --format hex"
    if entry.get("kid"):
        flags += f" --kid {entry['kid']}"
    if entry.get("needs_hint"):
        if entry["file"] != "pair-114.raw":  # Its halves match, which says what it is.
            assert run(line, 2).stdout == ""
        flags += f" --type {entry['algorithm']} --{kind.removesuffix('-key')}"

    result = run(f"{line} {flags}", 2 if entry["expect"] == "refuse" else 0)
    if entry["expect"] == "refuse":
        manifests.check_refusal(entry, result.stderr.splitlines()[0].rpartition(entry["file"])[2])
        assert result.stdout == ""
    elif kind == "signature":
        assert result.stdout.endswith("OK\n")
        if "digest" in entry:
            run(f"verify -k signer --digest {quoted(folder, entry['digest'])} -s {file}")
    else:
        assert result.stdout == entry["public_key"] + "\n"
        check_use(run, folder, entry, f"{file} {flags}")


def check_use(run, folder, entry, key):
    run(f"convert {key} --no-encrypt -o converted --force")
    assert run("pubkey converted --format hex").stdout == entry["public_key"] + "\n"
    secret = entry["kind"] in ("private-key", "bundle")
    if entry["algorithm"] == "X448":
        line = f"derive --peer bob.pub -k {key}" if secret else f"derive -k bob --peer {key}"
        assert run(line).stdout == run("derive -k bob --peer converted").stdout
    elif secret:
        run(f"sign m -k {key}")
        run("verify -k converted m")
    elif folder.name == "keyfiles":
        run(f"verify {quoted(folder, 'message.bin')} -s {quoted(folder, 'sig.raw')} -k {key}")
    else:  # These keys come with no signature, so another's must be judged and found invalid.
        run("sign m -k ed")
        run(f"verify m -k {key}", 1)
        assert "public key" in run(f"sign m -k {key}", 2).stderr


def check_vectors(run, file, entry):
    line = f"conform --suite acvp --vectors {file}"
    if entry["expect"] == "refuse":
        manifests.check_refusal(entry, run(line, 2).stderr)
    elif entry["failure"] == "acvp-sets-dropped":
        output = run(line, 1).output
        assert "3 passed, 1 failed, 0 skipped" in output and "sigVer 12" in output, output
    else:
        output = run(f"{line} --device sim", 1).output
        assert "the host agrees with the device, so suspect the file" in output, output


@pytest.mark.parametrize("name", manifests.FOLDERS)
def test_every_entry(run, name):
    manifests.check_every_entry(name, partial(check, run))


def test_an_array_named_public_verifies_and_does_not_sign(run):
    key = quoted(needs.shared("dialects"), "public-key.h")
    run("sign m -k ed")
    assert "invalid signature" in run(f"verify m -k {key}", 1).stderr
    assert "name says that it is a public key" in run(f"sign m -k {key}", 2).stderr


def test_a_new_key_under_a_password_file_with_a_bom_opens_with_the_typed_one(run, monkeypatch):
    monkeypatch.setattr(pbes2, "_ITERATIONS", 1)
    run(f"keygen -o new --new-password-file {quoted(needs.shared('dialects'), 'bom-password.txt')}")
    assert load_private_key(Path("new").read_bytes(), b"first test phrase")
