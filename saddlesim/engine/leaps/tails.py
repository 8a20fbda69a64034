"""How far the noise of many steps is from the normal law that a leap draws from.

A built-in noise states its covariance and its tails. A user's noise and a landscape's batches are sampled first.
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.cell import Cell
from saddlesim.components.iterate import Iterate
from saddlesim.components.landscape import Batch
from saddlesim.components.matrices import diagonal
from saddlesim.components.noise import Noise
from saddlesim.errors import InputError

_DRAWS_OF_A_NOISE, _DRAWS_OF_BATCHES = 16384, 4096
_MOST_COORDINATES = 4
_DIFFERENCE = 1e-5  # the step of a central difference
_ROUNDING = 1e-16  # a variance below this is lost in such a difference
_STANDARD_ERRORS = 6
_SLACK = 0.02  # for draws of one size, whose variance has no standard error
_ASIDE = 0.1  # a start is often a special point, at which the noise vanishes
_HIGHEST_TRUSTED_KURTOSIS = 20  # a sample that shows more may come from a law that has no fourth moment


def _by_edgeworth(kurtosis: Real, steps: Real, *, symmetric: bool) -> Real:
    """The first terms of Edgeworth's series. No skewness exceeds the root of kurtosis - 1."""
    of_kurtosis = np.maximum(kurtosis - 3, 0) / steps / 4
    if symmetric:
        return of_kurtosis
    return np.maximum(of_kurtosis, np.sqrt(np.maximum(kurtosis - 1, 0) / steps) / 12)


def error_of_normal_noise(cell: Cell, here: Iterate, steps: Real) -> Real:
    """The relative error in times from taking the sum of so many steps' noise for normal."""
    assert cell.leap is not None
    noise, sampled = here.own_noise, cell.leap.sampled_kurtosis
    of_batches = _by_edgeworth(sampled, steps, symmetric=False) if cell.landscape.sampled else 0.0
    if noise is None:
        return of_batches
    stated, index = noise.largest_kurtosis(), noise.tail_index()
    of_light_tails = _by_edgeworth(np.where(stated < np.inf, stated, sampled), steps, symmetric=noise.symmetric)
    # The share of the variance that lies in draws too rare to come within these steps.
    of_heavy_tails = (np.minimum(index, 4) - 1) * steps ** (1 - np.minimum(index, 4) / 2)
    return np.maximum(of_batches, np.where(index <= 4, of_heavy_tails, of_light_tails))


def _kurtosis_of_draws(what: str, draw: Callable[[int, np.ndarray], Array], draws: int, covariance: Array) -> float:
    """The largest among the noisiest coordinates. Draws that do not have this covariance are refused.

    `draw(t, coordinates)` gives those coordinates of the noise of step t.
    """
    variances = diagonal(covariance)
    chosen = np.argsort(-variances, kind="stable")[:_MOST_COORDINATES]
    squares = np.array([draw(t, chosen) for t in range(1, draws + 1)]) ** 2
    largest = 0.0
    for stated, column in zip(variances[chosen], squares.T, strict=True):
        found = column.mean()
        if not np.isfinite(stated + found) or max(stated, found) <= np.finfo(float).eps * variances.max():
            continue
        kurtosis = np.mean((column / found) ** 2) if found > 0 else 1.0
        tolerance = _SLACK + _STANDARD_ERRORS * np.sqrt(max(kurtosis - 1, 0) / draws)
        if abs(found - stated) > tolerance * stated:
            raise InputError(
                f"{draws:,} draws of {what} have a mean square of {found:.3g} where its covariance says {stated:.3g}; "
                "either that is wrong, or it rests on draws too rare for a leap"
            )
        largest = max(largest, kurtosis)
    return largest


def _kurtosis_of_batches(here: Iterate, random: Random) -> float:
    point = here.own_frame
    landscape, gradient = point.landscape, point.gradient

    def slope(batch: Batch, coordinate: int) -> Real:
        """Outside a kernel, this is hundreds of times faster than automatic differentiation."""
        step = np.zeros(len(point.x))
        step[coordinate] = _DIFFERENCE
        rise = landscape.batch_value(point.x + step, batch) - landscape.batch_value(point.x - step, batch)
        return rise / (2 * _DIFFERENCE)

    def draw(t: int, coordinates: np.ndarray) -> Array:
        batch = landscape.draw(float(t), random)
        if landscape.defines("batch_gradient"):
            return (landscape.batch_gradient(point.x.copy(), batch) - gradient)[coordinates]
        return np.array([slope(batch, coordinate) for coordinate in coordinates]) - gradient[coordinates]

    covariance = np.asarray(landscape.covariance(point.x.copy()))
    if covariance.max() <= _ROUNDING:
        return 0.0
    return _kurtosis_of_draws(f"the batch noise of {landscape.name}", draw, _DRAWS_OF_BATCHES, covariance)


def _kurtosis_of_noise(noise: Noise, x: Array, random: Random) -> float:
    """0 if the noise states its tails itself."""

    def draw(t: int, coordinates: np.ndarray) -> Array:
        return noise.checked("sample", noise.sample(x.copy(), random), x.shape)[coordinates]

    if noise.tail_index() <= 4:
        return 0.0  # no sample can confirm such a variance
    kurtosis = _kurtosis_of_draws(noise.name, draw, _DRAWS_OF_A_NOISE, np.asarray(noise.covariance(x.copy())))
    if noise.largest_kurtosis() < np.inf:
        return 0.0
    if kurtosis > _HIGHEST_TRUSTED_KURTOSIS:
        raise InputError(
            f"{noise.name} has heavy tails (its draws show a kurtosis of {kurtosis:.0f}), so many of them may be far "
            "from normal; define largest_kurtosis or tail_index, or set leap = 0"
        )
    return kurtosis


def sampled_kurtosis(cell: Cell) -> float:
    """The largest kurtosis that draws show at the start and beside it, where none is stated; otherwise 0.

    It is rounded up to a power of 2, so that the last bits of the draws do not decide a run's path.
    """
    has_users_noise = cell.noise is not None and not cell.noise.is_built_in()
    if not (has_users_noise or cell.landscape.sampled):
        return 0.0
    random, start = cast(Random, np.random.default_rng(0)), cell.first_point()
    largest = 3.0
    for x in (start, start + _ASIDE * random.standard_normal(cell.d)):
        here = cell.iterate(x)
        if cell.landscape.sampled:
            largest = max(largest, _kurtosis_of_batches(here, random))
        if has_users_noise and here.own_noise is not None:
            largest = max(largest, _kurtosis_of_noise(here.own_noise, here.own_frame.x, random))
    return float(2 ** np.ceil(np.log2(largest)))
