"""A neural network of one hidden layer, in whole numbers, so that every machine learns the same.

Each input that is on adds its vector to the hidden layer. The output adds the absolute values of
half of the units, and takes away the rest: with ReLU, noisy rewards leave most units off for good.
Which half is up to 16 bits of `signs`, so that unlike moves can read the table in unrelated ways.

A vector is held as one large `int`, 32 bits to a unit, since Python adds those faster than lists.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from hashlib import shake_128

UNITS = 32
VECTOR_BYTES = 4 * UNITS
# An output of this much is 1.
ONE = 2**20
_HALF, _UNIT_MASK = 16 * UNITS, 2**32 - 1
_LOW_BITS = ((1 << 2 * _HALF) - 1) // _UNIT_MASK
_FIRST_HALF, _SIGN_BITS = (1 << _HALF) - 1, _LOW_BITS << 31
# A first weight is a random byte, less 128, times this.
_FIRST_SIZE = 512


class Network:
    def __init__(self, weights: bytes) -> None:
        self.load(weights)

    @classmethod
    def untrained(cls, size: int) -> Network:
        """The halves start alike, so every output is 0."""
        luck = shake_128(b"network").digest(size * _HALF // 8)
        network, low_bits = cls(b""), _LOW_BITS & _FIRST_HALF
        for start in range(0, len(luck), _HALF // 8):
            half = int.from_bytes(luck[start : start + _HALF // 8], "little") & 255 * low_bits
            network.vectors.append((half - 128 * low_bits) * _FIRST_SIZE * (1 + 2**_HALF))
        return network

    def load(self, weights: bytes) -> None:
        """From 32-bit numbers, lowest byte first."""
        starts = range(0, len(weights), VECTOR_BYTES)
        packed = (int.from_bytes(weights[at : at + VECTOR_BYTES], "little") for at in starts)
        self.vectors = [(each ^ _SIGN_BITS) - _SIGN_BITS for each in packed]

    def weights(self) -> bytes:
        packed = (((each + _SIGN_BITS) ^ _SIGN_BITS) % 2 ** (2 * _HALF) for each in self.vectors)
        return b"".join(each.to_bytes(VECTOR_BYTES, "little") for each in packed)

    def layer(self, active: Iterable[int], onto: int = _SIGN_BITS) -> int:
        """The hidden layer, with 2³¹ added to each unit."""
        return sum(map(self.vectors.__getitem__, active), onto)

    def add(self, active: Iterable[int], change: int) -> None:
        vectors = self.vectors
        for number in active:
            vectors[number] += change


@cache
def _added(signs: int) -> int:
    """Of each unit in the first half and its twin in the second, a bit says which is added."""
    return sum(_UNIT_MASK << 32 * unit + _HALF * (signs >> unit & 1) for unit in range(UNITS // 2))


def output(layer: int, signs: int = 0) -> int:
    below = _LOW_BITS ^ layer >> 31 & _LOW_BITS
    sizes = (layer ^ below * _UNIT_MASK ^ _SIGN_BITS) + below
    added = sizes & _added(signs)
    # A remainder by 2³² - 1 adds up the units, as one by 9 does a number's digits.
    return added % _UNIT_MASK - (sizes ^ added) % _UNIT_MASK


def slope(layer: int, signs: int = 0) -> int:
    """The gradient of the output, as a vector."""
    return _LOW_BITS - 2 * ((layer >> 31 ^ _added(signs)) & _LOW_BITS)
