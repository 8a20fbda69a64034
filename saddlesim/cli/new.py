"""`saddlesim new`: a scenario file to start from."""

import shlex
from importlib.resources import files
from pathlib import Path

from saddlesim.cli.printing import print_unbroken
from saddlesim.errors import InputError
from saddlesim.scenario.catalogue import find_shipped


def write_scenario(path: Path, model: str | None) -> None:
    """Write the commented starter, or a copy of the shipped scenario `model`. No file is ever overwritten."""
    source = files(__package__) / "starter.toml" if model is None else find_shipped(model)
    path = path.expanduser()
    if path.suffix.lower() != ".toml" and not path.is_dir():
        path = path.with_name(f"{path.name}.toml")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(source.read_bytes())
    except OSError as error:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists already; choose another name") from None
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    print_unbroken(f"Wrote {path}. Edit it, or run it as it is:")
    print_unbroken(f"  saddlesim run {shlex.quote(str(path))}")
