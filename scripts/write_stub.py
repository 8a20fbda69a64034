"""Writes saddlesim/__init__.pyi, from which editors and type checkers learn the components' parameters.

They do not run code, so they cannot see a signature that is made from declarations. In the stub each built-in
is a subclass of the real class, with that signature spelt out. `make stub` runs this.
"""

import ast
import inspect
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import saddlesim as ss
from saddlesim.components.component import Component
from saddlesim.scenario.catalogue import built_ins

ROOT = Path(__file__).parent.parent
STUB = ROOT / "saddlesim" / "__init__.pyi"

HEADER = """\
# Written by `make stub`, from public_names.pyi and the components' declarations. Do not edit it.
# mypy: disable-error-code="overload-cannot-match, override"
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Protocol, Self, overload

from .api import GivenLandscape, GivenMeasure, GivenNoise, GivenOptimizer, GivenStop, Table
from .arrays import ArrayOrFormulas
from .theory import Diagnosis
"""

SHARED = '''
__version__: str

# Why each class below has a `__call__`, though no component can really be called.
#
# A plain `__init__` would refuse `RMSProp(betta=0.9)`, as it should. But a user's subclass inherits that `__init__`,
# so it would also refuse the subclass's own parameters, as in `Clipped(limit=1)`. With `**own: object`, it would
# refuse neither. So the type of `**own` must depend on the class, and `__call__` is how it is looked up: it returns
# `NoSuchParameter` for the built-in itself, and `object` for any subclass. No other method would do, since mypy
# infers a constructor's type variable from `self` only through `Callable`.

class NoSuchParameter:
    """No value has this type, so a keyword that asks for it is misspelt."""

class _BuiltIn:
    def _takes_own_class(self, other: Self, /) -> None: ...

class _Exactly[T](Protocol):
    """A subclass of T does not match, since its method would not take every T."""

    def _takes_own_class(self, other: T, /) -> None: ...
'''

CONSTRUCTOR = """\
@overload
def __call__(self: _Exactly[{name}], _: NoSuchParameter, /) -> NoSuchParameter: ...
@overload
def __call__(self, _: NoSuchParameter, /) -> object: ...
def __init__[Own](self: Callable[[NoSuchParameter], Own], {arguments}, **own: Own) -> None: ...
"""


def signature_text(function: Callable[..., object]) -> str:
    """With the types' names as HEADER imports them, which is without their modules."""
    return re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Z])", "", str(inspect.signature(function)))


def docstring_text(item: object) -> str:
    text = str(inspect.getdoc(item)).replace("\\", "\\\\")
    return f'"""{text}\n"""\n'


def class_text(component: type[Component], components: list[type[Component]]) -> str:
    name = component.__name__
    parent = next((base.__name__ for base in component.__mro__[1:] if base in components), "_BuiltIn")
    arguments = signature_text(component)[1:-1]
    if component.takes_other_keys:
        constructor = f"def __init__(self, {arguments}) -> None: ...\n"
    else:
        constructor = CONSTRUCTOR.format(name=name, arguments=arguments)
    return f"class {name}(_{name}, {parent}):\n" + textwrap.indent(docstring_text(component) + constructor, "    ")


def ruff(text: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, "--quiet", "--stdin-filename", str(STUB)]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def imports_text(components: list[type[Component]]) -> str:
    """The imports of public_names.pyi. Each built-in gets a private name, and `explain` is left out."""
    class_names = {component.__name__ for component in components}
    module = ast.parse(STUB.with_name("public_names.pyi").read_text(encoding="utf-8"))
    lines = []
    for statement in module.body:
        assert isinstance(statement, ast.ImportFrom)
        (imported,) = statement.names
        if imported.name in class_names:
            imported.asname = f"_{imported.name}"
        if imported.name != ss.explain.__name__:
            lines.append(ast.unparse(statement))
    return "\n".join(lines)


def stub_text() -> str:
    components = [component for kind in built_ins().values() for component in kind.values()]
    explain = f"def explain{signature_text(ss.explain)}:\n" + textwrap.indent(docstring_text(ss.explain), "    ")
    classes = [class_text(component, components) for component in components]
    text = "\n".join([HEADER + imports_text(components), SHARED, explain, *classes])
    return ruff(ruff(text, "check", "--select", "I", "--fix"), "format")


if __name__ == "__main__":
    STUB.write_text(stub_text(), encoding="utf-8")
