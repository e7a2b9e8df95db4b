"""A model is built once, whole or not at all, and the command says so meanwhile."""

import logging
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gold448.errors import DeviceError, InputError
from gold448.sim.fpga import compiler
from gold448.sim.fpga.model import Model
from gold448.sim.fpga.verilog import Design

pytestmark = pytest.mark.slow

NAME = "gold448_x448_small"
# It gives each byte back during the next one, so it is a core that never answers.
ECHO = f"""
module {NAME}_spi(input clk, rst, sck, cs_n, mosi, output miso, busy);
    reg [7:0] bits;
    reg was;
    assign {{miso, busy}} = {{bits[7], 1'b0}};
    always @(posedge clk) begin
        was <= sck;
        if (sck && !was) bits <= {{bits[6:0], mosi}};
    end
endmodule
"""
DESIGN = Design(NAME, ECHO.encode())


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """An empty cache. XDG_CACHE_HOME would empty the tools' own caches too."""
    monkeypatch.setattr(compiler, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache/fpga"


def names(models):
    return sorted(path.name for path in models.iterdir())


def test_the_command_shows_the_first_build_and_a_silent_core_is_an_error(run, models):
    Path(f"{NAME}.v").write_text(ECHO)
    line = "keygen --type x448 -o key --device sim:board=fpga-small,verilog=."
    first, second = run(line, 3), run(line, 3)
    for step in f"building the model of {NAME}", "[1/2] Yosys", "[2/2] Zig", "built it in":
        assert step in first.stderr and step not in second.stderr
    assert "its X448 core on the FPGA does not answer" in second.stderr
    assert (first.stdout, len(names(models))) == ("", 1)


def test_two_at_once_build_it_once_and_other_sources_anew(models, caplog, capfd):
    caplog.set_level(logging.INFO, "gold448.sim")
    with ThreadPoolExecutor(2) as pool:
        (path,) = set(pool.map(compiler.library, [DESIGN] * 2))
    assert caplog.text.count("building the model of gold448") == 1
    assert "waiting for another process" in caplog.text
    inverted = compiler.library(Design(NAME, DESIGN.text.replace(b", mosi}", b", ~mosi}")))
    assert names(models) == sorted([path.name, inverted.name])
    assert capfd.readouterr() == ("", "")

    for library, echo in (path, 0xC5), (inverted, 0x3A):
        model = Model(library)
        model.select(True)
        assert [model.shift(byte, 64) for byte in (0xC5, 0)][1] == echo
        model.close()


def test_an_interrupted_build_leaves_nothing_and_a_killed_one_is_cleared(models, monkeypatch):
    (models / "unfinished-killed").mkdir(parents=True)

    def tool(command, cwd, **_):
        (cwd / "model.so").write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(subprocess, "run", tool)
    with pytest.raises(KeyboardInterrupt):
        compiler.library(DESIGN)
    assert names(models) == []


@pytest.mark.parametrize(("file", "kind"), [(None, DeviceError), (Path("own.v"), InputError)])
def test_bad_verilog_is_named_with_its_line(models, file, kind):
    with pytest.raises(kind, match=rf"Yosys cannot build .*{NAME}\.v:4: ERROR: syntax"):
        compiler.library(Design(NAME, DESIGN.text.replace(b"reg was", b"reg reg"), file))
    assert names(models) == []


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "model.so").write_text("damaged")
    with pytest.raises(DeviceError, match="cannot load") as caught:
        Model(tmp_path / "model.so")
    assert f"delete {tmp_path}/model.so" in caught.value.hints[0]
