"""A release's host with today's firmware, and the reverse.

Each firmware runs in the sim of its own version, behind `firmware serve`.
"""

import contextlib
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ed448, x448

import gold448
from gold448.device.conversation import Conversation
from gold448.link.channel import RefusedError
from release.installation import IMAGES, TODAY, finish
from support.store_format import BLANK

pytestmark = pytest.mark.slow

MAIN_IMAGE = IMAGES[0]
SIGNER = ed448.Ed448PrivateKey.from_private_bytes(bytes(range(57)))
AGREER = x448.X448PrivateKey.from_private_bytes(bytes(range(56)))
PEER = x448.X448PrivateKey.from_private_bytes(bytes(range(56, 112)))
MESSAGE = bytes(range(250)) * 10  # several chunks, so it is streamed

# A host that is refused falls back in silence, so ask the pty for its rate.
AT_A_FASTER_RATE = """
import os, sys, termios, gold448
with gold448.connect(sys.argv[1] + "@230400") as device:
    assert termios.tcgetattr(os.open(sys.argv[1], os.O_NOCTTY))[5] == termios.B230400
    key = gold448.load_private_key(open("signer", "rb").read(), backend=device)
    print(key.sign(open("message", "rb").read()).hex())
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("signer").write_text(SIGNER.private_bytes_raw().hex())
    Path("agreer").write_text(AGREER.private_bytes_raw().hex())
    Path("peer.pub").write_text(PEER.public_key().public_bytes_raw().hex())
    Path("message").write_bytes(MESSAGE)


@pytest.fixture(params=["released host", "released firmware"])
def versions(request, release):
    """Whose host, and whose firmware."""
    return (release, TODAY) if request.param == "released host" else (TODAY, release)


def signature(host, options):
    return bytes.fromhex(json.loads(host.gold448(f"sign message --json {options}"))["signature"])


def secret(host, options):
    return bytes.fromhex(host.gold448(f"derive --peer peer.pub {options}"))


@pytest.mark.parametrize(("board", "profile"), IMAGES)
def test_conformance(versions, release, board, profile):
    host, firmware = versions
    if not release.image(board, profile):
        pytest.skip("the release has no such image")
    # `kernels` sends diagnostics, which are outside the promise. Today's `protocol` may test for a
    # fault that the released firmware has.
    suites = ["rfc"] + ["protocol"] * (host is release)
    if (board, profile) == MAIN_IMAGE:
        suites += ["edges", "random"] + ["timing"] * (host is release)
    options = " ".join(f"--suite {suite}" for suite in suites)
    with firmware.serving(f"sim:board={board},profile={profile}") as port:
        report = host.gold448(f"conform --device {port} --level quick --seed 1 --json - {options}")
    assert {suite["name"] for suite in json.loads(report)["suites"] if suite["passed"]} == {*suites}


def test_streams_in_both_modes(versions):
    host, firmware = versions
    with firmware.serving("sim") as port:
        for options in f"--device {port}", f"--device {port} --hardened":
            assert signature(host, f"-k signer {options}") == SIGNER.sign(MESSAGE)
            assert secret(host, f"-k agreer {options}") == AGREER.exchange(PEER.public_key())
        host.gold448(f"verify -k signer --private message --device {port}")


def test_a_faster_rate(versions):
    host, firmware = versions
    with firmware.serving("sim") as port:
        assert host.python("-c", AT_A_FASTER_RATE, port).strip() == SIGNER.sign(MESSAGE).hex()


def test_stored_keys(versions):
    host, firmware = versions

    def listing():
        keys = json.loads(host.gold448(f"device keys --json {device}"))
        return [(key["slot"], key["origin"], key["label"], key["hardened"]) for key in keys]

    with firmware.serving("sim:store=store") as port:
        device = f"--device {port}"
        made = json.loads(host.gold448(f"keygen -o slot:0 --label made --json {device}"))
        host.gold448(f"convert agreer --private -o slot:7 --hardened {device}")
        assert listing() == [(0, "generated", "made", False), (7, "imported", "", True)]
        public = ed448.Ed448PublicKey.from_public_bytes(bytes.fromhex(made["public_key"]))
        public.verify(signature(host, f"-k slot:0 {device}"), MESSAGE)
        assert secret(host, f"-k slot:7 {device}") == AGREER.exchange(PEER.public_key())
        host.gold448(f"device delete slot:0 --force {device}")
        assert listing() == [(7, "imported", "", True)]
        host.gold448(f"device erase --force {device}")
        assert listing() == []


def refusal(host, line):
    """The status and the complaint of a command that gives no result."""
    done = finish(host.start(line))
    assert done.stdout == "" and "Traceback" not in done.stderr
    return done.returncode, done.stderr


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_a_store_passes_back_only_until_it_is_changed(release, board):
    device = f"--device sim:board={board},store=store"
    release.gold448(f"convert signer --private -o slot:0 {device}")
    assert signature(TODAY, f"-k slot:0 {device}") == SIGNER.sign(MESSAGE)
    release.gold448(f"convert agreer --private -o slot:1 {device}")
    TODAY.gold448(f"device delete slot:0 --force {device}")
    migrated = Path("store").read_bytes()
    for line in "device keys", "convert signer --private -o slot:1 --force":
        status, complaint = refusal(release, f"{line} {device}")
        assert status == 3 and "written by newer firmware" in complaint
    assert Path("store").read_bytes() == migrated
    assert secret(TODAY, f"-k slot:1 {device}") == AGREER.exchange(PEER.public_key())
    release.gold448(f"device erase --force {device}")
    release.gold448(f"convert signer --private -o slot:0 {device}")


def test_the_release_takes_a_store_that_was_erased_today(release):
    with gold448.connect("sim:store=store") as device:
        device.import_key(0, SIGNER)
        device.erase_keys()
    assert json.loads(release.gold448("device keys --json --device sim:store=store")) == []


def test_released_firmware_lacks_the_pin_the_touch_and_x25519_slots(release):
    Path("pin").write_text("a new PIN")
    with release.serving("sim:store=store") as port:
        for line, reason in [
            ("device pin set --new-pin-file pin", "does not offer a PIN"),
            ("keygen -o slot:0 --require-touch", "cannot require a touch"),
            ("keygen -o slot:0 --type x25519", "does not offer X25519"),
        ]:
            status, complaint = refusal(TODAY, f"{line} --device {port}")
            assert status == 3 and reason in complaint
    assert Path("store").read_bytes().endswith(2 * BLANK)


def test_a_released_host_lists_a_locked_device_and_spends_no_try(release):
    with gold448.connect("sim:store=store") as device:
        device.import_key(0, SIGNER)
        device.set_pin("a new PIN")
    locked = Path("store").read_bytes()
    with TODAY.serving("sim:store=store") as port:
        (key,) = json.loads(release.gold448(f"device keys --json --device {port}"))
        assert key["public_key"] == SIGNER.public_key().public_bytes_raw().hex()
        for line in "sign -k slot:0 message", "keygen -o slot:1", "device delete slot:0 --force":
            status, complaint = refusal(release, f"{line} --device {port}")
            assert status == 3 and "UNKNOWN_24" in complaint
    assert Path("store").read_bytes() == locked


def test_the_released_image_in_todays_sim(release):
    device = f"--device sim:elf={release.image(*MAIN_IMAGE)}"
    assert signature(TODAY, f"-k signer {device}") == SIGNER.sign(MESSAGE)


def test_released_firmware_does_not_offer_x25519(release):
    TODAY.gold448("keygen --type x25519 -o small")
    with release.serving("sim") as port:
        done = finish(TODAY.start(f"derive -k small --peer small.pub --device {port}"))
        assert (done.returncode, done.stdout) == (3, "")
        assert "does not offer X25519" in done.stderr
        # A host that asks all the same is refused, and gets no answer from the other curve.
        with contextlib.closing(Conversation.open(port)) as device:
            key = {"secret": bytes(56)}
            for request in [
                {"x25519_public": key},
                {"x25519_exchange": {"key": key, "peer": bytes(range(56))}},
                {"diagnose": {"routine": "ROUTINE_P25519_DESCRIBE"}},
                {"diagnose": {"routine": "ROUTINE_P25519_FIELD_SQR", "a": bytes(60)}},
            ]:
                with pytest.raises(RefusedError, match="does not support"):
                    device.request("result", **request)


def test_the_released_image_is_measured_without_x25519(release):
    line = f"bench --json --device sim:elf={release.image(*MAIN_IMAGE)}"
    rows = json.loads(TODAY.gold448(line))["operations"]
    assert [name for name in rows if rows[name]["cycles"] is None] == ["x25519", "x25519_public"]
