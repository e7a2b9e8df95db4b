"""By the cycle model, every secret takes the same time on the shipped STM32F407 image."""

import ctypes

import pytest

import buildsys
from constant_time.scenarios import FUNCTIONS
from gold448.firmware.board import read_board
from gold448.firmware.shipped import DEFAULT_BOARD, firmware_path
from gold448.sim.unicorn.machine import Machine
from gold448.sim.unicorn.meter import Meter
from support import planted, tracer
from support.secret_work import (
    REQUESTS,
    SECRETS,
    hardened,
    request_sign_prehashed,
    request_sign_streamed,
    x448_public,
    x25519_public,
)

pytestmark = pytest.mark.slow


class Stopwatch:
    """A board for a scenario, which notes the cycles of each call and each request."""

    def __init__(self, board, elf):
        self._meter, self._machine = Meter(elf), Machine(read_board(board), elf)
        self._laps = []

    def call(self, symbol, *args):
        done = self._meter.call(symbol, *args)
        self._laps.append(done.cycles)
        return ctypes.c_int32(done.status).value, done.outputs

    def request(self, **fields):
        reply = tracer.request(self._machine, count_cycles=True, **fields)
        self._laps.append(reply.cycles)
        return reply

    def distinct_timings(self, scenario, secrets):
        timings = set()
        for secret in secrets:
            self._laps.clear()
            scenario(self, secret)
            assert min(self._laps) > 0
            timings.add(tuple(self._laps))
        return timings


@pytest.mark.parametrize("scenario", FUNCTIONS + REQUESTS)
def test_every_secret_takes_the_same_cycles(scenario):
    stopwatch = Stopwatch(DEFAULT_BOARD, firmware_path())
    assert len(stopwatch.distinct_timings(scenario, SECRETS[:3])) == 1


@pytest.mark.parametrize("scenario", [request_sign_prehashed, request_sign_streamed])
def test_so_does_the_hardened_mode_whatever_the_randomness(scenario):
    """The other requests are in the timing suite, which `conform --hardened` runs in tests/cli."""
    stopwatch = Stopwatch(DEFAULT_BOARD, firmware_path())
    assert len(stopwatch.distinct_timings(hardened(scenario), SECRETS[1:3])) == 1


def test_a_planted_branch_is_caught(tmp_path):
    elf = buildsys.firmware(DEFAULT_BOARD, planted.variant("branch", tmp_path))
    for scenario in x448_public, x25519_public:
        assert len(Stopwatch(DEFAULT_BOARD, elf).distinct_timings(scenario, SECRETS[:2])) == 2
