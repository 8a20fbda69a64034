"""Heavy-ball and Nesterov momentum, as torch and optax run them."""

from dataclasses import replace

from saddlesim.arrays import Array, Real
from saddlesim.components.diffusion import DiffusionLimit


def accelerated(u: Array, velocity: Array, momentum: float, nesterov: bool) -> tuple[Array, Array]:
    """What to follow in place of the direction u, and the new velocity."""
    velocity = momentum * velocity + u
    if nesterov:
        return u + momentum * velocity, velocity
    return velocity, velocity


def limit_with_momentum(
    plain: DiffusionLimit, settled: Array, velocity: Array, momentum: float, nesterov: bool, step_size: Real
) -> DiffusionLimit:
    """The limit of a method with momentum, from its limit without.

    `settled` is the mean of what the velocity sums, and `step_size` is what a step multiplies the velocity by.
    """
    settled = settled / (1 - momentum)
    inertia = momentum / (1 - momentum)
    return replace(
        plain,
        preconditioner=plain.preconditioner / (1 - momentum),
        state=plain.state | {"velocity": settled},
        inertia=inertia,
        coasting=step_size * inertia * (momentum if nesterov else 1) * (velocity - settled),
    )
