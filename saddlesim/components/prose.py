"""The prose of a component's docstring, which comes before its sections."""

import inspect
import re

_FIRST_SECTION = re.compile(r"^.+\n-{3,}$", re.MULTILINE)  # of a NumPy-style docstring


def description(component: type) -> str:
    """What a class's own docstring says before its sections, with a line for each paragraph or indented line."""
    prose = _FIRST_SECTION.split(inspect.cleandoc(component.__doc__ or ""))[0].split(">>>")[0]
    unwrapped = re.sub(r"(?<=\S)\n(?=\S)", " ", prose).replace("::\n", ":\n")
    return "\n".join(line.strip() for line in unwrapped.splitlines() if line.strip())
