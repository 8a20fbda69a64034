"""Random numbers on lanes. A stream is four rows, the state of NumPy's SFC64."""

from math import log, pi

from saddlesim.lanes.annotations import Bits, HalfWords, Pointer, Singles
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.exponential import ONE
from saddlesim.lanes.instructions import (
    as_bits,
    as_half_word,
    as_real,
    as_single,
    low_half,
    single_fma,
    single_horner,
    single_sqrt,
    to_single,
    widened,
)
from saddlesim.lanes.series import MINUS_TWO_LOG, WIDE_COS, WIDE_SIN

_SIGN = 0x80000000
_ONE, _ROOT_HALF = 0x3F800000, 0x3F3504F3  # as the bits of a float32
_MINUS_TWO_LN2 = -2.0 * log(2.0)


@inline
def next_bits(stream: Pointer) -> Bits:
    a, b, c, counter = as_bits(stream[0]), as_bits(stream[1]), as_bits(stream[2]), as_bits(stream[3])
    word = a + b + counter
    stream[0] = as_real(b ^ (b >> 11))
    stream[1] = as_real(c + (c << 3))
    stream[2] = as_real(((c << 24) | (c >> 40)) + word)
    stream[3] = as_real(counter + 1)
    return word


@inline
def uniforms(out: Pointer, stream: Pointer, count: int) -> None:
    """Uniform on [0, 1), from the top 52 bits of one word each."""
    for i in range(count):
        out[i] = as_real((next_bits(stream) >> 12) | ONE) - 1.0


@inline
def _radius(high: HalfWords, low: HalfWords) -> Singles:
    """sqrt(-2 log u), where u is uniform on (0, 1), from 31 bits of `high` and then 9 of `low`."""
    scaled = single_fma(to_single((low >> 22) | 1), 2.0**-10, to_single(high & 0x7FFFFFFF))  # 2^31 u
    # u = 2^k m, with m between sqrt(1/2) and sqrt(2).
    bits = as_half_word(scaled) + (_ONE - _ROOT_HALF)
    k = to_single((bits >> 23) - (127 + 31))
    t = as_single((bits & 0x7FFFFF) + _ROOT_HALF) - 1.0
    return single_sqrt(single_fma(k, _MINUS_TWO_LN2, t * single_horner(t, MINUS_TWO_LOG)))


@inline
def normals(out: Pointer, stream: Pointer, pairs: int) -> None:
    """Standard normals by Box and Muller's method in float32, two from each word, with no branch.

    From the top of the word down, 1 bit gives the sign, 40 the radius, and 23 an angle in a half turn.
    """
    for i in range(pairs):
        word = next_bits(stream)
        high, low = low_half(word >> 32), low_half(word)
        radius = as_single(as_half_word(_radius(high, low)) ^ (high & _SIGN))
        angle = to_single((low << 9) | 256) * (pi / 2**32)
        square = angle * angle
        out[2 * i] = widened(radius * single_horner(square, WIDE_COS))
        out[2 * i + 1] = widened(radius * (angle * single_horner(square, WIDE_SIN)))
