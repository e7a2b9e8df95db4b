"""`gold448 bench` on this computer. Nothing here asserts a speed."""

import json
from ctypes.util import find_library

import pytest
from click.testing import CliRunner

from gold448.backends import kernel
from gold448.bench import host, peers
from gold448_cli.main import main


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.setattr(host, "BATCHES", 1)
    monkeypatch.setattr(host, "LARGE", 1 << 20)
    return lambda *arguments: CliRunner().invoke(main, ["bench", *arguments])


def test_json_has_every_peer_in_every_row(bench):
    report = json.loads(bench("--json").stdout)
    assert (report["device"], report["kernel"]) == (None, kernel.NAME)
    present = ["cryptography", "PyCryptodome"] + ["libdecaf"] * bool(find_library("decaf"))
    rows = {"x448", "x25519", "x25519_public", "ed448_sign", "verify_many", "exchange_many_2"}
    assert rows < set(report["operations"])
    for row in report["operations"].values():
        times = row["peer_microseconds"]
        assert row["speedup"] == {peer: times[peer] / row["microseconds"] for peer in present}
    assert list(report["megabytes_per_second"]) == ["verify", "sign_prehash", "hashlib"]


def test_the_table_names_the_kernel_and_omits_a_missing_peer(bench, monkeypatch):
    monkeypatch.setattr(peers, "find_library", lambda _: None)
    text = bench().stdout
    assert f"{kernel.NAME} kernel" in text and "cryptography" in text and "libdecaf" not in text


def test_a_wrong_answer_is_not_timed(bench, monkeypatch):
    monkeypatch.setattr(peers, "installed", lambda: {"idle": ("1", lambda _: {"x448": bytes})})
    result = bench()
    assert result.exit_code == 3 and "idle and cryptography disagree" in result.stderr
