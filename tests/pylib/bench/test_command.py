"""`gold448 bench` on devices."""

import contextlib
import dataclasses
import json

import pytest
from click.testing import CliRunner

from gold448.bench import device as device_bench
from gold448.bench import metering
from gold448.bench.conditions import flash_timing
from gold448.bench.published import PEERS
from gold448.device.conversation import Conversation
from gold448.device.spec import open_port, parse
from gold448.firmware.shipped import firmware_path
from gold448.sim.flashtiming import CHIPS, chip_with
from gold448.sim.unicorn.meter import Meter
from gold448_cli.main import main
from support import qemu


def bench(*arguments, status=0):
    result = CliRunner().invoke(main, ["bench", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.slow
@pytest.mark.parametrize(("mhz", "chip", "waits"), [(168, "f407", 5), (24, "zero", 0)])
def test_the_sim_counts_what_the_meter_counts_plus_dispatch(mhz, chip, waits):
    report = json.loads(bench("--device", "sim", "--json", "--profile", f"--clock={mhz}").stdout)
    conditions = report["counted_by"], report["conditions"], report["wait_states"]
    assert conditions == ("model", chip, waits)
    meter = Meter(firmware_path(), CHIPS[chip].timing)
    for name, row in report["operations"].items():
        direct = metering.measure(meter, name)
        margin = 10 + 5 * waits  # A field routine's caller takes other lines of flash.
        assert -margin < row["cycles"] - direct.cycles < 0.005 * direct.cycles + margin
        assert (row["stack_bytes"], row["profile"]) == (direct.stack, direct.profile)
        assert row["milliseconds"] == 1000 * row["cycles"] / (mhz * 1_000_000)
        assert row["like_for_like"] == (chip in PEERS.get(name, ()))
    assert report["operations"]["x448"]["peer_cycles"] == PEERS["x448"][chip].cycles


@pytest.mark.parametrize(
    ("options", "x448", "sign", "note"),
    [
        ("sim", "2,717,000", "-", "add --clock 24"),
        ("sim --clock 24", "2,273,479", "2,003,350", "with the same flash timing"),
        ("sim:board=nucleo-f411re", "-", "-", "none has a count for this flash timing"),
    ],
)
def test_a_peer_is_shown_only_under_the_same_conditions(options, x448, sign, note, monkeypatch):
    monkeypatch.setattr(device_bench, "_count", lambda *_: 1_000_000)
    monkeypatch.setattr(device_bench, "_find_image", lambda *_: None)
    text = bench("--device", *options.split()).stdout
    peers = {line[:20].strip(): line[20:].split()[4:5] for line in text.splitlines()}
    assert (peers["X448 shared secret"], peers["Ed448 sign"]) == ([x448], [sign])
    assert note in text
    assert ("sim:profile=fast" in text) == ("small-cache" in text)


@pytest.mark.parametrize(("mode", "peer"), [([], 441_116), (["--hardened"], None)])
def test_x25519_has_its_rows_and_is_not_run_in_the_hardened_mode(mode, peer, monkeypatch):
    real = device_bench._count
    monkeypatch.setattr(device_bench, "_count", lambda d, n: real(d, n) if "x25519" in n else 1)
    monkeypatch.setattr(device_bench, "_find_image", lambda *_: None)
    rows = json.loads(bench("--device", "sim", "--clock=24", "--json", *mode).stdout)["operations"]
    assert rows["x25519"]["peer_cycles"] == peer
    for name in "x25519", "x25519_public":
        assert rows[name].keys() == rows["x448"].keys()
        assert (rows[name]["cycles"] is None) == bool(mode)


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_a_board_on_a_port_is_taken_to_have_the_timing_that_its_firmware_sets(board):
    port = open_port(parse(f"sim:board={board}"))
    with contextlib.closing(Conversation(port, parse("line"))) as device:
        for hz in 24_000_000, device.info.clock_hz:
            device.set_clock(hz)
            assert chip_with(flash_timing(device)) == chip_with(port.machine.flash_timing)
        device.info = dataclasses.replace(device.info, build="theirs 1.0")
        assert flash_timing(device) is None


@pytest.mark.slow
def test_qemu_has_no_cycle_count():
    with qemu.serve() as port:
        assert "QEMU has none" in bench("--device", port).stdout


def test_a_name_after_profile_gets_the_way_to_choose_one():
    assert "sim:profile=NAME" in bench("--device", "sim", "--profile", "fast", status=2).stderr


def test_only_the_sim_can_be_profiled():
    assert "--device sim" in bench("--profile", status=2).stderr
