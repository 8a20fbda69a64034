"""A Sphinx extension that writes the parts of the site that nobody should keep by hand.

A page asks for one with a line such as `<!-- generated: commands -->`, which plain Markdown does not show.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from typer.main import get_command
from typer.testing import CliRunner

import saddlesim as ss
from saddlesim.cli.commands import app as command_line
from saddlesim.scenario.catalogue import built_ins

FRONT_PAGE = Path(__file__).with_name("index.md")
KIND_HEADINGS = {
    "landscape": "Landscapes",
    "noise": "Noise",
    "optimizer": "Optimizers",
    "stop": "Stop rules",
    "measure": "Measures",
}
# The API's sections, by the part of the package that defines a name. All others are for writing a component.
API_HEADINGS = {
    "api": "Running",
    "errors": "Running",
    "result": "Results",
    "tools": "Tools",
    "theory": "Tools",
}


def _directive(name: str, *lines: str) -> str:
    return "\n".join([f"```{{{name}}}", *lines, "```"])


def _docstring(title: str, path: str, member: object, *, with_members: bool) -> str:
    """A heading, and under it the docstring of the function, class or module at this dotted path."""
    kind = "class" if inspect.isclass(member) else "module" if inspect.ismodule(member) else "function"
    lines = [f".. auto{kind}:: {path}"]
    if with_members and kind != "function":
        lines.append("   :members:")
    return f"### {title}\n\n{_directive('eval-rst', *lines)}"


def sidebar() -> Iterator[str]:
    """The site's contents: the pages that the front page lists in tables, under each of its headings."""
    for section in FRONT_PAGE.read_text("utf-8").split("\n## ")[1:]:
        links = re.findall(r"^\| \[(.*?)\]\(([\w/-]+)\.\w+\)", section, re.MULTILINE)
        if links:
            entries = [f"{title} <{page}>" for title, page in links]
            yield _directive("toctree", ":hidden:", f":caption: {section.splitlines()[0]}", "", *entries)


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
            yield _docstring(name, f"saddlesim.{component.__name__}", component, with_members=False)


def api() -> Iterator[str]:
    """The docstring of every public name that is not a built-in component."""
    built_in = {component for classes in built_ins().values() for component in classes.values()}
    sections: dict[str, list[str]] = {heading: [] for heading in [*API_HEADINGS.values(), "Writing a component"]}
    for name in sorted(ss.__all__, key=str.swapcase):  # functions first
        member = getattr(ss, name)
        if member not in built_in:
            module = inspect.getmodule(member).__name__
            path = module if inspect.ismodule(member) else f"saddlesim.{name}"
            heading = API_HEADINGS.get(module.split(".")[1], "Writing a component")
            sections[heading].append(_docstring(name, path, member, with_members=True))
    for heading, entries in sections.items():
        yield f"## {heading}"
        yield from entries
    yield "### Inherited methods"
    for method in ("prepare", "initial_state"):
        yield _directive("eval-rst", f".. automethod:: saddlesim.components.component.Component.{method}")


PARTS: dict[str, Callable[[], Iterator[str]]] = {part.__name__: part for part in (sidebar, commands, components, api)}


def _fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = re.sub(r"^<!-- generated: (\w+) -->$", lambda m: "\n\n".join(PARTS[m[1]]()), source[0], flags=re.M)


def _escape_maths(app: Sphinx, what: str, name: str, member: object, options: object, lines: list[str]) -> None:
    """Docstrings write |g| and x* as a terminal shows them, which reStructuredText would take for markup."""
    paragraphs = "\n".join(lines).split("\n\n")
    for number, paragraph in enumerate(paragraphs):
        is_code = ">>>" in paragraph or (number > 0 and paragraphs[number - 1].endswith("::"))
        if not is_code:
            paragraphs[number] = re.sub(r"(`+[^`]*`+)|[|*]", lambda found: found[1] or "\\" + found[0], paragraph)
    lines[:] = "\n\n".join(paragraphs).split("\n")


def _drop_empty_outputs(app: Sphinx, page: nodes.document, name: str) -> None:
    """In the tutorial, a progress bar that has finished leaves an empty box."""
    for block in list(page.findall(nodes.literal_block)):
        if not block.astext().strip():
            block.parent.remove(block)


def setup(app: Sphinx) -> None:
    app.connect("source-read", _fill_in)
    app.connect("doctree-resolved", _drop_empty_outputs)
    app.connect("autodoc-process-docstring", _escape_maths, priority=400)  # before napoleon adds markup of its own
