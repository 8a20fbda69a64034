"""The loss of softmax regression and its gradient, on sparse data."""

from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import REAL, ArrayType, Node
from saddlesim.compiler.operations.routines import Call, Routine


@dataclass(frozen=True)
class CrossEntropy(Routine):
    """The gradient of a linear classifier's mean loss over some examples, and after it that loss.

    The inputs are the weights, the examples' numbers, where each example's entries start, the entries as
    (feature, value) pairs, and the labels; all as reals. Here the lanes hold the classes.
    """

    classes: int
    needs_a_lone_run = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType((inputs[0].size + 1,), REAL),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        from scipy import sparse, special

        weights, examples, starts, entries, labels = values
        weights, chosen = weights.reshape(-1, self.classes), examples.astype(int)
        layout = (entries[:, 1], entries[:, 0].astype(int), starts.astype(int))
        features = sparse.csr_array(layout, shape=(len(labels), len(weights)))[chosen]
        right = np.eye(self.classes)[labels[chosen].astype(int)]
        logarithms = special.log_softmax(features @ weights, axis=1)
        gradient = features.T @ (np.exp(logarithms) - right)
        return (np.append(gradient, -np.sum(right * logarithms)) / len(chosen),)

    def code(self, node: Node, call: Call) -> str:
        weights, examples, *data = call.inputs
        count, features = call.size(node.inputs[1].size), call.size(node.inputs[0].size // self.classes)
        classes = f"rows(block, {self.classes}, False)"
        return f"cross_entropy({', '.join([classes, *call.results, weights, examples, count, *data, features])})"
