"""What sign and verify give to a script: the signature's format, and the mode in JSON."""

import base64
import json
from pathlib import Path


def test_each_format_verifies_and_replaces_the_others(run):
    raw = run("sign -k ed m -o -").stdout_bytes
    forms = {"raw": raw, "hex": raw.hex().encode() + b"\n", "base64": base64.b64encode(raw) + b"\n"}
    for form in *forms, "raw":
        line = json.loads(run(f"sign -k ed m --format {form} --json").stdout)
        assert line["signature"] == raw.hex()
        assert Path("m.sig").read_bytes() == forms[form]
        assert run(f"sign -k ed m --format {form} -o -").stdout_bytes == forms[form]
        run("verify -k ed.pub m")


def test_a_file_with_more_than_a_signature_is_kept(run):
    Path("m.sig").write_text("# approved\n" + run("sign -k ed m --format hex -o -").stdout)
    run("verify -k ed.pub m")
    assert "already exists" in run("sign -k ed m --format hex", 2).stderr


def test_json_on_stdout_has_no_other_format(run):
    refusal = run("sign -k ed m -o - --json --format base64", 2)
    assert refusal.stdout == "" and "name a file with -o" in refusal.stderr
    assert json.loads(run("sign -k ed m -o - --json --format hex").stdout)["signed"]


def test_every_line_of_json_has_the_mode(run):
    Path("d").write_text("5a" * 64)
    for flags, mode, context in [
        ("", "pure", ""),
        ("--prehash --context foo", "prehashed", "666f6f"),
        ("--digest --context-hex 00FF", "prehashed", "00ff"),
    ]:
        for command in "sign", "verify":
            lines = run(f"{command} -k ed d absent {flags} --json", 2).stdout.splitlines()
            facts = [(each["mode"], each["context_hex"]) for each in map(json.loads, lines)]
            assert facts == [(mode, context)] * 2
