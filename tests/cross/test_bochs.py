"""The machine code of each module that ships, whatever this processor has, in Bochs."""

import itertools
import platform
import random
import struct
import sys
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

import buildsys
from buildsys.modules import shipped_variant
from cross.bochs import NO_XSAVE, XMM, YMM, ZMM, Aligned, Bochs, ProcessorException
from device.core.leftovers import leaking, leaks
from gold448.backends.host_kernels import BASELINE, HOST_KERNELS
from gold448.backends.kernel import ffi, lib
from support.campaigns import sampled
from support.montgomery import CURVES, X448
from support.patching import patched_tree

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it loads an x86-64 ELF"
    ),
]

KERNELS = {kernel.folder: kernel for kernel in HOST_KERNELS}
# Each module is tested on the oldest processor that gets it, which faults on anything newer.
OLDEST = {"portable64": "athlon64_clawhammer", "avx2": "corei7_haswell_4770", "ifma": "corei3_cnl"}
CHOICES = [
    ("athlon64_clawhammer", ZMM, "portable64"),  # the first x86-64
    ("corei5_lynnfield_750", ZMM, "portable64"),  # SSE4.2
    ("corei7_ivy_bridge_3770k", ZMM, "portable64"),  # AVX
    ("corei7_haswell_4770", ZMM, "avx2"),
    ("corei7_haswell_4770", XMM, "portable64"),
    ("corei7_haswell_4770", NO_XSAVE, "portable64"),
    ("ryzen", ZMM, "avx2"),
    ("corei7_skylake_x", ZMM, "avx2"),  # AVX-512 without IFMA
    ("corei3_cnl", ZMM, "ifma"),
    ("corei7_icelake_u", ZMM, "ifma"),
    ("corei7_icelake_u", YMM, "avx2"),
    ("corei7_icelake_u", XMM, "portable64"),
    ("tigerlake", ZMM, "ifma"),
]
ZERO_SECRET = -8
KEY, PREPARED_KEY = (bytes(ffi.sizeof(f"gold448_{name}_key")) for name in ("ed448", "prepared"))


def shipped(kernel):
    return buildsys.ROOT / f"pylib/gold448/{kernel.module}.abi3.so"


