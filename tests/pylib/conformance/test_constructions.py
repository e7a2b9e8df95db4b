"""The constructed inputs have the rare properties that their cases are named for."""

import random
from pathlib import Path

import pytest

from gold448.algorithms import X448, X25519
from gold448.backends import on_host
from gold448.conformance import curve, found, patterns, search
from gold448.conformance.cases import Subject
from gold448.conformance.choices import LEVELS
from gold448.conformance.suites import rare


@pytest.fixture(scope="module")
def cases():
    return {case.name: case for case in rare.cases(Subject(on_host(), 1, LEVELS["quick"]))}


@pytest.mark.parametrize("bits", [24, 31])
def test_a_challenge_has_a_large_quotient(cases, bits):
    inputs = cases[f"ed448 verify: a challenge with a quotient past 2^{bits}"].inputs
    k = curve.hash_to_scalar(inputs["signature"][:57] + inputs["public"] + inputs["message"])
    assert search.largest_quotient(k) >= 2**bits > search.largest_quotient(pow(3, 1000, curve.L))


@pytest.mark.parametrize("word", range(1, 14))
def test_a_carry_passes_through_each_word(cases, word):
    inputs = cases[f"ed448 verify: an R whose d*y^2 carries through word {word}"].inputs
    square = curve.number(inputs["signature"][:56]) ** 2 % curve.P
    below, own = divmod(square % 2 ** (32 * word + 32), 2 ** (32 * word))[::-1]
    assert own * 39081 % 2**32 + (below * 39081 >> 32 * word) >= 2**32


@pytest.mark.parametrize("algorithm", [X448, X25519], ids=str)
def test_each_word_is_alone_in_a_shared_secret(cases, algorithm):
    for word in range(algorithm.key_size // 4):
        shared = cases[f"{algorithm.id}: a result with only word {word} set"].expected
        assert {at // 4 for at, byte in enumerate(bytes.fromhex(shared)) if byte} == {word}


def test_unbalanced_scalars_have_quotients_of_every_number_of_words():
    generator = random.Random(1)
    quotients = [search.largest_quotient(patterns.unbalanced(generator)) for _ in range(250)]
    assert {quotient.bit_length() // 32 for quotient in quotients} >= set(range(7))


@pytest.mark.campaign
def test_the_search_gives_the_committed_file():
    assert search.source() == Path(found.__file__).read_text(encoding="utf-8")
