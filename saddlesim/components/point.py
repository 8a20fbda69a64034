"""A point of a landscape, in the landscape's own frame, and what holds on every side of it."""

from itertools import pairwise

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.control_flow import for_each_row, when
from saddlesim.compiler.derivatives import with_loops
from saddlesim.compiler.frontend.recording import cached_with_requirements
from saddlesim.compiler.linalg import eigenvalues_at_least
from saddlesim.compiler.passes import corners
from saddlesim.components.landscape import Landscape

_WITNESS_MARGIN = 1e-12  # so that rounding cannot let a stale witness overrule the factorisation
_SETTLED = 1e-3  # how well the curvatures at the near and the far probes agree, where they have a limit


def gaps(f: Real, gradient: Array, probe_f: Real, probe_gradient: Array) -> list[Array]:
    """How far f and the gradient at a probe are from those at the point. Leading axes may run over many."""
    return [np.abs(probe_f - f), np.max(np.abs(probe_gradient - gradient), axis=-1)]


def is_differentiable(f: Real, gradient: Array, f_gaps: Array, gradient_gaps: Array) -> Truth:
    """Whether neither f nor the gradient jumps, given their gaps at each of `corners.offsets`, along the last axis."""
    differentiable: Truth = np.True_
    for gap, size in ((f_gaps, np.abs(f)), (gradient_gaps, np.max(np.abs(gradient), axis=-1))):
        largest = [np.max(part, axis=-1) for part in np.split(gap, len(corners.DISTANCES), axis=-1)]
        for nearer, further in pairwise(largest):
            differentiable = differentiable & np.isfinite(nearer + further) & ~corners.is_jump(nearer, further, size)
    return differentiable


def least_of_all_sides(least_eigenvalues: Array) -> Array:
    """From the least eigenvalue at each of `corners.offsets`, along the last axis. NaN if it has no limit."""
    _, near, far = (np.min(part, axis=-1) for part in np.split(least_eigenvalues, len(corners.DISTANCES), axis=-1))
    return np.where(np.abs(near - far) <= _SETTLED * (1 + np.abs(far)), far, np.nan)


class Point:
    """Nothing is computed until it is read. Each method of the landscape gets its own copy of x."""

    def __init__(self, landscape: Landscape, x: Array) -> None:
        self.landscape, self.x = landscape, x

    @cached_with_requirements
    def f(self) -> Real:
        return with_loops(self.landscape.checked("value", self.landscape.value(self.x.copy()), ()))

    @cached_with_requirements
    def gradient(self) -> Array:
        return self.landscape.checked("gradient", self.landscape.gradient(self.x.copy()), self.x.shape)

    @cached_with_requirements
    def hessian(self) -> Array:
        """A matrix, or the diagonal of a separable landscape. At a corner it is that of one side."""
        shape = self.x.shape if self.landscape.separable else self.x.shape * 2
        return self.landscape.checked("hessian_at", self.landscape.hessian_at(self.x.copy()), shape)

    @cached_with_requirements
    def on_corner(self) -> Truth:
        return self.landscape.on_corner(self.x)

    def _probe(self, offset: Array) -> Point:
        return Point(self.landscape, corners.probe(self.x, offset))

    def _is_differentiable(self) -> Truth:
        def gaps_at(offset: Array) -> list[Array]:
            probe = self._probe(offset)
            return gaps(self.f, self.gradient, probe.f, probe.gradient)

        found = for_each_row(corners.offsets(len(self.x)), gaps_at, like=self.x)
        return is_differentiable(self.f, self.gradient, *found)

    def has_derivatives(self) -> bool:
        """At an ordinary point: whether the gradient exists, and the Hessian on each side could be computed."""
        if not self.on_corner:
            return True
        hessians = np.array([self._probe(offset).hessian for offset in corners.offsets(len(self.x))])
        if not (self._is_differentiable() and np.isfinite(hessians).all()):
            return False
        spectra = hessians if self.landscape.separable else np.linalg.eigvalsh(hessians)
        return bool(np.isfinite(least_of_all_sides(spectra.min(axis=1))))

    def is_flat(self, tau: Real) -> Truth:
        """Whether |gradient| <= tau. At a kink or a jump there is no gradient, so it is false."""
        flat = self.gradient @ self.gradient <= tau**2
        return when(flat, lambda: when(self.on_corner, self._is_differentiable, otherwise=flat), otherwise=flat)

    def _has_no_eigenvalue_below(self, bound: Real, witness: Array) -> tuple[Truth, Array]:
        if self.landscape.separable:
            return np.min(self.hessian) >= bound, witness
        return eigenvalues_at_least(self.hessian, bound, witness)

    def _curves_up_on_every_side(self, tau_h: Real) -> Truth:
        def on_one_side(offset: Array) -> list[Truth]:
            return [self._probe(offset)._has_no_eigenvalue_below(-tau_h, np.zeros(len(self.x)))[0]]

        offsets = corners.offsets(len(self.x), (corners.NEAR, corners.FAR))
        return np.all(for_each_row(offsets, on_one_side, like=self.x)[0])

    def _curves_up_around(self, tau_h: Real, passes: Truth) -> Truth:
        return when(self.on_corner, lambda: self._curves_up_on_every_side(tau_h), otherwise=passes)

    def _curves_up(self, tau_h: Real, downhill: Array) -> tuple[Truth, Array]:
        if self.landscape.separable:
            passes, downhill = self._has_no_eigenvalue_below(-tau_h, downhill)
        else:
            # Near a saddle this runs at nearly every step, so the last way down is tried before any factoring.
            curvature = downhill @ self.landscape.hessian_times(self.x.copy(), downhill)
            still_down = curvature < -(1 + _WITNESS_MARGIN) * tau_h * (downhill @ downhill)
            passes, downhill = when(
                ~still_down, lambda: self._has_no_eigenvalue_below(-tau_h, downhill), otherwise=(np.False_, downhill)
            )
        return when(passes, lambda: self._curves_up_around(tau_h, passes), otherwise=passes), downhill

    def is_second_order_stationary(self, tau: Real, tau_h: Real, downhill: Array) -> tuple[Truth, Array]:
        """Whether |gradient| <= tau, and lambda_min(Hessian) >= -tau_h on every side.

        `downhill` is the last direction of negative curvature that was found. It only saves time, and is
        returned with the answer, brought up to date.
        """
        return when(self.is_flat(tau), lambda: self._curves_up(tau_h, downhill), otherwise=(np.False_, downhill))
