"""Labelled examples, as the kernels read them."""

import hashlib
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from saddlesim.errors import InputError
from saddlesim.limits import MAX_CLASSES


class Dataset:
    """Labelled examples. Classes are numbered in sorted order. Every example gets a last feature of 1, for the bias.

    Parameters
    ----------
    features
        Numbers, with the examples along the first axis. The other axes are flattened.
    labels
        A number or a word for each example.
    """

    def __init__(self, features: ArrayLike, labels: ArrayLike) -> None:
        try:
            features = np.asarray(features, dtype=float)
            labels = np.asarray(labels).squeeze()
        except TypeError, ValueError:
            raise InputError("the features must all be numbers") from None
        if features.ndim == 0 or labels.shape != features.shape[:1] or not features.size:
            raise InputError(f"features of shape {features.shape} need one label each, not shape {labels.shape}")
        features = features.reshape(len(features), -1)
        has_label = labels == labels  # false only for NaN; np.isnan would refuse words
        whole = np.isfinite(features).all(axis=1) & has_label
        if not whole.all():
            raise InputError(f"example {np.argmin(whole) + 1} has a missing or infinite value")
        names, indices = np.unique(labels, return_inverse=True)
        if not 2 <= len(names) <= MAX_CLASSES:
            raise InputError(
                f"the labels hold {len(names):,} classes, but must hold 2 to {MAX_CLASSES}; is `target` the right "
                "column?"
            )
        self.features = np.column_stack([features, np.ones(len(features))])
        self.labels = indices.astype(float)
        self.classes = len(names)
        self.everything = np.arange(len(indices), dtype=float)  # the batch of all examples
        self._digest = hashlib.blake2b(self.features.tobytes() + self.labels.tobytes(), digest_size=8).hexdigest()

    def __repr__(self) -> str:
        return f"{len(self.labels):,} examples with the digest {self._digest}"

    @cached_property
    def sparse(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each example's entries start, and the entries: a feature's index and its value, if not zero."""
        examples, features = np.nonzero(self.features)
        starts = np.searchsorted(examples, np.arange(len(self.labels) + 1)).astype(float)
        return starts, np.column_stack([features, self.features[examples, features]])
