"""What a component inherits: its parameters, and only those methods and facts that its changes leave true.

A subclass with a new `value` must not keep the old one's gradient, nor its minimiser. Each interface
says in `follows_from` what is worked out from what. When a user's class changes a source, whatever
follows from it falls back to the interface's default, unless that class states it again.
"""

import dis
import inspect
from annotationlib import Format, get_annotations
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from types import CodeType
from typing import Any, Final
from weakref import WeakKeyDictionary

from saddlesim.components import parameters as declare
from saddlesim.components.declaration import Given, Parameter

# Two sources for `follows_from`. A helper is a method that the interface does not declare.
ANY_HELPER: Final = "<any helper>"
BYPASSED_HELPER: Final = "<a helper that the other sources call, and this method does not>"

# The attributes that `Lineage.fill_in` has set on a class, which so are not the class's own statements.
_FILLED_IN: WeakKeyDictionary[type, set[str]] = WeakKeyDictionary()


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("saddlesim.")


def _own(cls: type) -> dict[str, Any]:
    """What the body of a class defines."""
    filled_in = _FILLED_IN.get(cls, set())
    return {name: value for name, value in vars(cls).items() if name not in filled_in and not name.startswith("__")}


def _methods(cls: type) -> set[str]:
    """The functions and properties that the body of a class defines."""
    kinds = property | cached_property | staticmethod | classmethod
    return {name for name, value in _own(cls).items() if callable(value) or isinstance(value, kinds)}


def _code(definition: object) -> Iterator[CodeType]:
    """The code of a method or a property, and of the functions inside it."""
    if isinstance(definition, CodeType):
        yield definition
        for constant in definition.co_consts:
            yield from _code(constant)
    elif isinstance(definition, property):
        yield from _code(definition.fget)
    elif isinstance(definition, cached_property):
        yield from _code(definition.func)
    elif isinstance(definition, staticmethod | classmethod):
        yield from _code(definition.__func__)
    elif callable(definition):
        function = inspect.unwrap(definition)
        if inspect.isfunction(function):
            yield from _code(function.__code__)


def _assigns(cls: type, name: str) -> bool:
    """Whether a method of this class has a line such as `self.name = ...`."""
    return any(
        instruction.opname == "STORE_ATTR" and instruction.argval == name
        for definition in _own(cls).values()
        for code in _code(definition)
        if name in code.co_names
        for instruction in dis.get_instructions(code)
    )


def _from_annotation(annotation: object, default: Given, may_vary_with_t: bool) -> Parameter[Any]:
    """The parameter that a line such as `beta: float = 0.9` declares."""
    if isinstance(default, bool):
        return declare.flag(default)
    if annotation in (int, "int"):
        return declare.size(default)
    if annotation in (tuple, "tuple"):
        return declare.array(default)  # such as a pair of betas, whose length is not d
    if annotation in (str, "str") or is_dataclass(default):
        return declare.verbatim(default)
    if declare.is_list(default):
        return declare.vector_or_matrix(default)
    return declare.rate(default) if may_vary_with_t else declare.number(default)


