"""The base of every component: its parameters, from what the user typed to numbers for one cell."""

import copy
import inspect
from annotationlib import Format
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from saddlesim.arrays import Array, Real, Shape
from saddlesim.compiler.values import as_array
from saddlesim.components import description
from saddlesim.components.declaration import REQUIRED, ByConvention, Given, Parameter, Variables
from saddlesim.components.inheritance import Lineage, is_built_in
from saddlesim.components.readers import is_constant
from saddlesim.errors import InputError, check_backslashes, located, unknown
from saddlesim.formulas.deferred import Deferred

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate

type State = dict[str, Any]
"""What a run remembers, by attribute name: numbers, arrays, or containers of them."""


BUILT_IN: dict[str, dict[str, type[Component]]] = {}
"""The built-in components that have been imported, by kind and name."""


def _own_copy(value: Given) -> Given:
    """The caller may go on to change an array."""
    if isinstance(value, list):
        return [_own_copy(entry) for entry in value]
    if hasattr(value, "__array__") and np.ndim(value) > 0:  # NumPy's own protocol, which pandas and torch follow
        return np.array(value)
    return value


def _signature(method: Callable[..., object]) -> inspect.Signature:
    """Its annotations are not evaluated, since they may name what only a type checker imports."""
    return inspect.signature(method, annotation_format=Format.STRING)


def _value_at(item: Deferred | list[Any], t: Real, x: Array) -> object:
    """An attribute, with any formulas in t and x worked out."""
    if isinstance(item, Deferred):
        return item.at(t, x)
    if any(isinstance(entry, Deferred) for entry in item):
        return np.stack([entry.at(t, x) if isinstance(entry, Deferred) else entry for entry in item])
    return item


class _DeclaredSignature:
    """What `inspect.signature`, and so `help` and a notebook, show for a component's class."""

    def __get__(self, component: Component | None, cls: type[Component]) -> inspect.Signature | None:
        owner_of_init = next(base for base in cls.__mro__ if "__init__" in vars(base))
        if component is not None or cls is Component or not is_built_in(owner_of_init):
            return None  # `inspect` then looks for itself
        return description.signature(cls.parameters, cls._positional(), cls.takes_other_keys)


