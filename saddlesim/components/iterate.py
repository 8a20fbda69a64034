"""One point of one run, as components see it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.compiler.frontend.recording import cached_with_requirements
from saddlesim.compiler.values import as_array, own_copy
from saddlesim.components.landscape import Batch, Landscape
from saddlesim.components.nesting import vars_of
from saddlesim.components.noise import Noise
from saddlesim.components.point import Point
from saddlesim.components.rotation import Frame, TurnedLandscape
from saddlesim.errors import InputError


class _NoiseDraw(NamedTuple):
    """A step's noise, and what is needed to draw it again at another point."""

    sample: Array
    state_before: dict[str, object]
    stream_before: Random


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

    Examples
    --------
    `g_at`, `gradient_at`, `f_at` and `hessian_times` look beyond the point itself:

    >>> import saddlesim as ss
    >>> class Extragradient(ss.Optimizer):
    ...     def direction(self, g, here):
    ...         return here.g_at(here.x - self.eta * g)
    >>> result = ss.simulate(ss.Staib(), Extragradient(0.01), noise=ss.Gaussian(), max_steps=1000)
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
        self._x, self.streams = x, streams
        self.t, self.d = t, len(x)
        self.landscape = landscape if rotation is None else TurnedLandscape(landscape, self._frame)
        self.own_frame = Point(landscape, self._frame.turned_back(x))
        self._noise = noise
        self.own_noise = None if noise is None else noise.at(t, self.own_frame.x).with_landscape(landscape)
        self._noise_without_state = {} if noise is None else vars_of(self.own_noise)

    def _handed_out[T](self, value: T) -> T:
        return own_copy(value, like=self._x)

    def _stream(self, purpose: str) -> Random:
        if self.streams is None:
            raise InputError("there is nothing to draw from before the first step; draw when here.t == 1 instead")
        return self.streams[purpose]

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

    @cached_with_requirements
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

    @cached_with_requirements
    def _batch(self) -> Batch:
        return self.own_frame.landscape.draw(self.t, self._stream("minibatch"))

    def _sample(self, noise: Noise, point: Point, random: Random) -> Array:
        return noise.checked("sample", noise.sample(point.x.copy(), random), (self.d,))

    @cached_with_requirements
    def _noise_draw(self) -> _NoiseDraw | None:
        if self.own_noise is None:
            return None
        random, stateless = self._stream("noise"), self._noise_without_state
        attributes = vars_of(self.own_noise).items()
        state = {name: value for name, value in attributes if name not in stateless or stateless[name] is not value}
        state_before, stream_before = deepcopy((state, random))
        return _NoiseDraw(self._sample(self.own_noise, self.own_frame, random), state_before, stream_before)

    def _added_noise_at(self, point: Point) -> Array | None:
        """What the noise would have drawn at another point, from the same state and the same random numbers."""
        draw = self._noise_draw
        if self._noise is None or draw is None:
            return None
        state, random = deepcopy((draw.state_before, draw.stream_before))
        noise = self._noise.at(self.t, point.x).with_landscape(point.landscape)
        for name, value in state.items():
            setattr(noise, name, value)
        return self._sample(noise, point, random)

    def _gradient_of_batch(self, point: Point) -> Array:
        landscape = point.landscape
        if not landscape.sampled:
            return point.gradient
        return landscape.checked("batch_gradient", landscape.batch_gradient(point.x.copy(), self._batch), (self.d,))

    @cached_with_requirements
    def _g(self) -> Array:
        g = self._gradient_of_batch(self.own_frame)
        return self.turned(g if self._noise_draw is None else g + self._noise_draw.sample)

    @property
    def g(self) -> Array:
        return self._handed_out(self._g)

    def _own_vector(self, vector: Array, method: str) -> Array:
        """A method's argument, in the landscape's own frame."""
        vector = as_array(vector)
        if np.shape(vector) != (self.d,):
            raise InputError(f"here.{method} takes a vector of shape ({self.d},), not of shape {np.shape(vector)}")
        return self._frame.turned_back(self._handed_out(vector).astype(float))

    def _point(self, x: Array, method: str) -> Point:
        return Point(self.own_frame.landscape, self._own_vector(x, method))

    def g_at(self, x: Array) -> Array:
        """This step's stochastic gradient at another point: with the same batch, and the same random draws.

        A noise that depends on x is taken at that point. One with a state still moves on only once in a step.
        """
        _ = self._g  # it makes the step's draws, if they are not made yet
        point = self._point(x, "g_at")
        g, noise = self._gradient_of_batch(point), self._added_noise_at(point)
        return self._handed_out(self.turned(g if noise is None else g + noise))

    def gradient_at(self, x: Array) -> Array:
        """The true gradient at another point."""
        return self._handed_out(self.turned(self._point(x, "gradient_at").gradient))

    def f_at(self, x: Array) -> Real:
        """The true f at another point."""
        return self._point(x, "f_at").f

    def hessian_times(self, v: Array) -> Array:
        """The true Hessian here, times a vector. Unless the landscape gives `hessian_at`, no matrix is formed."""
        landscape = self.own_frame.landscape
        product = landscape.hessian_times(self.own_frame.x.copy(), self._own_vector(v, "hessian_times"))
        return self._handed_out(self.turned(landscape.checked("hessian_times", product, (self.d,))))

    def loss(self, x: Array) -> Real:
        """This step's loss at any point. Its gradient here is `g`, so added noise is a linear term."""
        landscape, own_x = self.own_frame.landscape, self._frame.turned_back(x)
        loss = landscape.batch_value(own_x.copy(), self._batch) if landscape.sampled else Point(landscape, own_x).f
        return loss if self._noise_draw is None else loss + self._noise_draw.sample @ own_x
