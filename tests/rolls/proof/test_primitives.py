"""The VRF, the dice, the tree and canonical JSON, against published values and other code."""

import json
from collections import Counter
from hashlib import sha256, sha512
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st
from nacl import bindings as sodium

from rolls.proof import merkle, vrf
from rolls.proof.canonical import MAX_INTEGER, UnstorableError, canonical
from rolls.proof.dice import ProvedDice

VECTORS = Path(__file__).parents[4] / "shared" / "vectors"
ORDER = 2**252 + 27742317777372353535851937790883648493
ORDER_TWO_POINT = (2**255 - 20).to_bytes(32, "little")
KEY = vrf.PrivateKey(bytes(32))


def vectors(name):
    if not (VECTORS / name).exists():
        pytest.skip("The published test vectors are not beside this checkout.")
    return json.loads((VECTORS / name).read_text())


def test_the_vrf_matches_the_rfc():
    cases = vectors("ecvrf.json")["cases"]
    assert cases
    for case in cases:
        sk, pk, alpha, pi, beta = (
            bytes.fromhex(case[n]) for n in ("sk", "pk", "alpha", "pi", "beta")
        )
        key = vrf.PrivateKey(sk)
        assert (key.public, key.prove(alpha)) == (pk, (pi, beta))
        assert vrf.verify(pk, alpha, pi) == beta


def test_a_proof_holds_only_unchanged_and_for_its_own_key_and_input():
    proof, beta = KEY.prove(b"turn 1")
    assert vrf.verify(KEY.public, b"turn 1", proof) == beta
    assert vrf.verify(KEY.public, b"turn 2", proof) is None
    assert vrf.verify(vrf.PrivateKey(b"\x01" * 32).public, b"turn 1", proof) is None
    for place in range(80):
        changed = proof[:place] + bytes([proof[place] ^ 1]) + proof[place + 1 :]
        assert vrf.verify(KEY.public, b"turn 1", changed) is None


def test_a_proof_has_only_one_encoding():
    proof, _ = KEY.prove(b"")
    unreduced = (int.from_bytes(proof[48:], "little") + ORDER).to_bytes(32, "little")
    for other in (proof[:48] + unreduced, proof + b"\x00", proof[:79], bytes(80)):
        assert vrf.verify(KEY.public, b"", other) is None


def test_a_key_must_have_prime_order():
    mixed = sodium.crypto_core_ed25519_add(KEY.public, ORDER_TWO_POINT)
    assert vrf.is_public_key(KEY.public)
    for key in (mixed, ORDER_TWO_POINT, (1).to_bytes(32, "little"), b"\xff" * 32, b""):
        assert not vrf.is_public_key(key)


# The last figure is the chi-squared value that fair dice pass once in a thousand trials.
@pytest.mark.parametrize(("sides", "limit"), [(2, 10.8), (6, 20.5), (20, 43.8), (100, 148.2)])
def test_faces_are_uniform(sides, limit):
    rolls = (ProvedDice(sha512(str(seed).encode()).digest()) for seed in range(2_000))
    faces = Counter(dice.roll(sides) for dice in rolls for _ in range(10))
    expected = faces.total() / sides
    assert sorted(faces) == list(range(1, sides + 1))
    assert sum((seen - expected) ** 2 / expected for seen in faces.values()) < limit


def test_words_that_would_favour_low_faces_are_skipped():
    sides, beta = 2**31 + 1, bytes(64)
    stream = b"".join(sha256(beta + bytes([0, 0, 0, block])).digest() for block in range(3))
    words = [int.from_bytes(stream[at : at + 4]) for at in range(0, len(stream), 4)]
    expected = [word + 1 for word in words if word < sides]
    dice = ProvedDice(beta)
    assert 0 < len(expected) < len(words)
    assert [dice.roll(sides) for _ in expected] == expected


def test_the_tree_matches_published_roots():
    published, tree = vectors("merkle.json"), merkle.Frontier()
    for leaf, root in zip(published["leaves"], published["roots"], strict=True):
        tree.append(bytes.fromhex(leaf))
        assert tree.root().hex() == root


def test_paths_match_the_example_tree_of_rfc_6962():
    c, d, g, h = range(2, 3), range(3, 4), range(2), range(2, 4)
    i, j, k, right = range(4, 6), range(6, 7), range(4), range(4, 7)
    assert merkle.inclusion_path(0, 7) == [range(1, 2), h, right]
    assert merkle.inclusion_path(3, 7) == [c, g, right]
    assert merkle.inclusion_path(6, 7) == [i, k]
    assert merkle.consistency_path(3, 7) == [c, d, g, right]
    assert merkle.consistency_path(4, 7) == [right]
    assert merkle.consistency_path(6, 7) == [i, j, k]
    assert merkle.consistency_path(7, 7) == []


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(-MAX_INTEGER, MAX_INTEGER) | st.text(),
        lambda inner: (
            st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner)
        ),
        max_leaves=10,
    )
)
def test_canonical_form_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("value", [1.0, [2**53], {"é": 1}, {1: 1}, "\ud800", b"", {1}], ids=ascii)
def test_what_the_format_forbids_has_no_canonical_form(value):
    with pytest.raises(UnstorableError):
        canonical(value)
