"""Random numbers on lanes. A stream is four rows, the state of NumPy's SFC64."""

from math import log, pi

from saddlesim.lanes.annotations import Bits, HalfWords, Pointer, Singles
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.exponential import ONE
from saddlesim.lanes.instructions import (
    any_lane,
    as_bits,
    as_half_word,
    as_real,
    as_single,
    low_half,
    single_fma,
    single_horner,
    single_sqrt,
    to_single,
    unguarded_quotient,
    where,
    widened,
)
from saddlesim.lanes.series import MINUS_TWO_LOG, WIDE_COS, WIDE_SIN

_LOW_HALF, _LOW_63_BITS = 2**32 - 1, 2**63 - 1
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
def _upper_word_of_product(a: Bits, b: Bits) -> Bits:
    """Of two unsigned words, by their halves, since no vector instruction gives it."""
    a_high, a_low, b_high, b_low = a >> 32, a & _LOW_HALF, b >> 32, b & _LOW_HALF
    middle = a_high * b_low + ((a_low * b_low) >> 32)
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (middle & _LOW_HALF)) >> 32)


@routine
def _without_bias(bits: Bits, stream: Pointer, span: Bits) -> Bits:
    """The 63 bits, drawn again until they are accepted. Only the streams of the lanes that draw again move on."""
    excess = _LOW_63_BITS - span + 1
    least = excess - unguarded_quotient(excess, span) * span  # 2^63 modulo the span
    while True:
        rejected = ((bits * span) & _LOW_63_BITS) < least
        if not any_lane(rejected):
            return bits
        before = stream[0], stream[1], stream[2], stream[3]
        bits = where(rejected, next_bits(stream) >> 1, bits)
        for k in range(4):
            stream[k] = where(rejected, stream[k], before[k])


@inline
def integers_below(out: Pointer, stream: Pointer, spans: Pointer, count: int) -> None:
    """Uniform on 0, ..., span - 1, exactly; see `operations.draws.IntegersBelow`."""
    for i in range(count):
        bits, span = next_bits(stream) >> 1, as_bits(spans[i])
        if any_lane(((bits * span) & _LOW_63_BITS) < span):
            bits = _without_bias(bits, stream, span)
        out[i] = as_real(_upper_word_of_product(bits << 1, span))


@routine
def distinct_indices(out: Pointer, ranks: Pointer, count: int) -> None:
    """From the last to the first, each index is put back among the later ones, which make way for it."""
    for k in range(count - 1, -1, -1):
        out[k] = ranks[k]
        for later in range(k + 1, count):
            index = as_bits(out[later])
            out[later] = as_real(where(index >= as_bits(ranks[k]), index + 1, index))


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
