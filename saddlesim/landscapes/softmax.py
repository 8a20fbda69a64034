"""Softmax regression on a user's data."""

import numpy as np

from saddlesim.arrays import Array, Random, Real, Truth
from saddlesim.compiler.derivatives import is_nested
from saddlesim.compiler.operations.softmax import CrossEntropy
from saddlesim.compiler.values import call, own_copy
from saddlesim.components.parameters import NOT_NEGATIVE, Variables, number, require_dense
from saddlesim.components.point import Point
from saddlesim.landscapes.classifier import Classifier

# Matrix products beat the routine for sparse data once there are more features, and more of their entries are not zero.
_MOST_FEW_FEATURES, _MOST_SPARSE = 8, 0.3


class SoftmaxRegression(Classifier, name="softmax_regression"):
    """The mean cross-entropy of a linear classifier, plus l2 |x|^2 / 2.

    x holds the classes' weights for each feature in turn, and then their biases.
    Batches are drawn with replacement.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.SoftmaxRegression(([[0.0], [1.0], [2.0]], ["a", "b", "b"]), batch=2)
    >>> result = ss.simulate(landscape, ss.SGD(0.1), max_steps=1000)
    """

    data = Classifier.data  # restated, so that it is the first parameter
    l2 = number(0.0, "the weight of the penalty", NOT_NEGATIVE)

    def dimension(self, variables: Variables) -> int:
        return self.dataset.features.shape[1] * self.dataset.classes

    def prepare(self) -> None:
        self.penalised = self.l2 > 0
        self.dense = self.dataset.features.shape[1] > _MOST_FEW_FEATURES and self.dataset.density > _MOST_SPARSE
        if not self.dense:
            del self.X, self.y  # kernels would carry them beside the sparse copy

    def _by_example(self, x: Array, batch: Array) -> tuple[Array, Array, Array]:
        """For each example: its features, its loss, and the derivative of that by its scores."""
        chosen, classes = batch.astype(int), self.dataset.classes
        if self.dense:
            X, y = self.X, self.y
        else:
            X, y = own_copy(self.dataset.features, like=x), own_copy(self.dataset.labels, like=x)
        features, right = X[chosen], y[chosen][:, None] == np.arange(classes)
        scores = features @ x.reshape(-1, classes)
        scores = scores - np.max(scores, axis=1, keepdims=True)
        odds = np.exp(scores)
        total = np.sum(odds, axis=1)
        return features, np.log(total) - np.sum(right * scores, axis=1), odds / total[:, None] - right

    def _value_and_gradient(self, x: Array, batch: Array) -> tuple[Real, Array]:
        data = self.dataset
        if self.dense or is_nested(x):  # the routine for sparse data has no derivative of its own
            features, losses, errors = self._by_example(x, batch)
            value, gradient = losses.sum() / len(batch), np.ravel(features.T @ errors) / len(batch)
        else:
            (both,) = call(CrossEntropy(data.classes), x, batch, *data.sparse, data.labels)
            value, gradient = both[-1], both[:-1]
        if self.penalised:
            return value + self.l2 / 2 * (x @ x), gradient + self.l2 * x
        return value, gradient

    def value(self, x: Array) -> Real:
        return self._value_and_gradient(x, self.dataset.everything)[0]

    def gradient(self, x: Array) -> Array:
        return self._value_and_gradient(x, self.dataset.everything)[1]

    def has_diverged(self, point: Point) -> Truth:
        """The gradient is finite wherever x is, and would cost a pass over the data."""
        return np.logical_not(np.all(point.x**2 < np.inf) if self.dense else point.x @ point.x < np.inf)

    def draw(self, t: Real, random: Random) -> Array:
        """Row numbers as reals, for `CrossEntropy`. The inherited `integers` would give a seed other batches."""
        return np.floor(len(self.dataset.labels) * random.random(self.batch))

    def batch_value(self, x: Array, batch: Array) -> Real:
        return self._value_and_gradient(x, batch)[0]

    def batch_gradient(self, x: Array, batch: Array) -> Array:
        return self._value_and_gradient(x, batch)[1]

    def covariance(self, x: Array) -> Array:
        require_dense(self.d, "the covariance of a batch")
        features, _, errors = self._by_example(x, self.dataset.everything)
        gradients = np.reshape(features[:, :, None] * errors[:, None, :], (-1, self.d))
        centred = gradients - np.mean(gradients, axis=0)
        return centred.T @ centred / (len(gradients) * self.batch)
