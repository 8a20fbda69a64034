"""What landscapes on labelled examples have in common: reading the data, and drawing batches of it."""

from typing import Self

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.declaration import Given
from saddlesim.components.landscape import Batch
from saddlesim.components.parameters import REQUIRED, Variables, verbatim
from saddlesim.datasets.dataset import Dataset
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.sources import read_dataset
from saddlesim.errors import InputError, located
from saddlesim.landscapes.sampled import Sampled


class Classifier(Sampled):
    """The base of a model on labelled examples. A subclass defines `dimension` and `batch_value`.

    `dimension` returns the number of weights, and `batch_value` the mean loss of some examples.
    A batch holds the numbers of its examples, which are drawn with replacement. The data "mnist" are a
    subset of 5,000 from MNIST, and "moons" are 200 points on two interlocking half circles.

    Attributes
    ----------
    X : array
        The features, with a row for each example. A last column of ones serves for biases.
    y : array
        Each example's class, numbered from 0 in sorted order, as a float.
    classes : int
        How many classes there are.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class Logistic(ss.Classifier):
    ...     def dimension(self, variables):
    ...         return self.X.shape[1]
    ...
    ...     def batch_value(self, x, rows):
    ...         return np.mean(np.logaddexp(0, (1 - 2 * self.y[rows]) * (self.X[rows] @ x)))
    >>> result = ss.simulate(Logistic("moons", batch=8), ss.SGD(0.1), max_steps=1000)
    """

    cheap_gradient = False

    data = verbatim(
        REQUIRED, 'the examples: a CSV, Parquet or .npz file, a DataFrame, "mnist", "moons", or (features, labels)'
    )
    target = verbatim(
        None, "the column of labels, by name or number from 1; by default label, target, class, y or the last"
    )
    features = verbatim(None, 'the columns of features, such as ["age", 4, "6..20"]; by default all the others')
    decimal = verbatim(
        None, 'the decimal mark, "." or ",", where the numbers leave it in doubt; the other mark separates thousands'
    )
    header = verbatim(None, "whether a CSV file's first row names its columns, where that is in doubt")
    delimiter = verbatim(
        None, "the character between a CSV file's cells; commas, semicolons, tabs and bars are found without it"
    )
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
        self.X, self.y, self.classes = self.dataset.features, self.dataset.labels, self.dataset.classes

    def resolve(self, variables: Variables) -> Self:
        resolved = super().resolve(variables)
        if resolved.d != self.dimension(variables):
            raise InputError(f"d must be {self.dimension(variables)}, for these data")
        return resolved

    def draw(self, t: Real, random: Random) -> Batch:
        return random.integers(len(self.y), size=self.batch)

    def value(self, x: Array) -> Real:
        return self.batch_value(x, np.arange(len(self.y)))
