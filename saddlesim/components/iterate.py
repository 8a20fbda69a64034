"""One point of one run, as components see it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.compiler.values import own_copy
from saddlesim.components.landscape import Batch, Landscape
from saddlesim.components.noise import Noise
from saddlesim.components.point import Point
from saddlesim.components.rotation import Frame, TurnedLandscape
from saddlesim.errors import InputError


class Iterate:
    """The position before a step, and what is true there. Methods of components get it as `here`.

    Nothing is computed until it is read. Each read gives a new array, which the reader may change.
    Under `rotate`, all of it is in the turned frame, where the optimizer works.

    Attributes
    ----------
    x : array
        The position.
    t : float
        The number of the step that starts here, from 1.
    f, gradient, grad_norm_squared, hessian
        Of the true function.
    g : array
        This step's stochastic gradient. A stop rule may not read it.
    covariance, variance : array
        The covariance matrix of g, and its diagonal.
    random
        The optimizer's own random stream.
    landscape
        The landscape, whose methods take other points in the same frame.
    own_frame : Point
        The point in the landscape's own frame, for tests that turning does not affect.
    """

    def __init__(
        self,
        landscape: Landscape,
        noise: Noise | None,
        rotation: Array | None,
        x: Array,
        t: Real = 1.0,
        streams: Mapping[str, Random] | None = None,
    ) -> None:
        self._frame = Frame(rotation)
        self._x, self._streams = x, streams
        self.t, self.d = t, len(x)
        self.landscape = landscape if rotation is None else TurnedLandscape(landscape, self._frame)
        self.own_frame = Point(landscape, self._frame.turned_back(x))
        self.own_noise = None if noise is None else noise.at(t, self.own_frame.x)

    def _handed_out[T](self, value: T) -> T:
        return own_copy(value, like=self._x)

    def _stream(self, purpose: str) -> Random:
        if self._streams is None:
            raise InputError("there is nothing to draw from before the first step; draw when here.t == 1 instead")
        return self._streams[purpose]

    @property
    def x(self) -> Array:
        return self._handed_out(self._x)

    @property
    def random(self) -> Random:
        return self._stream("optimizer")

    def turned(self, vector: Array) -> Array:
        """A vector of the landscape's own frame, in the optimizer's."""
        return self._frame.turned(vector)

    @property
    def f(self) -> Real:
        return self.own_frame.f

    @property
    def gradient(self) -> Array:
        return self._handed_out(self.turned(self.own_frame.gradient))

    @property
    def grad_norm_squared(self) -> Real:
        return self.own_frame.gradient @ self.own_frame.gradient

    @property
    def hessian(self) -> Array:
        return self._handed_out(self._frame.turned_matrix(self.own_frame.hessian))

    @property
    def compact_hessian(self) -> Array:
        """The Hessian, or its diagonal if the rest is known to be zero."""
        return self._handed_out(self.own_frame.hessian) if self._frame.rotation is None else self.hessian

    @cached_property
    def _own_covariance(self) -> Array:
        """A matrix, or its diagonal if the rest is zero."""
        landscape = self.own_frame.landscape
        sources: list[Landscape | Noise] = [landscape] if landscape.sampled else []
        if self.own_noise is not None:
            sources.append(self.own_noise)
        shapes = (self.d,), (self.d, self.d)
        parts = [each.checked("covariance", each.covariance(self.own_frame.x.copy()), *shapes) for each in sources]
        if len(parts) < 2:
            return parts[0] if parts else np.zeros(self.d)
        if parts[0].ndim != parts[1].ndim:
            parts = [np.diag(part) if part.ndim == 1 else part for part in parts]
        return parts[0] + parts[1]

    @property
    def covariance(self) -> Array:
        return self._handed_out(self._frame.turned_matrix(self._own_covariance))

    @property
    def compact_covariance(self) -> Array:
        """The covariance of g, or its diagonal if the rest is known to be zero."""
        return self._handed_out(self._own_covariance) if self._frame.rotation is None else self.covariance

    @property
    def noise_is_symmetric(self) -> bool:
        """Whether g - gradient is known to have the same law as its negative. That of a batch is not."""
        return not self.own_frame.landscape.sampled and (self.own_noise is None or self.own_noise.symmetric)

    @property
    def symmetric_kurtosis(self) -> Real:
        """A bound on the kurtosis of g in any direction, and at least 3. Infinite unless the noise is symmetric."""
        if not self.noise_is_symmetric:
            return np.inf
        return 3.0 if self.own_noise is None else np.maximum(self.own_noise.largest_kurtosis(), 3.0)

    @property
    def variance(self) -> Array:
        is_at_hand = self._frame.rotation is None and self._own_covariance.ndim == 1
        return self._handed_out(self._own_covariance if is_at_hand else np.diag(self.covariance))

    @cached_property
    def _batch(self) -> Batch:
        return self.own_frame.landscape.draw(self.t, self._stream("minibatch"))

    @cached_property
    def _added_noise(self) -> Array | None:
        noise = self.own_noise
        if noise is None:
            return None
        return noise.checked("sample", noise.sample(self.own_frame.x.copy(), self._stream("noise")), (self.d,))

    @cached_property
    def _g(self) -> Array:
        landscape = self.own_frame.landscape
        if landscape.sampled:
            g = landscape.batch_gradient(self.own_frame.x.copy(), self._batch)
            g = landscape.checked("batch_gradient", g, (self.d,))
        else:
            g = self.own_frame.gradient
        return self.turned(g if self._added_noise is None else g + self._added_noise)

    @property
    def g(self) -> Array:
        return self._handed_out(self._g)

    def loss(self, x: Array) -> Real:
        """This step's loss at any point. Its gradient here is `g`, so added noise is a linear term."""
        landscape, own_x = self.own_frame.landscape, self._frame.turned_back(x)
        loss = landscape.batch_value(own_x.copy(), self._batch) if landscape.sampled else Point(landscape, own_x).f
        return loss if self._added_noise is None else loss + self._added_noise @ own_x