@dataclass
class Lineage:
    """A component's class, and the interface (such as `Landscape`) that it implements."""

    cls: type
    interface: type

    @cached_property
    def classes(self) -> list[type]:
        """Python's order of lookup, but with the interface last: its defaults yield to a mixin in any position."""
        return [base for base in self.cls.__mro__ if base not in self.interface.__mro__] + [self.interface]

    def parameters(self, may_vary_with_t: bool) -> dict[str, Parameter[Any]]:
        """Every parameter that these classes declare or give a new default, the most specific class's first."""
        known: dict[str, Parameter[Any]] = {}
        for base in reversed(self.classes):
            annotations = get_annotations(base, format=Format.FORWARDREF)
            declared = {}
            for name, value in _own(base).items():
                if isinstance(value, Parameter):
                    declared[name] = value
                elif name in known and not callable(value):
                    declared[name] = known[name].with_default(value)
                elif name in annotations and "ClassVar" not in str(annotations[name]):
                    declared[name] = _from_annotation(annotations[name], value, may_vary_with_t)
            known = declared | {name: parameter for name, parameter in known.items() if name not in declared}
        return known

    def overridden_methods(self, base: type) -> set[str]:
        """The methods of one of these classes that replace a later class's."""
        later = [*self.classes[self.classes.index(base) + 1 :], *self.interface.__mro__]
        return {name for name in _methods(base) if any(name in vars(other) for other in later)}

    def unchanged_built_in(self) -> type:
        """The built-in whose methods all hold for this class; the interface, if the user has replaced any."""
        built_in = next(base for base in self.classes if is_built_in(base))
        added = [base for base in self.classes if base not in built_in.__mro__]
        return self.interface if any(self.overridden_methods(base) for base in added) else built_in

    def fill_in(self, follows_from: dict[str, tuple[str, ...]]) -> set[str]:
        """Set on the class whatever Python's own lookup would get wrong.

        Returns the flags that a parent's `prepare` may set on an instance, but no longer has a say in.
        """
        outdated = {name for name, sources in follows_from.items() if self._is_outdated(name, sources)}
        filled_in = set()
        for name in self._interface_names:
            defining = [base for base in self.classes if name in _own(base)]
            owner = defining[0] if defining and name not in outdated else self.interface
            right = inspect.getattr_static(owner, name)
            if inspect.getattr_static(self.cls, name) is not right:
                setattr(self.cls, name, right)
                filled_in.add(name)
        _FILLED_IN[self.cls] = filled_in
        flags = self._flags & follows_from.keys()
        return {flag for flag in flags if flag in outdated or self._is_fixed_by_a_user(flag)}

    @cached_property
    def _interface_names(self) -> set[str]:
        return {name for base in self.interface.__mro__ for name in _own(base)}

    @cached_property
    def _flags(self) -> set[str]:
        return {name for name, value in _own(self.interface).items() if isinstance(value, bool)}

    def _stated_by(self, base: type) -> set[str]:
        """What a class defines in its body, and the flags that its methods set."""
        return set(_own(base)) | {flag for flag in self._flags if _assigns(base, flag)}

    def _author(self, name: str) -> type:
        return next((base for base in self.classes if name in self._stated_by(base)), self.interface)

    def _is_fixed_by_a_user(self, flag: str) -> bool:
        author = self._author(flag)
        is_parameter = flag in get_annotations(author, format=Format.FORWARDREF) or isinstance(
            _own(author).get(flag), Parameter
        )
        return not (is_built_in(author) or is_parameter or _assigns(author, flag))

    def _changes_since(self, author: type) -> set[str]:
        """What is defined anew by the classes that win over `author`."""
        heirs = [base for base in self.classes if author in base.__mro__]
        first_component = [base for base in heirs if issubclass(base, self.interface)][-1]
        changes: set[str] = set()
        for k, base in enumerate(self.classes[: self.classes.index(author)]):
            if is_built_in(base) and is_built_in(author):
                continue  # built-ins keep each other's statements true
            names = (self._stated_by(base) & self._interface_names) | self.overridden_methods(base)
            if base in first_component.__mro__:
                # A mixin speaks for the component that mixes it in, unless that replaces what came with the mixin.
                names &= {name for heir in self.classes[k + 1 :] if heir in heirs for name in dir(heir)}
            changes |= names
        return changes

    def _is_outdated(self, name: str, sources: tuple[str, ...]) -> bool:
        author = self._author(name)
        if author is self.interface:
            return False
        changes = self._changes_since(author)
        helpers = changes - self._interface_names
        if changes & set(sources) or (helpers and ANY_HELPER in sources):
            return True
        return BYPASSED_HELPER in sources and bool(helpers & (self._called_by(*sources) - self._called_by(name)))

    def _called_by(self, *methods: str) -> set[str]:
        """The names that these methods mention, directly or through other methods."""
        found: set[str] = set()
        waiting = set(methods)
        while waiting:
            name = waiting.pop()
            found.add(name)
            for base in self.classes[:-1]:  # a default of the interface is not a hand-written method
                for code in _code(_own(base).get(name)):
                    waiting |= set(code.co_names) - found
        return found
