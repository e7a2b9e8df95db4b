"""`gold448 conform`, at its default level, fails each of these images and names the suite."""

import json
import shlex

import pytest
from click.testing import CliRunner

import buildsys
from gold448_cli.main import main
from support.patching import patched_tree

pytestmark = pytest.mark.slow

FIELD = "kernels/m4/field.S"
# A loop, since a few instructions can take just as long as the branch around them.
DELAY = r"\g<0> if (k->word[1] & 1) { for (volatile int n = 0; n < 4; n = n + 1) {} }"

# Name: the suite that notices first, the file, a pattern and its replacement.
FAULTS = {
    "dropped carry in the multiply": (
        "kernels",
        FIELD,
        r"(gold448_m4_mul:.*?)adcs\.w([^\n]*// S4)",
        r"\1adds.w\2",
    ),
    "dropped carry in the square": (
        "kernels",
        FIELD,
        r"(gold448_m4_sqr:.*?)adcs\.w([^\n]*// d7)",
        r"\1adds.w\2",
    ),
    # Random operands meet the next two about once in 2^30 operations.
    "rare dropped carry in the multiply": (
        "kernels",
        FIELD,
        r"(gold448_m4_mul:.*?)umaal (\w+), (\w+), (\w+), \w+ +// r7",
        r"\1add.w \2, \2, \3\nmov.w \3, #0\nadds.w \2, \2, \4\nadc \3, \3, #0 // r7",
    ),
    "rare dropped carry in the square": (
        "kernels",
        FIELD,
        r"(gold448_m4_sqr:.*?)umaal (\w+), (\w+), (\w+), \w+ +// r11",
        r"\1add.w \2, \2, \3\nmov.w \3, #0\nadds.w \2, \2, \4\nadc \3, \3, #0 // r11",
    ),
    # Each of the next two fails one honest signature in 100,000, or fewer.
    "lost carry in the product with a word": (
        "kernels",
        "kernels/portable32/convert.c",
        r"wide_product\(a->limb\[i\], word\) \+ carry;",
        r"\g<0> if (i == 5 && (uint32_t)column < carry) column -= (uint64_t)1 << 32;",
    ),
    "wrong shift for a large quotient": (
        "kernels",
        "core/edwards/fraction.c",
        r"quotient( \* small->cofactor)",
        r"(quotient >> (quotient >= 1u << 23))\1",
    ),
    "a zero test that skips a word": (
        "rare",
        "core/p448/field.c",
        r"any \|= words\[i\];",
        "any |= i == 9 ? 0 : words[i];",
    ),
    "no final reduction": (
        "kernels",
        "kernels/portable32/convert.c",
        r"too_large \+= fold\(words, folded, 1\);",
        "",
    ),
    "wrong blinding on the twist": ("hardened", "core/hardened/x448.c", "0x0335dc16", "0x0335dc17"),
    "no check of S < L": (
        "edges",
        "core/ed448/verify.c",
        r" \|\| !gold448_scalar_less_vartime\(.*?\)",
        "",
    ),
    "last byte of S ignored": ("edges", "core/ed448/verify.c", r"sig\[113\] != 0 \|\| ", ""),
    "context ignored": (
        "rfc",
        "core/ed448/hash.c",
        r"dom->context, dom->context_size",
        "dom->context, 0",
    ),
    "long context cut short": (
        "edges",
        "core/ed448/hash.c",
        r"dom->context, dom->context_size",
        r"\g<0> % 255",
    ),
    "spare bits accepted": (
        "edges",
        "core/edwards/edwards.c",
        r"\(encoded\[56\] & 0x7f\) \|\| ",
        "",
    ),
    "small order accepted": (
        "edges",
        "core/edwards/edwards.c",
        r"if \(gold448_fe_mask_if_zero\(y\)\)",
        "if (0)",
    ),
    "no clamping": ("rfc", "core/edwards/scalar.c", r"r->word\[13\] \|= \(uint32_t\)1 << 31;", ""),
    "zero secret accepted": (
        "edges",
        "core/xdh/x448.c",
        r"error_if\(gold448_fe_mask_if_zero\(u\)",
        "error_if(0",
    ),
    "secret-dependent branch in the comb": (
        "timing",
        "core/edwards/comb.c",
        r"uint64_t carry = 0;",
        DELAY,
    ),
    "secret-dependent branch in X448": (
        "timing",
        "core/xdh/x448.c",
        r"gold448_scalar_clamp\(&k, secret\);",
        DELAY.replace("k->", "k."),
    ),
    "no final reduction modulo 2^255 - 19": (
        "kernels",
        "core/p25519/words.c",
        r"multiple = 2 \* carry \+ \(word >> 31\);",
        "multiple = a->limb[TOP] >> 31;",
    ),
    # Random operands meet this about once in 2^28 operations.
    "rare dropped carry modulo 2^255 - 19": (
        "kernels",
        "kernels/m4/x25519.S",
        r"(gold448_m4_p25519_mul:.*?)umaal (\w+), (\w+), (\w+, \w+) +// r3",
        r"\1add \2, \3\nmov.w \3, #0\numaal \2, \3, \4 // r3",
    ),
    "top bit of an X25519 peer kept": (
        "rfc",
        "core/xdh/x25519.c",
        r"fe_from_bytes\(&x, peer\);",
        r"\g<0> x.limb[7] |= (uint32_t)(peer[31] >> 7) << 31;",
    ),
    "zero X25519 secret accepted": ("edges", "core/xdh/x25519.c", r"error_if\(", "error_if(0 & "),
    "secret-dependent branch in X25519": (
        "timing",
        "core/xdh/x25519.c",
        r"fe_from_bytes\(&x, peer\);",
        DELAY.replace("k->word", "secret"),
    ),
    "long secret cut to X25519's size": (
        "protocol",
        "server/operation.c",
        r"secret\.size != s->algorithm->key_size",
        "secret.size < s->algorithm->key_size",
    ),
    "no second-pass check": (
        "protocol",
        "core/ed448/sign.c",
        r"gold448_mask_if_equal\(again.*?\)",
        "UINT32_MAX",
    ),
    "offsets ignored": (
        "protocol",
        "server/operation.c",
        r"op->offset == position->offset",
        "true",
    ),
    "no stored reply": (
        "protocol",
        "server/server.c",
        r"request->id == self->session\.id",
        "false",
    ),
}
ONE_OF_EACH_SUITE = (
    "rare dropped carry in the multiply",
    "context ignored",
    "no check of S < L",
    "secret-dependent branch in X448",
    "offsets ignored",
    "no final reduction modulo 2^255 - 19",
)


