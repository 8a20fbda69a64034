"""Random draws. Each takes the four words of an SFC64 state, and gives the next state and the numbers."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from saddlesim.compiler.graph import INTEGER, REAL, ArrayType, Node
from saddlesim.compiler.operations.routines import Call, Routine
from saddlesim.lanes.series import MINUS_TWO_LOG, WIDE_COS, WIDE_SIN

STREAM = ArrayType((4,), INTEGER)


def _generator(state: np.ndarray) -> np.random.SFC64:
    generator = np.random.SFC64(0)
    generator.state = {**generator.state, "state": {"state": state.astype(np.uint64)}}
    return generator


def _state_of(generator: np.random.SFC64) -> np.ndarray:
    return generator.state["state"]["state"].astype(INTEGER)


@dataclass(frozen=True)
class Draw(Routine):
    """`count` numbers."""

    count: int
    numbers_in_a_word: ClassVar[int] = 1
    has_parts = True
    updates_first_input = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (STREAM, ArrayType((self.count,), REAL))

    def from_words(self, words: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        generator = _generator(values[0])
        numbers = self.from_words(generator.random_raw(self.count // self.numbers_in_a_word))
        return _state_of(generator), numbers


@dataclass(frozen=True)
class Uniforms(Draw):
    """On [0, 1), from the top 52 bits of a word each."""

    def from_words(self, words: np.ndarray) -> np.ndarray:
        return (words >> 12) * 2.0**-52

    def code(self, node: Node, call: Call) -> str:
        stream, numbers = call.results
        return f"uniforms({numbers}, {stream}, {call.size(self.count)})"


@dataclass(frozen=True)
class IntegersBelow(Draw):
    """For each entry of the second input, which is positive, one of the integers from 0 up to below it.

    Its span times 63 random bits has the integer in its upper part. The few words that would make some
    integers likelier than others are rejected.
    """

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (STREAM, ArrayType((self.count,), INTEGER))

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        generator = _generator(values[0])

        def below(span: int) -> int:
            while True:
                number, rest = divmod((int(generator.random_raw()) >> 1) * span, 2**63)
                if rest >= 2**63 % span:
                    return number

        numbers = np.array([below(span) for span in values[1].tolist()], INTEGER)
        return _state_of(generator), numbers

    def code(self, node: Node, call: Call) -> str:
        stream, numbers = call.results
        return f"integers_below({numbers}, {stream}, {call.inputs[1]}, {call.size(self.count)})"


@dataclass(frozen=True)
class DistinctIndices(Routine):
    """A draw without replacement, from each index's rank among those that the earlier ones have left."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[0].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        indices = values[0].copy()
        for k in reversed(range(len(indices))):
            indices[k + 1 :] += indices[k + 1 :] >= indices[k]
        return (indices,)

    def code(self, node: Node, call: Call) -> str:
        return f"distinct_indices({call.results[0]}, {call.inputs[0]}, {call.size(node.size)})"


def _fused(a: np.ndarray, b: np.ndarray | float, c: np.ndarray | float) -> np.ndarray:
    """a * b + c in float32, rounded once, as the instruction does."""
    product = a.astype(float) * np.asarray(b, np.float32)  # which is exact
    term = np.asarray(c, np.float32)
    total = product + term
    kept = total - product
    lost = (product - (total - kept)) + (term - kept)
    # An inexact sum is rounded to an odd float64, so that the second rounding cannot meet a false tie.
    is_even = total.view(INTEGER) % 2 == 0
    return np.where((lost != 0) & is_even, np.nextafter(total, np.copysign(np.inf, lost)), total).astype(np.float32)


def _polynomial(x: np.ndarray, coefficients: tuple[float, ...]) -> np.ndarray:
    total = np.full_like(x, coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = _fused(total, x, coefficient)
    return total


@dataclass(frozen=True)
class Normals(Draw):
    """By Box and Muller's method, two from each word, so `count` is even.

    They are made in float32, and any other rounding would differ in the seventh digit. So this takes
    the same steps as `lanes.random.normals`, which explains them.
    """

    numbers_in_a_word = 2

    def from_words(self, words: np.ndarray) -> np.ndarray:
        high, low = (words >> 32).astype(np.uint32), words.astype(np.uint32)
        scaled = _fused(((low >> 22) | 1).astype(np.float32), 2.0**-10, (high & 0x7FFFFFFF).astype(np.float32))
        m, k = np.frexp(scaled * 2.0**-31)
        is_small = m < np.float32(0.5**0.5)
        t, k = np.where(is_small, 2 * m, m) - 1, (k - is_small).astype(np.float32)
        radius = np.sqrt(_fused(k, -2 * np.log(2), t * _polynomial(t, MINUS_TWO_LOG)))
        radius = np.where(high >> 31, -radius, radius)
        angle = ((low << 9) | 256).view(np.int32).astype(np.float32) * np.float32(np.pi / 2**32)
        cosine, sine = _polynomial(angle**2, WIDE_COS), angle * _polynomial(angle**2, WIDE_SIN)
        return np.column_stack([radius * cosine, radius * sine]).astype(float).ravel()

    def code(self, node: Node, call: Call) -> str:
        stream, numbers = call.results
        return f"normals({numbers}, {stream}, {call.size(self.count // 2)})"
