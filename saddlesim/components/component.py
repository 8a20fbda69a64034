"""The base of every component: its parameters, from what the user typed to numbers for one cell."""

import copy
import inspect
from typing import Any, ClassVar, Self

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components import parameters as declare
from saddlesim.components.parameters import REQUIRED, ByConvention, Parameter, Variables
from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.deferred import Deferred
from saddlesim.tracing.standin import gathered

BUILT_IN: dict[str, dict[str, type["Component"]]] = {}


def _own_copy(value: Any) -> Any:
    """The caller may go on to change an array."""
    if isinstance(value, list):
        return list(map(_own_copy, value))
    return np.array(value) if hasattr(value, "__array__") and np.ndim(value) else value


class Component:
    """Class attributes declare the parameters. Methods are plain NumPy code for one run.

    Inside a method each parameter is a number or an array, whatever formula or sweep it came from.
    """

    kind: ClassVar[str]
    name: ClassVar[str]
    parameters: dict[str, Parameter] = {}
    follows_from: ClassVar[dict[str, tuple[str, ...]]] = {}  # methods that are worked out from others
    _declared: ClassVar[dict[str, Parameter]]
    d: int

    def __init_subclass__(cls, name: str | None = None) -> None:
        cls.name = name or cls.__name__
        own: dict[str, Parameter] = {}
        # From Python 3.14 on, reading the annotations adds to the class's attributes, so it precedes the loop.
        annotations = inspect.get_annotations(cls)
        for key, value in vars(cls).items():
            if isinstance(value, Parameter):
                own[key] = value
            elif key in cls.parameters and not callable(value):
                own[key] = Parameter(**{**vars(cls.parameters[key]), "default": value})
            elif key in annotations and "ClassVar" not in str(annotations[key]):
                own[key] = cls._infer(key, value)
        cls._declared = own
        cls.parameters = {}
        for base in cls.__mro__:
            for key, parameter in vars(base).get("_declared", {}).items():
                cls.parameters.setdefault(key, parameter)
        if not cls.is_built_in():
            cls._forget_what_is_outdated()
        elif name:
            BUILT_IN.setdefault(cls.kind, {})[name] = cls

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("saddlesim.")

    @classmethod
    def _interface(cls) -> type:
        return next(base for base in reversed(cls.__mro__) if "kind" in vars(base))

    @classmethod
    def _forget_what_is_outdated(cls) -> None:
        """A subclass with a new `value` must not inherit the old one's gradient, and so on."""
        own = set(vars(cls))
        for method, sources in cls.follows_from.items():
            if method not in own and own & set(sources):
                setattr(cls, method, getattr(cls._interface(), method))

    @classmethod
    def _infer(cls, key: str, default: Any) -> Parameter:
        """The parameter that `beta: float = 0.9` declares."""
        if isinstance(default, bool):
            return declare.flag(default)
        if inspect.get_annotations(cls)[key] in (int, "int"):
            return declare.size(default)
        if declare.is_list(default):
            return declare.vector_or_matrix(default)
        return (declare.rate if cls.kind == "optimizer" else declare.number)(default)

    def __init__(self, *values: Any, label: str | None = None, **given: Any) -> None:
        first = "eta" if self.kind == "optimizer" else next(iter(self.parameters), None)
        with located(self.name):
            if values and (len(values) > 1 or first is None or first in given):
                raise InputError("give its parameters by name")
            given = {first: values[0], **given} if values and first else given
            self.given: dict[str, Any] = {key: _own_copy(value) for key, value in given.items()}
            for key, value in self.given.items():
                if key not in self.parameters:
                    raise unknown("key", key, [*self.parameters, "label"])
                with located(key):
                    self.parameters[key].names(value)
            for key, parameter in self.parameters.items():
                if parameter.default is REQUIRED and key not in self.given:
                    raise InputError(f"{key} is missing: {parameter.doc}")
            if label is not None and not (isinstance(label, str) and label.strip()):
                raise InputError(f"label is {label!r}, but must be some text")
        self.label = label or self.name
        defaults = {key: parameter.default for key, parameter in self.parameters.items()}
        vars(self).update(defaults | self.given, is_resolved=False)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.parameters and vars(self).get("is_resolved") is False:
            raise InputError(f"{self.name}: parameters are fixed; make a new component with {name} = {value!r}")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self.given.items())})"

    def variables(self) -> set[str]:
        """The names in its formulas that its own table does not supply."""
        return {
            name
            for key, given in self.given.items()
            for name in self.parameters[key].names(given)
            if name == key or name not in self.given
        }

    def resolve(self, variables: Variables) -> Self:
        """A copy with every parameter worked out and checked, for one cell."""
        resolved = copy.copy(self)
        vars(resolved).update(is_resolved=True, d=variables["d"])
        values: dict[str, Any] = {"d": resolved.d}

        def value_of(key: str, trail: tuple[str, ...] = ()) -> Any:
            if key in trail:
                raise InputError(f"{' and '.join(trail)} are defined by each other")
            if key not in values:
                parameter = self.parameters[key]
                given = self.given.get(key, parameter.default)
                if isinstance(given, ByConvention):
                    given = given[value_of("convention")]
                siblings = {
                    name: value_of(name, (*trail, key))
                    for name in sorted(parameter.names(given) - {key})
                    if name in self.given or (name in self.parameters and name not in variables)
                }
                with located(key):
                    values[key] = parameter.resolve(given, {**variables, **siblings})
            return values[key]

        for key in self.parameters:
            setattr(resolved, key, value_of(key))
        resolved.prepare()
        return resolved

    def at(self, t: Real, x: Array) -> Self:
        """A copy for step t, in which formulas in t and x have their values."""

        def value(item: Any) -> Any:
            return item.at(t, x) if isinstance(item, Deferred) else item

        clone = copy.copy(self)
        for key, item in vars(self).items():
            late = isinstance(item, list) and any(isinstance(entry, Deferred) for entry in item)
            setattr(clone, key, np.stack([value(entry) for entry in item]) if late else value(item))
        return clone

    def checked(self, method: str, value: Any, *shapes: tuple[int, ...]) -> Any:
        """What a method returned, if it has one of these shapes."""
        value = gathered(value)
        if value is None or np.shape(value) not in shapes:
            got = "nothing" if value is None else f"shape {np.shape(value)}"
            wanted = " or ".join(f"shape {shape}" if shape else "one number" for shape in shapes)
            code = getattr(self, method).__code__
            raise InputError(
                f"{code.co_filename}, line {code.co_firstlineno}: {self.name}.{method} returns {got}, not {wanted}"
            )
        return value

    def lacks(self, method: str) -> InputError:
        return InputError(f"this needs the method {method}, which the {self.kind} {self.name} does not define")

    def defines(self, method: str) -> bool:
        """Whether the method is the component's own, not its kind's default."""
        return getattr(type(self), method) is not getattr(self._interface(), method)

    def prepare(self) -> None:
        """Check the parameters against each other, and work out whatever follows from them."""

    def initial_state(self, here: Any) -> dict[str, Any]:
        """What a run remembers between steps, by attribute name. Methods assign it anew."""
        return {}
