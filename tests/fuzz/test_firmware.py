"""The firmware's parsers under libFuzzer. Runs are counted, not timed."""

import os
import re
import subprocess

import pytest

import buildsys
from fuzz import campaign
from gold448.link import messages
from support import needs
from support.patching import patched_tree

pytestmark = pytest.mark.slow

RUNS = 30_000
# The file, its right text, the planted text, what the fuzzer then says, and its seeds.
BUGS = {
    "frame shorter than its checksum": (
        "server/frame.c",
        " || reader->size < FRAME_CHECKSUM",
        "",
        "Sanitizer",
        ["hello", "raw"],
    ),
    "error in mid-stream keeps the key": (
        "server/operation.c",
        "if (error != NO_ERROR || op->phase == PHASE_NONE)",
        "if (op->phase != PHASE_SECOND_PASS ? error || op->phase == PHASE_NONE : false)",
        "broken promise: operation_is_wiped()",
        ["sign_stream"],
    ),
    "deleting needs no PIN": (
        "firmware/store/slots.c",
        "occupied ? lock_admit(&lock) :",
        "occupied ? lock_read(&lock) :",
        "broken promise: is_admitted()",
        ["sealed_later"],
    ),
}


@pytest.fixture(autouse=True)
def clang():
    needs.program("clang")


def fuzz(program, folder, runs, only=()):
    command = campaign.command(program, folder, "-seed=448", f"-runs={runs}", only=only)
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def test_the_seeds_pass_the_checksum_and_finish_their_sessions(tmp_path):
    program = buildsys.fuzzer(campaign.HARNESS)
    fields = messages.message_class("Reply").DESCRIPTOR.fields_by_number
    environment = {**os.environ, "GOLD448_FUZZ_TRACE": "1"}
    replies, refusals = {}, {}
    for name, data in campaign.seeds().items():
        (tmp_path / name).write_bytes(data)
        command = [program, "-detect_leaks=0", name]  # or it runs the input twice
        trace = subprocess.check_output(command, env=environment, cwd=tmp_path)
        numbers = list(map(int, trace.split()))
        assert numbers[-1] > 0, name
        replies[name] = [fields[number].name for number in numbers if number > 0]
        if errors := [messages.enum_name("Error", -number) for number in numbers if number < 0]:
            refusals[name] = errors
    assert refusals == {
        "full_log": ["PIN_WRONG"],
        "blocked": [*["PIN_WRONG"] * 8, "PIN_BLOCKED"],
        "touch": ["TOUCH_NEEDED"] * 2,
        "touch_and_pin": ["TOUCH_NEEDED"],
    }
    assert replies["sign_stream"] == ["public_key", *["done"] * 4, "signature"]
    assert replies["verify_stream"] == ["done", "done", "verdict"]


def test_a_seeded_run_finds_nothing(tmp_path):
    done = fuzz(buildsys.fuzzer(campaign.HARNESS), tmp_path, RUNS)
    assert done.returncode == 0, done.stderr[-4000:]
    assert f"Done {RUNS} runs" in done.stderr


@pytest.mark.parametrize("bug", BUGS)
def test_mutation_finds_a_planted_bug_that_the_seeds_miss(bug, tmp_path):
    name, right, wrong, complaint, seeds = BUGS[bug]
    patched_tree(tmp_path, name, re.escape(right), wrong)
    program = buildsys.fuzzer(campaign.HARNESS, tmp_path)

    assert fuzz(program, tmp_path, 0).returncode == 0
    done = fuzz(program, tmp_path, 20 * RUNS, seeds)  # It stops at the first finding.
    assert done.returncode != 0 and complaint in done.stderr, done.stderr[-4000:]
    (saved,) = tmp_path.glob("crash-*")
    assert subprocess.run([program, saved], capture_output=True).returncode != 0


def test_the_model_of_the_button_catches_a_held_one_that_passes_for_a_press(tmp_path):
    patched_tree(tmp_path, "firmware/button/touch.c", r"\|= waiting.released == \w+", "= true")
    done = fuzz(buildsys.fuzzer(campaign.HARNESS, tmp_path), tmp_path, 0, ["touch"])
    assert "broken promise: rules.touch == TOUCH_PRESSED" in done.stderr
