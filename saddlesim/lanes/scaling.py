"""Scaling by powers of two, which is exact, so that squares and products neither overflow nor underflow."""

from saddlesim.lanes.annotations import Bits, Reals
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.instructions import as_bits, as_real, where

_BIAS, _FRACTION_BITS = 1023, 52
_LARGEST = 1022  # two to this power, and to its negative, are both normal numbers


@inline
def exponent_of(x: Reals) -> Bits:
    """floor(log2 |x|) for a normal number."""
    return ((as_bits(x) >> _FRACTION_BITS) & 0x7FF) - _BIAS


@inline
def clipped_exponent(exponent: Bits) -> Bits:
    """The nearest exponent that `two_to_the` takes."""
    return where(exponent > _LARGEST, _LARGEST, where(exponent < -_LARGEST, -_LARGEST, exponent))


@inline
def two_to_the(exponent: Bits) -> Reals:
    return as_real((exponent + _BIAS) << _FRACTION_BITS)


@inline
def normaliser(size: Reals) -> Reals:
    """The power of two that brings a number to between 1 and 2, or as near as a float can."""
    return two_to_the(0 - clipped_exponent(exponent_of(size)))
