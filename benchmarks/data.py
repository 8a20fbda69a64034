"""Loading CSV files of 100 MB, against `pandas.read_csv`."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import saddlesim as ss

_BYTES, _ROUNDS, _DISTINCT_ROWS = 100e6, 3, 100


class _Shape(NamedTuple):
    width: int
    number_format: str
    delimiter: str = ","
    decimal: str = "."


_SHAPES = {
    "tall, 20 columns of 17 digits": _Shape(20, ".17g"),
    "tall, 4 columns": _Shape(4, ".4f"),
    "wide, 10,000 columns": _Shape(10_000, ".6f"),
    "784 columns of single digits": _Shape(784, ".0f"),
    "semicolons and decimal commas": _Shape(20, ".6f", ";", ","),
}


def _write(path: Path, shape: _Shape) -> None:
    values = np.abs(np.random.default_rng(0).normal(size=(_DISTINCT_ROWS, shape.width)))
    rows = [[*(format(value, shape.number_format) for value in row), f"kind {k % 3}"] for k, row in enumerate(values)]
    block = "".join(shape.delimiter.join(row) + "\n" for row in rows).replace(".", shape.decimal)
    with path.open("w") as file:
        print(*(f"x{k}" for k in range(shape.width)), "kind", sep=shape.delimiter, file=file)
        for _ in range(round(_BYTES / len(block))):
            file.write(block)


def _ours(path: Path) -> tuple[float, float]:
    """Seconds, with the imports that reading a table needs, and the peak memory in MB."""
    landscape = ss.SoftmaxRegression
    began = time.perf_counter()
    landscape(path)
    seconds = time.perf_counter() - began
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _pandas(path: Path, shape: _Shape) -> float:
    began = time.perf_counter()
    pd.read_csv(path, sep=shape.delimiter, decimal=shape.decimal)
    return time.perf_counter() - began


def _in_a_new_process[Answer](work: Callable[..., Answer], *arguments: object) -> Answer:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def data() -> None:
    with TemporaryDirectory() as name:
        path = Path(name, "data.csv")
        for title, shape in _SHAPES.items():
            _write(path, shape)
            ours, theirs = [], []
            for _ in range(_ROUNDS):
                ours.append(_in_a_new_process(_ours, path))
                theirs.append(_in_a_new_process(_pandas, path, shape))
            seconds, memory = min(ours)[0], max(peak for _, peak in ours)
            print(
                f"{title}: {seconds / min(theirs):.2f}x the time of pandas (target 3); {seconds:.2f} s against "
                f"{min(theirs):.2f} s; {memory:.0f} MB (target 1,000)",
                flush=True,
            )
