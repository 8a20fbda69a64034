"""Power laws, best values and interpolation, for every row of a draws array at once.

A draws array (see `resampling`) has a column for each value of x. Where x is itself an estimate,
the slopes take draws of it too, so that its error counts.
"""

import numpy as np

_ROWS_AT_ONCE = 64  # a large sweep has many points

_MOST_UNEVEN = 2.5  # across a much wider gap, a parabola can dip far below all that was measured


def log(values: np.ndarray) -> np.ndarray:
    """The logarithm, with NaN for whatever a logarithmic axis cannot hold."""
    return np.log(np.where((values > 0) & (values < np.inf), values, np.nan))


def fittable(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Which points a power law can pass through: those whose x and y are both positive and finite."""
    return np.isfinite(log(x)) & np.isfinite(log(y))


def _unknown(draws: np.ndarray) -> np.ndarray:
    return np.full(len(draws), np.nan)


def _line_by_row(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centred = x - x.mean(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        slope = (centred * y).sum(axis=1) / (centred * centred).sum(axis=1)
    return slope, y.mean(axis=1) - slope * x.mean(axis=1)


def power_law(x: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The exponent and the log of the factor, by least squares on logarithms.

    Points whose estimate is zero or was not reached are left out. Fewer than two give NaN.
    """
    estimates = np.atleast_2d(x)[0]
    usable = fittable(estimates, draws[0])
    if len(set(log(estimates[usable]))) < 2:
        return _unknown(draws), _unknown(draws)
    log_x = log(x[..., usable])
    if x.ndim == 2:
        return _line_by_row(log_x, log(draws[:, usable]))
    # The slope and the mean are both weighted sums of log y.
    centred = log_x - log_x.mean()
    weights = np.column_stack([centred / (centred @ centred), np.full(len(log_x), 1 / len(log_x))])
    sums = [
        log(draws[first : first + _ROWS_AT_ONCE, usable]) @ weights for first in range(0, len(draws), _ROWS_AT_ONCE)
    ]
    slope, mean_log_y = np.vstack(sums).T
    return slope, mean_log_y - slope * log_x.mean()


def slope_through_all(x: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """The exponent of `power_law`, or NaN if some point's estimate is zero or was not reached."""
    if np.isnan(log(draws[0])).any():
        return _unknown(draws)
    slope, _ = power_law(x, draws)
    return slope


def local_slopes(x: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The inner points of a sorted x, and draws of the exponent through each one and its two neighbours."""
    inner = np.atleast_2d(x)[0, 1:-1]
    slopes = np.empty((len(draws), len(inner)))
    for first in range(len(inner)):
        three = slice(first, first + 3)
        slopes[:, first] = slope_through_all(x[..., three], draws[:, three])
    return inner, slopes


def lowest(x: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where y is least and its value there, from a parabola in logarithms through three points.

    x is sorted and positive. A least value at either end of the range has no known place, which is
    then NaN. Where no parabola can be drawn or trusted, the least point itself is given.
    """
    rows = np.arange(len(draws))
    best = np.argmin(draws, axis=1)
    least = draws[rows, best]
    if len(x) < 3:
        return _unknown(draws), least
    middle = np.clip(best, 1, len(x) - 2)
    three = np.array([middle - 1, middle, middle + 1])
    with np.errstate(all="ignore"):
        is_decay = is_spaced_from_one(x)
        axis = log(1 - x if is_decay else x)
        log_place, log_value = _vertex(axis[three], log(draws[rows, three]))
        is_inner = best == middle
        has_vertex = is_inner & np.isfinite(log_place) & (_unevenness(axis)[middle - 1] <= _MOST_UNEVEN)
        place = np.where(has_vertex, 1 - np.exp(log_place) if is_decay else np.exp(log_place), x[best])
        value = np.where(has_vertex, np.exp(log_value), least)
    return np.where(is_inner & np.isfinite(least), place, np.nan), value


def is_spaced_from_one(x: np.ndarray) -> bool:
    """Whether sorted values are decay rates such as 0.9, 0.99 and 0.999, which are evenly spaced in log(1 - x)."""
    if not 0.9 <= x[-1] < 1:
        return False
    with np.errstate(all="ignore"):
        return bool(len(x) < 3 or x[0] == 0 or _unevenness(log(1 - x)).max() < _unevenness(log(x)).max())


def _unevenness(axis: np.ndarray) -> np.ndarray:
    """For each inner point, its wider gap to a neighbour over its narrower one."""
    gaps = np.abs(np.diff(axis))
    return np.maximum(gaps[1:] / gaps[:-1], gaps[:-1] / gaps[1:])


def _vertex(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The turning point of the parabola through three points, in Newton's form of divided differences."""
    left_slope = (y[1] - y[0]) / (x[1] - x[0])
    right_slope = (y[2] - y[1]) / (x[2] - x[1])
    bend = (right_slope - left_slope) / (x[2] - x[0])
    place = (x[0] + x[1]) / 2 - left_slope / (2 * bend)
    return place, y[0] + (place - x[0]) * (left_slope + bend * (place - x[1]))


def interpolate(levels: np.ndarray, draws: np.ndarray, level: float) -> np.ndarray:
    """y where `levels` last crosses `level`, linearly in logarithms; NaN if it never does.

    `levels` and `draws` are draws of two quantities at the same points.
    """
    if draws.shape[1] < 2:
        return _unknown(draws)
    gap = log(levels) - np.log(level)
    log_y = log(draws)
    crosses = gap[:, :-1] * gap[:, 1:] <= 0  # between a point and the next
    last = crosses.shape[1] - 1 - np.argmax(crosses[:, ::-1], axis=1)
    rows = np.arange(len(draws))
    before, after = (rows, last), (rows, last + 1)
    with np.errstate(all="ignore"):
        share = gap[before] / (gap[before] - gap[after])
        y = np.exp(log_y[before] + share * (log_y[after] - log_y[before]))
    return np.where(crosses.any(axis=1), y, np.nan)
