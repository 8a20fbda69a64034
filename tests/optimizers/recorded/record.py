"""Records what torch.optim and optax do with the same gradient noise.

Run it from `tests/` as `python -m optimizers.recorded.record`, with torch and optax installed.
"""

import json
from pathlib import Path

import jax
import numpy as np
import optax
import torch

jax.config.update("jax_enable_x64", True)
STEPS, CURVATURE, START, STD = 1000, [1.0, 0.3, -0.1], [0.3, -0.2, 0.1], [1.0, 0.5, 0.1]

# saddlesim's name and keys, then each library's. What is not given here is each library's default.
METHODS = [
    ("sgd", {}, ("SGD", {}), ("sgd", {})),
    ("sgd", {"momentum": 0.9}, ("SGD", {"momentum": 0.9}), ("sgd", {"momentum": 0.9})),
    ("sgd", (keys := {"momentum": 0.9, "nesterov": True}), ("SGD", keys), ("sgd", keys)),
    ("rmsprop", {}, ("RMSprop", {}), ("rmsprop", {})),
    ("rmsprop", (keys := {"centered": True, "momentum": 0.8, "eps": 1e-3}), ("RMSprop", keys), ("rmsprop", keys)),
    ("adam", {}, ("Adam", {}), ("adam", {})),
    (
        "adam",
        {"beta1": 0.5, "beta2": 0.9, "eps": 0.1},
        ("Adam", {"betas": (0.5, 0.9), "eps": 0.1}),
        ("adam", {"b1": 0.5, "b2": 0.9, "eps": 0.1}),
    ),
    ("amsgrad", {}, ("Adam", {"amsgrad": True}), ("amsgrad", {})),
    ("adagrad", {}, ("Adagrad", {}), ("adagrad", {})),
    ("adadelta", {}, ("Adadelta", {}), ("adadelta", {})),
]
RATES = {"0.003": lambda t: 0.003, "0.02 / sqrt(t)": lambda t: 0.02 / t**0.5}


def gradient(x, noise):
    return np.array(CURVATURE) * x + 10 * x**9 + noise


def with_torch(name, keys, rate, noise):
    x = torch.tensor(START, dtype=torch.float64)
    method = getattr(torch.optim, name)([x], **keys)
    for t, z in enumerate(noise, 1):
        method.param_groups[0]["lr"], x.grad = rate(t), torch.from_numpy(gradient(x.numpy(), z))
        method.step()
        yield x.numpy().copy()


def with_optax(name, keys, rate, noise):
    x, method = jax.numpy.array(START), getattr(optax, name)(lambda count: rate(int(count) + 1), **keys)
    state = method.init(x)
    for z in noise:
        update, state = method.update(gradient(x, z), state, x)
        x = optax.apply_updates(x, update)
        yield np.array(x)


if __name__ == "__main__":
    noise = STD * np.random.default_rng(0).standard_normal((STEPS, 3))
    cases, paths = [], []
    for name, keys, *libraries in METHODS:
        for convention, run, library in zip(("torch", "optax"), (with_torch, with_optax), libraries, strict=True):
            for eta, rate in RATES.items():
                cases.append({"name": name, "convention": convention, "eta": eta, **keys})
                paths.append(list(run(*library, rate, noise))[9::10])
    about = {
        "torch": torch.__version__,
        "optax": optax.__version__,
        "curvature": CURVATURE,
        "start": START,
        "cases": cases,
    }
    np.savez_compressed(
        Path(__file__).with_name("libraries.npz"), about=json.dumps(about), noise=noise, every_tenth_iterate=paths
    )
