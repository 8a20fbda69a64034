"""A network with one hidden layer, on a user's data."""

import numpy as np

from saddlesim.arrays import Array, Integers, Real
from saddlesim.components.parameters import NOT_NEGATIVE, Variables, number, size
from saddlesim.landscapes.classifier import Classifier


class MLP(Classifier, name="mlp"):
    """The mean cross-entropy of the scores tanh(X W1) W2 + b + log(shares), plus l2 |x|^2 / 2.

    x holds W1, W2 and b, each row by row. W1 has a row for each feature and a last one of biases, and a column
    for each hidden unit. `shares` are the classes' shares of the examples, which make x = 0 stationary for any data.
    That is a saddle if the classes' mean features differ and l2 is small. No batch moves the weights from there,
    so give the runs a random start, or a noise.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.MLP("moons", hidden=4)
    >>> result = ss.simulate(landscape, ss.Adam(0.01), start="random", max_steps=1000)
    """

    data = Classifier.data.with_default("moons")
    hidden = size(8, "the hidden units", "[1, 10000]")
    l2 = number(0.0, "the weight of the penalty", NOT_NEGATIVE)
    batch = 16

    def dimension(self, variables: Variables) -> int:
        return (self.X.shape[1] + self.classes) * self.early("hidden", variables) + self.classes

    def prepare(self) -> None:
        self.log_shares = np.log(np.bincount(self.y.astype(int)) / len(self.y))
        self.penalised = self.l2 > 0

    def batch_value(self, x: Array, batch: Integers) -> Real:
        W1, W2, b = np.split(x, [self.X.shape[1] * self.hidden, self.d - self.classes])
        activations = np.tanh(self.X[batch] @ W1.reshape(-1, self.hidden))
        scores = activations @ W2.reshape(self.hidden, -1) + (b + self.log_shares)
        scores = scores - np.max(scores, axis=1, keepdims=True)  # so that no exponential overflows
        is_right = self.y[batch][:, None] == np.arange(self.classes)
        loss = np.mean(np.log(np.sum(np.exp(scores), axis=1)) - np.sum(is_right * scores, axis=1))
        return loss + self.l2 / 2 * (x @ x) if self.penalised else loss