class Component:
    """The base of landscapes, noises, optimizers, stop rules and measures.

    Class attributes declare the parameters: by an annotation, as in `beta: float = 0.9`, or by a function
    of `saddlesim.parameters`. Methods are plain NumPy code for one run. Inside a method each parameter is
    a number or an array, whatever formula or sweep it came from.

    A subclass gets its signature, and its docstring's Parameters section, from those declarations. Write an
    entry in that section only to say more, as of an inherited parameter that means something special here.

    Parameters
    ----------
    *values
        At most one: an optimizer's `eta`, or any other component's first parameter.
    label : str, optional
        What results call it. The default is its name.
    **given
        Its parameters, as numbers, lists or formulas.
    """

    kind: ClassVar[str]
    name: ClassVar[str]
    follows_from: ClassVar[dict[str, tuple[str, ...]]] = {}  # what is worked out from what: see `inheritance`
    hints: ClassVar[tuple[str, ...]] = ()  # state that only saves time, so a kernel may update it in its own way
    takes_other_keys: ClassVar[bool] = False  # beside its declared parameters, as a formula does
    lineage: ClassVar[Lineage]
    _overruled: ClassVar[set[str]]
    __signature__ = _DeclaredSignature()

    parameters: dict[str, Parameter[Any]] = {}
    given: dict[str, Given]
    label: str
    d: int
    _constants: dict[str, object]  # only in a copy from `with_constants_read`
    _is_frozen = False  # the component that a user holds is; the copies that run are not

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        interface = next(base for base in cls.__mro__ if Component in base.__bases__)
        cls.name = name or cls.__name__
        cls.lineage = Lineage(cls, interface)
        cls.parameters = cls.lineage.parameters(may_vary_with_t=cls.kind == "optimizer")
        cls._overruled = set() if cls.is_built_in() else cls.lineage.fill_in(cls.follows_from)
        summary = cls.__doc__ or f"The {cls.kind} {cls.name}."
        cls.__doc__ = description.docstring(summary, cls.parameters, cls._positional())
        if name and cls.is_built_in():
            BUILT_IN.setdefault(cls.kind, {})[name] = cls

    def __init__(self, *values: Given, label: str | None = None, **given: Given) -> None:
        with located(self.name):
            self.given = {key: _own_copy(value) for key, value in self._by_name(values, given).items()}
            self._check_given()
            self._check_signatures()
            if label is not None and not (isinstance(label, str) and label.strip()):
                raise InputError(f"label is {label!r}, but must be some text")
            check_backslashes(label or "")
        self.label = label or self.name
        for key, parameter in self.parameters.items():
            setattr(self, key, self.given.get(key, parameter.default))
        self._is_frozen = True

    @classmethod
    def _positional(cls) -> str | None:
        """The one parameter that may be given without its name."""
        return "eta" if cls.kind == "optimizer" else next(iter(cls.parameters), None)

    def _by_name(self, values: tuple[Given, ...], given: dict[str, Given]) -> dict[str, Given]:
        if not values:
            return given
        first = self._positional()
        if len(values) > 1 or first is None or first in given:
            raise InputError("give its parameters by name")
        return {first: values[0], **given}

    def _check_given(self) -> None:
        for key, value in self.given.items():
            if key not in self.parameters:
                raise unknown("key", key, [*self.parameters, "label"])
            with located(key):
                self.parameters[key].names(value)  # parses its formulas, so that a typing error shows at once
        for key, parameter in self.parameters.items():
            if parameter.default is REQUIRED and key not in self.given:
                raise InputError(f"{key} is missing: {parameter.doc}")

    def _check_signatures(self) -> None:
        """A method that lacks an argument would otherwise fail at the engine's line, not at the user's."""
        if self.is_built_in():
            return
        for name, declared in inspect.getmembers(self.lineage.interface, inspect.isfunction):
            if name.startswith("_") or not self.defines(name) or not inspect.ismethod(getattr(self, name)):
                continue
            arguments = list(_signature(declared).parameters)
            try:
                _signature(getattr(self, name)).bind(*arguments[1:])
            except TypeError:
                raise InputError(f"{name} must take the arguments ({', '.join(arguments)})") from None

    if not TYPE_CHECKING:  # a type checker that saw this would accept an assignment to any misspelt attribute

        def __setattr__(self, name: str, value: object) -> None:
            if self._is_frozen and name in self.parameters:
                raise InputError(f"{self.name}: parameters are fixed; make a new component with {name} = {value!r}")
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.given.items())
        return f"{type(self).__name__}({arguments})"

    def prepare(self) -> None:
        """Check the parameters against each other, and work out whatever follows from them.

        It runs once for each cell, as ordinary Python. So this is the place for an `if` on a number.
        """

    def initial_state(self, here: Iterate) -> State:
        """What a run remembers between steps, by attribute name, with its values at the start."""
        return {}

    def variables(self) -> set[str]:
        """The names in its formulas that its own table does not supply."""
        return {
            name
            for key, given in self.given.items()
            for name in self.parameters[key].names(given)
            if name == key or name not in self.given
        }

    def _copy(self) -> Self:
        """`copy.copy` is several times slower, but a user's class may have slots or its own way of copying."""
        if not self.is_built_in():
            return copy.copy(self)
        clone = object.__new__(type(self))
        vars(clone).update(vars(self))
        return clone

    def with_constants_read(self) -> Self:
        """A copy for a sweep, whose `resolve` skips the parameters that are the same in every cell."""
        if self.defines("resolve"):
            return self  # its own `resolve` may change what was given
        constants: dict[str, object] = {}
        for key in sorted(self.parameters, key=lambda key: key != "convention"):  # defaults follow the convention
            parameter = self.parameters[key]
            given = self.given.get(key, parameter.default)
            if isinstance(given, ByConvention):
                given = given.get(str(constants.get("convention")), given)
            with suppress(InputError):  # `resolve` reports it, with the name of a cell
                if is_constant(parameter, given):
                    constants[key] = parameter.resolve(given, {})
        clone = self._copy()
        clone._constants = constants
        return clone

    def resolve(self, variables: Variables) -> Self:
        """A copy with every parameter worked out and checked, for one cell."""
        resolved = self._copy()
        attributes = vars(resolved)  # written directly, since a sweep would pay for `__setattr__` in every cell
        attributes["_is_frozen"] = False
        values: dict[str, object] = {**attributes.pop("_constants", {}), "d": variables["d"]}
        for key in self.parameters:
            if key not in values:
                self._work_out(key, variables, values)
        attributes.update(values)
        resolved.prepare()
        for key in self._overruled & attributes.keys():
            delattr(resolved, key)  # a parent's `prepare` stated it of the parent
        return resolved

    def _work_out(self, key: str, variables: Variables, values: dict[str, object], trail: tuple[str, ...] = ()) -> Any:
        """Add a parameter to `values`, after those that its formula names. `trail` holds those that wait for it."""
        if key in trail:
            raise InputError(f"{' and '.join(trail)} are defined by each other")
        if key in values:
            return values[key]
        parameter = self.parameters[key]
        given = self.given.get(key, parameter.default)
        if isinstance(given, ByConvention):
            given = given[self._work_out("convention", variables, values)]
        scope = dict(variables)
        for name in sorted(parameter.names(given) - {key}):
            # A sibling that was given wins over a sweep variable, and that over a sibling's default.
            if name in self.given or (name in self.parameters and name not in variables):
                scope[name] = self._work_out(name, variables, values, (*trail, key))
        with located(key):
            values[key] = parameter.resolve(given, scope)
        return values[key]

    def at(self, t: Real, x: Array) -> Self:
        """A copy for step t, in which formulas in t and x have their values."""
        clone = self._copy()
        for key, item in vars(self).items():
            if isinstance(item, (Deferred, list)):
                setattr(clone, key, _value_at(item, t, x))
        return clone

    def checked[Returned](self, method: str, value: Returned, *shapes: Shape) -> Returned:
        """What a method returned, if it has one of these shapes."""
        result = as_array(value)
        if result is not None and np.shape(result) in shapes:
            return result
        got = "nothing" if result is None else f"shape {np.shape(result)}"
        wanted = " or ".join(f"shape {shape}" if shape else "one number" for shape in shapes)
        code = getattr(self, method).__code__
        raise InputError(
            f"{code.co_filename}, line {code.co_firstlineno}: {self.name}.{method} returns {got}, not {wanted}"
        )

    def lacks(self, method: str) -> InputError:
        """The error for a method that is needed but not defined."""
        message = f"this needs the method {method}, which the {self.kind} {self.name} does not define"
        if any(method in vars(parent) for parent in self.lineage.classes[1:-1]):
            message += "; its parent's no longer holds, since the subclass changes what that was worked out from"
        return InputError(message)

    def defines(self, method: str) -> bool:
        """Whether the method is the component's own, not its kind's default."""
        return getattr(type(self), method) is not getattr(self.lineage.interface, method)

    @classmethod
    def is_built_in(cls) -> bool:
        return is_built_in(cls)
