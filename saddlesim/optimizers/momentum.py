"""Heavy-ball and Nesterov momentum, as torch and optax run them."""

from saddlesim.arrays import Array


def accelerated(u: Array, velocity: Array, momentum: float, nesterov: bool) -> tuple[Array, Array]:
    """What to follow in place of the direction u, and the new velocity."""
    velocity = momentum * velocity + u
    if nesterov:
        return u + momentum * velocity, velocity
    return velocity, velocity
