"""Compile many functions of a row at once, and say of each how it differs from NumPy."""

from dataclasses import dataclass, field

import numpy as np
from support import compiled

import saddlesim as ss

TOLERANCE = 1e-9  # both relative and absolute
IN_ONE_KERNEL = 12  # each kernel has a fixed cost, but a huge one takes longer to compile than its parts


@dataclass
class Findings:
    """What went amiss, by the function's name."""

    refused: dict[str, str] = field(default_factory=dict)
    wrong: dict[str, str] = field(default_factory=dict)


def on_numpy(function, points):
    """What `compiled` should return."""
    with np.errstate(all="ignore"):
        answers = [function(point.copy()) for point in points]
    return [np.stack(answer) for answer in zip(*answers, strict=True)]


def agree(found, expected, tolerance=TOLERANCE):
    """Element by element. Integers and booleans must be equal, and NaN agrees with NaN."""
    if expected.dtype.kind != "f":
        return found == expected
    return np.isclose(found, expected, rtol=tolerance, atol=tolerance, equal_nan=True)


def difference(found, expected, tolerance=TOLERANCE):
    """The first way in which two lists of answers differ, or None."""
    for number, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        if ours.shape != theirs.shape:
            return f"answer {number} has shape {ours.shape[1:]}, not {theirs.shape[1:]}"
        if ours.dtype.kind != theirs.dtype.kind:
            return f"answer {number} has dtype {ours.dtype}, not {theirs.dtype}"
        for point in range(len(theirs)):
            if not np.all(agree(ours[point], theirs[point], tolerance)):
                return f"answer {number} at point {point} is\n{ours[point]}\nand not\n{theirs[point]}"
    return None


def compare(functions, points, expected=None, tolerance=TOLERANCE):
    """Hold named functions to their `expected` answers, which by default are NumPy's.

    Several share a kernel. One that raises is left out, and the rest are tried again.
    """
    if expected is None:
        expected = {name: on_numpy(function, points) for name, function in functions.items()}
    findings, batches = Findings(), batched(list(functions), IN_ONE_KERNEL)
    while batches:
        names, unfinished = batches.pop(), []
        try:
            answers = compiled(_joined({name: functions[name] for name in names}, unfinished), points)
        except Exception as error:
            if len(names) > 1:
                batches += _divided(names, unfinished)
            elif isinstance(error, ss.InputError):
                findings.refused[names[0]] = str(error)
            else:
                findings.wrong[names[0]] = f"it raises {error!r}"
            continue
        for name in names:
            count = len(expected[name])
            message = difference(answers[:count], expected[name], tolerance)
            answers = answers[count:]
            if message is not None:
                findings.wrong[name] = message
    return findings


def batched(items, size):
    return [items[first : first + size] for first in range(0, len(items), size)]


def _joined(functions, unfinished):
    """One function with the answers of all. If one of them raises, its name is left in `unfinished`."""

    def joined(row):
        answers = []
        for name, function in functions.items():
            unfinished.append(name)
            answers += function(row.copy())
            unfinished.pop()
        return answers

    return joined


def _divided(names, suspects):
    """A batch that failed, in two parts: the suspect and the rest, or else its halves."""
    if suspects:
        return [[name for name in names if name != suspects[-1]], [suspects[-1]]]
    middle = len(names) // 2
    return [names[:middle], names[middle:]]


def listed(messages):
    return "\n\n".join(f"{name}: {message}" for name, message in messages.items())
