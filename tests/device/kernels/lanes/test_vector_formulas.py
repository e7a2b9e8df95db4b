"""The build that checks bounds, on the vector kernels' batches. The core's tests run the rest."""

import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

from support import kernels
from support.montgomery import X448
from support.patching import patched_tree

pytestmark = pytest.mark.slow  # for the checked builds

CHECKED = "GOLD448_CHECK_BOUNDS"


@pytest.mark.parametrize("kernel", kernels.VECTOR)
@pytest.mark.parametrize("small", [(), (0,), (2, 3), (7, 8), range(11)], ids=str)
def test_a_peer_of_small_order_spoils_no_other_result(kernel, small):
    call, draw, count = kernels.library(kernel, CHECKED).call, random.Random(1), 11
    secrets = [draw.randbytes(56) for _ in range(count)]
    peers = [draw.randbytes(56) for _ in range(count)]
    for i in small:
        peers[i] = [0, 1, X448.p - 1, X448.p][i % 4].to_bytes(56, "little")
    single = [call("gold448_x448", bytes(56), *pair) for pair in zip(secrets, peers, strict=True)]
    arrays = bytes(4 * count), bytes(56 * count), b"".join(secrets), b"".join(peers)
    statuses, shared, *_ = call("gold448_x448_many", *arrays, count)[1]
    assert shared == b"".join(buffers[0] for _, buffers in single)
    assert memoryview(statuses).cast("i").tolist() == [status for status, _ in single]
    assert [i for i, (status, _) in enumerate(single) if status] == list(small)


@pytest.mark.parametrize("kernel", kernels.VECTOR)
def test_a_key_and_its_r_share_their_roots(kernel):
    key = Ed448PrivateKey.from_private_bytes(bytes(57))
    public, signature = key.public_key().public_bytes_raw(), key.sign(b"m")
    call = kernels.library(kernel, CHECKED, exports=(Path(__file__).with_name("claims.c"),)).call
    assert call("test_first_verify", public, signature, b"m", 1)[0] == 0
    assert call("test_first_verify", public, signature, b"n", 1)[0] != 0


@pytest.mark.parametrize(
    ("kernel", "path", "pattern", "replacement", "function"),
    [
        # This one gives right answers for nearly every input.
        ("avx2", "kernels/lanes/point.c", r"fev_to_factor\(", "(", "x448_public"),
        ("ifma", "kernels/lanes/ladder.h", r"differences\(m\)", "differences(w)", "x448"),
        ("portable64", "core/xdh/ladder.h", r"fe_sqr\(&b, &b\);", "", "x448 x25519"),
    ],
    ids=["avx2", "ifma", "portable64"],
)
def test_a_broken_bound_is_trapped(kernel, path, pattern, replacement, function, tmp_path):
    root = patched_tree(tmp_path, path, pattern, replacement)
    call = kernels.library(kernel, CHECKED, root=root).call
    for name in function.split():
        assert kernels.traps(lambda name=name: call(f"gold448_{name}", *[bytes(56)] * 3))
