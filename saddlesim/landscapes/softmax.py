"""Softmax regression on a user's data."""

import numpy as np

from saddlesim.arrays import Array, Random, Real, Truth
from saddlesim.compiler.derivatives import is_nested
from saddlesim.compiler.operations.softmax import CrossEntropy
from saddlesim.compiler.values import call, own_copy
from saddlesim.components.declaration import Given
from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, Variables, number, require_dense, verbatim
from saddlesim.components.point import Point
from saddlesim.datasets.dataset import Dataset
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.sources import read_dataset
from saddlesim.errors import InputError, located
from saddlesim.landscapes.sampled import Sampled


class SoftmaxRegression(Sampled, name="softmax_regression"):
    """The mean cross-entropy of a linear classifier, plus l2 |x|^2 / 2.

    x holds the classes' weights for each feature in turn, and then their biases.
    Batches are drawn with replacement.

    Parameters
    ----------
    data : path, DataFrame, "mnist" or (features, labels)
        A CSV, Parquet or .npz file, a pandas DataFrame, a subset of 5,000 from MNIST, or two arrays.
    target : str or int, optional
        The column of labels, by name or by number from 1. By default it is called label, target, class
        or y, or else is the last.
    features : list of str or int, optional
        The columns of features, such as `["age", 4, "6..20"]`. By default they are all the others.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers leave it in doubt. The other mark then separates thousands.
    header : bool, optional
        Whether a CSV file's first row names its columns, where that is in doubt.
    delimiter : str, optional
        The character between a CSV file's cells. Commas, semicolons, tabs and bars are found without it.
    l2 : float, default 0
        The weight of the penalty.
    batch : int, default 100
        The examples in each step's gradient. With 0 it is the exact gradient.

    Examples
    --------
    >>> SoftmaxRegression(([[0.0], [1.0], [2.0]], ["a", "b", "b"])).resolve({}).d
    4
    """

    data = verbatim(REQUIRED, 'a CSV, Parquet or .npz file, a DataFrame, "mnist" (5,000 of it), or (features, labels)')
    target = verbatim(None, "the column of labels, by name or number from 1; label, target, class, y or the last")
    features = verbatim(None, 'the columns of features, such as ["age", 4, "6..20"]; all the others')
    decimal = verbatim(None, 'the decimal mark, "." or ","; found from the numbers')
    header = verbatim(None, "whether a CSV file's first row names its columns; found from that row")
    delimiter = verbatim(None, "the character between a CSV file's cells; found from its first lines")
    l2 = number(0.0, "the weight of the penalty", NOT_NEGATIVE)
    batch = 100

    def __init__(self, *values: Given, label: str | None = None, **given: Given) -> None:
        with located(self.name):
            given = self._by_name(values, given)
        data = given.get("data", self.parameters["data"].default)
        if "data" in given:
            given["data"] = None  # the base class would copy it, and turn a DataFrame into an array without names
        super().__init__(label=label, **given)
        with located(self.name):
            keys = Keys(self.target, self.features, self.decimal, self.header, self.delimiter)
            with located("data"):
                self.dataset: Dataset = read_dataset(data, keys)
        self.given["data"] = self.dataset
        object.__setattr__(self, "data", self.dataset)  # a plain assignment to a parameter is refused by now

    def dimension(self, variables: Variables) -> int:
        return self.dataset.features.shape[1] * self.dataset.classes

    def prepare(self) -> None:
        if self.d != self.dimension({}):
            raise InputError(f"d must be {self.dimension({})}, for these data")
        self.penalised = self.l2 > 0

    def _by_example(self, x: Array, batch: Array) -> tuple[Array, Array, Array]:
        """For each example: its features, its loss, and the derivative of that by its scores."""
        chosen, classes = batch.astype(int), self.dataset.classes
        features = own_copy(self.dataset.features, like=x)[chosen]
        right = own_copy(self.dataset.labels, like=x)[chosen][:, None] == np.arange(classes)
        scores = features @ x.reshape(-1, classes)
        scores = scores - np.max(scores, axis=1, keepdims=True)
        odds = np.exp(scores)
        total = np.sum(odds, axis=1)
        return features, np.log(total) - np.sum(right * scores, axis=1), odds / total[:, None] - right

    def _value_and_gradient(self, x: Array, batch: Array) -> tuple[Real, Array]:
        data = self.dataset
        if is_nested(x):  # the fast routine has no derivative of its own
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
        return np.logical_not(point.x @ point.x < np.inf)

    def draw(self, t: Real, random: Random) -> Array:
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
