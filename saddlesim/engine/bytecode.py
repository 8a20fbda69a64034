"""Tells one version of a method from another, where it cannot be traced to a graph.

It follows the method to all the code and data that it names. That errs on the safe side: a renamed attribute or a
new version of Python also counts as a change.
"""

import dis
import inspect
import pickle
import sys
from collections.abc import Iterator
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from uuid import uuid4

from saddlesim.compiler.blame import is_users_module
from saddlesim.components.nesting import parts_of, vars_of


class _Walk:
    """Visits an attribute or a global only if some code that it has met names it."""

    def __init__(self, names: set[str]) -> None:
        self.names = set(names)
        self._seen: dict[int, object] = {}  # it holds them, so that no id is used again

    def parts(self, value: object) -> Iterator[object]:
        """Plain values that together say what this one is."""
        if value is None or isinstance(value, int | float | str | bytes):
            yield value
        elif id(value) not in self._seen:
            self._seen[id(value)] = value
            contents = self._contents(value)
            yield len(contents)
            for item in contents:
                yield from self.parts(item)
        else:
            yield "again", list(self._seen).index(id(value))

    def _named(self, namespace: dict[str, object]) -> list[object]:
        return [(name, namespace[name]) for name in sorted(self.names & namespace.keys())]

    def _contents(self, value: object) -> list[object]:
        match value:
            case CodeType():
                constants = value.co_consts[1:] if value.co_flags & inspect.CO_HAS_DOCSTRING else value.co_consts
                # A string may name an attribute too, as in getattr(self, "level").
                self.names |= {*value.co_names, *(text for text in constants if isinstance(text, str))}
                return [value.co_code, value.co_names, constants, *_modules_imported_by(value)]
            case FunctionType():
                enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
                globals_ = self._named(value.__globals__) if is_users_module(value.__module__) else []
                return [value.__code__, value.__defaults__, value.__kwdefaults__, *enclosed, *globals_]
            case ModuleType():
                return self._named(vars(value)) if is_users_module(value.__name__) else [value.__name__]
            case type():
                return [self._of_class(base) for base in value.__mro__]
            case MethodType():
                return [value.__func__, value.__self__]
            case staticmethod() | classmethod():
                return [value.__func__]
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
            case partial():
                return [value.func, value.args, value.keywords]
            case set() | frozenset():
                return [*sorted(map(repr, value))]
            case _ if hasattr(value, "__wrapped__"):  # as by functools.cache or numba.njit
                return [value.__wrapped__]
            case _ if is_users_module(type(value).__module__) and not isinstance(value, dict | list | tuple):
                return [type(value), *self._named(vars_of(value))]
        parts = parts_of(value)
        return [_pickled(value)] if parts is None else [*parts, *parts.values()]

    def _of_class(self, cls: type) -> object:
        if is_users_module(cls.__module__):
            # Operators and the like are called without being named.
            special = [item for name, item in vars(cls).items() if _is_special(name) and isinstance(item, FunctionType)]
            return [*self._named(dict(vars(cls))), *special]
        # A built-in measure's `result` reads attributes too, and a subclass may call it.
        return [cls.__qualname__, vars(cls).get("result")]


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and not name.startswith("__annotate")


def _modules_imported_by(code: CodeType) -> list[ModuleType]:
    """The user's modules that it imports as it runs. It has been run, so they are loaded."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"]
    return [sys.modules[name] for name in names if name in sys.modules and is_users_module(name)]


def _pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except Exception:
        return uuid4().bytes  # nothing can show that it is unchanged


def code_reached_from(instance: object, method: str) -> list[object]:
    """Plain values that differ whenever a call of this method could give another answer."""
    names = {method}
    while True:
        walk = _Walk(names)
        parts = list(walk.parts(instance))
        if walk.names == names:
            return parts
        names = walk.names
