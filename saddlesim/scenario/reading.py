"""Scenario files, and changes to them from `--set` and `[quick]`."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from saddlesim.errors import InputError, located, unknown
from saddlesim.scenario.catalogue import find, plain, shipped
from saddlesim.scenario.schema import Scenario
from saddlesim.storage.columns import LABELS


def locate(scenario: str | Path) -> Path:
    """A file, or else the shipped scenario of that name."""
    path = Path(scenario)
    if path.is_file():
        return path
    for name, file in shipped().items():
        if plain(name) == plain(scenario):
            return file
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{path}: no such file; `saddlesim list` shows the shipped scenarios")
    raise unknown("scenario", str(scenario), shipped())


def _tables(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        hint = (
            "write [[double brackets]] for several tables"
            if "twice" in str(error)
            else 'formulas and words need "straight quotes"'
        )
        raise InputError(f"this is not valid TOML: {error}; {hint}") from None
    except (RecursionError, ValueError):
        raise InputError("this is not valid TOML: a value is too long or too deeply nested") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` texts. A value that is not TOML is a formula or a word."""
    changes = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: write KEY=VALUE")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except (RecursionError, ValueError):
            changes[key.strip()] = text.strip()
    return changes


def _change(tables: dict[str, Any], key: str, value: Any) -> None:
    """Set `runs`, `sweep.tau` or just `tau`, `optimizer.eta` wherever there is one, or `optimizer.LABEL.eta` in one."""
    first, _, rest = key.partition(".")
    if not rest:
        swept = key not in Scenario.model_fields and key in tables.get("sweep", {})
        (tables["sweep"] if swept else tables)[key] = value
        return
    label, _, last = rest.rpartition(".")
    found = tables.setdefault(first, {})
    targets = found if isinstance(found, list) else [found]
    if not all(isinstance(target, dict) for target in targets):
        raise InputError(f"{first} is not a table")
    labels = [str(target.get("label", target.get("name"))) for target in targets]
    if label and label not in labels:
        raise unknown("label", label, labels)
    chosen = [target for target, name in zip(targets, labels, strict=True) if label in ("", name)]
    having = [target for target in chosen if first in LABELS and last in find(first, target.get("name")).parameters]
    for target in having or chosen:
        target[last] = value


def _anchor_data(tables: dict[str, Any], folder: Path) -> None:
    """A data file's path counts from the scenario's own folder."""
    landscapes = tables.get("landscape")
    for table in landscapes if isinstance(landscapes, list) else [landscapes]:
        if isinstance(table, dict) and isinstance(table.get("data"), str) and table["data"].lower() != "mnist":
            table["data"] = str(folder / Path(table["data"]).expanduser())


def read(path: Path, changes: Mapping[str, Any] | None = None, *, quick: bool = False) -> Scenario:
    if not isinstance(changes, Mapping | None):
        raise InputError(f"set is {changes!r}, but must be a dict such as {{'runs': 256}}")
    tables = _tables(path)
    _anchor_data(tables, path.parent)
    smaller = dict(tables.get("quick", {})) if quick else {}
    smaller |= {f"sweep.{name}": values for name, values in smaller.pop("sweep", {}).items()}
    for key, value in [*smaller.items(), *(changes or {}).items()]:
        with located(f"setting {key}"):
            _change(tables, key, value)
    return Scenario.read(tables)


@contextmanager
def opened(scenario: str | Path, changes: Mapping[str, Any] | None, *, quick: bool = False) -> Iterator[Scenario]:
    """A file or a shipped scenario. Faults that are found inside the block name it too."""
    path = locate(scenario)
    with located(scenario):
        yield read(path, changes, quick=quick)
