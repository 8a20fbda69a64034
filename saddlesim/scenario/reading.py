"""Finds and reads scenario files."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from saddlesim.errors import InputError, located
from saddlesim.notes import note
from saddlesim.scenario.catalogue import find_shipped
from saddlesim.scenario.changes import Document, apply_changes, quick_changes
from saddlesim.scenario.quick import quick_variant
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.section import as_list
from saddlesim.scenario.styles import is_style_file


def locate(scenario: str | Path) -> Path:
    """A file, or else the shipped scenario of that name."""
    path = Path(scenario)
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{path}: no such file; `saddlesim list` shows the shipped scenarios")
    return find_shipped(scenario)


def read(path: Path, changes: Mapping[str, object] | None = None, *, quick: bool = False) -> Scenario:
    """The scenario in a TOML file.

    Parameters
    ----------
    path
        The file.
    changes
        New values for some keys, as `apply_changes` takes them.
    quick
        Whether to make the changes in the file's `[quick]` table first. Without one, `quick_variant`
        shrinks whatever `changes` does not set.
    """
    if changes is not None and not isinstance(changes, Mapping):
        raise InputError(f"set is {changes!r}, but must be a dict such as {{'runs': 256}}")
    document = _parse(path)
    _anchor_data_files(document, path.parent)
    _anchor_style_files(document, path.parent)
    if quick:
        apply_changes(document, quick_changes(document))
    if changes is not None:
        apply_changes(document, changes)
    scenario = Scenario.read(document)
    if not quick or "quick" in document:
        return scenario
    scenario, differences = quick_variant(scenario, fixed=[key.removeprefix("sweep.") for key in changes or {}])
    for difference in differences or ["nothing is changed, since the scenario is small already"]:
        note(f"quick: {difference}")
    return scenario


@contextmanager
def opened(scenario: str | Path, changes: Mapping[str, object] | None, *, quick: bool = False) -> Iterator[Scenario]:
    """`read` a file or a shipped scenario. Faults that are found inside the block name it too."""
    path = locate(scenario)
    with located(scenario):
        yield read(path, changes, quick=quick)


def _parse(path: Path) -> Document:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        if "twice" in str(error):
            hint = "write [[double brackets]] for several tables"
        else:
            hint = 'formulas and words need "straight quotes"'
        raise InputError(f"this is not valid TOML: {error}; {hint}") from None
    except RecursionError, ValueError:
        raise InputError("this is not valid TOML: a value is too long or too deeply nested") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _anchor_data_files(document: Document, folder: Path) -> None:
    """A data file's path counts from the scenario's own folder."""
    for landscape in as_list(document.get("landscape")):
        if not isinstance(landscape, dict):
            continue
        data = landscape.get("data")
        if isinstance(data, str) and data.lower() not in ("mnist", "moons"):
            landscape["data"] = str(folder / Path(data).expanduser())


def _anchor_style_files(document: Document, folder: Path) -> None:
    """A style file's path counts from the scenario's own folder."""

    def anchored(part: object) -> object:
        return folder / Path(str(part)).expanduser() if is_style_file(part) else part

    for figure in as_list(document.get("figure")):
        if isinstance(figure, dict) and "style" in figure:
            figure["style"] = [anchored(part) for part in as_list(figure["style"])]
