"""Softmax regression for one run. Here the lanes hold the classes, and zeros in the data cost nothing."""

from math import log

from saddlesim.lanes.annotations import Pointer
from saddlesim.lanes.datatypes import routine
from saddlesim.lanes.exponential import exp
from saddlesim.lanes.instructions import across, floats, fma, full, like


@routine
def cross_entropy(
    classes: Pointer,
    out: Pointer,
    weights: Pointer,
    examples: Pointer,
    count: int,
    starts: Pointer,
    entries: Pointer,
    labels: Pointer,
    features: int,
) -> None:
    """The gradient of the mean loss over `count` examples, and then that loss.

    Example n has the (feature, value) pairs `entries[starts[n] : starts[n + 1]]`.
    """
    gradient, w = like(out, classes), like(weights, classes)
    pairs, bounds, flat = floats(entries), floats(starts), floats(out)
    width = len(across(w[0]))
    for feature in range(features):
        gradient[feature] = 0.0
    loss = 0.0
    for k in range(count):
        example = int(floats(examples)[k])
        first, end, label = int(bounds[example]), int(bounds[example + 1]), int(floats(labels)[example])
        scores = full(w, 0.0)
        for entry in range(first, end):
            scores = fma(pairs[2 * entry + 1], w[int(pairs[2 * entry])], scores)
        scores -= max(across(scores))
        odds = exp(scores)
        total = sum(across(odds))
        loss += log(total) - across(scores)[label]
        share = odds / (total * count)
        for entry in range(first, end):
            feature = int(pairs[2 * entry])
            gradient[feature] = fma(pairs[2 * entry + 1], share, gradient[feature])
        for entry in range(first, end):
            flat[int(pairs[2 * entry]) * width + label] -= pairs[2 * entry + 1] * (1.0 / count)
    flat[features * width] = loss / count
