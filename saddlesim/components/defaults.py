"""A component's defaults, some of which depend on its convention, as values and as text."""

from collections.abc import Callable, Mapping
from typing import Any

from saddlesim.components.declaration import REQUIRED, ByConvention, Given, Parameter

type Parameters = Mapping[str, Parameter[Any]]


def default_of(name: str, parameters: Parameters, given: Mapping[str, Given]) -> object:
    """A parameter's default under the convention that is given, or else under the component's own.

    A swept convention has no one default, so all of them are returned.
    """
    default = parameters[name].default
    if isinstance(default, ByConvention) and "convention" in parameters:
        return default.get(given.get("convention", parameters["convention"].default), default)
    return default


def defaults_of(parameters: Parameters, given: Mapping[str, Given]) -> dict[str, object]:
    """The `default_of` each parameter that has one."""
    defaults = {name: default_of(name, parameters, given) for name in parameters}
    return {name: default for name, default in defaults.items() if default is not None and default is not REQUIRED}


def default_text(name: str, parameters: Parameters, written: Callable[[object], str]) -> str:
    """A parameter's default, followed by those of any conventions that differ, as in "0.99 (optax: 0.9)"."""
    declared, usual = parameters[name].default, default_of(name, parameters, given={})
    by_convention = declared if isinstance(declared, ByConvention) else {}
    others = [f"{convention}: {written(value)}" for convention, value in by_convention.items() if value != usual]
    return f"{written(usual)} ({', '.join(others)})" if others else written(usual)
