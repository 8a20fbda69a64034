"""What a landscape must or may define."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.components.component import Component
from saddlesim.components.inheritance import ANY_HELPER, BYPASSED_HELPER
from saddlesim.components.parameters import Variables, is_list
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_D
from saddlesim.tracing import derivatives
from saddlesim.tracing.primitives import Array, by_rows

if TYPE_CHECKING:
    pass

_MAY_CHANGE_F = ("value", "batch_value", "prepare", "resolve", ANY_HELPER)


class Landscape(Component):
    """The function f. Only `value` is required: derivatives that are not given are derived from it."""

    kind = "landscape"
    follows_from = {
        "gradient": ("value", BYPASSED_HELPER),
        "default_minimiser": _MAY_CHANGE_F,
        "separable": (*_MAY_CHANGE_F, "gradient"),
        "hessian_at": (*_MAY_CHANGE_F, "gradient", "separable"),  # it goes with the flag, which sets its shape
        "batch_value": ("value",),
        "batch_gradient": ("value", "batch_value", BYPASSED_HELPER),
        "covariance": ("value", "draw", "batch_value", "batch_gradient", BYPASSED_HELPER),
    }
    default_d: ClassVar[int] = 2
    separable = False  # f is a sum over coordinates, and `hessian_at` gives only the diagonal
    sampled = False  # each step sees one batch: define `draw` and `batch_value`
    costly = False  # runs go one at a time, and the true gradient is worked out only on demand

    d = declare.size(None, "the dimension, where no vector gives it", f"[1, {MAX_D}]")
    start = declare.vector(None, "where runs start; it wins over the scenario's start")
    box = declare.bounds(None, "[low, high], or such a pair for each coordinate; steps are projected onto it")
    minimiser = declare.vector(None, "a point where f is least, for f_star and regret, if the landscape knows none")

    def value(self, x: Array) -> Array:
        raise self.lacks("value")

    def gradient(self, x: Array) -> Array:
        """NaN outside the domain, which ends a run as diverged."""
        return derivatives.gradient(lambda x: self.checked("value", self.value(x), ()), x)

    def hessian_at(self, x: Array) -> Array:
        product = derivatives.pullback(self.gradient, x, off_corners=True)
        return product(1.0) if self.separable else by_rows(product, x)

    def hessian_times(self, x: Array) -> Callable[[Array], Array]:
        """The map from v to Hv."""
        return (
            (lambda v: self.hessian_at(x) @ v)
            if self.defines("hessian_at")
            else derivatives.pullback(self.gradient, x, off_corners=True)
        )

    def draw(self, t: Array, random: Any) -> Any:
        """The batch that step t sees."""
        raise self.lacks("draw")

    def batch_value(self, x: Array, batch: Any) -> Array:
        """The loss on one batch. Its mean over batches is `value`."""
        raise self.lacks("batch_value")

    def batch_gradient(self, x: Array, batch: Any) -> Array:
        return derivatives.gradient(lambda x: self.checked("batch_value", self.batch_value(x, batch), ()), x)

    def covariance(self, x: Array) -> Array:
        """The covariance matrix of `batch_gradient`, or its diagonal if the rest is zero."""
        raise self.lacks("covariance")

    def default_start(self) -> np.ndarray:
        return np.zeros(self.d)

    def default_minimiser(self) -> np.ndarray | None:
        """A point where f is least, if one is known."""
        return None

    def f_star(self) -> float | None:
        return None if self.minimiser is None else float(self.value(self.minimiser))

    def project(self, x: Array) -> Array:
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
        point = resolved.default_minimiser() if resolved.minimiser is None else resolved.minimiser
        inside = point is not None and np.array_equal(resolved.project(point), point)
        if resolved.minimiser is not None and not inside:
            raise InputError("minimiser: lies outside the box")
        resolved.minimiser = np.asarray(point, float) if inside else None
        return resolved
