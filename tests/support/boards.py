"""The shipped boards, as parameters of tests."""

import pytest

from gold448.firmware.shipped import boards, settings

# These are the STM32F407 but for X448, and need their models built. tests/pylib/sim/fpga has them.
WITH_CORE = [board for board in boards() if "fpga" in settings(board)]
ALONE = [board for board in boards() if board not in WITH_CORE]
CORTEX_M = [board for board in ALONE if settings(board)["cpu"].startswith("cortex-m")]
NARROW = [board for board in ALONE if board not in CORTEX_M]
# For a test that computes, which takes the narrow ones a hundred times the cycles.
EVERY_BOARD = [*CORTEX_M, *(pytest.param(board, marks=pytest.mark.slow) for board in NARROW)]

STM32 = ["stm32f407", "nucleo-f411re"]
# Where the code is the same on both, the quick tests take only the first.
STM32_CASES = [STM32[0], pytest.param(STM32[1], marks=pytest.mark.slow)]
