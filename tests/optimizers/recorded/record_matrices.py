"""Records AdamW, Muon and SAM of torch.optim and optax on a 3 x 2 matrix, with the same gradient noise.

Run it from `tests/` as `python -m optimizers.recorded.record_matrices`, with torch and optax installed.
"""

import json
from pathlib import Path

import jax
import numpy as np
import optax
import torch

jax.config.update("jax_enable_x64", True)
torch.Tensor.bfloat16 = torch.Tensor.clone  # torch's Muon would iterate with three digits
STEPS, ETA = 300, 0.003
CURVATURE, START = [1.0, 0.3, -0.1, 0.5, 2.0, -0.3], [0.3, -0.2, 0.1, 0.0, 0.4, -0.1]


def gradient(x, noise):
    return np.reshape(CURVATURE, x.shape) * x + 10 * x**9 + noise.reshape(x.shape)


def with_torch(make, shape, noise):
    x = torch.tensor(START, dtype=torch.float64).reshape(shape)
    method = make([x])
    for z in noise:
        x.grad = torch.from_numpy(gradient(x.numpy(), z))
        method.step()
        yield x.numpy().flatten()


def with_optax(method, shape, noise):
    x, method = jax.numpy.array(START).reshape(shape), optax.with_extra_args_support(method)
    state = method.init(x)
    for z in noise:
        update, state = method.update(gradient(x, z), state, x, grad_fn=lambda y, _, z=z: gradient(y, z))
        x = optax.apply_updates(x, update)
        yield np.ravel(x)


def recordings(noise):
    """saddlesim's keys, and the library's path."""
    yield {"name": "adamw"}, with_torch(lambda x: torch.optim.AdamW(x, ETA), (3, 2), noise)
    yield {"name": "adamw", "convention": "optax"}, with_optax(optax.adamw(ETA), (3, 2), noise)
    for shape, nesterov in (((3, 2), True), ((2, 3), True), ((3, 2), False)):
        keys = {"name": "muon", "shape": shape, "nesterov": nesterov}
        yield keys, with_torch(lambda x, n=nesterov: torch.optim.Muon(x, ETA, nesterov=n), shape, noise)
        yield keys | {"convention": "optax"}, with_optax(optax.contrib.muon(ETA, nesterov=nesterov), shape, noise)
    ascent = optax.chain(optax.contrib.normalize(), optax.sgd(0.05))
    yield {"name": "sam"}, with_optax(optax.contrib.sam(optax.sgd(ETA), ascent, opaque_mode=True), (3, 2), noise)


if __name__ == "__main__":
    noise = np.random.default_rng(0).standard_normal((STEPS, len(START)))
    cases, paths = zip(*((keys | {"eta": ETA}, list(path)[9::10]) for keys, path in recordings(noise)), strict=True)
    versions = {"torch": torch.__version__, "optax": optax.__version__}
    about = json.dumps({**versions, "curvature": CURVATURE, "start": START, "cases": cases})
    np.savez_compressed(Path(__file__).with_name("matrices.npz"), about=about, noise=noise, every_tenth_iterate=paths)
