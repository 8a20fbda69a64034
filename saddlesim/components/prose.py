"""The prose of a component's docstring, which comes before its sections."""

import inspect
import re

# A section of a NumPy-style docstring runs from its underlined heading to the next.
_HEADING = re.compile(r"^(?=\w[\w ]*\n---+$)", re.MULTILINE)


def prose_and_sections(docstring: str) -> tuple[str, list[str]]:
    """What a docstring says before its first section, and each section with its heading."""
    prose, *sections = _HEADING.split(inspect.cleandoc(docstring))
    return prose, sections


def paragraphs(component: type) -> list[str]:
    """The paragraphs of a class's own prose, without any examples. An indented one holds equations."""
    prose, _ = prose_and_sections(component.__doc__ or "")
    return prose.partition(">>>")[0].strip().replace("::\n", ":\n").split("\n\n")


def description(component: type) -> str:
    """A class's own prose, with a line for each paragraph or indented line."""
    unwrapped = [re.sub(r"(?<=\S)\n(?=\S)", " ", paragraph) for paragraph in paragraphs(component)]
    return "\n".join(line.strip() for paragraph in unwrapped for line in paragraph.splitlines() if line.strip())
