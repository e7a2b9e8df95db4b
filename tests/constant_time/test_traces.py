"""On the Cortex-M4, every secret takes the same branches and touches the same addresses."""

import functools

import pytest

import buildsys
from buildsys import Variant
from constant_time import pin_scenarios
from constant_time.scenarios import FUNCTIONS, arithmetic
from gold448.firmware.shipped import DEFAULT_BOARD, firmware_path
from support import needs, planted
from support.boards import CORTEX_M, STM32
from support.patching import patched_tree
from support.secret_work import (
    HARDENED,
    REQUESTS,
    SECRETS,
    SECRETS_25519,
    hardened,
    request_exchange,
    request_sign,
    request_x448_public,
    request_x25519_exchange,
    request_x25519_public,
    x448_public,
    x25519,
)
from support.tracer import Tracer

PORTABLE = ("GOLD448_KERNEL_C32",)
BUILDS = {
    **{
        f"{compiler}{level}": Variant(compiler, level)
        for compiler in ("gcc", "clang")
        for level in ("-O1", "-Os", "-O2")
    },
    "gcc-Os-portable32": Variant("gcc", "-Os", PORTABLE),
    "clang-O2-portable32": Variant("clang", "-O2", PORTABLE),
    "gcc-O2-small-cache": Variant("gcc").with_profile("small-cache"),
    "clang-Os-small-cache": Variant("clang", "-Os").with_profile("small-cache"),
    "zig-Os-compact": Variant("zig").with_profile("compact"),
    "gcc-Os-compact": Variant("gcc").with_profile("compact"),
}
WITH_PIN = ("gcc-O2", "clang-O2")
PROGRAMS = {"gcc": "arm-none-eabi-gcc", "clang": "clang"}


@functools.lru_cache(1)
def tracer_of(board, variant=None):
    if variant is None:
        return Tracer(board, firmware_path(board))
    if variant.compiler in PROGRAMS:
        needs.program(PROGRAMS[variant.compiler])
    return Tracer(board, buildsys.firmware(board, variant))


def first_difference(one, other):
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)) - 1)


def leaks(tracer, scenario, secrets):
    """What gives the secrets away, by kind. Stops at the first secret that differs."""
    first, found = tracer.record(scenario, secrets[0]), {}
    if count := tracer.divisions(first):
        found["division"] = f"{count} executed"
    for number, secret in enumerate(secrets[1:], 1):
        trace = tracer.record(scenario, secret)
        if trace.blocks != first.blocks:
            block = first.blocks[(first_difference(first.blocks, trace.blocks) // 2 - 1) * 2]
            return found | {"branch": f"secret {number}, in the block at {tracer.name(block)}"}
        if trace.accesses != first.accesses:
            block = first.accesses[first_difference(first.accesses, trace.accesses) // 3 * 3 + 2]
            return found | {"index": f"secret {number}, in the block at {tracer.name(block)}"}
    return found


@pytest.mark.parametrize("scenario", REQUESTS)
def test_the_shipped_image(scenario):
    """Between them, the requests call every function that takes a secret."""
    assert leaks(tracer_of(DEFAULT_BOARD), scenario, SECRETS[:2]) == {}


@pytest.mark.slow
@pytest.mark.parametrize("scenario", FUNCTIONS + REQUESTS)
def test_the_shipped_image_with_many_secrets(scenario):
    secrets = SECRETS[: 12 if scenario in FUNCTIONS else 6]
    assert leaks(tracer_of(DEFAULT_BOARD), scenario, secrets) == {}


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [arithmetic, x25519])
def test_the_shipped_image_with_the_extremes_of_the_smaller_prime(scenario):
    assert leaks(tracer_of(DEFAULT_BOARD), scenario, [SECRETS[2], *SECRETS_25519]) == {}


@pytest.mark.slow
@pytest.mark.parametrize("board", STM32)
def test_the_pin_and_sealed_keys(board):
    secrets = SECRETS[: 3 if board == DEFAULT_BOARD else 2]
    found = {each.__name__: leaks(tracer_of(board), each, secrets) for each in pin_scenarios.ALL}
    assert {name: leak for name, leak in found.items() if leak} == {}


@pytest.mark.slow
@pytest.mark.parametrize("board", [board for board in CORTEX_M if board != DEFAULT_BOARD])
def test_the_other_boards(board):
    assert [leaks(tracer_of(board), each, SECRETS[:3]) for each in REQUESTS] == [{}] * len(REQUESTS)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", HARDENED)
def test_the_hardened_mode_with_secrets_and_randomness_varied(scenario):
    assert leaks(tracer_of(DEFAULT_BOARD), scenario, SECRETS[1:3]) == {}


@pytest.mark.slow
def test_the_fast_image():
    """The tests above run the default, small-cache. The other boards run fast's requests."""
    tracer = tracer_of(DEFAULT_BOARD, Variant().with_profile("fast"))
    scenarios = [*FUNCTIONS, *map(hardened, [request_exchange, request_sign])]
    assert [leaks(tracer, each, SECRETS[1:3]) for each in scenarios] == [{}] * len(scenarios)


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
def test_other_builds(build):
    """One test for each build, so that only one worker compiles it."""
    variant = BUILDS[build]
    tracer, scenarios, secrets = tracer_of(DEFAULT_BOARD, variant), REQUESTS, SECRETS[:3]
    if variant.defines == PORTABLE:  # several times slower, and only its arithmetic differs
        scenarios = [request_exchange, request_x448_public, request_x25519_exchange, request_sign]
        secrets = SECRETS[1:3]
    found = {each.__name__: leaks(tracer, each, secrets) for each in scenarios}
    if build == "clang-O2" or variant.profile == "compact":  # the least like what ships
        for each in map(hardened, [request_exchange, request_sign]):
            found[each.__name__] = leaks(tracer, each, SECRETS[1:3])
    if build in WITH_PIN:
        found |= {each.__name__: leaks(tracer, each, SECRETS[:2]) for each in pin_scenarios.ALL}
    assert {name: leak for name, leak in found.items() if leak} == {}


@pytest.mark.slow
@pytest.mark.parametrize("leak", ["branch", "index", "division"])
def test_a_planted_leak_is_caught(leak, tmp_path):
    tracer = tracer_of(DEFAULT_BOARD, planted.variant(leak, tmp_path))
    for scenario in x448_public, request_x448_public, request_x25519_public:
        found = leaks(tracer, scenario, SECRETS[:3])
        assert list(found) == [leak]
        assert (
            leak == "division"
            or f"gold448_{scenario.__name__.removeprefix('request_')}+" in found[leak]
        )


@pytest.mark.slow
def test_a_planted_early_exit_from_the_tags_comparison_is_caught(tmp_path):
    early = """
    size_t same = 0;
    while (same < sizeof tag && ((volatile uint8_t *)tag)[same] == secret[secret_size + same])
        same++;
    if (same == sizeof tag)
"""
    right = r"if \(gold448_mask_if_equal\(tag, .*?\)\)\n"
    root = patched_tree(tmp_path, "firmware/store/seal.c", right, early)
    tracer = tracer_of(DEFAULT_BOARD, Variant(root=root))
    assert leaks(tracer, pin_scenarios.unlock, SECRETS[:2]) == {}
    assert list(leaks(tracer, pin_scenarios.unlock_with_a_near_miss, SECRETS[:2])) == ["branch"]
