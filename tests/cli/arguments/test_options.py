"""No option is ignored in silence: it takes effect, is refused, or is mentioned as surplus."""

import json
from pathlib import Path

import click
import pytest

from support.commands import every_command

SIM = "--device sim:store=flash"


def two_values(option):
    if isinstance(option.type, click.Choice):
        return option.type.choices[:2]
    return ("1", "2") if isinstance(option.type, click.types.IntParamType) else ("ed", "alice")


def test_no_option_of_any_command_drops_a_value(run, folder):
    before, tried = folder(), 0
    for line, command in every_command():
        if isinstance(command, click.Group):
            continue
        required = [each for each in command.params if each.required]
        for option in command.params:
            if not isinstance(option, click.Option) or option.multiple:
                continue
            name = option.opts[-1]
            if not option.is_flag:
                twice = "{0} {1} {0}={2}".format(name, *two_values(option))
            elif option.secondary_opts:
                twice = f"{name} {option.secondary_opts[0]}"
            else:
                continue
            others = [
                f"{each.opts[-1]} m" if isinstance(each, click.Option) else "m"
                for each in required
                if each is not option
            ]
            stderr = run(f"{line} {twice} {' '.join(others)}", 2).stderr
            assert name in stderr and ("more than once" in stderr or "not both" in stderr), stderr
            tried += 1
    assert tried > 70
    assert folder() == before


def test_saying_the_same_twice_is_harmless(run):
    run("sign -k ed --key ed m --prehash --prehash")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sign -k ed m --kid a", "has the id 'a'"),
        ("verify -k ed.pub m --kid a", "has the id 'a'"),
        ("pubkey ed --kid a", "has the id 'a'"),
        ("convert ed --kid a -o out", "has the id 'a'"),
        ("derive -k alice --peer bob.pub --kid a", "has the id 'a'"),
        ("derive -k alice --peer bob.pub --peer-kid a", "has the id 'a'"),
        ("derive -k alice --peer set --peer-kid bob --kid a", "has the id 'a'"),
        ("derive -k set --peer ./set --kid bob", "--peer-kid"),
        ("derive -k bare --peer bob.pub --public", "private key is needed"),
        ("conform --suite rfc --vectors m", "--suite acvp"),
        ("device flash --board stm32f407 --elf m --profile fast", "only one"),
    ],
)
def test_an_option_that_would_change_the_result_is_refused(run, folder, line, cause):
    bob = json.loads(run("convert bob --format jwk").stdout) | {"kid": "bob"}
    Path("set").write_text(json.dumps({"keys": [bob]}))
    run("convert alice --format hex -o bare")
    run("sign -k ed m")
    before = folder()
    result = run(line, 2)
    assert cause in result.stderr
    assert (result.stdout, folder()) == ("", before)


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("sign -k ed m --password-file m", "--password-file"),
        ("derive -k alice --peer bob.pub --password-env PATH", "--password-env"),
        ("derive -k alice --peer bob.pub --public", "--public"),
        ("sign -k ed m --public", "--public"),
        ("derive -k alice --peer bare --private", "--private"),
        ("pubkey ed --public", "--public"),
        ("pubkey ed.pub --private", "--private"),
        ("pubkey ed.pub --device ./no-port", "--device"),
        ("pubkey ed.pub --no-cross-check", "--no-cross-check"),
        ("convert ed.pub --cross-check", "--cross-check"),
        ("verify -k ed.pub m --device sim --hardened", "--hardened"),
        (f"keygen -o slot:0 {SIM} --cross-check", "--cross-check"),
    ],
)
def test_a_surplus_option_is_mentioned(run, line, option):
    run("sign -k ed m")
    run("pubkey bob --format hex -o bare")
    assert f"warning: {option} has no effect, since" in run(line).stderr


def test_the_environments_device_is_no_surplus(run):
    assert run("pubkey ed.pub", env={"GOLD448_DEVICE": "sim"}).stderr == ""


def test_a_slot_answers_to_the_key_options(run):
    run(f"convert ed {SIM} -o slot:0 --label release")
    run(f"convert alice {SIM} -o slot:1 --label alice")
    for line, label in [
        ("sign -k slot:0 m", "release"),
        ("verify -k slot:0 m", "release"),
        ("pubkey slot:0", "release"),
        ("derive -k slot:1 --peer bob.pub", "alice"),
    ]:
        refusal = run(f"{line} {SIM} --kid test", 2)
        assert refusal.stdout == "" and "id is its label" in refusal.stderr
        run(f"{line} {SIM} --kid {label}")
    assert "--type says X448" in run(f"pubkey slot:0 {SIM} --type x448", 2).stderr
    assert "no effect" in run(f"pubkey slot:0 {SIM} --password-file m").stderr
    bob = json.loads(run("pubkey bob --format jwk").stdout) | {"kid": "bob"}
    Path("set").write_text(json.dumps({"keys": [bob]}))
    shared = run(f"derive -k slot:1 --peer set --kid bob {SIM}").stdout
    assert shared == run("derive -k alice --peer bob.pub").stdout


def test_no_command_repeats_a_stray_word_that_may_be_a_secret(run):
    tried = 0
    for line, command in every_command():
        if isinstance(command, click.Group) or any(each.nargs < 0 for each in command.params):
            continue
        required = [
            f"{each.opts[-1]} m" if isinstance(each, click.Option) else "m"
            for each in command.params
            if each.required
        ]
        stderr = run(f"{line} {' '.join(required)} hunter2", 2).stderr
        assert "unexpected argument" in stderr and "hunter2" not in stderr, line
        tried += 1
    assert tried > 15
    assert "hunter2" not in run(f"device delete hunter2 {SIM}", 2).stderr


def test_a_stray_file_or_device_is_named(run):
    assert (
        "'alice'; this command takes only one KEY and options" in run("pubkey ed alice", 2).stderr
    )
    assert "'sim'; this command takes only options" in run("device info sim", 2).stderr
