"""What only Windows' files and shells do."""

from pathlib import Path

import pytest
import pywintypes
import win32security
import winerror

import gold448
from gold448 import system
from support.privacy import is_owners_alone

pytestmark = pytest.mark.windows


@pytest.mark.parametrize("name", ["ed", "ed.pub"])
def test_a_file_that_is_open_elsewhere_does_not_part_a_pair(run, folder, name):
    before = folder()
    with open(name, "rb"):
        assert f"{name}: another program has it open" in run("keygen -o ed --force", 2).stderr
    assert folder() == before


def test_letter_case_does_not_make_another_file(run, folder):
    before = folder()
    assert "also an input" in run("sign -k ed m -o M --force", 2).stderr
    assert "also an input" in run("pubkey ed --device sim:store=new -o NEW", 2).stderr
    assert "same file" in run("conform --suite rfc --json r --html R", 2).stderr
    assert folder() == before


def test_wildcards_in_files_to_sign(run):
    for name in "a.bin", "[b].bin":
        Path(name).write_bytes(b"")
    run("sign -k ed *.bin")
    assert run("verify -k ed.pub [b].* --json", 2).stdout.count("[b].bin") >= 2
    assert run("verify -k ed.pub *.bin").stdout.split() == ["[b].bin:", "OK", "a.bin:", "OK"]
    assert "*.hex" in run("sign -k ed *.hex", 2).stderr


def test_a_store_that_others_could_read_is_made_private(run):
    run("keygen --device sim:store=first -o slot:0")
    Path("copy").write_bytes(Path("first").read_bytes())
    assert not is_owners_alone("copy")
    with gold448.connect(f"sim:store={Path('copy').absolute()}") as device:
        assert len(device.keys()) == 1
        assert "key store" in run("keygen -o copy --force", 2).stderr
    assert is_owners_alone("copy")


def test_a_share_without_access_lists_gets_a_warning(run, monkeypatch):
    def refuse(*_):  # as the share of WSL's files does
        raise pywintypes.error(winerror.ERROR_INVALID_FUNCTION, "", "Incorrect function.")

    for call in "GetSecurityInfo", "SetFileSecurity":
        monkeypatch.setattr(win32security, call, refuse)
    assert "other users can read" in run("keygen -o new").stderr
    assert "other users can read" in run("keygen --device sim:store=token -o slot:0").stderr
    run("sign -k slot:0 m --device sim:store=token")


def test_a_suggested_command_suits_cmd_and_powershell():
    words = ["gold448", r"C:\keys\a.key", "my key", "sim:board=a,store=b"]
    assert system.command_line(words) == r'gold448 C:\keys\a.key "my key" "sim:board=a,store=b"'
