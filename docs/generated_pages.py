"""A Sphinx extension that writes the parts of the site that nobody should keep by hand.

A page asks for one with a line such as `<!-- generated: commands -->`, which plain Markdown does not show.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from sphinx.application import Sphinx
from typer.main import get_command
from typer.testing import CliRunner

import saddlesim as ss
from saddlesim.cli.commands import app as command_line
from saddlesim.scenario.catalogue import built_ins

DOCS = Path(__file__).parent
KIND_HEADINGS = {
    "landscape": "Landscapes",
    "noise": "Noise",
    "optimizer": "Optimizers",
    "stop": "Stop rules",
    "measure": "Measures",
}


def _directive(name: str, *lines: str) -> str:
    return "\n".join([f"```{{{name}}}", *lines, "```"])


def _autodoc(module: str, name: str, member: object, *options: str) -> str:
    kind = "class" if inspect.isclass(member) else "module" if inspect.ismodule(member) else "function"
    return _directive("eval-rst", f".. auto{kind}:: {module}.{name}", *(f"   {option}" for option in options))


def sidebar() -> Iterator[str]:
    """The site's contents: the pages that the front page lists in tables, under each of its headings."""
    for section in (DOCS / "index.md").read_text("utf-8").split("\n## ")[1:]:
        pages = re.findall(r"^\| \[.*?\]\(([\w/-]+)\.\w+\)", section, re.MULTILINE)
        if pages:
            yield _directive("toctree", ":hidden:", f":caption: {section.splitlines()[0]}", "", *pages)


def commands() -> Iterator[str]:
    """Each command's own help."""
    for name in get_command(command_line).commands:
        shown = CliRunner().invoke(command_line, [name, "--help"], prog_name="saddlesim", catch_exceptions=False)
        yield f"## {name}"
        yield f"```text\n{shown.stdout}```"


def components() -> Iterator[str]:
    """The docstring of every built-in component, under its name in a scenario file."""
    for kind, classes in built_ins().items():
        yield f"## {KIND_HEADINGS[kind]}"
        for name, component in classes.items():
            yield f"### {name}"
            yield _autodoc("saddlesim", component.__name__, component)


def api() -> Iterator[str]:
    """The docstring of every public name that is not a built-in component."""
    built_in = {component for classes in built_ins().values() for component in classes.values()}
    public = {name: getattr(ss, name) for name in ss.__all__ if getattr(ss, name) not in built_in}
    for heading, belongs in {"Functions": inspect.isfunction, "Classes": inspect.isclass}.items():
        yield f"## {heading}"
        for name, member in public.items():
            if belongs(member):
                yield _autodoc("saddlesim", name, member, *([":members:"] if inspect.isclass(member) else []))
    for name, member in public.items():
        if inspect.ismodule(member):
            yield f"## saddlesim.{name}"
            yield _autodoc(*member.__name__.rsplit(".", 1), member, ":members:")


PARTS: dict[str, Callable[[], Iterator[str]]] = {part.__name__: part for part in (sidebar, commands, components, api)}


def _fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = re.sub(r"^<!-- generated: (\w+) -->$", lambda m: "\n\n".join(PARTS[m[1]]()), source[0], flags=re.M)


def _escape_maths(app: Sphinx, what: str, name: str, member: object, options: object, lines: list[str]) -> None:
    """Docstrings write |g| and x* as a terminal shows them, which reStructuredText would take for markup."""
    for number, line in enumerate(lines):
        if not line.lstrip().startswith((">>>", "...", ":")):
            lines[number] = re.sub(r"(`+[^`]*`+)|[|*]", lambda m: m[1] or "\\" + m[0], line)


def setup(app: Sphinx) -> None:
    app.connect("source-read", _fill_in)
    app.connect("autodoc-process-docstring", _escape_maths, priority=400)  # before napoleon adds markup of its own
