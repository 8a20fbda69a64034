"""A component's signature and the Parameters section of its docstring, both made from its declared parameters."""

import inspect
import re
import reprlib
import textwrap
from typing import Any, Literal

from saddlesim.arrays import ArrayOrFormulas
from saddlesim.components import readers
from saddlesim.components.declaration import ANY, REQUIRED, Parameter
from saddlesim.components.defaults import Parameters, default_of, default_text
from saddlesim.components.prose import prose_and_sections

# For each reader: what the docstring calls its values, and their type. Any number may be a formula, which is a str.
_KINDS: dict[object, tuple[str, Any]] = {
    readers.number: ("float", float | str),
    readers.rate: ("float or formula in t", float | str),
    readers.count: ("int", int | float | str),
    readers.size: ("int", int | float | str),
    readers.flag: ("bool", bool | str),
    readers.choice: ("", str),
    readers.vector: ("vector", ArrayOrFormulas),
    readers.vector_of_x: ("vector or formula in x", ArrayOrFormulas),
    readers.matrix: ("matrix", ArrayOrFormulas),
    readers.vector_or_matrix: ("vector or matrix", ArrayOrFormulas),
    readers.array: ("vector or matrix", ArrayOrFormulas),
    readers.bounds: ("array", ArrayOrFormulas),
    readers.shapes: ("array", ArrayOrFormulas),
}
_ANYTHING = ("object", object)

_LABEL_ENTRY = "label : str, optional\n    What results call it. The default is its name."
_WIDTH = 112
_SHORT = reprlib.Repr(maxstring=60, maxother=60)

_PARAMETERS_HEADING = re.compile(r"Parameters\n-+\n")
_ENTRY = re.compile(r"^(?=\S)", re.MULTILINE)


def _annotation(parameter: Parameter[Any]) -> object:
    _, annotation = _KINDS.get(parameter.read, _ANYTHING)
    if annotation is object:
        return annotation
    if parameter.words:
        annotation = Literal[parameter.words] | annotation  # so that an editor offers the words
    return annotation | None if parameter.default is None else annotation


def signature(parameters: Parameters, positional: str | None, takes_other_keys: bool) -> inspect.Signature:
    """How a component is called. `positional` names the one parameter that may be given without its name."""
    Argument = inspect.Parameter
    arguments = {}
    for name in _in_order(parameters, positional):
        parameter = parameters[name]
        arguments[name] = Argument(
            name,
            Argument.POSITIONAL_OR_KEYWORD if name == positional else Argument.KEYWORD_ONLY,
            default=Argument.empty if parameter.default is REQUIRED else default_of(name, parameters, given={}),
            annotation=_annotation(parameter),
        )
    arguments["label"] = Argument("label", Argument.KEYWORD_ONLY, default=None, annotation=str | None)
    others = [Argument("given", Argument.VAR_KEYWORD, annotation=ArrayOrFormulas)] if takes_other_keys else []
    return inspect.Signature([*arguments.values(), *others])


def _in_order(parameters: Parameters, positional: str | None) -> list[str]:
    return sorted(parameters, key=lambda name: name != positional)


def _written(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) else _SHORT.repr(value)


def _type_text(parameter: Parameter[Any]) -> str:
    kind, _ = _KINDS.get(parameter.read, _ANYTHING)
    options = [_written(word) for word in parameter.words]
    if not kind:
        return "{" + ", ".join(options) + "}"
    return " or ".join([kind, *options])


def _default_note(name: str, parameters: Parameters) -> str:
    """What follows the type in a parameter's entry: "required", "optional" or its default."""
    if parameters[name].default is REQUIRED:
        return "required"
    if parameters[name].default is None:
        return "optional"
    return f"default {default_text(name, parameters, _written)}"


def _meaning(parameter: Parameter[Any], parameters: Parameters) -> str:
    """The text of a parameter's entry: its `doc` as a sentence, and its range."""
    sentences = []
    if doc := parameter.doc.strip().removesuffix("."):
        first_word = re.split(r"\W", doc)[0]
        is_letter = len(first_word) == 1 and first_word != "a"
        is_symbol = is_letter or first_word in parameters  # v and V are different things
        sentences.append(f"{doc}." if is_symbol else f"{doc[0].upper()}{doc[1:]}.")
    if parameter.within != ANY:
        sentences.append(f"Range: {parameter.within}.")
    text = " ".join(sentences)
    return textwrap.indent(text if len(text) <= _WIDTH else textwrap.fill(text, _WIDTH), "    ")


def _entries(written: str, parameters: Parameters, positional: str | None) -> list[str]:
    """An entry for each parameter. A type or a meaning in the `written` entries wins over the declaration's."""
    by_hand = {}
    for entry in filter(str.strip, _ENTRY.split(written)):
        heading, _, meaning = entry.rstrip().partition("\n")
        names, _, type_text = heading.partition(":")
        for name in names.split(","):
            by_hand[name.strip()] = (type_text.strip(), meaning)

    entries = []
    for name in _in_order(parameters, positional):
        parameter = parameters[name]
        type_text, meaning = by_hand.pop(name, ("", ""))
        type_text = type_text or _type_text(parameter)
        if not re.search(r"\b(default|optional|required)\b", type_text):
            type_text += f", {_default_note(name, parameters)}"
        entries.append(f"{name} : {type_text}\n{meaning or _meaning(parameter, parameters)}".rstrip())
    if "label" not in by_hand:
        entries.append(_LABEL_ENTRY)
    for name, (type_text, meaning) in by_hand.items():
        entries.append(f"{name} : {type_text}\n{meaning}" if type_text else f"{name}\n{meaning}")
    return entries


def docstring(written: str, parameters: Parameters, positional: str | None) -> str:
    """A class's docstring, with a Parameters section that lists every parameter."""
    summary, sections = prose_and_sections(written)
    by_hand = "".join(_PARAMETERS_HEADING.sub("", text) for text in sections if _PARAMETERS_HEADING.match(text))
    others = [text for text in sections if not _PARAMETERS_HEADING.match(text)]
    section = "\n".join(["Parameters", "----------", *_entries(by_hand, parameters, positional)])
    return "\n\n".join(text.strip() for text in (summary, section, *others)) + "\n"
