"""Random numbers on lanes. A stream is four rows, the state of NumPy's SFC64."""

from math import log, pi

from saddlesim.lanes.annotations import Bits, Pointer
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.exponential import ONE, split
from saddlesim.lanes.instructions import as_bits, as_real, fma, horner, sqrt, where
from saddlesim.lanes.series import ATANH
from saddlesim.lanes.trigonometric import near_zero

_MINUS_TWO_LOG = (-4.0, *(-2.0 * c for c in ATANH))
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
def normals(out: Pointer, work: Pointer, stream: Pointer, pairs: int) -> None:
    """Standard normals by Box and Muller's method, two from each two words, with no branch.

    The first word gives the radius. The second gives an angle in a quarter turn, a swap and a sign.
    Two short loops overlap better in the processor than one long chain does.
    """
    for i in range(pairs):
        work[i], m = split(2.0 - as_real((next_bits(stream) >> 12) | ONE))
        out[2 * i], out[2 * i + 1] = (m - 1.0) / (m + 1.0), as_real(next_bits(stream))
    for i in range(pairs):
        s, word = out[2 * i], as_bits(out[2 * i + 1])
        radius = sqrt(fma(work[i], _MINUS_TWO_LN2, s * horner(s * s, _MINUS_TWO_LOG)))
        radius = as_real(as_bits(radius) ^ (word << 63))
        sine, cosine = near_zero(fma(as_real((word >> 12) | ONE), pi / 2, -0.75 * pi))
        swap = (word << 62) < 0
        out[2 * i], out[2 * i + 1] = radius * where(swap, sine, cosine), radius * where(swap, cosine, sine)
