"""Skips single instructions during signing, in the shipped firmware. `make skips` runs it all."""

import itertools
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from Crypto.Hash import SHAKE256
from Crypto.Signature import eddsa

from gold448.firmware.shipped import firmware_path
from hardening.skip_machine import SkipMachine, Stopped

FORMS = ("one-shot", "prehashed", "streamed")
WRONG = "released wrong"

# Everything between the public functions and the arithmetic, and everything that checks.
CONTROL = {
    *(f"gold448_ed448_sign_{step}" for step in ("init", "update", "hardened")),
    *(f"gold448_ed448_sign_{step}_hardened" for step in ("rewind", "final")),
    *("gold448_ed448ph_sign_hardened", "gold448_ed448_start_second_pass", "absorb_twice"),
    *("sign_twice", "sign_once", "end_first_pass", "finish", "commit", "mul_base", "respond"),
    *("release", "mask_if_intact", "gold448_ed448_key_checksum", "gold448_mask_if_equal"),
    *("gold448_ed448_hash_start", "start_challenge"),
}

_SEED, _MESSAGE, _CONTEXT = bytes(range(57)), b"a message to sign", b"context"
_STALE = b"\xa5" * 114


def _prepare(machine, form, hardened):
    """Program the machine. Returns where the signature goes, and the RFC's bytes."""
    key, sig = machine.place(bytes(256)), machine.place(_STALE)
    machine.finish(machine.program(("gold448_ed448_key_init", key, machine.place(_SEED))))
    message = (machine.place(_MESSAGE), len(_MESSAGE))
    context = (machine.place(_CONTEXT), len(_CONTEXT))

    def call(name, *arguments):
        fresh = machine.place(random.Random(name).randbytes(64))
        return (f"{name}_hardened", *arguments, fresh) if hardened else (name, *arguments)

    if form == "one-shot":
        machine.program(call("gold448_ed448_sign", sig, key, *message, *context))
    elif form == "prehashed":
        digest = machine.place(SHAKE256.new(_MESSAGE).read(64))
        machine.program(call("gold448_ed448ph_sign", sig, key, digest, *context))
    else:
        signer = machine.place(bytes(2048))
        machine.program(
            ("gold448_ed448_sign_init", signer, key, *context),
            ("gold448_ed448_sign_update", signer, *message),
            call("gold448_ed448_sign_rewind", signer),
            ("gold448_ed448_sign_update", signer, *message),
            call("gold448_ed448_sign_final", signer, sig),
        )
    oracle = eddsa.new(eddsa.import_private_key(_SEED), "rfc8032", context=_CONTEXT)
    return sig, oracle.sign(SHAKE256.new(_MESSAGE) if form == "prehashed" else _MESSAGE)


def _elsewhere(machine, control, count):
    """`count` seeded moments, spread evenly over the time outside the control code."""
    rng, known = random.Random(0), {moment.pc for moment in control}
    length = 1000 * sum(1 for _ in machine.moments_apart(itertools.repeat(1000)))
    gaps = (rng.randint(1, length // count) for _ in itertools.count())
    return rng.sample([m for m in machine.moments_apart(gaps) if m.pc not in known], count)


def campaign(form, *, profile=None, hardened=True, seeded=2000, every_visit=True):
    """How often each (part, outcome) came about, and the skips that released a wrong signature."""
    machine = SkipMachine(firmware_path(profile=profile))
    assert not CONTROL - {name for name, _ in machine.functions}, "a control function is gone"
    sig, expected = _prepare(machine, form, hardened)

    def outcome(moment, skip):
        try:
            status = machine.finish(moment, skip)
        except Stopped:
            return "crashed or hung"
        output = machine.read(sig, len(expected))
        if status == 0:
            return "released right" if output == expected else WRONG
        return "refused" if output in (bytes(114), _STALE, expected) else "refused, output not zero"

    control = machine.moments_in(CONTROL)
    if not every_visit:
        control = list({moment.pc: moment for moment in reversed(control)}.values())
    counts, wrong = Counter(), []
    for part, moments in [("control", control), ("seeded", _elsewhere(machine, control, seeded))]:
        for moment in moments[:: len(moments) // 10 + 1]:
            assert outcome(moment, None) == "released right", "a snapshot does not replay"
        for moment in moments:
            for skip in machine.targets(moment):
                result = outcome(moment, skip)
                counts[part, result] += 1
                if result == WRONG:
                    wrong.append(machine.name(skip))
    return counts, wrong


def main():
    failed = False
    with ProcessPoolExecutor(len(FORMS)) as pool:
        for form, (counts, wrong) in zip(FORMS, pool.map(campaign, FORMS), strict=True):
            print(f"{form}: {counts.total()} skips, {len(wrong)} wrong signatures", *wrong)
            for (part, result), count in sorted(counts.items()):
                print(f"  {part:8}{result:26}{count:6}", flush=True)
            failed |= bool(wrong)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
