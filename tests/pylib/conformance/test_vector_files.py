"""A fault in a --vectors file is located, and is not taken for the device's."""

import json
from pathlib import Path

import pytest

from gold448.conformance import vectors
from gold448.conformance.suites import acvp
from gold448.errors import InputError

KNOWN = vectors.ED448[0]
RUN = "--suite acvp --vectors v.json"


def write(folder=Path(), **changes):
    test = {"tcId": 12, "d": KNOWN.seed.hex(), "q": KNOWN.public.hex()} | changes
    group = {"tgId": 4, "curve": "ED-448", "tests": [test]}
    document = {"vsId": 9, "algorithm": "EDDSA", "mode": "keyGen", "testGroups": [group]}
    (folder / "v.json").write_text(json.dumps(document, indent=1))
    return folder / "v.json"


@pytest.mark.parametrize(
    ("bad_file", "bad_device", "advice"),
    [
        (True, False, "agrees with the device, so suspect the file (v.json, tgId 4, tcId 12)"),
        (False, True, "agrees with the file, so suspect the device"),
        (True, True, "agrees with neither"),
    ],
)
def test_a_mismatch_shows_the_hosts_answer(conform, device, plant, bad_file, bad_device, advice):
    write(**{"q": "00" * 57} if bad_file else {})
    if bad_device:
        other = {"secret": bytes(57)}
        plant(device.channel, "call", lambda real, body, **_: real(body, ed448_public=other))
    output = conform(f"{RUN} --json json --junit xml --html html", 1, device)
    assert f"host      {KNOWN.public.hex()}" in output
    for text in output, *(Path(name).read_text() for name in ("json", "xml", "html")):
        assert advice in text and KNOWN.public.hex() in text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"q": "abc"}, "tgId 4, tcId 12: the ACVP field 'q' has an odd number of hex digits"),
        ({"d": "0x12"}, "tgId 4, tcId 12: the ACVP field 'd' is not hex at character 2"),
        ({"d": "9a8f"}, "tgId 4, tcId 12: the ACVP field 'd' has 2 bytes instead of 57"),
        ({"d": 12}, "tgId 4, tcId 12: the ACVP field 'd' must be a string"),
        ({"q": None}, "tgId 4, tcId 12: the ACVP field 'q' is missing"),
        ({"tcId": None}, "tgId 4, item 1 of tests: the ACVP field 'tcId' is missing"),
    ],
)
def test_a_malformed_case_is_located(tmp_path, changes, message):
    with pytest.raises(InputError, match=f"v.json, {message}"):
        acvp.load(write(tmp_path, **changes))


def test_so_are_a_set_in_an_array_and_bad_json(tmp_path):
    path = write(tmp_path, q="abc")
    text = path.read_text()
    path.write_text(f'[{{"acvVersion": "1.0"}}, {text}]')
    with pytest.raises(InputError, match="vsId 9, tgId 4, tcId 12: "):
        acvp.load(path)
    path.write_text(text.replace('"EDDSA",', '"EDDSA"'))
    with pytest.raises(InputError, match="line 4, column 2: expecting ','"):
        acvp.load(path)


def test_two_files_with_one_tcid_give_two_names(tmp_path):
    names = [each.name for each in acvp.load(write(tmp_path), write(tmp_path))]
    assert names == ["EDDSA keyGen 12", "EDDSA keyGen 12 (2)"]
