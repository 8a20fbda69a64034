"""What a landscape must or may define."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from saddlesim.arrays import Array, Random, Real, Truth
from saddlesim.compiler import derivatives
from saddlesim.compiler.passes import corners
from saddlesim.components import parameters as declare
from saddlesim.components.component import Component
from saddlesim.components.inheritance import ANY_HELPER, BYPASSED_HELPER
from saddlesim.components.large_arrays import share_large_arrays
from saddlesim.components.minimiser import check_minimiser
from saddlesim.components.parameters import Variables, is_list
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_D

if TYPE_CHECKING:
    from saddlesim.components.point import Point

type Batch = Any
"""Whatever a landscape's `draw` returns."""

_MAY_CHANGE_F = ("value", "batch_value", "prepare", "resolve", ANY_HELPER)


class Landscape(Component):
    """The function f. Only `value` is required: the derivatives that are not given are derived from it.

    Examples
    --------
    >>> import saddlesim as ss
    >>> class Ring(ss.Landscape):
    ...     radius: float = 1.0
    ...
    ...     def value(self, x):
    ...         return (x @ x - self.radius**2) ** 2
    >>> result = ss.simulate(Ring(d=3), ss.SGD(0.01), noise=ss.Gaussian(0.1), stop=ss.SecondOrder(0.1))
    """

    kind = "landscape"
    follows_from = {
        "gradient": ("value", BYPASSED_HELPER),
        "default_minimiser": _MAY_CHANGE_F,
        "separable": (*_MAY_CHANGE_F, "gradient"),
        "smooth": (*_MAY_CHANGE_F, "gradient"),
        "hessian_at": (*_MAY_CHANGE_F, "gradient", "separable"),  # it goes with the flag, which sets its shape
        "hessian_times": (*_MAY_CHANGE_F, "gradient", "hessian_at"),
        "cheap_gradient": ("value", "gradient"),
        "batch_value": ("value",),
        "batch_gradient": ("value", "batch_value", BYPASSED_HELPER),
        "covariance": ("value", "draw", "batch_value", "batch_gradient", BYPASSED_HELPER),
    }
    default_d: ClassVar[int] = 2
    separable = False  # f is a sum over coordinates, and `hessian_at` gives only the diagonal
    sampled = False  # each step sees one batch: define `draw` and `batch_value`
    cheap_gradient = False  # though it is `sampled`, its true gradient needs no pass over the samples
    smooth = False  # the derivatives are right even on a tie of `abs`, `max` and the like, so none is looked for

    d = declare.size(None, "the dimension, where no vector gives it; for most landscapes 2", f"[1, {MAX_D}]")
    start = declare.vector(None, "where runs start; it wins over the scenario's start")
    box = declare.bounds(None, "[low, high], or such a pair for each coordinate; steps are projected onto it")
    minimiser = declare.vector(None, "a point where f is least, for f_star and regret, if the landscape knows none")

    def value(self, x: Array) -> Real:
        """f(x), as one number."""
        raise self.lacks("value")

    def _checked_value(self, x: Array) -> Real:
        return self.checked("value", self.value(x), ())

    def gradient(self, x: Array) -> Array:
        """The gradient of `value`. It is NaN outside the domain, which ends a run as diverged."""
        return derivatives.gradient(self._checked_value, x, self.smooth)

    def _checked_gradient(self, x: Array) -> Array:
        return self.checked("gradient", self.gradient(x), (self.d,))

    def on_corner(self, x: Array) -> Truth:
        """Whether x is exactly on a tie of `abs`, `max`, `sign` or a comparison, or at zero under a root."""
        found: Truth = np.False_
        if self.smooth or derivatives.is_nested(x):
            return found
        for name, method in {"value": self.value, "gradient": self.gradient, "hessian_at": self.hessian_at}.items():
            if self.defines(name):
                found = found | derivatives.on_corner(method, x)
        return found

    def _off_corners(self, x: Array) -> Array:
        """On a corner the rules give a wrong Hessian even for a smooth f, such as abs(x)^2. Beside it they do not."""
        return np.where(self.on_corner(x), corners.probe(x, corners.FAR * corners.directions(self.d)[0]), x)

    def hessian_at(self, x: Array) -> Array:
        """The Hessian matrix, or only its diagonal if the landscape is `separable`."""
        if self.separable:
            return derivatives.column_sums(self._checked_gradient, self._off_corners(x))
        return derivatives.jacobian(self._checked_gradient, self._off_corners(x))

    def hessian_times(self, x: Array, v: Array) -> Array:
        """The Hessian at x, times v."""
        if not self.defines("hessian_at"):
            return derivatives.vector_jacobian(self._checked_gradient, self._off_corners(x), v)
        hessian = self.checked("hessian_at", self.hessian_at(x), (self.d,) if self.separable else (self.d, self.d))
        return hessian * v if self.separable else hessian @ v

    def passes_over_data(self) -> bool:
        """Whether f and its gradient cost a pass over all the samples, of which a step sees only a batch."""
        return self.sampled and not self.cheap_gradient

    def has_diverged(self, point: Point) -> Truth:
        """Whether x or the gradient is not finite, or their squares overflow.

        It is asked at every step, so it takes no pass over the samples. A fault in a batch shows in the next x.
        """
        if self.passes_over_data():
            return np.logical_not(np.all(point.x**2 < np.inf))  # a sum would be slow for a lone run
        return np.logical_not(point.gradient @ point.gradient + point.x @ point.x < np.inf)

    def draw(self, t: Real, random: Random) -> Batch:
        """The batch that step t sees."""
        raise self.lacks("draw")

    def batch_value(self, x: Array, batch: Batch, /) -> Real:
        """The loss on one batch. Its mean over batches is `value`."""
        raise self.lacks("batch_value")

    def batch_gradient(self, x: Array, batch: Batch, /) -> Array:
        """The gradient of `batch_value`, which is derived unless a subclass gives it."""

        def loss(x: Array) -> Real:
            return self.checked("batch_value", self.batch_value(x, batch), ())

        return derivatives.gradient(loss, x, self.smooth)

    def covariance(self, x: Array) -> Array:
        """The covariance matrix of `batch_gradient`, or its diagonal if the rest is zero."""
        raise self.lacks("covariance")

    def default_start(self) -> np.ndarray:
        """Where runs start, unless a `start` is given. By default it is the origin."""
        return np.zeros(self.d)

    def default_minimiser(self) -> np.ndarray | None:
        """A point where f is least, if one is known."""
        return None

    def f_star(self) -> float | None:
        """The least value of f, if a minimiser is known."""
        return None if self.minimiser is None else float(self._checked_value(self.minimiser.copy()))

    def project(self, x: Array) -> Array:
        """The point of the `box` that is nearest to x."""
        return x if self.box is None else np.clip(x, self.box[0], self.box[1])

    def early(self, key: str, variables: Variables) -> Any:
        """A parameter that d depends on, and that so is read before the others."""
        with located(key):
            return self.parameters[key].resolve(self.given.get(key, self.parameters[key].default), variables)

    def dimension(self, variables: Variables) -> int:
        """d, where it is not given: the length of a vector that is."""
        if "d" in variables and "d" in self.variables():
            return variables["d"]
        lengths = (len(value) for key, value in self.given.items() if key != "box" and is_list(value))
        return next(lengths, self.default_d)

    def resolve(self, variables: Variables) -> Self:
        given = self.given.get("d", self.parameters["d"].default)
        size = self.dimension(variables) if given is None else given
        with located("d"):
            d = self.parameters["d"].resolve(size, variables)
        resolved = super().resolve({**variables, "d": d})
        # A landscape may take d from its other keys, which must then agree with a swept d that it uses.
        if "d" in variables and "d" in self.variables() and "d" not in self.given and d != variables["d"]:
            raise InputError(f"d is the dimension, which the other keys make {d}; sweep another name")
        if self.defines("draw") and not resolved._states_whether_sampled():
            raise InputError("it defines draw, so set `sampled = True` to step on batches, or `False` not to")
        if resolved.passes_over_data():
            share_large_arrays(resolved)
        with located("minimiser"):
            resolved.minimiser = resolved._trusted_minimiser()
        return resolved

    def _states_whether_sampled(self) -> bool:
        return "sampled" in vars(self) or any("sampled" in vars(base) for base in self.lineage.classes[:-1])

    def has_users_minimiser(self) -> bool:
        """Whether any minimiser that it has is a user's word, and so is tested."""
        return "minimiser" in self.given or not self.is_built_in()

    def _trusted_minimiser(self) -> Array | None:
        """The one that was given, or else the landscape's own, if that lies inside the box."""
        is_given = self.minimiser is not None
        stated = self.minimiser if is_given else self.default_minimiser()
        if stated is None:
            return None
        point = np.asarray(self.checked("default_minimiser", stated, (self.d,)), float)
        if not np.array_equal(self.project(point), point):
            if is_given:
                raise InputError("lies outside the box")
            return None
        if self.has_users_minimiser():
            check_minimiser(self, point)
        return point
