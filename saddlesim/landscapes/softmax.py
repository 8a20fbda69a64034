"""Softmax regression on a user's data."""

from typing import Any

import numpy as np

from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, Variables, number, require_dense, verbatim
from saddlesim.datasets.dataset import read_dataset
from saddlesim.errors import InputError, located
from saddlesim.landscapes.sampled import Sampled
from saddlesim.tracing.primitives import Array, call, is_traced


class SoftmaxRegression(Sampled, name="softmax_regression"):
    """The mean cross-entropy of a linear classifier, plus l2 |x|^2 / 2.

    x holds the classes' weights for each feature in turn, and then their biases.
    Batches are drawn with replacement.
    """

    costly = True

    data = verbatim(REQUIRED, 'a CSV or .npz file, "mnist" (a subset of 5,000), or (features, labels)')
    target = verbatim(None, "a CSV file's column of labels, by name or number; label, target, class, y or the last")
    l2 = number(0.0, "the weight of the penalty", NOT_NEGATIVE)
    batch = 100

    def __init__(self, *values: Any, **given: Any) -> None:
        super().__init__(*values, **given)
        with located(f"{self.name}: data"):
            self.given["data"] = vars(self)["data"] = read_dataset(self.data, self.target)

    def dimension(self, variables: Variables) -> int:
        return self.given["data"].features.shape[1] * self.given["data"].classes

    def prepare(self) -> None:
        if self.d != self.dimension({}):
            raise InputError(f"d must be {self.dimension({})}, for these data")
        self.penalised = self.l2 > 0

    def _errors(self, x: Array, chosen: Any = slice(None)) -> tuple[Array, Array]:
        """For each example its loss, and the derivative of that by its scores."""
        data = self.data
        scores = data.features[chosen] @ x.reshape(-1, data.classes)
        scores = scores - np.max(scores, axis=1)[:, None]
        odds, right = np.exp(scores), np.eye(data.classes)[data.labels[chosen].astype(int)]
        total = np.sum(odds, axis=1)
        return np.log(total) - np.sum(right * scores, axis=1), odds / total[:, None] - right

    def _both(self, x: Array, batch: Array) -> tuple[Array, Array]:
        data, features = self.data, self.d // self.data.classes
        if is_traced(x):
            both = call(
                "cross_entropy",
                x,
                batch,
                len(batch),
                *data.sparse,
                data.labels,
                features,
                shape=(self.d + 1,),
                lanes=data.classes,
            )
            value, gradient = both[-1], both[:-1]
        else:
            chosen = slice(None) if batch is data.everything else batch.astype(int)
            losses, errors = self._errors(x, chosen)
            value, gradient = np.mean(losses), np.ravel(data.features[chosen].T @ errors) / len(batch)
        return (value + self.l2 / 2 * (x @ x), gradient + self.l2 * x) if self.penalised else (value, gradient)

    def value(self, x: Array) -> Array:
        return self._both(x, self.data.everything)[0]

    def gradient(self, x: Array) -> Array:
        return self._both(x, self.data.everything)[1]

    def draw(self, t: Array, random: Any) -> Array:
        return np.floor(len(self.data.labels) * random.random(self.batch))

    def batch_value(self, x: Array, batch: Array) -> Array:
        return self._both(x, batch)[0]

    def batch_gradient(self, x: Array, batch: Array) -> Array:
        return self._both(x, batch)[1]

    def covariance(self, x: Array) -> Array:
        require_dense(self.d, "the covariance of a batch")
        each = np.reshape(self.data.features[:, :, None] * self._errors(x)[1][:, None, :], (-1, self.d))
        centred = each - np.mean(each, axis=0)
        return centred.T @ centred / (len(each) * self.batch)
