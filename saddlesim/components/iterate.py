"""One point of one run, as components see it."""

from collections.abc import Callable, Mapping
from functools import cached_property, reduce, wraps
from typing import Any

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.noise import Noise
from saddlesim.tracing.primitives import Array, is_expired, settled


def _once(compute: Callable[["Iterate"], Array]) -> Any:
    @wraps(compute)
    def read(self: "Iterate") -> Array:
        if compute not in self._known or is_expired(self._known[compute]):
            self._known[compute] = compute(self)
        return settled(self._known[compute])  # a new object, which its reader may replace in place

    return property(read)


class Iterate:
    """The position `x` before step `t`, and what is true there. Nothing is computed until it is read.

    `rotate` turns the landscape and the noise together. `x`, `gradient` and `hessian` are in the
    turned frame, which the optimizer sees; the `local` ones are in the landscape's own.
    """

    def __init__(
        self,
        landscape: Landscape,
        noise: Noise | None,
        rotation: Array,
        x: Array,
        t: Array = 1.0,
        streams: Mapping[str, Any] | None = None,
    ) -> None:
        self.landscape, self.rotation = landscape, rotation
        self._x, self.t, self.d = x, t, len(x)
        self._noise, self._streams = noise, streams or {}
        self._known: dict[Callable, Array] = {}

    @property
    def x(self) -> Array:
        return settled(self._x)

    @cached_property
    def noise(self) -> Noise | None:
        """The noise, with its formulas in x worked out."""
        return self._noise and self._noise.at(self.t, self.local_x)

    @property
    def random(self) -> Any:
        """The optimizer's own random stream."""
        return self._streams["optimizer"]

    def turned(self, vector: Array) -> Array:
        return vector if self.rotation is None else self.rotation @ vector

    def _turned_matrix(self, matrix: Array) -> Array:
        if self.rotation is None:
            return np.diag(matrix) if np.ndim(matrix) == 1 else matrix
        return (self.rotation * matrix if np.ndim(matrix) == 1 else self.rotation @ matrix) @ self.rotation.T

    @_once
    def local_x(self) -> Array:
        return self.x if self.rotation is None else self.x @ self.rotation

    @_once
    def f(self) -> Array:
        return self.landscape.checked("value", self.landscape.value(self.local_x), ())

    @_once
    def local_gradient(self) -> Array:
        return self.landscape.checked("gradient", self.landscape.gradient(self.local_x), (self.d,))

    @_once
    def gradient(self) -> Array:
        return self.turned(self.local_gradient)

    @_once
    def grad_norm_squared(self) -> Array:
        return self.local_gradient @ self.local_gradient

    @_once
    def local_hessian(self) -> Array:
        """A matrix, or the diagonal of a separable landscape."""
        shape = (self.d,) if self.landscape.separable else (self.d, self.d)
        return self.landscape.checked("hessian_at", self.landscape.hessian_at(self.local_x), shape)

    @_once
    def hessian(self) -> Array:
        return self._turned_matrix(self.local_hessian)

    @_once
    def _local_covariance(self) -> Array:
        sources: list[Any] = [self.landscape] * self.landscape.sampled
        sources += [self.noise] if self.noise else []
        parts = [
            source.checked("covariance", source.covariance(self.local_x), (self.d,), (self.d, self.d))
            for source in sources
        ]
        if len({np.ndim(part) for part in parts}) > 1:
            parts = [np.diag(part) if np.ndim(part) == 1 else part for part in parts]
        return reduce(np.add, parts) if parts else np.zeros(self.d)

    @_once
    def covariance(self) -> Array:
        """The covariance matrix of a stochastic gradient."""
        return self._turned_matrix(self._local_covariance)

    @_once
    def variance(self) -> Array:
        """The diagonal of `covariance`."""
        if self.rotation is None and np.ndim(self._local_covariance) == 1:
            return self._local_covariance
        return np.diag(self.covariance)

    @cached_property
    def _draws(self) -> tuple[Any, Array]:
        """This step's batch and its added noise."""
        batch = self.landscape.draw(self.t, self._streams["minibatch"]) if self.landscape.sampled else None
        if (noise := self.noise) is None:
            return batch, None
        return batch, noise.checked("sample", noise.sample(self.local_x, self._streams["noise"]), (self.d,))

    @_once
    def g(self) -> Array:
        """This step's stochastic gradient."""
        landscape, (batch, added) = self.landscape, self._draws
        g = landscape.batch_gradient(self.local_x, batch) if landscape.sampled else self.local_gradient
        g = landscape.checked("batch_gradient", g, (self.d,))
        return self.turned(g if added is None else g + added)

    def loss(self, local_x: Array) -> Array:
        """This step's loss at any point. Its gradient here is `g`, so added noise is a linear term."""
        landscape, (batch, added) = self.landscape, self._draws
        loss = landscape.batch_value(local_x, batch) if landscape.sampled else landscape.value(local_x)
        return loss if added is None else loss + added @ local_x

    def projected(self, x: Array) -> Array:
        """The nearest point in the landscape's box."""
        if self.landscape.box is None:
            return x
        return self.turned(self.landscape.project(x if self.rotation is None else x @ self.rotation))
