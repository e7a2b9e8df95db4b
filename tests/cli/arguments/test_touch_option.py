"""--require-touch, and what a user sees of a key that has it."""

import json
import re
from pathlib import Path

import pytest

from gold448.device import touch
from support.boards import STM32_CASES
from support.terminal import on_terminal

SIM = "--device sim:store=flash"
PROMPT = "gold448: press the user button"


@pytest.fixture
def token(run):
    run(f"convert ed {SIM} -o slot:0 --require-touch")
    return run


@pytest.mark.parametrize("board", STM32_CASES)
def test_each_file_takes_a_press(run, board):
    device = f"--device sim:board={board},store=flash"
    run(f"convert ed {device} -o slot:0 --require-touch")
    assert run(f"sign -k slot:0 m ed.pub {device},button=press").stderr.count(PROMPT) == 2
    assert PROMPT not in run(f"verify -k slot:0 m ed.pub {device}").stderr


def test_no_press_ends_the_call_with_nothing_written(token, folder, monkeypatch):
    monkeypatch.setattr(touch, "SECONDS", 0)
    made = token(f"keygen --type x448 {SIM} -o slot:1 --require-touch --json")
    assert json.loads(made.stdout)["require_touch"] is True
    before = folder()
    for line in "sign -k slot:0 m ed.pub", "derive -k slot:1 --peer bob.pub -o out":
        result = token(f"{line} {SIM}", 3)
        assert result.stderr.count(PROMPT) == 1
        assert "was not pressed" in result.stderr and "button=press" in result.stderr
        assert (result.stdout, folder()) == ("", before)


def test_it_is_listed_and_needs_a_slot(token):
    token(f"convert alice {SIM} -o slot:1")
    keys = json.loads(token(f"device keys --json {SIM}").stdout)
    assert [key["require_touch"] for key in keys] == [True, False]
    rows = token(f"device keys {SIM}").stdout.splitlines()
    assert [row.split()[4] for row in rows] == ["TOUCH", "yes", "no"]
    for line in "keygen -o new", "convert ed -o new":
        assert "needs -o slot:N" in token(f"{line} --require-touch", 2).stderr


@pytest.mark.slow
def test_the_prompt_takes_the_bars_place_and_ctrl_c_ends_the_wait(token):
    Path("m").write_bytes(bytes(2 << 20))
    at_once = "from gold448_cli.terminal import progress; progress._QUIET_SECONDS = 0"
    shown = on_terminal(f"sign -k slot:0 m --prehash {SIM}", 130, (PROMPT, "\x03"), setup=at_once)
    assert re.search(rf"m: pass 1 .*\r +\r{PROMPT}", shown), shown
    assert "interrupted" in shown and not Path("m.sig").exists()
