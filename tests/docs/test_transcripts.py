"""What docs/bring-up.md shows of a faulty device is what the command prints."""

import itertools
import re
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from gold448.device import conversation
from gold448.link import channel
from gold448_cli.main import main
from support.pages import marked_for
from support.scripted import INFO, Port, crc, imposter, reply, request_in, stuffed


@pytest.fixture
def attach(monkeypatch):
    """Puts a scripted device behind every port's name, and makes the host's waits take no time."""
    clock = SimpleNamespace(monotonic=itertools.count(step=0.01).__next__)
    monkeypatch.setattr(channel, "time", clock)
    return lambda far_end: monkeypatch.setattr(conversation, "open_port", lambda _: Port(far_end))


def test_the_failed_check(request, attach):
    def big_endian(frame):
        message = reply(id=request_in(frame).id, info=INFO)
        return stuffed(message + crc(message, "big"))

    attach(big_endian)
    line, _, shown = marked_for(request)[0].partition("\n")
    assert CliRunner().invoke(main, line.split()[2:]).output == shown


def test_the_trace(request, attach, tmp_path, monkeypatch):
    def damaged_once(frame):
        if request_in(frame).HasField("load_signer") and next(damage, False):
            return stuffed(reply(id=request_in(frame).id, public_key=bytes(57)) + b"\1\2\3\4")
        return imposter(public_key=bytes(57))(frame)

    def steady(text):
        return re.sub(r" +\d+\.\d{3} |0x\w{8}", " ", text)

    damage = iter([True])
    attach(damaged_once)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key").write_bytes(bytes(range(57)))
    line = "sign --device /dev/fake --trace -k key -o sig -"
    output = CliRunner().invoke(main, line.split(), input="hello").output
    assert steady(*marked_for(request)) in steady(output)