@pytest.fixture(params=KERNELS, scope="module")
def pc(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bochs")
    with Bochs(folder, shipped(KERNELS[request.param]), OLDEST[request.param]) as machine:
        yield machine


@pytest.fixture
def call(pc):
    """Each call finds its bytes at another odd address, and the stack at another alignment."""
    skews = zip(itertools.cycle(range(1, 64, 6)), itertools.cycle(range(0, 64, 16)))

    def skewed(name, *arguments):
        pc.skew, pc.stack_skew = next(skews)
        return pc.call(f"gold448_{name}", *arguments)

    return skewed


def exchanges(curve):
    """Secrets and peers: at the edges, and then at random."""
    fresh = random.Random(curve.name).randbytes
    edges = 0, 1, curve.base, curve.p - 1, curve.p + 2, 256**curve.size - 1, 2**224, 2**224 - 1
    peers = [*map(curve.pack, edges), *(fresh(curve.size) for _ in range(3))]
    secrets = [fresh(curve.size) for _ in peers]
    secrets[2], secrets[5] = bytes(curve.size), b"\xff" * curve.size
    return list(zip(secrets, peers, strict=True))


def statuses(packed):
    return [status for (status,) in struct.iter_unpack("<i", packed)]


def signed(number):
    """A seed, its public key, a message and its signature."""
    fresh = random.Random(number).randbytes
    seed, message = fresh(57), fresh(number * 67 % 300)
    key = Ed448PrivateKey.from_private_bytes(seed)
    return seed, key.public_key().public_bytes_raw(), message, key.sign(message)


def claim(number):
    """A public key, a signature, a message and the status due. Two in three are damaged."""
    _, public, message, signature = signed(number)
    damaged = bytearray(signature)
    if number % 3:  # in R, or in S
        damaged[57 * (number % 3 - 1) + number] ^= 4
    status = lib.gold448_ed448_verify(bytes(damaged), public, message, len(message), b"", 0)
    assert (status == 0) == (damaged == signature)  # This processor says only which error it is.
    return public, bytes(damaged), message, status


@pytest.mark.parametrize("curve", CURVES, ids=str)
def test_key_agreement(call, curve):
    for secret, peer in exchanges(curve):
        status, (shared, *_) = call(curve, b"\xff" * curve.size, secret, peer)
        assert shared == curve.shared(secret, peer)
        assert status == (0 if any(shared) else ZERO_SECRET)
    for secret, _ in exchanges(curve)[2:6]:
        assert call(f"{curve}_public", bytes(curve.size), secret)[1][0] == curve.public(secret)


@pytest.mark.parametrize("count", [1, 3, 11])
def test_a_batch_of_agreements(call, count):
    pairs = exchanges(X448)[:count]
    secrets, peers = map(b"".join, zip(*pairs, strict=True))
    due = [X448.shared(*pair) for pair in pairs]
    outputs = Aligned(4 * count), bytes(56 * count)
    _, (packed, shared, *_) = call("x448_many", *outputs, secrets, peers, count)
    assert shared == b"".join(due)
    assert statuses(packed) == [0 if any(each) else ZERO_SECRET for each in due]


@pytest.mark.parametrize(("mode", "count"), [("", 4), ("_hardened", 1)], ids=["plain", "hardened"])
def test_signing(call, mode, count):
    randomness = [random.Random(0).randbytes(64)] * bool(mode)
    for seed, public, message, signature in map(signed, range(1, count + 1)):
        key = call(f"ed448_key_init{mode}", KEY, seed, *randomness)[1][0]
        assert call("ed448_public", bytes(57), key)[1][0] == public
        arguments = bytes(114), key, message, len(message), 0, 0, *randomness
        status, (found, *_) = call(f"ed448_sign{mode}", *arguments)
        assert (status, found) == (0, signature)


def test_verification(call):
    for public, signature, message, status in map(claim, range(4)):
        assert call("ed448_verify", signature, public, message, len(message), 0, 0)[0] == status
        prepared = call("prepared_key_init", Aligned(PREPARED_KEY), public)[1][0]
        rest = signature, message, len(message), 0, 0, 0
        assert call("glue_verify", Aligned(prepared), *rest)[0] == status
        found, (first, *_) = call("glue_first_verify", Aligned(PREPARED_KEY), public, *rest)
        assert (found, call("glue_verify", Aligned(first), *rest)[0]) == (status, status)


@pytest.mark.parametrize("count", [1, 3, 9])
def test_a_batch_of_signatures(call, count):
    publics, signatures, messages, due = zip(*map(claim, range(count)), strict=True)
    keys = [Aligned(call("prepared_key_init", Aligned(PREPARED_KEY), key)[1][0]) for key in publics]
    arguments = keys, b"".join(signatures), list(messages), list(map(len, messages)), count, 0, 0, 0
    assert statuses(call("glue_verify_many", Aligned(4 * count), *arguments)[1][0]) == list(due)


def test_the_module_s_own_memcpy(pc):
    if "memcpy" not in pc.symbols:
        pytest.skip("nothing in this module calls it, so the linker dropped it")
    source = random.Random(0).randbytes(300)
    for size in 0, 1, 15, 16, 33, 63, 64, 127, 128, 299:
        assert pc.call("memcpy", bytes(300), source, size)[1][0] == source[:size].ljust(300, b"\0")


@pytest.mark.parametrize("stack_skew", sampled([0, 16, 32, 48], 16))
def test_no_secret_stays_on_the_stack_or_in_a_register(pc, stack_skew):
    pc.skew, pc.stack_skew = 0, stack_skew
    assert leaks(pc) == {}


@pytest.mark.parametrize(("model", "system_saves", "due"), CHOICES)
def test_each_processor_gets_a_module_that_it_runs(model, system_saves, due, tmp_path):
    secret, peer = exchanges(X448)[-1]
    with Bochs(tmp_path, shipped(BASELINE), model, system_saves) as pc:
        cpu = int.from_bytes(pc.call("gold448_cpu_features", bytes(12))[1][0], "little")
    chosen = next(kernel for kernel in HOST_KERNELS if kernel.runs_on(cpu))
    assert chosen.folder == due
    with Bochs(tmp_path, shipped(chosen), model, system_saves) as pc:
        assert pc.call("gold448_x448", bytes(56), secret, peer)[1][0] == X448.shared(secret, peer)


@pytest.mark.parametrize(
    ("kernel", "model", "system_saves"),
    [
        ("ifma", "corei7_skylake_x", ZMM),
        ("ifma", "corei7_icelake_u", YMM),
        ("avx2", "corei7_ivy_bridge_3770k", ZMM),
    ],
)
def test_a_module_faults_where_it_is_not_chosen(kernel, model, system_saves, tmp_path):
    pc = Bochs(tmp_path, shipped(KERNELS[kernel]), model, system_saves)
    with pc, pytest.raises(ProcessorException, match="invalid opcode"):
        pc.call("gold448_x448", bytes(56), bytes(56), bytes(56))


def test_a_shallow_wipe_that_clears_no_register_is_caught(tmp_path):
    root = patched_tree(
        tmp_path,
        "core/common/wipe.c",
        r"gold448_wipe\(stack, size\);.*?#endif",
        "gold448_wipe(stack + size / 4 - 256, 1024);",
    )
    ifma = KERNELS["ifma"]
    module = buildsys.extension(replace(shipped_variant(ifma), root=root), ifma.module)
    with Bochs(tmp_path, module, OLDEST["ifma"]) as pc:
        found = leaks(pc)
    for place in "stack", "xmm0-15", "AVX state":
        assert {"x448", "x448_many", "ed448_sign"} <= leaking(found, place)
