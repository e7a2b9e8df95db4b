"""The firmware with a simulated core: every X448 goes to it, and its failures are errors."""

import contextlib
import itertools
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey

import gold448
from fpga.registers import POINT, Command
from gold448.bench import device as bench
from gold448.errors import DeviceError
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from gold448.sim.errors import MisuseError
from gold448.sim.fpga.bus import Bus
from support.cores.forms import Form
from support.patched_elf import patched_elf
from support.raw_host import RawHost, outcome

pytestmark = pytest.mark.slow

BOARD = "fpga-large"  # the quickest to simulate
SECRET, PEER = bytes(range(1, 57)), bytes(range(101, 157))
PUBLIC = X448PrivateKey.from_private_bytes(SECRET).public_key().public_bytes_raw()
SHARED = X448PrivateKey.from_private_bytes(SECRET).exchange(X448PublicKey.from_public_bytes(PEER))
EXCHANGE = {"exchange": {"key": {"secret": SECRET}, "peer": PEER}}
UNDEFINED = b"\x00\xde"


@pytest.fixture
def host():
    host = RawHost(BOARD)
    with contextlib.closing(host.machine):
        assert host.tell(hello={}) == "info"
        yield host


def point_of(core):
    core.select(True)
    frame = [core.shift(byte, 64) for byte in [Command.READ, POINT.address, *bytes(57)]]
    core.select(False)
    core.clock(8)
    return bytes(frame[3:])


def before_call(monkeypatch, bus, method, number, action):
    """Do something just before one call of the bus's method."""
    real, calls = getattr(Bus, method), itertools.count()

    def spy(*arguments):
        if next(calls) == number:
            action()
        return real(bus, *arguments)

    monkeypatch.setattr(bus, method, spy)


def test_every_x448_goes_to_the_right_form_and_none_to_the_library(tmp_path):
    software = [name for name in Elf(firmware_path(BOARD), None).names() if "gold448_x448" in name]
    assert len(software) >= 4
    host = RawHost(BOARD, patched_elf(tmp_path / "elf", dict.fromkeys(software, UNDEFINED), BOARD))
    counts = {False: set(), True: set()}

    def ask(protected, **request):
        reply = host.ask(count_cycles=True, **request)
        counts[protected].add(reply.core_cycles)
        return reply

    for slot, hardened in enumerate([False, True]):
        key = {"slot": slot, "type": "KEY_TYPE_X448", "secret": SECRET}
        assert ask(hardened, store_key=key, hardened=hardened).slot.public_key == PUBLIC
        assert ask(hardened, describe_slot=slot).slot.public_key == PUBLIC
        # A hardened slot needs no flag.
        for key, flag in ({"secret": SECRET}, hardened), ({"slot": slot}, False):
            assert ask(hardened, x448_public=key, hardened=flag).public_key == PUBLIC
            reply = ask(hardened, exchange={"key": key, "peer": PEER}, hardened=flag)
            assert reply.shared_secret == SHARED
    ((plain,), (protected,)) = counts.values()
    assert 30_000 < plain <= 50_000 < protected <= 90_000
    assert host.machine.restarts == 0


def test_the_cores_cycles_come_only_with_its_own_counted_work(host):
    assert host.ask(**EXCHANGE).core_cycles == 0
    assert host.ask(ed448_public={"secret": bytes(57)}, count_cycles=True).core_cycles == 0


@pytest.mark.parametrize("mhz", [168, 24])
def test_the_processors_count_has_the_cores_time_and_repeats(host, mhz):
    assert host.tell(set_clock_hz=mhz * 1_000_000) == "done"
    first, second = (host.ask(**EXCHANGE, count_cycles=True) for _ in range(2))
    assert (first.shared_secret, first.cycles) == (SHARED, second.cycles)
    waited = first.core_cycles * mhz * 1e6 / host.machine.board.fpga_hz
    assert waited < first.cycles < 4 * waited


@pytest.mark.parametrize("hardened", [False, True])
def test_no_secret_stays_in_the_processor_or_the_core(host, hardened):
    assert host.ask(**EXCHANGE, hardened=hardened).shared_secret == SHARED
    assert host.holds(SHARED) and not host.holds(SECRET)  # The reply is kept for a retry.
    host.ask(hello={})
    assert not host.holds(SHARED)
    assert point_of(host.machine.bus.cores[hardened]) == bytes(56)


