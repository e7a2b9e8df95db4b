"""A board is one new folder, and needs no code for the features that it lacks."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from elftools.elf.elffile import ELFFile

import buildsys
from gold448.firmware.elf import Elf
from gold448.link import messages
from gold448_cli.main import main
from support.patching import copied_tree, patched_tree
from support.raw_host import RawHost, outcome

pytestmark = pytest.mark.slow

HARDWARE = "mps2-an505"
SEED = bytes(range(57))


def tree_with_the_board(folder):
    root = copied_tree(folder)
    shutil.copytree(Path(__file__).with_name("plain"), root / "device/boards/cortex-m/plain")
    return root


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    root = tree_with_the_board(tmp_path_factory.mktemp("tree"))
    assert set(buildsys.boards(root)) == {*buildsys.boards(), "plain"}
    for feature in "cycles", "diagnostics", "hardening", "store":
        sources = list(root.glob(f"device/**/{feature}/*.c"))
        assert sources
        for source in sources:
            source.write_text("#error compiled for a board without this feature\n")
    return buildsys.firmware("plain", buildsys.Variant(root=root))


def test_it_offers_only_the_algorithms(elf):
    info = RawHost(HARDWARE, elf).ask(hello={}).info
    assert (info.board, info.max_chunk, info.slots) == ("plain", 128, 0)
    names = [messages.enum_name("Capability", each) for each in info.capabilities]
    assert names == ["X448", "ED448_SIGN", "ED448_VERIFY", "ED448PH", "STRICT_VERIFY", "X25519"]


def test_it_refuses_the_rest(elf):
    host = RawHost(HARDWARE, elf)
    for request in [
        {"set_baud": 230400},
        {"set_clock_hz": 24_000_000},
        {"diagnose": {"routine": "ROUTINE_DESCRIBE"}},
        {"ed448_public": {"secret": SEED}, "hardened": True},
        {"ed448_public": {"slot": 0}},
        {"describe_store": {}},
    ]:
        reply = host.ask(count_cycles=True, **request)
        assert (outcome(reply), reply.HasField("cycles")) == ("UNSUPPORTED", False), request


def test_its_stack_is_the_one_in_its_settings(elf):
    with elf.open("rb") as file:
        stack = ELFFile(file).get_section_by_name(".stack")
    assert (stack["sh_addr"], stack["sh_size"]) == (0x3800_0000, 8192)


def test_it_conforms(elf):
    options = ["--device", f"sim:board={HARDWARE},elf={elf}", "--level", "quick", "--seed", "1"]
    options += ["--suite", "rfc", "--suite", "protocol"]
    result = CliRunner().invoke(main, ["conform", *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_a_feature_without_its_functions_does_not_link(tmp_path):
    root = tree_with_the_board(tmp_path)
    settings = root / "device/boards/cortex-m/plain/board.toml"
    settings.write_text(settings.read_text().replace("features = []", 'features = ["baud"]'))
    with pytest.raises(buildsys.BuildError, match="undefined symbol: board_supports_baud"):
        buildsys.firmware("plain", buildsys.Variant(root=root))


def test_a_board_can_leave_x25519_out(tmp_path):
    settings = "boards/msp430/msp430f1611/board.toml"
    root = patched_tree(tmp_path, settings, "lean = true", "lean = true\nx25519 = false")
    elf = buildsys.firmware("msp430f1611", buildsys.Variant(root=root))
    assert [name for name in Elf(elf, None).names() if "25519" in name] == []
    host = RawHost("msp430f1611", elf)
    names = [
        messages.enum_name("Capability", each) for each in host.ask(hello={}).info.capabilities
    ]
    assert "X448" in names and "X25519" not in names
    assert host.tell(x25519_public={"secret": SEED[:32]}) == "UNSUPPORTED"
    assert host.tell(diagnose={"routine": "ROUTINE_P25519_DESCRIBE"}) == "UNSUPPORTED"
