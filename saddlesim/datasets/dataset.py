"""Labelled examples, as the kernels read them."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from saddlesim.arrays import Array
from saddlesim.errors import InputError
from saddlesim.limits import MAX_CLASSES

_MISSING = ("", "na", "n/a", "nan", "null", "<na>", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!")


def are_missing(values: ArrayLike) -> NDArray[np.bool_]:
    """Which numbers or words stand for no value, such as NaN, "" and "N/A"."""
    array = np.asarray(values)
    if array.dtype.kind in "fmM":  # floats and times
        return ~np.isfinite(array)
    if array.dtype.kind not in "OUT":  # objects and text
        return np.zeros(array.shape, bool)
    words = [str(value).strip() for value in array.flat]
    is_missing = [word.lower() in _MISSING and word != "Na" for word in words]  # Na is sodium
    return np.array(is_missing, bool).reshape(array.shape)


def counted(number: int, one: str, many: str) -> str:
    """A number with its noun, for a message."""
    return f"{number:,} {one if number == 1 else many}"


class Dataset:
    """Labelled examples. Classes are numbered in sorted order. Every example gets a last feature of 1, for the bias.

    Parameters
    ----------
    blocks
        The features, as matrices that each hold the next examples in their rows. A reader can so let go of one
        part of a large file after another, and only this object ever holds all of it.
    width
        How many features an example has, without the bias.
    labels
        A number or a word for each example.
    origin
        Where the labels came from, for a message.

    Attributes
    ----------
    source : Path, str or None
        The file that they were read from, or their name, such as "mnist". None if they were given in Python.

    Examples
    --------
    >>> Dataset([np.array([[0.5], [2.0]])], 1, np.array(["b", "a"])).labels
    array([1., 0.])
    """

    source: Path | str | None = None

    def __init__(
        self,
        blocks: Iterable[NDArray[np.number]],
        width: int,
        labels: NDArray[np.generic],
        origin: str = "the array of labels",
    ) -> None:
        self.features = np.empty((len(labels), width + 1))
        start = 0
        for block in blocks:
            rows = self.features[start : start + len(block)]
            rows[:, :width] = block
            rows[:, width] = 1
            is_finite = np.isfinite(rows).all(axis=1)
            if not is_finite.all():
                raise InputError(f"example {start + np.argmin(is_finite) + 1} has a missing or infinite value")
            start += len(block)
        names = np.unique(labels)
        if not 2 <= len(names) <= MAX_CLASSES:
            found = counted(len(names), "class", "classes")
            raise InputError(f"{origin} holds {found}, but must hold 2 to {MAX_CLASSES}")
        self.classes = len(names)
        self.labels = np.searchsorted(names, labels).astype(float)
        self.everything = np.arange(len(labels), dtype=float)  # the batch of all examples

    def __repr__(self) -> str:
        return f"{len(self.labels):,} examples with the digest {self.digest}"

    @cached_property
    def digest(self) -> str:
        """It changes with any feature or label."""
        hasher = hashlib.blake2b(digest_size=8)
        hasher.update(self.features.data)
        hasher.update(self.labels.data)
        return hasher.hexdigest()

    @cached_property
    def density(self) -> float:
        """The share of the features' entries that are not zero."""
        return np.count_nonzero(self.features) / self.features.size

    @cached_property
    def sparse(self) -> tuple[Array, Array]:
        """Where each example's entries start, and the entries: a feature's index and its value, if not zero."""
        is_entry = self.features != 0
        starts = np.concatenate([[0], np.cumsum(is_entry.sum(axis=1))])
        indices = np.broadcast_to(np.arange(self.features.shape[1]), self.features.shape)
        entries = np.empty((starts[-1], 2))
        entries[:, 0] = indices[is_entry]
        entries[:, 1] = self.features[is_entry]
        return starts.astype(float), entries
