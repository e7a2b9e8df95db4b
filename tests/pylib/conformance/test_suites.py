import json
import pkgutil
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

import gold448.conformance.suites
from gold448.algorithms import X448, X25519
from gold448.backends.base import Verdict
from gold448.backends.native import NATIVE, NativeSigner, NativeVerifier
from gold448.conformance import curve, runner, vectors
from gold448.conformance.choices import LEVELS, SUITE_NAMES
from gold448.conformance.suites import acvp
from gold448.errors import InputError
from gold448_cli.commands import conform
from support import needs


def run(*suites, seed=1, **plan):
    return runner.run(NATIVE, runner.Plan(seed, suites=suites, **plan))


def failing(report):
    return {suite.name for suite in report.suites if suite.failures}


def test_the_command_offers_every_suite_and_level():
    options = {each.name: each.type for each in conform.command.params}
    assert tuple(options["suites"].choices) == SUITE_NAMES
    assert tuple(options["level"].choices) == tuple(LEVELS)
    modules = pkgutil.iter_modules(gold448.conformance.suites.__path__)
    assert {each.name for each in modules} == set(SUITE_NAMES)


def test_the_choices_load_no_suite():
    script = "import sys, gold448.conformance.choices; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"hypothesis", "gold448.backends", "gold448.conformance.suites"} & set(loaded)


def test_the_host_passes_and_skips_what_needs_a_device():
    report = run(level="quick")
    assert report.ok
    skipped = {suite.name for suite in report.suites if suite.skips and not suite.passed}
    assert skipped == {"acvp", "kernels", "hardened", "protocol", "timing", "store"}


def test_skips_alone_are_no_pass():
    result = CliRunner().invoke(conform.command, ["--suite", "timing"])
    assert result.exit_code == 1
    assert "nothing could be checked" in result.output


@pytest.mark.parametrize("name", ["x448", "x25519"])
def test_the_long_level_iterates(name):
    assert run("rfc", level="long", case=f"{name}: iterated to round 1000").ok


def reduce_s(real, key, signature, *rest):
    s = curve.number(signature[57:]) % curve.L
    return real(key, signature[:57] + curve.little(s, 57), *rest)


def forgive_small_r(real, *args):
    verdict = real(*args)
    return Verdict.VALID if verdict is Verdict.R_SMALL_ORDER else verdict


def reduce_y(real, key, signature, *rest):
    y = curve.number(signature[:57])
    y -= curve.P * (curve.P <= y < 2**448)
    return real(key, curve.little(y, 57) + signature[57:], *rest)


@pytest.mark.parametrize(
    ("kind", "method", "bug", "suites"),
    [
        (NativeSigner, "sign", lambda real, key, message, _: real(key, message), {"rfc", "edges"}),
        (NativeVerifier, "verify", reduce_s, {"edges"}),
        (NativeVerifier, "verify", forgive_small_r, {"edges"}),
        (NativeVerifier, "verify", reduce_y, {"edges"}),
    ],
    ids=["ignored context", "no range check", "small order", "non-canonical y"],
)
def test_a_planted_bug_is_caught(plant, kind, method, bug, suites):
    plant(kind, method, bug)
    assert failing(run("rfc", "edges")) == suites


def test_a_random_failure_is_shrunk(plant):
    plant(NativeSigner, "sign", lambda real, key, message, context: real(key, message[:3], context))
    (finding,) = run("random", case="ed448 sign: any message").suites[0].failures
    assert finding.inputs["seed"] == "00" * 57
    assert set(finding.inputs["message"]) == {"0"}
    assert len(finding.inputs["message"]) <= 2 * 7


def test_the_seed_decides_the_random_cases(plant):
    seen = []
    plant(NativeSigner, "public", lambda real, key: seen.append(real(key)) or seen[-1])
    runs = []
    for seed in 1, 1, 2:
        run("random", seed=seed, case="ed448 public: any seed")
        runs.append(seen[:])
        seen.clear()
    assert runs[0] == runs[1] != runs[2]


def test_fail_fast_writes_a_report_whose_replay_fails_alike(plant, tmp_path):
    plant(NativeVerifier, "verify", reduce_s)

    def findings(arguments):
        path = tmp_path / "report.json"
        assert CliRunner().invoke(conform.command, [*arguments, "--json", str(path)]).exit_code == 1
        return [f for suite in json.loads(path.read_text())["suites"] for f in suite["failures"]]

    (finding,) = findings(["--fail-fast"])
    assert findings(shlex.split(finding["replay"])[2:]) == [finding]


def test_an_unknown_case_is_an_error():
    with pytest.raises(InputError, match="no case named"):
        run("rfc", case="nothing")


def test_acvp_files_pass_and_a_changed_answer_fails():
    known = acvp.load(needs.shared("vectors/acvp"))
    (suite,) = run("acvp", vectors=tuple(known)).suites
    assert (suite.passed, suite.failures) == (87, [])
    assert failing(run("acvp", vectors=(known[0]._replace(expected="00"),))) == {"acvp"}


@pytest.mark.parametrize("text", ["", "[]", "{}", "3", '{"algorithm":1,"mode":1,"testGroups":[]}'])
def test_other_files_are_refused_as_acvp(tmp_path, text):
    (tmp_path / "v.json").write_text(text)
    with pytest.raises(InputError, match="ACVP"):
        acvp.load(tmp_path / "v.json")


def test_the_packaged_vectors_are_the_rfcs():
    published = json.loads((needs.shared("vectors") / "rfc8032.json").read_text())["vectors"]
    assert [v.signature.hex() for v in vectors.ED448] == [v["signature"] for v in published]
    agreements = json.loads((needs.shared("vectors") / "rfc7748.json").read_text())
    assert all(vectors._DATA[each.id] == agreements[each.name] for each in (X448, X25519))


def vector_set(case, right):
    known = vectors.ED448[0]
    signed = {"message": known.message, "q": known.public, "signature": known.signature}
    test = {"tcId": case, "testPassed": right} | {k: v.hex() for k, v in signed.items()}
    groups = [{"curve": "ED-448", "tests": [test]}]
    return {"algorithm": "EDDSA", "mode": "sigVer", "testGroups": groups}


@pytest.mark.parametrize("wrong", range(3))
@pytest.mark.parametrize("joined", [False, True])
def test_every_set_of_an_array_is_run(tmp_path, wrong, joined):
    version, sets = {"acvVersion": "1.0"}, [vector_set(n, n != wrong) for n in range(3)]
    document = [[version, each] for each in sets] if joined else [version, *sets]
    (tmp_path / "v.json").write_text(json.dumps(document))
    (suite,) = run("acvp", vectors=tuple(acvp.load(tmp_path / "v.json"))).suites
    assert suite.passed == 2
    assert [each.case for each in suite.failures] == [f"ed448 verify: EDDSA sigVer {wrong}"]


@pytest.mark.parametrize(
    "odd",
    [
        vector_set(1, "false"),
        {"testGroup": []},
        {"acvVersion": "1.0", "sets": [vector_set(1, False)]},
        vector_set(1, False) | {"mode": "sigver"},
    ],
)
def test_no_part_of_an_array_is_guessed_at_or_passed_over(tmp_path, odd):
    (tmp_path / "v.json").write_text(json.dumps([odd, vector_set(2, True)]))
    with pytest.raises(InputError, match="ACVP"):
        acvp.load(tmp_path / "v.json")
