"""Writes saddlesim/__init__.pyi, from which editors and type checkers learn the components' parameters.

They do not run code, so they cannot see a signature that is made from declarations. In the stub each built-in
is a subclass of the real class, with that signature spelt out. `make stub` runs this.
"""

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

# A user's subclass inherits a built-in's `__init__`, but may add parameters. So an unknown keyword must be an
# error for the built-in itself, and for no subclass. Each `__init__` gives such keywords the type that `__call__`
# returns: `NoSuchParameter` if the class is exactly the built-in, and otherwise `object`.
# No component can really be called. Of all methods, only that one's type can mypy infer for a constructor.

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


def stub_text() -> str:
    components = [component for kind in built_ins().values() for component in kind.values()]
    imports = STUB.with_name("public_names.pyi").read_text(encoding="utf-8").partition("\n")[2]
    imports = imports.replace("from .api import explain as explain\n", "")
    for component in components:
        imports = imports.replace(f" as {component.__name__}\n", f" as _{component.__name__}\n")
    explain = f"def explain{signature_text(ss.explain)}:\n" + textwrap.indent(docstring_text(ss.explain), "    ")
    classes = [class_text(component, components) for component in components]
    text = "\n".join([HEADER + imports, SHARED, explain, *classes])
    return ruff(ruff(text, "check", "--select", "I", "--fix"), "format")


if __name__ == "__main__":
    STUB.write_text(stub_text(), encoding="utf-8")