def test_a_reset_of_the_core_gives_the_result_or_an_error_and_then_it_works(host, monkeypatch):
    bus, outcomes = host.machine.bus, set()
    for byte in range(0, 520, 23):
        before_call(monkeypatch, bus, "exchange", byte, bus.cores[False].reset)
        reply = host.ask(**EXCHANGE)
        outcomes.add(reply.shared_secret or outcome(reply))
    # In a reading of STATUS, a reset looks like no core.
    assert {SHARED, "CORE_FAILED"} <= outcomes <= {SHARED, "CORE_FAILED", "NO_CORE"}
    monkeypatch.undo()
    assert host.ask(**EXCHANGE).shared_secret == SHARED


def test_a_flipped_bit_on_mosi_gives_the_result_or_an_error(host, monkeypatch):
    """And never the result of another scalar, which nothing could catch for a stored key."""
    bus, outcomes = host.machine.bus, set()
    for number in *range(14), *range(14, 220, 19), 204, 205:
        calls = itertools.count(-number)

        def flipping(byte, hz, calls=calls):
            return Bus.exchange(bus, byte ^ 0x80 * (next(calls) == 0), hz)

        monkeypatch.setattr(bus, "exchange", flipping)
        reply = host.ask(**EXCHANGE)
        outcomes.add(reply.shared_secret or outcome(reply))
    assert outcomes == {SHARED, "CORE_FAILED", "NO_CORE"}


def test_a_core_that_does_not_finish_is_an_error_and_a_restart_wipes_it(host, monkeypatch):
    bus = host.machine.bus
    with monkeypatch.context() as patch:  # Its clock all but stops.
        patch.setattr(bus, "elapse", lambda seconds: Bus.elapse(bus, min(seconds, 1e-6)))
        patch.setattr(bus, "exchange", lambda byte, _: Bus.exchange(bus, byte, 25e6 / 8))
        assert host.tell(**EXCHANGE, hardened=True) == "CORE_FAILED"
    bus.elapse(1)
    assert point_of(bus.cores[True]) == SHARED
    host.machine.reset()
    host.ask(hello={})
    assert point_of(bus.cores[True]) == bytes(56)


def test_the_library_words_that(monkeypatch):
    with gold448.connect(f"sim:board={BOARD}") as device:
        key = gold448.X448PrivateKey.from_private_bytes(SECRET, backend=device)
        assert key.exchange(X448PublicKey.from_public_bytes(PEER)) == SHARED
        monkeypatch.setattr(Bus, "elapse", lambda bus, _: bus.cores[False].reset())
        with pytest.raises(DeviceError, match="core on the FPGA did not finish, or was reset"):
            key.exchange(X448PublicKey.from_public_bytes(PEER))


def test_the_hardened_mode_does_not_fall_back_to_the_plain_form(run):
    Path(f"{Form('large').module}.v").write_text(Form("large").verilog())
    line = f"keygen --type x448 --device sim:board={BOARD},verilog=."
    run(f"{line} -o plain")
    assert "needs the protected form" in run(f"{line} -o other --hardened", 3).stderr
    assert "input" in run(f"{line} -o gold448_x448_large.v --force", 2).stderr


def test_a_core_of_another_size_is_refused(run):
    device = f"sim:board={BOARD},elf={firmware_path('fpga-small')}"
    assert "of another size" in run(f"keygen --type x448 -o key --device {device}", 3).stderr


def test_a_bus_that_is_too_fast_for_the_core_is_refused(host):
    with pytest.raises(MisuseError, match=r"SCK at 5\.25 MHz, but .* at most 3\.125 MHz"):
        host.machine.bus.exchange(0, 5_250_000)


@pytest.mark.parametrize(("mode", "published"), [("", 77_702), ("--hardened", 133_254)])
def test_bench_has_the_cores_cycles_beside_the_papers(run, monkeypatch, mode, published):
    few = {name: bench.OPERATIONS[name] for name in ("x448", "x448_public", "field_mul")}
    monkeypatch.setattr(bench, "OPERATIONS", few)
    line = f"bench --device sim:board={BOARD} {mode}"
    report = json.loads(run(f"{line} --json --profile").stdout)
    assert (report["core"], report["core_clock_hz"]) == ("large", 25_000_000)
    *on_core, other = report["operations"].values()
    assert "core_cycles" not in other and other["stack_bytes"]
    for row in on_core:
        assert row["core_peer_cycles"] == published > row["core_cycles"] > published / 3
        assert row["core_speedup"] == published / row["core_cycles"]
        of_the_library = "peer", "peer_cycles", "stack_bytes", "flash_bytes", "profile"
        assert [row[name] for name in of_the_library] == [None] * 5
    shown = ["X448", "public", "key", f"{row['core_cycles']:,}", f"{published:,}"]
    assert shown in [line.split()[:5] for line in run(line).stdout.splitlines()]
