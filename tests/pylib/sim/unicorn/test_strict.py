"""The sim refuses drivers that silicon would. One image has every bug, behind a switch."""

import contextlib

import pytest

import buildsys
from gold448.device.spec import open_port, parse
from gold448.sim.errors import MisuseError
from support.patching import patched_tree
from support.raw_host import RawHost, outcome

SWITCH = 0x2001_FFFC  # in RAM that the firmware leaves alone
STARTED = r"cortex_m_init\(.*?;"
UNLOCK = "FLASH_KEYR = FLASH_KEY1; FLASH_KEYR = FLASH_KEY2;"
PROGRAM = f"{UNLOCK} FLASH_CR = 0x201;"
STORE = "REGISTER(0x080e0100)"


def pll(m, n, p, q):
    setting = m | n << 6 | (p // 2 - 1) << 16 | q << 24
    return f"RCC_CFGR &= ~3u; RCC_CR &= ~RCC_CR_PLLON; RCC_PLLCFGR = {setting}; RCC_CR |= 1 << 24;"


# What the firmware does at the end of its start-up, and what the sim must say to that.
BUGS = [
    ("RCC_APB1ENR &= ~RCC_APB1ENR_USART2EN;", "USART2 without its clock"),
    ("RCC_AHB1ENR = 0; GPIOA_PUPDR = 0;", "GPIOA without its clock"),
    ("RNG_CR = RNG_CR_RNGEN;", "RNG without its clock"),
    ("USART2_BRR *= 2;", "gives 57534 baud, but the port is at 115200"),
    ("USART2_BRR = 15;", "illegal baud divisor 15"),
    ("GPIOA_AFRL ^= 1 << 8;", "PA2 was not in alternate function 7"),
    ("GPIOA_MODER &= ~0xc0u;", "PA3 was not in alternate function 7"),
    ("FLASH_ACR -= 1;", "168 MHz with 4 flash wait states, but that needs 5"),
    ("RCC_CFGR &= ~(1u << 10);", "APB1 at 84 MHz"),
    ("RCC_CFGR &= ~RCC_CFGR_PPRE2;", "APB2 at 168 MHz"),
    ("PWR_CR = 0;", "processor at 168 MHz, but it takes at most 144"),
    ("RCC_PLLCFGR += 64;", "settings while it was on"),
    (pll(4, 84, 2, 7), "input at 4 MHz"),
    (pll(8, 220, 4, 10), "oscillator at 440 MHz"),
    (pll(8, 180, 2, 8), "output at 180 MHz"),
    (pll(8, 168, 2, 1), "illegal factors"),
    (pll(8, 168, 2, 6) + "RCC_AHB2ENR = 64; RNG_CR = 4; (void)RNG_SR;", "RNG at 56 MHz"),
    (f"{STORE} = 0;", "while flash was locked"),
    ("FLASH_CR = FLASH_CR_SER | FLASH_CR_STRT;", "erase while flash was locked"),
    ("FLASH_KEYR = FLASH_KEY2;", "wrong unlock sequence"),
    (f"{UNLOCK} {STORE} = 0;", "not set to program"),
    (f"{UNLOCK} FLASH_CR = FLASH_CR_PG; {STORE} = 0;", "does not match PSIZE"),
    (f"{PROGRAM} {STORE} = 1; {STORE} = 0;", "0x80e0100, which is not erased"),
    (f"{PROGRAM} REGISTER(0x080bfffc) = 0;", "0x80bfffc, outside the key store"),
    (f"{UNLOCK} FLASH_CR = 0x10202 | 9 << 3;", "sector 9, outside the key store"),
]


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    planted = "".join(f"if (REGISTER({SWITCH}) == {n}) {{ {c} }}" for n, (c, _) in enumerate(BUGS))
    folder = tmp_path_factory.mktemp("bugs")
    root = patched_tree(folder, "boards/cortex-m/stm32f4/board.c", STARTED, rf"\g<0> {planted}")
    return buildsys.firmware(variant=buildsys.Variant(root=root))


def host_with(elf, bug):
    host = RawHost(elf=elf)
    host.machine.wire.baudrate = 115200
    host.machine.cpu.mem_write(SWITCH, bug.to_bytes(4, "little"))
    return host


@pytest.mark.slow
@pytest.mark.parametrize("bug", range(len(BUGS)), ids=[text for _, text in BUGS])
def test_a_planted_bug_is_named(elf, bug):
    with pytest.raises(MisuseError, match=BUGS[bug][1]):
        host_with(elf, bug).ask(hello={})


@pytest.mark.slow
def test_the_image_works_with_no_bug_switched_on(elf):
    assert outcome(host_with(elf, len(BUGS)).ask(hello={})) == "info"


def test_the_port_and_the_board_must_change_rate_together():
    with contextlib.closing(open_port(parse("sim"))) as port:
        host = RawHost()
        host.machine = port.machine
        assert host.tell(set_baud=921600) == "done"
        assert host.raw(host.frame(hello={})) == []
        port.baudrate = 921600
        assert outcome(*host.raw(b"\0")) == "DAMAGED_FRAME"
        assert host.tell(hello={}) == "info"
