"""The one error for bad input, and the wording that its messages share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

# What people call things elsewhere, where spelling alone would not find the name.
_SYNONYMS = {
    "lr": "eta", "learning_rate": "eta", "step_size": "eta", "epsilon": "eps", "alpha": "beta",
    "decay": "beta", "b1": "beta1", "b2": "beta2", "betas": "beta1", "sigma": "std", "dim": "d",
    "dimension": "d", "steps": "max_steps", "iterations": "max_steps", "x0": "start",
    "trials": "runs", "method": "optimizer", "type": "name",
}  # fmt: skip
_ESCAPE_IN_MATHS = re.compile(r"\$[^$]*[\a\b\f\r\t\v][a-z][^$]*\$")


class InputError(ValueError):
    """Input that cannot be run. The message names the place, the cause and the remedy."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Prefix any InputError raised inside with where it happened."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def check_backslashes(label: str) -> None:
    r"""Refuse mathematics in which a backslash was read as an escape, so that \beta became a backspace and "eta"."""
    if _ESCAPE_IN_MATHS.search(label):
        raise InputError(
            f"{label!r} has a control character where a backslash was meant; "
            "write it in 'single quotes' in TOML, or as r\"...\" in Python"
        )


def unknown(what: str, name: str, known: Iterable[str], otherwise: str = "") -> InputError:
    """The error for a name that does not exist, with the one that was probably meant.

    If none is close, it lists them all, or gives the advice `otherwise`.

    Examples
    --------
    >>> unknown("key", "lr", ["eta", "beta"])
    InputError("unknown key 'lr'; did you mean 'eta'?")
    """
    names = list(known)
    meant = _probably_meant(name, names)
    if meant is not None:
        advice = f"did you mean {meant!r}?"
    elif otherwise:
        advice = otherwise
    elif names:
        advice = f"choose from {', '.join(names)}"
    else:
        advice = "there are none"
    return InputError(f"unknown {what} {name!r}; {advice}")


def _probably_meant(name: str, known: list[str]) -> str | None:
    synonym = _SYNONYMS.get(name.lower())
    if synonym in known:
        return synonym
    by_lower_case = {spelling.lower(): spelling for spelling in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None
