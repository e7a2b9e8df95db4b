"""Bytes that a program or a person has spelled out give those bytes, or an error."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gold448 import Ed448PrivateKey, InputError, load_private_key, load_public_key
from gold448.algorithms import ALGORITHMS
from gold448.formats import RawKey, read_signature
from gold448.keys.encoding import write_key

# Two bytes have one digit, so without their zeros this has the length of an X448 key.
SEED = bytes([0, 10, *range(200, 255)])
PUBLIC = Ed448PrivateKey.from_private_bytes(SEED).public_key().public_bytes_raw()


def listed(value, form="{:#x}", separator=", "):
    return separator.join(map(form.format, value))


SPELLINGS = {
    "go": lambda value: f"[]byte{{{listed(value)}}}",
    "c": lambda value: f"uint8_t key[{len(value)}] = {{ /* 0x00 */ {listed(value)}, // end\n}};",
    "printf %#x": lambda value: listed(value).replace("0x0,", "0,"),
    "colons": lambda value: listed(value, "{:x}", ":"),
    "spaces": lambda value: listed(value, "{:X}", " "),
    "column": lambda value: listed(value, "{:x}", "\n"),
    "escapes": lambda value: listed(value, "\\x{:x}", ""),
    "array and code": lambda value: f"k[] = {{{listed(value)}}}; int f(void) {{ return 0x1; }}",
    "two long numbers": lambda value: f"0x{value[:30].hex()}\n0x{value[30:].hex()}",
    "dashes": lambda value: value.hex("-"),
    "groups": lambda value: value.hex(" ", -4),
    "wrapped at an odd column": lambda value: textwrap.fill("0x" + value.hex(), 75),
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_a_key_and_a_signature(kind):
    assert load_private_key(SPELLINGS[kind](SEED).encode()).private_bytes_raw() == SEED
    assert read_signature(SPELLINGS[kind](SEED * 2).encode()) == SEED * 2


@given(st.sampled_from(list(SPELLINGS)), st.binary(min_size=55, max_size=56))
def test_any_key(kind, tail):
    key = b"\xab" + tail
    assert load_private_key(SPELLINGS[kind](key).encode()).private_bytes_raw() == key


@pytest.mark.parametrize("width", [63, 64, 65, 76, 80])
@pytest.mark.parametrize("separator", [":", " ", ", "])
@pytest.mark.parametrize("key", [SEED, SEED[:56]], ids=len)
def test_a_padded_list_may_be_wrapped_inside_a_byte(key, separator, width):
    line = listed(key, "{:02x}", separator)
    folded = "\n".join(line[at : at + width] for at in range(0, len(line), width))
    assert load_private_key(folded.encode()).private_bytes_raw() == key


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"uint32_t key[] = {{{listed([0x11223344] * 14)}}};", "not bytes"),
        (f"byte[] key = {{-{listed(SEED[1:])}}};", "not bytes"),
        (f"{{16, {listed(SEED[1:])}}}", "decimal or hex"),
        (listed(range(2, 59), "{}", " "), "decimal or hex"),
        (f"uint8_t key[57] = {{{listed(SEED[1:], '{:#04x}')}}};", "declared with 57"),
        (f"a[] = {{{listed(SEED, '{:#04x}')}}}; b[] = {{{listed(PUBLIC)}}};", "several arrays"),
    ],
    ids=lambda value: value[:14],
)
def test_a_list_that_could_be_another_key_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        load_private_key(text.encode())


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=str)
def test_our_public_array_is_no_private_key(algorithm):
    value = PUBLIC[: algorithm.key_size]
    array = write_key(RawKey(algorithm, value, private=False), "c")
    key = load_public_key(array, private=False, algorithm=algorithm.name)
    assert key.public_bytes_raw() == value
    with pytest.raises(InputError, match="says that it is a public key"):
        load_private_key(array, algorithm=algorithm.name)


@pytest.mark.parametrize(
    ("declaration", "refused_as"),
    [
        ("unsigned char release_pub[]", "private"),
        ("var signerPublicKey", "private"),
        ("const uint8_t PUBKEY[57]", "private"),
        ("const uint8_t boot_private_key[]", "public"),
        ("static private byte[] key", None),
        ("pub const seed", None),
        ("uint8_t pub[57]", "private"),
        ("/* the public key is elsewhere */ uint8_t publisher[]", None),
    ],
)
def test_an_arrays_name_rules_out_the_other_half(declaration, refused_as):
    data = f"{declaration} = {{{listed(PUBLIC, '{:#04x}')}}};".encode()
    for half in "private", "public":
        if half == refused_as:
            with pytest.raises(InputError, match="array's name"):
                load_public_key(data, private=half == "private")
        else:
            public = load_public_key(data, private=half == "private").public_bytes_raw()
            assert (public == PUBLIC) == (half == "public")
