"""Finds secrets that a call leaves behind, by making every call with two of them."""

import random

MESSAGE, PEER, SIGNATURE = bytes(range(150)) * 2, (5).to_bytes(56, "little"), bytes(114)
# In an XSAVE area: xmm0-15, then all that AVX and AVX-512 add. The header between them says which
# registers are in use, and a context switch may change that.
_XMM, _WIDER = slice(160, 416), slice(576, None)


def left_behind(library, secret):
    """What each call that handles a secret leaves on the stack, and in any vector registers."""
    found, fresh = [], (secret * 2)[:64]
    on_a_host = hasattr(library, "vector_state")

    def run(name, *arguments):
        output = library.call(f"gold448_{name}", *arguments)[1][0]
        found.append((name, "stack", library.leftovers()[::-1]))
        if on_a_host:
            state = library.vector_state()
            found.extend([(name, "xmm0-15", state[_XMM]), (name, "AVX state", state[_WIDER])])
        return output

    run("x25519", bytes(32), secret[:32], PEER[:32])
    run("x25519_public", bytes(32), secret[:32])
    for mode, *randomness in [("",), ("_hardened", fresh)]:
        run(f"x448{mode}", bytes(56), secret[:56], PEER, *randomness)
        run(f"x448_public{mode}", bytes(56), secret[:56], *randomness)
        key = run(f"ed448_key_init{mode}", bytes(256), secret, *randomness)
        run(f"ed448_sign{mode}", SIGNATURE, key, MESSAGE, len(MESSAGE), 0, 0, *randomness)
        run(f"ed448ph_sign{mode}", SIGNATURE, key, MESSAGE, 0, 0, *randomness)
        signer = run("ed448_sign_init", bytes(2048), key, MESSAGE, 100)
        signer = run("ed448_sign_update", signer, MESSAGE, len(MESSAGE))
        signer = run(f"ed448_sign_rewind{mode}", signer, *randomness)
        signer = run("ed448_sign_update", signer, MESSAGE, len(MESSAGE))
        run(f"ed448_sign_final{mode}", signer, SIGNATURE, *randomness)
    if on_a_host:
        for count in 1, 11:  # alone, and in all and some of a vector's lanes
            inputs = secret[:56] * count, PEER * count
            run("x448_many", bytes(4 * count), bytes(56 * count), *inputs, count)
    return found


def leaks(library):
    """For each function and place that keep a secret, its first and last offset, or depth."""
    one, other = (left_behind(library, random.Random(seed).randbytes(57)) for seed in (1, 2))
    found = {}
    for (name, place, data), (*_, other_data) in zip(one, other, strict=True):
        if data != other_data:
            pairs = enumerate(zip(data, other_data, strict=True))
            offsets = [at for at, (a, b) in pairs if a != b]
            found[name, place] = min(offsets), max(offsets)
    return found


def leaking(found, place):
    """The functions that left a secret in this place."""
    return {name for name, where in found if where == place}
