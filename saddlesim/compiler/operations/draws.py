"""Random draws. Each takes the four words of an SFC64 state, and gives the next state and the numbers."""

from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import INTEGER, REAL, ArrayType, Node
from saddlesim.compiler.operations.routines import Call, Routine

STREAM = ArrayType((4,), INTEGER)


def _as_fraction(words: np.ndarray) -> np.ndarray:
    """Uniform on [0, 1), from the top 52 bits."""
    return (words >> 12) * 2.0**-52


@dataclass(frozen=True)
class Draw(Routine):
    """`count` numbers, from one word each."""

    count: int
    has_parts = True
    updates_first_input = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (STREAM, ArrayType((self.count,), REAL))

    def from_words(self, words: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        generator = np.random.SFC64(0)
        generator.state = {**generator.state, "state": {"state": values[0].astype(np.uint64)}}
        numbers = self.from_words(generator.random_raw(self.count))
        return generator.state["state"]["state"].astype(INTEGER), numbers


@dataclass(frozen=True)
class Uniforms(Draw):
    def from_words(self, words: np.ndarray) -> np.ndarray:
        return _as_fraction(words)

    def code(self, node: Node, call: Call) -> str:
        stream, numbers = call.results
        return f"uniforms({numbers}, {stream}, {call.size(self.count)})"


@dataclass(frozen=True)
class Normals(Draw):
    """By Box and Muller's method, so `count` is even. See `lanes.random.normals` for the use of the bits."""

    def from_words(self, words: np.ndarray) -> np.ndarray:
        first, second = words[::2], words[1::2]
        radius = np.sqrt(-2 * np.log(1 - _as_fraction(first))) * np.where(second & 1, -1, 1)
        angle = (_as_fraction(second) - 0.5) * np.pi / 2
        pairs = np.column_stack([np.cos(angle), np.sin(angle)])
        return np.ravel(radius[:, None] * np.where((second & 2)[:, None], pairs[:, ::-1], pairs))

    def code(self, node: Node, call: Call) -> str:
        stream, numbers = call.results
        pairs = self.count // 2
        return f"normals({numbers}, {call.workspace(pairs)}, {stream}, {call.size(pairs)})"
