"""The key store's flash: its file, power cuts, and the noise that keys come from."""

import contextlib
import random
import signal
import subprocess
import sys

import pytest

from gold448.device.spec import open_port, parse
from gold448.errors import DeviceError, InputError
from gold448.sim.unicorn.chips.stm32f4.flash_controller import SECTOR_SIZE
from gold448.sim.unicorn.events import PowerCut
from support.raw_host import RawHost, outcome

SEED = bytes(range(100, 157))
IMPORT = {"slot": 1, "type": 1, "secret": SEED}
GENERATE = {"slot": 1, "type": 1, "entropy": bytes(32)}


@contextlib.contextmanager
def stored(path, board="stm32f407"):
    with contextlib.closing(open_port(parse(f"sim:board={board},store={path}"))) as port:
        host = RawHost(board)
        host.machine = port.machine
        yield host


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_the_file_is_private_locked_and_kept(tmp_path, board, impatient):
    path = tmp_path / "a b&c"
    with stored(path, board) as host:
        slot = host.ask(store_key=IMPORT).slot
        assert SEED in path.read_bytes()
        with pytest.raises(DeviceError, match="in use"), stored(path):
            pass
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]
    path.chmod(0o644)
    with stored(path, board) as host:
        assert host.ask(describe_slot=1).slot == slot
        assert host.tell(erase_store={}) == "done"
    assert path.stat().st_mode & 0o777 == 0o600
    assert SEED not in path.read_bytes()


def test_a_killed_process_loses_no_step_and_leaves_no_lock(tmp_path):
    script = f"""
import os
from gold448.device import spec
port = spec.open_port(spec.parse("sim:store={tmp_path}/store"))
flash = port.machine.flash
flash.program(flash.span.start + 8, b"word")
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    with stored(tmp_path / "store") as host:
        assert host.machine.flash.snapshot()[4:16] == b"\xff" * 4 + b"word" + b"\xff" * 4


def test_other_files_are_refused_untouched(tmp_path):
    path = tmp_path / "store"
    with stored(path) as host:
        host.ask(store_key=IMPORT)
        good = path.read_bytes()
    path.chmod(0o644)
    for contents, text in [
        (b"", "not a sim's store"),
        (b"\xff" * len(good), "not a sim's store"),
        (good[:24] + b"\x02" + good[25:], "format 2"),
        (good[:-1], "wrong size"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(InputError, match=text), stored(path):
            pass
        assert (path.read_bytes(), path.stat().st_mode & 0o777) == (contents, 0o644)
    for options, text in [
        (f"store={tmp_path}", "not a sim's store"),
        (f"store={tmp_path}/absent/store", "cannot use"),
        (f"store={tmp_path}/new,board=mps2-an505", "no key store"),
    ]:
        with pytest.raises(InputError, match=text):
            open_port(parse(f"sim:{options}"))
    assert list(tmp_path.iterdir()) == [path]


def test_a_cut_leaves_a_word_half_programmed():
    flash, word, torn = RawHost().machine.flash, 0x1234_5678, set()
    for step in range(20):
        flash.cut_power_at(step, random.Random(step))
        with pytest.raises(PowerCut):
            flash.program(flash.span.start + 4 * step, word.to_bytes(4))
        torn.add(int.from_bytes(flash.snapshot()[4 * step :][:4]))
    assert all(value & word == word for value in torn)
    assert len(torn) > 5


def test_nothing_runs_between_a_cut_and_a_reset():
    host = RawHost()
    flash = host.machine.flash
    flash.cut_power_at(20, random.Random(1))
    with pytest.raises(PowerCut):
        host.ask(store_key=IMPORT)
    with pytest.raises(PowerCut):
        host.machine.step()
    assert flash.steps == 21
    host.machine.reset()
    assert host.tell(store_key=IMPORT) == "slot"


def test_a_torn_word_is_not_finished_by_the_processors_own_store():
    host = RawHost()
    flash, programmed = host.machine.flash, []
    program = flash.program

    def cut_short(address, data):
        if data != b"\xff" * 4:
            programmed.append(address)
            data = b"\xff" * 4
        program(address, data)

    flash.program = cut_short
    assert host.ask(store_key=IMPORT).HasField("error")
    assert programmed
    assert set(flash.snapshot()) == {0xFF}


def test_a_cut_leaves_a_sector_partly_erased():
    host = RawHost()
    flash = host.machine.flash
    flash.restore(bytes(2 * SECTOR_SIZE))
    flash.cut_power_at(0, random.Random(1))
    with pytest.raises(PowerCut):
        host.ask(erase_store={})
    assert 0 < int.from_bytes(flash.snapshot()).bit_count() < 8 * SECTOR_SIZE


@pytest.mark.slow
def test_the_noise_can_be_replaced_or_broken():
    def generate(**noise):
        host = RawHost()
        vars(host.machine.noise).update(noise)
        return host.ask(store_key=GENERATE)

    assert generate().slot != generate().slot
    first, second = (generate(read=random.Random(1).randbytes) for _ in range(2))
    assert outcome(first) == "slot"
    assert first == second
    assert "random" in outcome(generate(broken=True)).lower()
