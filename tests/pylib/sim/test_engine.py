"""An engine is a new folder and a board.toml, with no edit to the sim."""

import contextlib
import subprocess
import sys

import pytest

import gold448.sim
from gold448.device.spec import open_port, parse
from gold448.errors import DeviceError, InputError

BOARD = """
cpu = "abacus"
profiles = ["fast"]
flash = [0, 64]
ram = [64, 8]
store = [60, 4]
"""
ENGINE = """
from gold448.sim.errors import CrashError
from gold448.sim.wire import Wire


class Counter:
    '''It adds each byte to a total in the store, and sends the total back.'''

    def __init__(self, board, elf, store):
        self.wire, self.store, self.total = Wire(), store, 0xFF
        self.elf, self.idle_seconds, self.closings = elf, 0, 0
        if store:
            store.attach(lambda contents: setattr(self, "total", contents[0]))

    @property
    def busy(self):
        return bool(self.wire.to_board)

    def step(self):
        byte = self.wire.receive(115200)
        if not byte:
            raise CrashError("it cannot add nothing")
        self.total = (self.total + byte) % 256
        if self.store:
            self.store.write(0, bytes([self.total]))
        self.wire.send(self.total, 115200)

    def idle(self, seconds):
        self.idle_seconds += seconds

    def close(self):
        self.closings += 1


power_up = Counter
"""


@pytest.fixture
def tiny(tmp_path, monkeypatch, add_board):
    """Opens the port of a board with the engine above."""
    folder = tmp_path / "engines/tiny"
    folder.mkdir(parents=True)
    (folder / "__init__.py").write_text(ENGINE)
    monkeypatch.setattr(gold448.sim, "__path__", [*gold448.sim.__path__, str(folder.parent)])
    add_board("abacus", f'{BOARD}engine = "tiny"')
    yield lambda options="": contextlib.closing(open_port(parse(f"sim:board=abacus{options}")))
    del sys.modules["gold448.sim.tiny"], gold448.sim.tiny


def exchange(port, data):
    port.timeout = 60
    port.write(data)
    return port.read(len(data))


def test_bytes_and_time_reach_it_and_it_is_closed_once(tiny):
    with tiny() as port:
        machine = port.machine
        assert machine.elf.name == "abacus.elf"
        assert exchange(port, bytes([1, 2, 3])) == bytes([0, 2, 5])
        before, port.timeout = machine.idle_seconds, 0.05
        assert port.read(1) == b""
        assert machine.idle_seconds > before
        port.close()
    assert machine.closings == 1


def test_its_store_outlasts_it(tiny, tmp_path):
    for total in 9, 19:
        with tiny(f",store={tmp_path}/store") as port:
            assert exchange(port, bytes([10])) == bytes([total])


def test_its_crash_is_a_failed_device(tiny):
    with tiny() as port, pytest.raises(DeviceError, match="cannot add nothing"):
        exchange(port, bytes(1))


def test_a_board_without_an_engine_is_not_offered(add_board):
    add_board("abacus", BOARD)
    with pytest.raises(InputError, match="cannot be that board") as caught:
        open_port(parse("sim:board=abacus"))
    (hint,) = caught.value.hints
    assert "stm32f407" in hint and "abacus" not in hint


def test_the_port_alone_loads_no_engine():
    script = "import sys, gold448.sim.protocol_gold448sim; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "gold448.sim.storefile" in loaded
    assert not {"gold448.sim.unicorn", "unicorn", "capstone", "elftools"} & set(loaded)


def test_a_failed_start_releases_the_store(tiny, tmp_path, monkeypatch):
    def refuse(*_):
        raise InputError("a bad image")

    options = f",store={tmp_path}/store"
    with tiny(options) as port:
        exchange(port, bytes([10]))
    with monkeypatch.context() as patch, pytest.raises(InputError) as caught:
        patch.setattr(gold448.sim.tiny, "power_up", refuse)
        tiny(options)
    with tiny(options) as port:  # while `caught` keeps the failed port from the collector
        assert exchange(port, bytes([10])) == bytes([19])
    assert "a bad image" in str(caught.value)