def conform(arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize("fault", ONE_OF_EACH_SUITE)
def test_the_fault_is_caught_by_its_suite_alone(fault, tmp_path):
    catch_and_replay(fault, tmp_path, "--suite", FAULTS[fault][0])


@pytest.mark.campaign
@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_caught_first_by_its_suite(fault, tmp_path):
    catch_and_replay(fault, tmp_path)


def catch_and_replay(fault, tmp_path, *choice):
    first, *patch = FAULTS[fault]
    elf = buildsys.firmware(variant=buildsys.Variant(root=patched_tree(tmp_path, *patch)))
    report = tmp_path / "report.json"
    options = ["--device", f"sim:elf={elf}", "--seed", "1", "--fail-fast", "--json", str(report)]
    result = conform(["conform", *options, *choice])
    assert result.exit_code == 1, result.output

    [suite] = (suite for suite in json.loads(report.read_text())["suites"] if suite["failures"])
    [failure] = suite["failures"]
    assert suite["name"] == first
    assert failure["replay"] in result.output

    replay = shlex.split(failure["replay"])[1:]
    assert conform(replay).exit_code == 1
    assert conform([word.replace(f"sim:elf={elf}", "sim") for word in replay]).exit_code == 0


RARE = {
    "lost carry in the product with a word": "an R whose d*y^2 carries through word 5",
    "wrong shift for a large quotient": "a challenge with a quotient past 2^31",
    "a zero test that skips a word": "x448: a result with only word 9 set",
}


@pytest.mark.parametrize("fault", RARE)
def test_a_rare_fault_is_caught_without_diagnostics(fault, tmp_path):
    _, *patch = FAULTS[fault]
    elf = buildsys.firmware(variant=buildsys.Variant(root=patched_tree(tmp_path, *patch)))
    options = ["--device", f"sim:elf={elf}", "--level", "quick", "--fail-fast"]
    result = conform(["conform", *options, "--suite", "rfc", "--suite", "rare"])
    assert (result.exit_code, "FAIL in rare" in result.output) == (1, True), result.output
    assert RARE[fault] in result.output
